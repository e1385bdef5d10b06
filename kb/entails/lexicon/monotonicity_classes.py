"""What is known about a word's monotonicity, from the tables and from its relatives in WordNet.

A word falls into one of three classes: known to block an inference, known to allow it, or unknown. An
inference through a word of the last class holds only by default.
"""

from functools import cache, lru_cache

from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.logic.classes import CLASSES, NOT_INTERSECTIVE
from entails.logic.fact import Node, NodeType
from entails.tables import read_classes

DOMINANT_SENSE_SHARE = 0.9
"""A relation that holds for at least this share of a word's tagged uses involves no guessed sense."""
_MIN_ATTESTED_COUNT = 5
"""The tables list the non-subsective modifiers among those with at least this many tagged uses."""
_SENSE_COUNT = 2
"""How many of a word's most frequent senses classify it."""
_TABLE = read_classes("inference/monotonicity")
_NONSUBSECTIVE = NOT_INTERSECTIVE | _TABLE["nonsubsective"]
_SUBSECTIVE = CLASSES["subsective"] | CLASSES["material"]


@cache
def _load_synsets(word_class: str) -> frozenset[int]:
    return frozenset(map(wordnet().synset, _TABLE[word_class]))


def _is_below(synsets: list[int], word_class: str) -> bool:
    roots = _load_synsets(word_class)
    return any(not roots.isdisjoint(wordnet().ancestors(synset)) for synset in synsets)


@lru_cache(CACHE_SIZE)
def is_opaque_head(lemma: str, pos: str) -> bool:
    """Return True if the verb or noun `lemma` rejects or lacks its argument: "outlaw", "shortage"."""
    synsets = list(wordnet().synsets(lemma, pos))
    if pos == "v" and not synsets:
        return True  # Nothing is known about the verb.
    return _is_below(synsets[:1], "opaque head")


@lru_cache(CACHE_SIZE)
def is_extensional_verb(lemma: str) -> bool:
    """Return True if the verb `lemma` describes an action on actual things, such as eating or holding."""
    lexicon = wordnet()
    lexnames = [lexicon.get_lexname(synset) for synset in lexicon.synsets(lemma, "v")[:1]]
    return lemma in ("be", "have") or not _TABLE["extensional"].isdisjoint(lexnames)


@lru_cache(CACHE_SIZE)
def is_nonsubsective(lemma: str, pos: str) -> bool:
    """Return True if what the modifier `lemma` describes need not be what its head does: "wannabe actor"."""
    parts = lemma.replace("_", "-").split("-")
    if lemma in _NONSUBSECTIVE or (
        len(parts) > 1 and not _TABLE["nonsubsective affix"].isdisjoint([f"{parts[0]}-", f"-{parts[-1]}"])
    ):
        return True
    if is_attested_subsective(lemma, pos):
        return False
    lexicon = wordnet()
    if pos == "r":
        return any(
            not CLASSES["hedge"].isdisjoint(lexicon.lemmas(synset))
            for synset in lexicon.synsets(lemma, "r")[:1]
        )
    adjectives = lexicon.synsets(lemma, "a")[:_SENSE_COUNT] if pos == "a" else ()
    for synset in adjectives:
        heads = () if lexicon.related(synset, "antonym") else lexicon.related(synset, "similar")
        if not _load_synsets("nonsubsective head").isdisjoint([synset, *heads]):
            return True
    if adjectives:
        return not _NONSUBSECTIVE.isdisjoint(lexicon.lemmas(adjectives[0]))
    return _is_below(list(lexicon.synsets(lemma, "n"))[:1], "nonsubsective head")


@lru_cache(CACHE_SIZE)
def is_attested_subsective(lemma: str, pos: str) -> bool:
    """Return True if `lemma` is an adjective or adverb that the tables cover, so its class is no guess."""
    if lemma in _NONSUBSECTIVE or pos not in ("a", "r"):
        return False
    return lemma in _SUBSECTIVE or sum(wordnet().counts(lemma, pos)) >= _MIN_ATTESTED_COUNT


def compute_sense_share(narrow: Node, wide: Node, *, of_wide: bool) -> float:
    """Return the share of the tagged uses of `narrow` (or of `wide`) in which `narrow` is a `wide`."""
    word, other = (wide, narrow) if of_wide else (narrow, wide)
    if word.kind == NodeType.NAME:
        return 1.0 if len(wordnet().synsets(word.lemma.replace(" ", "_"), "n")) == 1 else 0.0
    return _compute_share(word.lemma, word.pos, tuple(synset for synset, _ in other.senses), of_wide)


@lru_cache(CACHE_SIZE)
def _compute_share(lemma: str, pos: str, other_synsets: tuple[int, ...], is_wide: bool) -> float:
    lexicon = wordnet()
    if pos not in ("n", "v", "a", "r") or not (synsets := lexicon.synsets(lemma, pos)):
        return 1.0
    counts = lexicon.counts(lemma, pos)
    weights = counts if any(counts) else [1] * len(synsets)
    is_related = [
        any(
            synset in lexicon.ancestors(other) if is_wide else other in lexicon.ancestors(synset)
            for other in other_synsets
        )
        for synset in synsets
    ]
    return sum(weight for weight, related in zip(weights, is_related, strict=True) if related) / sum(weights)
