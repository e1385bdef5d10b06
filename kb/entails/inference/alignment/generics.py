"""Default inheritance of a generic by the subkinds and members of its subject."""

from entails.inference.alignment.bare_subjects import is_distributive, is_situated
from entails.inference.edits import Edits, uses_mutation
from entails.inference.mutations import Mutation
from entails.inference.node_tests import ANYTHING, is_action
from entails.lexicon.monotonicity_classes import is_attested_subsective
from entails.logic.classes import CLASSES
from entails.logic.fact import NOMINALS, Node, NodeType, is_name, list_nodes
from entails.logic.operators import RIGID
from entails.semantics.composition.numbers import WORDS as NUMBER_WORDS
from entails.semantics.word_classes import PERSON, is_kind, is_relational

_DEFINED_WORD_DISTANCE = 0.1
"""The distance for a rule about a word that the text itself defines: it cannot drift."""
_NATURAL_KIND_DISTANCE = 5.0
"""The distance for carrying "red things are …" to a whole natural kind."""
_NATURAL_KINDS = (
    "living_thing.n.01",
    "matter.n.03",
    "natural_object.n.01",
    "body_part.n.01",
    "geological_formation.n.01",
    "natural_phenomenon.n.01",
)


def is_kind_predicate(clause: Node) -> bool:
    """Return True if a clause speaks of a kind as a whole: "Birds are diverse"."""
    predicate = clause.children[1] if clause.lemma == "be" and len(clause.children) > 1 else clause
    kindly = (predicate.lemma, predicate.pos) == ("kind", "a")
    return predicate.lemma in CLASSES["kind predicate"] and not kindly


def compute_inheritance_distance(kind: Node, subkind: Node, clause: Node, edits: Edits) -> float | None:
    """Return the distance over which `subkind` inherits the generic `clause`, or None if it does not."""
    added_modifiers = _list_added_modifiers(subkind, edits)
    is_exceptional = subkind.operator not in RIGID and any(
        _is_unusual(word) for modifier in added_modifiers for word in list_nodes(modifier)
    )
    if (
        is_kind_predicate(clause)
        or is_exceptional
        or not all(_can_inherit(kind, modifier) for modifier in added_modifiers)
    ):
        return None
    if kind is clause.children[0] and kind.lemma not in ANYTHING:
        # Where a kind is said to live, its known members do, but not each of its subkinds.
        member = subkind.operator in RIGID and not uses_mutation(edits, Mutation.HYPERNYM)
        if not is_distributive(clause) or (is_situated(clause) and not member):
            return None
    if (
        kind.lemma == "person"
        and not kind.children
        and is_action(clause)
        and is_kind(subkind, "juvenile.n.01")
    ):
        return None  # People drive and vote, but children need not.
    if kind.lemma in ANYTHING and kind.children:
        return (
            _DEFINED_WORD_DISTANCE
            if subkind.operator in RIGID or not subkind.senses
            else _NATURAL_KIND_DISTANCE
        )
    if kind.lemma == "thing":
        return None
    if not kind.senses:
        return _DEFINED_WORD_DISTANCE
    return 1 + sum(step.distance for step in edits if step.mutation == Mutation.HYPERNYM) / 2


def _list_added_modifiers(subkind: Node, edits: Edits) -> list[Node]:
    """Return the modifiers of `subkind` that the generic's subject lacks."""
    deleted = {
        id(edit.target)
        for edit in edits
        if edit.mutation == Mutation.MODIFIER and edit.replacement is edit.target
    }
    return [child for child in subkind.children if id(child) in deleted]


def _can_inherit(kind: Node, modifier: Node) -> bool:
    """Return True if a generic about `kind` covers the members that `modifier` selects.

    A generic about a natural kind holds anywhere. "Parking is free" and "Employees get a bonus" have an
    implicit domain, and a modifier such as "at the airport" or "of Google" may leave that domain.
    """
    if not kind.senses or kind.lemma in ANYTHING:
        return True
    if is_kind(kind, PERSON):
        return not any(map(is_name, list_nodes(modifier))) and modifier.role not in ("of", "possessor", "at")
    if is_kind(kind, *_NATURAL_KINDS):
        return True
    is_descriptive = modifier.kind not in NOMINALS and modifier.pos != "n"
    if is_kind(kind, "physical_entity.n.01") and not is_kind(kind, "process.n.06"):
        return is_descriptive
    # "Serious accidents" are among the accidents in question, and "international orders" may not be.
    is_quality = is_attested_subsective(modifier.lemma, modifier.pos) and not is_relational(modifier.lemma)
    return is_descriptive and kind.form == "plural" and (is_quality or modifier.kind == NodeType.CLAUSE)


def _is_unusual(word: Node) -> bool:
    """Return True if `word` marks an exception to a kind: "flightless birds", "dogs that cannot bark"."""
    if word.negated or word.amount or word.lemma in CLASSES["abnormal"] or word.lemma in NUMBER_WORDS:
        return True
    return word.kind == NodeType.MODIFIER and (word.lemma.endswith("less") or word.lemma.startswith("un"))
