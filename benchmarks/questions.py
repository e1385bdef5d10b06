"""Multiple-choice science questions, beside retrieval baselines on the same questions.

    python benchmarks/questions.py DATA [--kb DIRECTORY]

The default model is trained on none of these three sets.
"""

from dataclasses import replace
from pathlib import Path

from entails.tasks.evaluate import read_suite
from splits import get_split
from tables import create_argument_parser, prepare_knowledge_base, print_header, print_row, score_suite

CORPORA = ("science.txt", "generics.txt")
SETS = ("openbookqa", "arc-easy", "arc-challenge")


def main() -> None:
    parser = create_argument_parser(__doc__)
    parser.add_argument("--kb", type=Path, help=f"holds {', '.join(CORPORA)}; built if it is missing")
    arguments = parser.parse_args()
    suites = [
        replace(suite, questions=tuple(q for q in suite.questions if get_split(q.stem) == arguments.split))
        for suite in (read_suite(arguments.data / "questions" / f"{name}.jsonl") for name in SETS)
    ]
    with prepare_knowledge_base(arguments.kb, arguments.data, CORPORA) as kb:
        scored = [score_suite(suite, kb, arguments.model, arguments.workers) for suite in suites]
    print_header("accuracy", *SETS)
    print_row("questions", *(len(suite.questions) for suite in suites))
    print_row("entails", *(evaluation.figures["accuracy"] for evaluation in scored))
    for baseline in scored[0].baselines:
        print_row(baseline, *(evaluation.baselines[baseline] for evaluation in scored))


if __name__ == "__main__":
    main()
