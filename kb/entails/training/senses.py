"""Trains the sense model: `python -m entails.training.senses SEMCOR_FILE SENSEVAL_DIRECTORY`.

The sparse and bilinear components are fitted to SemCor by AdaGrad, each as a residual of the frequency prior.
One weight for each component and each dense feature is then fitted to the Senseval sentences that are not
held out. That calibrates the model on text that did not supply WordNet's sense counts.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from entails.lexicon import priors
from entails.lexicon.arrays import DATA_DIRECTORY, Arrays, pack_lines, save_arrays
from entails.lexicon.entries import propose_entries
from entails.lexicon.profiles import load_profiles
from entails.lexicon.sense_model import (
    HASH_BITS,
    WEIGHT_STEP,
    Floats,
    Hashes,
    Indexes,
    SenseBatch,
    build_batch,
    get_word_senses,
)
from entails.lexicon.wordnet import wordnet
from entails.semantics.sense_features import extract_syntactic_context
from entails.semantics.senses import list_content_words
from entails.syntax.parse import Parse
from entails.syntax.parser import parse_sentences
from entails.training.sense_corpora import (
    Annotation,
    TaggedSentence,
    align_annotations,
    read_semcor,
    read_senseval,
)

BATCH_SENTENCES = 48
MAX_EXAMPLES_PER_WORD = 400
"""Without a limit, "be" and "have" dominate the weights that all words share."""
SPARSE_LEARNING_RATE = 0.1
BILINEAR_LEARNING_RATE = 0.1
MIN_GRADIENT = 0.01
MIN_CORRECTION_COUNT = 3
MIN_CORRECTION_ODDS = 2
MIN_ANNOTATED_SHARE = 0.3
"""A document with a smaller share of tagged tokens has only its verbs tagged."""


class ParsedSentence(NamedTuple):
    document: str
    parse: Parse
    annotations: list[Annotation]


class Examples(NamedTuple):
    batch: SenseBatch
    is_correct: NDArray[np.bool_]
    held_out_prior: Floats
    """The frequency prior without the counts of the example's own document."""


def parse_corpus(sentences: Sequence[TaggedSentence]) -> list[ParsedSentence]:
    parses = parse_sentences([sentence.text for sentence in sentences])
    return [
        ParsedSentence(sentence.document, parse, list(align_annotations(sentence, parse)))
        for sentence, parse in zip(sentences, parses, strict=True)
    ]


def add_context_words(parse: Parse, annotations: Sequence[Annotation]) -> list[Annotation]:
    """Return `annotations` and the other content words of `parse`, which have no synsets, in order."""
    covered = {token for entry, _ in annotations for token in entry.tokens}
    context = [Annotation(e, frozenset()) for e in list_content_words(parse) if e.head not in covered]
    return sorted([*annotations, *context], key=lambda annotation: annotation.entry.head)


def train_sense_model(semcor: Sequence[ParsedSentence], calibration: Sequence[ParsedSentence]) -> Arrays:
    """Return the arrays that `SenseModel.from_arrays` reads."""
    shuffled = random.Random(0).sample(semcor, len(semcor))
    batches = [
        _concatenate(group) for group in batched(_build_examples(shuffled), BATCH_SENTENCES, strict=False)
    ]
    tables, bilinear = _fit_sparse_components(batches), _fit_bilinear_component(batches)

    batch, is_correct, _ = _concatenate(_build_examples(calibration))
    context, topics = batch.embed_context(), load_profiles().get_topics(batch.profile_rows)
    dense = batch.compute_dense_features(context, topics)
    components = [
        table[indexes].sum(axis=1) for table, indexes in zip(tables, _hash_components(batch), strict=True)
    ]
    bilinear_scores = np.vecdot((context @ bilinear)[batch.word_indexes], topics)
    weights = _fit_combination(np.column_stack([dense, *components, bilinear_scores]), batch, is_correct)
    sparse = weights[dense.shape[1] : -1] @ tables
    return {
        "dense_weights": weights[: dense.shape[1]],
        "sparse_weights": np.clip(np.round(sparse / WEIGHT_STEP), -127, 127).astype(np.int8),
        "bilinear_weights": weights[-1] * bilinear,
    }


def learn_entry_corrections(semcor: Sequence[ParsedSentence]) -> dict[str, str]:
    """Return, by proposal key, the entry that annotators mostly chose where the rules propose another."""
    annotated_shares: dict[str, list[float]] = defaultdict(list)
    for document, parse, annotations in semcor:
        annotated_shares[document].append(len(annotations) / max(len(parse.words), 1))
    complete = {name for name, shares in annotated_shares.items() if np.mean(shares) >= MIN_ANNOTATED_SHARE}
    outcomes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for document, parse, annotations in semcor:
        gold = {entry.tokens: f"{entry.lemma} {entry.pos}" for entry, _ in annotations}
        covered = {token for tokens in gold if len(tokens) > 1 for token in tokens}
        for key, proposed, tokens in propose_entries(parse.norms, parse.lemmas, parse.tags):
            if any(parse.tags[token] in ("NNP", "CD") for token in tokens):
                continue  # SemCor tags a name with its class, and numbers inconsistently.
            entry = gold.get(tokens, "")
            if len(tokens) > 1 and (document in complete or key.split()[1] == "v"):
                outcomes[key, proposed][entry if key.startswith(f"{entry} ") else ""] += 1
            elif len(tokens) == 1 and document in complete and tokens.start not in covered:
                # Annotators skip some content words, which does not show that they have no entry.
                outcomes[key, proposed][entry] += bool(entry or not proposed)
    corrections = {}
    for (key, proposed), counts in sorted(outcomes.items()):
        [(entry, count)] = counts.most_common(1)
        if count >= MIN_CORRECTION_COUNT and count > MIN_CORRECTION_ODDS * counts[proposed]:
            corrections[key] = entry
    return corrections


def _build_examples(sentences: Sequence[ParsedSentence]) -> Iterator[Examples]:
    """Yield the ambiguous annotated words of each sentence that has any."""
    lexicon = wordnet()
    document_counts = Counter(
        (document, entry.lemma, synset)
        for document, _, annotations in sentences
        for entry, synsets in annotations
        for synset in synsets
    )
    example_counts: Counter[tuple[str, str]] = Counter()
    for document, parse, annotations in sentences:
        items = add_context_words(parse, annotations)
        words = [get_word_senses(entry.lemma, entry.pos) for entry, _ in items]
        targets: list[int] = []
        is_correct: list[bool] = []
        prior: list[float] = []
        for index, (((lemma, pos, _), correct), word) in enumerate(zip(items, words, strict=True)):
            if len(word.synsets) < 2 or correct.isdisjoint(word.synsets):
                continue
            example_counts[lemma, pos] += 1
            if example_counts[lemma, pos] > MAX_EXAMPLES_PER_WORD:
                continue
            synsets = lexicon.synsets(lemma, pos)
            counts = [
                max(count - document_counts[document, lemma, synset], 0)
                for synset, count in zip(synsets, lexicon.counts(lemma, pos), strict=True)
            ]
            scores = dict(zip(synsets, priors.score_frequencies(lemma, pos, counts), strict=True))
            targets.append(index)
            is_correct += [synset in correct for synset in word.synsets]
            prior += [scores[synset] for synset in word.synsets]
        if targets:
            syntax = extract_syntactic_context([(parse, [items[target][0].head for target in targets])])
            yield Examples(
                build_batch([(words, targets)], syntax), np.array(is_correct), np.array(prior, np.float32)
            )


def _concatenate(examples: Iterable[Examples]) -> Examples:
    batches, labels, held_out_priors = zip(*examples, strict=True)
    offsets = np.cumsum([0, *(len(batch.window_terms) for batch in batches[:-1])])
    shifted = [
        batch._replace(word_indexes=batch.word_indexes + offset)
        for batch, offset in zip(batches, offsets, strict=True)
    ]
    batch = SenseBatch(*map(np.concatenate, zip(*shifted, strict=True)))
    return Examples(batch, np.concatenate(labels), np.concatenate(held_out_priors))


def _hash_components(batch: SenseBatch) -> list[Hashes]:
    """Return the table indexes of each sparse component: the bag of words, then collocations by key."""
    return [batch.hash_window(), *batch.hash_collocations().transpose(1, 0, 2)]


def _compute_gradient(
    scores: Floats, word_indexes: Indexes, is_correct: NDArray[np.bool_]
) -> tuple[float, Floats]:
    """Return the log likelihood of the correct senses under a softmax by word, and its gradient by score."""
    odds = np.exp(scores)
    total, correct = np.bincount(word_indexes, odds), np.bincount(word_indexes, odds * is_correct)
    gradient = odds * (is_correct / correct[word_indexes] - 1 / total[word_indexes])
    return float(np.log(correct / total).sum()), gradient.astype(scores.dtype)


def _fit_sparse_components(batches: Sequence[Examples]) -> Floats:
    """Return one weight table for each of `_hash_components`."""
    tables = np.zeros((len(_hash_components(batches[0].batch)), 1 << HASH_BITS), np.float32)
    squared_gradients = np.ones_like(tables)
    for batch, is_correct, held_out_prior in batches:
        # The two components that are conjoined with the synset would otherwise relearn its frequency.
        corpus_prior = np.log(np.exp(batch.prior_features[:, 1]) - 0.5)
        for component, indexes in enumerate(_hash_components(batch)):
            table, squares = tables[component], squared_gradients[component]
            scores = table[indexes].sum(axis=1) + (corpus_prior if component < 2 else held_out_prior)
            _, gradient = _compute_gradient(scores, batch.word_indexes, is_correct)
            is_updated = np.abs(gradient) > MIN_GRADIENT
            updated, steps = indexes[is_updated].ravel(), gradient[is_updated].repeat(indexes.shape[1])
            np.add.at(squares, updated, steps**2)
            np.add.at(table, updated, SPARSE_LEARNING_RATE * steps / np.sqrt(squares[updated]))
            table[0] = 0
    return tables


def _fit_bilinear_component(batches: Sequence[Examples], epoch_count: int = 2) -> Floats:
    first = batches[0].batch
    shape = first.embed_context().shape[1], load_profiles().get_topics(first.profile_rows).shape[1]
    weights, squared_gradients = np.zeros(shape, np.float32), np.full(shape, 0.01, np.float32)
    for batch, is_correct, held_out_prior in [*batches] * epoch_count:
        context, topics = batch.embed_context(), load_profiles().get_topics(batch.profile_rows)
        scores = np.vecdot((context @ weights)[batch.word_indexes], topics) + held_out_prior
        _, gradient = _compute_gradient(scores, batch.word_indexes, is_correct)
        starts = np.searchsorted(batch.word_indexes, np.arange(len(context)))
        step = context.T @ np.add.reduceat(gradient[:, None] * topics, starts)
        squared_gradients += step**2
        weights += BILINEAR_LEARNING_RATE * step / np.sqrt(squared_gradients)
    return weights


def _fit_combination(features: Floats, batch: SenseBatch, is_correct: NDArray[np.bool_]) -> Floats:
    """Return the maximum a posteriori weights of the columns of `features`, under a unit Gaussian prior."""

    def compute_loss(weights: Floats) -> tuple[float, Floats]:
        likelihood, gradient = _compute_gradient(features @ weights, batch.word_indexes, is_correct)
        return float(weights @ weights) / 2 - likelihood, weights - gradient @ features

    return np.asarray(minimize(compute_loss, np.zeros(features.shape[1]), jac=True).x, np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semcor_file", type=Path, help="SemCor as gzipped JSON Lines")
    parser.add_argument("senseval_directory", type=Path, help="holds NAME.data.xml and NAME.gold.key.txt")
    parser.add_argument("--output-directory", type=Path, default=DATA_DIRECTORY)
    options = parser.parse_args()
    if not options.semcor_file.is_file():
        parser.error(f"semcor_file {options.semcor_file} is not a file")
    senseval = [
        sentence for sentence in read_senseval(options.senseval_directory) if not sentence.is_held_out
    ]
    if not senseval:
        parser.error(f"senseval_directory {options.senseval_directory} has no *.data.xml file")
    options.output_directory.mkdir(parents=True, exist_ok=True)
    semcor = parse_corpus(list(read_semcor(options.semcor_file)))
    save_arrays("senses", train_sense_model(semcor, parse_corpus(senseval)), options.output_directory)
    corrections = pack_lines(f"{key}\t{entry}" for key, entry in learn_entry_corrections(semcor).items())
    save_arrays("entries", {"corrections": corrections}, options.output_directory)


if __name__ == "__main__":
    main()
