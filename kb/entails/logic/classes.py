"""Word classes that the logic depends on. `tables/classes.tsv` explains each."""

from entails.logic.fact import Node, NodeType, is_passive
from entails.tables import read_classes

CLASSES = read_classes("logic/classes")
NOT_INTERSECTIVE = CLASSES["privative"] | CLASSES["noncommittal"]
FIXED_ADVERBS = CLASSES["hedge"] | CLASSES["rigid"]
EPISODIC = frozenset(["past", "perfect", "progressive", "past progressive"])
"""Tenses that report an occasion, as against a habit or a rule."""
_BIOGRAPHICAL = CLASSES["once"] | CLASSES["background"]


def is_ranking(modifier: Node) -> bool:
    return modifier.kind == NodeType.MODIFIER and (
        modifier.form == "superlative" or modifier.lemma in CLASSES["ranking"]
    )


def is_hedged(clause: Node) -> bool:
    """Return True if a child of `clause` prevents it from asserting its predicate."""
    return any(map(_is_hedge, clause.children))


def _is_hedge(member: Node) -> bool:
    fixed_adverb = member.kind == NodeType.MODIFIER and member.lemma in FIXED_ADVERBS
    return fixed_adverb or member.kind == NodeType.OPAQUE or is_frame_adverbial(member)


def may_be_nonsubsective(modifier: Node) -> bool:
    """Return True if a noun with `modifier` may not entail the noun alone: "an alleged thief"."""
    return modifier.kind == NodeType.OPAQUE or modifier.lemma in NOT_INTERSECTIVE


def is_collective(node: Node) -> bool:
    return node.lemma in CLASSES["collective"]


def is_frame_adverbial(member: Node) -> bool:
    """Return True if `member` restricts the circumstances of its clause: "in theory", "in the absence of
    light".
    """
    if member.lemma in CLASSES["world"]:
        return member.role in ("in", "under")
    return member.lemma in CLASSES["frame"] and member.role in ("in", "with", "at", "on", "under", "for")


def is_background(participle: Node) -> bool:
    """Return True if `participle` reports its subject's history ("founded in 1920") and is not
    a condition.
    """
    return is_passive(participle) and participle.lemma in _BIOGRAPHICAL
