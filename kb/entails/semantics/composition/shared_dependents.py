"""Dependents that the parser attaches to one of several coordinated verbs and that apply to all."""

from collections.abc import Sequence

from entails.logic.classes import CLASSES
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import Dependency

_NONRESTRICTIVE_PREPOSITIONS = frozenset(["like", "unlike", *GRAMMAR["concessive"]])


def find_shared_dependents(state: CompositionState, verbs: Sequence[int], position: int) -> list[int]:
    """What one of the verbs that share a subject takes from the others."""
    verb, later = verbs[position], verbs[position + 1 :]
    tokens = (
        _find_shared_object(state, verb, later) + _find_shared_adjuncts(state, verbs[0], verb, later)
        if later
        else []
    )
    if position and not state.has_child(
        verb, Dependency.AUX, Dependency.AUXPASS, Dependency.ADVMOD, Dependency.NEG
    ):
        tokens += _find_shared_hedges(state, verbs[0])
    return tokens


def _find_shared_object(state: CompositionState, verb: int, later: Sequence[int]) -> list[int]:
    """ "Washed and dried the plates": the object of the next verb, if this one needs it."""
    lemma = state.lemmas[verb]
    self_sufficient = lemma in GRAMMAR["intransitive"] or lemma in CLASSES["optional object"]
    if later[0] > verb + 2 or (self_sufficient and not state.has_child(later[0], Dependency.AGENT)):
        return []
    label = (
        "agent"
        if state.tags[verb] == "VBN"
        and not state.has_child(verb, Dependency.DOBJ, Dependency.AGENT, Dependency.PREP)
        else "dobj"
    )
    shared = [state.find_child(other, Dependency.DOBJ, label) for other in later]
    return [token for token in shared if token is not None][:1]


def _find_shared_adjuncts(state: CompositionState, first: int, verb: int, later: Sequence[int]) -> list[int]:
    """ "May not smoke or drink in the park" may forbid smoking only there."""
    last = later[-1]
    under_one_negation = state.get_children(first, Dependency.NEG) and not state.has_child(
        last, Dependency.AUX, Dependency.AUXPASS, Dependency.NEG
    )
    if not under_one_negation or state.follows_but(last) or state.tags[last] != state.tags[verb]:
        return []
    own = any(token > verb for token in state.get_children(verb, Dependency.PREP))
    return [] if own else [token for token in state.get_children(last, Dependency.PREP) if token > last]


def _find_shared_hedges(state: CompositionState, verb: int) -> list[int]:
    """ "Allegedly stole a car and fled" alleges both."""
    adverbs = state.get_children(verb, Dependency.ADVMOD)
    return [token for token in adverbs if token < verb and state.lemmas[token] in CLASSES["hedge"]]


def find_fronted_adjuncts(state: CompositionState, verb: int) -> list[int]:
    """ "In winter, bears sleep and foxes hunt": what opens a sentence holds for the clauses joined to it."""
    own = state.get_children(verb, Dependency.PREP)
    if any(token < verb for token in own):
        return []
    replaced = _NONRESTRICTIVE_PREPOSITIONS | {state.norms[token] for token in own}
    while state.deps[verb] == Dependency.CONJ:
        verb = state.parse.heads[verb]
        if fronted := [token for token in state.get_children(verb, Dependency.PREP) if token < verb]:
            return [
                t
                for t in fronted
                if state.norms[t] not in replaced and not state.has_child(t, Dependency.PCOMP)
            ]
    return []
