"""Bad input gets one line and a status, and hostile text stays text."""

import csv
import io
import json
import socket
from pathlib import Path

import pytest

from cli.launching import CORPUS
from entails_cli.output import write_tsv

HOSTILE = "[bold red]Cats[/] :smile: \x1b]0;title\x07 \x9b2J \u202eeat mice."


def assert_one_line(outcome, status, words):
    assert (outcome.status, outcome.out) == (status, "")
    assert outcome.err.startswith("entails: ")
    assert outcome.err.count("\n") == 1
    assert words in outcome.err


@pytest.mark.parametrize(
    "arguments",
    [
        ("ask", "Birds fly"),
        ("check", "Birds fly."),
        ("find", "What flies?"),
        ("choose", "What flies?", "birds", "stones"),
        ("split", "Birds fly."),
        ("analyze", "Birds fly"),
        ("remove", "notes"),
        ("export", "out.jsonl"),
        ("backup", "copy.kb"),
        *((verb,) for verb in ("conflicts", "sources", "stats", "reindex", "serve")),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_missing_knowledge_base_is_an_error_and_is_not_made(entails, arguments):
    assert_one_line(entails(*arguments, "--kb", "typo.kb"), 2, "no knowledge base at typo.kb")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("ask", "Birds fly"), "--kb DIR"),
        (("ask", " ", "-p", "Birds fly."), "empty"),
        (("ask", "-p", "Birds fly."), "no claim"),
        (("ask", "birds " * 200, "-p", "Birds fly."), "limit"),
        (("ask", "Birds fly", "--from", "gone.txt"), "gone.txt"),
        (("ask", "Birds fly", "--kb", "a", "--server", "localhost:1"), "not both"),
        (("ask", "Birds fly", "--server", "no address"), "HOST:PORT"),
        (("ask", "Birds fly", "--expect", "yes"), "'yes'"),
        (("check", "my draft.md", "-p", "Birds fly."), "no file is named"),
        (("check", ".", "-p", "Birds fly."), "directory"),
        (("load", "gone.txt", "--kb", "new.kb"), "gone.txt"),
        (("eval", "gone.jsonl"), "gone.jsonl"),
        (("aks",), "aks"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_bad_usage(entails, arguments, words):
    assert_one_line(entails(*arguments), 2, words)
    assert not list(Path().iterdir())


def test_a_directory_that_is_no_knowledge_base_is_unchanged(entails):
    Path("holiday.txt").write_text("Birds fly.")
    outcome = entails("stats", "--kb", ".")
    assert_one_line(outcome, outcome.status or -1, "knowledge base")
    assert list(Path().iterdir()) == [Path("holiday.txt")]


@pytest.mark.parametrize("verb", ["ask", "check"])
def test_input_that_is_not_text(entails, verb):
    assert_one_line(
        entails(verb, "-p", "Birds fly.", stdin=b"\xff" + bytes(range(32)) * 2 + bytes(40)), 2, "UTF-8"
    )


def test_a_port_in_use_and_a_server_that_is_not_there(entails):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        assert_one_line(entails("stats", "--server", f"127.0.0.1:{port}"), 5, "no server")
        held.listen()
        assert_one_line(entails("serve", "--port", 0, "--http", port, "--log-level", "error"), 5, "in use")


def test_text_is_never_markup_or_an_escape_code(entails):
    source = Path("[red]\x1b[2J.txt")
    source.write_text(f"{HOSTILE}\n")
    for arguments in (
        ("load", source),
        ("sources",),
        ("ask", HOSTILE, "--expect", "conflict"),
        ("ask", HOSTILE, "--json"),
        ("check", source),
        ("split", source),
        ("analyze", HOSTILE),
        ("remove", source),
    ):
        _, out, err = entails(*arguments, "--kb", "kb")
        assert out
        assert not set(out + err) & set("\x1b\x07\x9b\u202e"), arguments
    assert "[bold red]Cats[/] :smile: \\x1b]0;title" in entails("ask", HOSTILE, "-p", HOSTILE).out
    assert json.loads(entails("ask", HOSTILE, "-p", HOSTILE, "--json").out)["claim"] == HOSTILE


def test_no_cell_of_a_tsv_is_a_formula(capsys):
    write_tsv("abcdefg", [["=1+1", " @SUM(A1)", "-2+3", "\t+1", 'x\t"=1"\n=2', "a-b", -1]])
    _, row = csv.reader(io.StringIO(capsys.readouterr().out), dialect="excel-tab")
    assert row == ["'=1+1", "' @SUM(A1)", "'-2+3", "' +1", 'x "=1" =2', "a-b", "-1"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("ask", "Penguins", "fly"), "in quotes"),
        (("ask", CORPUS / "animals.txt"), "entails check"),
        (("ask", "Birds fly", "-p", CORPUS / "animals.txt"), "--from"),
        (("add", CORPUS / "animals.txt"), "entails load"),
        (("add", "Cats", "purr"), "in quotes"),
        (("remove", "otters.md"), f"did you mean {CORPUS / 'otters.md'}?"),
        (("check", CORPUS), f"entails: {CORPUS}: Is a directory"),
    ],
)
def test_a_common_mistake_is_rejected_with_its_remedy(entails, example_kb, arguments, advice):
    outcome = entails(*arguments, "--kb", example_kb)
    assert outcome.status == 2
    assert advice in outcome.err


@pytest.mark.parametrize(
    ("claim", "verb"), [("What do otters eat?", "find"), ("Bees sleep. Owls knit.", "check")]
)
def test_what_is_no_claim_is_pointed_to_its_verb(entails, example_kb, monkeypatch, claim, verb):
    monkeypatch.setenv("HOME", str(example_kb.parent))
    outcome = entails("ask", claim, f"--kb=~/{example_kb.name}", "--expect", "Unknown")
    assert outcome.status == 0
    assert f"`entails {verb}`" in outcome.out
