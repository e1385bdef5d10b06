from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VERDICT_UNSPECIFIED: _ClassVar[Verdict]
    VERDICT_TRUE: _ClassVar[Verdict]
    VERDICT_FALSE: _ClassVar[Verdict]
    VERDICT_UNKNOWN: _ClassVar[Verdict]
    VERDICT_CONFLICT: _ClassVar[Verdict]

class Basis(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BASIS_UNSPECIFIED: _ClassVar[Basis]
    BASIS_LOGIC: _ClassVar[Basis]
    BASIS_DEFAULT: _ClassVar[Basis]
    BASIS_WITNESS: _ClassVar[Basis]
    BASIS_LEARNED: _ClassVar[Basis]

class StopReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STOP_REASON_UNSPECIFIED: _ClassVar[StopReason]
    STOP_REASON_PROVED: _ClassVar[StopReason]
    STOP_REASON_EXHAUSTED: _ClassVar[StopReason]
    STOP_REASON_AMBIGUOUS: _ClassVar[StopReason]
    STOP_REASON_OUT_OF_BUDGET: _ClassVar[StopReason]

class ClaimStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CLAIM_STATUS_UNSPECIFIED: _ClassVar[ClaimStatus]
    CLAIM_STATUS_VERIFIED: _ClassVar[ClaimStatus]
    CLAIM_STATUS_REFUTED: _ClassVar[ClaimStatus]
    CLAIM_STATUS_UNSUPPORTED: _ClassVar[ClaimStatus]
VERDICT_UNSPECIFIED: Verdict
VERDICT_TRUE: Verdict
VERDICT_FALSE: Verdict
VERDICT_UNKNOWN: Verdict
VERDICT_CONFLICT: Verdict
BASIS_UNSPECIFIED: Basis
BASIS_LOGIC: Basis
BASIS_DEFAULT: Basis
BASIS_WITNESS: Basis
BASIS_LEARNED: Basis
STOP_REASON_UNSPECIFIED: StopReason
STOP_REASON_PROVED: StopReason
STOP_REASON_EXHAUSTED: StopReason
STOP_REASON_AMBIGUOUS: StopReason
STOP_REASON_OUT_OF_BUDGET: StopReason
CLAIM_STATUS_UNSPECIFIED: ClaimStatus
CLAIM_STATUS_VERIFIED: ClaimStatus
CLAIM_STATUS_REFUTED: ClaimStatus
CLAIM_STATUS_UNSUPPORTED: ClaimStatus

class Premise(_message.Message):
    __slots__ = ("text", "source", "line", "unit", "title", "record", "headings", "lead_in", "row", "column", "metadata", "origin")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    RECORD_FIELD_NUMBER: _ClassVar[int]
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    LEAD_IN_FIELD_NUMBER: _ClassVar[int]
    ROW_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    text: str
    source: str
    line: int
    unit: str
    title: str
    record: str
    headings: _containers.RepeatedScalarFieldContainer[str]
    lead_in: str
    row: str
    column: str
    metadata: str
    origin: str
    def __init__(self, text: _Optional[str] = ..., source: _Optional[str] = ..., line: _Optional[int] = ..., unit: _Optional[str] = ..., title: _Optional[str] = ..., record: _Optional[str] = ..., headings: _Optional[_Iterable[str]] = ..., lead_in: _Optional[str] = ..., row: _Optional[str] = ..., column: _Optional[str] = ..., metadata: _Optional[str] = ..., origin: _Optional[str] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("sentence", "mutation", "relation", "before", "after", "cost", "proofs", "confidence")
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    MUTATION_FIELD_NUMBER: _ClassVar[int]
    RELATION_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    PROOFS_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    sentence: str
    mutation: str
    relation: str
    before: str
    after: str
    cost: float
    proofs: _containers.RepeatedCompositeFieldContainer[Proof]
    confidence: float
    def __init__(self, sentence: _Optional[str] = ..., mutation: _Optional[str] = ..., relation: _Optional[str] = ..., before: _Optional[str] = ..., after: _Optional[str] = ..., cost: _Optional[float] = ..., proofs: _Optional[_Iterable[_Union[Proof, _Mapping]]] = ..., confidence: _Optional[float] = ...) -> None: ...

class Proof(_message.Message):
    __slots__ = ("claim", "verdict", "basis", "cost", "steps", "premises")
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    BASIS_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    PREMISES_FIELD_NUMBER: _ClassVar[int]
    claim: str
    verdict: Verdict
    basis: Basis
    cost: float
    steps: _containers.RepeatedCompositeFieldContainer[Step]
    premises: _containers.RepeatedCompositeFieldContainer[Premise]
    def __init__(self, claim: _Optional[str] = ..., verdict: _Optional[_Union[Verdict, str]] = ..., basis: _Optional[_Union[Basis, str]] = ..., cost: _Optional[float] = ..., steps: _Optional[_Iterable[_Union[Step, _Mapping]]] = ..., premises: _Optional[_Iterable[_Union[Premise, _Mapping]]] = ...) -> None: ...

class Alignment(_message.Message):
    __slots__ = ("claim", "premise", "match")
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    PREMISE_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    claim: str
    premise: str
    match: str
    def __init__(self, claim: _Optional[str] = ..., premise: _Optional[str] = ..., match: _Optional[str] = ...) -> None: ...

class Evidence(_message.Message):
    __slots__ = ("premise", "score", "alignment", "bm25", "cosine")
    PREMISE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    ALIGNMENT_FIELD_NUMBER: _ClassVar[int]
    BM25_FIELD_NUMBER: _ClassVar[int]
    COSINE_FIELD_NUMBER: _ClassVar[int]
    premise: Premise
    score: float
    alignment: _containers.RepeatedCompositeFieldContainer[Alignment]
    bm25: float
    cosine: float
    def __init__(self, premise: _Optional[_Union[Premise, _Mapping]] = ..., score: _Optional[float] = ..., alignment: _Optional[_Iterable[_Union[Alignment, _Mapping]]] = ..., bm25: _Optional[float] = ..., cosine: _Optional[float] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("claim", "verdict", "confidence", "probability", "proofs", "evidence", "stop_reason", "candidates", "unsupported", "error")
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    PROOFS_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    STOP_REASON_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    UNSUPPORTED_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    claim: str
    verdict: Verdict
    confidence: float
    probability: float
    proofs: _containers.RepeatedCompositeFieldContainer[Proof]
    evidence: _containers.RepeatedCompositeFieldContainer[Evidence]
    stop_reason: StopReason
    candidates: _containers.RepeatedCompositeFieldContainer[Premise]
    unsupported: _containers.RepeatedScalarFieldContainer[str]
    error: str
    def __init__(self, claim: _Optional[str] = ..., verdict: _Optional[_Union[Verdict, str]] = ..., confidence: _Optional[float] = ..., probability: _Optional[float] = ..., proofs: _Optional[_Iterable[_Union[Proof, _Mapping]]] = ..., evidence: _Optional[_Iterable[_Union[Evidence, _Mapping]]] = ..., stop_reason: _Optional[_Union[StopReason, str]] = ..., candidates: _Optional[_Iterable[_Union[Premise, _Mapping]]] = ..., unsupported: _Optional[_Iterable[str]] = ..., error: _Optional[str] = ...) -> None: ...

class Operator(_message.Message):
    __slots__ = ("text", "effect")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    EFFECT_FIELD_NUMBER: _ClassVar[int]
    text: str
    effect: str
    def __init__(self, text: _Optional[str] = ..., effect: _Optional[str] = ...) -> None: ...

class Word(_message.Message):
    __slots__ = ("text", "lemma", "tag", "polarity", "sense", "start", "end", "operators", "sense_probability")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    LEMMA_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    POLARITY_FIELD_NUMBER: _ClassVar[int]
    SENSE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    OPERATORS_FIELD_NUMBER: _ClassVar[int]
    SENSE_PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    text: str
    lemma: str
    tag: str
    polarity: str
    sense: str
    start: int
    end: int
    operators: _containers.RepeatedCompositeFieldContainer[Operator]
    sense_probability: float
    def __init__(self, text: _Optional[str] = ..., lemma: _Optional[str] = ..., tag: _Optional[str] = ..., polarity: _Optional[str] = ..., sense: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., operators: _Optional[_Iterable[_Union[Operator, _Mapping]]] = ..., sense_probability: _Optional[float] = ...) -> None: ...

class Argument(_message.Message):
    __slots__ = ("role", "text")
    ROLE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    role: str
    text: str
    def __init__(self, role: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class Predicate(_message.Message):
    __slots__ = ("lemma", "start", "end", "negated", "arguments")
    LEMMA_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    NEGATED_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    lemma: str
    start: int
    end: int
    negated: bool
    arguments: _containers.RepeatedCompositeFieldContainer[Argument]
    def __init__(self, lemma: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., negated: _Optional[bool] = ..., arguments: _Optional[_Iterable[_Union[Argument, _Mapping]]] = ...) -> None: ...

class Analysis(_message.Message):
    __slots__ = ("text", "words", "facts", "predicates", "confidence", "unseen_rules")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    PREDICATES_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    UNSEEN_RULES_FIELD_NUMBER: _ClassVar[int]
    text: str
    words: _containers.RepeatedCompositeFieldContainer[Word]
    facts: _containers.RepeatedScalarFieldContainer[str]
    predicates: _containers.RepeatedCompositeFieldContainer[Predicate]
    confidence: float
    unseen_rules: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, text: _Optional[str] = ..., words: _Optional[_Iterable[_Union[Word, _Mapping]]] = ..., facts: _Optional[_Iterable[str]] = ..., predicates: _Optional[_Iterable[_Union[Predicate, _Mapping]]] = ..., confidence: _Optional[float] = ..., unseen_rules: _Optional[_Iterable[str]] = ...) -> None: ...

class Triple(_message.Message):
    __slots__ = ("subject", "relation", "object")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    RELATION_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    subject: str
    relation: str
    object: str
    def __init__(self, subject: _Optional[str] = ..., relation: _Optional[str] = ..., object: _Optional[str] = ...) -> None: ...

class Clause(_message.Message):
    __slots__ = ("text", "triple", "confidence", "sentence", "start", "end")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TRIPLE_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    text: str
    triple: Triple
    confidence: float
    sentence: str
    start: int
    end: int
    def __init__(self, text: _Optional[str] = ..., triple: _Optional[_Union[Triple, _Mapping]] = ..., confidence: _Optional[float] = ..., sentence: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class Option(_message.Message):
    __slots__ = ("text", "score", "answer")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    text: str
    score: float
    answer: Answer
    def __init__(self, text: _Optional[str] = ..., score: _Optional[float] = ..., answer: _Optional[_Union[Answer, _Mapping]] = ...) -> None: ...

class Choice(_message.Message):
    __slots__ = ("index", "options")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    index: int
    options: _containers.RepeatedCompositeFieldContainer[Option]
    def __init__(self, index: _Optional[int] = ..., options: _Optional[_Iterable[_Union[Option, _Mapping]]] = ...) -> None: ...

class TextSpan(_message.Message):
    __slots__ = ("text", "start", "end")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    text: str
    start: int
    end: int
    def __init__(self, text: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ...) -> None: ...

class CheckedClaim(_message.Message):
    __slots__ = ("text", "start", "end", "answer", "unsupported_spans", "status")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    UNSUPPORTED_SPANS_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    text: str
    start: int
    end: int
    answer: Answer
    unsupported_spans: _containers.RepeatedCompositeFieldContainer[TextSpan]
    status: ClaimStatus
    def __init__(self, text: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., answer: _Optional[_Union[Answer, _Mapping]] = ..., unsupported_spans: _Optional[_Iterable[_Union[TextSpan, _Mapping]]] = ..., status: _Optional[_Union[ClaimStatus, str]] = ...) -> None: ...

class NonClaim(_message.Message):
    __slots__ = ("text", "start", "end", "reason")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    text: str
    start: int
    end: int
    reason: str
    def __init__(self, text: _Optional[str] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class CheckSummary(_message.Message):
    __slots__ = ("verified_count", "refuted_count", "unsupported_count", "supported_share", "passed")
    VERIFIED_COUNT_FIELD_NUMBER: _ClassVar[int]
    REFUTED_COUNT_FIELD_NUMBER: _ClassVar[int]
    UNSUPPORTED_COUNT_FIELD_NUMBER: _ClassVar[int]
    SUPPORTED_SHARE_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    verified_count: int
    refuted_count: int
    unsupported_count: int
    supported_share: float
    passed: bool
    def __init__(self, verified_count: _Optional[int] = ..., refuted_count: _Optional[int] = ..., unsupported_count: _Optional[int] = ..., supported_share: _Optional[float] = ..., passed: _Optional[bool] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ("text", "answer")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    text: str
    answer: Answer
    def __init__(self, text: _Optional[str] = ..., answer: _Optional[_Union[Answer, _Mapping]] = ...) -> None: ...

class Conflict(_message.Message):
    __slots__ = ("first", "second", "proof", "kind")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    PROOF_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    first: Premise
    second: Premise
    proof: Proof
    kind: str
    def __init__(self, first: _Optional[_Union[Premise, _Mapping]] = ..., second: _Optional[_Union[Premise, _Mapping]] = ..., proof: _Optional[_Union[Proof, _Mapping]] = ..., kind: _Optional[str] = ...) -> None: ...

class Skipped(_message.Message):
    __slots__ = ("source", "line", "reason", "error", "text")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    source: str
    line: int
    reason: str
    error: bool
    text: str
    def __init__(self, source: _Optional[str] = ..., line: _Optional[int] = ..., reason: _Optional[str] = ..., error: _Optional[bool] = ..., text: _Optional[str] = ...) -> None: ...

class Source(_message.Message):
    __slots__ = ("name", "sentences", "facts", "layout", "status", "directory")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    DIRECTORY_FIELD_NUMBER: _ClassVar[int]
    name: str
    sentences: int
    facts: int
    layout: str
    status: str
    directory: str
    def __init__(self, name: _Optional[str] = ..., sentences: _Optional[int] = ..., facts: _Optional[int] = ..., layout: _Optional[str] = ..., status: _Optional[str] = ..., directory: _Optional[str] = ...) -> None: ...

class Report(_message.Message):
    __slots__ = ("sentences", "facts", "duplicates", "sources", "unchanged", "skipped", "skipped_count", "replaced", "replaced_records", "deactivated", "reactivated")
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    DUPLICATES_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_COUNT_FIELD_NUMBER: _ClassVar[int]
    REPLACED_FIELD_NUMBER: _ClassVar[int]
    REPLACED_RECORDS_FIELD_NUMBER: _ClassVar[int]
    DEACTIVATED_FIELD_NUMBER: _ClassVar[int]
    REACTIVATED_FIELD_NUMBER: _ClassVar[int]
    sentences: int
    facts: int
    duplicates: int
    sources: _containers.RepeatedCompositeFieldContainer[Source]
    unchanged: _containers.RepeatedScalarFieldContainer[str]
    skipped: _containers.RepeatedCompositeFieldContainer[Skipped]
    skipped_count: int
    replaced: _containers.RepeatedScalarFieldContainer[str]
    replaced_records: _containers.RepeatedScalarFieldContainer[str]
    deactivated: _containers.RepeatedScalarFieldContainer[str]
    reactivated: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, sentences: _Optional[int] = ..., facts: _Optional[int] = ..., duplicates: _Optional[int] = ..., sources: _Optional[_Iterable[_Union[Source, _Mapping]]] = ..., unchanged: _Optional[_Iterable[str]] = ..., skipped: _Optional[_Iterable[_Union[Skipped, _Mapping]]] = ..., skipped_count: _Optional[int] = ..., replaced: _Optional[_Iterable[str]] = ..., replaced_records: _Optional[_Iterable[str]] = ..., deactivated: _Optional[_Iterable[str]] = ..., reactivated: _Optional[_Iterable[str]] = ...) -> None: ...

class Stats(_message.Message):
    __slots__ = ("sources", "documents", "sentences", "facts", "bytes", "format_version", "incomplete_sources")
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    BYTES_FIELD_NUMBER: _ClassVar[int]
    FORMAT_VERSION_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_SOURCES_FIELD_NUMBER: _ClassVar[int]
    sources: int
    documents: int
    sentences: int
    facts: int
    bytes: int
    format_version: int
    incomplete_sources: int
    def __init__(self, sources: _Optional[int] = ..., documents: _Optional[int] = ..., sentences: _Optional[int] = ..., facts: _Optional[int] = ..., bytes: _Optional[int] = ..., format_version: _Optional[int] = ..., incomplete_sources: _Optional[int] = ...) -> None: ...
