"""The latency of quick claims over gRPC, alone and while slow calls keep every worker busy.

    python benchmarks/mixed_latency.py DATA --kb common.kb

A quick claim is one of DATA's, asked without the learned step. No claim is asked twice.
"""

import argparse
import itertools
import random
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from entails_client import Client, connect
from served import read_claims, run_server
from serving import print_latency, time_calls
from tables import print_header

WORKER_COUNT = 2
PREMISE = "After a year of service, staff in office {0} are entitled to {0} days of paid leave per year."
PARAPHRASE = "Staff in office {0} get {0} days of paid leave each year once they have worked for a year."

type SlowCall = Callable[[Client, int], object]


def ask_learned_claim(client: Client, number: int) -> object:
    return client.ask(PARAPHRASE.format(number), PREMISE.format(number), sources=[])


def check_long_text(client: Client, number: int) -> object:
    numbers = range(10 * number, 10 * number + 10)
    return client.check(" ".join(map(PARAPHRASE.format, numbers)), map(PREMISE.format, numbers), sources=[])


def measure_latency(
    client: Client, claims: Sequence[str], slow_call: SlowCall | None
) -> tuple[list[float], int]:
    """Return the milliseconds of each of `claims`, and how many slow calls finished in the meantime."""
    is_finished, numbers = threading.Event(), itertools.count(2)

    def repeat_slow_call() -> int:
        call_count = 0
        while slow_call and not is_finished.is_set():
            slow_call(client, next(numbers))
            call_count += 1
        return call_count

    with ThreadPoolExecutor(WORKER_COUNT) as executor:
        futures = [executor.submit(repeat_slow_call) for _ in range(WORKER_COUNT)]
        try:
            milliseconds = time_calls(partial(client.ask, allow_learned=False), claims)
        finally:
            is_finished.set()
    return milliseconds, sum(future.result() for future in futures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kb", type=Path, required=True)
    parser.add_argument("--claims", type=int, default=500, help="quick claims in each condition")
    arguments = parser.parse_args()
    sample = random.Random(0).sample(read_claims(arguments.data), 4 * arguments.claims)
    warm_up, unloaded, *loaded = itertools.batched(sample, arguments.claims, strict=True)

    flags = ("--read-only", "--workers", str(WORKER_COUNT))
    with run_server(arguments.kb, *flags) as server, connect(server.grpc) as client:
        client.ask_many(warm_up, allow_learned=False)
        print_header("milliseconds", "claims", "median", "p99", "mean")
        baseline, _ = measure_latency(client, unloaded, None)
        print_latency("alone", baseline)
        for claims, slow_call in zip(loaded, (ask_learned_claim, check_long_text), strict=True):
            milliseconds, call_count = measure_latency(client, claims, slow_call)
            print_latency(f"beside {call_count} calls of {slow_call.__name__}", milliseconds)
            ratio = np.percentile(milliseconds, 99) / np.percentile(baseline, 99)
            print(f"  p99 over the p99 alone: {ratio:.1f}")


if __name__ == "__main__":
    main()
