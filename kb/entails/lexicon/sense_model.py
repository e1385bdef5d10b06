"""The supervised sense model: a conditional logistic regression over the candidate senses of a word.

A sense's score is the sum of three parts:

- dense features: its prior, its SemCor count, Lesk overlap, and the cosine of its topic with the context;
- sparse features, hashed into one table: each collocational feature conjoined with the synset and with three
  classes above it, and each neighbouring word conjoined with the synset (Zhong and Ng, 2010);
- a bilinear form between its topic vector and the vectors of the context words.

The classes and the bilinear form generalize to senses that SemCor lacks. `entails.training.senses` fits the
weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from math import log
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from entails.lexicon import priors
from entails.lexicon.arrays import Arrays, load_arrays
from entails.lexicon.profiles import load_profiles
from entails.lexicon.wordnet import CACHE_SIZE, wordnet

type Floats = NDArray[np.float32]
type Hashes = NDArray[np.uint32]
type Indexes = NDArray[np.intp]

MAX_CANDIDATES = 10
"""The number of senses of a word, by prior, that are scored in context."""
HASH_BITS = 22
WEIGHT_STEP = 0.02
"""The quantization step of the sparse weights, in nats."""
ARGUMENT_COUNT = 4
"""A word's head, object, subject and modifier."""
WINDOW_RADIUS = 10
"""The bag of words holds this many content words on each side."""
_WINDOW_OFFSETS = np.array([offset for offset in range(-WINDOW_RADIUS, WINDOW_RADIUS + 1) if offset])
_WINDOW_WEIGHTS = (np.abs(_WINDOW_OFFSETS) ** -0.5).astype(np.float32)
_TERM_MULTIPLIER = np.uint32(2654435761)
_UPPER_CLASS_DEPTH = 6
"""The depth below the root of the hypernym that is a noun's upper class."""
_SENSE_RECORD = np.dtype(
    [("keys", np.uint32, 4), ("profile_row", np.intp), ("prior_features", np.float32, 3)]
)


class SyntacticContext(NamedTuple):
    """The features of words that come from a parse. Each array has one row for each word."""

    collocations: Hashes
    argument_terms: Indexes
    """`ARGUMENT_COUNT` terms, with 0 for a missing argument."""


class WordSenses(NamedTuple):
    """The candidate senses of one word, by descending prior."""

    term: int
    synsets: tuple[int, ...]
    records: bytes
    """A `_SENSE_RECORD` for each sense of an ambiguous word. Bytes concatenate far faster than arrays."""


class SenseBatch(NamedTuple):
    """Ambiguous words in context. Three arrays have a row for each word, the others for each sense."""

    collocations: Hashes
    argument_terms: Indexes
    window_terms: Indexes
    word_indexes: Indexes
    keys: Hashes
    """Hashes of the synset and of three classes above it."""
    profile_rows: Indexes
    prior_features: Floats
    """The frequency prior, the log SemCor count, and the adjustment by the table of everyday senses."""

    def hash_collocations(self) -> Hashes:
        """Return the table indexes of the collocational features, by sense, key and feature."""
        collocations = self.collocations[self.word_indexes]
        return (self.keys[:, :, None] * collocations[:, None, :]) >> np.uint32(32 - HASH_BITS)

    def hash_window(self) -> Hashes:
        """Return the table indexes of the bag-of-words features, by sense and word. Padding has index 0."""
        terms = self.window_terms.astype(np.uint32)[self.word_indexes]
        return (self.keys[:, :1] * _TERM_MULTIPLIER * terms) >> np.uint32(32 - HASH_BITS)

    def embed_context(self) -> Floats:
        """Return, for each word, the vector of its window followed by those of its arguments."""
        return load_profiles().embed_context(self.window_terms, _WINDOW_WEIGHTS, self.argument_terms)

    def compute_dense_features(self, context: Floats, topics: Floats) -> Floats:
        """Return the prior, log count, overlap and cosine of each sense, whose topic vectors are `topics`."""
        window = self.window_terms[self.word_indexes]
        features = np.empty((len(topics), 4), np.float32)
        features[:, :2] = self.prior_features[:, :2]
        features[:, 2] = load_profiles().compute_overlap(self.profile_rows, window, _WINDOW_WEIGHTS)
        features[:, 3] = np.vecdot(context[self.word_indexes, : topics.shape[1]], topics)
        return features


@dataclass(frozen=True, slots=True)
class SenseModel:
    dense_weights: Floats
    sparse_weights: NDArray[np.int8]
    """In units of `WEIGHT_STEP`. The weight at index 0 is 0."""
    bilinear_weights: Floats

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> SenseModel:
        return cls(arrays["dense_weights"], arrays["sparse_weights"], arrays["bilinear_weights"])

    def score_senses(self, batch: SenseBatch) -> Floats:
        """Return the unnormalized log probability of each sense of `batch`."""
        context, topics = batch.embed_context(), load_profiles().get_topics(batch.profile_rows)
        sparse = self.sparse_weights.take(batch.hash_collocations()).sum(axis=(1, 2), dtype=np.float32)
        sparse += self.sparse_weights.take(batch.hash_window()).sum(axis=1, dtype=np.float32)
        scores: Floats = batch.compute_dense_features(context, topics) @ self.dense_weights
        scores += np.vecdot((context @ self.bilinear_weights)[batch.word_indexes], topics)
        scores += WEIGHT_STEP * sparse + batch.prior_features[:, 2]
        return scores


@cache
def load_sense_model() -> SenseModel:
    return SenseModel.from_arrays(load_arrays("senses"))


def hash_feature(text: str) -> int:
    """Return an odd 32-bit hash of `text` that is the same in every process."""
    return crc32(text.encode(errors="replace")) | 1


@lru_cache(CACHE_SIZE)
def get_word_senses(lemma: str, pos: str) -> WordSenses:
    """Return the candidate senses of a word. It has none if WordNet lacks it."""
    lexicon, profiles = wordnet(), load_profiles()
    synsets, counts = lexicon.synsets(lemma, pos), lexicon.counts(lemma, pos)
    frequency_scores = priors.score_frequencies(lemma, pos, counts)
    scores = priors.promote_everyday_senses(lemma, pos, frequency_scores)
    ranks = sorted(range(len(synsets)), key=scores.__getitem__, reverse=True)[:MAX_CANDIDATES]
    records = [
        (
            _hash_sense_keys(synsets[rank], pos),
            profiles.rows[synsets[rank]],
            (frequency_scores[rank], log(counts[rank] + 1), scores[rank] - frequency_scores[rank]),
        )
        for rank in ranks
        if len(ranks) > 1
    ]
    return WordSenses(
        profiles.get_term(lemma, pos),
        tuple(synsets[rank] for rank in ranks),
        np.array(records, _SENSE_RECORD).tobytes(),
    )


def build_batch(
    sentences: Sequence[tuple[Sequence[WordSenses], Sequence[int]]], syntax: SyntacticContext | None
) -> SenseBatch:
    """Return the batch of each sentence's words at its target indexes, which must be ambiguous.

    `syntax` has a row for each target. Without it, only the bag of words is evidence.
    """
    padding = [0] * WINDOW_RADIUS
    padded_terms = padding.copy()
    positions: list[int] = []
    selected: list[WordSenses] = []
    for words, targets in sentences:
        positions += [len(padded_terms) + target for target in targets]
        selected += [words[target] for target in targets]
        padded_terms += [word.term for word in words]
        padded_terms += padding
    terms, centers = np.array(padded_terms), np.array(positions)[:, None]
    window = terms[centers + _WINDOW_OFFSETS]
    window[window == terms[centers]] = 0  # A word is no evidence for its own sense.
    if syntax is None:
        syntax = SyntacticContext(
            np.zeros((len(selected), 0), np.uint32), np.zeros((len(selected), ARGUMENT_COUNT), np.intp)
        )
    senses = np.frombuffer(b"".join([word.records for word in selected]), _SENSE_RECORD)
    return SenseBatch(
        *syntax,
        window,
        np.arange(len(selected)).repeat([len(word.synsets) for word in selected]),
        senses["keys"],
        senses["profile_row"],
        senses["prior_features"],
    )


def _hash_sense_keys(synset: int, pos: str) -> tuple[int, ...]:
    """Hash the synset, its lexicographer file, its parent, and an upper class that depends on `pos`."""
    lexicon = wordnet()
    parent = (lexicon.related(synset, "hypernym") or lexicon.related(synset, "similar") or (synset,))[0]
    upper_class: object
    if pos == "v":
        upper_class = lexicon.get_verb_frames(synset)
    elif pos == "n":
        upper_class = list(lexicon.ancestors(synset))[-_UPPER_CLASS_DEPTH:][0]
    else:
        upper_class = bool(lexicon.related(synset, "pertainym"))
    keys = f"synset {synset}", lexicon.get_lexname(synset), f"parent {parent}", f"{pos} {upper_class}"
    return tuple(map(hash_feature, keys))
