"""The converse and the transitivity of comparatives."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.inference.alignment.clauses import Aligner
from entails.inference.edges import lexical
from entails.inference.edits import Edits, make_rewrite
from entails.inference.mutations import Mutation
from entails.inference.node_tests import is_affirmative_clause
from entails.inference.rules.base import InferenceRule
from entails.logic.algebra import make_is_a_clause
from entails.logic.classes import CLASSES
from entails.logic.fact import (
    OBJECT,
    SUBJECT,
    Node,
    NodeType,
    append_children,
    get_child,
    is_bare,
    is_name,
    replace_child,
)
from entails.logic.operators import RIGID
from entails.logic.relations import Relation
from entails_api.results import Basis

_OTHER_STANDARD = {"than": "as", "as": "than"}


def is_comparison(clause: Node) -> bool:
    """Return True if a clause is "A is taller than B" or "A is as tall as B", or its denial, and no more."""
    if clause.kind != NodeType.CLAUSE or clause.pos != "a" or clause.operator or len(clause.children) != 2:
        return False
    return clause.children[0].role == SUBJECT and clause.children[1].role in _OTHER_STANDARD


def generate_converses(goal: Node) -> Iterator[Edits]:
    """Yield the converses of a comparison: A is taller than B if B is shorter than A."""
    subject, standard = goal.children
    if subject.operator in RIGID and standard.operator in RIGID:
        mutation = Mutation.CONVERSE
    elif (
        subject.operator == "generic"
        and standard.operator == "some"
        and standard.determiner in ("", "a", "an")
    ):
        mutation = Mutation.LIKELY_COMPARISON  # Of two kinds
        subject = replace(subject, operator="some", determiner="")
        standard = replace(standard, operator="generic", dual=False)
    else:
        return
    role = _OTHER_STANDARD[standard.role] if goal.negated else standard.role
    converse = replace(
        goal, negated=False, children=(replace(standard, role=SUBJECT), replace(subject, role=role))
    )
    if goal.negated:
        yield [make_rewrite(mutation, goal, converse)]
        return
    for opposite in lexical.substitute_antonyms(converse):
        yield [make_rewrite(mutation, goal, opposite, relation=Relation.EQUIVALENT)]


def _apply_transitivity(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Chain comparisons: whoever is taller than Jon is taller than anyone whom Jon is as tall as."""
    middle, standard = _get_standard(premise), _get_standard(goal)
    subject, *others = goal.children
    if (
        middle is None
        or premise.negated
        or not _may_link(middle)
        or others != ([standard] if standard else [])
    ):
        return
    near = replace(goal, children=(subject, middle))
    if subject.operator not in (*RIGID, "generic") or (edits := aligner.align_premise(premise, near)) is None:
        return
    rigid = middle.operator in RIGID
    rest = replace(
        goal, children=(replace(middle, role=SUBJECT, operator=middle.operator if rigid else "generic"),)
    )
    if standard:
        rest = append_children(rest, replace(standard, role="as" if middle.role == "than" else standard.role))
    yield [
        make_rewrite(
            Mutation.COMPARISON if standard and rigid else Mutation.LIKELY_COMPARISON, goal, near, rest
        ),
        *edits,
    ]


def _get_standard(clause: Node) -> Node | None:
    return get_child(clause, "than") or get_child(clause, "as")


def _may_link(standard: Node) -> bool:
    """Return True if a standard is the same thing when it is a subject: "Jon" and "dogs" are, but not "a
    dog".
    """
    return not standard.dual and (standard.operator in RIGID or is_bare(standard))


def _apply_count_comparison(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Derive a count: whoever sold more cars than Jon sold at least eleven if Jon sold ten."""
    more, counted = get_child(premise, OBJECT), goal.children[-1]
    if more is None or premise.negated or more.operator != "more" or len(goal.children) != 2:
        return
    if (counted.role, counted.operator, counted.dual) != (OBJECT, "count", False) or not counted.amount:
        return
    compared_party = get_child(more, "than") or get_child(premise, "than")
    least, most = counted.amount
    if (
        compared_party is None
        or compared_party.operator != "name"
        or least < 2
        or goal.children[0].operator not in RIGID
    ):
        return
    many = replace(counted, operator="more", amount=None)
    if get_child(premise, "than"):
        comparison = append_children(replace_child(goal, counted, many), compared_party)
    else:
        comparison = replace_child(goal, counted, append_children(many, compared_party))
    if (edits := aligner.align_premise(premise, comparison)) is not None:
        rest = replace(
            goal, children=(replace(compared_party, role=SUBJECT), replace(counted, amount=(least - 1, most)))
        )
        yield [make_rewrite(Mutation.COMPARISON, goal, comparison, rest), *edits]


def apply_scale_ends(aligner: Aligner, goal: Node) -> Iterator[Edits]:
    """Derive a comparison from antonyms: a small animal is smaller than a large animal."""
    first, second = goal.children
    if goal.negated or goal.lemma not in CLASSES["subsective"] or not (is_name(first) and is_name(second)):
        return
    kinds = [
        kind
        for kind in aligner.taxonomy.find_ancestors(first)
        if kind in aligner.taxonomy.find_ancestors(second)
    ]
    for kind in kinds:
        for opposite in lexical.substitute_antonyms(goal):
            ends = _build_classification(first, goal, kind), _build_classification(second, opposite, kind)
            yield [make_rewrite(Mutation.LIKELY_COMPARISON, goal, goal, *ends)]


def _build_classification(individual: Node, quality: Node, kind: str) -> Node:
    """Return the clause "Mickey is a small animal"."""
    adjective = Node(
        NodeType.MODIFIER, quality.lemma, "modifier", quality.lemma, senses=quality.senses, pos="a"
    )
    noun = Node(NodeType.NOUN, kind, text=kind.replace("_", " "), pos="n", children=(adjective,))
    return make_is_a_clause(individual, noun, quality.form)


def _is_adjectival(goal: Node) -> bool:
    return is_affirmative_clause(goal) and goal.pos == "a"


def _is_counting(goal: Node) -> bool:
    return is_affirmative_clause(goal) and goal.children[-1].operator == "count"


TRANSITIVITY = InferenceRule(Basis.LOGIC, _is_adjectival, _apply_transitivity)
COUNT_COMPARISON = InferenceRule(Basis.LOGIC, _is_counting, _apply_count_comparison)
