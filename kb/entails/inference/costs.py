"""What each mutation costs: θ[mutation, polarity, truth state] × distance (Angeli and Manning, 2014)."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

from entails.inference.edits import Edit
from entails.inference.mutations import Mutation
from entails.tables import read_table
from entails_api.results import Basis

_ROWS = read_table("inference/costs")
_INITIAL_COSTS = {mutation: float(cost) for mutation, cost, *_ in _ROWS}
BASES = {Mutation(mutation): Basis(basis) for mutation, _, basis, *_ in _ROWS}
DISPLAY_NAMES = {mutation: shown[0] if shown else mutation for mutation, _, _, *shown in _ROWS}


def format_feature_name(mutation: str, is_downward: bool, proves_claim: bool) -> str:
    """Return the key of a weight in a model file."""
    return f"{mutation}/{'down' if is_downward else 'up'}/{'kept' if proves_claim else 'negated'}"


_SETTINGS = list(product(BASES, (False, True), (True, False)))
INITIAL_WEIGHTS = {
    format_feature_name(mutation, down, kept): _INITIAL_COSTS[mutation] for mutation, down, kept in _SETTINGS
}


@dataclass(frozen=True)
class Costs:
    weights: dict[str, float] = field(default_factory=INITIAL_WEIGHTS.copy)
    threshold: float = 3.0
    """The highest cost of a proof that gives a verdict."""

    @cached_property
    def table(self) -> dict[tuple[Mutation, bool, bool], float]:
        """The weights by mutation, downward polarity and kept truth."""
        return {setting: self.weights[format_feature_name(*setting)] for setting in _SETTINGS}

    def compute_cost(self, edits: Iterable[Edit], proves_claim: bool) -> float:
        table = self.table
        return sum([table[edit.mutation, edit.is_downward, proves_claim] * edit.distance for edit in edits])
