"""Select the sentences that the classifiers read for a claim, and render them with their context."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from entails.evidence.words import Word, extract_content_words
from entails.index.protocol import PremiseIndex
from entails.index.term_extraction import extract_keywords
from entails.lexicon.embeddings import embed_sentences
from entails.semantics.context import get_restrictions, render_statement
from entails.syntax.parse import Parse
from entails_api.results import Premise

type Coverage = NDArray[np.float64]
"""How well a text matches each content word of the claim, from 0 to 1."""

MAX_SENTENCES = 3
MAX_PREMISE_WORDS = 110
"""A longer sentence is cut to the run of clauses that covers the claim best."""
_KEYWORD_HIT_COUNT, _VECTOR_HIT_COUNT = 10, 6
_MIN_COVERAGE = 0.25
"""The share of the claim that a passage must cover to be considered at all."""
_RIVAL_MARGIN = 0.25
"""A passage whose score is so far below the best is not considered."""
_MIN_GAIN, _MIN_ADJACENT_GAIN = 0.14, 0.08
"""The share of the claim that a further sentence must add to a passage."""
_LONG_CLAIM_WEIGHT = 6.0
"""For a claim whose words weigh more than this, those shares shrink, so that two words are still enough."""
_RETRIEVAL_WEIGHT = 0.15
_RESTRICTION_PENALTY = 0.6
_PARTICIPANTS = frozenset(["we", "us", "our", "you", "your", "the company"])
_CLAUSE_BOUNDARY = re.compile(r"(?<=[,;:])\s+")


@dataclass(frozen=True, slots=True)
class Passage:
    """Up to `MAX_SENTENCES` sentences of one document, as the classifiers read them."""

    sentences: tuple[int, ...]
    """The main sentence first."""
    premises: tuple[Premise, ...]
    statements: tuple[str, ...]
    """Each sentence as self-contained prose, in the order of the document."""
    context: str
    """The title and the headings."""
    excerpt: str
    """The statements, each cut to `MAX_PREMISE_WORDS`."""
    is_restricted: bool = False
    """A heading or row label restricts a sentence to a case that the claim does not name."""

    @property
    def text(self) -> str:
        return f"{self.context} {self.excerpt}".lstrip()


@dataclass(frozen=True, slots=True)
class _Candidate:
    sentence: int
    premise: Premise
    statement: str
    coverage: Coverage
    is_restricted: bool


class PassageSelector:
    """Ranks the sentences that BM25 and FAISS retrieve by how much of one claim they cover."""

    def __init__(self, index: PremiseIndex, claim: Parse) -> None:
        self._index, self._claim = index, claim
        self._words = extract_content_words(claim.text)
        self._weights = np.array([word.weight for word in self._words])
        self._gain_scale = min(1.0, _LONG_CLAIM_WEIGHT / max(self._weights.sum(), 1e-9))
        self._weights /= max(self._weights.sum(), 1e-9)
        self._matches: dict[Word, list[float]] = {}

    def select_passages(self, limit: int) -> list[Passage]:
        """Return at most `limit` passages with different main sentences, the most promising first."""
        retrieval_scores = self._retrieve_sentences()
        candidates = self._load_candidates(list(retrieval_scores))
        scores = {
            c.sentence: self._weights @ c.coverage
            + _RETRIEVAL_WEIGHT * retrieval_scores[c.sentence]
            - _RESTRICTION_PENALTY * c.is_restricted
            for c in candidates
        }
        candidates.sort(key=lambda candidate: (-scores[candidate.sentence], candidate.sentence))
        passages: list[Passage] = []
        for candidate in candidates[: limit + 1]:
            if scores[candidate.sentence] < scores[candidates[0].sentence] - _RIVAL_MARGIN:
                break
            members, coverage = self._extend_passage(candidate, candidates)
            sentences = {member.sentence for member in members}
            if coverage >= _MIN_COVERAGE and all(sentences != set(other.sentences) for other in passages):
                passages.append(self._render_passage(members))
        return passages[:limit]

    def build_passage(self, sentences: Sequence[int]) -> Passage | None:
        """Return the passage of the given `sentences`, or None if none of them asserts anything."""
        members = self._load_candidates(sentences)
        return self._render_passage(members) if members else None

    def _retrieve_sentences(self) -> dict[int, float]:
        [keyword_hits] = self._index.search_keywords([extract_keywords(self._claim)], _KEYWORD_HIT_COUNT)
        [vector_hits] = self._index.search_vectors(embed_sentences([self._claim]), _VECTOR_HIT_COUNT)
        scores: dict[int, float] = {}
        for hits in (keyword_hits, vector_hits):
            for hit in hits:
                scores[hit.sentence] = scores.get(hit.sentence, 0.0) + hit.score / max(hits[0].score, 1e-9)
        return scores

    def _load_candidates(self, sentences: Sequence[int]) -> list[_Candidate]:
        candidates = []
        for sentence, premise in zip(sentences, self._index.get_premises(sentences), strict=True):
            statement = render_statement(premise)
            if statement and not statement.rstrip("\"'”’)").endswith("?"):
                coverage = self._compute_coverage(" ".join((premise.title, *premise.headings, statement)))
                candidates.append(
                    _Candidate(sentence, premise, statement, coverage, self._is_restricted(premise))
                )
        return candidates

    def _is_restricted(self, premise: Premise) -> bool:
        for label in (*get_restrictions(premise), premise.row):
            words = extract_content_words(label)
            named = [word for word in words if any(word.match_word(own)[1] > 0.5 for own in self._words)]
            if len(named) < min(len(words) / 2, 2):
                return True
        return False

    def _compute_coverage(self, text: str) -> Coverage:
        rows = [[0.0] * len(self._words)]
        for other in extract_content_words(text):
            if other not in self._matches:
                self._matches[other] = [word.match_word(other)[1] for word in self._words]
            rows.append(self._matches[other])
        coverage: Coverage = np.max(rows, axis=0)
        return coverage

    def _extend_passage(
        self, main: _Candidate, retrieved: Sequence[_Candidate]
    ) -> tuple[list[_Candidate], float]:
        """Greedily add the sentences of the same document that cover words which `main` lacks."""
        members, coverage = [main], main.coverage
        if 1 - self._weights @ coverage < _MIN_ADJACENT_GAIN * self._gain_scale:
            return members, float(self._weights @ coverage)
        adjacent = self._index.get_neighbors(main.sentence, 1, 1)
        options = [(other, _MIN_ADJACENT_GAIN) for other in self._load_candidates(adjacent)]
        options += [(other, _MIN_GAIN) for other in retrieved if self._share_document(main, other)]
        options = [
            option
            for option in options
            if _share_section(main.premise, option[0].premise) and not option[0].is_restricted
        ]
        while options and len(members) < MAX_SENTENCES:
            # Weak matches, such as vector neighbours, are no reason to add a sentence.
            margins = [
                self._weights @ np.where(other.coverage > 0.6, np.maximum(other.coverage - coverage, 0), 0)
                - cost * self._gain_scale
                for other, cost in options
            ]
            if max(margins) < 0:
                break
            members.append(options[int(np.argmax(margins))][0])
            coverage = np.maximum(coverage, members[-1].coverage)
        return members, float(self._weights @ coverage)

    def _share_document(self, first: _Candidate, second: _Candidate) -> bool:
        earlier, later = sorted((first.sentence, second.sentence))
        return (
            earlier != later
            and first.premise.source == second.premise.source
            and self._index.get_preceding_sentence(later, later - earlier) == earlier
        )

    def _render_passage(self, members: Sequence[_Candidate]) -> Passage:
        ordered = sorted(members, key=lambda member: member.sentence)
        word_limit = MAX_PREMISE_WORDS * 2 // (len(members) + 1)
        excerpt = " ".join(self._cut_statement(member.statement, word_limit) for member in ordered)
        main = members[0].premise
        labels = dict.fromkeys(label.strip(" .:?") for label in (main.title, *main.headings[-2:]))
        context = " ".join(f"{label}." for label in labels if label.lower() not in excerpt.lower())
        context = " ".join(
            filter(None, [context, *self._explain_pronouns(members[0], f"{context} {excerpt}")])
        )
        return Passage(
            tuple(member.sentence for member in members),
            tuple(member.premise for member in members),
            tuple(member.statement for member in ordered),
            context,
            excerpt,
            any(member.is_restricted for member in members) and not self._names_other_cell(members),
        )

    def _names_other_cell(self, members: Sequence[_Candidate]) -> bool:
        """Return True if the claim identifies a table row by a cell other than the row's label."""
        main, *others = (member.premise for member in members)
        claim = self._claim.text.lower()
        return not get_restrictions(main) and any(
            other.row and (other.row, other.line) == (main.row, main.line) and other.text.lower() in claim
            for other in others
        )

    def _explain_pronouns(self, main: _Candidate, text: str) -> list[str]:
        """Return whom "we" and "you" stand for in `main`, where the claim names them and `text` does not."""
        [facts] = self._index.get_facts([main.sentence])
        resolutions = {pair for stored in facts for pair in stored.fact.resolutions}
        coverage = self._compute_coverage(text)
        return [
            f'"{pronoun}" means {referent}.'
            for pronoun, referent in sorted(
                {(pronoun.lower(), referent) for pronoun, referent in resolutions}
            )
            if pronoun in _PARTICIPANTS and np.any((self._compute_coverage(referent) == 1) & (coverage < 1))
        ]

    def _cut_statement(self, statement: str, word_limit: int) -> str:
        """Return the first clause, which has the subject, and the best run of clauses within `word_limit`."""
        clauses = _CLAUSE_BOUNDARY.split(statement)
        ends = [0, *accumulate(len(clause.split()) for clause in clauses)]
        if ends[-1] <= word_limit or len(clauses) == 1:
            return statement
        coverages = [self._compute_coverage(clause) for clause in clauses]
        runs = []
        for start in range(1, len(clauses)):
            end = start + 1
            while end < len(clauses) and ends[1] + ends[end + 1] - ends[start] <= word_limit:
                end += 1
            runs.append((self._weights @ np.max([coverages[0], *coverages[start:end]], axis=0), -start, end))
        _, negated_start, end = max(runs)
        start = -negated_start
        return " ".join(
            [clauses[0], *["…"] * (start > 1), *clauses[start:end], *["…"] * (end < len(clauses))]
        )


def _share_section(first: Premise, second: Premise) -> bool:
    """Return True if neither sentence is under a heading or in a table row that excludes the other."""
    are_nested = all(a == b for a, b in zip(first.headings, second.headings, strict=False))
    return are_nested and (first.row == second.row or not (first.row and second.row))
