"""BM25 (Robertson and Zaragoza, 2009) over posting lists, with each word counted once per sentence.

FTS5's own `bm25()` scores every sentence that has any of the words, which takes a second for a common word
among a million. Here FTS5 only stores the lists. The rarest terms select the candidates, and the common
ones, which weigh least, only add to their scores.

A word that occurs only in a sentence's context (title, headings, row, column, lead-in) is a separate term
with a lower weight.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from entails.index.protocol import Hit
from entails.storage.ids import LOW_BITS, LOW_MASK
from entails.storage.postings import Postings, contains_rows, merge_postings

K1, B = 1.2, 0.75
CONTEXT_WEIGHT = 0.5
CONTEXT_PREFIX = "0c"
MAX_CANDIDATES = 4000


class KeywordStatistics(NamedTuple):
    """Collection statistics. Summed over the parts of a union, they make the parts' scores comparable."""

    sentences: int
    keywords: int
    frequencies: dict[str, int]
    """The number of sentences with each term."""


def to_token(word: str) -> str:
    """Return `word` as one FTS5 token, whatever its characters."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return "0x" + word.encode(errors="surrogatepass").hex()


def list_index_terms(words: Iterable[str], context_words: Iterable[str]) -> list[str]:
    """Return the terms of a sentence with the keywords `words`."""
    own = dict.fromkeys(map(to_token, words))
    return [*own, *(CONTEXT_PREFIX + token for token in map(to_token, context_words) if token not in own)]


def list_query_terms(words: Iterable[str]) -> list[str]:
    return [term for token in map(to_token, words) for term in (token, CONTEXT_PREFIX + token)]


def rank_sentences(postings: Mapping[str, Postings], statistics: KeywordStatistics, count: int) -> list[Hit]:
    """Return the `count` best sentences. Each posting is a sentence's id followed by its length."""
    frequencies = statistics.frequencies
    # The order depends only on `statistics`, so every part of a union selects and scores identically.
    terms = sorted((term for term in postings if frequencies[term]), key=lambda t: (frequencies[t], t))
    if not terms or count <= 0:
        return []
    list_count = bisect_right(list(accumulate(frequencies[term] for term in terms)), MAX_CANDIDATES)
    selecting, common = terms[: max(list_count, 1)], terms[max(list_count, 1) :]
    rows = merge_postings([postings[term] for term in selecting])
    scores = np.zeros(len(rows))
    for term in selecting:
        scores[rows.searchsorted(postings[term])] += _compute_weight(term, statistics)
    relative_lengths = (rows & LOW_MASK) * (statistics.sentences / max(statistics.keywords, 1))
    length_factors = (K1 + 1) / (1 + K1 * (1 - B + B * relative_lengths))
    weights = {term: _compute_weight(term, statistics) for term in common if len(postings[term])}
    if len(rows) > count:
        # MaxScore (Turtle and Flood, 1995): drop the rows that the common terms cannot lift into the top.
        threshold = np.partition(scores * length_factors, -count)[-count]
        kept = np.flatnonzero((scores + sum(weights.values())) * length_factors >= threshold)
        rows, scores, length_factors = rows[kept], scores[kept], length_factors[kept]
    for term, weight in weights.items():
        scores += weight * contains_rows(postings[term], rows)
    scores *= length_factors
    best = np.argsort(-scores, kind="stable")[:count]
    return list(map(Hit, (rows[best] >> LOW_BITS).tolist(), scores[best].tolist(), strict=True))


def _compute_weight(term: str, statistics: KeywordStatistics) -> float:
    """Return the inverse document frequency. A context term never outweighs the same word in a sentence."""
    frequency, weight = statistics.frequencies[term], 1.0
    if term.startswith(CONTEXT_PREFIX):
        frequency += statistics.frequencies.get(term.removeprefix(CONTEXT_PREFIX), 0)
        weight = CONTEXT_WEIGHT
    return weight * math.log(1 + (statistics.sentences - frequency + 0.5) / (frequency + 0.5))
