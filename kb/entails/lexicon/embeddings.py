"""Sentence vectors for retrieval: a weighted sum of static word vectors (Arora, Liang and Ma, ICLR 2017)."""

from collections.abc import Sequence
from functools import cache, lru_cache
from hashlib import shake_128

import numpy as np

from entails.batch_cache import BatchCache
from entails.lexicon.wordnet import CACHE_SIZE, PARTS_OF_SPEECH, wordnet
from entails.syntax.parse import Parse
from entails.syntax.word_vectors import Floats, load_word_vectors
from entails.tables import read_classes

DIMENSIONS = 128
HASHED_COMPONENT_WEIGHT = 1.1
"""The length of a word's hashed part, beside its unit vector. The model gives one vector to many rare words,
and this tells them apart."""
HALF_WEIGHT_COUNT = 300
"""A word that SemCor has this often weighs half as much as one that it lacks."""

_BATCH_ROW_COUNT = 1_000
_CONTENT_TAG_PREFIXES = frozenset(("NN", "VB", "JJ", "RB", "CD", "FW", "XX", "AD", "UH"))


def embed_sentences(parses: Sequence[Parse]) -> Floats:
    """Return a matrix with one unit vector for each of `parses`."""
    return embed_words([_extract_terms(parse) for parse in parses])


def embed_words(word_lists: Sequence[Sequence[str]]) -> Floats:
    """Return one unit vector for each list of lower-case lemmas, or a zero vector for an empty list."""
    rows = np.empty((len(word_lists), DIMENSIONS), np.float32)
    vectors = _weighted_vectors([term for terms in word_lists for term in terms])
    offset = 0
    for row, terms in zip(rows, word_lists, strict=True):
        words = np.frombuffer(b"".join(vectors[offset : offset + len(terms)]), np.float32)
        words.reshape(-1, DIMENSIONS).sum(axis=0, out=row)
        offset += len(terms)
    return _normalize_rows(rows)


@lru_cache(CACHE_SIZE)
def get_word_vector(word: str) -> Floats | None:
    """Return the unit vector of `word`, or None if it is out of vocabulary. Rare words may share a vector."""
    row = load_word_vectors().find_row(word)
    return None if row < 0 else _compute_reduced_vectors()[row]


def _extract_terms(parse: Parse) -> list[str]:
    content = [
        lemma for lemma, tag in zip(parse.lemmas, parse.tags, strict=True) if tag[:2] in _CONTENT_TAG_PREFIXES
    ]
    return content or [parse.text]


@cache
def _compute_reduced_vectors() -> Floats:
    """Return the word vectors projected on their principal axes, with a final zero row for unknown words."""
    table, (mean, axes) = load_word_vectors().table, _compute_principal_axes()
    reduced_vectors = np.zeros((len(table) + 1, DIMENSIONS), np.float32)
    for start in range(0, len(table), _BATCH_ROW_COUNT):
        rows = table[start : start + _BATCH_ROW_COUNT]
        reduced_vectors[start : start + len(rows)] = _normalize_rows((_normalize_rows(rows) - mean) @ axes)
    reduced_vectors.setflags(write=False)
    return reduced_vectors


def _compute_weighted_vectors(words: list[str]) -> list[bytes]:
    lexicon = wordnet()
    counts = np.array([sum(sum(lexicon.counts(word, pos)) for pos in PARTS_OF_SPEECH) for word in words])
    digests = b"".join(shake_128(word.encode(errors="replace")).digest(DIMENSIONS) for word in words)
    hashed_vectors = _normalize_rows(
        np.frombuffer(digests, np.int8).reshape(-1, DIMENSIONS) + np.float32(0.5)
    )
    reduced_vectors = _compute_reduced_vectors()[load_word_vectors().find_rows(words)]
    vectors = _normalize_rows(reduced_vectors + HASHED_COMPONENT_WEIGHT * hashed_vectors)
    vectors *= (HALF_WEIGHT_COUNT / (HALF_WEIGHT_COUNT + counts))[:, None]
    return [vector.tobytes() for vector in vectors]


_weighted_vectors = BatchCache(_compute_weighted_vectors, limit=50_000)


def _compute_principal_axes() -> tuple[Floats, Floats]:
    """Return the mean word vector and the principal axes, with the component common to all text removed."""
    # In double precision and with fixed signs, so that an index means the same on every machine.
    sample = load_word_vectors().table[::4].astype(np.float64)
    sample /= np.maximum(np.linalg.norm(sample, axis=1, keepdims=True), 1e-9)
    mean = sample.mean(axis=0)
    sample -= mean
    words = sorted(frozenset().union(*read_classes("lexicon/common_words").values()))
    common = (
        _normalize_rows(load_word_vectors().get_vectors(load_word_vectors().find_rows(words))).mean(axis=0)
        - mean
    )
    common /= np.linalg.norm(common)
    sample -= np.outer(sample @ common, common)
    axes = np.linalg.eigh(sample.T @ sample).eigenvectors[:, -DIMENSIONS:]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), range(DIMENSIONS)])
    return mean.astype(np.float32), axes.astype(np.float32)


def _normalize_rows(rows: Floats) -> Floats:
    units: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), np.float32(1e-9))
    return units
