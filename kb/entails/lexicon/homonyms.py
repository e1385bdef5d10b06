"""Which senses of a stated word may be reasoned from.

Related senses stand in for each other: a "chicken" is a bird and its meat, "volleyball" a game and its ball.
Homonyms do not. A writer who means the "mouse" of a computer has said nothing of rodents.
"""

from functools import lru_cache

from entails.lexicon.profiles import load_profiles
from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.logic.fact import Senses

MIN_RELATED_COSINE = 0.55
"""The least cosine between the topics of two related senses."""
NEAR_TIE_PENALTY = 6
"""A sense with a penalty below this is about as likely as the best."""
MAX_HOMONYM_PENALTY = 10
"""A homonym with a penalty above this is not meant, whatever the claim suggests."""
_LIVING = frozenset(("noun.animal", "noun.plant", "noun.body", "noun.person"))


@lru_cache(CACHE_SIZE)
def select_reliable_senses(senses: Senses) -> Senses:
    """Return the most probable sense and those related to it. On a near tie, return those related to every
    tied sense.
    """
    if len(senses) < 2:
        return senses
    best = senses[0][0]
    close = [synset for synset, penalty in senses if penalty < NEAR_TIE_PENALTY]
    if any(_is_living_homonym(synset, best) for synset in close):
        return tuple(
            sense for sense in senses if not any(is_homonym_pair(sense[0], other) for other in close)
        )
    # The senses of verbs and adjectives are cut too fine for a near tie to show which is meant.
    tied = () if wordnet().get_pos(best) == "n" else close
    return tuple(sense for sense in senses if sense[0] in tied or not is_homonym_pair(sense[0], best))


@lru_cache(CACHE_SIZE)
def select_candidate_senses(senses: Senses) -> Senses:
    """Return the senses that a hyponym in the claim may select: "no daisy" disambiguates "plant"."""
    return tuple(
        (synset, penalty)
        for synset, penalty in senses
        if penalty <= MAX_HOMONYM_PENALTY or not is_homonym_pair(synset, senses[0][0])
    )


@lru_cache(CACHE_SIZE)
def is_homonym_pair(first: int, second: int) -> bool:
    """Return True if the senses `first` and `second` of one word are unrelated."""
    likeness, ancestors = load_profiles().compute_similarity(first, second), wordnet().ancestors
    if likeness is None or likeness >= MIN_RELATED_COSINE:
        return False
    return first not in ancestors(second) and second not in ancestors(first)


def _is_living_homonym(synset: int, best: int) -> bool:
    """Return True if `synset` and `best` are homonyms of different lexicographer files, one of them of living
    things.
    """
    classes = {wordnet().get_lexname(synset), wordnet().get_lexname(best)}
    return len(classes) == 2 and not classes.isdisjoint(_LIVING) and is_homonym_pair(synset, best)
