"""Every verb through the library, gRPC, HTTP and the command, on a small and a large input.

    python benchmarks/verbs.py DATA [--verbs ask check] [--interfaces library grpc]

The knowledge base is made from the first `--sentences` lines of science.txt. Each call gets a fresh input,
and a cell is the median of as many calls as fit in `--seconds` (three at least), after one that is not
timed. The command's times include its start: "command" uses the server, and "command-kb" opens the directory.
"""

import argparse
import itertools
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from entails import KnowledgeBase
from entails_api.interface import Reasoner
from entails_client import connect
from served import ENTAILS, read_claims, run_server

Arguments = dict[str, Any]
Caller = Callable[[str, Arguments], object]
INTERFACES = ("library", "grpc", "http", "command", "command-kb")
TEMPORARY_SOURCE = "scratch"
"""The source that the writing verbs use."""
FEWEST_CALLS, MOST_CALLS = 3, 15
KINDS = ("birds", "plants", "animals", "fish", "insects", "bears", "frogs", "mammals", "snakes", "humans")


class Inputs:
    """For each verb and size, a function that makes the arguments of one more call."""

    def __init__(self, data: Path, directory: Path, kb: Reasoner) -> None:
        self._directory, self._kb = directory, kb
        self._claims = _shuffle_and_cycle(read_claims(data))
        self._sentences = _shuffle_and_cycle((data / "corpora/generics.txt").read_text().splitlines())
        lines = (data / "questions/arc-easy.jsonl").read_text().splitlines()
        questions = sorted((json.loads(line)["question"] for line in lines), key=lambda q: len(q["stem"]))
        short, long = _shuffle_and_cycle(questions[:100]), _shuffle_and_cycle(questions[-100:])
        by_length = sorted(itertools.islice(self._sentences, 10_000), key=len)
        longest = _shuffle_and_cycle([sentence for sentence in by_length if len(sentence) < 1_000][-100:])
        kinds = itertools.cycle(KINDS)
        self.cases: dict[tuple[str, str], Callable[[], Arguments]] = {
            ("ask", "1 claim"): lambda: {"claim": next(self._claims)},
            ("ask", "100 premises"): lambda: {
                "claim": next(self._claims),
                "premises": self._take_sentences(100),
            },
            ("ask_many", "10 claims"): lambda: {"claims": list(itertools.islice(self._claims, 10))},
            ("ask_many", "300 claims"): lambda: {"claims": list(itertools.islice(self._claims, 300))},
            ("check", "1 sentence"): lambda: {"text": self._create_text(1)},
            ("check", "60 sentences"): lambda: {"text": self._create_text(60)},
            ("find", "narrow"): lambda: {"question": f"What do {next(kinds)} eat?"},
            ("find", "broad"): lambda: {"question": f"What is a kind of {next(kinds)}?", "limit": 100},
            ("choose", "short"): lambda: _convert_question(next(short)),
            ("choose", "long"): lambda: _convert_question(next(long)),
            ("split", "1 sentence"): lambda: {"text": self._create_text(1)},
            ("split", "200 sentences"): lambda: {"text": self._create_text(200)},
            ("analyze", "short"): lambda: {"sentence": next(self._claims)},
            ("analyze", "long"): lambda: {"sentence": next(longest)},
            ("conflicts", "10 sentences"): lambda: self._store_sentences(10),
            ("conflicts", "300 sentences"): lambda: self._store_sentences(300),
            ("sources", ""): dict,
            ("stats", ""): dict,
            ("add", "1 sentence"): lambda: {"texts": self._take_sentences(1), "source": TEMPORARY_SOURCE},
            ("add", "300 sentences"): lambda: {
                "texts": self._take_sentences(300),
                "source": TEMPORARY_SOURCE,
            },
            ("load", "10 lines"): lambda: self._create_file(10),
            ("load", "1,000 lines"): lambda: self._create_file(1_000),
            ("remove", "1 sentence"): lambda: self._store_sentences(1),
            ("remove", "300 sentences"): lambda: self._store_sentences(300),
        }

    def _take_sentences(self, count: int) -> list[str]:
        return list(itertools.islice(self._sentences, count))

    def _create_text(self, count: int) -> str:
        return " ".join(f"{line[:1].upper()}{line[1:].rstrip('.')}." for line in self._take_sentences(count))

    def _create_file(self, lines: int) -> Arguments:
        path = self._directory / f"{TEMPORARY_SOURCE}.txt"
        path.write_text("\n".join(self._take_sentences(lines)))
        return {"paths": str(path)}

    def _store_sentences(self, count: int) -> Arguments:
        self.remove_temporary_sources()
        self._kb.add(self._take_sentences(count), TEMPORARY_SOURCE)
        return {"source": TEMPORARY_SOURCE}

    def remove_temporary_sources(self) -> None:
        for source in self._kb.sources():
            if Path(source.name).stem == TEMPORARY_SOURCE:
                self._kb.remove(source.name)


def _shuffle_and_cycle(items: list[Any]) -> Iterator[Any]:
    random.Random(0).shuffle(items)
    return itertools.cycle(items)


def _convert_question(question: dict[str, Any]) -> Arguments:
    return {"question": question["stem"], "options": [choice["text"] for choice in question["choices"]]}


def call_method(kb: Reasoner, verb: str, arguments: Arguments) -> object:
    return getattr(kb, verb)(**arguments)


def call_http(address: str, verb: str, arguments: Arguments) -> object:
    with closing(HTTPConnection(address, timeout=600)) as connection:
        if verb in ("sources", "stats", "conflicts"):
            connection.request("GET", f"/v1/{verb}?{urlencode(arguments)}")
        elif verb == "load":
            body = Path(arguments["paths"]).read_bytes()
            headers = {"Content-Type": "application/octet-stream"}
            connection.request("POST", f"/v1/load?{urlencode({'name': arguments['paths']})}", body, headers)
        else:
            headers = {"Content-Type": "application/json"}
            connection.request("POST", f"/v1/{verb}", json.dumps(arguments).encode(), headers)
        response = connection.getresponse()
        result = json.load(response)
    if response.status != 200:
        raise RuntimeError(result)
    return result


def call_command(place: list[str], verb: str, arguments: Arguments) -> object:
    flags, operands, stdin = ["--json", *place], [], ""
    for name, value in arguments.items():
        values = value if isinstance(value, list) else [str(value)]
        if name in ("claims", "text"):
            operands, stdin = ["-"], "\n".join(values)
        elif name in ("premises", "limit") or (name == "source" and verb != "remove"):
            flags += [f"--{name.removesuffix('s')}={item}" for item in values]
        else:
            operands += values
    command = [ENTAILS, verb.removesuffix("_many"), *flags, "--", *operands]
    run = subprocess.run(command, input=stdin, capture_output=True, text=True)
    if run.returncode:
        raise RuntimeError(run.stderr.strip())
    return run.stdout


def measure_latency(call: Caller, verb: str, make: Callable[[], Arguments], seconds: float) -> float:
    call(verb, make())  # A verb's first call loads its modules and models.
    end = time.perf_counter() + seconds
    taken: list[float] = []
    while len(taken) < FEWEST_CALLS or (len(taken) < MOST_CALLS and time.perf_counter() < end):
        arguments = make()
        start = time.perf_counter()
        call(verb, arguments)
        taken.append(time.perf_counter() - start)
    return statistics.median(taken) * 1000


def print_table(
    inputs: Inputs, callers: dict[str, Caller], verbs: list[str] | None, seconds: float
) -> list[str]:
    """Print the table. Returns the failures, so that one broken cell does not cost the others."""
    failures = []
    print(f"{'milliseconds':<26}{''.join(f'{name:>12}' for name in callers)}")
    for (verb, size), make in inputs.cases.items():
        if verbs and verb not in verbs:
            continue
        print(f"{verb:<11}{size:<15}", end="")
        for name, call in callers.items():
            try:
                print(f"{measure_latency(call, verb, make, seconds):12,.1f}", end="", flush=True)
            except Exception as error:
                print(f"{'failed':>12}", end="", flush=True)
                failures.append(f"{verb} ({size}) by {name}: {error!r}")
            inputs.remove_temporary_sources()
        print()
    return failures


def build_knowledge_base(path: Path, data: Path, sentences: int) -> None:
    lines = (data / "corpora/science.txt").read_text().splitlines()
    sample = path.with_name("science.txt")
    sample.write_text("\n".join(lines[:sentences]))
    with KnowledgeBase(path) as kb:
        kb.load(sample)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kb", type=Path, help="use a copy of this knowledge base instead")
    parser.add_argument("--sentences", type=int, default=20_000)
    parser.add_argument("--seconds", type=float, default=0.3)
    parser.add_argument("--verbs", nargs="+")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name).resolve()
        path = directory / "verbs.kb"
        if options.kb:
            shutil.copytree(options.kb, path)
        else:
            build_knowledge_base(path, options.data, options.sentences)
        with (
            KnowledgeBase(path) as kb,
            run_server(path, "--http", "0") as server,
            connect(server.grpc) as client,
        ):
            print(f"{kb.stats().sentences:,} sentences stored")
            callers: dict[str, Caller] = {
                "library": partial(call_method, kb),
                "grpc": partial(call_method, client),
                "http": partial(call_http, str(server.http)),
                "command": partial(call_command, ["--server", server.grpc]),
                "command-kb": partial(call_command, ["--kb", str(path)]),
            }
            chosen = {interface: callers[interface] for interface in options.interfaces}
            failures = print_table(
                Inputs(options.data, directory, kb), chosen, options.verbs, options.seconds
            )
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
