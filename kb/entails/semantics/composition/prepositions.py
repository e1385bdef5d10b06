"""Prepositional phrases. The tree has the object alone, with the preposition as its role."""

from msgspec.structs import replace

from entails.lexicon.senses import prior
from entails.logic.algebra import GROUP, is_argument, make_junction
from entails.logic.classes import CLASSES
from entails.logic.fact import Node, NodeType, Role, append_children, get_child, remove_child
from entails.semantics.composition.dates import MONTHS, parse_date, parse_time_phrase
from entails.semantics.composition.state import IMPLICIT_GAP, CompositionState
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import Dependency

_OBJECTS = (Dependency.POBJ, Dependency.PCOMP, Dependency.DOBJ)
_OPEN_COMPOUNDS, _IN_COMPOUNDS = (
    frozenset(words.split()[place] for words in GRAMMAR["compound preposition"]) for place in (0, 1)
)
"""The first and the second words of prepositions such as "in front of"."""
_ADVERBIAL = (Dependency.ADVMOD, Dependency.PREP, Dependency.NPADVMOD)


def compose_prepositional_phrases(state: CompositionState, token: int) -> list[Node]:
    """The phrase under a preposition, and those joined to it."""
    conjuncts = [
        member for member in state.get_conjuncts(token) if member == token or state.tags[member] == "IN"
    ]
    if len(conjuncts) == 1:
        return _split_time_phrase(state, token) or _split_path(_compose_prepositional_phrase(state, token))
    kind, neither = state.get_conjunction(conjuncts)
    state.consumed.update(conjuncts[1:])
    parts = [_compose_prepositional_phrase(state, member) for member in conjuncts]
    if len({part.role for part in parts}) == 1:
        return [replace(make_junction(kind, parts), role=parts[0].role, negated=neither)]
    arguments = state.pos[state.parse.heads[token]] == "v" and all(map(is_argument, parts))
    if neither or (kind == NodeType.OR and not arguments):
        return [state.build_opaque_node(token)]
    return parts if kind == NodeType.AND else [make_junction(kind, parts)]  # "pay by card or in cash"


def _split_time_phrase(state: CompositionState, token: int) -> list[Node]:
    """In "at 10 am on weekdays", the second phrase is no part of the time, wherever the parser hung it."""
    head = state.find_child(token, Dependency.POBJ)
    if head is None or not state.children[head]:
        return []
    further = [word for word in state.get_children(head, Dependency.PREP) if state.norms[word] != "of"]
    time = (
        parse_time_phrase(state, token, end=further[0]) if further and state.norms[token] != "from" else None
    )
    return (
        [time, *(member for word in further for member in compose_prepositional_phrases(state, word))]
        if time
        else []
    )


def _split_path(phrase: Node) -> list[Node]:
    """ "From Rome to Paris" is two phrases, whichever way it was parsed."""
    goal = (
        get_child(phrase, "to")
        if phrase.role == "from" and phrase.kind in (NodeType.NAME, NodeType.AMOUNT)
        else None
    )
    return [remove_child(phrase, goal), goal] if goal else [phrase]


def _compose_prepositional_phrase(state: CompositionState, token: int) -> Node:
    if time := parse_time_phrase(state, token):
        return time
    if state.get_phrase(token) == "for free":
        return Node(
            NodeType.MODIFIER,
            "free",
            Role.MANNER,
            "for free",
            state.parse.starts[token],
            prior("gratis", "r")[:1],
            "r",
        )
    role, last = _match_preposition(state, token)
    words = range(token, last + 1)
    rest = [member for word in words for member in state.get_dependents(word) if member not in words]
    objects = [member for member in rest if state.deps[member] in _OBJECTS]
    adverbs = [member for member in rest if member not in objects]
    if not objects and state.gap == IMPLICIT_GAP:  # "the town she lives in"
        state.gap = token
        return state.compose_noun_phrase(token, role)
    if len(objects) != 1 or any(state.deps[member] not in _ADVERBIAL for member in adverbs):
        return state.build_opaque_node(token)
    if role == "prior to" and not adverbs and (day := parse_date(state, objects[0], "<")):
        return replace(day, role=Role.TIME, determiner=role)
    if state.tags[objects[0]] == "IN":
        return state.build_opaque_node(token)
    node = _assign_role(_compose_object(state, objects[0]), role)
    adverbs = [member for member in adverbs if member not in state.consumed]
    return _attach_adverbs(state, token, node, adverbs) if adverbs else node


def _compose_object(state: CompositionState, head: int) -> Node:
    if state.deps[head] == Dependency.PCOMP and state.pos[head] == "v":
        return state.compose_statement(head)
    dated = state.norms[head] in MONTHS or state.norms[state.parse.heads[head]] in ("since", "until")
    day = parse_date(state, head) if dated else None  # "by 30 June", "since 1990"
    return day or state.compose_noun_phrase(head)


def _assign_role(node: Node, role: str) -> Node:
    if role == "without":
        if node.pos and node.kind not in (NodeType.NOUN, NodeType.NAME):  # "without paying"
            return Node(NodeType.SUBORDINATION, "without", "with", children=(node,), negated=True)
        return replace(node, role="with", negated=not node.negated)
    if node.kind == NodeType.AND and role in CLASSES["collective"]:  # "between Rome and Paris"
        return replace(node, role=role, operator=GROUP)
    if node.kind == NodeType.OR and role == "than":  # Faster than A or B is faster than both.
        return replace(node, role=role, kind=NodeType.AND, lemma="and")
    return replace(node, role=role)


def _attach_adverbs(state: CompositionState, preposition: int, node: Node, adverbs: list[int]) -> Node:
    if any(state.deps[member] == Dependency.PREP for member in adverbs):  # "from Rome to Paris"
        further = [phrase for member in adverbs for phrase in state.compose_adjective_dependent(member)]
        return (
            append_children(node, *further)
            if node.pos or node.amount
            else state.build_opaque_node(preposition)
        )
    # "Only with a guide" and "just before noon" are roles of their own.
    words = [state.get_phrase(member) for member in adverbs if not state.is_discourse(member)]
    return replace(node, role=" ".join([*words, node.role]))


def _match_preposition(state: CompositionState, token: int) -> tuple[str, int]:
    """The preposition, which may be several words, and its last token."""
    norms = state.norms
    if state.get_norm(token + 1) not in _IN_COMPOUNDS and state.get_norm(token - 1) not in _OPEN_COMPOUNDS:
        return norms[token], token
    for first, last in ((token, token + 3), (token, token + 2), (token, token + 1), (token - 1, token)):
        words = " ".join(norms[max(first, 0) : last + 1])
        if last >= len(norms) or words not in GRAMMAR["compound preposition"]:
            continue
        others = [word for word in range(first, last + 1) if word != token]
        if all(token <= state.parse.heads[word] <= last for word in others):
            state.consumed.update(others)
            return words, last
    return norms[token], token
