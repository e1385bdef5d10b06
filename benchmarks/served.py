"""A server for a benchmark: the real command, on loopback, for as long as a `with` block lasts."""

import json
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

ENTAILS = Path(sysconfig.get_path("scripts")) / "entails"


class ServerProcess(NamedTuple):
    grpc: str
    http: str | None
    process: psutil.Process
    log: Path

    def list_workers(self, pool: str) -> list[psutil.Process]:
        """The live workers of the "query" or "write" pool."""
        entries = (json.loads(line) for line in self.log.read_text().splitlines() if "worker started" in line)
        started = {entry["pid"] for entry in entries if entry["pool"] == pool}
        return [child for child in self.process.children() if child.pid in started]


@contextmanager
def run_server(kb: Path, *flags: str, executable: Path = ENTAILS) -> Iterator[ServerProcess]:
    command = [executable, "serve", "--kb", kb, "--host", "127.0.0.1", "--port", "0", "--json", *flags]
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            assert process.stdout
            if not (line := process.stdout.readline()):
                sys.exit(f"The server did not start:\n{Path(log.name).read_text()}")
            addresses = json.loads(line)
            yield ServerProcess(
                addresses["grpc"], addresses["http"], psutil.Process(process.pid), Path(log.name)
            )
        finally:
            process.terminate()


def read_claims(data: Path) -> list[str]:
    """The distinct claims of the data directory's `claims/*.jsonl`."""
    lines = (line for file in sorted(data.glob("claims/*.jsonl")) for line in file.read_text().splitlines())
    claims = list(dict.fromkeys(json.loads(line)["claim"] for line in lines))
    return claims or sys.exit(f"{data} has no claims/*.jsonl")
