"""A Model Context Protocol server over a knowledge base or a client, on the official SDK.

Results are compact, because a language model reads them: a verdict with its citations, not the proof's steps.
No tool takes a file path, so a client cannot read the host's files through the server.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel

from entails_api.errors import EntailsError
from entails_api.interface import Reasoner
from entails_api.results import Answer, Premise

type Scalar = str | bool | int | float

_INSTRUCTIONS = (
    "Verifies claims against English text and cites the sentences. `unknown` and `unsupported` mean that the "
    "text does not decide the claim: never report them as true or as false. Given `passages`, only those are "
    "searched; otherwise the stored sources are."
)
_READ_ONLY = ToolAnnotations(read_only_hint=True, open_world_hint=False)


class Passage(BaseModel):
    """A text that holds for one call. Citations return its id and metadata."""

    text: str
    id: str = ""
    title: str = ""
    metadata: dict[str, Scalar] = {}


def create_server(reasoner: Reasoner, *, writable: bool = False) -> MCPServer[Any]:
    """Return a server with the tools ask, check, find and sources; with `writable`, also add and remove."""
    server: MCPServer[Any] = MCPServer(
        "entails", instructions=_INSTRUCTIONS, version=version("entails"), log_level="WARNING"
    )
    _register_query_tools(server, reasoner)
    if writable:
        _register_write_tools(server, reasoner)
    return server


def serve_stdio(reasoner: Reasoner, writable: bool = False) -> None:
    """Serve on standard input and output until the client disconnects."""
    create_server(reasoner, writable=writable).run("stdio")


def _register_query_tools(server: MCPServer[Any], reasoner: Reasoner) -> None:
    @server.tool("ask", annotations=_READ_ONLY)
    def ask_claim(
        claim: str,
        passages: list[str | Passage] | None = None,
        sources: list[str] | None = None,
        where: dict[str, Scalar] | None = None,
        strict: bool = False,
    ) -> dict[str, Any]:
        """Decide one claim or yes/no question: true, false, unknown or conflict, with the cited sentences.

        `sources` names the stored sources to search. `where` filters by metadata. `strict` admits only logic.
        """
        with _convert_errors():
            return _serialize_answer(
                reasoner.ask(claim, *_build_scope(passages, sources), strict, where=where)
            )

    @server.tool("check", annotations=_READ_ONLY)
    def check_text(
        text: str,
        passages: list[str | Passage] | None = None,
        sources: list[str] | None = None,
        where: dict[str, Scalar] | None = None,
        strict: bool = False,
    ) -> dict[str, Any]:
        """Check every claim of a text, such as a draft answer: verified, refuted or unsupported."""
        with _convert_errors():
            result = reasoner.check(text, *_build_scope(passages, sources), strict, where=where)
        return {
            "passed": result.passed,
            "supported_share": round(result.supported_share, 3),
            "claims": [
                {"status": claim.status.value, "start": claim.start, "end": claim.end}
                | _serialize_answer(claim.answer)
                | {"unsupported": [span.text for span in claim.unsupported_spans]}
                for claim in result
            ],
            "non_claims": [{"text": part.text, "reason": part.reason} for part in result.non_claims],
        }

    @server.tool("find", annotations=_READ_ONLY)
    def find_answers(
        question: str,
        passages: list[str | Passage] | None = None,
        sources: list[str] | None = None,
        where: dict[str, Scalar] | None = None,
        strict: bool = False,
        limit: int = 5,
    ) -> dict[str, Any]:
        """Answer a who, what, which, when, where, why or how question with verified phrases of the text."""
        with _convert_errors():
            matches = reasoner.find(
                question, *_build_scope(passages, sources), limit=limit, strict=strict, where=where
            )
        return {
            "answers": [{"text": match.text} | _serialize_answer(match.answer) for match in matches],
            "nearest_evidence": [_serialize_premise(evidence.premise) for evidence in matches.evidence],
        }

    @server.tool("sources", annotations=_READ_ONLY)
    def list_sources() -> dict[str, Any]:
        """List the stored sources, with the number of sentences in each."""
        with _convert_errors():
            return {"sources": [{"name": s.name, "sentences": s.sentences} for s in reasoner.sources()]}


def _register_write_tools(server: MCPServer[Any], reasoner: Reasoner) -> None:
    @server.tool("add", annotations=ToolAnnotations(destructive_hint=False, open_world_hint=False))
    def add_text(text: str, source: str = "added", title: str = "") -> dict[str, Any]:
        """Append a text to a stored source, as one document."""
        with _convert_errors():
            report = reasoner.add(text, source, title=title)
        return {
            "sentences": report.sentences,
            "skipped": [{"line": skipped.line, "reason": skipped.reason} for skipped in report.skipped],
        }

    @server.tool("remove", annotations=ToolAnnotations(destructive_hint=True, open_world_hint=False))
    def remove_source(source: str) -> dict[str, Any]:
        """Delete a stored source and all its sentences."""
        with _convert_errors():
            removed = reasoner.remove(source)
        return {"name": removed.name, "sentences": removed.sentences}


@contextmanager
def _convert_errors() -> Iterator[None]:
    """Re-raise as `ToolError`, whose message the SDK passes to the client."""
    try:
        yield
    except EntailsError as error:
        raise ToolError(str(error)) from error


def _build_scope(
    passages: Sequence[str | Passage] | None, sources: Sequence[str] | None
) -> tuple[list[Any], Sequence[str] | None]:
    """Return the `premises` and `sources` arguments. Given passages, only named sources are searched too."""
    if passages is None:
        return [], sources
    return [
        {"text": item} if isinstance(item, str) else item.model_dump() for item in passages
    ], sources or ()


def _serialize_answer(answer: Answer) -> dict[str, Any]:
    fields: dict[str, Any] = {"claim": answer.claim, "verdict": answer.verdict.value}
    if not answer.proofs:
        nearest = answer.candidates or [evidence.premise for evidence in answer.evidence]
        return fields | {
            "reason": answer.error or answer.stop_reason.value,
            "unsupported": list(answer.unsupported),
            "nearest_evidence": list(map(_serialize_premise, nearest)),
        }
    proofs = [
        {
            "verdict": proof.verdict.value,
            "basis": proof.basis.value,
            "citations": list(map(_serialize_premise, proof.premises)),
        }
        for proof in answer.proofs
    ]
    return fields | {"confidence": round(answer.confidence, 3), "proofs": proofs}


def _serialize_premise(premise: Premise) -> dict[str, Any]:
    optional_fields = {
        name: value
        for name in ("id", "title", "headings", "lead_in", "row", "column", "metadata")
        if (value := getattr(premise, name))
    }
    return {"text": premise.text, "source": premise.source, premise.unit: premise.line} | optional_fields
