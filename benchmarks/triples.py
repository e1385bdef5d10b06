"""BenchIE F1 of `split` by cross-validation: each sentence is ranked by a model that was fitted without it.

    python benchmarks/triples.py DATA

DATA/language holds benchie-gold.txt and carb-gold.tsv. A held-out sentence is removed from both.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from entails.syntax.parser import NeuralParser
from entails.tasks.evaluate.benchie import read_gold, score_triples
from entails.tasks.splitting.selection import SelectedClause, select_clauses
from entails.training.triples import LabelledSentence, fit_ranker, label_benchie, label_carb

FOLD_COUNT = 5


def cross_validate(
    benchie: list[LabelledSentence], carb: list[LabelledSentence]
) -> Iterator[tuple[str, list[SelectedClause]]]:
    """Yield the text and the clauses of each sentence of `benchie`."""
    for fold in range(FOLD_COUNT):
        held_out = benchie[fold::FOLD_COUNT]
        texts = [sentence.text for sentence in held_out]
        ranker = fit_ranker(*([s for s in sentences if s.text not in texts] for sentences in (benchie, carb)))
        yield from zip(
            texts,
            select_clauses([(s.analysis, s.candidates) for s in held_out], ranker, NeuralParser()),
            strict=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    directory = parser.parse_args().data / "language"
    gold = read_gold(directory / "benchie-gold.txt")
    clauses = dict(cross_validate(label_benchie(gold), label_carb(directory / "carb-gold.tsv")))
    triples = ([form.triple.texts for form, _ in clauses.get(s.text, ()) if form.triple] for s in gold)
    score = score_triples(gold, triples)
    print(f"BenchIE: precision {score.precision:.1%}, recall {score.recall:.1%}, F1 {score.f1:.1%}")


if __name__ == "__main__":
    main()
