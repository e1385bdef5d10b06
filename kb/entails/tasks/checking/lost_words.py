"""Detects content words that a claim's logical form lacks, so that a proof of the form proves too little."""

import dataclasses

from entails.logic.fact import Node, NodeType, list_nodes
from entails.semantics.reader import SentenceAnalysis
from entails.semantics.word_classes import GRAMMAR
from entails.tables import read_classes

_ABSORBED = read_classes("tasks/checking")["absorbed"] | {
    word for name in ("discourse", "sortal", "title") for phrase in GRAMMAR[name] for word in phrase.split()
}
"""Words that composition consumes without a node: "for example", "a kind of", "is able to"."""


def has_lost_words(analysis: SentenceAnalysis) -> bool:
    """Return True if a content word of the sentence has no trace in its tree."""
    parse, nodes = analysis.parse, list_nodes(analysis.tree)
    starts = {node.start for node in nodes}
    tree_text = " ".join(f"{n.text} {n.lemma} {n.determiner} {n.role} {n.alias}" for n in nodes).lower()

    def is_lost(norm: str, lemma: str, tag: str, start: int) -> bool:
        is_content = tag[:2] in ("NN", "JJ", "CD") or (tag == "RB" and norm.endswith("ly"))
        is_absent = start not in starts and norm not in tree_text
        return is_content and is_absent and _ABSORBED.isdisjoint((norm, lemma))

    return any(map(is_lost, parse.norms, parse.lemmas, parse.tags, parse.starts, strict=True))


def make_opaque(analysis: SentenceAnalysis) -> SentenceAnalysis:
    """Return `analysis` without its logical form. Only its own text, or a learned step, can then prove it."""
    text = analysis.parse.text
    return dataclasses.replace(analysis, tree=Node(NodeType.OPAQUE, text, text=text, start=0), facts=())
