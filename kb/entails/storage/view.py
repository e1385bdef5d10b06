"""One snapshot of selected sources, as a `PremiseIndex`."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import apsw
import numpy as np
from numpy.typing import NDArray

from entails.index.protocol import Hit, Link, PremiseIndex, Query, StoredFact
from entails.storage.cache import Cache
from entails.storage.catalog import Catalog, Scope
from entails.storage.ids import LOW_BITS, LOW_MASK, Range
from entails.storage.keywords import KeywordStatistics, list_query_terms, rank_sentences
from entails.storage.postings import PostingCache, Postings, filter_rows, intersect_postings
from entails.storage.records import unpack_facts, unpack_vectors
from entails.storage.sentences import read_sentences
from entails_api.results import Premise

if TYPE_CHECKING:
    from entails.storage.vectors import VectorIndex

EXACT_LIMIT = 1000
"""In a filtered scope of at most this many sentences, every vector is compared."""
IN_MEMORY_EXACT_LIMIT = 200
"""The same for a store in memory, such as a call's passages, for which building an index costs more."""
SCAN_PAGE = 500
CACHED_FACTS = 4 << 20
"""In bytes as stored, which are a twentieth of the decoded size."""


class IndexPart(PremiseIndex, Protocol):
    """A `PremiseIndex` that can be merged with others and scanned in order."""

    def search_keywords(
        self, queries: Sequence[Sequence[str]], count: int, statistics: KeywordStatistics | None = None
    ) -> list[list[Hit]]: ...

    def get_keyword_statistics(self, words: Sequence[str]) -> KeywordStatistics: ...

    def find_premises(self, sentences: Sequence[int]) -> list[Premise | None]:
        """As `get_premises`, with None for a sentence that another part stores."""

    def get_document_ids(self, span: Range) -> dict[int, int]:
        """Return the document id of each sentence in scope whose id is within `span`."""

    def count_documents(self) -> int: ...

    def read_fact_page(self, after: int, count: int) -> list[list[StoredFact]]:
        """Return the facts of the first `count` sentences that have any and whose id exceeds `after`."""

    def get_premises(self, sentences: Sequence[int]) -> list[Premise]:
        premises = [premise for premise in self.find_premises(sentences) if premise]
        if len(premises) < len(sentences):
            raise KeyError(f"not all of the sentences {list(sentences)} are stored")
        return premises

    def get_neighbors(self, sentence_id: int, before: int, after: int) -> list[int]:
        documents = self.get_document_ids((sentence_id - before, sentence_id + after + 1))
        own = documents.pop(sentence_id, None)
        return sorted(sentence for sentence, document in documents.items() if document == own)

    def is_single_document(self) -> bool:
        return self.count_documents() <= 1

    def scan_facts(self) -> Iterator[StoredFact]:
        """Yield every fact, in the order of loading."""
        after = -1
        while page := self.read_fact_page(after, SCAN_PAGE):
            for facts in page:
                yield from facts
            after = page[-1][0].sentence


class SharedCaches:
    """The state that all views of a store share."""

    def __init__(self, directory: Path | None, reader: str) -> None:
        self.directory = directory
        self.facts: Cache[list[StoredFact]] = Cache(CACHED_FACTS)
        self.logic = PostingCache("logic")
        self.words = PostingCache("words")
        self._reader = reader

    @cached_property
    def vectors(self) -> VectorIndex:
        """Created on first use, since importing FAISS is slow."""
        from entails.storage.vectors import VectorIndex

        return VectorIndex(self.directory, self._reader)


class View(IndexPart):
    def __init__(
        self, connection: apsw.Connection, catalog: Catalog, scope: Scope, shared: SharedCaches
    ) -> None:
        self._connection = connection
        self._execute = connection.execute
        self._catalog = catalog
        self._scope = scope
        self._shared = shared

    def match_facts(self, queries: Sequence[Query], limit: int) -> list[list[StoredFact]]:
        matches = (self._match_rows(query, limit) for query in queries)
        return [list(islice(chain.from_iterable(map(self._load_row, rows)), limit)) for rows in matches]

    def _load_row(self, row: int) -> list[StoredFact]:
        """Return the facts of a row of the logic index, of which a sentence's last row may have several."""
        first = row & LOW_MASK
        return self._load_facts(row >> LOW_BITS)[first : first + 1 if first < LOW_MASK else None]

    def count_matches(self, queries: Sequence[Query], limit: int) -> list[int]:
        return [len(self._match_rows(query, limit)) for query in queries]

    def get_parent_links(self, keys: Sequence[str], limit: int) -> list[Link]:
        return [
            Link(key, parent) for key in keys for parent in self._read_links("child", key, "parent", limit)
        ]

    def get_child_links(self, keys: Sequence[str], limit: int) -> list[Link]:
        return [Link(child, key) for key in keys for child in self._read_links("parent", key, "child", limit)]

    def search_vectors(self, vectors: NDArray[np.float32], count: int) -> list[list[Hit]]:
        scope, full = self._scope, self._catalog.full_scope
        if not (scope.sentences and count > 0 and len(vectors)):
            return [[] for _ in vectors]
        is_filtered = scope is not full and not np.array_equal(scope.bounds, full.bounds)
        is_tiny = self._shared.directory is None and scope.sentences <= IN_MEMORY_EXACT_LIMIT
        if is_tiny or (is_filtered and (scope.sentences <= EXACT_LIMIT or not full.sentences)):
            sql = "SELECT id, vector FROM sentences WHERE id >= ? AND id < ? AND vector NOT NULL"
            return _rank_by_cosine(list(self._connection.executemany(sql, scope.ranges)), vectors, count)
        candidates = self._shared.vectors.find_candidates(
            self._connection, self._catalog, vectors, count, scope if is_filtered else None
        )
        return [self._rerank_candidates(*pair, count) for pair in zip(candidates, vectors, strict=True)]

    def _rerank_candidates(self, candidates: list[int], vector: NDArray[np.float32], count: int) -> list[Hit]:
        # The FAISS index may be of a later version than this snapshot.
        visible = [sentence for sentence in candidates if sentence in self._scope]
        if not visible:
            return []
        sql = "SELECT id, vector FROM sentences WHERE id IN carray(?) ORDER BY id"
        rows = list(self._execute(sql, (apsw.carray(np.array(visible, np.int64)),)))
        return _rank_by_cosine(rows, vector[None], count)[0]

    def search_keywords(
        self, queries: Sequence[Sequence[str]], count: int, statistics: KeywordStatistics | None = None
    ) -> list[list[Hit]]:
        return [
            rank_sentences(postings, statistics or self._compute_statistics(postings), count)
            for postings in map(self._get_keyword_postings, queries)
        ]

    def get_keyword_statistics(self, words: Sequence[str]) -> KeywordStatistics:
        return self._compute_statistics(self._get_keyword_postings(words))

    def _compute_statistics(self, postings: dict[str, Postings]) -> KeywordStatistics:
        frequencies = {term: len(rows) for term, rows in postings.items()}
        return KeywordStatistics(self._scope.sentences, self._scope.keywords, frequencies)

    def get_facts(self, sentences: Sequence[int]) -> list[list[StoredFact]]:
        return [list(self._load_facts(sentence)) for sentence in sentences]

    def find_premises(self, sentences: Sequence[int]) -> list[Premise | None]:
        stored = read_sentences(self._connection, [(sentence, sentence + 1) for sentence in sentences])
        premises = {row.sentence: row.premise for row in stored}
        return [premises.get(sentence) for sentence in sentences]

    def get_preceding_sentence(self, sentence: int, distance: int) -> int | None:
        position = self._execute("SELECT position FROM sentences WHERE id = ?", (sentence,)).get
        return sentence - distance if position is not None and 0 <= distance <= position else None

    def get_document_ids(self, span: Range) -> dict[int, int]:
        rows = self._execute("SELECT id, id - position FROM sentences WHERE id >= ? AND id < ?", span)
        return {sentence: document for sentence, document in rows if sentence in self._scope}

    def count_sentences(self) -> int:
        return self._scope.sentences

    def count_documents(self) -> int:
        return self._scope.documents

    def read_fact_page(self, after: int, count: int) -> list[list[StoredFact]]:
        sql = "SELECT id, position, facts FROM sentences WHERE id >= ? AND id < ? AND facts NOT NULL LIMIT ?"
        page: list[list[StoredFact]] = []
        ranges = self._scope.ranges
        for first, end in islice(ranges, bisect_right(ranges, after, key=lambda span: span[1]), None):
            if len(page) == count:
                break
            rows = self._execute(sql, (max(first, after + 1), end, count - len(page)))
            page += [_decode_facts(*row) for row in rows]
        return page

    def _match_rows(self, query: Query, limit: int) -> list[int]:
        groups = []
        for terms in sorted(query, key=len):  # If a short group has no rows, the long ones are never read.
            groups.append(self._shared.logic.get_group(self._connection, self._catalog, terms))
            if not groups[-1].row_count:
                return []
        return intersect_postings(groups, self._scope.row_bounds, limit) if groups else []

    def _read_links(self, key_column: str, key: str, value_column: str, limit: int) -> list[str]:
        cache_key = key_column, key, limit
        if (cached := self._scope.links.get(cache_key)) is not None:
            return cached
        sql = f"SELECT {value_column}, sentence FROM links WHERE {key_column} = ? ORDER BY {value_column}"
        values: dict[str, None] = {}
        for value, sentence in self._execute(sql, (key,)):
            if len(values) >= limit:
                break
            if value not in values and sentence in self._scope:
                values[value] = None
        return self._scope.links.put(cache_key, list(values), len(values) + 4)

    def _load_facts(self, sentence: int) -> list[StoredFact]:
        if (facts := self._shared.facts.get(sentence)) is not None:
            return facts
        sql = "SELECT position, facts FROM sentences WHERE id = ? AND facts NOT NULL"
        if row := self._execute(sql, (sentence,)).get:
            return self._shared.facts.put(sentence, _decode_facts(sentence, *row), len(row[1]))
        return []

    def _get_keyword_postings(self, words: Sequence[str]) -> dict[str, Postings]:
        """Return the sentences in scope for each term of `words`."""
        lists = self._shared.words.get_postings(self._connection, self._catalog, list_query_terms(words))
        return {term: filter_rows(rows, self._scope.row_bounds) for term, rows in lists.items()}


def _decode_facts(sentence: int, position: int, packed: bytes) -> list[StoredFact]:
    return [StoredFact(sentence, sentence - position, fact) for fact in unpack_facts(packed)]


def _rank_by_cosine(
    rows: Sequence[tuple[int, bytes]], vectors: NDArray[np.float32], count: int
) -> list[list[Hit]]:
    if not rows:
        return [[] for _ in vectors]
    stored = unpack_vectors([packed for _, packed in rows])
    hits = []
    for vector in vectors:
        # Unlike BLAS, einsum scores a row identically at any index, so ties are ordered the same in a shard.
        scores = np.einsum("ij,j->i", stored, vector)
        best = np.argsort(-scores, kind="stable")[:count].tolist()
        hits.append([Hit(rows[row][0], float(scores[row])) for row in best])
    return hits
