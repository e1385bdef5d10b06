"""Rules for conditionals, disjunctions and universals: modus tollens, syllogisms, chains, contraposition."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.index import term_groups
from entails.index.protocol import Query
from entails.index.queries import QueryBuilder, build_query, list_rule_polarities
from entails.index.term_groups import format_terms
from entails.index.terms import UNIVERSAL, TermField, list_moods
from entails.inference.alignment.clauses import Aligner
from entails.inference.edges.taxonomy import get_lemma_ancestors
from entails.inference.edits import Edits, list_subgoals, make_rewrite
from entails.inference.mutations import Mutation
from entails.inference.node_tests import get_predicate_noun, is_action, is_clause, is_link, is_pronoun
from entails.inference.rules.base import InferenceRule
from entails.logic.algebra import HOLE, fill_gap, negate_tree
from entails.logic.classes import is_hedged
from entails.logic.fact import SUBJECT, Node, NodeType, list_nodes, replace_child
from entails.logic.operators import EVERY, get_operator_name
from entails_api.results import Basis

_TRANSITIVE_LINKS = ("if", "before", "after")


def _list_denied_conditions(premise: Node) -> list[Node]:
    """Return the "not A" of "if A, B", which follows if B is false."""
    if not is_link(premise, "if") or premise.negated:
        return []
    condition, main = premise.children
    # In "If it rains, we will stay", the present stands for the future.
    is_same_tense = condition.kind == main.kind == NodeType.CLAUSE and condition.form == main.form
    return [negate_tree(condition)] if is_same_tense and not _has_anaphor(main, condition) else []


def _has_anaphor(main: Node, condition: Node) -> bool:
    """Return True if `main` refers to an entity that `condition` introduces: "If a guest smokes, he pays"."""
    introduced = {
        node.lemma for node in list_nodes(condition) if node.kind == NodeType.NOUN and node.operator != "the"
    }
    return bool(introduced) and any(is_pronoun(node) or node.lemma in introduced for node in list_nodes(main))


def _apply_modus_tollens(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    for denied in _list_denied_conditions(premise):
        if (edits := aligner.align_trees(denied, goal, False)) is not None:
            yield [
                *edits,
                make_rewrite(Mutation.CONTRAPOSITION, denied, premise, negate_tree(premise.children[1])),
            ]


def _apply_disjunctive_syllogism(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    for part in premise.children if premise.kind == NodeType.OR and not premise.operator else ():
        if (edits := aligner.align_trees(part, goal, False)) is not None:
            others = [negate_tree(other) for other in premise.children if other is not part]
            yield [*edits, make_rewrite(Mutation.DISJUNCTION, part, premise, *others)]


def _is_transitive_link(goal: Node) -> bool:
    return not goal.negated and is_link(goal, *_TRANSITIVE_LINKS)


def _apply_chaining(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Chain "before", "after" or "if": A before B, and B before C, entail A before C."""
    if premise.negated or not is_link(premise, goal.lemma):
        return
    (far, main), middle = goal.children, premise.children[0]
    # Two states may overlap, whatever comes between their starts.
    if not _is_definite(middle) or not (goal.lemma == "if" or all(map(is_action, (far, middle, main)))):
        return
    near = replace(goal, children=(middle, main))
    if (aligned_edits := aligner.align_premise(premise, near)) is not None:
        yield [
            make_rewrite(Mutation.CHAIN, goal, near, replace(goal, children=(far, middle))),
            *aligned_edits,
        ]


def _is_definite(clause: Node) -> bool:
    """Return True if a clause means the same in two sentences, as "a guest left" need not."""
    return all(node.kind != NodeType.NOUN or node.operator == "the" for node in list_nodes(clause))


def _is_denied_kind(goal: Node) -> bool:
    """Return True for "X is no Y", which follows if every Y is something that X is not."""
    if not goal.negated or goal.form != "present" or (kind := get_predicate_noun(goal)) is None:
        return False
    subject = goal.children[0]
    is_definite = subject.operator in ("name", "the") or get_operator_name(subject) == EVERY
    return is_definite and get_operator_name(kind) == EVERY


def _apply_contraposition(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Contrapose a universal: if no reptile has fur, then whatever has fur is no reptile."""
    if not is_clause(premise):
        return
    ruled, kind = premise.children[0], goal.children[1]
    if (
        get_operator_name(ruled) != EVERY
        or ruled.role != SUBJECT
        or premise.form != goal.form
        or is_hedged(premise)
    ):
        return
    rule = replace_child(premise, ruled, kind)
    aligned_edits = aligner.align_trees(premise, rule, False)
    # A rule about "his mother" or "the others" says something else of each of its subjects.
    if (
        aligned_edits is not None
        and not list_subgoals(aligned_edits)
        and not any(map(is_pronoun, list_nodes(premise)))
    ):
        counterexample = fill_gap(negate_tree(replace_child(premise, ruled, HOLE)), goal.children[0])
        yield [make_rewrite(Mutation.CONTRAPOSITION, goal, rule, counterexample), *aligned_edits]


def _build_universal_queries(builder: QueryBuilder, goal: Node) -> list[Query]:
    """Return the query for what holds of every member of the kind that `goal` denies."""
    kind = goal.children[1]
    person_synsets = get_lemma_ancestors("person")
    wider = [
        synset for synset in term_groups.list_implied_synsets(kind.senses) if synset not in person_synsets
    ]
    moods = list_moods(False, goal.form) + list_moods(True, goal.form)
    for synsets in (wider, []):
        subject_terms = [
            term
            for polarity in list_rule_polarities(kind)
            for term in format_terms(TermField.SUBJECT + polarity, [kind.lemma], synsets)
        ]
        if (
            queries := builder.keep_if_selective(build_query(moods, [[UNIVERSAL], subject_terms]))
        ) is not None:
            return queries
    return []


MODUS_TOLLENS = InferenceRule(
    Basis.LOGIC, is_clause, _apply_modus_tollens, list_conclusions=_list_denied_conditions
)
DISJUNCTIVE_SYLLOGISM = InferenceRule(Basis.LOGIC, is_clause, _apply_disjunctive_syllogism)
CHAINING = InferenceRule(Basis.DEFAULT, _is_transitive_link, _apply_chaining)
CONTRAPOSITION = InferenceRule(Basis.LOGIC, _is_denied_kind, _apply_contraposition, _build_universal_queries)
