"""Compound nouns. Most are a head and a modifier; a non-compositional one ("sea lion") is one lemma."""

from functools import lru_cache

from msgspec.structs import replace

from entails.lexicon.senses import prior
from entails.lexicon.wordnet import wordnet
from entails.logic.fact import Node, Senses
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import Dependency

_SPECIES = ("noun.animal", "noun.plant")


def apply_compound_senses(state: CompositionState, head: int, noun: Node) -> Node:
    """Return `noun` with the senses of the WordNet compound that ends at `head`, if there is one."""
    for first in (head - 2, head - 1):
        if (
            first < 0
            or state.deps[first] not in (Dependency.COMPOUND, Dependency.AMOD, Dependency.NMOD)
            or first in state.consumed
        ):
            continue
        if not first < state.parse.heads[first] <= head or state.get_first_token(first) != first:
            continue
        lemma = "_".join([*(norm for norm in state.norms[first:head] if norm != "-"), noun.lemma])
        endocentric_sense, exocentric_sense = _find_compound_senses(lemma, noun.lemma)
        if lemma == "human_being":
            state.consumed.add(first)
            return replace(noun, lemma="human", text=state.get_text(first, head), senses=prior("human", "n"))
        if endocentric_sense is not None:
            return replace(
                noun, senses=(*_select_head_senses(noun, endocentric_sense), (endocentric_sense, 0))
            )
        if exocentric_sense is not None and _is_lexicalized(state, first, lemma, exocentric_sense):
            state.consumed.update(range(first, head))
            return replace(
                noun, lemma=lemma, text=state.get_text(first, head), senses=((exocentric_sense, 0),)
            )
    return noun


def _select_head_senses(noun: Node, compound: int) -> Senses:
    """Return the senses of `noun` that are hypernyms of the species `compound`: "domestic ass"."""
    if wordnet().get_lexname(compound) not in _SPECIES:
        return noun.senses
    above = wordnet().ancestors(compound)
    return tuple((synset, 0) for synset in wordnet().synsets(noun.lemma, "n") if synset in above)


def _is_lexicalized(state: CompositionState, first: int, lemma: str, sense: int) -> bool:
    """Return True if the compound is one lemma. With an adjective, only idioms and breeds are."""
    if lemma in GRAMMAR["idiom"] or (state.pos[first] == "n" and state.deps[first] != Dependency.AMOD):
        return True
    return wordnet().get_lexname(sense) in _SPECIES and wordnet().is_proper(lemma, sense)


@lru_cache(maxsize=1 << 16)
def _find_compound_senses(compound: str, head: str) -> tuple[int | None, int | None]:
    """Return the first sense of `compound` that is a hyponym of `head`, and the first that is not."""
    lexicon = wordnet()
    heads = set(lexicon.synsets(head, "n"))
    synsets = [synset for synset in lexicon.synsets(compound, "n") if not lexicon.is_instance(synset)]
    kinds = [synset for synset in synsets if not heads.isdisjoint(lexicon.ancestors(synset))]
    if kinds and compound not in GRAMMAR["idiom"]:
        return kinds[0], None
    return None, next(iter(synsets), None)
