"""Facts derived from an affirmative clause by replacing a time, role, location or container phrase."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.logic.classes import CLASSES, EPISODIC, may_be_nonsubsective
from entails.logic.fact import (
    OBJECT,
    SUBJECT,
    Fact,
    Node,
    NodeType,
    Role,
    get_child,
    is_bare,
    is_name,
    is_plain,
    replace_child,
)
from entails.semantics.composition.canonical_forms import replace_verb
from entails.semantics.composition.dates import quantify_period
from entails.semantics.word_classes import GRAMMAR


def derive_circumstance_facts(clause: Node) -> Iterator[Fact]:
    if not is_plain(clause) or any(member.dual and member.role != Role.TIME for member in clause.children):
        return
    for member in clause.children[1:]:
        if member.role == Role.TIME:
            yield from _derive_period_facts(clause, member)
        elif member.role == "as":
            yield from _derive_role_facts(clause, member)
        elif member.children:
            yield from _derive_region_facts(clause, member)
            yield from _derive_contents_facts(clause, member)


def _derive_period_facts(clause: Node, time: Node) -> Iterator[Fact]:
    """Who served from 1988 to 1992 served in 1990. What doubled in that time need not have."""
    lasts = clause.pos == "a" or clause.lemma in CLASSES["stative"] or clause.lemma in GRAMMAR["durative"]
    if lasts and not any(member.amount for member in clause.children):
        for times in quantify_period(time):
            yield Fact(replace_child(clause, time, times), "period", default=True)


def _derive_role_facts(clause: Node, office: Node) -> Iterator[Fact]:
    """ "Served as mayor" gives "was mayor"."""
    person = is_name(clause.children[0]) or clause.children[0].lemma in CLASSES["personal pronoun"]
    if (
        clause.lemma in GRAMMAR["officiating"]
        and person
        and office.kind == NodeType.NOUN
        and not get_child(clause, OBJECT)
    ):
        rest = [member for member in clause.children[1:] if member is not office]
        members = (replace(clause.children[0], role=SUBJECT), replace(office, role=OBJECT), *rest)
        yield Fact(replace_verb(replace(clause, children=members), "be"), "office", default=True)


def _derive_region_facts(clause: Node, location: Node) -> Iterator[Fact]:
    """ "Born in Provo, Utah" gives "born in Utah". What is legal in a town need not be so in its state."""
    region = get_child(location, "in")
    if location.role not in ("in", "at") or not is_name(location) or region is None or not is_name(region):
        return
    sweeping = clause.lemma in CLASSES["jurisdiction"] or clause.lemma in CLASSES["opaque object"]
    located = clause.lemma in CLASSES["located"] or (clause.lemma == "be" and len(clause.children) == 2)
    happened = clause.form in EPISODIC and clause.pos == "v" and clause.lemma != "be"
    if (located or happened) and not sweeping:
        members = tuple(region if member is location else member for member in clause.children)
        yield Fact(replace(clause, children=members), "region", default=True)


def _derive_contents_facts(clause: Node, container: Node) -> Iterator[Fact]:
    """ "Drank a glass of milk" gives "drank milk", but "broke a glass of milk" does not break the milk."""
    contents = get_child(container, "of")
    consumed = container.role == OBJECT and clause.lemma in GRAMMAR["consuming"]
    consumed = consumed and not any(map(may_be_nonsubsective, container.children))
    if consumed and container.lemma in GRAMMAR["container"] and contents and is_bare(contents):
        yield Fact(replace_child(clause, container, contents), "contents", default=True)
