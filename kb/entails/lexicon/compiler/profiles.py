"""Precomputes the features that distinguish the senses of a word.

A synset's *extended gloss* is here the distribution of terms that a walk of up to two links from it meets.
From that come:

- its *signature*, the most telling terms, each weighted by how much likelier it is here than anywhere (Lesk's
  overlap with IDF weights);
- its *topic*, the mean of its terms' vectors, for words that are related but not the same. The vectors come
  from which terms meet in glosses.

Its *centrality* is its PageRank. All is computed in double precision and then rounded coarsely, so that
every machine makes the same arrays.
"""

from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from entails.lexicon.arrays import Arrays, pack_numbers
from entails.lexicon.compiler.database import Database
from entails.lexicon.compiler.glosses import TERM_COUNT, Glosses
from entails.lexicon.profiles import CENTRALITY_SCALE, SIGNATURE_SCALE, TOPIC_SCALE
from entails.lexicon.wordnet import RELATIONS, WordNet

type Matrix = Any  # scipy.sparse.csr_array, which has no types

SIGNATURE_TERMS = 24
TOPIC_DIMENSIONS = 64
PRIOR_COUNT = 5
"""Added to each term's count, so that the rarest are not too surprising."""
STOP_WORD_IDF = 4
"""Taken off every IDF, so that the commonest terms weigh nothing."""
TYPICAL_IDF = 7
CONTEXT_SMOOTHING = 0.75
"""The power to which contexts' counts are raised (Levy, Goldberg and Dagan, 2015)."""
MIN_WALK_PROBABILITY = 0.00073
"""A walk's probabilities below this are dropped, or hubs such as "person" would fill the memory."""
TOPICAL_LINKS = ("substance_holonyms", "topic_domains", "also_sees")
"""Links that tell what a synset is about, and that are of no use to the logic."""


def compile_profiles(database: Database, lexicon: WordNet) -> Arrays:
    glosses = Glosses(database, lexicon)
    graph = nx.Graph()
    graph.add_nodes_from(range(len(lexicon)))
    graph.add_edges_from(_iter_edges(database, lexicon))
    ranks = nx.pagerank(graph, tol=1e-10, max_iter=200)

    counts = _count_terms(glosses.bags)
    background = counts.sum(axis=0) + PRIOR_COUNT
    background /= background.sum()
    idf = sparse.diags_array(np.maximum(-np.log(background) - STOP_WORD_IDF, 0))
    step = _normalize_rows(nx.to_scipy_sparse_array(graph, dtype=float))
    own = _normalize_rows(counts)
    near = _prune_matrix(step @ own)
    term_topics = _embed_terms(_compute_associations(counts, step))

    # Only the senses of ambiguous words need a profile.
    ambiguous = sorted({sense.synset for sense in database.senses if _is_ambiguous(sense.entry, lexicon)})
    extended = (own[ambiguous] + near[ambiguous] + _prune_matrix(step[ambiguous] @ near)) / 3
    terms, weights = _compute_signatures(extended, background)
    centrality = np.log([ranks[synset] * len(lexicon) for synset in ambiguous])
    first_synsets = {sense.entry: sense.synset for sense in reversed(database.senses)}
    return {
        "terms": pack_numbers(glosses.get_term(e[:-2], first_synsets[e]) for e in sorted(first_synsets)),
        "term_topics": _quantize_values(idf @ term_topics, TOPIC_SCALE / TYPICAL_IDF),
        "profiled": np.isin(np.arange(len(lexicon)), ambiguous),
        "signature_terms": terms,
        "signature_weights": weights,
        "topics": _quantize_values(_to_unit_vectors(extended @ idf @ term_topics), TOPIC_SCALE),
        "centrality": _quantize_values(centrality, CENTRALITY_SCALE),
    }


def _is_ambiguous(entry: str, lexicon: WordNet) -> bool:
    return len(lexicon.synsets(entry[:-2], entry[-1])) > 1


def _iter_edges(database: Database, lexicon: WordNet) -> Iterator[tuple[int, int]]:
    for number, synset in enumerate(database.synsets):
        others = {other for relation in RELATIONS for other in lexicon.related(number, relation)}
        others.update(
            database.get_synset_number(other) for link in TOPICAL_LINKS for other in getattr(synset, link)()
        )
        yield from ((number, other) for other in sorted(others))


def _count_terms(bags: list[list[int]]) -> Matrix:
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    columns = [term for bag in bags for term in bag]
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(bags), TERM_COUNT))


def _normalize_rows(matrix: Matrix) -> Matrix:
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(matrix.sum(axis=1), 1)) @ matrix)


def _prune_matrix(matrix: Matrix) -> Matrix:
    matrix.data[matrix.data < MIN_WALK_PROBABILITY] = 0
    matrix.eliminate_zeros()
    return matrix


def _compute_signatures(
    extended: Matrix, background: NDArray[Any]
) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """Each row's terms that add most to its divergence from the background, and their weights."""
    terms = np.zeros((extended.shape[0], SIGNATURE_TERMS), dtype=np.uint16)
    weights = np.zeros(terms.shape, dtype=np.uint8)
    extended.sort_indices()
    for row in range(len(terms)):
        span = slice(*extended.indptr[row : row + 2])
        row_terms, probability = extended.indices[span], extended.data[span]
        surprise = np.log1p(probability / background[row_terms])
        best = np.sort(np.argsort(-np.round(probability * surprise, 7), kind="stable")[:SIGNATURE_TERMS])
        terms[row, : len(best)] = row_terms[best]
        weights[row, : len(best)] = np.round(SIGNATURE_SCALE * surprise[best])
    return terms, weights


def _compute_associations(counts: Matrix, step: Matrix) -> Matrix:
    """The positive pointwise mutual information of terms in the same or in linked glosses."""
    present = (counts > 0).astype(float)
    together = present.T @ (present + _prune_matrix(step @ present))
    pairs = sparse.coo_array(together + together.T)
    totals = np.maximum(pairs.sum(axis=1), 1)
    smoothed = totals**CONTEXT_SMOOTHING / np.sum(totals**CONTEXT_SMOOTHING)
    information = np.log(pairs.data / totals[pairs.row] / smoothed[pairs.col])
    pairs.data = np.maximum(information, 0) * np.minimum(pairs.data, 1)  # a fraction of a meeting counts less
    damping = np.maximum(pairs.multiply(pairs).sum(axis=1), 1) ** -0.25
    return sparse.csr_array(sparse.diags_array(damping) @ pairs)


def _embed_terms(associations: Matrix) -> NDArray[Any]:
    """A unit vector for each term, by subspace iteration towards the leading singular vectors."""
    # Unlike NumPy's newer generators, RandomState promises the same numbers in every release.
    basis = np.random.RandomState(0).standard_normal((TERM_COUNT, TOPIC_DIMENSIONS))
    for _ in range(3):
        basis, triangle = np.linalg.qr(associations @ (associations.T @ basis))
        basis *= np.sign(np.diagonal(triangle))
    return _to_unit_vectors(basis)


def _to_unit_vectors(vectors: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6))


def _quantize_values(values: NDArray[Any], scale: float) -> NDArray[np.int8]:
    return np.asarray(np.round(values * scale), dtype=np.int8)
