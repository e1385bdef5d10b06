"""Run a converted entailment classifier on ONNX Runtime."""

import os
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from entails.entailment.download import EMBEDDINGS_FILE, GRAPH_FILE, TOKENIZER_FILE, ModelSpec, prepare_model

MAX_TOKENS = 512
LOGIT_SCALE = 5
"""Differences of logits are divided by this, so that features lie roughly within 2 of zero."""
_BUCKET_COUNT = 256
"""DeBERTa-v3 has this many relative positions on each side: half exact, and half on a logarithmic scale."""
_CACHE_SIZE = 4096
_MAX_THREADS = 4
_load_lock = threading.Lock()


class Logits(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


def load_converted_model(directory: Path) -> tuple[Any, NDArray[np.float16], Any]:
    """Return the ONNX Runtime session, the mapped word embeddings and the tokenizer in `directory`."""
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    default_thread_count = min(os.process_cpu_count() or 1, _MAX_THREADS)
    options.intra_op_num_threads = 1 if os.environ.get("OMP_NUM_THREADS") == "1" else default_thread_count
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(
        directory / GRAPH_FILE, options, providers=["CPUExecutionProvider"]
    )
    embeddings = np.load(directory / EMBEDDINGS_FILE, mmap_mode="r")
    tokenizer = Tokenizer.from_file(str(directory / TOKENIZER_FILE)).compile()
    return session, embeddings, tokenizer


class Classifier:
    """Classifies one pair a call, so that a result never depends on its batch. Threads may share one."""

    def __init__(self, directory: Path) -> None:
        self._session, self._embeddings, self._tokenizer = load_converted_model(directory)
        self.classify_pair = lru_cache(_CACHE_SIZE)(self._classify_pair)

    def _classify_pair(self, premise: str, claim: str) -> Logits | None:
        """Return the logits, or None if the pair has more than `MAX_TOKENS` tokens. Nothing is truncated."""
        # A literal "[SEP]" in a user's text is text, and not a separator.
        token_ids = self._tokenizer.encode((premise, claim), encode_special_tokens=True).ids
        if len(token_ids) > MAX_TOKENS:
            return None
        positions = _compute_relative_positions()[: len(token_ids), : len(token_ids)]
        start, end = positions[0, -1], positions[-1, 0] + 1
        inputs = {
            "embeddings": self._embeddings[token_ids].astype(np.float32),
            "positions": positions - start,
            "position_start": np.array([start]),
            "position_end": np.array([end]),
        }
        return Logits(*self._session.run(None, inputs)[0][0].tolist())


def get_classifier(spec: ModelSpec) -> Classifier:
    """Return this process's classifier for `spec`, which is fetched and loaded on first use."""
    with _load_lock:
        return _load_classifier(spec)


@cache
def _load_classifier(spec: ModelSpec) -> Classifier:
    return Classifier(prepare_model(spec))


@cache
def _compute_relative_positions() -> NDArray[np.int64]:
    """Return the row of the position embedding for each pair of a query and a key."""
    offsets = np.arange(MAX_TOKENS)[:, None] - np.arange(MAX_TOKENS)
    exact_count, distances = _BUCKET_COUNT // 2, np.abs(offsets)
    ratios = np.log(np.maximum(distances, exact_count) / exact_count) / np.log((MAX_TOKENS - 1) / exact_count)
    logarithmic = np.sign(offsets) * (np.ceil(ratios * (exact_count - 1)) + exact_count)
    buckets = np.where(distances <= exact_count, offsets, logarithmic).astype(np.int64)
    rows: NDArray[np.int64] = np.clip(buckets + _BUCKET_COUNT, 0, 2 * _BUCKET_COUNT - 1)
    return rows
