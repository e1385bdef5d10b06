"""One suite for the embedded knowledge base, the blocking client and the asyncio client."""

import dataclasses
import gzip
import inspect
import io
import sys

import pytest

from entails import KnowledgeBase
from entails_api import limits
from entails_api.errors import InvalidInput, LimitExceeded, NotFound
from entails_api.interface import Reasoner
from entails_client import AsyncClient, Client

FACTS = ["The cat ate a mouse.", "All otters eat crustaceans.", "No otters have wings.", "Rex is a dog."]
METHODS = [name for name in vars(Reasoner) if not name.startswith("_")]


def list_parameters(function):
    return [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("kind", [KnowledgeBase, Client, AsyncClient])
def test_every_method_has_the_shared_signature(kind):
    for name in METHODS:
        shared, own = list_parameters(getattr(Reasoner, name)), list_parameters(getattr(kind, name))
        assert [parameter for parameter in own if parameter[0] != "request_id"] == shared, name


def test_a_verdict_cites_its_sentence(reasoner):
    assert reasoner.add(FACTS, source="notes").sentences == 4
    answer = reasoner.ask("No felines ate a rodent")
    assert answer.verdict == "false"
    premise = answer.proofs[0].premises[0]
    assert (premise.text, premise.source, premise.line) == ("The cat ate a mouse.", "notes", 1)
    assert reasoner.ask("Otters play chess").verdict == "unknown"
    with pytest.raises(TypeError):
        bool(answer)


QUERIES = {
    "ask": lambda kb: kb.ask("Rex is an animal"),
    "ask strictly": lambda kb: kb.ask("Carnivores eat animals", strict=True),
    "ask on a budget": lambda kb: kb.ask("Some otters eat animals", budget=1),
    "ask with a least confidence": lambda kb: kb.ask("Carnivores eat animals", min_confidence=1.0),
    "ask with the nearest evidence": lambda kb: kb.ask("Rex is an animal", nearest_evidence=True),
    "ask_many": lambda kb: kb.ask_many(iter(["Rex is an animal", "Otters have wings", "Rex sings"])),
    "split": lambda kb: kb.split("Otters, which live in rivers, eat fish and catch crabs. It rains."),
    "split short": lambda kb: kb.split("The old dog ate a large bone.", short=True),
    "analyze": lambda kb: kb.analyze("No café 🦦 serves every animal"),
    "choose": lambda kb: kb.choose("What do otters eat?", ["rocks", "crustaceans"]),
    "check": lambda kb: kb.check("Otters eat crustaceans and have wings. Rex sings. Do you agree?"),
    "find without a match": lambda kb: [kb.find("What does Rex eat?", strict=True)],
    "find": lambda kb: kb.find("What do otters eat?"),
    "find, second page": lambda kb: [kb.find("What do otters eat?", limit=1, offset=1)],
    "conflicts": lambda kb: kb.conflicts(),
    "conflicts of a source": lambda kb: kb.conflicts("rumours", exceptions=True, limit=1),
    "sources": lambda kb: kb.sources(),
}


def flatten_result(value):
    """Every type and value within a result. A score's last bits may differ from process to process."""
    if dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif isinstance(value, dict):
        parts = value.items()
    elif isinstance(value, list | tuple):
        parts = [*value, *getattr(value, "__dict__", {}).values()]
    else:
        return [type(value).__name__ if isinstance(value, str) else "", value]
    return [type(value).__name__, *(leaf for part in parts for leaf in flatten_result(part))]


def add_facts(kb):
    kb.add(FACTS, source="notes")
    kb.add("Some otters have wings. All otters eat fish.", source="rumours")
    return kb


@pytest.fixture(scope="module")
def expected():
    with add_facts(KnowledgeBase()) as kb:
        yield kb


@pytest.mark.parametrize("name", QUERIES)
def test_every_result_is_the_same_in_every_field(reasoner, expected, name):
    result = QUERIES[name](add_facts(reasoner))
    assert result != []
    assert flatten_result(result) == pytest.approx(flatten_result(QUERIES[name](expected)), abs=1e-5)


def test_a_write_is_seen_at_once_and_a_removal_too(reasoner):
    for _ in range(2):
        reasoner.add("All quolls eat beetles.", "notes")
        assert {a.verdict for a in reasoner.ask_many(["All quolls eat insects"] * 4)} == {"true"}
        assert reasoner.stats().sentences == 1
        assert reasoner.remove("notes").sentences == 1
        assert {a.verdict for a in reasoner.ask_many(["All quolls eat insects"] * 4)} == {"unknown"}
    assert reasoner.sources() == []


def test_premises_hold_for_one_call(reasoner, tmp_path):
    assert reasoner.ask("Rex barks", premises="Rex barks.").verdict == "true"
    assert reasoner.ask("Rex barks").verdict == "unknown"
    file = tmp_path / "notes.md"
    file.write_text("# Pets\n\nRex barks.\n")
    premise = reasoner.ask("Rex barks", premises=["Tom sings.", file]).proofs[0].premises[0]
    assert (premise.source, premise.line, premise.headings) == (str(file), 3, ("Pets",))


def test_sources_limit_where_to_look(reasoner):
    reasoner.add("Rex barks.", "dogs")
    reasoner.add("Tom purrs.", "cats")
    verdicts = [reasoner.ask("Rex barks", sources=s).verdict for s in (None, "dogs", ["cats"], [])]
    assert verdicts == ["true", "true", "unknown", "unknown"]


def test_many_answers_come_in_order(reasoner):
    reasoner.add([f"Pump {number} leaks." for number in range(0, 70, 7)])
    claims = [f"Pump {number} leaks" for number in range(70)]
    answers = reasoner.ask_many(claims)
    assert [answer.claim for answer in answers] == claims
    assert [n for n, answer in enumerate(answers) if answer.verdict == "true"] == list(range(0, 70, 7))
    assert reasoner.ask_many([]) == []
    assert len(reasoner.ask_many("Pump 7 leaks")) == 1


def test_an_invalid_claim_of_a_batch_leaves_the_rest_answered(reasoner):
    claims = ["Rex barks", " ", "a" * (limits.CLAIM_CHARACTERS + 1), "Rex \ud83d", "Rex does not bark"]
    answers = reasoner.ask_many(claims, premises="Rex barks.")
    assert [answer.claim for answer in answers] == claims
    assert [answer.verdict for answer in answers] == ["true", "unknown", "unknown", "unknown", "false"]
    assert [bool(answer.error) for answer in answers] == [False, True, True, True, False]


def test_check_summarizes_its_claims(reasoner):
    result = reasoner.check(
        "Rex barks. Tom purrs. Polly sings. Is that all?", "Rex barks. Tom does not purr."
    )
    assert [claim.status for claim in result] == ["verified", "refuted", "unsupported"]
    assert [part.reason for part in result.non_claims] == ["question"]
    assert (result.supported_share, result.passed) == (pytest.approx(1 / 3), False)
    assert reasoner.check("Rex barks.", "Rex barks.").passed
    assert not reasoner.check("Is that all?", "Rex barks.").passed


def test_files_load_once_and_a_changed_one_replaces_itself(reasoner, tmp_path):
    notes, records = tmp_path / "notes.txt", tmp_path / "records.jsonl.gz"
    notes.write_text("Tom purrs.\nRex barks.\n")
    records.write_bytes(gzip.compress(b'{"text": "Polly talks."}\n{broken\n'))
    progress_events = []
    report = reasoner.load(tmp_path, progress=lambda *now: progress_events.append(now))
    assert [source.name for source in report.sources] == [str(notes), str(records)]
    assert [(skip.source, skip.line) for skip in report.skipped if skip.error] == [(str(records), 2)]
    size = notes.stat().st_size + records.stat().st_size
    assert progress_events[-1] == (size, size, 3)
    premise = reasoner.ask("Rex barks").proofs[0].premises[0]
    assert (premise.source, premise.line) == (str(notes), 2)

    assert reasoner.load(notes).unchanged == (str(notes),)
    notes.write_text("Tom purrs.\n")
    reasoner.load(str(notes))
    assert reasoner.ask("Rex barks").verdict == "unknown"


def test_load_takes_its_options_and_standard_input(reasoner, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a,b\nRex barks.,Tom purrs.\n")))
    assert [source.name for source in reasoner.load("-", format="csv", column="b").sources] == ["stdin"]
    assert [a.verdict for a in reasoner.ask_many(["Rex barks", "Tom purrs"])] == ["unknown", "true"]


BAD_CALLS = {
    "empty claim": (InvalidInput, lambda kb: kb.ask("  ")),
    "no string": (InvalidInput, lambda kb: kb.ask(None)),
    "long claim": (LimitExceeded, lambda kb: kb.ask("a" * (limits.CLAIM_CHARACTERS + 1))),
    "no string among many": (InvalidInput, lambda kb: kb.ask_many(["Rex barks", None])),
    "large batch": (LimitExceeded, lambda kb: kb.ask_many(["Rex barks"] * (limits.BATCH_CLAIMS + 1))),
    "large budget": (LimitExceeded, lambda kb: kb.ask("Rex barks", budget=10**30)),
    "no budget": (InvalidInput, lambda kb: kb.ask("Rex barks", budget=0)),
    "confidence over one": (InvalidInput, lambda kb: kb.ask("Rex barks", min_confidence=95)),
    "half a character": (InvalidInput, lambda kb: kb.add("Rex \ud83d barks.")),
    "unknown source": (NotFound, lambda kb: kb.ask("Rex barks", sources="nowhere")),
    "removal of an unknown source": (NotFound, lambda kb: kb.remove("nowhere")),
    "missing file": (NotFound, lambda kb: kb.load("no/such/file.txt")),
    "unknown layout": (InvalidInput, lambda kb: kb.load(__file__, layout="spiral")),
    "no options": (InvalidInput, lambda kb: kb.choose("What barks?", [])),
    "negative offset": (InvalidInput, lambda kb: kb.find("What barks?", offset=-1)),
}


@pytest.mark.parametrize("name", BAD_CALLS)
def test_bad_input_raises_the_same_class_with_one_line(reasoner, name):
    kind, call = BAD_CALLS[name]
    with pytest.raises(kind) as raised:
        call(reasoner)
    assert type(raised.value) is kind
    assert len(str(raised.value).splitlines()) == 1
