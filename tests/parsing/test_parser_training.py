import gzip
from pathlib import Path

import numpy as np
import pytest
from msgspec import json

from entails.syntax.labels import Dependency
from entails.syntax.neural.network import predict_trees
from entails.syntax.neural.tokens import tokenize_text
from entails.syntax.neural.weights import WEIGHTS_PATH, load_weights
from entails.syntax.parser import parse_sentences
from entails.training.parser import fine_tuning
from entails.training.parser.evaluation import compare_trees
from entails.training.parser.generator import SentenceGenerator
from entails.training.parser.treebank import LabelledSentence, read_treebank

EXAMPLES = (Path(__file__).parents[1] / "semantics.examples").read_text(encoding="utf-8")
SENTENCES = [line.rpartition(": ")[2] for line in EXAMPLES.splitlines() if line and line[0] != "#"]


@pytest.fixture(scope="module")
def treebank():
    texts = [*SENTENCES, "Bees swarm.", "Farmers plant crops.", "Dogs are mammals.", "Mary sings."]
    return [
        LabelledSentence(parse.text, parse.words, parse.tags, parse.heads, list(map(str, parse.deps)))
        for parse in parse_sentences(texts)
    ]


def test_the_forward_pass_equals_spacy_on_the_packaged_weights():
    pipeline = fine_tuning.load_base_pipeline()
    with np.load(WEIGHTS_PATH) as arrays:
        for key, layer, name in fine_tuning.list_parameters(pipeline):
            layer.set_param(name, arrays[key].astype(np.float32))
    texts = [*SENTENCES[:200], "What did the man who came in (at 5 p.m.) say that he'd paid $4.50 for?"]
    sentences = [tokenize_text(text)[0] for text in texts]
    documents = pipeline.pipe(fine_tuning.create_document(pipeline.vocab, tokens) for tokens in sentences)
    expected = [[(token.tag_, token.head.i, token.dep_) for token in document] for document in documents]
    trees = predict_trees(sentences)
    assert [list(zip(tree.tags, tree.heads, tree.deps, strict=True)) for tree in trees] == expected


def test_every_label_of_the_network_is_a_dependency():
    labels = {part for _, label in load_weights().moves for part in label.split("||") if part}
    assert labels == set(Dependency)


def test_generated_sentences_are_deterministic_trees_that_parse_back(treebank):
    first, second = (SentenceGenerator(treebank, seed=3) for _ in range(2))
    sentences = [first.generate_sentence() for _ in range(500)]
    assert sentences == [second.generate_sentence() for _ in range(500)]
    for sentence in sentences:
        assert set(sentence.deps) <= set(Dependency), sentence
        assert sentence.get_subtree(sentence.deps.index("ROOT")) == list(range(len(sentence.words))), sentence
    results = map(
        compare_trees, parse_sentences([sentence.text for sentence in sentences]), sentences, strict=True
    )
    assert sum(result.has_correct_core for result in results) > 0.9 * len(sentences)


def test_training_updates_every_exported_parameter(treebank):
    pipeline = fine_tuning.load_base_pipeline()
    before = fine_tuning.export_weights(pipeline)
    fine_tuning.train_pipeline(pipeline, treebank[::8], epoch_count=2, generated_sentence_count=0)
    after = fine_tuning.export_weights(pipeline)
    with np.load(WEIGHTS_PATH) as packaged:
        assert {key: array.shape for key, array in after.items()} == {
            key: packaged[key].shape for key in packaged
        }
    assert [
        key for key in after if key.endswith((".W", ".E")) and np.array_equal(before[key], after[key])
    ] == []


def test_a_malformed_treebank_row_is_reported_with_its_line(tmp_path):
    row = {"text": "Go", "words": ["Go"], "tags": ["VB"], "heads": [0], "deps": ["ROOT"]}
    path = tmp_path / "trees.jsonl.gz"
    path.write_bytes(gzip.compress(json.encode(row) + b"\n" + json.encode(row | {"heads": []})))
    with pytest.raises(ValueError, match=r"trees.jsonl.gz:2: .*differ in length"):
        read_treebank(path)
