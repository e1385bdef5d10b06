"""The peer: quantized MiniLM retrieves the nearest sentences, and an entailment classifier judges them.

By default its classifier runs on the product's own converted graph. `blockwise=True` runs the same graph with
ONNX Runtime's 8-bit block-wise quantization, which is what a careful user would get from that library.
"""

import shutil
import tempfile
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from entails import KnowledgeBase
from entails.entailment.classifier import Classifier, get_classifier
from entails.entailment.conversion import convert_model
from entails.entailment.download import GRAPH_FILE, LARGE_MODEL, TOKENIZER_FILE, ModelSpec, fetch_files
from entails.evidence.encoder import get_encoder
from entails.evidence.examples import Case
from entails_api.results import Verdict

RETRIEVED_COUNT = 3
CAUTIOUS_THRESHOLD = 0.97
_VERDICTS = (Verdict.TRUE, Verdict.UNKNOWN, Verdict.FALSE)


class Prediction(NamedTuple):
    verdict: Verdict
    """The most likely label."""
    confidence: float
    probability: float
    """That the claim is true."""

    def get_verdict(self, threshold: float) -> Verdict:
        return self.verdict if self.confidence > threshold else Verdict.UNKNOWN


class Peer:
    def __init__(self, spec: ModelSpec = LARGE_MODEL, blockwise: bool = False) -> None:
        self._classifier = build_blockwise_classifier(spec) if blockwise else get_classifier(spec)
        self._sentences: list[str] = []
        self._vectors = np.zeros((0, 0))
        self._passages: Sequence[str] = ()

    def classify_text(self, premise: str, claim: str) -> Prediction:
        """Classify `claim` against `premise`, which is cut until the pair fits the model's window."""
        while (logits := self._classifier.classify_pair(premise, claim)) is None:
            premise = premise[: len(premise) * 9 // 10]
        probabilities = softmax(logits)
        return Prediction(_VERDICTS[probabilities.argmax()], probabilities.max(), probabilities[0])

    def classify_case(self, case: Case) -> Prediction:
        """The premises of `case` go in as one text, after its title."""
        title = [f"{case.title}."] if case.title else []
        return self.classify_text(" ".join([*title, *case.premises]), case.claim)

    def index_sentences(self, sentences: Iterable[str]) -> None:
        self._sentences = list(sentences)
        self._vectors = np.array([get_encoder().encode(sentence).sentence for sentence in self._sentences])

    def index_knowledge_base(self, kb: KnowledgeBase, passages: Sequence[str] = ()) -> None:
        """Index the sentences of `kb` and `passages`, each after its last heading or its title."""
        with kb.view(passages) as index:
            first_ids = dict.fromkeys(stored.document for stored in index.scan_facts())
            ids = [i for first in first_ids for i in (first, *index.get_neighbors(first, 0, 100_000))]
            labelled = [((p.headings or (p.title,))[-1], p.text) for p in index.get_premises(ids)]
        self.index_sentences(f"{label}. {text}" if label else text for label, text in labelled)

    def retrieve_sentences(self, claim: str, count: int = RETRIEVED_COUNT) -> list[str]:
        scores = self._vectors @ get_encoder().encode(claim).sentence
        return [self._sentences[row] for row in np.argsort(-scores)[:count]]

    def ask_index(self, claim: str) -> Prediction:
        return self.classify_text(" ".join(self.retrieve_sentences(claim)), claim)

    def predict(self, passages: Sequence[str], claim: str) -> Prediction:
        """Judge `claim` by the nearest sentences of `passages`, which are indexed once."""
        if passages != self._passages:
            with KnowledgeBase() as kb:
                self.index_knowledge_base(kb, passages)
            self._passages = passages
        return self.ask_index(claim)


@cache
def build_blockwise_classifier(spec: ModelSpec) -> Classifier:
    import onnx
    from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

    config_path, weights_path, tokenizer_path = fetch_files(spec)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        convert_model(config_path, weights_path, directory, quantize=False)
        shutil.copyfile(tokenizer_path, directory / TOKENIZER_FILE)
        graph = onnx.load(directory / GRAPH_FILE)
        quantizer = MatMulNBitsQuantizer(graph, bits=8, block_size=128, is_symmetric=True, accuracy_level=4)
        quantizer.process()
        onnx.save(quantizer.model.model, directory / GRAPH_FILE)
        return Classifier(directory)
