"""The fine-tuned network's parameters, laid out for multiplication from the right."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from entails.syntax.word_vectors import Floats
from entails_api.errors import ModelUnavailable

WEIGHTS_PATH = Path(__file__).parents[1] / "data" / "weights.npz"
"""Written by `entails.training.parser`: half-precision arrays in Thinc's layouts."""
SLOT_COUNT = 8
"""A parser state is scored from two tokens of the buffer, three of the stack and three children."""
MAXOUT_LAYER_COUNT = 5


@dataclass(frozen=True, slots=True)
class Affine:
    matrix: Floats
    bias: Floats

    def __call__(self, rows: Floats) -> Floats:
        result: Floats = rows @ self.matrix
        result += self.bias
        return result


@dataclass(frozen=True, slots=True)
class Maxout:
    """The maximum of three affine pieces, followed by layer normalization."""

    pieces: Affine
    gain: Floats
    shift: Floats

    def __call__(self, rows: Floats) -> Floats:
        width = len(self.gain)
        pieces = self.pieces(rows)
        result: Floats = np.maximum(pieces[:, :width], pieces[:, width : 2 * width])
        np.maximum(result, pieces[:, 2 * width :], out=result)
        result -= np.einsum("ij->i", result)[:, None] / width
        result /= np.sqrt(np.einsum("ij,ij->i", result, result) / width + 1e-8)[:, None]
        result *= self.gain
        result += self.shift
        return result


class Weights:
    def __init__(self, stored_arrays: Mapping[str, NDArray[Any]]) -> None:
        arrays = {
            name: array.astype(np.float32) if array.dtype == np.float16 else array
            for name, array in stored_arrays.items()
        }
        self.hash_tables: list[tuple[Floats, int]] = [
            (arrays[f"tok2vec.hashembed.{index}.E"], seed)
            for index, seed in enumerate(arrays["hash_seeds"].tolist())
        ]
        self.projection: Floats = arrays["tok2vec.static_vectors.0.W"].T.copy()
        self.mixer, *self.convolutions = (
            Maxout(
                _create_affine(
                    arrays[f"tok2vec.maxout.{index}.W"].swapaxes(0, 1), arrays[f"tok2vec.maxout.{index}.b"].T
                ),
                arrays[f"tok2vec.layernorm.{index}.G"],
                arrays[f"tok2vec.layernorm.{index}.b"],
            )
            for index in range(MAXOUT_LAYER_COUNT)
        )
        self.tagger, self.scorer, self.narrow = (
            _create_affine(arrays[f"{layer}.W"], arrays[f"{layer}.b"])
            for layer in ("tagger.softmax.0", "parser.linear.0", "parser.linear.1")
        )
        self.tags: list[str] = arrays["tags"].tolist()

        hidden = "parser.precomputable_affine.0"
        # Each slot contributes an equal part of the hidden layer's bias.
        slot_bias = np.tile(arrays[f"{hidden}.b"].T / SLOT_COUNT, (SLOT_COUNT, 1))
        slots = _create_affine(arrays[f"{hidden}.W"].swapaxes(1, 2), slot_bias)
        self.slots: Floats = np.vstack([slots.matrix, slots.bias])
        """The bias is the last row, which saves a pass over the large product."""
        self.empty_slots: Floats = arrays[f"{hidden}.pad"].swapaxes(2, 3).ravel() + slot_bias.ravel()
        self.moves: list[tuple[int, str]] = [
            ("SDLRB".index(name[0]), name[2:]) for name in arrays["moves"].tolist()
        ]


@cache
def load_weights() -> Weights:
    try:
        with np.load(WEIGHTS_PATH) as arrays:
            return Weights(arrays)
    except (OSError, ValueError, LookupError, EOFError, BadZipFile) as error:
        raise ModelUnavailable(
            f"cannot read the parser's weights from {WEIGHTS_PATH} ({error}): reinstall entails"
        ) from error


def _create_affine(matrix: Floats, bias: Floats) -> Affine:
    return Affine(matrix.reshape(-1, matrix.shape[-1]).T.copy(), bias.flatten())
