"""Rules that prove "has" from "is part of", and "receives" from "gives"."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.index.protocol import Query
from entails.index.queries import QueryBuilder, build_literal_query, build_query
from entails.index.term_groups import format_terms
from entails.index.terms import TermField, TermPolarity, list_moods
from entails.inference.alignment.clauses import Aligner
from entails.inference.edits import Edits, make_rewrite, uses_mutation
from entails.inference.mutations import Mutation
from entails.inference.node_tests import WORD_CLASSES, get_predicate_noun
from entails.inference.rules.base import InferenceRule
from entails.logic.algebra import make_copula
from entails.logic.classes import is_hedged
from entails.logic.fact import OBJECT, SUBJECT, Node, NodeType, get_child, is_bare, is_indefinite, is_plain
from entails_api.results import Basis

_PART = Node(NodeType.NOUN, "part", OBJECT, "part", pos="n", operator="some")


def _is_possession(goal: Node) -> bool:
    """Return True for a goal such as "A car has wheels"."""
    if (
        goal.lemma != "have"
        or not is_plain(goal)
        or [child.role for child in goal.children] != [SUBJECT, OBJECT]
    ):
        return False
    return goal.children[1].kind == NodeType.NOUN and is_indefinite(goal.children[1])


def _build_part_queries(builder: QueryBuilder, goal: Node) -> list[Query]:
    """Return the query for "Wheels are part of a car", if `goal` is "A car has wheels"."""
    whole, part = goal.children
    of_whole = replace(_PART, children=(replace(whole, role="of"),))
    return [build_literal_query(make_copula(replace(part, role=SUBJECT), of_whole, tense=goal.form))]


def _apply_meronymy(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Derive "A car has a wheel" from "A wheel is part of a car"."""
    if premise.negated or (predicate := get_predicate_noun(premise)) is None:
        return
    part = premise.children[0]
    if predicate.lemma != "part" or [m.role for m in predicate.children] != ["of"] or part.dual:
        return
    (whole,) = predicate.children
    if part.operator == "generic" and is_indefinite(whole):
        whole = replace(whole, operator="generic")
    had = replace(part, role=OBJECT, operator="some" if part.operator == "generic" else part.operator)
    stated = replace(
        goal, form=premise.form, operator="", dual=False, children=(replace(whole, role=SUBJECT), had)
    )
    aligned_edits = aligner.align_premise(stated, goal)
    # A wing is part of an animal, but not of every kind of animal.
    if aligned_edits is not None and not uses_mutation(aligned_edits, Mutation.INHERITANCE, Mutation.GENERIC):
        yield [*aligned_edits, make_rewrite(Mutation.LIKELY_CONVERSE, stated, premise)]


def _is_receipt(goal: Node) -> bool:
    """Return True for a goal such as "Employees get a laptop"."""
    return (
        goal.lemma in WORD_CLASSES["receiving"]
        and is_plain(goal)
        and [child.role for child in goal.children[:2]] == [SUBJECT, OBJECT]
    )


def _build_transfer_queries(builder: QueryBuilder, goal: Node) -> list[Query]:
    verbs = format_terms(TermField.VERB + TermPolarity.UP, sorted(WORD_CLASSES["giving"]))
    recipient = builder.build_noun_group(replace(goal.children[0], role="to"), goal)
    return [
        build_query(
            list_moods(False, goal.form), [verbs, recipient, builder.build_noun_group(goal.children[1], goal)]
        )
    ]


def _apply_transfer(aligner: Aligner, premise: Node, goal: Node) -> Iterator[Edits]:
    """Derive "Employees get a laptop" from "Acme gives employees a laptop"."""
    if premise.lemma not in WORD_CLASSES["giving"] or not is_plain(premise) or is_hedged(premise):
        return
    giver, recipient = get_child(premise, SUBJECT), get_child(premise, "to")
    # A standing offer is a benefit, but a past one may have been declined.
    if recipient is None or (premise.lemma == "offer" and premise.form != "present"):
        return
    if giver is not None and giver.operator not in ("name", "the"):
        return
    others = [child for child in premise.children if child is not giver and child is not recipient]
    if is_bare(recipient) and recipient.form == "plural" and premise.form == "present":
        recipient = replace(recipient, operator="generic")
    receipt = replace(goal, form=premise.form, children=(replace(recipient, role=SUBJECT), *others))
    if (edits := aligner.align_premise(receipt, goal)) is not None:
        yield [*edits, make_rewrite(Mutation.LIKELY_CONVERSE, receipt, premise)]


MERONYMY = InferenceRule(Basis.DEFAULT, _is_possession, _apply_meronymy, _build_part_queries)
TRANSFER = InferenceRule(Basis.DEFAULT, _is_receipt, _apply_transfer, _build_transfer_queries)
