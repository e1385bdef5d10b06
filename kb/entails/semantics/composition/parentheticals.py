"""Parentheticals: unanalyzed words that punctuation separates from the main assertion.

An opaque phrase blocks every inference from its clause. A remark also matches only itself, but may go.
"""

from bisect import bisect_left

from msgspec.structs import replace

from entails.logic.fact import JUNCTIONS, Node, NodeType, Role
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR

_DASHES = frozenset(["--", "—", "–", ":", "("])


def mark_parentheticals(state: CompositionState, tree: Node) -> Node:
    if not tree.children:
        return tree
    optional = tree.kind not in JUNCTIONS and tree.kind != NodeType.SUBORDINATION
    children = [
        replace(member, kind=NodeType.MODIFIER, role=Role.PARENTHETICAL)
        if optional and member.kind == NodeType.OPAQUE and _is_parenthetical(state, member)
        else mark_parentheticals(state, member)
        for member in tree.children
    ]
    return replace(tree, children=tuple(children))


def _is_parenthetical(state: CompositionState, opaque_node: Node) -> bool:
    words = opaque_node.lemma.split()
    if opaque_node.start < 0 or not words or has_qualifier(words):
        return False
    first = bisect_left(state.parse.starts, opaque_node.start)
    marks = {state.get_norm(first - 1), state.get_norm(first)}
    if not marks.isdisjoint(_DASHES):
        return True
    nominal = state.tags[first][:2] in ("DT", "CD", "NN") or state.tags[first] == "PRP$"
    if not first:
        # "Their work done, they left" sets a scene. "Weather permitting, they will leave" sets a condition.
        last = bisect_left(state.parse.starts, opaque_node.start + len(opaque_node.text))
        is_delimited = "," in (state.get_norm(last - 1), state.get_norm(last))
        return nominal and is_delimited and state.tags[state.parse.root] == "VBD"
    # After a comma, much depends on how the words open: ", most of which …", but not ", assuming …".
    relative = not GRAMMAR["relative pronoun"].isdisjoint(words[:4])
    likewise = words[0] == "as" and words[1:2] != [] and words[1] in GRAMMAR["auxiliary"]  # ", as do hagfish"
    return "," in marks and (nominal or relative or likewise or words[0] in GRAMMAR["remark opener"])


def has_qualifier(words: list[str]) -> bool:
    """Return True if `words` may restrict their clause or attribute it to a speaker."""
    return not (GRAMMAR["qualifier"].isdisjoint(words) and GRAMMAR["attribution"].isdisjoint(words))
