"""A bounded cache that threads share without a lock."""

from collections.abc import Hashable


class Cache[Value]:
    """A two-generation cache: when the young generation reaches half of `capacity`, the old one
    is evicted.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity // 2
        self._weight = 0
        self._young: dict[Hashable, tuple[Value, int]] = {}
        self._old: dict[Hashable, tuple[Value, int]] = {}

    def get(self, key: Hashable) -> Value | None:
        """Return the value for `key` and promote it to the young generation, or None."""
        if entry := self._young.get(key):
            return entry[0]
        if entry := self._old.get(key):
            return self.put(key, *entry)
        return None

    def put(self, key: Hashable, value: Value, weight: int) -> Value:
        if self._weight + weight > self._capacity:
            self._young, self._old, self._weight = {}, self._young, 0
        self._young[key] = value, weight
        self._weight += weight
        return value
