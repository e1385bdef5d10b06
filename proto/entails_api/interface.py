"""The methods that the embedded knowledge base and the clients share.

`KnowledgeBase` implements them, and `remote` has them as coroutines, from which the blocking client is made.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any, Protocol

from entails_api import limits
from entails_api.passages import Passage, Scalar, Where
from entails_api.results import (
    Analysis,
    Answer,
    CheckResult,
    Choice,
    Clause,
    Conflict,
    FindResult,
    Report,
    Source,
    Stats,
)


@dataclass(frozen=True, slots=True)
class NamedFile:
    """A file to be read and cited under a name other than its path, as an upload is."""

    name: str
    path: str | PathLike[str]
    directory: str = ""
    """The absolute path of the directory argument in which the client found the file, if any."""

    def __fspath__(self) -> str:
        return fspath(self.path)


type Texts = str | Iterable[str]
"""One string or many. A single string is never iterated by character."""
type Paths = str | PathLike[str] | Iterable[str | PathLike[str]]
type GivenPremise = str | PathLike[str] | Passage | Mapping[str, Any]
type Given = GivenPremise | Iterable[GivenPremise]
"""Premises for one call: a string is text, a mapping is a `Passage`, and a path object is a file to read."""
type Progress = Callable[[int, int, int], None]
"""Called with the bytes read, the total bytes (0 if unknown) and the sentences stored.

When stored sentences are reindexed, the first two count sentences too.
"""


class Reasoner(Protocol):
    def add(
        self,
        texts: Texts,
        source: str = "added",
        *,
        title: str = "",
        record_id: str = "",
        metadata: Mapping[str, Scalar] | None = None,
    ) -> Report: ...

    def load(
        self,
        paths: Paths,
        *,
        layout: str | None = None,
        format: str | None = None,
        column: str | None = None,
        progress: Progress | None = None,
        source: str | None = None,
        replace: bool = False,
        keep_missing: bool = False,
    ) -> Report: ...

    def sources(self) -> list[Source]: ...

    def remove(self, source: str, *, record_id: str | None = None) -> Source: ...

    def deactivate(self, sources: Texts) -> Report: ...

    def stats(self) -> Stats: ...

    def ask(
        self,
        claim: str,
        premises: Given = (),
        sources: Texts | None = None,
        strict: bool = False,
        *,
        budget: int | None = None,
        min_confidence: float | None = None,
        allow_learned: bool = True,
        where: Where | None = None,
        nearest_evidence: bool = False,
    ) -> Answer:
        """Return the verdict on `claim`, with proofs. `strict` admits valid logic alone."""
        limits.check_claim(claim)
        [answer] = self.ask_many(
            [claim],
            premises,
            sources,
            strict,
            budget=budget,
            min_confidence=min_confidence,
            allow_learned=allow_learned,
            where=where,
            nearest_evidence=nearest_evidence,
        )
        return answer

    def ask_many(
        self,
        claims: Iterable[str],
        premises: Given = (),
        sources: Texts | None = None,
        strict: bool = False,
        *,
        budget: int | None = None,
        min_confidence: float | None = None,
        allow_learned: bool = True,
        where: Where | None = None,
        nearest_evidence: bool = False,
    ) -> list[Answer]: ...

    def split(self, text: str, *, short: bool = False) -> list[Clause]: ...

    def analyze(self, sentence: str) -> Analysis: ...

    def choose(
        self,
        question: str,
        options: Sequence[str],
        premises: Given = (),
        sources: Texts | None = None,
        *,
        allow_learned: bool = True,
    ) -> Choice: ...

    def check(
        self,
        text: str,
        premises: Given = (),
        sources: Texts | None = None,
        strict: bool = False,
        *,
        allow_learned: bool = True,
        where: Where | None = None,
        min_confidence: float | None = None,
    ) -> CheckResult: ...

    def find(
        self,
        question: str,
        premises: Given = (),
        sources: Texts | None = None,
        *,
        limit: int = 20,
        offset: int = 0,
        strict: bool = False,
        allow_learned: bool = True,
        where: Where | None = None,
    ) -> FindResult: ...

    def conflicts(
        self,
        source: str | None = None,
        *,
        exceptions: bool = False,
        limit: int | None = None,
        offset: int = 0,
        allow_learned: bool = True,
    ) -> list[Conflict]: ...

    def close(self) -> None: ...
