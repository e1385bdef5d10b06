"""Clients of an entails server, with the methods, results and exceptions of the embedded `KnowledgeBase`."""

from entails_api.errors import (
    Busy,
    DeadlineExceeded,
    EntailsError,
    InvalidInput,
    LimitExceeded,
    ModelUnavailable,
    NotFound,
    Overloaded,
    PermissionDenied,
    StoreError,
    Unauthenticated,
    Unavailable,
)
from entails_api.passages import Passage
from entails_api.results import Answer, Basis, CheckResult, ClaimStatus, FindResult, StopReason, Verdict
from entails_client.aio import AsyncClient
from entails_client.blocking import Client

connect = Client
connect_async = AsyncClient

__all__ = [
    "Answer",
    "AsyncClient",
    "Basis",
    "Busy",
    "CheckResult",
    "ClaimStatus",
    "Client",
    "DeadlineExceeded",
    "EntailsError",
    "FindResult",
    "InvalidInput",
    "LimitExceeded",
    "ModelUnavailable",
    "NotFound",
    "Overloaded",
    "Passage",
    "PermissionDenied",
    "StopReason",
    "StoreError",
    "Unauthenticated",
    "Unavailable",
    "Verdict",
    "connect",
    "connect_async",
]
