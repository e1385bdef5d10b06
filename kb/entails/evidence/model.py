"""The learned parameters, stored as one JSON file."""

import math
import re
from functools import cache, cached_property
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from entails.evidence.gate import Gate, Stage
from entails.evidence.linear import logit, sigmoid
from entails.inference.costs import Costs
from entails_api.errors import InvalidInput, NotFound
from entails_api.results import Verdict

FORMAT_VERSION = 1
MAX_FILE_CHARACTERS = 1 << 22
MAX_THRESHOLD_RATIO = 2.0
"""Whatever confidence the caller accepts, a proof costs at most this many times the default threshold."""

_NUMBER_LIST = re.compile(rb"\[\n[-+.,e\d\s]+\]")
"""An indented list of numbers, which is written on one line."""
_Weight = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Probability = Annotated[float, Meta(ge=0.5, le=1)]
_Cost = Annotated[float, Meta(ge=0, le=1e6)]


class Calibration(Struct, frozen=True, forbid_unknown_fields=True):
    """The log odds that a proof's verdict is right are `intercept - slope * cost`."""

    intercept: _Weight
    slope: Annotated[float, Meta(gt=0, le=1e6)]


class Model(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    format: int
    description: str
    default_threshold: _Cost
    """The highest cost of a proof that gives a verdict, unless the caller asks for a confidence."""
    calibration: Calibration
    edge_costs: dict[str, _Cost]
    """An edge that is not named keeps its hand-set cost."""
    evidence: dict[str, _Weight]
    """The evaluation function: the log odds that a premise supports a claim."""
    probability: dict[str, _Weight]
    """The log odds that a claim without a verdict is true, from all its evidence."""
    choice: dict[str, _Weight]
    """The score of an option, before the softmax over a question's options."""
    gates: dict[Stage, Gate] = {}
    """The gates of the learned step. A model without them uses those of the shipped model."""
    learned_thresholds: dict[Verdict, _Probability] = {}
    """The least confidence of a learned `true` and of a learned `false`, with the same default."""

    @cached_property
    def costs(self) -> Costs:
        return Costs(Costs().weights | self.edge_costs, self.default_threshold)

    def compute_confidence(self, cost: float) -> float:
        """Return the probability that a proof of this `cost` gives the correct verdict."""
        return sigmoid(self.calibration.intercept - self.calibration.slope * cost)

    def get_cost_threshold(self, min_confidence: float | None = None) -> float:
        """Return the highest proof cost that gives a verdict; negative if no proof reaches
        `min_confidence`.
        """
        if min_confidence is None:
            return self.default_threshold
        if math.isnan(min_confidence) or not 0 <= min_confidence <= 1:
            raise InvalidInput(f"min_confidence is from 0 to 1, not {min_confidence}")
        cost = (self.calibration.intercept - logit(min_confidence)) / self.calibration.slope
        return min(cost, MAX_THRESHOLD_RATIO * self.default_threshold)

    def get_gate(self, stage: Stage) -> Gate:
        return self.gates.get(stage) or get_default_model().gates[stage]

    def get_learned_threshold(self, verdict: Verdict, min_confidence: float | None = None) -> float:
        """Return the least confidence at which a learned step gives `verdict`. It is never below one half."""
        if min_confidence is not None:
            return max(min_confidence, 0.5)
        return self.learned_thresholds.get(verdict) or get_default_model().learned_thresholds[verdict]

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Model:
        try:
            with Path(path).open(encoding="utf-8-sig") as file:
                model = msgspec.json.decode(file.read(MAX_FILE_CHARACTERS), type=cls)
        except FileNotFoundError:
            raise NotFound(f"there is no model at {path}; `entails train` writes one") from None
        except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
            raise InvalidInput(f"{path} is not a model that `entails train` wrote: {error}") from None
        if model.format != FORMAT_VERSION:
            raise InvalidInput(
                f"{path} has format {model.format}, not {FORMAT_VERSION}; train the model again"
            )
        return model

    def save(self, path: str | PathLike[str]) -> None:
        text = msgspec.json.format(msgspec.json.encode(self))
        try:
            Path(path).write_bytes(_NUMBER_LIST.sub(lambda match: b"".join(match[0].split()), text) + b"\n")
        except OSError as error:
            raise InvalidInput(f"cannot write {path}: {error.strerror}") from None


@cache
def get_default_model() -> Model:
    """The model that ships with the package."""
    return msgspec.json.decode(files(__package__).joinpath("default.json").read_bytes(), type=Model)
