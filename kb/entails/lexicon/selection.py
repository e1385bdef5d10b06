"""Selectional preferences (Resnik, 1996): what is clicked is a device, and what barks is an animal."""

from collections import defaultdict
from functools import cache, lru_cache

from entails.lexicon.kinds import parse_table_synset
from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.tables import read_classes, read_table

OBJECT_FRAMES = frozenset((5, 6, 7, 8, 9, 10, 11, *range(14, 22), 24, 25, 30, 31))
"""WordNet's sentence frames that have a direct object, as numbered in wninput(5WN)."""


def get_preferred_kinds(verb: str, role: str) -> frozenset[int]:
    """The kinds that a verb's "subject" or "object" usually is. Empty if it may be anything."""
    return _read_preferred_kinds().get((verb, role), frozenset())


def is_hyponym_of_any(synset: int, kinds: frozenset[int]) -> bool:
    return not kinds.isdisjoint(wordnet().ancestors(synset))


@lru_cache(CACHE_SIZE)
def get_imitated_kinds(modifier: str) -> frozenset[int]:
    """The kinds that a noun is not, after this modifier: "almond milk" is no dairy product."""
    return frozenset(
        parse_table_synset(kind, "n") for kind, marks in _read_imitations().items() if modifier in marks
    )


@cache
def _read_imitations() -> dict[str, frozenset[str]]:
    return read_classes("lexicon/imitations")


@cache
def _read_preferred_kinds() -> dict[tuple[str, str], frozenset[int]]:
    preferred_kinds: dict[tuple[str, str], frozenset[int]] = defaultdict(frozenset)
    for role, kinds, verbs in read_table("lexicon/selection"):
        for verb in verbs.split(", "):
            preferred_kinds[verb, role] |= {parse_table_synset(kind, "n") for kind in kinds.split(", ")}
    return dict(preferred_kinds)
