"""The batched interface through which inference reads one store or a set of shards."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from entails.logic.fact import Fact
from entails_api.results import Premise

type Query = Sequence[Sequence[str]]
"""A conjunction of disjunctions of index terms. A term is lower-case ASCII letters and digits."""


class StoredFact(NamedTuple):
    sentence: int
    """Unique across all that stands behind one `Premises`."""
    document: int
    fact: Fact


class Link(NamedTuple):
    """An "is a" that the text teaches, between two index keys."""

    child: str
    parent: str


class Hit(NamedTuple):
    sentence: int
    score: float


class PremiseIndex(Protocol):
    def match_facts(self, queries: Sequence[Query], limit: int) -> list[list[StoredFact]]:
        """For each query, the first `limit` facts, in the order of loading, whose terms satisfy it.

        A sentence with very many facts may also contribute some that do not.
        """

    def count_matches(self, queries: Sequence[Query], limit: int) -> list[int]:
        """For each query, how many facts satisfy it, up to `limit`."""

    def get_parent_links(self, keys: Sequence[str], limit: int) -> list[Link]:
        """The distinct links up from each key, at most `limit` a key, in a fixed order."""

    def get_child_links(self, keys: Sequence[str], limit: int) -> list[Link]:
        """The distinct links down from each key, at most `limit` a key, in a fixed order."""

    def search_vectors(self, vectors: NDArray[np.float32], count: int) -> list[list[Hit]]:
        """For each row, the sentences of the highest cosine, best first."""

    def search_keywords(self, queries: Sequence[Sequence[str]], count: int) -> list[list[Hit]]:
        """For each list of lemmas, the sentences of the highest BM25 score, best first."""

    def get_facts(self, sentences: Sequence[int]) -> list[list[StoredFact]]:
        """All the facts of each sentence. A retrieved sentence may have none."""

    def get_premises(self, sentences: Sequence[int]) -> list[Premise]: ...

    def get_preceding_sentence(self, sentence: int, distance: int) -> int | None:
        """The sentence that stands `distance` sentences earlier in the same document, if it is stored."""

    def get_neighbors(self, sentence_id: int, before: int, after: int) -> list[int]:
        """Return the ids of up to `before` preceding and `after` following sentences of the same document.

        They are in document order and exclude `sentence_id`. Questions and duplicates are included.
        """

    def count_sentences(self) -> int:
        """How many sentences are in scope."""

    def is_single_document(self) -> bool:
        """Whether no more than one document is in scope."""
