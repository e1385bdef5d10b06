"""The lexical feature that the network receives in addition to a word's spelling and vector."""

from bisect import bisect
from functools import lru_cache

from entails.lexicon.morphology import lemmatize
from entails.lexicon.wordnet import CACHE_SIZE
from entails.syntax.word_classes import get_frame_cost, get_tag_costs, is_known, is_only_a_name

_COST_THRESHOLDS = (0.8, 3.0)
"""Separate a word's usual, occasional and rare parts of speech, in nats."""
_FRAME_COST_THRESHOLD = 1.2


@lru_cache(CACHE_SIZE)
def get_ambiguity_class(norm: str) -> str:
    """Return the parts of speech that WordNet allows for `norm`, each with a frequency band: "NNS0 VBZ1".

    The weights embed a hash of this string, so a change to its format requires retraining.
    """
    if not is_known(norm):
        return "unknown"
    if is_only_a_name(norm):
        return "name"
    bands = {tag: bisect(_COST_THRESHOLDS, cost) for tag, cost in get_tag_costs(norm).items()}
    parts = [f"{tag}{band}" for tag, band in sorted(bands.items())]
    if verb_tag := next((tag for tag in ("VB", "VBZ", "VBD") if tag in bands), None):
        lemma = lemmatize(norm, verb_tag)
        parts += [
            f"no-{frame}"
            for frame in ("object", "preposition")
            if get_frame_cost(lemma, frame) > _FRAME_COST_THRESHOLD
        ]
    return " ".join(parts) or "closed"
