"""Rules that need no premise: they split a goal, take its converse, or prove it from WordNet."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.inference.alignment.clauses import Aligner
from entails.inference.edges import lexical
from entails.inference.edits import Action, Edit, Edits, make_rewrite, uses_mutation
from entails.inference.mutations import Mutation
from entails.inference.node_tests import (
    WORD_CLASSES,
    get_predicate_noun,
    is_clause,
    is_copula,
    is_countable,
    is_link,
    is_unique_event,
)
from entails.inference.rules import comparatives
from entails.lexicon.names import get_gender
from entails.logic.algebra import GROUP, fill_gap, negate_tree
from entails.logic.classes import CLASSES, NOT_INTERSECTIVE
from entails.logic.fact import (
    CONJUNCT,
    OBJECT,
    SUBJECT,
    Node,
    NodeType,
    is_indefinite,
    is_name,
    is_plain,
    remove_child,
    replace_child,
)
from entails.logic.operators import EVERY, EXISTENTIAL, RIGID, get_operator_name
from entails.logic.relations import Relation
from entails.semantics.word_classes import is_kind

_GENERAL = RIGID | {"generic", "typical", EVERY}
"""The quantifiers that speak of all that their phrase describes."""
_SHARED_BY_NICKNAMES = 2
"""How many letters two first names may share and still be one person's: Tim and Timothy."""


def generate_rewrites(goal: Node) -> Iterator[Edits]:
    """Yield single edits whose replacement is a new goal that entails `goal`."""
    if goal.kind == NodeType.OR and not goal.negated and goal.operator != GROUP:
        for part in goal.children:
            yield [make_rewrite(Mutation.DISJUNCTION, goal, replace(part, role=""))]
    elif goal.kind == NodeType.SUBORDINATION:
        yield from _rewrite_subordination(goal)
    elif comparatives.is_comparison(goal):
        yield from comparatives.generate_converses(goal)
    elif goal.kind == NodeType.CLAUSE and goal.children:
        yield from _rewrite_scoped_disjunction(goal)
        if is_copula(goal):
            yield from _rewrite_classification(goal) if get_predicate_noun(goal) else _rewrite_location(goal)
        elif goal.lemma in WORD_CLASSES["symmetric"]:
            yield from _rewrite_symmetric(goal)


def _rewrite_subordination(goal: Node) -> Iterator[Edits]:
    """Rewrite a denied "if A, B" as "if A, not B", and "A before B" as "B after A"."""
    if is_link(goal, "if") and goal.negated:
        condition, main = goal.children
        yield [
            make_rewrite(
                Mutation.LIKELY_CLAUSE,
                goal,
                replace(goal, negated=False, children=(condition, negate_tree(main))),
            )
        ]
    elif is_link(goal, "before", "after") and not goal.negated and all(map(_is_past_event, goal.children)):
        converse_form = replace(goal, lemma=lexical.CONVERSES[goal.lemma], children=goal.children[::-1])
        yield [make_rewrite(Mutation.LIKELY_CONVERSE, goal, converse_form)]


def _is_past_event(clause: Node) -> bool:
    return clause.pos == "v" and clause.form == "past" and not clause.negated


def _rewrite_scoped_disjunction(goal: Node) -> Iterator[Edits]:
    """Rewrite "Every man sang or danced", stored as "every man who did not sing danced", as
    "Every man sang".
    """
    subject = goal.children[0]
    for half in subject.children if subject.dual and subject.operator in EXISTENTIAL else ():
        if half.role == CONJUNCT:
            other = fill_gap(negate_tree(replace(half, role="")), remove_child(subject, half))
            yield [make_rewrite(Mutation.DISJUNCTION, goal, other)]


def _rewrite_classification(goal: Node) -> Iterator[Edits]:
    """Rewrite "Some A are B" as "Some B are A", and "is no large animal" as "is a small animal"."""
    subject, kind = goal.children
    if not goal.negated and all(
        m.kind == NodeType.NOUN and is_indefinite(m) and m.form for m in goal.children
    ):
        converse_form = (
            replace(kind, role=SUBJECT, determiner="some"),
            replace(subject, role=OBJECT, determiner=""),
        )
        yield [
            make_rewrite(
                Mutation.CONVERSE, goal, replace(goal, children=converse_form), relation=Relation.EQUIVALENT
            )
        ]
    elif goal.negated and is_name(subject) and get_operator_name(kind) == EVERY and len(kind.children) == 1:
        (quality,) = kind.children
        if (
            quality.kind == NodeType.MODIFIER
            and quality.lemma in CLASSES["subsective"]
            and not quality.negated
        ):
            for opposite in lexical.substitute_antonyms(quality):
                alternative = negate_tree(replace_child(goal, kind, replace_child(kind, quality, opposite)))
                yield [make_rewrite(Mutation.ANTONYM, goal, alternative, relation=Relation.ALTERNATION)]


def _rewrite_location(goal: Node) -> Iterator[Edits]:
    """Rewrite "A is above B" as "B is below A", and its negation as "A is below B"."""
    subject, other = goal.children
    converse = lexical.CONVERSES.get(other.role)
    if converse is None or subject.operator not in RIGID or other.operator not in RIGID or other.negated:
        return
    if not goal.negated:
        converse_form = replace(other, role=SUBJECT), replace(subject, role=converse)
        yield [
            make_rewrite(
                Mutation.LIKELY_CONVERSE,
                goal,
                replace(goal, children=converse_form),
                relation=Relation.EQUIVALENT,
            )
        ]
    elif goal.form == "present":
        alternative = replace(goal, negated=False, children=(subject, replace(other, role=converse)))
        yield [make_rewrite(Mutation.ANTONYM, goal, alternative, relation=Relation.ALTERNATION)]


def _rewrite_symmetric(goal: Node) -> Iterator[Edits]:
    """Rewrite "Ann married Tom" as "Tom married Ann"."""
    pair, rest = goal.children[:2], goal.children[2:]
    if [member.role for member in pair] == [SUBJECT, OBJECT] and all(m.operator in RIGID for m in pair):
        converse_form = replace(
            goal, children=(replace(pair[1], role=SUBJECT), replace(pair[0], role=OBJECT), *rest)
        )
        yield [make_rewrite(Mutation.LIKELY_CONVERSE, goal, converse_form, relation=Relation.EQUIVALENT)]


def generate_premise_free_proofs(aligner: Aligner, goal: Node) -> Iterator[Edits]:
    """Yield the edit sequences that prove `goal` from their subgoals or from WordNet."""
    if goal.kind == NodeType.AND and not goal.operator and not goal.negated:
        parts = [replace(part, role="") for part in goal.children]
        yield [make_rewrite(Mutation.CONJUNCTION, goal, goal, *parts, relation=Relation.EQUIVALENT)]
    elif comparatives.is_comparison(goal):
        yield from comparatives.apply_scale_ends(aligner, goal)
    elif is_clause(goal) and is_plain(goal) and is_unique_event(goal):
        yield from _prove_by_same_event(goal)
    elif is_copula(goal) and goal.form in ("present", ""):
        subject, other = goal.children
        if aligner.taxonomy.is_redefined(subject):
            return
        if subject.kind == other.kind == NodeType.NAME:
            # WordNet knows nothing about "northern France" or "Paris, Texas".
            is_modified = subject.children or other.children
            if not is_modified and not (other.role == "in" and aligner.taxonomy.is_classified(subject)):
                yield from _prove_by_names(goal)
        elif subject.kind in (NodeType.NOUN, NodeType.NAME) and get_predicate_noun(goal):
            yield from _prove_by_disjoint_kinds(goal) if goal.negated else _prove_by_tautology(aligner, goal)


def _prove_by_same_event(goal: Node) -> Iterator[Edits]:
    """Prove "born in Graz in 1930" from the subgoals "born in Graz" and "born in 1930"."""
    undergoer, *adjuncts = goal.children
    roles = {adjunct.role for adjunct in adjuncts}
    if (
        is_name(undergoer)
        and len(adjuncts) == 2
        and roles == {"in", "time"}
        and goal.lemma in WORD_CLASSES["life event"]
    ):
        parts = [replace(goal, children=(undergoer, adjunct)) for adjunct in adjuncts]
        yield [make_rewrite(Mutation.SAME_EVENT, goal, goal, *parts, relation=Relation.EQUIVALENT)]


def _make_wordnet_edits(mutation: Mutation, goal: Node) -> Edits:
    alone = make_rewrite(Mutation.WORDNET_ALONE, goal, goal, relation=Relation.EQUIVALENT)
    return [alone, Edit(mutation, Action.ASSUME, goal, goal)]


def _prove_by_names(goal: Node) -> Iterator[Edits]:
    """Prove "Ann is Ann", "Ann is not Tom" or "Chicago is in Illinois"."""
    subject, other = goal.children
    if other.role == OBJECT and is_name(subject) and is_name(other):
        if _is_distinct_person_pair(subject, other) if goal.negated else subject.lemma == other.lemma:
            yield _make_wordnet_edits(Mutation.PERSON, goal)
    elif other.role == "in" and not goal.negated and lexical.count_holonym_hops(subject, other):
        yield _make_wordnet_edits(Mutation.PART_OF_PLACE, goal)


def _is_distinct_person_pair(first: Node, second: Node) -> bool:
    one, other = (name.lemma.partition(" ")[0] for name in (first, second))
    return one[:_SHARED_BY_NICKNAMES] != other[:_SHARED_BY_NICKNAMES] and bool(
        get_gender(one) and get_gender(other)
    )


def _prove_by_disjoint_kinds(goal: Node) -> Iterator[Edits]:
    """Prove "A dog is no cat" from the disjoint kinds in WordNet."""
    subject, kind = goal.children
    quantified = get_operator_name(kind) == EVERY and (
        get_operator_name(subject) in _GENERAL or is_indefinite(subject)
    )
    literal = is_countable(kind) and all(map(_is_plain_adjective, (*subject.children, *kind.children)))
    # With no article, "Puma" is more likely a name than the animal.
    named = subject.kind == NodeType.NOUN and not is_countable(subject) and is_kind(subject, "organism.n.01")
    # A name may have any number of bearers that WordNet lacks: "Doctor Manhattan".
    if (
        quantified
        and literal
        and not named
        and subject.kind != NodeType.NAME
        and lexical.is_disjoint_pair(subject.senses, kind.senses)
    ):
        yield _make_wordnet_edits(Mutation.EXCLUSION, goal)


def _is_plain_adjective(modifier: Node) -> bool:
    """Return True if `modifier` cannot change the kind that its noun names, as "sea" does in "sea lion"."""
    return (
        modifier.kind == NodeType.MODIFIER and modifier.pos == "a" and modifier.lemma not in NOT_INTERSECTIVE
    )


def _prove_by_tautology(aligner: Aligner, goal: Node) -> Iterator[Edits]:
    """Prove "A bee is an animal" by mutations that lead to "A bee is a bee"."""
    subject, kind = goal.children
    known_to_exist = subject.operator == "some" and subject.senses and not subject.children
    if kind.operator != "some" or not (get_operator_name(subject) in _GENERAL or known_to_exist):
        return
    itself = replace(subject, role=OBJECT, dual=False, amount=None)
    if subject.kind == NodeType.NOUN:
        itself = replace(itself, operator="some", determiner=kind.determiner)
    tautology = replace(goal, children=(subject, itself))
    edits = aligner.align_trees(tautology, goal, False)
    if edits is not None and not uses_mutation(edits, Mutation.PERSON):
        yield [
            *edits,
            make_rewrite(Mutation.WORDNET_ALONE, tautology, tautology, relation=Relation.EQUIVALENT),
        ]
