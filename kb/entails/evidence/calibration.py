"""Calibration metrics for predicted probabilities (Naeini, Cooper and Hauskrecht, AAAI 2015)."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

BIN_COUNT = 10


class Bin(NamedTuple):
    probability: float
    """The mean of the probabilities that fell in the bin."""
    frequency: float
    """How often their claims were true."""
    size: int


def compute_reliability_bins(probabilities: Iterable[float], truths: Iterable[bool]) -> list[Bin]:
    """Return the non-empty bins among ten of equal width."""
    bins = defaultdict(list)
    for probability, truth in zip(probabilities, truths, strict=True):
        bins[min(int(probability * BIN_COUNT), BIN_COUNT - 1)].append((probability, truth))
    return [
        Bin(fmean(p for p, _ in members), fmean(t for _, t in members), len(members))
        for _, members in sorted(bins.items())
    ]


def compute_calibration_error(probabilities: Iterable[float], truths: Iterable[bool]) -> float:
    """The expected calibration error: the mean gap between a bin's probability and its frequency."""
    bins = compute_reliability_bins(probabilities, truths)
    return sum(b.size * abs(b.probability - b.frequency) for b in bins) / max(1, sum(b.size for b in bins))
