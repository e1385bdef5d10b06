"""Figures, baselines and reports, from a real knowledge base through each interface."""

import json
from functools import partial

import pytest

from entails import KnowledgeBase
from entails.evidence.calibration import compute_calibration_error
from entails.tasks.evaluate import Case, Question, Rate, Suite, evaluate, write_predictions, write_report
from entails.tasks.evaluate.report import compute_precision_recall
from entails_api.errors import InvalidInput, LimitExceeded

CATS = ("All cats have tails.",)
CASES = (
    Case(CATS, "All cats have tails.", "true", "right", 1),
    Case(CATS, "No cats have tails.", "false", "right", 2),
    Case(CATS, "Some lorries are green.", "not-true", "right", 3),
    Case(CATS, "Some cats have tails.", "unknown", "mislabelled", 4),
    Case(CATS, "Some <b>lorries</b> are red.", "true", "mislabelled", 5),
)
SUITE = Suite("cats & <dogs>", CASES)


@pytest.fixture(scope="module")
def evaluation():
    return evaluate(SUITE, KnowledgeBase(), allow_learned=False)


def test_wilson_interval():
    assert str(Rate(81, 263)) == "30.8 (25.5-36.6)"  # Newcombe's example, Statistics in Medicine 1998
    assert (Rate(0, 20).low, Rate(0, 20).high) == pytest.approx((0, 0.1611), abs=1e-4)
    assert (Rate(0, 0).value, str(Rate(0, 0))) == (None, "-")


def test_calibration_error():
    assert compute_calibration_error([0.75] * 4, [True, True, True, False]) == 0
    assert compute_calibration_error([1.0, 1.0, 0.2, 0.2], [True, False, False, False]) == pytest.approx(0.35)


def test_figures(evaluation):
    figures = evaluation.figures
    assert figures["accuracy"] == Rate(3, 5)
    assert figures["precision"] == figures["recall"] == Rate(2, 3)
    assert figures["true-precision"] == figures["true-recall"] == Rate(1, 2)
    assert evaluation.confusion["true"] == {"true": 1, "false": 0, "unknown": 1, "conflict": 0}
    assert evaluation.by_tag["mislabelled"]["accuracy"] == Rate(0, 2)
    assert [miss.line for miss in evaluation.misses] == [4, 5]
    assert evaluation.baselines["lookup"] == Rate(4, 5)
    assert evaluation.baselines["search alone"] == Rate(3, 5)
    assert compute_precision_recall(evaluation.predictions)[-1] == (1, 2 / 5)


def test_a_case_with_premises_is_asked_of_them_alone(reasoner):
    reasoner.add("Some lorries are green.")
    stored = Suite("stored", (CASES[2], Case((), "Some lorries are green.", "true")))
    assert [p.predicted for p in evaluate(stored, reasoner).predictions] == ["unknown", "true"]
    assert [p.predicted for p in evaluate(stored, reasoner, with_stored=True).predictions] == ["true", "true"]


def test_questions_against_a_server(client):
    client.add(["Cats eat mice.", "Horses eat hay."])
    questions = (
        Question("What do horses eat?", ("mice", "hay"), 1),
        Question("Zorbs are", ("flim", "flam"), 0),
    )
    evaluation = evaluate(Suite("farm", questions=questions), client, workers=2)
    assert evaluation.predictions[0].predicted == "hay"
    assert evaluation.baselines["BM25"] == evaluation.baselines["search alone"] == Rate(1.5, 2)


def test_processes_give_the_same_predictions(evaluation):
    seen = []
    suite = Suite("many", CASES * 160)
    reopen = partial(KnowledgeBase, None)
    many = evaluate(
        suite,
        reopen(),
        allow_learned=False,
        workers=2,
        reopen=reopen,
        progress=lambda *done: seen.append(done),
    )
    assert [p.predicted for p in many.predictions] == [p.predicted for p in evaluation.predictions] * 160
    assert seen[-1] == (800, 800)


def test_a_refused_case_names_its_line():
    with pytest.raises(LimitExceeded, match="line 9: the claim has"):
        evaluate(Suite("long", (CASES[0], Case(CATS, "a " * 900, "true", line=9))), KnowledgeBase())


def test_predictions_and_summary_are_json(evaluation, tmp_path):
    write_predictions(evaluation, tmp_path / "out.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [row["predicted"] for row in rows] == ["true", "false", "unknown", "true", "unknown"]
    miss = json.loads(json.dumps(evaluation.summary()))["misses"][0]
    assert miss["answer"]["proofs"][0]["premises"][0]["text"] == CATS[0]


def test_the_report_is_one_file_in_which_text_stays_text(evaluation, tmp_path):
    write_report([evaluation], tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("<svg") == 2
    assert "&lt;b&gt;lorries" in page and "<dogs>" not in page
    assert "src=" not in page and "href=" not in page
    with pytest.raises(InvalidInput, match="cannot write"):
        write_report([evaluation], tmp_path / "missing" / "report.html")
