"""Common-sense claims against a large, noisy knowledge base, with and without the learned step.

python benchmarks/commonsense.py DATA [--kb DIRECTORY]
"""

from pathlib import Path

from datasets import CLAIM_SETS, read_cases
from entails import KnowledgeBase
from scoring import Result, print_figure_header, print_figures
from tables import create_argument_parser, prepare_knowledge_base

CORPORA = ("science.txt", "generics.txt", "conceptnet.txt")


def main() -> None:
    parser = create_argument_parser(__doc__)
    parser.add_argument("--kb", type=Path, help=f"holds {', '.join(CORPORA)}; built if it is missing")
    arguments = parser.parse_args()
    with (
        prepare_knowledge_base(arguments.kb, arguments.data, CORPORA) as directory,
        KnowledgeBase(directory, read_only=True, model=arguments.model) as kb,
    ):
        print_figure_header()
        for name in CLAIM_SETS:
            cases = read_cases(arguments.data, name, arguments.split)
            for system, allow_learned in (("entails", True), ("allow_learned=False", False)):
                answers = kb.ask_many([case.claim for case in cases], allow_learned=allow_learned)
                print_figures(name, system, list(map(Result.from_answer, cases, answers, strict=True)))


if __name__ == "__main__":
    main()
