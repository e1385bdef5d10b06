"""The compiled lexicon's files: named integer arrays in `.npz` archives, with no Python objects in them."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Arrays = Mapping[str, NDArray[Any]]

DATA_DIRECTORY = Path(__file__).parent / "data"


def pack_numbers(numbers: Iterable[int]) -> NDArray[Any]:
    """Natural numbers in the narrowest type that holds them."""
    wide = np.fromiter(numbers, dtype=np.uint32)
    return wide.astype(np.min_scalar_type(int(wide.max(initial=0))))


def pack_rows(name: str, rows: Sequence[Sequence[int]]) -> Arrays:
    """Return the two arrays that `RaggedArray` reads. Lengths compress far better than offsets."""
    return {name: pack_numbers(chain.from_iterable(rows)), f"{name}_lengths": pack_numbers(map(len, rows))}


def pack_lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), dtype=np.uint8)


def unpack_lines(array: NDArray[np.uint8]) -> list[str]:
    return array.tobytes().decode().split("\n")


class RaggedArray:
    """Rows of integers of varying length, stored contiguously."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        lengths = arrays[f"{name}_lengths"]
        starts = np.zeros(len(lengths) + 1, dtype=np.int32)
        np.cumsum(lengths, out=starts[1:])
        # A memoryview yields plain ints, several times faster than an array does.
        self.starts = starts.data
        self.values = arrays[name].data

    def get_span(self, row: int) -> range:
        """Return the indexes of `row` in `values`, and in any parallel array."""
        return range(self.starts[row], self.starts[row + 1])

    def __getitem__(self, row: int) -> tuple[int, ...]:
        return tuple(self.values[self.starts[row] : self.starts[row + 1]])


def load_arrays(name: str, directory: Path = DATA_DIRECTORY) -> Arrays:
    with np.load(directory / f"{name}.npz", allow_pickle=False) as file:
        return dict(file)


def save_arrays(name: str, arrays: Arrays, directory: Path = DATA_DIRECTORY) -> None:
    """Write `arrays` to `name`.npz in `directory` atomically."""
    temporary_path = directory / f"{name}.draft.npz"
    contents: dict[str, Any] = dict(arrays)
    np.savez_compressed(temporary_path, **contents)
    temporary_path.replace(directory / f"{name}.npz")
