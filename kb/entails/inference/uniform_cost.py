"""Uniform-cost search (Dijkstra, 1959)."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count


def search_uniform_cost[State](
    starts: Iterable[tuple[float, State]],
    successors: Callable[[State], Iterable[tuple[float, State]]],
    is_goal: Callable[[State], bool],
    limit: float,
) -> Iterator[tuple[float, State]]:
    """Yield the goal states that cost no more than `limit`, cheapest first.

    No edge costs less than nothing, so a state is popped only after every cheaper one. Ties go to the state
    that was made first, which makes the order repeatable.
    """
    order = count()
    frontier = sorted((cost, next(order), state) for cost, state in starts if cost <= limit)
    while frontier:
        cost, _, state = heappop(frontier)
        if is_goal(state):
            yield cost, state
            continue
        for step, successor in successors(state):
            if cost + step <= limit:
                heappush(frontier, (cost + step, next(order), successor))
