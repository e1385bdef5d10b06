"""Labelled examples, which both training and evaluation consume."""

from dataclasses import dataclass

from entails_api.results import Verdict

NOT_TRUE = "not-true"
"""The label of two-way sets, which do not tell false from unknown."""


@dataclass(frozen=True, slots=True)
class Case:
    """A claim and the verdict that it should get, given the premises and whatever is stored."""

    premises: tuple[str, ...]
    claim: str
    label: str
    """A verdict, or "not-true"."""
    tag: str = ""
    line: int = 0
    title: str = ""
    """The title of the document that `premises` come from."""

    @property
    def passages(self) -> list[str | dict[str, str]]:
        """`premises` in the form that `ask` takes."""
        return [{"text": "\n\n".join(self.premises), "title": self.title}] if self.title else [*self.premises]

    def accepts_verdict(self, verdict: Verdict) -> bool:
        return verdict != Verdict.TRUE if self.label == NOT_TRUE else verdict == self.label


@dataclass(frozen=True, slots=True)
class Question:
    """A multiple-choice question."""

    stem: str
    options: tuple[str, ...]
    answer: int
    """The index of the right option."""
    tag: str = ""
    line: int = 0
    id: str = ""


@dataclass(frozen=True, slots=True)
class Suite:
    """The cases or the questions of one file."""

    name: str
    cases: tuple[Case, ...] = ()
    questions: tuple[Question, ...] = ()
    skipped: int = 0
    """Entries that their makers left without an agreed answer."""
