"""The methods of `Reasoner` in terms of the service's messages, independent of the transport.

The asyncio client, the blocking client and the server's own sessions all run these coroutines.
"""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike, fspath
from typing import Any

from google.protobuf.message import Message

from entails_api import limits
from entails_api.convert import encode_mapping, from_message
from entails_api.errors import InvalidInput, LimitExceeded, NotFound
from entails_api.inputs import InputFile, list_inputs
from entails_api.interface import Given, Texts
from entails_api.passages import Passage, Scalar, Where, normalize_premises, validate_metadata, validate_where
from entails_api.results import (
    Analysis,
    Answer,
    CheckedClaim,
    CheckResult,
    Choice,
    Clause,
    Conflict,
    Evidence,
    FindResult,
    Match,
    NonClaim,
    Report,
    Source,
    Stats,
)
from entails_api.rpcs import RPCS, Rpc


class RemoteReasoner(ABC):
    @abstractmethod
    async def _send_request(self, rpc: Rpc, request: bytes) -> bytes:
        """Send `request` and return the serialized response, or raise an `EntailsError`."""

    async def _call_rpc(self, name: str, /, **fields: Any) -> Any:
        rpc = RPCS[name]
        request = build_request(rpc, **fields).SerializeToString()
        if len(request) > limits.REQUEST_BYTES:
            raise _create_size_error()
        return rpc.response.FromString(await self._send_request(rpc, request))

    async def add(
        self,
        texts: Texts,
        source: str = "added",
        *,
        title: str = "",
        record_id: str = "",
        metadata: Mapping[str, Scalar] | None = None,
    ) -> Report:
        """Append one document to `source`. With `record_id`, it replaces the record of that id."""
        reply = await self._call_rpc(
            "Add",
            texts=_to_list(texts),
            source=_get_source_name(source),
            title=title,
            record_id=record_id,
            metadata=encode_mapping(validate_metadata(metadata)),
            request_id=_generate_request_id(),
        )
        return from_message(Report, reply.report)

    async def sources(self) -> list[Source]:
        """Return every source, sorted by name."""
        sources: list[Source] = []
        token = ""
        while True:
            page = await self._call_rpc("ListSources", page_size=limits.PAGE_SOURCES, page_token=token)
            sources += (from_message(Source, source) for source in page.sources)
            if not (token := page.next_page_token):
                return sources

    async def remove(self, source: str | PathLike[str], *, record_id: str | None = None) -> Source:
        """Remove `source`, or only its record `record_id`, and return the counts removed."""
        reply = await self._call_rpc(
            "Remove", source=_get_source_name(source), record_id=record_id, request_id=_generate_request_id()
        )
        return from_message(Source, reply.source)

    async def deactivate(self, sources: Texts) -> Report:
        """Mark `sources` as missing: they stay stored, and prove nothing until they are loaded again."""
        reply = await self._call_rpc("Deactivate", sources=list(map(_get_source_name, _to_list(sources))))
        return from_message(Report, reply.report)

    async def stats(self) -> Stats:
        """Count what is stored."""
        return from_message(Stats, (await self._call_rpc("GetStats")).stats)

    async def ask(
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
        """Return the verdict on `claim`. `premises` hold for this call only."""
        limits.check_claim(claim)
        limits.check_batch([claim], budget, min_confidence)
        options = _build_options(
            strict,
            allow_learned,
            where,
            budget=budget,
            min_confidence=min_confidence,
            nearest_evidence=nearest_evidence,
        )
        scope = _build_scope(premises, sources)
        reply = await self._call_rpc("Ask", claim=claim, scope=scope, options=options)
        return from_message(Answer, reply.answer)

    async def ask_many(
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
    ) -> list[Answer]:
        """Return an answer for each claim, in order. An invalid claim gets one with `error` set."""
        claims = _to_list(claims)
        limits.check_batch(claims, budget, min_confidence)
        # An invalid claim is not sent: its size or encoding could fail the whole request.
        errors = list(map(limits.get_claim_error, claims))
        valid_claims = [claim for claim, error in zip(claims, errors, strict=True) if not error]
        options = _build_options(
            strict,
            allow_learned,
            where,
            budget=budget,
            min_confidence=min_confidence,
            nearest_evidence=nearest_evidence,
        )
        scope = _build_scope(premises, sources)
        reply = await self._call_rpc("AskMany", claims=valid_claims, scope=scope, options=options)
        answers = iter(reply.answers)
        return [
            Answer.from_error(claim, error) if error else from_message(Answer, next(answers))
            for claim, error in zip(claims, errors, strict=True)
        ]

    async def split(self, text: str, *, short: bool = False) -> list[Clause]:
        """Return the atomic clauses that `text` entails."""
        reply = await self._call_rpc("Split", text=text, short=short)
        return [from_message(Clause, clause) for clause in reply.clauses]

    async def analyze(self, sentence: str) -> Analysis:
        """Return the polarity and sense of each word of `sentence`, and its predicates."""
        return from_message(Analysis, (await self._call_rpc("Analyze", sentence=sentence)).analysis)

    async def choose(
        self,
        question: str,
        options: Sequence[str],
        premises: Given = (),
        sources: Texts | None = None,
        *,
        allow_learned: bool = True,
    ) -> Choice:
        """Answer a multiple-choice question."""
        scope = _build_scope(premises, sources)
        reply = await self._call_rpc(
            "Choose", question=question, options=_to_list(options), scope=scope, allow_learned=allow_learned
        )
        return from_message(Choice, reply.choice)

    async def check(
        self,
        text: str,
        premises: Given = (),
        sources: Texts | None = None,
        strict: bool = False,
        *,
        allow_learned: bool = True,
        where: Where | None = None,
        min_confidence: float | None = None,
    ) -> CheckResult:
        """Return the verdict on each atomic claim of `text`."""
        options = _build_options(strict, allow_learned, where, min_confidence=min_confidence)
        reply = await self._call_rpc("Check", text=text, scope=_build_scope(premises, sources), **options)
        return CheckResult(
            (from_message(CheckedClaim, claim) for claim in reply.claims),
            (from_message(NonClaim, part) for part in reply.non_claims),
        )

    async def find(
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
    ) -> FindResult:
        """Return the proved answers to an open question, best first."""
        options = _build_options(strict, allow_learned, where, limit=limit, offset=offset)
        scope = _build_scope(premises, sources)
        reply = await self._call_rpc("Find", question=question, scope=scope, **options)
        return FindResult(
            (from_message(Match, match) for match in reply.matches),
            (from_message(Evidence, evidence) for evidence in reply.evidence),
        )

    async def conflicts(
        self,
        source: str | None = None,
        *,
        exceptions: bool = False,
        limit: int | None = None,
        offset: int = 0,
        allow_learned: bool = True,
    ) -> list[Conflict]:
        """Return the pairs of stored sentences that contradict each other."""
        reply = await self._call_rpc(
            "ListConflicts",
            source=_get_source_name(source),
            exceptions=exceptions,
            limit=limit,
            offset=offset,
            allow_learned=allow_learned,
        )
        return [from_message(Conflict, conflict) for conflict in reply.conflicts]


def build_request(rpc: Rpc, /, **fields: Any) -> Message:
    try:
        return rpc.request(**fields)
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"the arguments of {rpc.name} cannot be sent: {error}") from None


def _to_list(items: Any) -> list[Any]:
    if isinstance(items, bytes):
        raise InvalidInput("text must be a string, not bytes")
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _get_source_name(source: Any) -> Any:
    """Return the source name for `source`. A loaded file is named by its path."""
    return fspath(source) if isinstance(source, PathLike) else source


def _generate_request_id() -> str:
    return uuid.uuid4().hex


def _create_size_error() -> LimitExceeded:
    megabytes = limits.REQUEST_BYTES >> 20
    return LimitExceeded(f"the call is over the limit of {megabytes} MiB; use `load` for large texts")


def _build_options(strict: bool, allow_learned: bool, where: Where | None, **others: Any) -> dict[str, Any]:
    encoded_filter = encode_mapping(validate_where(where))
    return {"strict": strict, "allow_learned": allow_learned, "where": encoded_filter, **others}


def _build_scope(premises: Given, sources: Texts | None) -> dict[str, Any]:
    given = normalize_premises(premises)
    paths = [item for item in given if not isinstance(item, Passage)]
    names = None if sources is None else list(map(_get_source_name, _to_list(sources)))
    return {
        "passages": [
            {"text": item.text, "id": item.id, "title": item.title, "metadata": encode_mapping(item.metadata)}
            for item in given
            if isinstance(item, Passage)
        ],
        "files": [_read_file(file) for file in list_inputs(paths).files],
        "sources": names,
        "premises_only": names == [],
    }


def _read_file(file: InputFile) -> dict[str, Any]:
    assert file.path is not None  # Only the string "-" is standard input, and a string premise is text.
    try:
        with file.path.open("rb") as stream:
            data = stream.read(limits.REQUEST_BYTES + 1)
    except OSError as error:
        raise NotFound(f"cannot read {file.name!r}: {error.strerror}") from None
    if len(data) > limits.REQUEST_BYTES:
        raise _create_size_error()
    return {"name": file.name, "data": data}
