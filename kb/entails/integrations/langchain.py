"""A LangChain runnable that checks a chain's answer against its retrieved documents."""

from collections.abc import Mapping
from typing import Any

from langchain_core.documents import Document
from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable, RunnableLambda

from entails.integrations.passages import build_passage
from entails_api.errors import InvalidInput
from entails_api.interface import Reasoner
from entails_api.results import CheckResult


def create_grounding_checker(
    reasoner: Reasoner,
    *,
    answer_key: str = "answer",
    context_key: str = "context",
    strict: bool = False,
    allow_learned: bool = True,
    min_confidence: float | None = None,
) -> Runnable[Mapping[str, Any], CheckResult]:
    """Return a runnable from `{"answer": ..., "context": [...]}` to the result of `check`.

    The answer is a string or a message, and the context is `Document`s or strings. Only the context is
    searched, not the sources stored in `reasoner`.
    """

    def check_grounding(inputs: Mapping[str, Any]) -> CheckResult:
        if missing_keys := [key for key in (answer_key, context_key) if key not in inputs]:
            raise InvalidInput(f"the input has no key {missing_keys[0]!r}; its keys are {list(inputs)}")
        answer, context = inputs[answer_key], inputs[context_key]
        passages = [
            build_passage(item.page_content, item.id, item.metadata) if isinstance(item, Document) else item
            for item in ([context] if isinstance(context, str | Document) else context)
        ]
        return reasoner.check(
            str(answer.text) if isinstance(answer, BaseMessage) else answer,
            passages,
            (),
            strict,
            allow_learned=allow_learned,
            min_confidence=min_confidence,
        )

    return RunnableLambda(check_grounding, name="entails_check")
