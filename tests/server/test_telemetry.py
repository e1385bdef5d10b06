"""The log never holds the server up, and a bug's report keeps users' text out."""

import subprocess
import sys

from entails_server.telemetry import describe_fault
from servers import TIMEOUT_SECONDS

FLOOD = """
from entails_server.telemetry import log
for _ in range(20_000):
    log("call")
print("not blocked", flush=True)
input()
log("last")
"""


def test_lines_that_nobody_reads_are_dropped_and_counted():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", FLOOD], bufsize=0, **pipes) as process:
        assert process.stdout.readline() == b"not blocked\n"
        early = process.stderr.read(1 << 24)
        _, late = process.communicate(b"\n", timeout=TIMEOUT_SECONDS)
    *calls, last = (early + late).splitlines()
    assert f'"lines_dropped":{20_000 - len(calls)}'.encode() in last


def test_a_fault_is_described_without_its_message_unless_asked():
    try:
        {}["zanzi" + "bar"]
    except KeyError as error:
        quiet, full = describe_fault(error, with_text=False), describe_fault(error, with_text=True)
    assert quiet["exception"] == "KeyError"
    assert __file__ in quiet["stack"][-1]
    assert "zanzibar" not in str(quiet)
    assert "zanzibar" in full["message"]
