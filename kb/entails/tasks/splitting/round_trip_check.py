"""Round-trip check: a clause is parsed again as a claim, and must be proved from its sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from entails.evidence.model import get_default_model
from entails.index import term_extraction
from entails.index.protocol import Hit, Link, PremiseIndex, Query, StoredFact
from entails.inference.prover import prove_claim
from entails.semantics.reader import SentenceAnalysis, read_claims
from entails.syntax.parser import Parser
from entails.tasks.splitting.linearization import Realization
from entails_api.results import Premise, Verdict


class SingleSentenceIndex(PremiseIndex):
    """An in-memory index of the facts of one sentence."""

    def __init__(self, analysis: SentenceAnalysis) -> None:
        self._text = analysis.parse.text
        self._facts = [StoredFact(0, 0, fact) for fact in analysis.facts]
        self._terms = [frozenset(term_extraction.extract_terms(fact).split()) for fact in analysis.facts]
        self._links = sorted(
            {link for fact in analysis.facts for link in term_extraction.extract_links(fact)}
        )

    def entails_claim(self, claim: SentenceAnalysis) -> bool:
        """Return True if `ask` proves `claim` from the sentence without a learned step."""
        model = get_default_model()
        outcome = prove_claim(self, claim, model.costs, threshold=model.get_cost_threshold(None))
        return outcome.verdict is Verdict.TRUE and bool(outcome.proofs[0].premises)

    def match_facts(self, queries: Sequence[Query], limit: int) -> list[list[StoredFact]]:
        filed = list(zip(self._facts, self._terms, strict=True))
        return [
            [stored for stored, terms in filed if query and not any(map(terms.isdisjoint, query))][:limit]
            for query in queries
        ]

    def count_matches(self, queries: Sequence[Query], limit: int) -> list[int]:
        return list(map(len, self.match_facts(queries, limit)))

    def get_parent_links(self, keys: Sequence[str], limit: int) -> list[Link]:
        return [link for key in keys for link in [ln for ln in self._links if ln.child == key][:limit]]

    def get_child_links(self, keys: Sequence[str], limit: int) -> list[Link]:
        return [link for key in keys for link in [ln for ln in self._links if ln.parent == key][:limit]]

    def search_vectors(self, vectors: NDArray[np.float32], count: int) -> list[list[Hit]]:
        return [[] for _ in vectors]

    def search_keywords(self, queries: Sequence[Sequence[str]], count: int) -> list[list[Hit]]:
        return [[] for _ in queries]

    def get_facts(self, sentences: Sequence[int]) -> list[list[StoredFact]]:
        return [self._facts for _ in sentences]

    def get_premises(self, sentences: Sequence[int]) -> list[Premise]:
        return [Premise(self._text, "", 1) for _ in sentences]

    def get_neighbors(self, sentence_id: int, before: int, after: int) -> list[int]:
        return []

    def get_preceding_sentence(self, sentence: int, distance: int) -> int | None:
        return None

    def count_sentences(self) -> int:
        return 1

    def is_single_document(self) -> bool:
        return True


@dataclass(slots=True)
class Proposition:
    """The alternative realizations of one proposition. The first that is proved is accepted."""

    sentence: SingleSentenceIndex
    realizations: Iterator[Realization]
    accepted: Realization | None = None


def check_propositions(propositions: list[Proposition], parser: Parser) -> None:
    """Try the realizations of each proposition in order, in rounds, so that the parser receives batches."""
    verdicts: dict[tuple[SingleSentenceIndex, str], bool] = {}
    while trials := [(p, realization) for p in propositions if (realization := next(p.realizations, None))]:
        keys = dict.fromkeys((proposition.sentence, realization.text) for proposition, realization in trials)
        unchecked = [key for key in keys if key not in verdicts]
        for (sentence, text), claim in zip(
            unchecked, read_claims([text for _, text in unchecked], parser=parser), strict=True
        ):
            verdicts[sentence, text] = sentence.entails_claim(claim)
        for proposition, realization in trials:
            proposition.accepted = realization if verdicts[proposition.sentence, realization.text] else None
        propositions = [proposition for proposition, _ in trials if proposition.accepted is None]
