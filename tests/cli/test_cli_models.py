"""download, the learned step's options, and train --grammar."""

from pathlib import Path

import pytest

from cli.launching import CORPUS, run_server
from entails_client import connect

PREMISE = "Employees are entitled to twenty days of paid vacation per year."
PARAPHRASE = "Employees get twenty days of paid vacation each year"


def test_download_prints_the_directory_of_each_model(entails):
    everything, parser_only = (
        entails("download", *flags, "--json").json for flags in ((), ("--no-learned",))
    )
    assert set() < set(parser_only) < set(everything)
    assert all(Path(path).exists() for path in everything)


def test_a_learned_step_is_shown_with_its_confidence_and_can_be_disabled(entails):
    out = entails("ask", PARAPHRASE, "-p", PREMISE).out
    assert "Proof by a learned step" in out
    assert "learned, confidence 0." in out
    assert entails("ask", PARAPHRASE, "-p", PREMISE, "--no-learned").out.startswith("unknown")


def test_allow_learned_reaches_a_server(client):
    assert client.ask(PARAPHRASE, PREMISE).proofs[0].basis == "learned"
    assert client.ask(PARAPHRASE, PREMISE, allow_learned=False).verdict == "unknown"
    assert client.check(PARAPHRASE, PREMISE).passed
    assert not client.check(PARAPHRASE, PREMISE, allow_learned=False).passed


@pytest.fixture
def unusable_classifier_directory(tmp_path):
    """A path below a file, so that any attempt to load or fetch a classifier fails without network access."""
    (tmp_path / "file").touch()
    return str(tmp_path / "file" / "classifiers")


def test_a_server_without_the_learned_step_needs_no_classifier(unusable_classifier_directory):
    server = run_server("--no-learned", ENTAILS_CLASSIFIERS=unusable_classifier_directory)
    with server as addresses, connect(addresses["grpc"]) as client:
        assert client.ask(PARAPHRASE, PREMISE).verdict == "unknown"
        assert not client.check(PARAPHRASE, PREMISE).passed


def test_a_server_that_cannot_fetch_a_model_does_not_start(
    entails, unusable_classifier_directory, monkeypatch
):
    monkeypatch.setenv("ENTAILS_CLASSIFIERS", unusable_classifier_directory)
    outcome = entails("serve", "--port", 0, "--log-level", "error")
    assert outcome.status == 5
    assert "--no-learned" in outcome.err


def test_a_trained_grammar_is_reported_and_used(entails):
    arguments = ("train", "--grammar", CORPUS / "animals.txt", "-o", "grammar.json.gz")
    assert "missing rules in" in entails(*arguments, "--compare", CORPUS / "staff-policy.md").out
    assert entails(*arguments, "--rounds", 3).status == 2

    entails("add", "Rex barks.", "--kb", "kb")
    outcome = entails("ask", "Rex barks", "--kb", "kb", "--grammar-file", "grammar.json.gz")
    assert outcome.out.startswith("true")
    assert "reading its sentences again" in outcome.err
