"""Relative clauses: a clause about a noun, with a gap where the noun belongs."""

from entails.logic.algebra import HOLE, IMPLICIT_SUBJECT, fill_gap, is_hole, list_clauses, substitute_gaps
from entails.logic.fact import Node, NodeType, list_nodes
from entails.semantics.composition.state import IMPLICIT_GAP, CompositionState
from entails.semantics.coreference.mentions import is_location_or_time, is_person
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import SUBJECTS, Dependency
from entails.syntax.word_classes import is_animate

_RELATIVE_TAGS = frozenset(["WDT", "WP", "WP$", "WRB"])
_DISAGREEING = frozenset([("NN", "VBP"), ("NNP", "VBP"), ("NNS", "VBZ")])
"""Tags of a noun and of a verb that differ in number."""


def compose_relative_clause(state: CompositionState, verb: int) -> Node:
    if _is_misattached(state, verb):
        return state.build_opaque_node(verb)
    outer = state.gap, state.last_predicate
    pronoun, has_subject = _find_relative_pronoun(state, verb), state.has_child(verb, *SUBJECTS)
    state.gap = IMPLICIT_GAP if pronoun is None and has_subject else pronoun
    state.last_predicate = None
    state.embedding_depth += 1
    tree = state.compose_statement(verb)
    state.embedding_depth -= 1
    state.gap, state.last_predicate = outer
    if not has_subject:
        tree = (
            fill_gap(tree, HOLE, IMPLICIT_SUBJECT)
            if tree.kind != NodeType.SUBORDINATION
            else substitute_gaps(tree, HOLE, IMPLICIT_SUBJECT)
        )
    gapped = all(any(map(is_hole, list_nodes(part))) for part in list_clauses(tree))
    return tree if gapped else state.build_opaque_node(verb)


def _find_relative_pronoun(state: CompositionState, verb: int) -> int | None:
    """The word that stands in the gap. A "that" which only opens the clause is none."""
    for token in range(state.get_first_token(verb), verb):
        if state.tags[token] in _RELATIVE_TAGS or state.norms[token] == "that":
            if state.deps[token] != Dependency.MARK:
                return token
            state.consumed.add(token)
            break
    return None


def _is_misattached(state: CompositionState, verb: int) -> bool:
    """Whether a clause after a comma does not fit the noun that it hangs from, and so is about another."""
    noun, pronoun = state.parse.heads[verb], state.find_child(verb, Dependency.NSUBJ, Dependency.NSUBJPASS)
    if (
        pronoun != state.get_first_token(verb)
        or state.get_preceding_word(verb) != ","
        or state.deps[noun] in SUBJECTS
    ):
        return False
    word = state.norms[state.get_first_token(verb)]
    # "Tom failed the exam, which surprised Ann": it was his failing that did.
    of_event = word == "which" and state.tags[verb] == "VBD" and state.lemmas[verb] in GRAMMAR["reaction"]
    return of_event or _has_number_mismatch(state, noun, verb) or _has_animacy_mismatch(state, noun, word)


def _has_number_mismatch(state: CompositionState, noun: int, verb: int) -> bool:
    auxiliary = state.find_child(verb, Dependency.AUX, Dependency.AUXPASS)
    finite = verb if auxiliary is None else auxiliary
    joined = state.deps[noun] == Dependency.CONJ or state.has_child(noun, Dependency.CONJ)
    return not joined and (state.tags[noun], state.tags[finite]) in _DISAGREEING


def _has_animacy_mismatch(state: CompositionState, noun: int, pronoun: str) -> bool:
    """Whether "who" follows a thing, or "which" a person or a date."""
    tag, lemma = state.tags[noun], state.lemmas[noun]
    if pronoun == "who":
        return is_location_or_time(state.parse, noun) if tag == "NNP" else not is_animate(lemma)
    if pronoun != "which":
        return False
    if tag == "NNP":
        return any(state.norms[token].isdigit() for token in state.children[noun])
    return tag == "CD" or (tag == "NN" and is_person(lemma))
