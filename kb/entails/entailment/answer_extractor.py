"""Proposes the span of a sentence that answers a question, with a model trained on SQuAD 2.0.

A span is only a candidate. `find` verifies it as a claim before it becomes a match.
"""

import re
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from entails.entailment.classifier import MAX_TOKENS, load_converted_model
from entails.entailment.download import ANSWER_MODEL, prepare_model

MAX_ANSWER_TOKENS = 40
_WORD = re.compile(r"[$£€]?\w+(?:[-.,/@:]\w+)*%?")
_load_lock = threading.Lock()


class ExtractedAnswer(NamedTuple):
    start: int
    end: int
    """Character offsets into the text, at word boundaries."""
    margin: float
    """The span's logit minus that of "no answer"."""


class AnswerExtractor:
    """Reads one pair a call, so that a result never depends on its batch. Threads may share one."""

    def __init__(self, directory: Path) -> None:
        self._session, self._embeddings, self._tokenizer = load_converted_model(directory)

    def extract_answer(self, question: str, context: str, text: str) -> ExtractedAnswer | None:
        """Return the best span of `text`, read after `context`, or None if they exceed the window."""
        encode = self._tokenizer.encode
        text_ids = encode(f" {text}", add_special_tokens=False, encode_special_tokens=True).ids
        *prefix_ids, end_id = encode((question, context), encode_special_tokens=True).ids
        token_ids = [*prefix_ids, *text_ids, end_id]
        if len(token_ids) > MAX_TOKENS:
            return None
        [logits] = self._session.run(None, {"embeddings": self._embeddings[token_ids].astype(np.float32)})
        starts, ends = logits[len(prefix_ids) : -1].T
        lengths = np.arange(len(ends)) - np.arange(len(starts))[:, None]
        scores = np.where((lengths >= 0) & (lengths < MAX_ANSWER_TOKENS), starts[:, None] + ends, -np.inf)
        first, last = np.unravel_index(np.argmax(scores), scores.shape)
        # The tokens are byte-level, so a decoded prefix gives the character offset, after the added space.
        start, end = (len(self._tokenizer.decode(text_ids[:index])) - 1 for index in (first, last + 1))
        words = [word for word in _WORD.finditer(text) if word.start() < end and word.end() > start]
        if not words:
            return None
        return ExtractedAnswer(
            words[0].start(), words[-1].end(), float(scores[first, last] - logits[0].sum())
        )


def get_answer_extractor() -> AnswerExtractor:
    """Return this process's extractor, which is fetched and loaded on first use."""
    with _load_lock:
        return _load_answer_extractor()


@cache
def _load_answer_extractor() -> AnswerExtractor:
    return AnswerExtractor(prepare_model(ANSWER_MODEL))
