"""Trains the ranker of Open IE triples: `python -m entails.training.triples BENCHIE_FILE CARB_FILE`.

Each candidate triple of an annotated sentence is an example. BenchIE labels it by exact match, and CaRB by
word overlap. The two disagree on boundaries, so each feature has a shared weight and one for each data set
(Daumé, 2007). The model keeps the sum of the shared weight and BenchIE's.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from entails.semantics.reader import SentenceAnalysis
from entails.syntax.parser import NeuralParser
from entails.tasks.evaluate.benchie import GoldSentence, find_cluster, read_gold
from entails.tasks.split import read_assertions
from entails.tasks.splitting.candidates import SentenceCandidates, collect_candidates
from entails.tasks.splitting.ranker import MODEL_FILE, Ranker
from entails_api.errors import EntailsError

THRESHOLD = 0.25
"""F1 peaks at a threshold of about half its own value (Lipton et al., 2014)."""
L2_STRENGTH = 50.0
MIN_FEATURE_COUNT = 5
MIN_CARB_OVERLAP = 0.75
_ARTICLES = frozenset(("a", "an", "the"))

type TripleTexts = tuple[str, str, str]


class LabelledSentence(NamedTuple):
    text: str
    analysis: SentenceAnalysis
    candidates: SentenceCandidates
    labels: list[bool | None]
    """For each candidate triple. None if the data set cannot judge it."""


def label_benchie(gold: Sequence[GoldSentence]) -> list[LabelledSentence]:
    def label_triple(index: int, triple: TripleTexts) -> bool | None:
        if not set(gold[index].text.split()).issuperset(" ".join(triple).split()):
            return None
        return find_cluster(gold[index], triple) is not None

    return _label_sentences([sentence.text for sentence in gold], label_triple)


def label_carb(path: Path) -> list[LabelledSentence]:
    """Read CaRB's tab-separated rows: sentence, relation, subject and further arguments."""
    extractions: dict[str, list[list[set[str]]]] = defaultdict(list)
    for text, *fields in (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()):
        if len(fields) > 2:
            extractions[text].append([_split_words(field) for field in fields if not field.startswith("C: ")])
    texts = list(extractions)

    def label_triple(index: int, triple: TripleTexts) -> bool:
        subject, predicate = _split_words(triple[0]), _split_words(" ".join(triple[1:]))
        return any(
            _compute_overlap(subject, gold_subject) >= MIN_CARB_OVERLAP
            and _compute_overlap(predicate, relation.union(arguments[0], argument)) >= MIN_CARB_OVERLAP
            for relation, gold_subject, *arguments in extractions[texts[index]]
            for argument in arguments
        )

    return _label_sentences(texts, label_triple)


def fit_ranker(benchie: Sequence[LabelledSentence], carb: Sequence[LabelledSentence]) -> Ranker:
    examples = [
        (candidate.features, label, is_benchie)
        for sentences, is_benchie in ((benchie, True), (carb, False))
        for sentence in sentences
        for candidate, label in zip(sentence.candidates.triples, sentence.labels, strict=True)
        if label is not None
    ]
    counts = Counter(feature for features, _, _ in examples for feature in features)
    names = sorted(feature for feature, count in counts.items() if count >= MIN_FEATURE_COUNT)
    columns = {name: column for column, name in enumerate(names)}
    rows = [[columns[name] for name in features if name in columns] for features, _, _ in examples]
    indexes, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    shared = sparse.csr_array((np.ones(len(indexes)), indexes, starts), shape=(len(rows), len(names)))
    labels, is_target = (np.array([example[field] for example in examples], float) for field in (1, 2))
    by_data_set = [sparse.diags_array(mask) @ shared for mask in (is_target, 1 - is_target)]
    matrix = sparse.hstack([shared, *by_data_set], format="csr")

    def compute_loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = matrix @ weights
        loss = np.sum(np.logaddexp(0, scores) - labels * scores) + L2_STRENGTH * weights @ weights / 2
        return loss, (expit(scores) - labels) @ matrix + L2_STRENGTH * weights

    fitted = minimize(compute_loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", tol=1e-5).x
    weights = fitted.reshape(3, -1)[:2].sum(axis=0).round(2).tolist()
    return Ranker(THRESHOLD, {name: weight for name, weight in zip(names, weights, strict=True) if weight})


def _label_sentences(
    texts: Sequence[str], label_triple: Callable[[int, TripleTexts], bool | None]
) -> list[LabelledSentence]:
    sentences = []
    for index, analysis in read_assertions(texts, NeuralParser()).items():
        candidates = collect_candidates(analysis)
        labels = [label_triple(index, candidate.triple.texts) for candidate in candidates.triples]
        sentences.append(LabelledSentence(texts[index], analysis, candidates, labels))
    return sentences


def _split_words(text: str) -> set[str]:
    return {word for word in text.lower().split() if any(map(str.isalnum, word))} - _ARTICLES


def _compute_overlap(first: set[str], second: set[str]) -> float:
    """Return the Jaccard index of two sets of words."""
    return len(first & second) / max(len(first | second), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchie_file", type=Path)
    parser.add_argument("carb_file", type=Path)
    parser.add_argument("--output-file", type=Path, default=Path(str(MODEL_FILE)))
    options = parser.parse_args()
    try:
        ranker = fit_ranker(label_benchie(read_gold(options.benchie_file)), label_carb(options.carb_file))
    except (OSError, EntailsError) as error:
        parser.error(str(error))
    model = {"threshold": ranker.threshold, "weights": ranker.weights}
    options.output_file.write_text(json.dumps(model, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
