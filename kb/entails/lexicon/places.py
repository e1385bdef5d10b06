"""Which place a name means, where WordNet knows several and lists them in no useful order."""

from entails.lexicon.kinds import is_a
from entails.lexicon.wordnet import wordnet
from entails.tables import read_classes

_DEFAULT_HOLONYMS = {name: whole for whole, names in read_classes("lexicon/places").items() for name in names}
_PEERS = (("municipality.n.01",), ("country.n.02", "state.n.01"))
"""Namesakes are both towns, or both lands. New York, the city and the state, is in one country either way."""


def select_place_senses(name: str, synsets: list[int]) -> list[int]:
    """Return the plausible `synsets` of the place `name`: the first, or else each namesake."""
    for kinds in _PEERS:
        peers = [synset for synset in synsets if any(is_a(synset, kind) for kind in kinds)]
        leads = synsets[0] in peers or is_a(synsets[0], "university.n.02")  # as for "Cambridge"
        if leads and len({whole for peer in peers for whole in _list_holonyms(peer)[:1]}) > 1:
            return [peer for peer in peers if _DEFAULT_HOLONYMS.get(name) in _list_holonyms(peer)] or peers
    return synsets[:1]


def _list_holonyms(place: int) -> list[str]:
    lexicon = wordnet()
    return [lexicon.lemmas(whole)[0].lower() for whole in lexicon.related(place, "part_of")]
