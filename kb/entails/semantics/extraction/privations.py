"""Implicit negations, restated with the verb of the rule to which they may be an exception."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.lexicon.senses import prior
from entails.logic.algebra import negate_tree
from entails.logic.fact import OBJECT, SUBJECT, Fact, Node, NodeType, Role, is_bare, is_plain
from entails.semantics.composition.canonical_forms import replace_verb
from entails.semantics.word_classes import GRAMMAR, is_kind

_PARTS = ("body_part.n.01", "body_covering.n.01", "plant_part.n.01", "artifact.n.01")
_INABILITIES = {"flightless": "fly", "sightless": "see"}


def derive_privation_facts(clause: Node) -> Iterator[Fact]:
    found = (
        _convert_absence(clause) or _convert_entitlement(clause)
        if clause.negated
        else _convert_less_suffix(clause) or _convert_free_of(clause)
    )
    if found is not None:
        yield Fact(found, "privation", default=True)


def _convert_absence(clause: Node) -> Node | None:
    """ "There is no balcony in the attic" gives "the attic has no balcony"."""
    if clause.lemma != "be" or clause.operator or len(clause.children) != 2:
        return None
    part, whole = clause.children
    built = whole.role in ("in", "at", "on") and is_kind(whole, "structure.n.01", "conveyance.n.03")
    if not (built and whole.operator == "the" and part.dual and is_kind(part, "artifact.n.01")):
        return None
    return replace_verb(
        replace(clause, children=(replace(whole, role=SUBJECT), replace(part, role=OBJECT))), "have"
    )


def _convert_entitlement(clause: Node) -> Node | None:
    """ "Is not entitled to a bonus" gives "does not receive a bonus"."""
    if clause.operator or len(clause.children) != 2:
        return None
    claimant, benefit = clause.children
    if f"{clause.lemma} {benefit.role}" not in GRAMMAR["entitlement"] or benefit.kind != NodeType.NOUN:
        return None
    members = replace(claimant, role=SUBJECT), replace(benefit, role=OBJECT)
    return replace_verb(replace(clause, pos="v", children=members), "receive")


def _convert_less_suffix(clause: Node) -> Node | None:
    """ "Is legless" gives "has no legs", and "is flightless", "does not fly"."""
    if clause.pos != "a" or not clause.lemma.endswith("less") or not is_plain(clause) or clause.children[1:]:
        return None
    if verb := _INABILITIES.get(clause.lemma):
        return negate_tree(replace_verb(replace(clause, pos="v"), verb), after=1)
    stem = clause.lemma.removesuffix("less")
    part = Node(NodeType.NOUN, stem, OBJECT, stem, senses=prior(stem, "n")[:1], pos="n", operator="some")
    if not is_kind(part, *_PARTS) or clause.lemma in GRAMMAR["figurative lack"]:
        return None
    having = replace_verb(replace(clause, pos="v", children=(*clause.children, part)), "have")
    return negate_tree(having, after=1)


def _convert_free_of(clause: Node) -> Node | None:
    """ "Is gluten-free" and "is free of gluten" give "contains no gluten"."""
    if (clause.lemma, clause.pos) != ("free", "a") or not is_plain(clause) or len(clause.children) != 2:
        return None
    subject, substance = clause.children
    if (
        substance.role not in (Role.MEASURE, "of", "from")
        or not is_bare(substance)
        or not is_kind(substance, "matter.n.03")
    ):
        return None
    containing = replace(clause, pos="v", children=(subject, replace(substance, role=OBJECT)))
    return negate_tree(replace_verb(containing, "contain"), after=1)
