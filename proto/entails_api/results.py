"""Result types, the same from the embedded knowledge base and from the clients."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import NoReturn

from entails_api.passages import Scalar


class Verdict(StrEnum):
    TRUE = "true"
    FALSE = "false"
    UNKNOWN = "unknown"
    CONFLICT = "conflict"


class Basis(StrEnum):
    """What a proof rests on."""

    LOGIC = "logic"
    DEFAULT = "default"
    WITNESS = "witness"
    LEARNED = "learned"


class StopReason(StrEnum):
    PROVED = "proved"
    EXHAUSTED = "exhausted"
    AMBIGUOUS = "ambiguous"
    OUT_OF_BUDGET = "out of budget"


class ClaimStatus(StrEnum):
    """The outcome of one claim of a checked text."""

    VERIFIED = "verified"
    REFUTED = "refuted"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True, slots=True)
class Premise:
    """A sentence of a source or a passage, verbatim, with its location and context."""

    text: str
    source: str
    line: int
    """Counts from 1, in `unit`s."""
    unit: str = "line"
    """What `line` counts: "line", "row", "page" or "paragraph"."""
    title: str = ""
    record: str = ""
    """The id of the record or passage that contains the sentence."""
    headings: tuple[str, ...] = ()
    lead_in: str = ""
    """The words that introduce the list of which the sentence is an item."""
    row: str = ""
    """The row label, if the sentence is a table cell."""
    column: str = ""
    """The column header of a table cell, or the key of a "key: value" line."""
    metadata: dict[str, Scalar] = field(default_factory=dict, hash=False)
    """The metadata of its record or passage."""
    origin: str = "stored"
    """Either "stored", or "passage" for a premise given with the call."""

    @property
    def id(self) -> str:
        return self.record

    @property
    def prefix(self) -> str:
        """The words to display before `text`: its list lead-in, or its row label and column header."""
        labels = ", ".join(filter(None, (self.row, self.column)))
        return " ".join(filter(None, (self.lead_in, labels and f"{labels}:")))


@dataclass(frozen=True, slots=True)
class Step:
    """One mutation on the way from the claim to a premise."""

    sentence: str
    """The sentence after the mutation."""
    mutation: str
    relation: str
    """The relation of `before` to `after`: ≡ ⊑ ⊒ ^ | ‿ or #."""
    before: str = ""
    """The replaced words. In a learned step, the words of the claim."""
    after: str = ""
    """The replacement, as it appears in `sentence`. In a learned step, the words of the premise."""
    cost: float = 0.0
    proofs: tuple[Proof, ...] = ()
    """Proofs of the step's preconditions: a rule's condition, a conjunct, a relation from the text."""
    confidence: float = 1.0
    """The calibrated confidence of a learned step; 1 for any other."""


@dataclass(frozen=True, slots=True)
class Proof:
    claim: str
    verdict: Verdict
    """`true` for a proof of the claim, `false` for a proof of its contradiction."""
    basis: Basis
    cost: float
    steps: tuple[Step, ...]
    premises: tuple[Premise, ...]
    """Every sentence cited in the proof's tree, its own first. Empty if it rests on WordNet alone."""


@dataclass(frozen=True, slots=True)
class Alignment:
    """A phrase of the claim and the phrase of a premise that it matches; either may be empty."""

    claim: str
    premise: str
    match: str
    """One of "exact", "inexact", "opposite" and "unaligned"."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """A retrieved premise that is similar to the claim. Similarity alone never gives a verdict."""

    premise: Premise
    score: float
    alignment: tuple[Alignment, ...] = ()
    bm25: float = 0.0
    cosine: float = 0.0
    """`bm25` and `cosine` are the premise's retrieval scores for the claim."""


@dataclass(frozen=True, slots=True)
class Answer:
    claim: str
    verdict: Verdict
    confidence: float
    """The calibrated probability that the verdict is correct."""
    probability: float
    """The probability that the claim is true."""
    proofs: tuple[Proof, ...]
    evidence: tuple[Evidence, ...]
    stop_reason: StopReason
    candidates: tuple[Premise, ...] = ()
    """When `stop_reason` is `ambiguous`: the sentences that disagree about the claim's "the X"."""
    unsupported: tuple[str, ...] = ()
    """When `verdict` is `unknown`: the phrases of the claim that no evidence covers."""
    error: str = ""
    """Why this claim of a batch is invalid. If set, no search was run and `verdict` is `unknown`."""

    @classmethod
    def from_error(cls, claim: str, message: str) -> Answer:
        """Return the answer for an invalid `claim` of a batch."""
        return cls(claim, Verdict.UNKNOWN, 0.0, 0.5, (), (), StopReason.EXHAUSTED, error=message)

    def __bool__(self) -> NoReturn:
        raise TypeError('an Answer has four verdicts and no truth value: write `answer.verdict == "true"`')

    def _repr_html_(self) -> str:
        from entails_api.notebook import render_answer  # It imports this module.

        return render_answer(self)


@dataclass(frozen=True, slots=True)
class Operator:
    """A quantifier, negation or other operator that has a word in its scope."""

    text: str
    effect: str
    """The polarity that this operator alone gives the word: "up", "down" or "flat"."""


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    lemma: str
    tag: str
    polarity: str
    """One of "up", "down" and "flat"."""
    sense: str | None
    """A WordNet 3.0 sense key."""
    start: int
    end: int
    operators: tuple[Operator, ...] = ()
    """Outermost first. Their effects compose to `polarity`."""
    sense_probability: float = 0.0


@dataclass(frozen=True, slots=True)
class Argument:
    role: str
    """A semantic role such as "agent", "patient" or "time", or a preposition."""
    text: str


@dataclass(frozen=True, slots=True)
class Predicate:
    lemma: str
    start: int
    end: int
    negated: bool
    arguments: tuple[Argument, ...]


@dataclass(frozen=True, slots=True)
class Analysis:
    text: str
    words: tuple[Word, ...]
    facts: tuple[str, ...] = ()
    """What the sentence is read to assert."""
    predicates: tuple[Predicate, ...] = ()
    confidence: float = 1.0
    """The confidence in the parse."""
    unseen_rules: tuple[str, ...] = ()
    """Grammar rules that the parse needs and that the training corpus lacks."""


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    triple: tuple[str, str, str] | None
    confidence: float
    sentence: str
    start: int
    end: int
    """`start` and `end` bound the clause's words in the text that was split."""


@dataclass(frozen=True, slots=True)
class Option:
    text: str
    score: float
    answer: Answer


@dataclass(frozen=True, slots=True)
class Choice:
    index: int
    options: tuple[Option, ...]
    """In the order given."""


@dataclass(frozen=True, slots=True)
class TextSpan:
    text: str
    start: int
    end: int


_CLAIM_STATUSES = {
    Verdict.TRUE: ClaimStatus.VERIFIED,
    Verdict.FALSE: ClaimStatus.REFUTED,
    Verdict.CONFLICT: ClaimStatus.REFUTED,
    Verdict.UNKNOWN: ClaimStatus.UNSUPPORTED,
}


@dataclass(frozen=True, slots=True)
class CheckedClaim:
    text: str
    start: int
    end: int
    answer: Answer
    unsupported_spans: tuple[TextSpan, ...] = ()
    """The words of the checked text that are unsupported or contradicted. May be empty."""
    status: ClaimStatus = field(init=False)
    """Derived from the verdict. It is a field so that serialized results include it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "status", _CLAIM_STATUSES[self.answer.verdict])


@dataclass(frozen=True, slots=True)
class NonClaim:
    """A part of a checked text that asserts nothing."""

    text: str
    start: int
    end: int
    reason: str
    """For example "heading", "label", "lead-in", "question", "refusal", "courtesy" or "code"."""


@dataclass(frozen=True, slots=True)
class CheckSummary:
    verified_count: int
    refuted_count: int
    unsupported_count: int
    supported_share: float
    passed: bool


class CheckResult(list[CheckedClaim]):
    """The claims of a checked text, in order."""

    def __init__(self, claims: Iterable[CheckedClaim] = (), non_claims: Iterable[NonClaim] = ()) -> None:
        super().__init__(claims)
        self.non_claims = tuple(non_claims)

    @property
    def verified_count(self) -> int:
        return self._count_status(ClaimStatus.VERIFIED)

    @property
    def refuted_count(self) -> int:
        return self._count_status(ClaimStatus.REFUTED)

    @property
    def unsupported_count(self) -> int:
        return self._count_status(ClaimStatus.UNSUPPORTED)

    @property
    def supported_share(self) -> float:
        """The fraction of the claims that are verified; 0 if there are none."""
        return self.verified_count / len(self) if self else 0.0

    @property
    def passed(self) -> bool:
        """True if there is at least one claim and every claim is verified."""
        return 0 < self.verified_count == len(self)

    @property
    def summary(self) -> CheckSummary:
        return CheckSummary(*(getattr(self, each.name) for each in fields(CheckSummary)))

    def _count_status(self, status: ClaimStatus) -> int:
        return sum(claim.status is status for claim in self)


@dataclass(frozen=True, slots=True)
class Match:
    text: str
    answer: Answer


class FindResult(list[Match]):
    """The proved answers to a question, best first. If there is none, `evidence` has the nearest premises."""

    def __init__(self, matches: Iterable[Match] = (), evidence: Iterable[Evidence] = ()) -> None:
        super().__init__(matches)
        self.evidence = tuple(evidence)


@dataclass(frozen=True, slots=True)
class Conflict:
    first: Premise
    second: Premise
    proof: Proof
    """The proof that `second` contradicts `first`."""
    kind: str
    """One of "contradiction", "exception" (to a generic) and "possible" (the referents may differ)."""


@dataclass(frozen=True, slots=True)
class Skipped:
    source: str
    line: int
    reason: str
    error: bool
    """True if a record or file could not be read; false if the text merely asserts nothing."""
    text: str = ""
    """The skipped text, where it is known. A long one is truncated."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    sentences: int
    facts: int
    layout: str = ""
    status: str = "active"
    """One of "active", "incomplete" (its load has not finished) and "missing" (inactive: no file)."""
    directory: str = ""
    """The directory whose load found the file, if any."""


@dataclass(frozen=True, slots=True)
class Report:
    """What `add` or `load` did."""

    sentences: int = 0
    facts: int = 0
    duplicates: int = 0
    sources: tuple[Source, ...] = ()
    unchanged: tuple[str, ...] = ()
    """Sources that were loaded before and have not changed."""
    skipped: tuple[Skipped, ...] = ()
    """Every error and the first few of each other reason."""
    skipped_count: int = 0
    replaced: tuple[str, ...] = ()
    """Sources whose earlier content was replaced."""
    replaced_records: tuple[str, ...] = ()
    """Ids of the records that were replaced."""
    deactivated: tuple[str, ...] = ()
    """Sources that became inactive because their files are missing."""
    reactivated: tuple[str, ...] = ()
    """Inactive sources that are active again."""

    @property
    def ok(self) -> bool:
        return not any(skip.error for skip in self.skipped)

    def __add__(self, other: Report) -> Report:
        """Return the combined report of two writes."""
        return Report(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))


@dataclass(frozen=True, slots=True)
class Stats:
    sources: int
    documents: int
    sentences: int
    facts: int
    bytes: int
    format_version: int
    incomplete_sources: int = 0
