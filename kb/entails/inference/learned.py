"""Learned steps: edges that an entailment classifier proposes for a goal with no symbolic proof."""

import math
from collections.abc import Callable
from typing import NamedTuple

from entails.logic.fact import Node


class LearnedEdge(NamedTuple):
    """The classifier's judgment that some sentences of one document entail a goal."""

    sentences: tuple[int, ...]
    """The ids of the cited sentences, the main one first."""
    document: int
    """The `StoredFact.document` of those sentences."""
    premise_words: str
    claim_words: str
    confidence: float
    """The probability that the entailment holds, above 0 and at most 1."""

    @property
    def cost(self) -> float:
        return abs(math.log(self.confidence))


type Backoff = Callable[[Node], LearnedEdge | None]
"""Return the learned edge that proves a goal, or None."""
