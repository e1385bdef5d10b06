"""The checker's rules for which children of a clause can be deleted, and for their polarity.

They use the same tables as the search, and none of its code.
"""

from collections.abc import Collection, Hashable

from entails.lexicon.kinds import is_a
from entails.lexicon.monotonicity_classes import is_nonsubsective, is_opaque_head
from entails.logic.classes import CLASSES, EPISODIC, FIXED_ADVERBS, is_frame_adverbial, is_ranking
from entails.logic.fact import (
    COMPLEMENT,
    NOMINALS,
    OBJECT,
    SUBJECT,
    Node,
    NodeType,
    get_child,
    get_semantic_key,
    list_nodes,
)
from entails.tables import read_pairs

_IDIOMS = read_pairs("inference/idioms")


def collect_fronted_conditions(premise: Node) -> frozenset[Hashable]:
    """Return the keys of the phrases before the subject of a rule in `premise`: "With a permit, ..."."""
    return frozenset(
        get_semantic_key(child)
        for clause in list_nodes(premise)
        if clause.kind == NodeType.CLAUSE and not clause.negated and clause.form not in (*EPISODIC, "")
        for child in clause.children[1:]
        if child.kind in NOMINALS
        and child.role not in (SUBJECT, OBJECT)
        and 0 <= child.start < clause.children[0].start
    )


def is_required_child(child: Node, clause: Node, fronted_conditions: Collection[Hashable]) -> bool:
    """Return True if `clause` without `child` does not follow from `clause`, whatever their quantifiers."""
    if child.role == "than":
        return all(other.operator != "more" for other in clause.children)
    if child.role in CLASSES["essential"] or child.role == COMPLEMENT:
        return not (child.role == "until" and clause.form in EPISODIC)
    if child.kind == NodeType.MODIFIER:
        return child.lemma in FIXED_ADVERBS or (child.pos == "r" and is_nonsubsective(child.lemma, "r"))
    if child.role == SUBJECT:
        return get_child(clause, OBJECT) is None or clause.lemma == "be"
    if child.role == OBJECT:
        return clause.lemma not in CLASSES["optional object"]
    if (clause.lemma, child.role) in _IDIOMS or child.role.partition(" ")[0] in ("only", "not"):
        return True
    if clause.pos == "a":  # "Safe for adults"
        return child.role != "time"
    return not clause.negated and (
        get_semantic_key(child) in fronted_conditions or _is_condition(child, clause)
    )


def _is_condition(adjunct: Node, clause: Node) -> bool:
    if is_frame_adverbial(adjunct):
        return True
    predicate = get_child(clause, OBJECT)
    if predicate and any(map(is_ranking, predicate.children)) and adjunct.role in CLASSES["place"]:
        return True  # "Built the first bridge in Ohio"
    if clause.form in EPISODIC and not clause.operator:
        return False
    if adjunct.negated and adjunct.role == "with":  # "Plants die without water."
        return True
    if adjunct.role not in CLASSES["condition"] or adjunct.kind == NodeType.AMOUNT or adjunct.dual:
        return False
    if clause.operator:
        return clause.operator == "may" and not clause.dual
    is_rate = predicate is not None and predicate.kind == NodeType.AMOUNT
    return clause.form == "present" and (
        is_rate or clause.lemma in CLASSES["ruling"] or (clause.lemma, adjunct.role) == ("be", "for")
    )


def is_opaque_position(parent: Node, child: Node) -> bool:
    """Return True if `child` denotes a whole kind that `parent` rejects or lacks. It cannot change."""
    if child.kind != NodeType.NOUN or child.role == SUBJECT or (child.determiner and not child.dual):
        return False
    if parent.kind == NodeType.NOUN:
        return child.role in ("of", "on") and is_opaque_head(parent.lemma, "n")
    if child is parent.children[0] or parent.pos != "v":
        return False
    is_opaque_verb = parent.lemma in CLASSES["opaque object"] or is_opaque_head(parent.lemma, "v")
    return child.role == "against" or (child.role == OBJECT and is_opaque_verb)


def has_added_domain(generic: Node, phrase: Node) -> bool:
    """Return True if `phrase` adds a domain to the abstract noun `generic`: "parking at the airport"."""
    if (
        not generic.senses
        or generic.lemma in ("thing", "person")
        or is_a(generic.senses[0][0], "physical_entity.n.01")
    ):
        return False
    phrase_counts = [sum(child.kind in NOMINALS for child in noun.children) for noun in (generic, phrase)]
    return phrase_counts[1] > phrase_counts[0] and len(phrase.children) > len(generic.children)
