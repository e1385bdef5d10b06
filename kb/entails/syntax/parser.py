"""The `Parser` protocol and its default implementation. Importing this module does not import spaCy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Protocol

from entails.syntax.parse import Parse
from entails_api.errors import ModelUnavailable

PIPELINE_VERSION = "neural-2"
"""Increment it when the weights, the default grammar, normalization or a correction rule changes."""


class Parser(Protocol):
    """A dependency parser. It must be picklable, since worker processes receive it, and thread-safe."""

    @property
    def version(self) -> str:
        """Identifies the parser's output. A knowledge base stored under another version is reindexed."""

    def parse_sentences(self, sentences: Sequence[str]) -> list[Parse]:
        """Return one parse for each of `sentences`. A parse must not depend on the rest of the batch."""


@dataclass(frozen=True)
class NeuralParser:
    """The packaged tagger and parser. The weights are loaded by the first parse, once per process."""

    grammar_path: Path | None = None
    """A grammar written by `entails train --grammar`, whose counts are added to the packaged grammar's."""

    @cached_property
    def version(self) -> str:
        if self.grammar_path is None:
            return PIPELINE_VERSION
        try:
            digest = blake2b(Path(self.grammar_path).read_bytes(), digest_size=4).hexdigest()
        except OSError as error:
            raise ModelUnavailable(f"cannot read a grammar from {self.grammar_path}: {error}") from error
        return f"{PIPELINE_VERSION}+{digest}"

    def parse_sentences(self, sentences: Sequence[str]) -> list[Parse]:
        from entails.syntax.grammar import load_grammar
        from entails.syntax.pipeline import run_pipeline

        return run_pipeline(
            sentences, load_grammar(self.grammar_path and Path(self.grammar_path), self.version)
        )


DEFAULT_PARSER = NeuralParser()


def parse_sentences(sentences: Sequence[str]) -> list[Parse]:
    """Parse `sentences` with the default `NeuralParser`, for callers that have no knowledge base."""
    return DEFAULT_PARSER.parse_sentences(sentences)
