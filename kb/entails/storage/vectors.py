"""The FAISS index, which returns candidates for the sentences nearest to a vector.

It is flat while small. When large it is an inverted file of 4-bit product codes (André et al., 2015), whose
approximate candidates are reranked by the vectors in SQLite. It is derived data: its manifest records how
much of each source it holds, so a copy of any age can be synchronized with any snapshot.
"""

import math
import threading
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import batched, islice
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import apsw
import faiss
import msgspec
import numpy as np
from numpy.typing import NDArray

from entails.storage.catalog import Catalog, Scope
from entails.storage.database import INDEX_FILE
from entails.storage.ids import make_sentence_id
from entails.storage.ranges import (
    Bounds,
    Ids,
    from_ranges,
    intersect_bounds,
    list_ids,
    subtract_bounds,
    to_ranges,
    unpack_bounds,
)
from entails.storage.records import unpack_vectors

FLAT_LIMIT = 20_000
REBUILD_FACTOR = 4
"""The index is rebuilt once it has grown or shrunk by this factor, so total training time is linear."""
TRAINING_POINTS = 30
"""For each inverted list."""
PROBES = 64
OVERSAMPLING_FACTOR = 2
"""Approximate candidates for each requested neighbor."""
BLOCK_ROWS = 16_384
MAX_RANGE_SELECTORS = 16
"""With more ranges than this, ids are selected by a hash set."""


class IndexManifest(msgspec.Struct):
    """The contents of an index."""

    reader: str
    trained_on: int = 0
    sources: dict[int, tuple[int, int, bytes]] = {}
    """The nonce, size and deleted ranges of each source, by id."""


class SavedIndex(msgspec.Struct):
    contents: IndexManifest
    index: memoryview


class VectorIndex:
    def __init__(self, directory: Path | None, reader: str) -> None:
        self._file = directory / INDEX_FILE if directory else None
        self._lock = threading.Lock()  # FAISS may not be searched while it changes.
        self._index: Any = None
        self._manifest = IndexManifest(reader)
        self._selectors: WeakKeyDictionary[Scope, list[Any]] = WeakKeyDictionary()
        self._version = -1
        self._loaded_file_identity: tuple[int, int] | None = None

    def find_candidates(
        self,
        connection: apsw.Connection,
        catalog: Catalog,
        vectors: NDArray[np.float32],
        count: int,
        scope: Scope | None,
    ) -> list[list[int]]:
        """Return for each vector the sentences of `scope` (None for all) that should include its nearest."""
        with self._lock:
            if self._sync_with_catalog(connection, catalog):
                with suppress(OSError):  # A query succeeds even if the directory is not writable.
                    self._save_file()
            if self._index is None:
                return [[] for _ in vectors]
            parameters: Any = (
                faiss.SearchParametersIVF() if self._manifest.trained_on else faiss.SearchParameters()
            )
            if self._manifest.trained_on:
                share = min(1, scope.sentences / catalog.full_scope.sentences) if scope else 1
                parameters.nprobe = math.ceil(PROBES / share)
                count = count * OVERSAMPLING_FACTOR + 10
            else:
                count += 8  # So that ties at the last rank are broken by id, and not by FAISS.
            if scope:
                if scope not in self._selectors:
                    stored = from_ranges(entry.range for entry in catalog.entries)
                    self._selectors[scope] = _build_selectors(intersect_bounds(scope.bounds, stored))
                parameters.sel = self._selectors[scope][-1]
            faiss.omp_set_num_threads(1)  # Waking other threads takes longer than the search.
            _, found = self._index.search(vectors, count, params=parameters)
        return [[sentence for sentence in row if sentence >= 0] for row in found.tolist()]

    def update_and_save(self, connection: apsw.Connection, catalog: Catalog) -> None:
        """Retrain the index if it has grown by `REBUILD_FACTOR`, and save it for the readers."""
        with self._lock:
            self._reload_file()
            if catalog.full_scope.sentences > max(FLAT_LIMIT, REBUILD_FACTOR * self._manifest.trained_on):
                self._index = None
            self._version = -1
            self._sync_with_catalog(connection, catalog)
            self._save_file()

    def _sync_with_catalog(self, connection: apsw.Connection, catalog: Catalog) -> bool:
        """Update the index to `catalog`, unless it is newer already. Return True if it was rebuilt."""
        if catalog.version <= self._version:
            return False
        self._reload_file()
        index, self._index = self._index, None  # If this is interrupted, no half-changed index is left.
        expected = {entry.id: (entry.nonce, entry.size, entry.deleted) for entry in catalog.active}
        indexed = self._manifest.sources
        valid = {
            source: state
            for source, state in indexed.items()
            if source in expected and state[0] == expected[source][0]
        }
        has_shrunk = catalog.full_scope.sentences * REBUILD_FACTOR < self._manifest.trained_on
        needs_rebuild = index is None or not valid or has_shrunk
        if needs_rebuild:
            index, indexed, valid = self._create_index(connection, catalog), {}, {}
        expected_ids, valid_ids = _get_bounds(expected), _get_bounds(valid)
        obsolete_ids = subtract_bounds(_get_bounds(indexed), intersect_bounds(valid_ids, expected_ids))
        if len(obsolete_ids):
            self._remove_vectors(index, obsolete_ids)
        for ids, vectors in _iter_vector_blocks(connection, subtract_bounds(expected_ids, valid_ids)):
            index.add_with_ids(vectors, ids)
        self._index, self._manifest.sources, self._version = index, expected, catalog.version
        return needs_rebuild

    def _remove_vectors(self, index: Any, bounds: Bounds) -> None:
        selectors = _build_selectors(bounds)
        if not self._manifest.trained_on:
            index.remove_ids(selectors[-1])
            return
        inverted: Any = faiss.downcast_index(index.index)
        lists: Any = faiss.downcast_InvertedLists(inverted.invlists)
        old_sizes = [lists.list_size(number) for number in range(inverted.nlist)]
        index.remove_ids(selectors[-1])
        # FAISS leaves the removed codes in the last block of each list, and later ORs new codes into them.
        zeros = np.zeros(inverted.code_size, np.uint8)
        for number, old_size in enumerate(old_sizes):
            size = lists.list_size(number)
            block_count = math.ceil(size / lists.n_per_block)
            for offset in range(size, min(old_size, block_count * lists.n_per_block)):
                blocks = faiss.rev_swig_ptr(lists.get_codes(number), block_count * lists.block_size)
                lists.packer.pack_1(zeros, offset, blocks.reshape(block_count, -1))

    def _create_index(self, connection: apsw.Connection, catalog: Catalog) -> Any:
        scope = catalog.full_scope
        lists = 2 * math.isqrt(scope.sentences)
        trained = scope.sentences > FLAT_LIMIT
        stride = max(1, scope.sentences // (lists * TRAINING_POINTS)) if trained else 1
        rows = (
            vector
            for span in scope.ranges
            for (vector,) in connection.execute(
                "SELECT vector FROM sentences WHERE id >= ? AND id < ? AND vector NOT NULL", span
            )
        )
        packed = list(islice(rows, 0, None if trained else 1, stride))
        self._manifest.trained_on = scope.sentences if trained else 0
        if not packed:
            return None
        sample = unpack_vectors(packed)
        dimensions = sample.shape[1]
        if not trained:
            return faiss.IndexIDMap(faiss.IndexFlatIP(dimensions))
        # The rotation spreads the variance evenly over the codes. Between unit vectors, the default distance
        # gives the order of the cosine, and suffers much less from quantisation than the inner product does.
        index: Any = faiss.index_factory(dimensions, f"RR{dimensions},IVF{lists},PQ{dimensions}x4fs")
        inverted: Any = faiss.downcast_index(index.index)
        inverted.cp.min_points_per_centroid = 1  # Else FAISS prints advice.
        inverted.pq.cp.niter = 10
        index.train(sample)
        return index

    def _reload_file(self) -> None:
        """Load the file if it has changed, its checksum is valid and it has this reader version."""
        if self._file is None:
            return
        with suppress(OSError, msgspec.DecodeError, RuntimeError):
            if (identity := _get_file_identity(self._file)) == self._loaded_file_identity:
                return
            self._loaded_file_identity = identity
            data = memoryview(self._file.read_bytes())
            if zlib.crc32(data[4:]) == int.from_bytes(data[:4]):
                saved = msgspec.msgpack.decode(data[4:], type=SavedIndex)
                if saved.contents.reader == self._manifest.reader:
                    self._index = faiss.deserialize_index(np.frombuffer(saved.index, np.uint8))
                    self._manifest = saved.contents

    def _save_file(self) -> None:
        if self._file is None:
            return
        if self._index is None:
            self._file.unlink(missing_ok=True)
            return
        data = msgspec.msgpack.encode(SavedIndex(self._manifest, faiss.serialize_index(self._index).data))
        temporary_file = self._file.with_name(f"{INDEX_FILE}.new")
        try:
            with temporary_file.open("wb") as file:
                file.writelines([zlib.crc32(data).to_bytes(4), data])
            # Should two processes save at once, the checksum fails and the index is built again.
            with suppress(FileNotFoundError):
                identity = _get_file_identity(temporary_file)
                temporary_file.replace(self._file)
                self._loaded_file_identity = identity
        finally:
            temporary_file.unlink(missing_ok=True)


def _get_file_identity(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_ino, status.st_mtime_ns


def _get_bounds(sources: dict[int, tuple[int, int, bytes]]) -> Bounds:
    """Return the sentence ids of the manifest entries `sources`."""
    states = sorted(sources.items())
    ranges = ((make_sentence_id(source), make_sentence_id(source, size)) for source, (_, size, _) in states)
    return subtract_bounds(from_ranges(ranges), unpack_bounds(b"".join(state[2] for _, state in states)))


def _iter_vector_blocks(
    connection: apsw.Connection, bounds: Bounds
) -> Iterator[tuple[Ids, NDArray[np.float32]]]:
    sql = "SELECT id, vector FROM sentences WHERE id >= ? AND id < ? AND vector NOT NULL"
    for block in batched(connection.executemany(sql, to_ranges(bounds)), BLOCK_ROWS, strict=False):
        ids, packed = zip(*block, strict=True)
        yield np.array(ids, np.int64), unpack_vectors(packed)


def _build_selectors(bounds: Bounds) -> list[Any]:
    """Return selectors of which the last selects `bounds`. It has raw pointers to the others: keep them."""
    ranges = to_ranges(bounds)
    if not 0 < len(ranges) <= MAX_RANGE_SELECTORS:
        return [faiss.IDSelectorBatch(list_ids(bounds))]
    selectors: list[Any] = [faiss.IDSelectorRange(*span) for span in ranges]
    for left in range(0, 2 * len(ranges) - 2, 2):
        selectors.append(faiss.IDSelectorOr(selectors[left], selectors[left + 1]))
    return selectors
