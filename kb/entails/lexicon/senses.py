"""Word sense disambiguation. A sense's penalty is its log-odds against the best sense, in tenths of a nat."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import exp
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entails.lexicon import priors
from entails.lexicon.selection import is_hyponym_of_any
from entails.lexicon.sense_model import (
    Indexes,
    SyntacticContext,
    WordSenses,
    build_batch,
    get_word_senses,
    load_sense_model,
)
from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.logic.fact import Senses

MAX_SENSES = 4
"""The maximum number of senses that a word keeps."""
MAX_PENALTY = 24
"""A sense with a higher penalty, which is odds of 1 to 11 against the best, is dropped."""
PENALTY_PER_NAT = 10
SELECTION_WEIGHT = 2.5
"""The evidence, in nats, for a sense that satisfies the selectional preference of its verb."""


class SenseQuery(NamedTuple):
    """The content words of one sentence, in order."""

    words: Sequence[tuple[str, str]]
    """Each word's lemma and part of speech."""
    candidates: list[WordSenses]
    targets: list[int]
    """The indexes of the ambiguous words."""
    expected: dict[int, frozenset[int]]
    """For the index of a noun, the kinds that its verb selects: see `selection`."""

    @classmethod
    def from_words(cls, words: Sequence[tuple[str, str]]) -> SenseQuery:
        candidates = [get_word_senses(lemma, pos) for lemma, pos in words]
        return cls(words, candidates, [index for index, word in enumerate(candidates) if word.records], {})


@lru_cache(CACHE_SIZE)
def prior(lemma: str, pos: str) -> Senses:
    """Return all the senses of a word without a context, best first."""
    scores = priors.score_frequencies(lemma, pos, wordnet().counts(lemma, pos))
    scores = priors.promote_everyday_senses(lemma, pos, scores)
    ranked = sorted(zip(scores, wordnet().synsets(lemma, pos), strict=True), key=itemgetter(0), reverse=True)
    scale = priors.get_score_scale(lemma, pos) * PENALTY_PER_NAT
    return tuple([(synset, round((ranked[0][0] - score) * scale)) for score, synset in ranked])


def disambiguate(words: Sequence[tuple[str, str]]) -> list[Senses]:
    """Return the probable senses of each (lemma, pos) of `words`, a sentence's content words in order."""
    return disambiguate_sentences([SenseQuery.from_words(words)])[0]


def disambiguate_sentences(
    queries: Sequence[SenseQuery], syntax: SyntacticContext | None = None
) -> list[list[Senses]]:
    """Return the probable senses of the words of each of `queries`. `syntax` has a row for each target."""
    results: list[list[Senses]] = [
        [((word.synsets[0], 0),) if word.synsets else () for word in query.candidates] for query in queries
    ]
    if not any(query.targets for query in queries):
        return results
    batch = build_batch([(query.candidates, query.targets) for query in queries], syntax)
    scores = load_sense_model().score_senses(batch).astype(np.float64)
    scales: list[float] = []
    synsets: list[int] = []
    for words, candidates, targets, expected in queries:
        for index in targets:
            if kinds := expected.get(index):
                for row, synset in enumerate(candidates[index].synsets, len(synsets)):
                    scores[row] += SELECTION_WEIGHT * is_hyponym_of_any(synset, kinds)
            scales.append(priors.get_score_scale(*words[index]))
            synsets += candidates[index].synsets
    ranked = iter(_select_senses(np.array(synsets), scores, batch.word_indexes, np.array(scales)))
    for senses, query in zip(results, queries, strict=True):
        for index in query.targets:
            senses[index] = next(ranked)
    return results


def _select_senses(
    synsets: Indexes, scores: NDArray[np.float64], word_indexes: Indexes, scales: NDArray[np.float64]
) -> list[Senses]:
    """Return each word's best senses within `MAX_PENALTY`. `word_indexes` is sorted and has no gaps."""
    order = np.lexsort((-scores, word_indexes))
    starts = word_indexes.searchsorted(word_indexes)
    scores = scores[order]
    penalties = np.rint((scores[starts] - scores) * (scales * PENALTY_PER_NAT)[word_indexes]).astype(np.intp)
    is_kept = (penalties <= MAX_PENALTY) & (np.arange(len(scores)) - starts < MAX_SENSES)
    senses = tuple(zip(synsets[order][is_kept].tolist(), penalties[is_kept].tolist(), strict=True))
    ends = np.bincount(word_indexes[is_kept]).cumsum().tolist()
    return [senses[start:end] for start, end in pairwise([0, *ends])]


def compute_best_probability(senses: Senses) -> float:
    """Return the probability of the first of `senses`, which must not be empty, among all of them."""
    return 1 / sum(exp((senses[0][1] - penalty) / PENALTY_PER_NAT) for _, penalty in senses)
