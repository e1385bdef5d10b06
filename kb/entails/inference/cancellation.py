"""Cooperative cancellation: the search polls a callback that the caller supplies."""

from collections.abc import Callable

from entails_api.errors import DeadlineExceeded

type Cancelled = Callable[[], bool] | None


def raise_if_cancelled(cancelled: Cancelled) -> None:
    if cancelled and cancelled():
        raise DeadlineExceeded("the call was cancelled, or its deadline passed, during the search")
