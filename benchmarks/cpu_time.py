"""Mean CPU time for a real claim with its premises, beside the peer on the same cases, on one thread.

OMP_NUM_THREADS=1 python benchmarks/cpu_time.py DATA [--limit 40]
"""

import time
from functools import partial

from datasets import REAL_SETS, read_cases
from entails import KnowledgeBase
from peer import Peer
from tables import create_argument_parser, print_header, print_row

WARM_UP_COUNT = 20


def measure_mean_milliseconds(ask, warm_up, cases):
    for case in warm_up:
        ask(case)
    start = time.process_time()
    for case in cases:
        ask(case)
    return (time.process_time() - start) * 1000 / len(cases)


def main() -> None:
    parser = create_argument_parser(__doc__)
    parser.add_argument("--limit", type=int, default=40, help="cases of each set")
    arguments = parser.parse_args()
    cases = [
        case
        for name in REAL_SETS
        for case in read_cases(arguments.data, name, arguments.split, arguments.limit)
    ]
    measure = partial(
        measure_mean_milliseconds,
        warm_up=read_cases(arguments.data, "rte", "train", WARM_UP_COUNT),
        cases=cases,
    )
    kb = KnowledgeBase(model=arguments.model)
    print_header("system", "cases", "CPU milliseconds")
    print_row("entails", len(cases), round(measure(lambda case: kb.ask(case.claim, case.passages))))
    print_row("peer, block-wise", len(cases), round(measure(Peer(blockwise=True).classify_case)))


if __name__ == "__main__":
    main()
