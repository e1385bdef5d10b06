"""The join table against what the relations mean for sets."""

from itertools import combinations, product

import pytest

from entails.logic.relations import Polarity, Relation, join_relations, project_relation

UNIVERSE = frozenset(range(5))
SETS = [frozenset(members) for size in range(1, 5) for members in combinations(UNIVERSE, size)]


def compute_set_relation(x, y):
    if x <= y or y <= x:
        return Relation.EQUIVALENT if x == y else Relation.FORWARD if x < y else Relation.REVERSE
    apart, exhaustive = not x & y, x | y == UNIVERSE
    if apart:
        return Relation.NEGATION if exhaustive else Relation.ALTERNATION
    return Relation.COVER if exhaustive else Relation.INDEPENDENT


def test_join_is_the_one_relation_that_sets_allow():
    possible = {}
    for x, y, z in product(SETS, repeat=3):
        possible.setdefault((compute_set_relation(x, y), compute_set_relation(y, z)), set()).add(
            compute_set_relation(x, z)
        )
    assert len(possible) == 49
    for (first, second), outcomes in possible.items():
        assert join_relations(first, second) == (
            outcomes.pop() if len(outcomes) == 1 else Relation.INDEPENDENT
        )


@pytest.mark.parametrize(
    ("polarity", "expected"),
    [
        (Polarity.UP, Relation.FORWARD),
        (Polarity.DOWN, Relation.REVERSE),
        (Polarity.FLAT, Relation.INDEPENDENT),
    ],
)
def test_projection(polarity, expected):
    assert project_relation(Relation.FORWARD, polarity) == expected
    assert project_relation(Relation.EQUIVALENT, polarity) == Relation.EQUIVALENT
