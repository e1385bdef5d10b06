"""A final check that no condition or exception was lost to a parse error.

"Staff get a bonus, but only if they meet their targets" must never give "Staff get a bonus". Wherever such
words ended up in a place from which they could be dropped, the sentence is made to match only itself.
"""

from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import list_clauses, map_clauses
from entails.logic.classes import CLASSES
from entails.logic.fact import JUNCTIONS, OBJECT, Node, NodeType, append_children, get_child, list_nodes
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR, PERSON, is_kind

_CUES = {tuple(cue.split()): name for name in ("condition cue", "exception cue") for cue in GRAMMAR[name]}
_FIRST_WORDS = frozenset(cue[0] for cue in _CUES)
_MAX_CUE_LENGTH = max(map(len, _CUES))


def enforce_conditions(state: CompositionState, tree: Node) -> Node:
    for first, norm in enumerate(state.norms):
        if norm in _FIRST_WORDS and (end := _find_cue_end(state, first, tree)):
            start = state.parse.starts[first]
            if not _is_undeletable(tree, start, state.parse.starts[end]):
                cue = Node(NodeType.OPAQUE, " ".join(state.norms[first:end]), start=start)
                return map_clauses(tree, lambda clause: append_children(clause, cue))  # noqa: B023
    return tree


def _find_cue_end(state: CompositionState, first: int, tree: Node) -> int | None:
    """Where the words that open a proviso end. Only a rule has exceptions: "ate food other than rice"."""
    for end in range(first + 1, min(first + _MAX_CUE_LENGTH + 1, len(state.norms))):
        name = _CUES.get(tuple(state.norms[first:end]))
        if name == "condition cue":
            return end
        if (
            name
            and any(map(_is_general, list_nodes(tree)))
            and not _is_contrast(tree, state.parse.starts[end])
        ):
            return end
    return None


def _is_contrast(tree: Node, start: int) -> bool:
    """Whether what follows a cue is an object that is denied: "covers parts but not labour".

    In "Birds eat seeds but not penguins" it may as well be an exception to the subject.
    """
    clauses = list_clauses(tree)
    denied = [get_child(clause, OBJECT) for clause in clauses if clause.negated]
    affirmed = [node for clause in clauses if not clause.negated for node in list_nodes(clause)]
    general = [node for node in affirmed if node.kind == NodeType.NOUN and _is_general(node)]
    return bool(affirmed and denied) and all(
        noun and noun.start >= start and not any(_may_include(kind, noun) for kind in general)
        for noun in denied
    )


def _may_include(kind: Node, noun: Node) -> bool:
    if kind.dual or not (kind.senses and noun.senses):
        return True
    people = all(is_kind(phrase, PERSON, "social_group.n.01") for phrase in (kind, noun))
    above = wordnet().ancestors
    return people or any(wide in above(narrow) for wide, _ in kind.senses for narrow, _ in noun.senses)


def _is_general(node: Node) -> bool:
    return node.dual or node.operator == "generic"


def _is_undeletable(tree: Node, start: int, end: int) -> bool:
    """Whether what follows a cue, which runs from `start` to `end`, cannot be dropped from a tree."""
    following = [node.start for node in list_nodes(tree) if node.start >= end]
    offsets = {start, min(following, default=start)}

    def contains_cue(node: Node) -> bool:
        return any(part.start in offsets for part in list_nodes(node))

    def is_protected(node: Node) -> bool:
        if node.kind in JUNCTIONS:
            return all(map(is_protected, node.children))
        if node.kind != NodeType.CLAUSE:
            return contains_cue(node)
        return any(contains_cue(member) and _is_fixed(member) for member in node.children)

    return is_protected(tree)


def _is_fixed(member: Node) -> bool:
    """A rule's noun cannot lose its modifiers, and a clause cannot lose these of its children."""
    narrows_rule = _is_general(member) and bool(member.children)
    return narrows_rule or member.kind == NodeType.OPAQUE or member.role in CLASSES["essential"]
