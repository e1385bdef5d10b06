"""A LlamaIndex evaluator that checks a response against its source nodes."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any, override

from llama_index.core.base.response.schema import Response
from llama_index.core.evaluation import BaseEvaluator, EvaluationResult
from llama_index.core.prompts.mixin import PromptDictType
from llama_index.core.schema import BaseNode, NodeWithScore
from pydantic import Field, InstanceOf

from entails.integrations.passages import build_passage
from entails_api.interface import Reasoner
from entails_api.results import CheckedClaim, CheckResult, ClaimStatus

type Context = str | BaseNode | NodeWithScore


class GroundingResult(EvaluationResult):
    check: InstanceOf[CheckResult] = Field(default_factory=CheckResult, exclude=True)
    """The claims, with their spans, proofs and citations."""


class GroundingEvaluator(BaseEvaluator):
    """Passes a response if its contexts verify every claim. The score is the share of verified claims.

    Only the contexts are searched, not the sources stored in `reasoner`.
    """

    def __init__(
        self,
        reasoner: Reasoner,
        *,
        strict: bool = False,
        allow_learned: bool = True,
        min_confidence: float | None = None,
    ) -> None:
        self._check = partial(
            reasoner.check,
            sources=(),
            strict=strict,
            allow_learned=allow_learned,
            min_confidence=min_confidence,
        )

    @override
    async def aevaluate(
        self,
        query: str | None = None,
        response: str | None = None,
        contexts: Sequence[Context] | None = None,
        **kwargs: Any,
    ) -> GroundingResult:
        return await asyncio.to_thread(self._evaluate_text, query, response, contexts or ())

    @override
    def evaluate_response(
        self, query: str | None = None, response: Response | None = None, **kwargs: Any
    ) -> GroundingResult:
        """Pass the nodes and not only their text, so that citations carry their ids and metadata."""
        text, nodes = (response.response, response.source_nodes) if response else (None, [])
        return self._evaluate_text(query, text, nodes)

    @override
    async def aevaluate_response(
        self, query: str | None = None, response: Response | None = None, **kwargs: Any
    ) -> GroundingResult:
        return await asyncio.to_thread(self.evaluate_response, query, response)

    def _evaluate_text(
        self, query: str | None, text: str | None, contexts: Sequence[Context]
    ) -> GroundingResult:
        if not text or not text.strip():
            return GroundingResult(
                query=query, passing=False, invalid_result=True, invalid_reason="the response is empty"
            )
        passages = [
            build_passage(item, None, {})
            if isinstance(item, str)
            else build_passage(item.get_content(), item.node_id, item.metadata)
            for item in contexts
        ]
        result = self._check(text, passages)
        failures = [_describe_failure(claim) for claim in result if claim.status is not ClaimStatus.VERIFIED]
        return GroundingResult(
            query=query,
            response=text,
            contexts=[passage["text"] for passage in passages],
            passing=result.passed,
            score=result.supported_share,
            feedback="\n".join([f"{result.verified_count} of {len(result)} claims are verified.", *failures]),
            check=result,
        )

    @override
    def _get_prompts(self) -> PromptDictType:
        return {}

    @override
    def _update_prompts(self, prompts_dict: PromptDictType) -> None:
        """This evaluator has no prompts."""


def _describe_failure(claim: CheckedClaim) -> str:
    words = ", ".join(f'"{span.text}"' for span in claim.unsupported_spans)
    return f"{claim.status}: {claim.text}" + (f" ({words})" if words else "")
