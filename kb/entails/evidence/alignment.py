"""Align a claim's keyphrases with a premise's (Angeli, Nayak and Manning, ACL 2016).

Each keyphrase may take one lexical mutation towards the premise, so what is scored is the state nearest to
the premise that the claim can reach: a synonym improves the match, and an antonym or a negation spoils it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from entails.evidence.linear import Features
from entails.evidence.words import Mutation, Word, extract_content_words
from entails.logic.fact import SUBJECT, Fact, Node, NodeType
from entails_api.results import Alignment

MAX_KEYPHRASES = 40
"""Of one sentence, which bounds the time that an alignment takes."""
_SAME_ROLE_BONUS = 0.1
"""What it adds to a pair's strength, in choosing among pairs, that both have one role."""


class Keyphrase(NamedTuple):
    word: Word
    text: str
    role: str
    """Of the argument of the main clause that holds it. Empty for the predicate."""
    negated: bool


class Pair(NamedTuple):
    claim: Keyphrase
    premise: Keyphrase | None
    mutation: Mutation
    strength: float

    @property
    def opposite(self) -> bool:
        if self.premise is None:
            return False
        return (self.claim.negated != self.premise.negated) != (self.mutation is Mutation.ANTONYM)

    @property
    def same_role(self) -> bool:
        return self.premise is not None and self.claim.role == self.premise.role

    @property
    def crossed(self) -> bool:
        """One is in its sentence's subject, and the other is not."""
        return self.premise is not None and (self.claim.role == SUBJECT) != (self.premise.role == SUBJECT)


def extract_keyphrases(facts: Iterable[Fact]) -> tuple[Keyphrase, ...]:
    keyphrase_by_word: dict[Word, Keyphrase] = {}

    def collect_keyphrases(node: Node, role: str, negated: bool) -> None:
        negated ^= node.negated
        for word in extract_content_words(node.text):
            if word not in keyphrase_by_word:
                keyphrase_by_word[word] = Keyphrase(word, node.text, role, negated)
        for child in node.children:
            collect_keyphrases(child, role or (child.role if node.kind is NodeType.CLAUSE else ""), negated)

    for fact in facts:
        collect_keyphrases(fact.tree, "", False)
    return tuple(keyphrase_by_word.values())[:MAX_KEYPHRASES]


def align_keyphrases(claim: Sequence[Keyphrase], premise: Sequence[Keyphrase]) -> list[Pair]:
    """Match keyphrases one to one, greedily: the strongest pairs first, and of equals those of one role."""
    options = [
        Pair(phrase, other, *match)
        for phrase in claim
        for other in premise
        if (match := phrase.word.match_word(other.word))[1]
    ]
    options.sort(key=lambda pair: -pair.strength - _SAME_ROLE_BONUS * pair.same_role)
    chosen: dict[Keyphrase, Pair] = {}
    taken = set()
    for pair in options:
        if pair.claim not in chosen and pair.premise not in taken:
            chosen[pair.claim] = pair
            taken.add(pair.premise)
    return [chosen.get(phrase) or Pair(phrase, None, Mutation.NONE, 0.0) for phrase in claim]


def compute_alignment_features(pairs: Sequence[Pair], premise: Sequence[Keyphrase]) -> Features:
    """Return the features of the alignment `pairs`. Fractions are of the total keyphrase weight."""
    aligned = [pair for pair in pairs if pair.premise]
    if not aligned:
        return {}
    total = sum(pair.claim.word.weight for pair in pairs)
    features: Features = defaultdict(float)
    covered = premise_covered = 0.0
    for pair in aligned:
        assert pair.premise
        share = pair.claim.word.weight / total
        features[pair.mutation.name.lower()] += share
        # A word is its own synonym, so no weights can put a synonym above it.
        features["synonym"] += share * (pair.mutation is Mutation.EXACT)
        features["opposite polarity"] += share * pair.strength * pair.opposite
        features["roles crossed"] += share * pair.strength * pair.crossed
        covered += share * pair.strength
        premise_covered += pair.premise.word.weight * pair.strength
    premise_covered /= sum(phrase.word.weight for phrase in premise)

    subjects = [pair for pair in pairs if pair.claim.role == SUBJECT]
    subject, predicate = (
        _compute_same_side_coverage(subjects),
        _compute_same_side_coverage([p for p in pairs if p.claim.role != SUBJECT]),
    )
    inherits = any(pair.mutation is Mutation.BROADER and not pair.crossed for pair in subjects)
    return dict(features) | {
        "claim unaligned": min(len(pairs) - len(aligned), 4) / 4,
        "premise aligned": premise_covered,
        "both aligned": covered * premise_covered,
        "subject and predicate aligned": subject * predicate,
        "subject alone aligned": subject * (1 - predicate) ** 2,
        "subject unaligned": covered * (bool(subjects) and not subject),
        "predicate inherited": predicate * inherits,
        "opposite polarity, well aligned": features["opposite polarity"] * covered,
    }


def _compute_same_side_coverage(pairs: Sequence[Pair]) -> float:
    """Return the weighted fraction of `pairs` aligned to the same side (subject or predicate) of
    the premise.
    """
    weight = sum(pair.claim.word.weight for pair in pairs)
    return sum(pair.claim.word.weight * pair.strength for pair in pairs if not pair.crossed) / (weight or 1.0)


def render_alignment(pairs: Sequence[Pair], premise: Sequence[Keyphrase]) -> tuple[Alignment, ...]:
    """Return the alignment as an answer reports it. Low-confidence pairs are reported as unaligned."""
    shown = [
        Alignment(pair.claim.text, pair.premise.text, _get_match_label(pair))
        if pair.premise and _is_reportable(pair)
        else Alignment(pair.claim.text, "", "unaligned")
        for pair in pairs
    ]
    used = {alignment.premise for alignment in shown}
    shown += [Alignment("", phrase.text, "unaligned") for phrase in premise if phrase.text not in used]
    return tuple(dict.fromkeys(shown))


def _is_reportable(pair: Pair) -> bool:
    if pair.mutation in (Mutation.BROADER, Mutation.NARROWER):
        return pair.same_role
    return pair.mutation is not Mutation.NEIGHBOUR


def _get_match_label(pair: Pair) -> str:
    return "opposite" if pair.opposite else "exact" if pair.mutation is Mutation.EXACT else "inexact"
