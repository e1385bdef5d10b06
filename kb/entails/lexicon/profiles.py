"""The gloss signature, topic vector and centrality of each sense, as `compiler.profiles` computes them."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from entails.lexicon.arrays import Arrays, load_arrays
from entails.lexicon.wordnet import wordnet

TOPIC_SCALE = 20
"""The length of a stored topic vector. Its components are small integers, which compress well."""
SIGNATURE_SCALE = 2
CENTRALITY_SCALE = 10
NORM_DAMPING = 25
"""Added to the squared length of a context vector, so that a few common words have a small effect."""


class Profiles:
    def __init__(self, data: Arrays) -> None:
        self.rows = (np.cumsum(data["profiled"], dtype=np.int32) - 1).data
        """The profile row of each synset. Only the senses of ambiguous words have a profile."""
        self._terms = data["terms"].data
        self._profiled = data["profiled"].data
        self._centrality = data["centrality"].data
        self._signature_terms = data["signature_terms"]
        self._signature_weights = data["signature_weights"]
        self._topics = data["topics"]
        self._term_topics = data["term_topics"]

    def get_term(self, lemma: str, pos: str) -> int:
        """Return the term that represents a word in signatures, or 0 if there is none."""
        entry = wordnet().find_entry(lemma, pos)
        return 0 if entry is None else self._terms[entry]

    def get_centrality(self, synset: int) -> float:
        """Return the log of the PageRank of `synset`, scaled so that the mean PageRank is 1."""
        return self._centrality[self.rows[synset]] / CENTRALITY_SCALE

    def get_topics(self, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        """Return the unit topic vector of each profile in `rows`."""
        return np.multiply(self._topics.take(rows, axis=0), 1 / TOPIC_SCALE, dtype=np.float32)

    def compute_similarity(self, first: int, second: int) -> float | None:
        """Return the cosine between the topics of two synsets, or None if either has no profile."""
        if not (self._profiled[first] and self._profiled[second]):
            return None
        first_topic, second_topic = self._topics[[self.rows[first], self.rows[second]]].astype(np.float32)
        return float(first_topic @ second_topic) / TOPIC_SCALE**2

    def compute_overlap(
        self, rows: NDArray[np.intp], terms: NDArray[np.intp], weights: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        """Return the Lesk overlap of each profile `rows[i]` with `terms[i]`, whose columns have `weights`."""
        signatures = self._signature_terms.take(rows, axis=0)
        matches = signatures[:, :, None] == terms.astype(signatures.dtype)[:, None, :]
        overlap: NDArray[np.float32] = np.vecdot(
            matches @ weights, self._signature_weights.take(rows, axis=0)
        )
        return overlap / SIGNATURE_SCALE

    def embed_context(
        self, window: NDArray[np.intp], weights: NDArray[np.float32], arguments: NDArray[np.intp]
    ) -> NDArray[np.float32]:
        """Return by row the weighted sum of the vectors of `window`, then those of `arguments`."""
        vectors = np.empty((len(window), 1 + arguments.shape[1], self._term_topics.shape[1]), np.float32)
        vectors[:, 0] = weights @ self._term_topics.take(window, axis=0).astype(np.float32)
        vectors[:, 1:] = self._term_topics.take(arguments, axis=0)
        vectors /= np.sqrt(np.vecdot(vectors, vectors) + NORM_DAMPING)[:, :, None]
        return vectors.reshape(len(window), -1)


@cache
def load_profiles() -> Profiles:
    return Profiles(load_arrays("profiles"))
