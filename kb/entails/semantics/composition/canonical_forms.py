"""Canonical forms: equivalent constructions are normalized to one tree."""

from msgspec.structs import replace

from entails.lexicon.senses import prior
from entails.logic.classes import CLASSES, EPISODIC
from entails.logic.fact import (
    OBJECT,
    SUBJECT,
    Node,
    NodeType,
    Role,
    append_children,
    get_child,
    is_bare,
    is_name,
    is_passive,
    remove_child,
    replace_child,
)
from entails.logic.operators import RIGID
from entails.semantics.word_classes import GRAMMAR

_SCALES = {"height": "tall", "length": "long", "width": "wide", "depth": "deep", "thickness": "thick"}
_IDIOMS = {("take", "place"): "happen", ("take", "part"): "participate"}


def canonicalize_verb(clause: Node, under_modal: bool) -> Node:
    """The clause in its plainest wording. For "lack" that is "have", which the caller then denies."""
    if clause.lemma == "lack":
        return replace_verb(clause, "have")
    benefit = get_child(clause, OBJECT) if clause.lemma == "pay" and clause.children[0].role == "to" else None
    if (
        benefit and benefit.lemma in GRAMMAR["time off"] and not get_child(clause, SUBJECT)
    ):  # "get paid leave"
        paid = Node(
            NodeType.MODIFIER, "paid", Role.MODIFIER, "paid", clause.start, prior("paid", "a")[:1], "a"
        )
        clause = replace_child(clause, benefit, replace(benefit, children=(paid, *benefit.children)))
        return replace_verb(
            replace(clause, children=(replace(clause.children[0], role=SUBJECT), *clause.children[1:])),
            "receive",
        )
    if is_passive(clause):
        return clause if get_child(clause, SUBJECT) else _canonicalize_stative_passive(clause, under_modal)
    if clause.lemma in CLASSES["change"]:  # "Fell 7%" is "fell by 7%".
        return replace(
            clause, children=tuple(replace(m, role="by") if _is_extent(m) else m for m in clause.children)
        )
    thing = get_child(clause, OBJECT)
    idiom = _IDIOMS.get((clause.lemma, thing.lemma)) if thing and is_bare(thing) else None
    if thing and idiom and not thing.negated and all(member.start > thing.start for member in thing.children):
        clause = remove_child(clause, thing)  # The parser may have hung "in May" on "place".
        return replace_verb(replace(clause, children=(*clause.children, *thing.children)), idiom)
    return clause


def _is_extent(member: Node) -> bool:
    return member.role in (OBJECT, Role.MEASURE) and member.lemma == "percent" and not member.children


def attach_price_qualifier(clause: Node) -> Node:
    """In "costs $6 for children", the last phrase belongs to the price, and cannot be left out."""
    price, buyer = get_child(clause, OBJECT) or get_child(clause, Role.MEASURE), get_child(clause, "for")
    if not (price and buyer) or price.kind != NodeType.AMOUNT or clause.form in EPISODIC or clause.negated:
        return clause
    return replace_child(remove_child(clause, buyer), price, append_children(price, buyer))


def replace_verb(clause: Node, verb: str) -> Node:
    return replace(clause, lemma=verb, text=verb, senses=() if verb == "be" else prior(verb, "v")[:1])


def _canonicalize_stative_passive(clause: Node, under_modal: bool) -> Node:
    """A passive that tells of a state: "is located in", "is included in", "is closed"."""
    gap, *members = clause.children
    active = replace(clause, children=(replace(gap, role=SUBJECT), *members))
    if clause.lemma in ("locate", "situate") and any(member.role in CLASSES["place"] for member in members):
        return replace_verb(active, "be")
    if clause.lemma in GRAMMAR["composition"] and [m.role for m in members] == ["of"] and not under_modal:
        return replace_verb(active, "consist")
    whole = get_child(clause, "in")
    if clause.lemma in ("include", "contain") and whole and whole.kind in (NodeType.NOUN, NodeType.NAME):
        return replace(
            clause, children=tuple(replace(m, role=SUBJECT) if m is whole else m for m in clause.children)
        )
    word = clause.text.lower()
    is_eventive = (members or under_modal) and word != "closed"  # "must be paid"
    if clause.form == "present" and word in GRAMMAR["state participle"] and not is_eventive:
        return replace(active, lemma=word, senses=prior(word, "a")[:2], pos="a")
    return clause


def canonicalize_clause(clause: Node) -> Node:
    """One tree for the several ways to say a thing with "be" or "have"."""
    if clause.lemma == "be" and len(clause.children) > 1:
        clause = _move_case_to_subject(clause)
        clause = (
            _move_name_to_subject(clause)
            or _convert_to_possession(clause)
            or _convert_particle_to_state(clause)
            or _attach_dimension(clause)
        )
    return _convert_to_measure(clause) or clause


def _move_case_to_subject(clause: Node) -> Node:
    """ "The fee is $5 for children" is "the fee for children is $5", so the case cannot be dropped."""
    subject, value = clause.children[:2]
    is_value = value.kind in (NodeType.AMOUNT, NodeType.NAME) or (is_bare(value) and not value.senses)
    if subject.operator != "the" or value.role != OBJECT or not is_value or get_child(subject, "for"):
        return clause
    if case := get_child(value, "for"):
        clause = replace_child(clause, value, remove_child(value, case))
    elif (case := get_child(clause, "for")) and not clause.negated:
        clause = remove_child(clause, case)
    else:
        return clause
    return replace_child(clause, subject, append_children(subject, case))


def _move_name_to_subject(clause: Node) -> Node | None:
    """ "The capital is Paris" is "Paris is the capital", and "one of the moons is Io", "Io is a moon"."""
    subject, named, *rest = clause.children
    one_of = subject.determiner == "one of the" and not clause.negated
    if not (subject.operator == "the" or one_of) or not is_name(named) or named.role != OBJECT:
        return None
    return replace(clause, children=(replace(named, role=SUBJECT), replace(subject, role=OBJECT), *rest))


def _convert_to_possession(clause: Node) -> Node | None:
    """ "The population of Oslo is 700,000" is "Oslo has a population of 700,000"."""
    quantity, amount, *rest = clause.children
    owner = get_child(quantity, "of") or get_child(quantity, Role.POSSESSOR)
    if (
        quantity.operator != "the"
        or amount.kind != NodeType.AMOUNT
        or amount.role != OBJECT
        or clause.negated
    ):
        return None
    if owner is None or owner.operator not in RIGID or quantity.lemma not in GRAMMAR["dimension"]:
        return None
    had = replace(remove_child(quantity, owner), role=OBJECT, operator="some", determiner="a")
    members = (replace(owner, role=SUBJECT), append_children(had, replace(amount, role="of")), *rest)
    return replace_verb(replace(clause, children=members), "have")


def _attach_dimension(clause: Node) -> Node:
    """In "is a town, with a population of 900", the figure describes the town."""
    noun, figure = get_child(clause, OBJECT), get_child(clause, "with")
    if (
        noun
        and figure
        and noun.kind == NodeType.NOUN
        and figure.lemma in GRAMMAR["dimension"]
        and not clause.negated
    ):
        return replace_child(remove_child(clause, figure), noun, append_children(noun, figure))
    return clause


def _convert_particle_to_state(clause: Node) -> Node | None:
    """In "the lamp is off", the particle is an adjective."""
    subject, word, *rest = clause.children
    if word.lemma not in ("on", "off") or word.children or rest:
        return None
    state = replace(clause, lemma=word.lemma, text=word.text, start=word.start, pos="a")
    return replace(state, senses=prior(word.lemma, "a")[:1], children=(subject,))


def _convert_to_measure(clause: Node) -> Node | None:
    """ "Has a height of 90 m" is "is 90 m tall"."""
    quantity = get_child(clause, OBJECT)
    if clause.lemma != "have" or quantity is None or len(quantity.children) != 1 or clause.negated:
        return None
    adjective, amount = _SCALES.get(quantity.lemma), quantity.children[0]
    if adjective is None or amount.kind != NodeType.AMOUNT:
        return None
    members = tuple(replace(amount, role=Role.MEASURE) if m is quantity else m for m in clause.children)
    return replace(
        clause, lemma=adjective, text=adjective, senses=prior(adjective, "a")[:1], pos="a", children=members
    )
