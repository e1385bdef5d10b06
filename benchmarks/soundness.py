"""Ask many claims about random finite worlds, and count the strict verdicts that disagree with their world.

    python benchmarks/soundness.py [--cases 100000]

The checker replays every proof. The exit status is 1 if a verdict is wrong or a proof is rejected.
"""

import argparse
import math
import sys
from collections import Counter
from pathlib import Path


def main() -> int:
    # The grammar belongs to the tests, which run it on a few worlds.
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from soundness.proof_replay import list_checker_errors, list_derivations
    from soundness.worlds import CLAIMS, generate_cases

    parser = argparse.ArgumentParser(description="Check strict verdicts against random finite worlds.")
    parser.add_argument("--cases", type=int, default=100_000, help="how many claims to ask")
    parser.add_argument("--seed", type=int, default=0, help="of the first world")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    for seed in range(arguments.seed, arguments.seed + math.ceil(arguments.cases / CLAIMS)):
        for case in generate_cases(seed):
            rejected = list_checker_errors(case.result)
            for line in [case] * case.wrong + rejected:
                print(line, flush=True)
            counts["claims"] += 1
            counts["verdicts"] += case.decided
            counts["verdicts from several premises"] += any(len(p.premises) > 1 for p in case.outcome.proofs)
            counts["wrong verdicts"] += case.wrong
            counts["replayed proofs"] += len(list_derivations(case.outcome))
            counts["rejected proofs"] += len(rejected)
    for name, count in sorted(counts.items()):
        print(f"{name:32}{count:>9,}")
    return int(bool(counts["wrong verdicts"] or counts["rejected proofs"]))


if __name__ == "__main__":
    sys.exit(main())
