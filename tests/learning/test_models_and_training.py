"""Model files, the evaluation function, and learning from labelled claims."""

from pathlib import Path

import pytest

from entails import KnowledgeBase
from entails.evidence.examples import Case, Question, Suite
from entails.evidence.model import Model, get_default_model
from entails.tasks.evaluate import evaluate, read_suite
from entails.training import fitting, train
from entails_api.errors import InvalidInput, NotFound


def ask(claim, *premises, **options):
    return KnowledgeBase().ask(claim, premises, **options)


def test_model_round_trips_through_a_file(tmp_path):
    get_default_model().save(tmp_path / "model.json")
    assert Model.load(tmp_path / "model.json") == get_default_model()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "has format 2"),
        ('"edge_costs": {', '"edge_costs": {"synonym/up/kept": -1,', "edge_costs"),
        ('"evidence"', '"evidense"', "evidense"),
        ("{", "", "not a model"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, old, new, message):
    path = tmp_path / "model.json"
    get_default_model().save(path)
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(InvalidInput, match=message):
        Model.load(path)
    with pytest.raises(NotFound):
        Model.load(tmp_path / "none.json")


def test_min_confidence_moves_the_threshold():
    proved = ask("Carnivores eat animals.", "The cat ate a mouse.")
    assert 0.5 < proved.probability == proved.confidence < 1
    for change, verdict in ((-0.001, "true"), (0.001, "unknown")):
        answer = ask(
            "Carnivores eat animals.", "The cat ate a mouse.", min_confidence=proved.confidence + change
        )
        assert answer.verdict == verdict


def test_a_refuted_claim_is_improbable():
    answer = ask("Cobras have legs.", "No snakes have legs.")
    assert answer.verdict == "false" and answer.probability < 0.5


def test_without_evidence_all_claims_are_alike():
    claims = ["A cup is for drinking tea.", "Xq zzv 17 ringtone", "Cats purr."]
    [probability] = {answer.probability for answer in KnowledgeBase().ask_many(claims)}
    assert probability < 0.5


def test_what_raises_and_lowers_the_score_of_evidence():
    def score_premise(premise):
        return ask("Doctors buy cheap cars in winter.", premise).evidence[0].score

    synonym, unrelated = (
        score_premise("Doctors purchase cheap cars."),
        score_premise("Doctors paint cheap cars."),
    )
    assert score_premise("Doctors buy cheap cars.") > synonym > unrelated
    assert score_premise("Doctors do not purchase cheap cars.") < synonym
    assert score_premise("Doctors purchase expensive cars.") < synonym


def test_the_alignment_is_shown():
    [evidence] = ask("Doctors buy cheap cars in winter.", "Physicians buy expensive cars.").evidence
    assert {(a.claim, a.premise, a.match) for a in evidence.alignment} == {
        ("Doctors", "Physicians", "inexact"),
        ("buy", "buy", "exact"),
        ("cheap", "expensive", "opposite"),
        ("cars", "cars", "exact"),
        ("winter", "", "unaligned"),
    }


def test_the_shipped_costs_let_generics_reach_far_down():
    suite = read_suite(Path(__file__).with_name("inheritance.examples"))
    assert [miss.text for miss in evaluate(suite, KnowledgeBase()).misses] == []


def test_paraphrases():
    suite = read_suite(Path(__file__).with_name("paraphrases.examples"))
    assert [miss.text for miss in evaluate(suite, KnowledgeBase()).misses] == []
    assert (
        ask("You can use a knife to cut.", "Knives are used for cutting.", strict=True).verdict == "unknown"
    )


def test_logistic_regression_finds_the_odds_and_keeps_its_bounds():
    examples = [fitting.Example({"x": 0.0}, n < 1) for n in range(4)]
    examples += [fitting.Example({"x": 1.0}, n < 3) for n in range(4)]
    assert fitting.fit_logistic(examples, {}, 0, {}) == pytest.approx({"bias": -1.099, "x": 2.197}, abs=0.01)
    assert fitting.fit_logistic(examples, {}, 0, fitting.make_sign_bounds(["x"], ["x"])) == {
        "bias": 0,
        "x": 0,
    }


def make_witness_cases(label):
    """Claims that only a witness proves."""
    return tuple(
        Case((f"The {animal} ate a {food}.",), f"{animal.title()}s eat {food}s.", label)
        for animal in ("cat", "horse", "rabbit", "goat", "pig")
        for food in ("carrot", "turnip", "biscuit", "melon", "banana", "pear", "nut")
    )


SOUND = tuple(
    Case((f"All {kind}s sleep.",), f"Some {kind}s sleep.", "true") for kind in ("cat", "dog", "owl")
)


def test_training_raises_the_cost_of_a_misleading_edge():
    stages = []
    suite = Suite("farm", make_witness_cases("unknown") + SOUND)
    training = train([suite], KnowledgeBase(), progress=lambda stage, *_: stages.append(stage))
    [before], [after] = training.before, training.after
    assert len(after.predictions) == len(suite.cases) // 5
    assert (before.figures["accuracy"].value, after.figures["accuracy"].value) == (0, 1)
    assert (
        training.model.costs.weights["witness/up/kept"] > get_default_model().costs.weights["witness/up/kept"]
    )
    assert training.model.choice == get_default_model().choice
    assert "Searching, round 2 of 2" in stages


def test_kept_cases_stay_right():
    keep = Suite("keep", make_witness_cases("true")[:1])
    model = train(
        [Suite("farm", make_witness_cases("unknown"))], KnowledgeBase(), keep=[keep], rounds=1
    ).model
    assert not evaluate(keep, KnowledgeBase(model=model)).misses


def test_questions_train_the_ranking_alone():
    kb = KnowledgeBase()
    kb.add(["Copper conducts heat well.", "Wool is warm."])
    questions = (Question("A good pan is made of", ("wool", "copper"), 1),) * 5
    training = train([Suite("pans", questions=questions)], kb)
    assert training.model.choice != get_default_model().choice
    assert training.model.edge_costs == get_default_model().edge_costs
    assert training.after[0].figures["accuracy"].value == 1
