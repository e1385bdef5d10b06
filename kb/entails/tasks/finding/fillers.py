"""Selects the phrases of a stored clause that can fill a question's gap, and renders them as answers."""

from msgspec.structs import replace

from entails.generation import realizer
from entails.generation.statements import AnswerType
from entails.inference.edges import lexical
from entails.lexicon.senses import prior
from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import GROUP, HOLE, is_argument, list_clauses, to_dual
from entails.logic.classes import CLASSES as LOGIC
from entails.logic.fact import NOMINALS, OBJECT, Node, NodeType, append_children, get_child, list_nodes
from entails.logic.operators import EVERY, get_operator_name
from entails.semantics.word_classes import is_kind
from entails.tasks.common import is_third_person
from entails.tasks.finding.questions import CLASSES, QuestionPattern

_ROLES = {
    AnswerType.PLACE: (LOGIC["place"] | CLASSES["direction"]) - {"by"},
    AnswerType.TIME: CLASSES["of time"] | CLASSES["at a time"],
}
"""The grammatical roles of a phrase that answers "where" or "when"."""


def extract_fillers(pattern: QuestionPattern, clause: Node) -> list[Node]:
    """Return the phrases of `clause` at the gap of `pattern` that have the expected answer type."""
    if not pattern.path:
        patient = get_child(clause, OBJECT)  # The parser may have attached the adjunct to it.
        adjuncts = [*clause.children, *(patient.children if patient and clause.lemma != "be" else ())]
        return list(filter(_is_time if pattern.answer_type is AnswerType.TIME else _is_location, adjuncts))
    nodes = [clause]
    for step in pattern.path:
        nodes = [
            part
            for node in nodes
            for m in node.children
            if m.role == step.role
            for part in _split_conjuncts(m)
        ]
    if pattern.answer_type is AnswerType.AMOUNT:
        return [node for node in nodes if _is_amount_of(node, pattern.path[-1])]
    return list(filter(is_referring, nodes))


def build_query_pattern(pattern: QuestionPattern) -> Node:
    """Return the question's tree with a wildcard at each position where an answer can occur."""
    if pattern.path:
        return pattern.fill_gap(HOLE)
    return append_children(
        pattern.tree, *(replace(HOLE, role=role) for role in sorted(_ROLES[pattern.answer_type]))
    )


def is_referring(node: Node) -> bool:
    """Return True if `node` names an entity, or is the variable of a rule, as in "whoever is red"."""
    return _is_entity(node) or (node.pos == "p" and is_general(node))


def is_general(node: Node) -> bool:
    return node.kind == NodeType.NOUN and get_operator_name(node) in ("generic", EVERY)


def is_informative(pattern: QuestionPattern, filler: Node) -> bool:
    """Return False for a vacuous answer ("birds" for "which birds"), or a non-agent for "who"."""
    claim = pattern.fill_gap(filler)
    has_equal_heads = claim.lemma == "be" and len({member.lemma for member in claim.children}) == 1
    is_tautology = has_equal_heads and (
        not filler.children or len(set(map(get_filler_key, claim.children))) == 1
    )
    if (
        filler.pos == "p"
        or is_tautology
        or (pattern.kind and get_filler_key(filler) == get_filler_key(pattern.kind))
    ):
        return False
    return pattern.answer_type is not AnswerType.AGENT or _may_be_agent(filler)


def get_filler_key(filler: Node) -> str:
    """Return a key that is equal for "a crab", "crabs" and "the crab"."""
    return " ".join(f"{node.lemma}{node.amount or ''}" for node in list_nodes(filler))


def render_filler(pattern: QuestionPattern, filler: Node) -> str:
    if filler.kind == NodeType.NOUN and pattern.tree.negated and filler.dual and is_argument(filler):
        filler = replace(to_dual(filler), determiner="")  # "Grass", and not "all grass", is not eaten.
    if filler.kind == NodeType.NOUN and filler.amount and filler.determiner:
        return f"{filler.determiner} {realizer.realize_node(replace(filler, operator='bare', dual=False))}"
    if pattern.answer_type is AnswerType.TIME and filler.kind == NodeType.AMOUNT and filler.role == "time":
        return filler.text
    if pattern.path or (filler.kind == NodeType.NAME and filler.role in ("in", "at")):
        return realizer.realize_node(filler)
    return realizer.realize_dependent(filler)


def _split_conjuncts(node: Node) -> list[Node]:
    return [node] if node.operator == GROUP or node.kind == NodeType.OR else list_clauses(node)


def _is_entity(node: Node) -> bool:
    nominal = node.kind in NOMINALS or node.operator == GROUP
    return (
        nominal
        and node.kind != NodeType.GAP
        and node.pos != "p"
        and not any(map(is_third_person, list_nodes(node)))
    )


def _is_amount_of(node: Node, gap: Node) -> bool:
    parts = (node, *node.children)
    return any(part.amount for part in parts) and (gap.pos == "p" or any(p.lemma == gap.lemma for p in parts))


def _is_time(node: Node) -> bool:
    return node.role in CLASSES["of time"] or (node.role in CLASSES["at a time"] and _is_period(node))


def _is_period(node: Node) -> bool:
    if node.kind == NodeType.AMOUNT:
        return node.lemma == "duration"
    senses = node.senses or prior(wordnet().lemma(node.lemma, "n"), "n")  # "Mondays" is read as a name.
    return is_kind(replace(node, senses=senses), *CLASSES["period"])


def _is_location(node: Node) -> bool:
    if node.role not in _ROLES[AnswerType.PLACE] or not _is_entity(node) or node.negated or _is_period(node):
        return False
    if node.kind == NodeType.NAME:
        return node.role not in CLASSES["direction"] or not lexical.is_person(node)
    # WordNet has every substance as a part, and so as a relation too.
    return node.kind == NodeType.NOUN and (
        is_kind(node, "matter.n.03") or not is_kind(node, *CLASSES["no place"])
    )


def _may_be_agent(node: Node) -> bool:
    if node.kind != NodeType.NOUN or not node.senses:
        return node.kind != NodeType.AMOUNT
    return any(
        wordnet().get_lexname(synset) in CLASSES["agent"]
        for synset in lexical.select_likely_synsets(node.senses)
    )
