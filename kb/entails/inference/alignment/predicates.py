"""Entailment between verbs, modals and tenses."""

from collections.abc import Sequence

from entails.inference.alignment.edit_builders import align_words, make_edit
from entails.inference.edges.sources import EdgeSource
from entails.inference.edits import Action, Edits
from entails.inference.mutations import Mutation
from entails.logic.classes import CLASSES
from entails.logic.fact import OBJECT, Node, NodeType
from entails.logic.operators import MODALS, TENSES, get_operator_name

# This is surer than WordNet's entailments, which have a distance of one.
_LOCATION_DISTANCE = 0.3


def is_located(clause: Node) -> bool:
    """Return True if a clause says where its subject is: "sits on a mat" gives "is on a mat"."""
    return clause.lemma in CLASSES["located"] and any(m.role in CLASSES["place"] for m in clause.children)


def align_verbs(
    narrow: Node, wide: Node, is_downward: bool, edge_sources: Sequence[EdgeSource]
) -> Edits | None:
    if narrow.pos != wide.pos:
        return None
    if narrow.lemma == wide.lemma:
        return []
    if wide.lemma == "be":
        if not (is_located(narrow) and _is_locative_only(wide)):
            return None
        return [
            make_edit(
                Mutation.VERB_ENTAILMENT, Action.WORD, narrow, wide, is_downward, distance=_LOCATION_DISTANCE
            )
        ]
    if narrow.lemma.startswith(wide.lemma + "_") and not narrow.lemma.endswith("_up"):
        return None  # To turn down is not to turn, though to eat up is to eat.
    return align_words(narrow, wide, is_downward, edge_sources)


def _is_locative_only(clause: Node) -> bool:
    return len(clause.children) > 1 and all(m.role in CLASSES["place"] for m in clause.children[1:])


def align_operators(strong: Node, weak: Node, is_downward: bool) -> Edits | None:
    """Return the edits of the modal and the tense."""
    edits = []
    if strong.operator != weak.operator or strong.dual != weak.dual:
        if (modal := MODALS.get((get_operator_name(strong), get_operator_name(weak)))) is None:
            return None
        edits.append(make_edit(Mutation(modal), Action.MODAL, strong, weak, is_downward))
    if strong.form != weak.form:
        narrow, wide = (weak, strong) if strong.negated else (strong, weak)
        if not (tense := _get_tense_mutation(narrow, wide)):
            return None
        edits.append(make_edit(Mutation(tense), Action.TENSE, narrow, wide, is_downward != strong.negated))
    return edits


def _get_tense_mutation(narrow: Node, wide: Node) -> str:
    if (narrow.form, wide.form) == ("past progressive", "past") and not _has_end_point(narrow):
        return Mutation.LIKELY_TENSE
    mutation, denied_too = TENSES.get((narrow.form, wide.form), ("", False))
    return mutation if denied_too or not narrow.negated else ""


def _has_end_point(clause: Node) -> bool:
    """Return True if `clause` is telic: "was building a house" does not entail "built a house"."""
    ends = [member for member in clause.children if member.role in (OBJECT, "to")]
    return clause.lemma in CLASSES["achievement"] or any(
        m.determiner or m.kind == NodeType.NAME for m in ends
    )
