"""Score the options of a question against one pool of premises.

BM25 and FAISS fill the pool, for the question alone and with each option. The sentence encoder then reranks
it, by whole sentences and piece by piece (Khattab and Zaharia, SIGIR 2020). No feature compares an option
with the question directly: each passes through a premise, or through two that cover the claim together.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entails.evidence.encoder import Encoding, get_encoder
from entails.evidence.linear import Features, compute_score
from entails.evidence.words import Mutation, Word, extract_content_words, has_negation
from entails.generation.questions import MultipleChoiceClaims
from entails.index.protocol import Hit, PremiseIndex
from entails.index.term_extraction import extract_keywords
from entails.lexicon.embeddings import embed_sentences
from entails.syntax.parser import Parser
from entails_api.results import Verdict

type Floats = NDArray[np.float32]

_QUESTION_HIT_COUNT, _JOINED_HIT_COUNT, _OPTION_HIT_COUNT = 20, 12, 5
"""Premises from each index: for the question, for it with an option, and for the option alone."""
_PAIR_CANDIDATE_COUNT = 12
"""Premises on each side, the question's and the option's, among which pairs are tried."""
_PROOF_MARGIN = 1.0
"""The log odds by which a proof lifts an option above the others, or sinks it below them."""


class OptionEvidence(NamedTuple):
    features: Features
    bm25: dict[int, float]
    cosines: dict[int, float]
    """With `bm25`, the sentences that speak most for the option, and their scores."""
    text: str = ""
    """The few sentences that cover the question and the option best, for the classifier."""


def collect_option_evidence(
    premises: PremiseIndex, posed: MultipleChoiceClaims, parser: Parser
) -> list[OptionEvidence]:
    """The evidence for each option."""
    question = " ".join((*posed.context, posed.focus))
    joined = [f"{question} {option}" for option in posed.options]
    parses = parser.parse_sentences([question, *joined, *posed.options])
    counts = [_QUESTION_HIT_COUNT] + [_JOINED_HIT_COUNT] * len(joined) + [_OPTION_HIT_COUNT] * len(joined)
    by_keyword = premises.search_keywords(
        [extract_keywords(parsed) for parsed in parses], _QUESTION_HIT_COUNT
    )
    by_vector = premises.search_vectors(embed_sentences(parses), _QUESTION_HIT_COUNT)
    found = (
        hits[:count] for index in (by_keyword, by_vector) for hits, count in zip(index, counts, strict=True)
    )
    sentences = list(dict.fromkeys(hit.sentence for hit in chain(*found)))
    if not sentences:
        return [OptionEvidence({}, {}, {}) for _ in joined]

    pool = _PremisePool(sentences, [premise.text for premise in premises.get_premises(sentences)], question)
    best_hits = [hits[:1] for hits in by_keyword[1 : 1 + len(joined)]]
    best_bm25 = max((hit.score for hit in chain(*best_hits)), default=1.0)
    return [
        pool.score_option(
            option, both, claim, _compute_word_weights(option, question, posed.options), hits, best_bm25
        )
        for option, both, claim, hits in zip(posed.options, joined, posed.claims, best_hits, strict=True)
    ]


def rank_options(
    weights: Mapping[str, float], features: Sequence[Features], verdicts: Sequence[Verdict], inverted: bool
) -> list[float]:
    """The probability that each option is the right one. A proof outweighs any amount of similarity."""
    scores = np.array([compute_score(weights, option) for option in features])
    proved = np.array([verdict is Verdict.TRUE for verdict in verdicts])
    refuted = np.array([verdict is Verdict.FALSE for verdict in verdicts])
    for upper, lower, rises in ((~refuted, refuted, False), (proved, ~proved, True)):
        if upper.any() and lower.any():
            overlap = max(0.0, scores[lower].max() - scores[upper].min() + _PROOF_MARGIN)
            scores += overlap * upper if rises else -overlap * lower
    return [float(share) for share in _compute_softmax(-scores if inverted else scores, 1.0)]


def _compute_word_weights(option: str, question: str, options: Sequence[str]) -> dict[Word, float]:
    """An option's words with their weights, less for those that the question or other options have too."""

    def contains_word(text: str, word: Word) -> bool:
        return any(not word.lemmas.isdisjoint(other.lemmas) for other in extract_content_words(text))

    return {
        word: word.weight**2
        * (0.2 if contains_word(question, word) else 1)
        / sum(contains_word(text, word) for text in options)
        for word in extract_content_words(option)
    }


def _compute_softmax(scores: NDArray[np.floating], temperature: float) -> Floats:
    return _normalize_weights(np.exp((scores - scores.max()) / temperature))


def _normalize_weights(weights: NDArray[np.floating] | Sequence[float]) -> Floats:
    array = np.asarray(weights, np.float32)
    shares: Floats = array / max(array.sum(), np.float32(1e-9))
    return shares


class _Coverage(NamedTuple):
    """How well each premise (a column) covers each word or piece (a row) of a text."""

    matches: Floats
    weights: Floats

    def score_premises(self) -> Floats:
        coverage: Floats = self.weights @ self.matches
        return coverage

    def score_pairs(self, firsts: NDArray[np.intp], seconds: NDArray[np.intp]) -> Floats:
        either = np.maximum(self.matches[:, firsts, None], self.matches[:, None, seconds])
        return np.tensordot(self.weights, either, 1)


class _PremisePool:
    def __init__(self, sentences: list[int], texts: list[str], question: str) -> None:
        self._encode = get_encoder().encode
        encodings = [self._encode(text) for text in texts]
        self._sentences, self._texts = sentences, texts
        self._vectors = np.array([encoding.sentence for encoding in encodings])
        self._pieces = np.concatenate([encoding.pieces for encoding in encodings])
        self._piece_weights = np.concatenate([encoding.weights for encoding in encodings])
        self._starts = np.cumsum([0] + [len(encoding.pieces) for encoding in encodings[:-1]])
        self._negated = np.array([has_negation(text) for text in texts])
        self._premises_by_word: dict[Word, list[int]] = {}
        for premise, text in enumerate(texts):
            for word in extract_content_words(text):
                self._premises_by_word.setdefault(word, []).append(premise)

        asked = self._encode(question)
        self._relevance = self._vectors @ asked.sentence
        self._question_pieces = self._cover_pieces(asked)[0].score_premises()
        self._question_words = self._cover_words({w: w.weight**2 for w in extract_content_words(question)})[0]
        self._firsts = np.argsort(-self._relevance - self._question_pieces / 2, kind="stable")[
            :_PAIR_CANDIDATE_COUNT
        ]

    def score_option(
        self,
        option: str,
        joined: str,
        claim: str,
        words: dict[Word, float],
        hits: list[Hit],
        best_bm25: float,
    ) -> OptionEvidence:
        alone, both = self._encode(option), self._encode(joined)
        to_option, to_both = self._vectors @ alone.sentence, self._vectors @ both.sentence
        to_claim = self._vectors @ self._encode(claim).sentence
        pieces, premise_covered = self._cover_pieces(both)
        own = len(alone.pieces)
        option_pieces = _Coverage(pieces.matches[-own:], _normalize_weights(pieces.weights[-own:]))
        option_words, antonyms = self._cover_words(words)
        attention = _compute_softmax(to_both, 0.05)

        firsts, seconds = (
            self._firsts,
            np.argsort(-to_option - to_both, kind="stable")[:_PAIR_CANDIDATE_COUNT],
        )
        links = self._vectors[firsts] @ self._vectors[seconds].T
        chains = self._relevance[firsts, None] * links
        covers = (
            self._question_words.score_pairs(firsts, seconds)
            * option_words.score_pairs(firsts, seconds)
            * links
        )
        features = {
            "bm25": sum(hit.score for hit in hits) / best_bm25,
            "claim similarity": to_claim.max(),
            "premise covered": attention @ premise_covered,
            "question covered": attention @ self._question_pieces,
            "option covered": attention @ option_pieces.score_premises(),
            "one premise covers both": (self._relevance * option_words.score_premises()).max(),
            "two premises cover the words": covers.max(),
            "two premises cover the pieces": pieces.score_pairs(firsts, seconds).max(),
            "chain to the option": (chains * to_option[seconds]).max(),
            "chain to the option's words": (chains * option_words.score_premises()[seconds]).max(),
            "opposite polarity": attention @ (self._negated != has_negation(claim)),
            "antonym": _compute_softmax(self._relevance, 0.1) @ antonyms.score_premises(),
        }
        first, second = np.unravel_index(covers.argmax(), covers.shape)
        shown = [int(firsts[first]), int(seconds[second]), int(to_both.argmax())]
        shown += [self._sentences.index(hit.sentence) for hit in hits]
        return OptionEvidence(
            {name: float(value) for name, value in features.items()},
            dict(hits),
            {self._sentences[premise]: float(to_both[premise]) for premise in shown},
            " ".join(self._texts[premise] for premise in dict.fromkeys(shown[:3])),
        )

    def _cover_pieces(self, text: Encoding) -> tuple[_Coverage, Floats]:
        """How the premises cover a text, and how much of each the text covers."""
        cosines = text.pieces @ self._pieces.T
        cover = _Coverage(
            np.maximum.reduceat(cosines, self._starts, axis=1), _normalize_weights(text.weights**2)
        )
        return cover, np.add.reduceat(cosines.max(axis=0) * self._piece_weights, self._starts)

    def _cover_words(self, words: dict[Word, float]) -> tuple[_Coverage, _Coverage]:
        """How the premises cover some words, and how they cover the words' antonyms."""
        alike, opposed = np.zeros((2, len(words), len(self._sentences)), np.float32)
        for row, word in enumerate(words):
            for other, premise_indexes in self._premises_by_word.items():
                mutation, strength = word.match_word(other)
                if mutation is Mutation.ANTONYM:
                    opposed[row, premise_indexes] = 1
                elif strength:
                    alike[row, premise_indexes] = np.maximum(alike[row, premise_indexes], strength)
        weights = _normalize_weights(list(words.values()))
        return _Coverage(alike, weights), _Coverage(opposed, weights)
