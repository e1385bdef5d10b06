"""Mixed asking, adding, loading and removing on a server of its own, with workers killed on the way.

    python benchmarks/soak.py [--seconds 600]

Every sentence has words never seen before, so what must be true, and what must be unknown, is known. The run
fails on a lost sentence, a wrong answer, a failed call, or a process whose memory grows. It needs Linux.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from entails import KnowledgeBase
from entails_api.interface import Reasoner
from entails_client import EntailsError, NotFound, connect
from served import ServerProcess, run_server

WRITERS, ASKERS = 2, 2
LIVE_SOURCES = 25
"""For each writer, which then removes its oldest source for each new one."""
SENTENCES = 20
FLAT = 1.10
"""The most that a process's memory may grow over the last third of its life."""
KILLS = ((0.15, "write"), (0.5, "query"))
"""At what part of the run a worker of each pool is killed."""
FIXED_FACTS = ("All otters eat crustaceans.", "No otters have wings.", "The cat ate a mouse.")
LEARNED_PREMISE = "After {0} months of losses, the bakery shut its doors for good in March."
LEARNED_CLAIM = "The bakery closed permanently."
ALL_PROCESSES = "all processes, PSS"
"""Their proportional set sizes, in which a shared page counts once."""
FIXED_CLAIMS = {
    "All otters eat animals": "true",
    "Some otters have wings": "false",
    "No carnivores eat animals": "false",
    "Otters play chess": "unknown",
}


class Fact(NamedTuple):
    sentence: str
    denial: str


class Actor:
    """One thread's client, invented words and tally."""

    def __init__(self, kb: Reasoner, seed: int, end: float) -> None:
        self.kb, self.end = kb, end
        self.random = random.Random(seed)
        self.tally: Counter[str] = Counter()
        self.live: deque[tuple[str, list[Fact]]] = deque()

    def generate_word(self) -> str:
        return (
            "".join(self.random.choice("bdfgklmnprtvz") + self.random.choice("aeiou") for _ in range(6)) + "t"
        )

    def generate_fact(self) -> Fact:
        kind, verb, other = (
            self.generate_word(),
            self.random.choice(("eats", "chases", "owns")),
            self.generate_word(),
        )
        return Fact(f"Every {kind} {verb} a {other}.", f"No {kind} {verb} a {other}.")

    def check_verdicts(self, claims: list[str], allowed: tuple[str, ...], fault: str) -> None:
        answers = self.kb.ask_many(claims) if len(claims) > 1 else [self.kb.ask(claims[0])]
        self.tally["claims asked"] += len(answers)
        for answer in answers:
            if answer.verdict not in allowed:
                self.record_failure(fault, f"{answer.claim!r} is {answer.verdict}")

    def record_failure(self, kind: str, detail: str) -> None:
        self.tally[kind] += 1
        if self.tally[kind] <= 3:
            print(f"{kind}: {detail}")

    def expect_stored(self, facts: list[Fact]) -> None:
        self.check_verdicts([fact.sentence for fact in facts], ("true",), "lost sentences")
        self.check_verdicts([facts[0].denial], ("false", "unknown"), "wrong answers")

    def ask(self, _directory: Path) -> None:
        claim, verdict = self.random.choice(list(FIXED_CLAIMS.items()))
        self.check_verdicts([claim], (verdict,), "wrong answers")
        self.check_verdicts([self.generate_fact().sentence], ("unknown",), "wrong answers")
        if self.random.random() < 0.05:
            premise = LEARNED_PREMISE.format(self.random.randrange(2, 10_000))
            answer = self.kb.ask(LEARNED_CLAIM, premise, sources=[])
            self.tally["learned proofs"] += any(proof.basis == "learned" for proof in answer.proofs)
            if answer.verdict == "false":
                self.record_failure("wrong answers", f"{premise!r} refutes {LEARNED_CLAIM!r}")

    def write_facts(self, directory: Path) -> None:
        facts = [self.generate_fact() for _ in range(SENTENCES)]
        file = directory / f"{self.generate_word()}.txt"
        if self.random.random() < 0.5:
            report = self.kb.add([fact.sentence for fact in facts], str(file))
        else:
            file.write_text("".join(f"{fact.sentence}\n" for fact in facts))
            report = self.kb.load(file)
            file.unlink()
        self.tally["sentences acknowledged"] += report.sentences
        self.live.append((str(file), facts))
        self.expect_stored(facts[:2])
        if len(self.live) > LIVE_SOURCES:
            source, facts = self.live.popleft()
            self.expect_stored(facts)
            with suppress(NotFound):  # The writer may die between a removal and its reply.
                self.kb.remove(source)
            self.tally["sources removed"] += 1
            self.check_verdicts([fact.sentence for fact in facts[:2]], ("unknown",), "wrong answers")

    def run_until_deadline(self, writes: bool, directory: Path) -> None:
        while time.monotonic() < self.end:
            try:
                (self.write_facts if writes else self.ask)(directory)
            except EntailsError as error:
                self.record_failure("failed calls", f"{type(error).__name__}: {error}")


def sample_memory(server: ServerProcess, end: float) -> dict[str, list[float]]:
    """Each process's resident megabytes over time. The workers are killed from here."""
    seconds = end - time.monotonic()
    kills = deque(KILLS)
    roles = {server.process.pid: "server"}
    memory: dict[str, list[float]] = defaultdict(list)
    while (left := end - time.monotonic()) > 0:
        total = 0.0
        for process in (server.process, *server.process.children(recursive=True)):
            if process.pid not in roles:
                roles |= {p.pid: f"{pool} worker" for _, pool in KILLS for p in server.list_workers(pool)}
            with suppress(psutil.NoSuchProcess, KeyError):
                usage = process.memory_full_info()
                total += usage.pss / 1e6
                memory[f"{roles[process.pid]} {process.pid}"].append(usage.rss / 1e6)
        memory[ALL_PROCESSES].append(total)
        if kills and 1 - left / seconds >= kills[0][0]:
            victim = server.list_workers(kills.popleft()[1])[0]
            victim.kill()
            print(f"killed {roles[victim.pid]} {victim.pid} at {seconds - left:.0f} s", flush=True)
        time.sleep(min(1, seconds / 100))
    return memory


def find_growing_processes(memory: dict[str, list[float]]) -> list[str]:
    """Print the memory. Bounded caches fill at first, so only long-lived processes are judged."""
    print("\npeak MB in each sixth of a process's life")
    found = []
    for name, megabytes in memory.items():
        peaks = [sixth.max(initial=0) for sixth in np.array_split(megabytes, 6)]
        judged = len(megabytes) > 0.6 * len(next(iter(memory.values())))
        print(f"{name:<24}{''.join(f'{peak:6.0f}' for peak in peaks)}{'' if judged else '   (short-lived)'}")
        if judged and peaks[-1] > FLAT * max(peaks[:4]):
            found.append(f"growth in {name}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=600)
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name).resolve()
        with (
            run_server(directory / "soak.kb", "--create", "--workers", "2") as server,
            connect(server.grpc, retries=20) as client,
        ):
            client.add(FIXED_FACTS, "fixed")
            end = time.monotonic() + seconds
            actors = [Actor(client, seed, end) for seed in range(WRITERS + ASKERS)]
            with ThreadPoolExecutor(len(actors)) as threads:
                runs = [
                    threads.submit(actor.run_until_deadline, n < WRITERS, directory)
                    for n, actor in enumerate(actors)
                ]
                memory = sample_memory(server, end)
            for run in runs:
                run.result()
        # What was acknowledged must be on disk, and not merely in the server.
        with KnowledgeBase(directory / "soak.kb", read_only=True) as kb:
            for actor in actors:
                actor.kb = kb
                for _, facts in actor.live:
                    actor.expect_stored(facts)

    tally = sum((actor.tally for actor in actors), Counter[str]())
    faults = ("lost sentences", "wrong answers", "failed calls")
    for kind in ("claims asked", "learned proofs", "sentences acknowledged", "sources removed", *faults):
        print(f"{kind:<24} {tally[kind]:>9,}")
    if failures := [kind for kind in faults if tally[kind]] + find_growing_processes(memory):
        sys.exit(f"FAILED: {', '.join(failures)}")
    print(f"Passed, over {seconds:g} s.")


if __name__ == "__main__":
    main()
