"""The verb group: tense, voice, modality and negation."""

from typing import NamedTuple

from msgspec.structs import replace

from entails.lexicon.kinds import is_a
from entails.logic.algebra import map_clauses, negate_tree
from entails.logic.fact import Node, NodeType, Role, append_children
from entails.semantics.composition.names import PRONOUNS
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import Dependency
from entails.tables import read_table


class Modal(NamedTuple):
    operator: str
    has_outer_negation: bool
    """A "not" beside it denies the modal, not the verb."""


MODALITY = {
    (use, word): Modal(operator, negation == "outer")
    for use, operator, negation, words in read_table("semantics/modality")
    for word in words.split(", ")
}
PROGRESSIVE = {"present": "progressive", "past": "past progressive"}
_PAST = frozenset(["was", "were", "did", "had", "got"])
_FINITE = {"VBD": "past", "VBZ": "present", "VBP": "present"}
_DOWNTONERS = {"rarely": "often", "hardly": "much"}
""""Rarely" is "not often"."""


class VerbGroup(NamedTuple):
    tense: str
    passive: bool
    modal: Modal | None = None
    negation_count: int = 0
    downtoner: str = ""
    negation_index: int = -1
    """The token of the negation."""


def build_verb_group(state: CompositionState, verb: int) -> VerbGroup:
    auxiliaries: list[str] = []
    negations, downtoner, negated_at, passive = 0, "", -1, False
    for token in state.children[verb]:
        dep = state.deps[token]
        if token in state.consumed:
            continue
        if dep in (Dependency.AUX, Dependency.AUXPASS):
            auxiliaries.append(state.norms[token])
            passive = passive or dep == Dependency.AUXPASS
        elif dep not in (Dependency.NEG, Dependency.ADVMOD):
            continue
        elif state.norms[token] == "not" and state.get_norm(token + 1) in ("only", "just") and token < verb:
            state.consumed.add(token + 1)
        elif (denied := _get_negated_adverb(state, token)) is not None:
            negations, negated_at, downtoner = negations + 1, token, denied or downtoner
        else:
            continue
        state.consumed.add(token)
    tag = state.tags[verb]
    if not auxiliaries:
        passive = tag == "VBN" and not state.has_child(verb, Dependency.NSUBJ)
        return VerbGroup(_get_inflected_tense(state, verb), passive, None, negations, downtoner, negated_at)
    is_epistemic = auxiliaries[0] == "may" and not _is_permission(state, verb, passive)
    modal = MODALITY.get(("auxiliary", "might" if is_epistemic else auxiliaries[0]))
    return VerbGroup(
        _compute_tense(auxiliaries, tag, passive), passive, modal, negations, downtoner, negated_at
    )


def build_elliptical_group(state: CompositionState, auxiliary: int) -> VerbGroup:
    """Return the verb group of an auxiliary whose verb is elided: "Raj cannot", "Raj has"."""
    group, word = build_verb_group(state, auxiliary), state.norms[auxiliary]
    tense = "perfect" if word == "had" else _compute_tense([word], "VB", passive=False)
    return group._replace(tense=tense, passive=False, modal=MODALITY.get(("auxiliary", word)))


def _get_negated_adverb(state: CompositionState, token: int) -> str | None:
    """Return "often" for "rarely", "" for a plain negation, and None for a non-negative adverb."""
    words = state.get_phrase(token)
    if state.deps[token] == Dependency.NEG or words in GRAMMAR["negation"]:
        return ""
    return next((denied for kind, denied in _DOWNTONERS.items() if words in GRAMMAR[kind]), None)


def _get_inflected_tense(state: CompositionState, verb: int) -> str:
    """Return the tense of a verb with no auxiliary. A verb with a subject is finite, whatever its tag."""
    tag = state.tags[verb]
    if (
        tag not in _FINITE
        and state.has_child(verb, Dependency.NSUBJ)
        and state.deps[verb] not in (Dependency.CCOMP, Dependency.PCOMP)
    ):
        return {"VBN": "past", "VBG": "progressive"}.get(tag, "present")
    return _FINITE.get(tag, "")


def _compute_tense(auxiliaries: list[str], tag: str, passive: bool) -> str:
    first = auxiliaries[0]
    if first in ("to", "being", "having"):
        return ""
    perfect = "have" in auxiliaries[1:]
    if first in ("will", "would", "could"):
        return ("future" if first == "will" else "conditional") + (" perfect" if perfect else "")
    if perfect or first in ("has", "have"):
        return "perfect"
    if ("being" in auxiliaries) if passive else tag == "VBG":
        return "past progressive" if first in _PAST else "progressive"
    return "past" if first in _PAST else "present"


def _is_permission(state: CompositionState, verb: int, passive: bool) -> bool:
    """Return True if "may" is deontic (permission) and not epistemic (possibility)."""
    if state.lemmas[verb] in GRAMMAR["involuntary"]:
        return False
    while (subject := state.find_child(verb, Dependency.NSUBJ)) is None and state.deps[
        verb
    ] == Dependency.CONJ:
        verb = state.parse.heads[verb]
    if passive or subject is None or state.tags[subject] == "NNP":
        return True
    if state.norms[subject] in PRONOUNS:
        return PRONOUNS[state.norms[subject]][1] not in ("it", "this", "thing")
    senses = state.senses[subject]
    agents = ("person.n.01", "social_group.n.01", "people.n.01")
    return not senses or any(is_a(senses[0][0], agent) for agent in agents) or state.pos[subject] != "n"


def apply_verb_operators(tree: Node, group: VerbGroup) -> Node:
    """Apply the negation and the modal of `group` to the verb phrase `tree`."""
    modal, denied = group.modal, group.negation_count % 2 == 1
    if group.downtoner:
        adverb = Node(NodeType.MODIFIER, group.downtoner, Role.MANNER, group.downtoner, pos="r")
        tree = map_clauses(tree, lambda clause: append_children(clause, adverb))
    if modal is None:
        return negate_tree(tree) if denied else tree
    if denied and not modal.has_outer_negation:
        tree, denied = negate_tree(tree), False
    name, dual = modal.operator.lstrip("!~"), "~" in modal.operator

    def apply_modal(clause: Node) -> Node:
        # Two modals ("may have to") make one that matches only itself.
        inner = f" {'~' * clause.dual}{clause.operator}" if clause.operator else ""
        return replace(clause, operator=name + inner, dual=dual)

    tree = map_clauses(tree, apply_modal)
    return negate_tree(tree) if denied != modal.operator.startswith("!") else tree
