"""The prior of each sense of a word: a log probability, up to a constant, that does not depend on context."""

from collections.abc import Sequence
from functools import cache
from math import log

from entails.lexicon.profiles import load_profiles
from entails.lexicon.wordnet import wordnet
from entails.tables import read_table

COUNT_WEIGHT = 0.5
RANK_WEIGHT = -0.3
CAPITALIZED_WEIGHT = -1.8
FIRST_LEMMA_WEIGHT = 0.3
"""The first lemma of a synset is the usual word for it."""
CENTRALITY_WEIGHTS = {"n": 0.45, "v": 0.1, "a": 0.1, "r": 0.1}

EVERYDAY_MARGIN = 2.5
"""The minimum margin of a word's first everyday sense over every unlisted sense."""
SOLE_EVERYDAY_MARGIN = 5.0
"""The margin for a noun with one everyday sense: "The dog ate a sausage" does not mention a hot dog."""
EVERYDAY_STEP = 0.6
EVERYDAY_SCORE_SCALE = 2.0
"""The senses of a listed noun are unrelated (bat, crane), so a score difference is stronger evidence."""


def score_frequencies(lemma: str, pos: str, counts: Sequence[int]) -> list[float]:
    """Return the score of each sense of a word, in WordNet's order, given its `counts` in a tagged corpus."""
    lexicon = wordnet()
    synsets = lexicon.synsets(lemma, pos)
    if len(synsets) < 2:
        return [0.0] * len(synsets)
    return [
        COUNT_WEIGHT * log(count + 1)
        + RANK_WEIGHT * log(rank)
        + CAPITALIZED_WEIGHT * is_proper
        + FIRST_LEMMA_WEIGHT * is_first
        + CENTRALITY_WEIGHTS[pos] * load_profiles().get_centrality(synset)
        for rank, (synset, count, (is_proper, is_first)) in enumerate(
            zip(synsets, counts, lexicon.list_sense_flags(lemma, pos), strict=True), 1
        )
    ]


def promote_everyday_senses(lemma: str, pos: str, scores: list[float]) -> list[float]:
    """Return `scores` with the senses in the table of everyday senses ranked first."""
    listed = read_everyday_senses().get((lemma, pos))
    if not listed:
        return scores
    margin = SOLE_EVERYDAY_MARGIN if pos == "n" and len(listed) == 1 else EVERYDAY_MARGIN
    top_score = max(score + (sense not in listed) * margin for sense, score in enumerate(scores))
    promoted = scores.copy()
    for rank, sense in enumerate(listed):
        promoted[sense] = top_score - rank * EVERYDAY_STEP
    return promoted


def get_score_scale(lemma: str, pos: str) -> float:
    """Return the factor that converts a difference between two of a word's scores to a log-odds."""
    return EVERYDAY_SCORE_SCALE if pos == "n" and (lemma, pos) in read_everyday_senses() else 1.0


@cache
def read_everyday_senses() -> dict[tuple[str, str], list[int]]:
    """Return the indexes of the everyday senses among the synsets of each listed (lemma, pos)."""
    return {
        (lemma, pos): [int(number) - 1 for number in numbers.split()]
        for pos, lemma, numbers, _ in read_table("lexicon/everyday")
    }
