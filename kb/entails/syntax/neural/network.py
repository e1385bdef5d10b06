"""The model's forward pass: embed each word, encode it in context, then tag and parse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.lang.lex_attrs import word_shape
from spacy.strings import get_string_id
from thinc.backends.numpy_ops import NumpyOps

from entails.batch_cache import BatchCache
from entails.syntax.neural.features import get_ambiguity_class
from entails.syntax.neural.threads import limit_blas_threads
from entails.syntax.neural.tokens import Token
from entails.syntax.neural.transitions import decode_arcs
from entails.syntax.neural.weights import load_weights
from entails.syntax.word_vectors import Floats, load_word_vectors

BATCH_TOKENS = 2_000
"""Large enough to amortize the cost of a call, and small enough for the CPU cache."""

_ops = NumpyOps()


@dataclass(slots=True)
class Tree:
    tags: list[str]
    heads: list[int]
    deps: list[str]
    tag_costs: Floats
    """Negative log probabilities: a row for each token and a column for each of `Weights.tags`."""
    transition_costs: Floats
    """The negative log probability of each transition that the parser took."""


@limit_blas_threads()
def predict_trees(sentences: Sequence[Sequence[Token]]) -> list[Tree]:
    """Return one tree for each of `sentences`."""
    model = load_weights()
    trees = {}
    for batch in _batch_by_length(sentences):
        encoded, spans = _encode_sentences([sentences[index] for index in batch])
        scores = model.tagger(encoded)
        tags = [model.tags[tag] for tag in scores.argmax(axis=1).tolist()]
        tag_costs = scores.max(axis=1, keepdims=True) - scores
        tag_costs += np.log(np.exp(-tag_costs).sum(axis=1, keepdims=True))
        for index, span, (heads, deps), costs in zip(batch, spans, *decode_arcs(encoded, spans), strict=True):
            trees[index] = Tree(tags[span], heads, deps, tag_costs[span], costs)
    return [trees[index] for index in range(len(sentences))]


def _batch_by_length(sentences: Sequence[Sequence[Token]]) -> Iterator[list[int]]:
    """Yield batches of indices of similar-length sentences; a batch takes as many steps as its longest."""
    batch: list[int] = []
    for index in sorted(range(len(sentences)), key=lambda index: len(sentences[index])):
        batch.append(index)
        if len(batch) * (len(sentences[index]) + 4) >= BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch


def _encode_sentences(sentences: list[Sequence[Token]]) -> tuple[Floats, list[slice]]:
    """Return the contextual encoding of every token, and the row range of each sentence."""
    layers = load_weights().convolutions
    width = len(layers[0].gain)
    # Each layer looks one token to either side, so this much padding keeps sentences apart.
    padding = bytes(4 * width * len(layers))
    embedded = _embedded([token for sentence in sentences for token in sentence])
    parts, spans, offset = [padding], [], 0
    for number, sentence in enumerate(sentences):
        parts += embedded[offset : offset + len(sentence)]
        parts.append(padding)
        first = offset + number * len(layers)
        spans.append(slice(first, first + len(sentence)))
        offset += len(sentence)
    rows = np.frombuffer(b"".join(parts), np.float32).reshape(-1, width)
    for layer in layers:
        middle = rows[1:-1]
        rows = layer(np.concatenate((rows[:-2], middle, rows[2:]), axis=1))
        rows += middle
    return rows, spans


def _embed_tokens(tokens: list[Token]) -> list[bytes]:
    """Return context-free embeddings: hashed orthographic features mixed with the static vector."""
    model = load_weights()
    vectors = load_word_vectors()
    spellings = [(token.norm, token.text[0], token.text[-3:], word_shape(token.text)) for token in tokens]
    features = np.array(
        [
            [*map(get_string_id, spelling), token.spaced, get_string_id(get_ambiguity_class(token.norm))]
            for token, spelling in zip(tokens, spellings, strict=True)
        ],
        np.uint64,
    )
    parts = [
        table[_ops.hash(column.copy(), seed) % len(table)].sum(axis=1)
        for column, (table, seed) in zip(features.T, model.hash_tables, strict=True)
    ]
    parts.append(vectors.get_vectors(vectors.find_rows([token.text for token in tokens])) @ model.projection)
    return [row.tobytes() for row in model.mixer(np.concatenate(parts, axis=1))]


_embedded = BatchCache(_embed_tokens, limit=80_000)
