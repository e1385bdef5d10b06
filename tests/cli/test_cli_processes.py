"""What needs a real process: a server, pipes, a terminal, completion."""

import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from cli.launching import ENTAILS, build_environment, run_server

TOKEN = "a-token-for-tests"


@pytest.fixture(scope="module")
def server(example_kb):
    with run_server(ENTAILS_KB=str(example_kb), ENTAILS_READ_ONLY="1", ENTAILS_TOKEN=TOKEN) as addresses:
        yield addresses["grpc"]


@pytest.fixture
def remote(entails, server, monkeypatch):
    monkeypatch.setenv("ENTAILS_SERVER", server)
    monkeypatch.setenv("ENTAILS_TOKEN", TOKEN)


def start_command(server, *arguments, **streams):
    variables = build_environment(ENTAILS_SERVER=server, ENTAILS_TOKEN=TOKEN, TERM="dumb")
    return subprocess.Popen([*ENTAILS, *arguments], env=variables, **streams)


@pytest.mark.parametrize(
    "arguments",
    [
        ("ask", "Penguins fly"),
        ("ask", "Moles dig", "--from", "moles.txt"),
        ("check", "Otters eat crustaceans and have wings."),
        ("find", "What do otters eat?"),
        ("split", "Otters, which swim, eat crabs."),
        ("analyze", "No cats bark"),
        ("conflicts",),
        ("sources",),
    ],
    ids=lambda arguments: arguments[0],
)
def test_server_output_equals_embedded_output(entails, remote, example_kb, arguments):
    Path("moles.txt").write_text("Ants march.\nMoles dig tunnels.\n")
    over_grpc = entails(*arguments)
    assert over_grpc.status == 0
    assert over_grpc == entails(*arguments, "--kb", example_kb)  # The flag overrides ENTAILS_SERVER.


def test_tokens_and_read_only(entails, server):
    Path("token").write_text(f"{TOKEN}\n")
    assert entails("stats", "--server", server).status == 6
    assert entails("stats", "--server", server, "--token-file", "token").status == 0
    refused = entails("add", "Pigs fly.", "--server", server, "--token-file", "token")
    assert (refused.status, refused.err) == (6, "entails: the server is read-only\n")


def test_a_piped_claim_is_answered_before_the_next_and_ctrl_c_is_quiet(server):
    with start_command(server, "ask", stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as ask:
        ask.stdin.write(b"Penguins fly\n")
        assert ask.stdout.readline().startswith(b"false")
        ask.send_signal(signal.SIGINT)
        assert (ask.wait(), ask.stderr.read()) == (130, b"")


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_reader_that_leaves_is_not_taken_for_a_verdict(server, flags):
    with start_command(server, "ask", "Birds fly", *flags, stdout=PIPE, stderr=PIPE) as ask:
        ask.stdout.close()
        assert (ask.wait(), ask.stderr.read()) == (141, b"")


def test_the_prompt(server):
    keyboard, terminal = pty.openpty()
    lines = ("Pigs whistle", ":assume Pigs whistle.", "Pigs whistle", ":wat", ":forget", "Pigs whistle")
    with start_command(server, "ask", stdin=terminal, stdout=PIPE, stderr=PIPE, text=True) as ask:
        os.write(keyboard, "\n".join((*lines, "What do penguins eat?", "\x04")).encode())
        out, err = ask.communicate()
    os.close(keyboard)
    os.close(terminal)
    assert re.findall(r"(\w+) +Pigs whistle\n", out) == ["unknown", "true", "unknown"]
    assert "1. fish" in out
    assert "there is no :wat" in err
    assert ask.returncode == 0


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from entails_cli.main import run_command; run_command(['--help']); print(*sys.modules)"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    modules = set(printed.splitlines()[-1].split())
    assert "click" in modules
    assert not modules & {"entails", "entails_client", "rich", "grpc", "numpy", "msgspec", "asyncio"}


def test_completion(entails):
    assert "_ENTAILS_COMPLETE=zsh_complete" in entails("completion", "zsh").out
    typed = build_environment(
        _ENTAILS_COMPLETE="bash_complete", COMP_WORDS="entails ask --expect f", COMP_CWORD="3"
    )
    assert subprocess.run(ENTAILS, env=typed, capture_output=True, text=True).stdout == "plain,false\n"
