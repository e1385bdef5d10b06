"""Accuracy on claims that come with their premises, beside the peer on the same cases.

python benchmarks/claims.py DATA [--groups real logic rules] [--limit 300] [--no-learned] [--no-peer]
"""

from datasets import LOGIC_SETS, REAL_SETS, RULE_SETS, read_cases
from entails import KnowledgeBase
from peer import Peer
from scoring import Result, print_figure_header, print_figures, print_peer_figures, print_precision_by_basis
from tables import create_argument_parser

GROUPS = {"real": REAL_SETS, "logic": LOGIC_SETS, "rules": RULE_SETS}


def main() -> None:
    parser = create_argument_parser(__doc__)
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--limit", type=int, default=300, help="cases of each set")
    arguments = parser.parse_args()
    kb = KnowledgeBase(model=arguments.model)
    for group in arguments.groups:
        peer = Peer() if arguments.peer and group != "rules" else None
        pooled_results, pooled_predictions = [], []
        print_figure_header()
        for name in GROUPS[group]:
            cases = read_cases(arguments.data, name, arguments.split, arguments.limit)
            results = [
                Result.from_answer(
                    case, kb.ask(case.claim, case.passages, allow_learned=arguments.allow_learned)
                )
                for case in cases
            ]
            predictions = [(case, peer.classify_case(case)) for case in cases if peer]
            print_figures(name, "entails", results)
            print_peer_figures(name, predictions)
            pooled_results += results
            pooled_predictions += predictions
        print_figures(f"{group}, pooled", "entails", pooled_results)
        print_peer_figures(f"{group}, pooled", pooled_predictions)
        print_precision_by_basis(group, pooled_results)


if __name__ == "__main__":
    main()
