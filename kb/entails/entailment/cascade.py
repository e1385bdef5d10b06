"""Score one passage against one claim, with as few classifier calls as the gates allow."""

import re
from dataclasses import dataclass

from entails.entailment.alignment import AnalyzedSentence, PairAlignment, analyze_text
from entails.entailment.classifier import LOGIT_SCALE, Logits, get_classifier
from entails.entailment.download import LARGE_MODEL, SMALL_MODEL
from entails.entailment.features import compute_pair_features
from entails.entailment.selection import Passage
from entails.entailment.vetoes import list_vetoes
from entails.evidence.gate import Distribution, Stage
from entails.evidence.linear import Features, logit, softmax
from entails.evidence.model import Model
from entails_api.results import Verdict

_CLASSIFIERS = {Stage.SMALL: SMALL_MODEL, Stage.LARGE: LARGE_MODEL}
_OPPOSITIONS = ("sign differs", "force opposed", "number violated", "number word violated", "range violated")
_FIRST_PERSON = re.compile(r"\b(?:I am|I was|I'm|I|[Mm]y|me|myself)\b")
_SECOND_PERSON = {
    "i am": "you are",
    "i was": "you were",
    "i'm": "you are",
    "i": "you",
    "my": "your",
    "me": "you",
    "myself": "yourself",
}
_CERTAINTY_SCALE = 3
_MIN_AFFIRMATIVE_ENTAILMENT = 0.5
_UNDECIDED_RANGES = {Stage.SCREEN: (0.1, 1.0), Stage.SMALL: (0.15, 0.94)}
"""The confidences for which a stage hands the pair to the next one."""


@dataclass(slots=True)
class Judgment:
    """What is known of one pair after some stage of the cascade."""

    passage: Passage
    alignment: PairAlignment
    features: Features
    model: Model
    stage: Stage = Stage.SCREEN
    is_too_long: bool = False

    @classmethod
    def from_pair(cls, passage: Passage, claim: AnalyzedSentence, model: Model) -> Judgment:
        alignment = PairAlignment(claim, [analyze_text(text) for text in passage.statements], passage.context)
        features = compute_pair_features(alignment)
        if passage.is_restricted:
            features["restriction dropped"] = 1.0
        return cls(passage, alignment, features, model)

    @property
    def distribution(self) -> Distribution:
        return self.model.get_gate(self.stage).predict_distribution(self.features)

    @property
    def best(self) -> tuple[float, Verdict]:
        """The confidence of the likelier verdict that is not vetoed, and that verdict."""
        distribution = self.distribution
        options = [(distribution.true, Verdict.TRUE), (distribution.false, Verdict.FALSE)]
        allowed = [option for option in options if not list_vetoes(self.features, option[1])]
        return max(allowed) if allowed and not self.is_too_long else (0.0, Verdict.UNKNOWN)

    @property
    def probability(self) -> float:
        """That the claim is true. It is at most one half by a sentence about another group or row."""
        return self.distribution.true * (0.5 if self.passage.is_restricted else 1)

    @property
    def coverage(self) -> float:
        """The share of the claim's words, apart from numbers, that the passage matches or opposes."""
        return _compute_coverage(self.features)

    @property
    def neutral_probability(self) -> float:
        """By the last classifier that ran, without the gate."""
        return 1 - sum(
            self.features.get(f"{self.stage} {label}", 0) for label in ("entailment", "contradiction")
        )

    def needs_next_stage(self) -> bool:
        low, high = _UNDECIDED_RANGES.get(self.stage, (1.0, 0.0))
        return low <= self.best[0] <= high

    def run_next_stage(self) -> None:
        stage = Stage.SMALL if self.stage is Stage.SCREEN else Stage.LARGE
        classifier = get_classifier(_CLASSIFIERS[stage])
        logits = classifier.classify_pair(
            self.passage.text, self._convert_first_person(self.alignment.claim.parse.text)
        )
        if logits is None:
            self.is_too_long = True
            return
        self.stage = stage
        self.features |= compute_classifier_features(stage, logits, self.features)

    def refutes_denial(self) -> bool:
        return self.best[1] is Verdict.FALSE and self.alignment.claim.affirmative_text is not None

    def classify_affirmative(self) -> None:
        """Veto the refutation of a negated claim unless the passage entails the claim without its "not".

        Classifiers take a denial for a contradiction of any sentence that has its words.
        """
        text = self._convert_first_person(self.alignment.claim.affirmative_text or "")
        logits = get_classifier(LARGE_MODEL).classify_pair(self.passage.text, text)
        if logits is None or softmax(logits)[0] < _MIN_AFFIRMATIVE_ENTAILMENT:
            self.features["affirmative not entailed"] = 1.0

    def _convert_first_person(self, text: str) -> str:
        """Return `text` with "you" for "I", unless the passage has an "I" of its own."""
        if _FIRST_PERSON.search(self.passage.excerpt) or not self.alignment.claim.has_pronoun(
            "i", "my", "me"
        ):
            return text
        converted = _FIRST_PERSON.sub(lambda match: _SECOND_PERSON[match[0].lower()], text)
        return converted[:1].upper() + converted[1:]


def compute_classifier_features(stage: Stage, logits: Logits, pair_features: Features) -> Features:
    """Return the scores of the classifier of `stage`, and their products with the pair's main features."""
    entailment, _, contradiction = softmax(logits)
    coverage = _compute_coverage(pair_features)
    is_opposed = any(name in pair_features for name in _OPPOSITIONS)
    features = {
        "entailment": entailment,
        "contradiction": contradiction,
        "entailment margin": (logits.entailment - logits.neutral) / LOGIT_SCALE,
        "contradiction margin": (logits.contradiction - logits.neutral) / LOGIT_SCALE,
        "entailment certainty": _compute_certainty(entailment),
        "contradiction certainty": _compute_certainty(contradiction),
        "entailment, repeated": entailment * pair_features.get("claim repeated", 0.0),
        "entailment, covered": entailment * coverage,
        "entailment, near copy": entailment * pair_features.get("premise covered", 0.0) ** 2,
        "contradiction, covered": contradiction * coverage**2,
        "contradiction, opposed": contradiction * coverage * is_opposed,
    }
    return {f"{stage} {name}": value for name, value in features.items()}


def _compute_certainty(probability: float) -> float:
    """Return a value that tells 0.9 from 0.99: 0 up to one half, and about 2 at 0.998."""
    return max(logit(probability), 0.0) / _CERTAINTY_SCALE


def _compute_coverage(features: Features) -> float:
    return 1 - features.get("share none", 0.0) - features.get("share neighbour", 0.0)
