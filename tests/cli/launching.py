"""The `entails` command as a real process, for the tests of the command, the gateway and the page."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from entails import KnowledgeBase
from entails_api.errors import DeadlineExceeded

ENTAILS = (sys.executable, "-m", "entails_cli")
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CORPUS = EXAMPLES / "corpus"


def build_environment(**variables):
    return {
        name: value for name, value in os.environ.items() if name not in list_setting_variables()
    } | variables


def list_setting_variables():
    """The variables of the developer's own shell that would steer the command."""
    names = ("KB", "SERVER", "MODEL", "TOKEN", "READ_TOKEN", "TOKEN_FILE", "TLS", "LEARNED", "DEBUG")
    return [*(f"ENTAILS_{name}" for name in names), "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"]


@contextmanager
def run_server(*arguments, **variables):
    """Runs `entails serve` on free ports, and yields its addresses."""
    command = [*ENTAILS, "serve", "--port", "0", "--workers", "1", "--log-level", "error", "--json"]
    command += map(str, arguments)
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=build_environment(**variables)) as server:
        try:
            ready = server.stdout.readline()
            assert ready, "the server did not start"
            yield json.loads(ready)
        finally:
            server.terminate()


def load_interrupted(kb_directory, file):
    """Write `file`, and leave its source incomplete by cancelling the load."""
    file.write_text("".join(f"Pump {number} leaks.\n" for number in range(5)))
    with (
        KnowledgeBase(kb_directory, workers=1, cancelled=lambda: True) as kb,
        pytest.raises(DeadlineExceeded),
    ):
        kb.load(file)
