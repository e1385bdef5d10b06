"""Fine-tunes spaCy's `en_core_web_md` on a treebank and generated sentences, and exports its weights."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import batched
from typing import Any

import numpy as np
import spacy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.vocab import Vocab
from thinc.api import Adam, NumpyOps, fix_random_seed

from entails.syntax.model import get_model_directory
from entails.syntax.neural.features import get_ambiguity_class
from entails.syntax.neural.tokens import Token
from entails.syntax.normalization import normalize_sentence
from entails.training.parser.generator import SentenceGenerator
from entails.training.parser.treebank import LabelledSentence

EPOCH_COUNT = 6
GENERATED_SENTENCE_COUNT = 14_000
"""Per epoch. Each epoch samples new sentences."""
PEAK_LEARNING_RATE = 7e-4
WARMUP_FRACTION = 0.03
DROPOUT_RATE = 0.1
LOWERCASE_RATE = 0.04
BATCH_TOKEN_COUNT = 900
SORTING_WINDOW = 256
"""This many shuffled examples are sorted by length before batching, which shortens the parser's loop."""
AMBIGUITY_CLASS_ROW_COUNT = 1_000


def load_base_pipeline() -> Language:
    """Load `en_core_web_md`, with the ambiguity class in place of its constant IS_SPACE feature.

    The class is passed in the LEMMA attribute. Every row of its table starts at the old constant, so the
    pipeline's initial output is unchanged.
    """
    pipeline = spacy.load(get_model_directory(), exclude=["ner", "senter", "lemmatizer", "attribute_ruler"])
    operations = NumpyOps(use_blis=False)  # NumPy's BLAS is faster than BLIS.
    for _, layer in _list_layers(pipeline):
        layer.ops = operations
        if layer.name == "extract_features":
            layer.attrs["columns"] = [*layer.attrs["columns"][:-1], "LEMMA"]
        elif layer.name == "hashembed" and layer.attrs["column"] == 5:
            table = layer.get_param("E")
            rows = operations.hash(np.zeros(1, np.uint64), layer.attrs["seed"]) % len(table)
            layer.set_param("E", np.repeat(table[rows].mean(axis=1), AMBIGUITY_CLASS_ROW_COUNT, axis=0))
    return pipeline


def train_pipeline(
    pipeline: Language,
    treebank: Sequence[LabelledSentence],
    epoch_count: int = EPOCH_COUNT,
    generated_sentence_count: int = GENERATED_SENTENCE_COUNT,
) -> None:
    """Update `pipeline` in place with Adam, under a linear warm-up and decay of the learning rate."""
    fix_random_seed(0)
    sampler, generator, optimizer = random.Random(0), SentenceGenerator(treebank, seed=0), Adam()
    optimizer.averages = None
    for epoch in range(epoch_count):
        generated = [generator.generate_sentence() for _ in range(generated_sentence_count)]
        batches = _create_batches(pipeline.vocab, [*treebank, *generated], sampler)
        losses: dict[str, float] = {}
        for index, batch in enumerate(batches):
            progress = (epoch + index / len(batches)) / epoch_count
            optimizer.learn_rate = PEAK_LEARNING_RATE * min(1 - progress, progress / WARMUP_FRACTION + 0.01)
            pipeline.update(batch, sgd=optimizer, drop=DROPOUT_RATE, losses=losses)
        print(f"epoch {epoch + 1} of {epoch_count}: parser loss {losses['parser']:.0f}", flush=True)


def list_parameters(pipeline: Language) -> list[tuple[str, Any, str]]:
    """Return each parameter's key ("component.layer.index.name"), its Thinc layer and its name."""
    parameters = []
    layer_counts: Counter[str] = Counter()
    for component, layer in _list_layers(pipeline):
        prefix = f"{component}.{layer.name}"
        parameters += [(f"{prefix}.{layer_counts[prefix]}.{name}", layer, name) for name in layer.param_names]
        layer_counts[prefix] += 1
    return parameters


def export_weights(pipeline: Language) -> dict[str, NDArray[Any]]:
    """Return the arrays that `Weights` reads."""
    arrays = {key: layer.get_param(name).astype(np.float16) for key, layer, name in list_parameters(pipeline)}
    seeds = [layer.attrs["seed"] for _, layer in _list_layers(pipeline) if layer.name == "hashembed"]
    components: dict[str, Any] = dict(pipeline.pipeline)
    moves = components["parser"].moves
    return arrays | {
        "hash_seeds": np.array(seeds),
        "tags": np.array(components["tagger"].labels),
        "moves": np.array([moves.get_class_name(index) for index in range(moves.n_moves)]),
    }


def create_document(vocabulary: Vocab, tokens: Sequence[Token]) -> Doc:
    """Return `tokens` as a single sentence with the features that the network reads."""
    document = Doc(
        vocabulary,
        [token.text for token in tokens],
        [token.spaced for token in tokens],
        lemmas=[get_ambiguity_class(token.norm) for token in tokens],
        sent_starts=[index == 0 for index in range(len(tokens))],
    )
    for spacy_token, token in zip(document, tokens, strict=True):
        spacy_token.norm_ = token.norm
    return document


def _list_layers(pipeline: Language) -> list[tuple[str, Any]]:
    components: dict[str, Any] = dict(pipeline.pipeline)
    return [(name, layer) for name, component in components.items() for layer in component.model.walk()]


def _create_batches(
    vocabulary: Vocab, sentences: Sequence[LabelledSentence], sampler: random.Random
) -> list[list[Example]]:
    augmented = (
        replace(sentence, text=sentence.text.lower()) if sampler.random() < LOWERCASE_RATE else sentence
        for sentence in sentences
    )
    examples = [example for sentence in augmented if (example := _create_example(vocabulary, sentence))]
    sampler.shuffle(examples)
    batches = [
        batch
        for window in batched(examples, SORTING_WINDOW, strict=False)
        for batch in minibatch_by_words(sorted(window, key=len), BATCH_TOKEN_COUNT)
    ]
    sampler.shuffle(batches)
    return batches


def _create_example(vocabulary: Vocab, sentence: LabelledSentence) -> Example | None:
    """Return `sentence` normalized as at inference time, or None if that changes its tokenization."""
    parser_input = normalize_sentence(sentence.text)
    if len(parser_input.words) != len(sentence.words) or parser_input.bullet_length:
        return None
    tokens, _ = parser_input.build_tokens()
    tags, heads, labels = sentence.tags, sentence.heads, sentence.deps
    if len(tokens) > len(tags):
        tags, heads, labels = [*tags, "."], [*heads, labels.index("ROOT")], [*labels, "punct"]
    elif tokens[-1].text == ".":
        tags = [*tags[:-1], "."]
    words, spaces = [token.text for token in tokens], [token.spaced for token in tokens]
    reference = Doc(vocabulary, words, spaces, tags=tags, heads=heads, deps=labels)
    return Example(create_document(vocabulary, tokens), reference)
