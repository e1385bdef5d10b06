"""Labelled sentences for training and evaluating the parser."""

import gzip
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from msgspec import DecodeError, json


@dataclass(slots=True)
class LabelledSentence:
    """A sentence with its reference tree. The root is its own head."""

    text: str
    words: list[str]
    tags: list[str]
    heads: list[int]
    deps: list[str]
    genre: str = ""

    def get_subtree(self, token: int) -> list[int]:
        """Return the indices of `token` and its descendants, in sentence order."""
        indices = [token]
        for index in indices:
            indices += [child for child, head in enumerate(self.heads) if head == index != child]
        return sorted(indices)

    def extract_tokens(self, indices: Iterable[int]) -> LabelledSentence:
        """Return the tokens at `indices` as a tree. A token whose head is left out becomes the root."""
        positions = {index: position for position, index in enumerate(indices)}
        return LabelledSentence(
            "",
            [self.words[index] for index in positions],
            [self.tags[index] for index in positions],
            [positions.get(self.heads[index], position) for index, position in positions.items()],
            [self.deps[index] if self.heads[index] in positions else "ROOT" for index in positions],
        )


def read_treebank(path: Path) -> list[LabelledSentence]:
    """Read a gzipped JSON Lines file whose objects have the fields of `LabelledSentence`."""
    decoder = json.Decoder(LabelledSentence)
    sentences = []
    with gzip.open(path) as lines:
        for line_number, line in enumerate(lines, 1):
            try:
                sentence = decoder.decode(line)
            except DecodeError as error:
                raise ValueError(f"{path}:{line_number}: {error}") from error
            if not len(sentence.words) == len(sentence.tags) == len(sentence.heads) == len(sentence.deps):
                raise ValueError(f"{path}:{line_number}: words, tags, heads and deps differ in length")
            sentences.append(sentence)
    return sentences


def get_partition(sentence: LabelledSentence) -> str:
    """Return "train" (70% of sentences), "dev" (10%) or "test" (20%), by a hash of the sentence's text."""
    percentile = int.from_bytes(sha256(sentence.text.encode()).digest()[:8]) % 100
    return "train" if percentile < 70 else "dev" if percentile < 80 else "test"
