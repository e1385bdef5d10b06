"""The content words of a text, and the one lexical mutation that turns a word into another."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from entails.lexicon.embeddings import get_word_vector
from entails.lexicon.senses import prior
from entails.lexicon.wordnet import wordnet
from entails.tables import read_classes

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_CACHE_SIZE = 1 << 14
_MAX_FREQUENCY_RATIO = 10
"""A part of speech that is this much rarer than a word's commonest is left out."""
_MAX_SENSES = 3
_MAX_HYPERNYM_DEPTH = 8
_MIN_NEIGHBOR_COSINE = 0.4
"""The cosine above which two words are neighbours."""
_MIN_COMMON_SENSE_COUNT = 10
"""A sense that SemCor has this often is an everyday one."""
_MAX_ABSTRACT_DEPTH = 6
"""A kind with no more ancestors than this, itself included, is too wide to be spoken of: "organism"."""
_RELATED_LINKS = ("derivation", "pertainym", "similar", "attribute", "entails", "causes", "verb_group")


class Mutation(IntEnum):
    """What leads from a claim's word to a premise's."""

    NONE = 0
    NEIGHBOUR = 1
    BROADER = 2
    NARROWER = 3
    SYNONYM = 4
    ANTONYM = 5
    EXACT = 6


class _RelatedSenses(NamedTuple):
    """Only a claim's words need these sets. A premise's, which are many, stay small."""

    senses: frozenset[int] = frozenset()
    related: frozenset[int] = frozenset()
    ancestors: frozenset[int] = frozenset()
    antonyms: frozenset[str] = frozenset()


_NO_RELATIVES = _RelatedSenses()
_UNRELATED = Mutation.NONE, 0.0


class Word:
    """A word in all its likely parts of speech, since taggers err and "melting" should meet "melts"."""

    __slots__ = ("_entries", "_relatives", "ancestors", "lemmas", "senses", "vector", "weight")

    def __init__(self, spelling: str) -> None:
        lexicon = wordnet()
        counts = {
            (lemma, pos): sum(lexicon.counts(lemma, pos))
            for pos in "nvar"
            for lemma in dict.fromkeys((spelling, lexicon.lemma(spelling, pos)))
            if lexicon.synsets(lemma, pos)
        }
        max_count = max(counts.values(), default=0)
        self._entries = [
            entry for entry, count in counts.items() if _MAX_FREQUENCY_RATIO * (count + 1) > max_count
        ]
        self._relatives: _RelatedSenses | None = None
        self.lemmas = frozenset(
            {spelling, *(lemma for lemma, _ in counts)} if counts else _get_stems(spelling)
        )
        self.senses = tuple(synset for entry in self._entries for synset, _ in prior(*entry)[:_MAX_SENSES])
        self.ancestors = tuple({above for synset in self.senses for above in _get_near_ancestors(synset)})
        self.vector = get_word_vector(spelling)
        self.weight = 1 - log(1 + min(max_count, 2000)) / 10
        """Rare words tell more: from 1 down to a quarter."""

    def match_word(self, other: Word) -> tuple[Mutation, float]:
        """The mutation that leads to the other word, and how nearly it keeps the topic, from 0 to 1."""
        if not self.lemmas.isdisjoint(other.lemmas):
            return Mutation.EXACT, 1.0
        own = self._relatives = self._relatives or self._find_relatives()
        if not own.antonyms.isdisjoint(other.lemmas):
            return Mutation.ANTONYM, 0.75
        if not own.related.isdisjoint(other.senses):
            return Mutation.SYNONYM, 0.7
        if not own.senses.isdisjoint(other.ancestors):
            return Mutation.NARROWER, 0.55
        if not own.ancestors.isdisjoint(other.senses):
            return Mutation.BROADER, 0.5
        if self.vector is None or other.vector is None:
            return _UNRELATED
        cosine = float(self.vector.dot(other.vector))
        return (Mutation.NEIGHBOUR, min(cosine, 0.8) / 2) if cosine > _MIN_NEIGHBOR_COSINE else _UNRELATED

    def _find_relatives(self) -> _RelatedSenses:
        if not self.senses:
            return _NO_RELATIVES
        lexicon = wordnet()
        related = (lexicon.related(synset, link) for synset in self.senses for link in _RELATED_LINKS)
        antonyms = (
            antonym
            for entry in self._entries
            for synset, _ in prior(*entry)[:_MAX_SENSES]
            for antonym, _ in lexicon.antonyms(*entry, synset)
        )
        senses = frozenset(self.senses)
        return _RelatedSenses(senses, senses.union(*related), frozenset(self.ancestors), frozenset(antonyms))


def _get_near_ancestors(synset: int) -> list[int]:
    return [above for above, hops in wordnet().ancestors(synset).items() if hops <= _MAX_HYPERNYM_DEPTH]


def _get_stems(spelling: str) -> set[str]:
    return {spelling, wordnet().lemma(spelling, "n"), wordnet().lemma(spelling, "v")}


_word = lru_cache(_CACHE_SIZE)(Word)


@cache
def _load_word_classes() -> dict[str, str]:
    return {word: name for name, words in read_classes("evidence/function_words").items() for word in words}


@lru_cache(_CACHE_SIZE)
def extract_content_words(text: str) -> tuple[Word, ...]:
    """Return the distinct content words of `text`, in order."""
    return tuple(
        _word(token)
        for token in dict.fromkeys(_TOKEN.findall(text.lower()))
        if token not in _load_word_classes()
    )


@lru_cache(_CACHE_SIZE)
def get_common_hypernyms(synset: int) -> tuple[str, ...]:
    """Return the lemmas of the nearest frequent hypernyms of `synset`: "bird" and "animal", but not
    "chordate".
    """
    lexicon, kinds = wordnet(), []
    for ancestor, hops in lexicon.ancestors(synset).items():
        lemma, pos = lexicon.get_first_lemma(ancestor), lexicon.get_pos(ancestor)
        counts = dict(zip(lexicon.synsets(lemma, pos), lexicon.counts(lemma, pos), strict=True))
        if (
            0 < hops <= _MAX_HYPERNYM_DEPTH
            and counts[ancestor] >= _MIN_COMMON_SENSE_COUNT
            and len(lexicon.ancestors(ancestor)) > _MAX_ABSTRACT_DEPTH
        ):
            kinds.append(lemma)
    return tuple(kinds[:2])


def has_negation(text: str) -> bool:
    return any(_load_word_classes().get(token) == "negation" for token in _TOKEN.findall(text.lower()))
