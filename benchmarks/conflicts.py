"""Plant 100 reworded contradictions beside the biology textbook, and see what `conflicts` reports.

Whether a reported pair is a real contradiction is model-labelled, in data/conflict-labels.tsv. A pair is
known there by a digest of its two sentences. One that has no label counts as not real.
"""

import argparse
import time
from hashlib import sha256
from pathlib import Path

from entails import KnowledgeBase
from entails_api.results import Conflict

DATA = Path(__file__).parent / "data"


def hash_conflict(conflict: Conflict) -> str:
    return sha256("\n".join(sorted([conflict.first.text, conflict.second.text])).encode()).hexdigest()[:12]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory that holds corpora/biology-textbook")
    parser.add_argument("--kb", help="a directory in which to keep the loaded textbook")
    parser.add_argument("--planted", type=Path, default=DATA / "contradictions.txt")
    parser.add_argument("--unlabelled", action="store_true", help="print the pairs that have no label")
    options = parser.parse_args()
    planted = options.planted.read_text(encoding="utf-8").splitlines()
    rows = (DATA / "conflict-labels.tsv").read_text(encoding="utf-8").splitlines()
    labels = dict(row.split("\t") for row in rows if not row.startswith("#"))
    with KnowledgeBase(options.kb) as kb:
        kb.load([options.data / "corpora" / "biology-textbook", options.planted])
        start = time.perf_counter()
        reported = kb.conflicts()
        seconds = time.perf_counter() - start
        facts = kb.stats().facts
        one_source = kb.conflicts(str(options.planted.resolve()))
        kb.remove(str(options.planted.resolve()))

    def get_detected_sentences(conflicts: list[Conflict]) -> set[str]:
        real = [conflict for conflict in conflicts if labels.get(hash_conflict(conflict)) == "real"]
        return {premise.text for pair in real for premise in (pair.first, pair.second)} & set(planted)

    real = sum(labels.get(hash_conflict(conflict)) == "real" for conflict in reported)
    unlabelled = [conflict for conflict in reported if hash_conflict(conflict) not in labels]
    excluded = planted[4::5]
    print(f"found {len(get_detected_sentences(reported))} of {len(planted)} planted contradictions", end=" ")
    print(f"({len(get_detected_sentences(reported) & set(excluded))} of the {len(excluded)} held out)")
    print(f"found {len(get_detected_sentences(one_source))} with the planted file against the rest")
    print(f"{real} of {len(reported)} reported pairs are real; {len(unlabelled)} have no label")
    print(f"{facts:,} facts in {seconds:.1f} s")
    for conflict in unlabelled if options.unlabelled else ():
        print(
            hash_conflict(conflict), conflict.proof.basis, conflict.first.text, conflict.second.text, sep="\t"
        )


if __name__ == "__main__":
    main()
