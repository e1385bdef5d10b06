from entails_api.v1 import results_pb2 as _results_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class File(_message.Message):
    __slots__ = ("name", "data")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    name: str
    data: bytes
    def __init__(self, name: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class Passage(_message.Message):
    __slots__ = ("text", "id", "title", "metadata")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    text: str
    id: str
    title: str
    metadata: str
    def __init__(self, text: _Optional[str] = ..., id: _Optional[str] = ..., title: _Optional[str] = ..., metadata: _Optional[str] = ...) -> None: ...

class Scope(_message.Message):
    __slots__ = ("premises", "sources", "premises_only", "files", "passages")
    PREMISES_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    PREMISES_ONLY_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    PASSAGES_FIELD_NUMBER: _ClassVar[int]
    premises: _containers.RepeatedScalarFieldContainer[str]
    sources: _containers.RepeatedScalarFieldContainer[str]
    premises_only: bool
    files: _containers.RepeatedCompositeFieldContainer[File]
    passages: _containers.RepeatedCompositeFieldContainer[Passage]
    def __init__(self, premises: _Optional[_Iterable[str]] = ..., sources: _Optional[_Iterable[str]] = ..., premises_only: _Optional[bool] = ..., files: _Optional[_Iterable[_Union[File, _Mapping]]] = ..., passages: _Optional[_Iterable[_Union[Passage, _Mapping]]] = ...) -> None: ...

class AskOptions(_message.Message):
    __slots__ = ("strict", "budget", "min_confidence", "allow_learned", "where", "nearest_evidence")
    STRICT_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    ALLOW_LEARNED_FIELD_NUMBER: _ClassVar[int]
    WHERE_FIELD_NUMBER: _ClassVar[int]
    NEAREST_EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    strict: bool
    budget: int
    min_confidence: float
    allow_learned: bool
    where: str
    nearest_evidence: bool
    def __init__(self, strict: _Optional[bool] = ..., budget: _Optional[int] = ..., min_confidence: _Optional[float] = ..., allow_learned: _Optional[bool] = ..., where: _Optional[str] = ..., nearest_evidence: _Optional[bool] = ...) -> None: ...

class AskRequest(_message.Message):
    __slots__ = ("claim", "scope", "options")
    CLAIM_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    claim: str
    scope: Scope
    options: AskOptions
    def __init__(self, claim: _Optional[str] = ..., scope: _Optional[_Union[Scope, _Mapping]] = ..., options: _Optional[_Union[AskOptions, _Mapping]] = ...) -> None: ...

class AskResponse(_message.Message):
    __slots__ = ("answer",)
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    answer: _results_pb2.Answer
    def __init__(self, answer: _Optional[_Union[_results_pb2.Answer, _Mapping]] = ...) -> None: ...

class AskManyRequest(_message.Message):
    __slots__ = ("claims", "scope", "options")
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    claims: _containers.RepeatedScalarFieldContainer[str]
    scope: Scope
    options: AskOptions
    def __init__(self, claims: _Optional[_Iterable[str]] = ..., scope: _Optional[_Union[Scope, _Mapping]] = ..., options: _Optional[_Union[AskOptions, _Mapping]] = ...) -> None: ...

class AskManyResponse(_message.Message):
    __slots__ = ("answers",)
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[_results_pb2.Answer]
    def __init__(self, answers: _Optional[_Iterable[_Union[_results_pb2.Answer, _Mapping]]] = ...) -> None: ...

class ChooseRequest(_message.Message):
    __slots__ = ("question", "options", "scope", "allow_learned")
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    ALLOW_LEARNED_FIELD_NUMBER: _ClassVar[int]
    question: str
    options: _containers.RepeatedScalarFieldContainer[str]
    scope: Scope
    allow_learned: bool
    def __init__(self, question: _Optional[str] = ..., options: _Optional[_Iterable[str]] = ..., scope: _Optional[_Union[Scope, _Mapping]] = ..., allow_learned: _Optional[bool] = ...) -> None: ...

class ChooseResponse(_message.Message):
    __slots__ = ("choice",)
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    choice: _results_pb2.Choice
    def __init__(self, choice: _Optional[_Union[_results_pb2.Choice, _Mapping]] = ...) -> None: ...

class CheckRequest(_message.Message):
    __slots__ = ("text", "scope", "strict", "allow_learned", "where", "min_confidence")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_LEARNED_FIELD_NUMBER: _ClassVar[int]
    WHERE_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    text: str
    scope: Scope
    strict: bool
    allow_learned: bool
    where: str
    min_confidence: float
    def __init__(self, text: _Optional[str] = ..., scope: _Optional[_Union[Scope, _Mapping]] = ..., strict: _Optional[bool] = ..., allow_learned: _Optional[bool] = ..., where: _Optional[str] = ..., min_confidence: _Optional[float] = ...) -> None: ...

class CheckResponse(_message.Message):
    __slots__ = ("claims", "non_claims", "summary")
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    NON_CLAIMS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    claims: _containers.RepeatedCompositeFieldContainer[_results_pb2.CheckedClaim]
    non_claims: _containers.RepeatedCompositeFieldContainer[_results_pb2.NonClaim]
    summary: _results_pb2.CheckSummary
    def __init__(self, claims: _Optional[_Iterable[_Union[_results_pb2.CheckedClaim, _Mapping]]] = ..., non_claims: _Optional[_Iterable[_Union[_results_pb2.NonClaim, _Mapping]]] = ..., summary: _Optional[_Union[_results_pb2.CheckSummary, _Mapping]] = ...) -> None: ...

class FindRequest(_message.Message):
    __slots__ = ("question", "scope", "limit", "offset", "strict", "allow_learned", "where")
    QUESTION_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    STRICT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_LEARNED_FIELD_NUMBER: _ClassVar[int]
    WHERE_FIELD_NUMBER: _ClassVar[int]
    question: str
    scope: Scope
    limit: int
    offset: int
    strict: bool
    allow_learned: bool
    where: str
    def __init__(self, question: _Optional[str] = ..., scope: _Optional[_Union[Scope, _Mapping]] = ..., limit: _Optional[int] = ..., offset: _Optional[int] = ..., strict: _Optional[bool] = ..., allow_learned: _Optional[bool] = ..., where: _Optional[str] = ...) -> None: ...

class FindResponse(_message.Message):
    __slots__ = ("matches", "evidence")
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[_results_pb2.Match]
    evidence: _containers.RepeatedCompositeFieldContainer[_results_pb2.Evidence]
    def __init__(self, matches: _Optional[_Iterable[_Union[_results_pb2.Match, _Mapping]]] = ..., evidence: _Optional[_Iterable[_Union[_results_pb2.Evidence, _Mapping]]] = ...) -> None: ...

class ListConflictsRequest(_message.Message):
    __slots__ = ("source", "exceptions", "limit", "offset", "allow_learned")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    EXCEPTIONS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    ALLOW_LEARNED_FIELD_NUMBER: _ClassVar[int]
    source: str
    exceptions: bool
    limit: int
    offset: int
    allow_learned: bool
    def __init__(self, source: _Optional[str] = ..., exceptions: _Optional[bool] = ..., limit: _Optional[int] = ..., offset: _Optional[int] = ..., allow_learned: _Optional[bool] = ...) -> None: ...

class ListConflictsResponse(_message.Message):
    __slots__ = ("conflicts",)
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    conflicts: _containers.RepeatedCompositeFieldContainer[_results_pb2.Conflict]
    def __init__(self, conflicts: _Optional[_Iterable[_Union[_results_pb2.Conflict, _Mapping]]] = ...) -> None: ...

class SplitRequest(_message.Message):
    __slots__ = ("text", "short")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SHORT_FIELD_NUMBER: _ClassVar[int]
    text: str
    short: bool
    def __init__(self, text: _Optional[str] = ..., short: _Optional[bool] = ...) -> None: ...

class SplitResponse(_message.Message):
    __slots__ = ("clauses",)
    CLAUSES_FIELD_NUMBER: _ClassVar[int]
    clauses: _containers.RepeatedCompositeFieldContainer[_results_pb2.Clause]
    def __init__(self, clauses: _Optional[_Iterable[_Union[_results_pb2.Clause, _Mapping]]] = ...) -> None: ...

class AnalyzeRequest(_message.Message):
    __slots__ = ("sentence",)
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    sentence: str
    def __init__(self, sentence: _Optional[str] = ...) -> None: ...

class AnalyzeResponse(_message.Message):
    __slots__ = ("analysis",)
    ANALYSIS_FIELD_NUMBER: _ClassVar[int]
    analysis: _results_pb2.Analysis
    def __init__(self, analysis: _Optional[_Union[_results_pb2.Analysis, _Mapping]] = ...) -> None: ...

class ListSourcesRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListSourcesResponse(_message.Message):
    __slots__ = ("sources", "next_page_token")
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    sources: _containers.RepeatedCompositeFieldContainer[_results_pb2.Source]
    next_page_token: str
    def __init__(self, sources: _Optional[_Iterable[_Union[_results_pb2.Source, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class GetStatsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetStatsResponse(_message.Message):
    __slots__ = ("stats",)
    STATS_FIELD_NUMBER: _ClassVar[int]
    stats: _results_pb2.Stats
    def __init__(self, stats: _Optional[_Union[_results_pb2.Stats, _Mapping]] = ...) -> None: ...

class AddRequest(_message.Message):
    __slots__ = ("texts", "source", "title", "request_id", "record_id", "metadata")
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RECORD_ID_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.RepeatedScalarFieldContainer[str]
    source: str
    title: str
    request_id: str
    record_id: str
    metadata: str
    def __init__(self, texts: _Optional[_Iterable[str]] = ..., source: _Optional[str] = ..., title: _Optional[str] = ..., request_id: _Optional[str] = ..., record_id: _Optional[str] = ..., metadata: _Optional[str] = ...) -> None: ...

class AddResponse(_message.Message):
    __slots__ = ("report",)
    REPORT_FIELD_NUMBER: _ClassVar[int]
    report: _results_pb2.Report
    def __init__(self, report: _Optional[_Union[_results_pb2.Report, _Mapping]] = ...) -> None: ...

class LoadOptions(_message.Message):
    __slots__ = ("layout", "format", "column", "source", "replace", "keep_missing")
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    KEEP_MISSING_FIELD_NUMBER: _ClassVar[int]
    layout: str
    format: str
    column: str
    source: str
    replace: bool
    keep_missing: bool
    def __init__(self, layout: _Optional[str] = ..., format: _Optional[str] = ..., column: _Optional[str] = ..., source: _Optional[str] = ..., replace: _Optional[bool] = ..., keep_missing: _Optional[bool] = ...) -> None: ...

class LoadRequest(_message.Message):
    __slots__ = ("options", "name", "data", "last", "directory")
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    DIRECTORY_FIELD_NUMBER: _ClassVar[int]
    options: LoadOptions
    name: str
    data: bytes
    last: bool
    directory: str
    def __init__(self, options: _Optional[_Union[LoadOptions, _Mapping]] = ..., name: _Optional[str] = ..., data: _Optional[bytes] = ..., last: _Optional[bool] = ..., directory: _Optional[str] = ...) -> None: ...

class LoadProgress(_message.Message):
    __slots__ = ("bytes_read", "sentences")
    BYTES_READ_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    bytes_read: int
    sentences: int
    def __init__(self, bytes_read: _Optional[int] = ..., sentences: _Optional[int] = ...) -> None: ...

class LoadResponse(_message.Message):
    __slots__ = ("progress", "acknowledged", "report")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    ACKNOWLEDGED_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    progress: LoadProgress
    acknowledged: int
    report: _results_pb2.Report
    def __init__(self, progress: _Optional[_Union[LoadProgress, _Mapping]] = ..., acknowledged: _Optional[int] = ..., report: _Optional[_Union[_results_pb2.Report, _Mapping]] = ...) -> None: ...

class RemoveRequest(_message.Message):
    __slots__ = ("source", "request_id", "record_id")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RECORD_ID_FIELD_NUMBER: _ClassVar[int]
    source: str
    request_id: str
    record_id: str
    def __init__(self, source: _Optional[str] = ..., request_id: _Optional[str] = ..., record_id: _Optional[str] = ...) -> None: ...

class RemoveResponse(_message.Message):
    __slots__ = ("source",)
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    source: _results_pb2.Source
    def __init__(self, source: _Optional[_Union[_results_pb2.Source, _Mapping]] = ...) -> None: ...

class DeactivateRequest(_message.Message):
    __slots__ = ("sources",)
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    sources: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, sources: _Optional[_Iterable[str]] = ...) -> None: ...

class DeactivateResponse(_message.Message):
    __slots__ = ("report",)
    REPORT_FIELD_NUMBER: _ClassVar[int]
    report: _results_pb2.Report
    def __init__(self, report: _Optional[_Union[_results_pb2.Report, _Mapping]] = ...) -> None: ...
