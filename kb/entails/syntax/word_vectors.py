"""The static word vectors of spaCy's English model, shared by retrieval and the parser."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray
from spacy.strings import get_string_id

from entails.syntax.model import NAME, VERSION, get_model_directory
from entails_api.errors import ModelUnavailable

type Floats = NDArray[np.float32]


class WordVectors:
    """The model's word vectors. Rare words share the vector of their nearest common neighbour."""

    def __init__(self, directory: Path) -> None:
        self.table: Floats = np.asarray(np.load(directory / "vectors", mmap_mode="r"))
        rows = msgpack.decode((directory / "key2row").read_bytes())
        keys = np.fromiter(rows, np.uint64, len(rows))
        order = np.argsort(keys)
        # A memoryview yields plain ints, several times faster than an array does.
        self._keys = keys[order].data
        self._rows = np.fromiter(rows.values(), np.int32, len(rows))[order].data

    def find_row(self, word: str) -> int:
        """Return the row of `table` for `word`, or -1."""
        key = get_string_id(word)
        position = bisect_left(self._keys, key) % len(self._keys)
        return self._rows[position] if self._keys[position] == key else -1

    def find_rows(self, words: Sequence[str]) -> NDArray[np.int32]:
        return np.fromiter(map(self.find_row, words), np.int32, len(words))

    def get_vectors(self, rows: NDArray[np.int32]) -> Floats:
        """The vectors in those rows; zeros for -1."""
        vectors: Floats = self.table[rows] * (rows >= 0)[:, None]
        return vectors


@cache
def load_word_vectors() -> WordVectors:
    directory = get_model_directory()
    try:
        return WordVectors(directory / "vocab")
    except (OSError, ValueError, LookupError, EOFError) as error:
        raise ModelUnavailable(
            f"the model in {directory} is damaged ({error}): delete it, or replace it with {NAME} {VERSION}"
        ) from error
