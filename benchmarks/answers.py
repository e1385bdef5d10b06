"""`find` on GitHub's site policies: how often the first answer is right, and how often it is wrong.

    python benchmarks/answers.py DATA [--split test] [--kb DIRECTORY]

The questions are in data/policy-questions.tsv. They are model-labelled.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from entails import KnowledgeBase

QUESTIONS = Path(__file__).parent / "data" / "policy-questions.tsv"
NO_ANSWER = "-"


def grade_answer(matches, expected):
    if expected == NO_ANSWER:
        return "unanswerable, answered" if matches else "unanswerable, declined"
    if not matches:
        return "no answer"
    return "right" if re.search(expected, matches[0].text, re.IGNORECASE) else "wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the directory that holds corpora/site-policy")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--kb", help="a directory in which to keep the loaded policies")
    parser.add_argument("--no-learned", action="store_true")
    arguments = parser.parse_args()
    rows = [line.split("\t") for line in QUESTIONS.read_text("utf-8").splitlines()]
    grades = Counter()
    with KnowledgeBase(arguments.kb) as kb:
        kb.load(arguments.data / "corpora" / "site-policy")
        for _, question, expected in (row for row in rows if row[0] == arguments.split):
            matches = kb.find(question, allow_learned=not arguments.no_learned)
            grades[grade := grade_answer(matches, expected)] += 1
            if arguments.split == "dev":
                print(grade, question, *(match.answer.claim for match in matches[:1]), sep="\t")
    for grade, count in sorted(grades.items()):
        print(f"{grade}: {count}")


if __name__ == "__main__":
    main()
