"""Each method of the service as a call on the knowledge base: messages in, messages out."""

import tempfile
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from entails import KnowledgeBase
from entails_api import limits
from entails_api.convert import decode_mapping, to_fields
from entails_api.errors import InvalidInput
from entails_api.interface import NamedFile, Progress
from entails_api.passages import Passage
from entails_api.results import Source
from entails_api.rpcs import RPCS
from entails_api.v1 import reasoner_pb2 as pb
from entails_server.workers.messages import Spooled, Work

_DEFAULT_PAGE_SIZE = 1_000
type _Fields = dict[str, Any]


def handle_work(kb: KnowledgeBase, work: Work, progress: Progress, allow_learned: bool) -> list[bytes]:
    """Return the serialized response to each request. A false `allow_learned` overrides the requests'."""
    rpc = RPCS[work.method]
    if rpc.name == "Load":
        responses = [_handle_load(kb, msgspec.msgpack.decode(work.requests[0], type=Spooled), progress)]
    else:
        requests: list[Any] = [rpc.request.FromString(request) for request in work.requests]
        if not allow_learned:
            _disable_learned_step(requests[0])
        if rpc.name == "Ask":
            answers = _ask_claims(kb, [request.claim for request in requests], requests[0])
            responses = [{"answer": answer} for answer in answers]
        else:
            responses = [_HANDLERS[rpc.name](kb, requests[0])]
    return [rpc.response(**fields).SerializeToString() for fields in responses]


def _disable_learned_step(request: Any) -> None:
    options = request.options if isinstance(request, pb.AskRequest | pb.AskManyRequest) else request
    if "allow_learned" in options.DESCRIPTOR.fields_by_name:
        options.allow_learned = False


def _get_set_fields(message: Any, *names: str) -> _Fields:
    """Return the optional fields that are set, so that the knowledge base's defaults apply to the rest."""
    return {name: getattr(message, name) for name in names if message.HasField(name)}


def _get_proof_options(message: pb.AskOptions | pb.CheckRequest | pb.FindRequest, *names: str) -> _Fields:
    options = {"strict": message.strict, "where": decode_mapping(message.where, "where")}
    return options | _get_set_fields(message, "allow_learned", *names)


@contextmanager
def _open_scope(scope: pb.Scope) -> Iterator[_Fields]:
    if scope.premises_only and scope.sources:
        raise InvalidInput("a scope cannot set both sources and premises_only")
    premises: list[str | Passage | NamedFile] = [
        *scope.premises,
        *(Passage(each.text, each.id, each.title, decode_mapping(each.metadata)) for each in scope.passages),
    ]
    with ExitStack() as stack:
        if scope.files:
            directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            for index, file in enumerate(scope.files):
                path = directory / str(index)
                path.write_bytes(file.data)
                premises.append(NamedFile(file.name, str(path)))
        yield {"premises": premises, "sources": [] if scope.premises_only else list(scope.sources) or None}


def _ask_claims(
    kb: KnowledgeBase, claims: list[str], request: pb.AskRequest | pb.AskManyRequest
) -> list[_Fields]:
    options = _get_proof_options(request.options, "budget", "min_confidence")
    options["nearest_evidence"] = request.options.nearest_evidence
    with _open_scope(request.scope) as scope:
        return list(map(to_fields, kb.ask_many(claims, **scope, **options)))


def _handle_ask_many(kb: KnowledgeBase, request: pb.AskManyRequest) -> _Fields:
    return {"answers": _ask_claims(kb, list(request.claims), request)}


def _handle_choose(kb: KnowledgeBase, request: pb.ChooseRequest) -> _Fields:
    options = _get_set_fields(request, "allow_learned")
    with _open_scope(request.scope) as scope:
        return {"choice": to_fields(kb.choose(request.question, list(request.options), **scope, **options))}


def _handle_check(kb: KnowledgeBase, request: pb.CheckRequest) -> _Fields:
    with _open_scope(request.scope) as scope:
        result = kb.check(request.text, **scope, **_get_proof_options(request, "min_confidence"))
    return {
        "claims": list(map(to_fields, result)),
        "non_claims": list(map(to_fields, result.non_claims)),
        "summary": to_fields(result.summary),
    }


def _handle_find(kb: KnowledgeBase, request: pb.FindRequest) -> _Fields:
    with _open_scope(request.scope) as scope:
        result = kb.find(
            request.question, offset=request.offset, **scope, **_get_proof_options(request, "limit")
        )
    return {"matches": list(map(to_fields, result)), "evidence": list(map(to_fields, result.evidence))}


def _handle_list_conflicts(kb: KnowledgeBase, request: pb.ListConflictsRequest) -> _Fields:
    options = _get_set_fields(request, "source", "limit", "allow_learned")
    conflicts = kb.conflicts(exceptions=request.exceptions, offset=request.offset, **options)
    return {"conflicts": list(map(to_fields, conflicts))}


def _handle_split(kb: KnowledgeBase, request: pb.SplitRequest) -> _Fields:
    return {"clauses": list(map(to_fields, kb.split(request.text, short=request.short)))}


def _handle_analyze(kb: KnowledgeBase, request: pb.AnalyzeRequest) -> _Fields:
    return {"analysis": to_fields(kb.analyze(request.sentence))}


def _handle_list_sources(kb: KnowledgeBase, request: pb.ListSourcesRequest) -> _Fields:
    if request.page_size < 0:
        raise InvalidInput("page_size cannot be negative")
    # The token is the last name returned, so a write between two pages repeats and hides no other source.
    sources = sorted(kb.sources(), key=lambda source: source.name)
    start = bisect_right(sources, request.page_token, key=lambda s: s.name) if request.page_token else 0
    end = start + min(request.page_size or _DEFAULT_PAGE_SIZE, limits.PAGE_SOURCES)
    return {
        "sources": list(map(to_fields, sources[start:end])),
        "next_page_token": sources[end - 1].name if end < len(sources) else "",
    }


def _handle_get_stats(kb: KnowledgeBase, request: pb.GetStatsRequest) -> _Fields:
    return {"stats": to_fields(kb.stats())}


def _handle_add(kb: KnowledgeBase, request: pb.AddRequest) -> _Fields:
    report = kb.add(
        list(request.texts),
        title=request.title,
        record_id=request.record_id,
        metadata=decode_mapping(request.metadata),
        request_id=request.request_id,
        **_get_set_fields(request, "source"),
    )
    return {"report": to_fields(report)}


def _handle_remove(kb: KnowledgeBase, request: pb.RemoveRequest) -> _Fields:
    record_id = request.record_id if request.HasField("record_id") else None
    if request.request_id:
        return {"source": to_fields(_remove_once(kb, request.source, record_id, request.request_id))}
    return {"source": to_fields(kb.remove(request.source, record_id=record_id))}


@lru_cache(maxsize=10_000)
def _remove_once(kb: KnowledgeBase, source: str, record_id: str | None, _request_id: str) -> Source:
    return kb.remove(source, record_id=record_id)


def _handle_deactivate(kb: KnowledgeBase, request: pb.DeactivateRequest) -> _Fields:
    return {"report": to_fields(kb.deactivate(list(request.sources)))}


def _handle_load(kb: KnowledgeBase, spooled: Spooled, progress: Progress) -> _Fields:
    options = pb.LoadOptions.FromString(spooled.options)
    report = kb.load(
        [NamedFile(*file) for file in spooled.files],
        progress=progress,
        replace=options.replace,
        keep_missing=options.keep_missing,
        **_get_set_fields(options, "layout", "format", "column", "source"),
    )
    return {"acknowledged": len(spooled.files), "report": to_fields(report)}


_HANDLERS: dict[str, Callable[[KnowledgeBase, Any], _Fields]] = {
    "AskMany": _handle_ask_many,
    "Choose": _handle_choose,
    "Check": _handle_check,
    "Find": _handle_find,
    "ListConflicts": _handle_list_conflicts,
    "Split": _handle_split,
    "Analyze": _handle_analyze,
    "ListSources": _handle_list_sources,
    "GetStats": _handle_get_stats,
    "Add": _handle_add,
    "Remove": _handle_remove,
    "Deactivate": _handle_deactivate,
}
