import io
import json
import sys
from typing import NamedTuple

import pytest

from cli.launching import CORPUS, list_setting_variables
from entails import KnowledgeBase
from entails_cli.main import run_command


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def entails(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    for name in list_setting_variables():
        monkeypatch.delenv(name, raising=False)

    def run_entails(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        status = run_command([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run_entails


@pytest.fixture
def in_colour(entails, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture(scope="session")
def example_kb(tmp_path_factory):
    directory = tmp_path_factory.mktemp("command") / "example.kb"
    with KnowledgeBase(directory) as kb:
        kb.load(CORPUS)
    return directory
