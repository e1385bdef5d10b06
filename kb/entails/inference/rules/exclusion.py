"""Alternation: an affirmative premise that rules out what a goal denies."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from entails.index.protocol import Query
from entails.index.queries import (
    QueryBuilder,
)
from entails.index.term_groups import TermGroup, format_terms
from entails.index.terms import (
    CLASSIFIES,
    TermField,
    TermPolarity,
    format_unit_term,
    format_word_term,
)
from entails.inference.alignment.amounts import is_disjoint_amount, is_other_limit
from entails.inference.alignment.clauses import Aligner
from entails.inference.alignment.edit_builders import align_words
from entails.inference.edges import lexical
from entails.inference.edits import Action, Edit, Edits, make_rewrite, uses_mutation
from entails.inference.mutations import Mutation
from entails.inference.node_tests import (
    WORD_CLASSES,
    is_affirmative_clause,
    is_countable,
    is_definite,
    is_negative_clause,
    is_ordinal_adverb,
    is_point_in_time,
    is_unique_event,
)
from entails.inference.rules.base import InferenceRule
from entails.lexicon.kinds import get_classes
from entails.logic.algebra import negate_tree
from entails.logic.classes import CLASSES, is_hedged, may_be_nonsubsective
from entails.logic.fact import (
    OBJECT,
    Node,
    NodeType,
    get_child,
    is_bare,
    replace_child,
)
from entails.logic.relations import Relation
from entails_api.results import Basis

_DETAILS = (
    Mutation.ARGUMENT,
    Mutation.MODIFIER,
    Mutation.HYPERNYM,
    Mutation.VERB_HYPERNYM,
    Mutation.VERB_ENTAILMENT,
    Mutation.LIKELY_MODAL,
)
"""The mutations by which a premise says more than a claim."""
_YEAR = re.compile(r"(1[89]|20)\d\d")


class _Alternative(NamedTuple):
    mutation: Mutation
    clause: Node
    """The denied clause, affirmed, with the premise's word for one of its own."""
    exact: bool
    """The premise may say nothing more than the clause: "costs $5 for children" leaves "costs $10" open."""


def _apply_exclusion(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    if not is_affirmative_clause(premise):
        return
    for mutation, alternative, exact in _generate_alternatives(premise, goal):
        edits = aligner.align_premise(premise, alternative)
        if edits is None or uses_mutation(edits, Mutation.BARE_PLURAL, Mutation.SAME_INDIVIDUAL):
            continue
        details = (
            edit
            for edit in edits
            if not edit.is_downward
            and not _is_extent(edit.replacement, premise)
            and not _is_reversible(aligner, edit)
        )
        if not (exact and uses_mutation(details, *_DETAILS)):
            yield [make_rewrite(mutation, goal, alternative, relation=Relation.ALTERNATION), *edits]


def _is_reversible(aligner: Aligner, edit: Edit) -> bool:
    """Return True if `edit` substitutes words that entail each other, such as "get" and "receive"."""
    return (
        edit.action is Action.WORD
        and align_words(edit.target, edit.replacement, False, aligner.edge_sources) is not None
    )


def _is_extent(member: Node, clause: Node) -> bool:
    """Return True if `member` is the extent of a change: "rose by 5%"."""
    return clause.lemma in CLASSES["change"] and member.role == "by" and member.kind == NodeType.AMOUNT


def _generate_alternatives(premise: Node, goal: Node) -> Iterator[_Alternative]:
    denied = negate_tree(goal, after=1)
    if any(map(_is_hedge_of_event, denied.children)):
        return
    yield from _generate_limit_alternatives(premise, denied)
    if goal.operator:
        return
    if lexical.is_opposite_pair(premise, denied):
        yield from _generate_antonym_alternatives(premise, denied)
        return
    if denied.lemma == "be" == premise.lemma and len(denied.children) == 2:
        yield from _generate_kind_alternatives(premise, denied)
    yield from _generate_amount_alternatives(premise, denied)


def _is_hedge_of_event(child: Node) -> bool:
    return not is_ordinal_adverb(child) and is_hedged(Node(NodeType.CLAUSE, "", children=(child,)))


def _generate_limit_alternatives(premise: Node, denied: Node) -> Iterator[_Alternative]:
    """Yield `denied` with the cap or rule figure of `premise`: "up to $150" for "up to $400"."""
    for asked, stated in product(denied.children[1:], premise.children):
        if asked.role != stated.role:
            continue
        if is_other_limit(stated, asked, denied):
            yield _Alternative(Mutation.OTHER_AMOUNT, replace_child(denied, asked, stated), exact=True)
        for measure in asked.children:
            if (other := get_child(stated, measure.role)) and is_other_limit(other, measure, denied):
                clause = replace_child(denied, asked, replace_child(asked, measure, other))
                yield _Alternative(Mutation.OTHER_AMOUNT, clause, exact=True)


def _generate_antonym_alternatives(premise: Node, denied: Node) -> Iterator[_Alternative]:
    """Yield `denied` with the antonym in `premise`, if both have the same participants and occasion."""
    # Managers may both accept requests and reject them.
    habit = denied.pos == "v" and denied.children[0].operator == "generic"
    if all(is_definite(m) and not (habit and is_bare(m) and m.form) for m in denied.children[1:]):
        alternative = replace(denied, lemma=premise.lemma, text=premise.text, senses=premise.senses)
        now = premise.form == "progressive" or (premise.pos == "a" and premise.form != "past")
        yield _Alternative(Mutation.ANTONYM, alternative, exact=not now)


def _generate_kind_alternatives(premise: Node, denied: Node) -> Iterator[_Alternative]:
    stated, asked = get_child(premise, OBJECT), get_child(denied, OBJECT)
    if not (stated and asked and _is_plain_noun(stated) and _is_plain_noun(asked)):
        return
    if stated.lemma == asked.lemma:
        stated_years, asked_years = _collect_years(stated), _collect_years(asked)
        if (
            stated_years
            and asked_years
            and stated_years.isdisjoint(asked_years)
            and denied.children[0].form != "plural"
        ):
            yield _Alternative(Mutation.OTHER_AMOUNT, replace_child(denied, asked, stated), exact=False)
        elif any(_is_opposite_modifier_pair(*pair) for pair in product(stated.children, asked.children)):
            yield _Alternative(Mutation.ANTONYM, replace_child(denied, asked, stated), exact=False)
    elif _is_exclusive_kind_pair(stated, asked, denied.children[0]):
        yield _Alternative(Mutation.EXCLUSION, replace_child(denied, asked, stated), exact=False)


def _collect_years(noun: Node) -> set[str]:
    """Return the year of "a 2011 film". A person may be both a 1992 and a 1996 medalist."""
    if lexical.is_person(noun):
        return set()
    return {child.text for child in noun.children if child.role == "modifier" and _YEAR.fullmatch(child.text)}


def _is_exclusive_kind_pair(stated: Node, asked: Node, subject: Node) -> bool:
    if not (
        _is_kind_noun(stated)
        and _is_kind_noun(asked)
        and lexical.is_disjoint_pair(stated.senses, asked.senses)
    ):
        return False
    # Tom may be a star and a man.
    return not (lexical.is_person(subject) and lexical.may_be_person(stated) and lexical.is_person(asked))


def _is_plain_noun(phrase: Node) -> bool:
    return (
        phrase.kind == NodeType.NOUN
        and not phrase.dual
        and not any(map(may_be_nonsubsective, phrase.children))
    )


def _is_kind_noun(noun: Node) -> bool:
    """Return True if `noun` names a kind of object, and not a material or a portion: "wood", "a piece of"."""
    return is_countable(noun) and get_child(noun, "of") is None


def _is_opposite_modifier_pair(first: Node, second: Node) -> bool:
    affirmed = not first.negated and not second.negated
    return (
        affirmed
        and first.kind == second.kind == NodeType.MODIFIER
        and lexical.is_opposite_pair(first, second)
    )


def _generate_amount_alternatives(premise: Node, denied: Node) -> Iterator[_Alternative]:
    rest = denied.children[1:]
    for asked, stated in product(rest, premise.children):
        bound = asked.role in CLASSES["bound"] and not _is_extent(asked, denied)
        if asked.role != stated.role or asked.dual or bound:
            continue
        if not all(is_definite(member) for member in rest if member is not asked):
            continue
        if is_disjoint_amount(stated, asked):
            once = asked.role == "time" and is_unique_event(denied)
            if once or not is_point_in_time(asked) or _is_timetable(denied, asked):
                yield _Alternative(
                    Mutation.OTHER_AMOUNT, replace_child(denied, asked, stated), exact=not once
                )
        elif asked.kind == NodeType.NOUN and not asked.amount:
            for noun in _substitute_measure(asked, stated):
                yield _Alternative(Mutation.OTHER_AMOUNT, replace_child(denied, asked, noun), exact=True)


def _is_timetable(clause: Node, time: Node) -> bool:
    """Return True if `clause` gives a scheduled event its only `time`: "The meeting starts at 10"."""
    subject = clause.children[0]
    one_thing = subject.operator in ("name", "the") and subject.form != "plural"
    scheduled = clause.lemma in WORD_CLASSES["scheduled"] and clause.form in ("present", "future")
    return one_thing and scheduled and time.lemma == "time of day" and get_child(clause, OBJECT) is None


def _substitute_measure(asked: Node, stated: Node) -> Iterator[Node]:
    """Yield `asked` with each disjoint measure of `stated`: "25 days of leave", "a mass of 5 kg"."""
    for measure in asked.children:
        alternative = get_child(stated, measure.role)
        if alternative and measure.role in ("measure", "of") and is_disjoint_amount(alternative, measure):
            yield replace_child(asked, measure, alternative)


def _build_exclusion_queries(builder: QueryBuilder, goal: Node) -> list[Query]:
    """Return the queries for the affirmative facts that may exclude what `goal` denies."""
    denied = negate_tree(goal, after=1)
    return [
        query
        for required_groups in _generate_exclusion_groups(builder, denied)
        for query in builder.build_same_subject_queries(denied, required_groups)
    ]


def _generate_exclusion_groups(builder: QueryBuilder, denied: Node) -> Iterator[list[TermGroup]]:
    """Yield, for each way to exclude `denied`, the term groups that a fact needs besides its nouns."""
    if denied.pos == "a" or denied.form == "progressive" or denied.lemma in CLASSES["contrary verb"]:
        opposites = lexical.list_opposites(denied)
        synsets = [synset for _, synset in opposites if denied.pos == "a"]
        if opposites:
            yield [format_terms(TermField.VERB + TermPolarity.UP, [lemma for lemma, _ in opposites], synsets)]
    phrases = [node for member in denied.children[1:] for node in (member, *member.children)]
    if units := [format_unit_term(phrase) for phrase in phrases if phrase.amount]:
        yield [builder.build_verb_group(denied), units]
    kind = get_child(denied, OBJECT) if denied.lemma == "be" else None
    if kind and kind.kind == NodeType.NOUN:
        other_kinds = [CLASSIFIES] if kind.senses and get_classes(kind.senses[0][0]) else []
        if kind.children:  # "A small dog" is not "a big dog".
            other_kinds.append(format_word_term(TermField.OBJECT + TermPolarity.UP, kind.lemma))
        if other_kinds:
            yield [other_kinds]


EXCLUSION = InferenceRule(Basis.DEFAULT, is_negative_clause, _apply_exclusion, _build_exclusion_queries)
