"""Whether two place names denote places with no part in common."""

from entails.inference.edges.lexical import get_holonyms
from entails.lexicon.kinds import is_a
from entails.lexicon.wordnet import wordnet
from entails.logic.fact import Node, NodeType

_OPPOSITE_DIRECTIONS = ({"north", "south"}, {"east", "west"})
_PARTITIONS = ("municipality.n.01", "american_state.n.01", "continent.n.01")
"""Two different instances of one of these do not overlap. Countries do, over time: Prussia and Poland."""


def is_disjoint_place(first: Node, second: Node) -> bool:
    """Return True if the names `first` and `second` are opposite parts of one place, or separate places."""
    first_words, second_words = _list_words(first), _list_words(second)
    if len(first_words) > 1 and first_words[1:] == second_words[1:]:
        directions = {words[0].removesuffix("ern") for words in (first_words, second_words)}
        return directions in _OPPOSITE_DIRECTIONS
    if not (first.senses and second.senses) or not set(first_words).isdisjoint(second_words):
        return False
    if any(child.kind != NodeType.NAME for child in (*first.children, *second.children)):
        return False
    # Every namesake counts: there is a Melbourne in Florida.
    return all(
        _is_disjoint(one, other) for one in _list_namesakes(first) for other in _list_namesakes(second)
    )


def _list_namesakes(name: Node) -> list[int]:
    synsets = wordnet().synsets(name.lemma.replace(" ", "_"), "n")
    places = [synset for synset in synsets if wordnet().get_lexname(synset) == "noun.location"]
    return [*places, *(synset for synset, _ in name.senses)]


def _list_words(name: Node) -> list[str]:
    modifiers = [child.lemma for child in name.children if child.kind == NodeType.MODIFIER]
    return [*modifiers, *name.lemma.split()]


def _is_disjoint(first: int, second: int) -> bool:
    if not (wordnet().is_instance(first) and wordnet().is_instance(second)):
        return False
    first_wholes, second_wholes = {first, *get_holonyms(first)}, {second, *get_holonyms(second)}
    if first in second_wholes or second in first_wholes:
        return False
    for partition in _PARTITIONS:
        first_parts = {whole for whole in first_wholes if is_a(whole, partition)}
        second_parts = {whole for whole in second_wholes if is_a(whole, partition)}
        if first_parts and second_parts and first_parts.isdisjoint(second_parts):
            return True
    return False
