"""Several stores searched as one: a call's own premises beside a knowledge base, or the shards of one.

The parts number their sentences from one scheme (see `ids`), so results merge by id, and the union
answers as a single store would that held them all.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entails.index.protocol import Hit, Link, Query, StoredFact
from entails.storage.ids import Range
from entails.storage.keywords import KeywordStatistics
from entails.storage.view import IndexPart
from entails_api.results import Premise


class Union(IndexPart):
    def __init__(self, parts: Sequence[IndexPart]) -> None:
        self._parts = parts

    def call_parts(self, method: str, *arguments: object) -> list[Any]:
        """Call `method` on every part and return the results."""
        return [getattr(part, method)(*arguments) for part in self._parts]

    def match_facts(self, queries: Sequence[Query], limit: int) -> list[list[StoredFact]]:
        return _merge_results(self.call_parts("match_facts", queries, limit), attrgetter("sentence"), limit)

    def count_matches(self, queries: Sequence[Query], limit: int) -> list[int]:
        return [
            min(sum(counts), limit)
            for counts in zip(*self.call_parts("count_matches", queries, limit), strict=True)
        ]

    def get_parent_links(self, keys: Sequence[str], limit: int) -> list[Link]:
        return _merge_links(
            self.call_parts("get_parent_links", keys, limit), attrgetter("child"), keys, limit
        )

    def get_child_links(self, keys: Sequence[str], limit: int) -> list[Link]:
        return _merge_links(
            self.call_parts("get_child_links", keys, limit), attrgetter("parent"), keys, limit
        )

    def search_vectors(self, vectors: NDArray[np.float32], count: int) -> list[list[Hit]]:
        return _merge_results(self.call_parts("search_vectors", vectors, count), _get_rank_key, count)

    def search_keywords(
        self, queries: Sequence[Sequence[str]], count: int, statistics: KeywordStatistics | None = None
    ) -> list[list[Hit]]:
        statistics = statistics or self.get_keyword_statistics(sorted(set(chain(*queries))))
        return _merge_results(
            self.call_parts("search_keywords", queries, count, statistics), _get_rank_key, count
        )

    def get_keyword_statistics(self, words: Sequence[str]) -> KeywordStatistics:
        parts: list[KeywordStatistics] = self.call_parts("get_keyword_statistics", words)
        frequencies: Counter[str] = Counter()
        for part in parts:
            frequencies.update(part.frequencies)
        return KeywordStatistics(
            sum(part.sentences for part in parts), sum(part.keywords for part in parts), frequencies
        )

    def get_facts(self, sentences: Sequence[int]) -> list[list[StoredFact]]:
        return [list(chain(*found)) for found in zip(*self.call_parts("get_facts", sentences), strict=True)]

    def find_premises(self, sentences: Sequence[int]) -> list[Premise | None]:
        return [
            _get_first_present(found)
            for found in zip(*self.call_parts("find_premises", sentences), strict=True)
        ]

    def get_preceding_sentence(self, sentence: int, distance: int) -> int | None:
        return _get_first_present(self.call_parts("get_preceding_sentence", sentence, distance))

    def get_document_ids(self, span: Range) -> dict[int, int]:
        return dict(chain(*(part.items() for part in self.call_parts("get_document_ids", span))))

    def count_sentences(self) -> int:
        return sum(self.call_parts("count_sentences"))

    def count_documents(self) -> int:
        return sum(self.call_parts("count_documents"))

    def read_fact_page(self, after: int, count: int) -> list[list[StoredFact]]:
        return sorted(
            chain(*self.call_parts("read_fact_page", after, count)), key=lambda facts: facts[0].sentence
        )[:count]


def _merge_results[Item](
    parts: list[list[list[Item]]], key: Callable[[Item], Any], limit: int
) -> list[list[Item]]:
    return [sorted(chain(*found), key=key)[:limit] for found in zip(*parts, strict=True)]


def _merge_links(
    parts: list[list[Link]], end: Callable[[Link], str], keys: Sequence[str], limit: int
) -> list[Link]:
    links = sorted(set(chain(*parts)), key=lambda link: (end(link), link))
    by_key = {key: list(group)[:limit] for key, group in groupby(links, end)}
    return [link for key in keys for link in by_key.get(key, ())]


def _get_rank_key(hit: Hit) -> tuple[float, int]:
    return -hit.score, hit.sentence


def _get_first_present[Item](answers: Iterable[Item | None]) -> Item | None:
    return next((answer for answer in answers if answer is not None), None)
