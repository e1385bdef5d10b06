"""Real servers on loopback, for tests to start, watch and stop."""

import json
import os
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection

from prometheus_client.parser import text_string_to_metric_families

TIMEOUT_SECONDS = 120
"""Seconds after which a test gives up on what should have come long before."""

_MAIN = """
import json, sys
from entails_server import Options, serve
serve(Options(**json.loads(sys.argv[1])), lambda addresses: print(json.dumps(addresses), flush=True))
"""


def wait_until(condition):
    """Wait for the condition's first true value."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


class Server:
    """A server in a process of its own. The keywords are those of `entails_server.Options`."""

    def __init__(self, env=(), **options):
        options = {"port": 0, "metrics_port": 0, "workers": 1, **options}
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-c", _MAIN, json.dumps(options, default=os.fspath)],
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**os.environ, **dict(env)},
        )
        with self.process.stdout as output:
            line = output.readline()
        assert line, f"the server did not start:\n{self.log}"
        self.address, self.http_address, self.metrics_address = json.loads(line)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(TIMEOUT_SECONDS)
        finally:
            self.process.kill()
            self._log.close()

    @property
    def log(self):
        with open(self._log.name, encoding="utf-8") as file:  # noqa: PTH123
            return file.read()

    def get_events(self, name):
        whole_lines = self.log.split("\n")[:-1]
        entries = (json.loads(line) for line in whole_lines if line.startswith("{"))
        return [entry for entry in entries if entry["event"] == name]

    def get_worker_pids(self, pool="query"):
        """The process ids of the live workers."""
        dead = {entry["pid"] for entry in self.get_events("worker died")}
        return [
            e["pid"] for e in self.get_events("worker started") if e["pool"] == pool and e["pid"] not in dead
        ]

    def get_metric(self, name, **labels):
        connection = HTTPConnection(self.metrics_address, timeout=TIMEOUT_SECONDS)
        connection.request("GET", "/metrics")
        families = text_string_to_metric_families(connection.getresponse().read().decode())
        connection.close()
        samples = (sample for family in families for sample in family.samples)
        return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())
