"""Refutation by a different name in a role that has only one filler: a birthplace, a capital, a location."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.index.protocol import Query
from entails.index.queries import QueryBuilder, build_literal_query
from entails.inference.alignment.clauses import Aligner
from entails.inference.edges.places import is_disjoint_place
from entails.inference.edits import Edits, make_rewrite, uses_mutation
from entails.inference.mutations import Mutation
from entails.inference.node_tests import (
    WORD_CLASSES,
    get_predicate_noun,
    is_affirmative_clause,
    is_negative_clause,
    is_pronoun,
)
from entails.inference.rules.base import InferenceRule
from entails.logic.algebra import negate_tree
from entails.logic.classes import is_hedged
from entails.logic.fact import Node, get_child, is_name, replace_child
from entails.logic.relations import Relation
from entails.semantics.word_classes import is_kind
from entails_api.results import Basis

_LOOSENING_MUTATIONS = (
    Mutation.HYPERNYM,
    Mutation.VERB_HYPERNYM,
    Mutation.VERB_ENTAILMENT,
    Mutation.SAME_INDIVIDUAL,
    Mutation.DESCRIPTION,
    Mutation.INHERITANCE,
)
"""After one of these, the premise may describe another entity or event than the claim does."""
_NICKNAME_PREFIX_LENGTH = 3


def _find_unique_place(clause: Node) -> Node | None:
    """Return the name of the only place where `clause` can hold: of a birth, a death or a fixed location."""
    subject = clause.children[0]
    if (
        clause.operator
        or subject.operator not in ("name", "the")
        or subject.form == "plural"
        or is_pronoun(subject)
    ):
        return None
    is_life_event = clause.lemma in WORD_CLASSES["life event"] and clause.form == "past"
    # A river or a company may be in two countries, and a person moves.
    is_town = (
        clause.lemma == "be"
        and clause.form == "present"
        and len(clause.children) == 2
        and is_kind(subject, "municipality.n.01")
    )
    place = get_child(clause, "in")
    return place if place and is_name(place) and (is_life_event or is_town) else None


def _is_denied_unique_place(goal: Node) -> bool:
    return is_negative_clause(goal) and _find_unique_place(goal) is not None


def _build_place_queries(builder: QueryBuilder, goal: Node) -> list[Query]:
    return [build_literal_query(replace(goal, negated=False))]


def _apply_other_place(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Refute "was born in Boston" by "was born in Chicago"."""
    if not is_affirmative_clause(premise) or is_hedged(premise) or is_hedged(goal):
        return
    denied = negate_tree(goal, after=1)
    stated, asked = _find_unique_place(premise), _find_unique_place(denied)
    if stated and asked and is_disjoint_place(stated, asked):
        alternative = replace_child(denied, asked, stated)
        edits = aligner.align_premise(premise, alternative)
        if edits is not None and not uses_mutation(edits, *_LOOSENING_MUTATIONS):
            yield [
                make_rewrite(Mutation.OTHER_NAME, goal, alternative, relation=Relation.ALTERNATION),
                *edits,
            ]


def _is_denied_office(goal: Node) -> bool:
    """Return True for "Lobito is not the capital of Angola": the denial of a description with one bearer."""
    office = get_predicate_noun(goal) if goal.negated and goal.form == "present" else None
    if office is None or office.operator != "the" or office.form == "plural" or not is_name(goal.children[0]):
        return False
    owners = [child for child in office.children if child.role in ("of", "possessor") and is_name(child)]
    return office.lemma in WORD_CLASSES["office"] and len(owners) == len(office.children) == 1


def _build_office_queries(builder: QueryBuilder, goal: Node) -> list[Query]:
    return [build_literal_query(replace(goal, negated=False, children=goal.children[1:]))]


def _apply_other_bearer(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Refute "Lobito is the capital of Angola" by "Luanda is the capital of Angola"."""
    if premise.negated or get_predicate_noun(premise) is None:
        return
    stated, asked = premise.children[0], goal.children[0]
    if is_name(stated) and _is_other_name(stated, asked):
        alternative = replace_child(negate_tree(goal, after=1), asked, stated)
        # Any edit would make it another office: "the former capital", "the capital of northern Angola".
        if aligner.align_premise(premise, alternative) == []:
            yield [make_rewrite(Mutation.OTHER_NAME, goal, alternative, relation=Relation.ALTERNATION)]


def _is_other_name(first: Node, second: Node) -> bool:
    """Return True if the names share no WordNet sense and no start of a word, as a nickname would."""
    prefixes = [{word[:_NICKNAME_PREFIX_LENGTH] for word in name.lemma.split()} for name in (first, second)]
    return prefixes[0].isdisjoint(prefixes[1]) and dict(first.senses).keys().isdisjoint(dict(second.senses))


OTHER_BEARER = InferenceRule(Basis.DEFAULT, _is_denied_office, _apply_other_bearer, _build_office_queries)
OTHER_PLACE = InferenceRule(Basis.DEFAULT, _is_denied_unique_place, _apply_other_place, _build_place_queries)
