"""The MiniLM sentence encoder (Wang et al. 2020; Reimers and Gurevych 2019), which reranks for `choose`.

It is fetched and loaded on first use. Nothing else in the package waits for it.
"""

import os
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entails_api.errors import ModelUnavailable

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
DIRECTORY_VARIABLE = "ENTAILS_ENCODER"
_MAX_TOKENS = 128
"""Word pieces."""
_CACHE_SIZE = 2048
_load_lock = threading.Lock()


class Encoding(NamedTuple):
    sentence: NDArray[np.float32]
    """A unit vector."""
    pieces: NDArray[np.float32]
    """A unit vector for each word piece, in its context."""
    weights: NDArray[np.float32]
    """Each piece's share of the sentence's vector."""


class Encoder:
    def __init__(self, vocabulary: Path, network: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.padding, tokenizer.truncation = None, Truncation(_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self.encode = lru_cache(_CACHE_SIZE)(self._encode_text)

    def _encode_text(self, text: str) -> Encoding:
        # One text a run: the network quantises over a whole batch, so neighbours would change the result.
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, inputs)[0][0]
        sentence = states.sum(axis=0)
        pieces = states[1:-1] if len(states) > 2 else states
        lengths = np.linalg.norm(pieces, axis=1)
        return Encoding(
            sentence / np.linalg.norm(sentence), pieces / lengths[:, None], lengths / lengths.sum()
        )


def get_encoder() -> Encoder:
    """Return the encoder from the directory that `ENTAILS_ENCODER` names, or from the Hugging Face hub."""
    with _load_lock:
        return _load_encoder(os.environ.get(DIRECTORY_VARIABLE, ""))


def download_encoder() -> Path:
    """Fetch the encoder if it is not on this machine, and return its directory."""
    get_encoder()
    return Path(os.environ.get(DIRECTORY_VARIABLE) or _download_file(FILES[0]).parent)


@cache
def _load_encoder(directory: str) -> Encoder:
    try:
        return Encoder(
            *(Path(directory).expanduser() / name if directory else _download_file(name) for name in FILES)
        )
    except Exception as error:  # The errors of the three libraries have no common base.
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise ModelUnavailable(
            f"cannot load the sentence encoder from {directory or REPOSITORY} ({cause}): "
            f"set {DIRECTORY_VARIABLE} to a directory that holds {' and '.join(FILES)} of {REPOSITORY}"
        ) from error


def _download_file(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    # Given a commit's hash, the hub's client takes a cached file without asking the network.
    return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
