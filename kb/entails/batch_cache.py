"""Memoization for functions that take a batch of keys."""

from collections.abc import Callable, Hashable, Iterable, Sequence


class BatchCache[Key: Hashable, Value]:
    """A bounded cache for a function that is cheaper to compute on a batch of keys."""

    def __init__(self, compute: Callable[[list[Key]], Iterable[Value]], limit: int) -> None:
        self._compute = compute
        self._limit = limit
        self._values: dict[Key, Value] = {}

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        if len(self._values) > self._limit:
            self._values = {}  # Not cleared: another thread may be reading it.
        values = self._values
        if missing := list({key for key in keys if key not in values}):
            values.update(zip(missing, self._compute(missing), strict=True))
        return [values[key] for key in keys]
