"""Keep knowledge as English text, and ask whether a claim follows from it."""

from typing import TYPE_CHECKING

from entails_api.errors import EntailsError
from entails_api.passages import Passage
from entails_api.results import Answer, Basis, CheckResult, ClaimStatus, FindResult, StopReason, Verdict

if TYPE_CHECKING:
    from entails.knowledge_base import KnowledgeBase

__all__ = [
    "Answer",
    "Basis",
    "CheckResult",
    "ClaimStatus",
    "EntailsError",
    "FindResult",
    "KnowledgeBase",
    "Passage",
    "StopReason",
    "Verdict",
]


def __getattr__(name: str) -> object:
    """Import the engine lazily, since that is slow."""
    if name == "KnowledgeBase":
        from entails.knowledge_base import KnowledgeBase

        return KnowledgeBase
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
