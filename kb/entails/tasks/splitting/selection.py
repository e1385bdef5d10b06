"""Selects the clauses of each sentence among its candidates, by rank and by the round-trip check."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from entails.semantics.coreference import resolve_referents
from entails.semantics.reader import SentenceAnalysis, read_parse
from entails.syntax.parser import Parser
from entails.tasks.splitting.candidates import SentenceCandidates
from entails.tasks.splitting.linearization import Realization
from entails.tasks.splitting.ranker import Ranker, find_heads
from entails.tasks.splitting.round_trip_check import Proposition, SingleSentenceIndex, check_propositions

MAX_SENTENCE_TRIPLES = 48
MAX_ALTERNATIVES = 4
"""The number of realizations of one proposition that are checked."""
MIN_WHOLE_PROBABILITY = 0.15
"""Below it, a whole fact is returned without its triple, and only if it has one of `_MAIN_ORIGINS`."""
_MAIN_ORIGINS = ("", "main clause", "conjunct", "subordinate clause")
MIN_TOKEN_COVERAGE = 0.5
"""If the clauses lack the main verb and cover a smaller share of the words, the sentence is returned too."""


class SelectedClause(NamedTuple):
    realization: Realization
    probability: float | None
    """The ranker's probability, if the clause has a triple."""


def select_clauses(
    sentences: Sequence[tuple[SentenceAnalysis, SentenceCandidates]], ranker: Ranker, parser: Parser
) -> list[list[SelectedClause]]:
    """Return the clauses of each of `sentences`. Each stage checks one batch for all of them."""
    selectors = [_Selector(analysis, candidates, ranker) for analysis, candidates in sentences]
    for stage in (_Selector.propose_atoms, _Selector.propose_whole_facts, _Selector.propose_remainder):
        check_propositions([proposition for selector in selectors for proposition in stage(selector)], parser)
    return [selector.list_clauses() for selector in selectors]


class _Selector:
    def __init__(self, analysis: SentenceAnalysis, candidates: SentenceCandidates, ranker: Ranker) -> None:
        self._parse, self._candidates, self._threshold = analysis.parse, candidates, ranker.threshold
        referents = resolve_referents([self._parse])[0]  # As it would be stored, and its clauses are read.
        self._index = SingleSentenceIndex(read_parse(self._parse, referents) if referents else analysis)
        self._probabilities = {
            triple.texts: ranker.predict_probability(features) for _, triple, features in candidates.triples
        }
        self._propositions: list[Proposition] = []

    def propose_atoms(self) -> list[Proposition]:
        """Propose the probable triples, grouped by their head words, and the atoms that have no triple."""
        scored = [(self._probabilities[c.triple.texts], c) for c in self._candidates.triples]
        groups: dict[tuple[int, int, int], list[Realization]] = {}
        for probability, (realization, triple, _) in sorted(scored, key=itemgetter(0), reverse=True):
            if probability >= self._threshold:
                groups.setdefault(find_heads(self._parse, triple), []).append(realization)
        best_groups = list(groups.values())[:MAX_SENTENCE_TRIPLES]
        atoms = [forms for fact in self._candidates.facts for forms in fact.atoms]
        return self._propose([*best_groups, *(forms for forms in atoms if not any(f.triple for f in forms))])

    def propose_whole_facts(self) -> list[Proposition]:
        """Propose each fact of which the accepted clauses omit a part. It is more than one triple."""
        accepted = [set(realization.tokens) for realization in self._list_accepted()]
        wholes = []
        for fact in self._candidates.facts:
            for whole in fact.whole:
                own = [tokens for tokens in accepted if tokens.issubset(whole.tokens)]
                covered = set().union(*own)
                if not covered or any(not covered.issuperset(forms[0].tokens) for forms in fact.atoms):
                    is_probable = (
                        whole.triple and self._probabilities[whole.triple.texts] >= MIN_WHOLE_PROBABILITY
                    )
                    if is_probable or fact.origin in _MAIN_ORIGINS:
                        wholes.append([whole if is_probable and not own else replace(whole, triple=None)])
        return self._propose(wholes)

    def propose_remainder(self) -> list[Proposition]:
        """Propose the short forms, and the sentence as written if the clauses cover little of it."""
        parse = self._parse
        proposals = [[form] for fact in self._candidates.facts for form in fact.short_forms]
        covered = {token for realization in self._list_accepted() for token in realization.tokens}
        if len(covered) < MIN_TOKEN_COVERAGE * len(parse.words) and parse.root not in covered:
            # The full stop is omitted if the proof allows it. That of "the U.S." is part of its word.
            ends = [parse.starts[-1], None] if parse.norms[-1] == "." else [None]
            tokens = list(range(len(parse.words)))
            proposals.append([Realization(" ".join(parse.text[:end].split()), None, tokens) for end in ends])
        return self._propose(proposals)

    def list_clauses(self) -> list[SelectedClause]:
        """Return the distinct accepted clauses, in the order of their facts and then their words."""
        clauses: list[SelectedClause] = []
        seen: set[object] = set()
        for realization in self._list_accepted():
            triple = realization.triple
            keys = {realization.text, triple.texts} if triple else {realization.text}
            if seen.isdisjoint(keys):
                seen.update(keys)
                clauses.append(SelectedClause(realization, triple and self._probabilities.get(triple.texts)))
        return sorted(clauses, key=lambda clause: self._get_order(clause.realization.tokens))

    def _get_order(self, tokens: list[int]) -> tuple[int, list[int]]:
        """Return the index of the shortest fact that contains `tokens`, and then `tokens`."""
        facts = self._candidates.facts
        containing = (
            (len(whole.tokens), index)
            for index, fact in enumerate(facts)
            for whole in fact.whole
            if {*tokens} <= {*whole.tokens}
        )
        return min(containing, default=(0, len(facts)))[1], tokens

    def _propose(self, proposals: Iterable[list[Realization]]) -> list[Proposition]:
        propositions = [Proposition(self._index, iter(forms[:MAX_ALTERNATIVES])) for forms in proposals]
        self._propositions += propositions
        return propositions

    def _list_accepted(self) -> list[Realization]:
        return [proposition.accepted for proposition in self._propositions if proposition.accepted]
