"""Estimates the packaged grammar, and fits the confidence model on sentences that training did not use."""

from collections import Counter
from collections.abc import Sequence

from entails.syntax.confidence import extract_confidence_features
from entails.syntax.grammar import Fragment, Grammar, count_fragments
from entails.syntax.normalization import normalize_sentence
from entails.syntax.reranking import select_parses
from entails.training.fitting import Example, fit_logistic, make_sign_bounds
from entails.training.parser.evaluation import compare_trees
from entails.training.parser.generator import SentenceGenerator
from entails.training.parser.treebank import LabelledSentence

GENERATED_SENTENCE_COUNT = 10_000
REGULARIZATION_STRENGTH = 0.3


def count_training_fragments(treebank: Sequence[LabelledSentence]) -> Counter[Fragment]:
    """Return the fragment counts of `treebank` and of sentences generated with its vocabulary."""
    generator = SentenceGenerator(treebank, seed=1)
    generated = [generator.generate_sentence() for _ in range(GENERATED_SENTENCE_COUNT)]
    return count_fragments([*treebank, *generated])


def fit_confidence_model(references: Sequence[LabelledSentence], grammar: Grammar) -> dict[str, float]:
    """Return the coefficients that predict whether a parse has the core of its tree in `references`."""
    candidates = select_parses([normalize_sentence(reference.text) for reference in references], grammar)
    examples = [
        Example(
            extract_confidence_features(candidate),
            compare_trees(candidate.prediction.parse, reference).has_correct_core,
        )
        for candidate, reference in zip(candidates, references, strict=True)
    ]
    names = examples[0].features
    return fit_logistic(examples, {}, REGULARIZATION_STRENGTH, make_sign_bounds(names, against=names))
