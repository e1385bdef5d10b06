"""Lexical probabilities from WordNet: a word's parts of speech, a verb's frames and a noun's animacy.

A cost is a negative log probability, in nats. A tag group is one tag for all those that share a spelling.
"""

from functools import lru_cache
from math import log

from entails.lexicon.kinds import is_a
from entails.lexicon.morphology import inflect
from entails.lexicon.selection import OBJECT_FRAMES
from entails.lexicon.senses import prior
from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.tables import read_classes

CLASSES = read_classes("syntax/word_classes")
UNLISTED_COST = 7.0
"""The cost of a part of speech that WordNet does not list for a word."""

# The fraction of a lemma's occurrences that each form accounts for.
_BASE_FORMS = (("NN", "n", 0.7), ("VB", "v", 0.4), ("JJ", "a", 1.0), ("RB", "r", 1.0))
_INFLECTED_FORMS = {"NNS": 0.3, "VBZ": 0.15, "VBD": 0.35, "VBG": 0.15, "JJ": 0.05}
# WordNet's sentence frames, as numbered in wninput(5WN).
_FRAMES = {
    "alone": frozenset((1, 2, 3)),
    "preposition": frozenset((1, 2, 3, 4, 12, 13, 22, 23, 27)),
    "object": OBJECT_FRAMES,
}
# Pseudo-counts, since WordNet has no prepositions.
_PREPOSITION_COUNTS = {"like": 150, "past": 20, "round": 2, "opposite": 3, "worth": 20, "plus": 10}


@lru_cache(CACHE_SIZE)
def get_tag_costs(word: str) -> dict[str, float]:
    """Return the cost of each tag group of the lower-case `word`. Empty for function words and numbers."""
    if word in CLASSES["closed"] or len(word) < 2 or not word.isalpha():
        return {}
    counts = _estimate_tag_counts(word) or _guess_tag_counts(word)
    total = sum(counts.values())
    return {tag: min(log(total / count), UNLISTED_COST - 1) for tag, count in counts.items()}


def get_tag_cost(word: str, tag_group: str) -> float:
    return get_tag_costs(word).get(tag_group, UNLISTED_COST)


def get_noun_tag(word: str) -> str:
    """Return the likelier of "NN" and "NNS", or "" if `word` is not a noun."""
    costs = get_tag_costs(word)
    return min((tag for tag in ("NN", "NNS") if tag in costs), key=costs.__getitem__, default="")


@lru_cache(CACHE_SIZE)
def get_frame_cost(verb: str, frame: str) -> float:
    """Return the cost of using `verb` in `frame`: "alone", with only a "preposition", or with an "object"."""
    lexicon = wordnet()
    senses = list(zip(lexicon.synsets(verb, "v"), lexicon.counts(verb, "v"), strict=True))
    matching_count = sum(
        count + 1
        for synset, count in senses
        if not _FRAMES[frame].isdisjoint(lexicon.get_verb_frames(synset))
    )
    total = sum(count + 1 for _, count in senses)
    # Scaled down and capped, since most English verbs can omit their object.
    return min(log((total + 0.1) / (matching_count + 0.1)) * 0.7, 3.5)


@lru_cache(CACHE_SIZE)
def is_known(word: str) -> bool:
    return word in CLASSES["closed"] or bool(_estimate_tag_counts(word))


@lru_cache(CACHE_SIZE)
def is_only_a_name(word: str) -> bool:
    """Return True if WordNet lists `word`, and only capitalized: "Hawaii", "Italian"."""
    lexicon = wordnet()
    senses = [synset for pos in "nvar" for synset in lexicon.synsets(word, pos)]
    is_inflected = any(
        lexicon.lemma(word, pos) != word and _count_lemma(lexicon.lemma(word, pos), pos) for pos in "nv"
    )
    return bool(senses) and not is_inflected and all(lexicon.is_proper(word, synset) for synset in senses)


@lru_cache(CACHE_SIZE)
def is_animate(noun: str) -> bool:
    """Return True if the pronoun `noun`, or its most frequent sense, denotes a person or an animal."""
    if noun in CLASSES["closed"]:
        return noun in CLASSES["animate pronoun"]
    sense = get_most_frequent_sense(noun)
    return sense is not None and (is_a(sense, "person.n.01") or is_a(sense, "animal.n.01"))


@lru_cache(CACHE_SIZE)
def get_most_frequent_sense(noun: str) -> int | None:
    senses = prior(noun, "n")
    return senses[0][0] if senses else None


def _estimate_tag_counts(word: str) -> dict[str, float]:
    """Return the expected count of `word` in each tag group, from WordNet's sense counts."""
    lexicon = wordnet()
    counts = {tag: fraction * _count_lemma(word, pos) for tag, pos, fraction in _BASE_FORMS}
    verb_tag = "VBZ" if word.endswith("s") else "VBG" if word.endswith("ing") else "VBD"
    for tag, pos in (("NNS", "n"), (verb_tag, "v"), ("JJ", "a")):
        lemma = lexicon.lemma(word, pos)
        if lemma != word:
            counts[tag] = counts.get(tag, 0) + _INFLECTED_FORMS[tag] * _count_lemma(lemma, pos)
    if word in CLASSES["unmarked plural"] or word.endswith("fish") or lexicon.morphy.is_invariant(word):
        counts["NNS"] = counts["NN"]
    if counts["VB"] and inflect(word, "VBD") == word:
        counts["VBD"] = counts["VB"]
    counts["IN"] = _PREPOSITION_COUNTS.get(word, 0)
    return {tag: count for tag, count in counts.items() if count}


def _count_lemma(lemma: str, pos: str) -> float:
    """Return the corpus count of `lemma`, with additive smoothing for each sense."""
    counts = wordnet().counts(lemma, pos)
    return sum(counts) + 0.7 * len(counts)


def _guess_tag_counts(word: str) -> dict[str, float]:
    """Return pseudo-counts for an out-of-vocabulary `word`, from its suffix."""
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return {"NNS": 6, "VBZ": 2, "NN": 1}
    if word.endswith("ed"):
        return {"VBD": 4, "JJ": 2, "NN": 1}
    if word.endswith("ing"):
        return {"VBG": 2, "JJ": 1, "NN": 2}
    if word.endswith("ly"):
        return {"RB": 4, "JJ": 1, "NN": 1}
    return {"NN": 6, "JJ": 2, "VB": 1, "NNS": 0.5}
