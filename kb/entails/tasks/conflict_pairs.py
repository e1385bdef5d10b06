"""Proposes pairs of sentences that may conflict, and has the learned step judge them.

Retrieval gives each sentence a bounded number of neighbours, and a lexical screen passes few of those, so
the classifier's calls grow linearly with the sentences.
"""

from collections.abc import Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from entails.entailment.prover import LearnedProver
from entails.evidence.model import Model
from entails.evidence.words import Mutation, Word, extract_content_words
from entails.index.protocol import PremiseIndex
from entails.inference.cancellation import Cancelled, raise_if_cancelled
from entails.inference.context import is_different_scope
from entails.lexicon.embeddings import embed_words
from entails.semantics.context import render_statement
from entails.semantics.reader import SentenceAnalysis, read_claims
from entails.semantics.rendering.surface_cues import split_words
from entails.syntax.parser import Parser
from entails.tables import read_classes
from entails_api.results import Premise, Proof, Verdict

KEYWORD_NEIGHBORS = 8
VECTOR_NEIGHBORS = 4
MAX_JUDGED_PAIRS = 3
"""For one sentence. A pair that conflicts does not count, so the number of conflicts is not capped by it."""
MIN_COVERAGE = 0.8
"""The share of one sentence's words that the other must have, apart from those in which they contrast."""
_BATCH_SIZE = 256
_WORDS = read_classes("tasks/conflicts")


class LearnedConflict(NamedTuple):
    first: int
    second: int
    """The sentence that refutes `first`."""
    proof: Proof


class _Sentence(NamedTuple):
    number: int
    premise: Premise
    statement: str
    words: tuple[Word, ...]
    """The content words, without numbers and negative words."""
    numbers: frozenset[str]
    names: frozenset[str]
    negated_words: tuple[Word, ...]
    """The content words just after a negative word, and just before it."""


def can_conflict(first: Premise, second: Premise) -> bool:
    """Return False for sentences of different scopes, and for two cells of one table."""
    are_cells = all(premise.row and premise.column for premise in (first, second))
    is_same_section = (first.source, first.record, first.headings) == (
        second.source,
        second.record,
        second.headings,
    )
    return not (is_different_scope(first, second) or (are_cells and is_same_section))


def iter_learned_pairs(
    index: PremiseIndex,
    sentences: Sequence[int],
    seen: set[frozenset[int]],
    model: Model,
    parser: Parser,
    cancelled: Cancelled,
) -> Iterator[LearnedConflict]:
    """Yield the conflicts of `sentences` whose pair is not in `seen`. Each judged pair is added to `seen`."""
    for batch in batched(sentences, _BATCH_SIZE, strict=False):
        for sentence, neighbors in _retrieve_neighbors(index, batch):
            raise_if_cancelled(cancelled)
            remaining_count = MAX_JUDGED_PAIRS
            for first, second in _screen_pairs(sentence, neighbors):
                if (pair := frozenset([first.number, second.number])) in seen or not remaining_count:
                    continue
                seen.add(pair)
                [claim] = read_claims([first.statement], parser=parser)
                if not _has_shared_subject(claim, second):
                    continue
                result = LearnedProver(index, model, None, cancelled).judge_sentences(claim, [second.number])
                if result.verdict is Verdict.FALSE:
                    yield LearnedConflict(first.number, second.number, result.proofs[0])
                else:
                    remaining_count -= 1


def _retrieve_neighbors(
    index: PremiseIndex, batch: Sequence[int]
) -> Iterator[tuple[_Sentence, list[_Sentence]]]:
    sentences = [sentence for sentence in _load_sentences(index, batch) if len(sentence.words) > 0]
    queries = [
        [min(word.lemmas, key=lambda lemma: (len(lemma), lemma)) for word in s.words] for s in sentences
    ]
    keyword_hits = index.search_keywords(queries, KEYWORD_NEIGHBORS + 1)
    vector_hits = index.search_vectors(embed_words(queries), VECTOR_NEIGHBORS + 1)
    for sentence, *hit_lists in zip(sentences, keyword_hits, vector_hits, strict=True):
        numbers = {hit.sentence for hits in hit_lists for hit in hits} - {sentence.number}
        yield sentence, _load_sentences(index, sorted(numbers))


def _load_sentences(index: PremiseIndex, numbers: Sequence[int]) -> list[_Sentence]:
    sentences = []
    for number, premise in zip(numbers, index.get_premises(numbers), strict=True):
        statement = render_statement(premise)
        if not statement or statement.endswith("?"):
            continue
        tokens = split_words(statement)
        figures = frozenset(token for token in tokens if token[0].isdigit() or token in _WORDS["number"])
        negative = {token for token in tokens if token in _WORDS["negative"] or token.endswith("n't")}
        words = extract_content_words(" ".join(t for t in tokens if t not in figures and t not in negative))
        names = frozenset(word.strip(".,;:()").lower() for word in statement.split()[1:] if word[0].isupper())
        windows = (tokens[max(at - 1, 0) : at + 4] for at, token in enumerate(tokens) if token in negative)
        negated_words = extract_content_words(" ".join(token for window in windows for token in window))
        sentences.append(_Sentence(number, premise, statement, words, figures, names, negated_words))
    return sentences


def _screen_pairs(sentence: _Sentence, neighbors: Sequence[_Sentence]) -> list[tuple[_Sentence, _Sentence]]:
    """Return the pairs in which the second covers the first and contrasts with it, best covered first."""
    scored = []
    for neighbor in neighbors:
        first, second = sorted((sentence, neighbor), key=lambda each: (len(each.words), -each.number))
        coverage = _compute_contrasting_coverage(first, second)
        if coverage >= MIN_COVERAGE and can_conflict(first.premise, second.premise):
            scored.append((coverage, first, second))
    return [(first, second) for _, first, second in sorted(scored, key=lambda each: -each[0])]


def _compute_contrasting_coverage(first: _Sentence, second: _Sentence) -> float:
    """Return the share of `first` that `second` covers, or 0 if the two do not contrast."""
    has_other_name = bool(second.names - first.names)
    has_contrast = bool(first.numbers - second.numbers and second.numbers - first.numbers)
    covered = total = 0.0
    for word in first.words:
        matches = map(word.match_word, second.words)
        mutation, score = max(matches, key=lambda match: match[1], default=(Mutation.NONE, 0.0))
        if score < 1 and has_other_name and not word.lemmas.isdisjoint(first.names) and not has_contrast:
            has_contrast = True
            continue
        has_contrast = has_contrast or mutation is Mutation.ANTONYM
        covered += word.weight * (1 if mutation >= Mutation.SYNONYM else min(1.5 * score, 0.8))
        total += word.weight
    if not total or covered / total < MIN_COVERAGE:
        return 0.0
    is_opposed = _negates_shared_word(first, second) != _negates_shared_word(second, first)
    return covered / total if has_contrast or is_opposed else 0.0


def _negates_shared_word(sentence: _Sentence, other: _Sentence) -> bool:
    return any(word.match_word(own)[1] >= 0.5 for word in sentence.negated_words for own in other.words)


def _has_shared_subject(claim: SentenceAnalysis, other: _Sentence) -> bool:
    """Return True if `claim` is a statement whose subject's head and modifiers all occur in `other`."""
    parse = claim.parse
    subjects = [child for child in parse.children[parse.root] if parse.deps[child] in ("nsubj", "nsubjpass")]
    if not subjects or parse.norms[subjects[0]] == "you":
        return any(parse.deps[child] == "expl" for child in parse.children[parse.root]) or bool(
            subjects and other.statement.startswith("You ")
        )
    tokens = [
        index
        for index in parse.get_subtree(subjects[0])
        if index <= subjects[0] and parse.tags[index] != "CD"
    ]
    words = extract_content_words(" ".join(parse.words[index] for index in tokens))
    is_matched = (Mutation.EXACT, Mutation.SYNONYM, Mutation.NARROWER, Mutation.BROADER)
    return all(any(word.match_word(own)[0] in is_matched for own in other.words) for word in words)
