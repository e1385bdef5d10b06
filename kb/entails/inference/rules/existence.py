"""Rules that prove an existential claim, or a generic read as one, from a statement about an instance."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.index import term_groups
from entails.index.protocol import Query
from entails.index.queries import QueryBuilder, build_query, list_arguments
from entails.index.terms import (
    NOUN_FIELDS,
    list_moods,
)
from entails.inference.alignment import generics
from entails.inference.alignment.clauses import Aligner
from entails.inference.alignment.scope import is_outermost
from entails.inference.edges import lexical
from entails.inference.edits import Edits, make_rewrite
from entails.inference.mutations import Mutation
from entails.inference.node_tests import is_action, is_affirmative_clause, is_clause
from entails.inference.rules.base import InferenceRule
from entails.logic.algebra import make_copula
from entails.logic.classes import CLASSES, EPISODIC, NOT_INTERSECTIVE, is_hedged
from entails.logic.fact import OBJECT, SUBJECT, Node, NodeType, is_indefinite, is_plain, replace_child
from entails.logic.operators import get_operator_name
from entails.semantics.word_classes import is_kind
from entails_api.results import Basis

_WITNESSES = ("animal.n.01", "plant.n.02", "substance.n.01", "substance.n.07", "fungus.n.01")


def _is_existential(goal: Node) -> bool:
    """Return True for a goal such as "There is a red car"."""
    if goal.lemma != "be" or len(goal.children) != 1 or not is_plain(goal):
        return False
    (noun,) = goal.children
    return noun.kind == NodeType.NOUN and is_indefinite(noun) and noun.pos != "p"


def _build_mention_queries(builder: QueryBuilder, goal: Node) -> list[Query]:
    """Return the query for every affirmative fact that mentions the noun of `goal`."""
    nouns = (replace(goal.children[0], role=role) for role in (*NOUN_FIELDS, "in"))
    terms = [term for noun in nouns for term in term_groups.build_member_group(noun, goal, builder.taxonomy)]
    return [build_query(list_moods(False, goal.form), [terms])]


def _apply_existence(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Derive "There is a black swan" from "A black swan is swimming" or "Tom owns a black swan"."""
    # "There is no milk" speaks of some place, which need not be another document's.
    if not (aligner.proves_claim or aligner.single_document) or not _is_extensional(premise):
        return
    tense = "present" if premise.form == "progressive" else premise.form
    for position, noun in enumerate(premise.children):
        real = not position or (noun.role == OBJECT and premise.lemma in CLASSES["possession"])
        if real and is_outermost(premise, position) and _is_introduced(noun):
            there = make_copula(replace(noun, role=SUBJECT), tense=tense)
            if (aligned_edits := aligner.align_trees(there, goal, False)) is not None:
                yield [*aligned_edits, make_rewrite(Mutation.EXISTENCE, there, premise)]


def _is_introduced(noun: Node) -> bool:
    """Return True if `noun` asserts that its referent exists, as a generic or a definite does not."""
    return not noun.dual and noun.operator not in ("generic", "the")


def _is_extensional(clause: Node) -> bool:
    """Return True if the subject of `clause` must exist: not in "A new bridge is needed"."""
    unreal = clause.lemma in NOT_INTERSECTIVE or generics.is_kind_predicate(clause) or is_hedged(clause)
    opaque = clause.lemma in CLASSES["intensional"] or clause.lemma in CLASSES["opaque object"]
    return is_clause(clause) and is_plain(clause) and not unreal and not opaque


def _is_habitual(goal: Node) -> bool:
    """Return True for a goal such as "Carnivores eat animals" or "A kettle leaks"."""
    if not (is_affirmative_clause(goal) and is_action(goal)) or goal.form != "present" or goal.operator:
        return False
    return get_operator_name(goal.children[0]) in ("generic", "some") and not lexical.is_person(
        goal.children[0]
    )


def _build_witness_queries(builder: QueryBuilder, goal: Node) -> list[Query]:
    """Return the query for the events of single members of the subject of `goal`."""
    kind = goal.children[0]
    others = [builder.build_noun_group(noun, goal) for noun in list_arguments(goal) if noun is not kind]
    members = term_groups.build_member_group(kind, goal, builder.taxonomy)
    return [build_query(list_moods(False, ""), [builder.build_verb_group(goal), members, *others])]


def _apply_witness(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Derive "Carnivores eat animals", read as "some", from one event: "The cat ate a mouse"."""
    if not (is_affirmative_clause(premise) and is_action(premise)) or premise.operator or is_hedged(premise):
        return
    kind, witness = goal.children[0], premise.children[0]
    if witness.operator not in ("the", "some") or witness.form == "plural" or witness.dual:
        return
    is_generic = kind.operator == "generic"
    if is_generic and kind.determiner:  # "A kettle leaks" may be about the kettle that the text describes.
        is_witness = aligner.single_document and premise.form == "present" and witness.operator == "the"
    else:  # One doctor's action says nothing about doctors.
        is_witness = (
            premise.form in EPISODIC and is_kind(witness, *_WITNESSES) and not lexical.is_person(witness)
        )
    if is_witness and (aligner.proves_claim or not is_generic):
        existential = replace(
            kind, operator="some", determiner=kind.determiner if is_generic and kind.determiner else "some"
        )
        some = replace_child(replace(goal, form=premise.form), kind, existential)
        if (edits := aligner.align_premise(premise, some)) is not None:
            yield [make_rewrite(Mutation.WITNESS, goal, some), *edits]


EXISTENCE = InferenceRule(Basis.DEFAULT, _is_existential, _apply_existence, _build_mention_queries)
WITNESS = InferenceRule(
    Basis.WITNESS, _is_habitual, _apply_witness, _build_witness_queries, is_claim_only=True
)
