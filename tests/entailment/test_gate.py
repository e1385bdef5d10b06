"""Fitting, storing and evaluating a gate, on synthetic features."""

from importlib.resources import files

import numpy as np
import pytest
from msgspec.structs import replace

from entails.evidence.forest import Forest, Tree
from entails.evidence.gate import Stage
from entails.evidence.model import Model, get_default_model
from entails.training.gate import PairExample, fit_gates


@pytest.fixture(scope="module")
def model():
    """A model whose screen is fitted to the exclusive or of two features."""
    untrained = Model.load(str(files("entails.evidence") / "hand_set.json"))
    examples = [
        PairExample(
            {"first": first, "second": second}, "true" if (first > 0.5) != (second > 0.5) else "false"
        )
        for first, second in np.random.default_rng(0).random((600, 2)).tolist()
    ]
    return fit_gates(untrained, examples)


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ({"first": 0.9, "second": 0.1}, "true"),
        ({"first": 0.1, "second": 0.9}, "true"),
        ({"first": 0.9, "second": 0.9}, "false"),
    ],
)
def test_a_gate_learns_an_interaction(model, features, expected):
    assert getattr(model.get_gate(Stage.SCREEN).predict_distribution(features), expected) > 0.8


def test_further_training_keeps_the_forest_and_moves_the_network(model):
    features = {"first": 0.9, "second": 0.1}
    retrained = fit_gates(model, [PairExample(features, "unknown")] * 200)
    before, after = (trained.get_gate(Stage.SCREEN) for trained in (model, retrained))
    assert after.forest == before.forest is not None
    assert before.predict_distribution(features).unknown < 0.5 < after.predict_distribution(features).unknown


def test_a_model_file_without_forests_opens(tmp_path):
    shipped = get_default_model()
    gates = {stage: replace(gate, forest=None) for stage, gate in shipped.gates.items()}
    path = tmp_path / "model.json"
    replace(shipped, gates=gates).save(path)
    text = path.read_text()
    assert ',\n      "forest": null' in text
    path.write_text(text.replace(',\n      "forest": null', ""))
    assert Model.load(path).gates == gates


def test_a_forest_sums_the_leaves_that_the_features_reach():
    trees = [Tree([0], [0.5], [1, 0, 0, 0, 2, 0]), Tree([1], [0.0], [0, 0, 4, 8, 0, 0])]
    forest = Forest(["first", "second"], trees)
    assert forest.compute_scores({"first": 0.5}).tolist() == [1, 0, 4]
    assert forest.compute_scores({"first": 0.6, "second": 1}).tolist() == [8, 2, 0]


@pytest.mark.parametrize("trees", [[], [Tree([1], [0.5], [0] * 6)], [Tree([0], [0.5], [0] * 5)]])
def test_a_malformed_forest_is_refused(trees):
    with pytest.raises(ValueError, match="complete trees"):
        Forest(["first"], trees)
