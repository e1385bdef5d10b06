"""WordNet 3.0, read from the arrays that `entails.lexicon.compiler` makes.

A synset is an int. An *entry* is a lemma with its part of speech, and a *sense* is an entry with one of its
synsets. Parts of speech are "n", "v", "a" (satellites too) and "r". Lemmas are in lower case, with "_"
between the words of a compound.
"""

from collections import deque
from functools import cache, cached_property, lru_cache
from math import log

import numpy as np

from entails.lexicon import arrays
from entails.lexicon.arrays import Arrays, RaggedArray, unpack_lines
from entails.lexicon.morphy import Morphy

PARTS_OF_SPEECH = "nvar"
RELATIONS = (
    "hypernym",
    "hyponym",
    "antonym",
    "similar",
    "entails",
    "causes",
    "part_of",
    "derivation",
    "pertainym",
    "attribute",
    "verb_group",
    "member_of",
)
_LEXNAME_POS = {"nou": "n", "ver": "v", "adj": "a", "adv": "r"}
CACHE_SIZE = 1 << 15
"""Entries in each cache of lookups, so that a stream of new words cannot grow it without end."""


class WordNet:
    """Read-only, and so safe to share between threads. Results are cached: do not change them."""

    def __init__(self, data: Arrays) -> None:
        self._data = data
        self.version = unpack_lines(data["version"])[0]
        """WordNet's version and a digest of its arrays. Stored synset numbers hold for one version."""
        self._entries = unpack_lines(data["entries"])  # "lemma pos", sorted
        self._senses = RaggedArray(data, "senses")  # entry -> synsets; a place in it numbers a sense
        self._sense_entries = (
            np.arange(len(self._entries), dtype=np.int32).repeat(data["senses_lengths"]).data
        )
        self._counts = data["counts"].data
        self._proper = data["proper"].data
        self._members = RaggedArray(data, "members")  # synset -> senses
        self._antonyms = RaggedArray(data, "antonyms")  # sense -> senses
        self._links = RaggedArray(data, "links")  # synset -> synsets
        self._link_relations = data["link_relations"].tobytes()
        self._lexnames = unpack_lines(data["lexnames"])
        self._lexfiles = data["lexfiles"].data
        self._instances = data["instances"].data
        self._frames = RaggedArray(data, "frames")
        self._frequencies = data["frequencies"].data

        cached = lru_cache(CACHE_SIZE)
        self.morphy = Morphy(self, unpack_lines(data["exceptions"]))
        self.lemma = cached(self.morphy.find_lemma)
        self.is_proper = cached(self._is_proper)
        self.synsets = cached(self._find_synsets)
        self.counts = cached(self._find_counts)
        self.lemmas = cached(self._find_lemmas)
        self.related = cached(self._find_related)
        self.antonyms = cached(self._find_antonyms)
        self.ancestors = cached(self._find_ancestors)
        self.synset = cached(self._find_synset)

    def __len__(self) -> int:
        """The number of synsets."""
        return len(self._lexfiles)

    def find_entry(self, lemma: str, pos: str) -> int | None:
        """Return the index of the entry for `lemma` and `pos`, or None if WordNet lacks it."""
        return self._entry_indexes.get(f"{lemma} {pos}")

    @cached_property
    def _entry_indexes(self) -> dict[str, int]:
        return dict(zip(self._entries, range(len(self._entries)), strict=True))

    def _get_sense_numbers(self, lemma: str, pos: str) -> range:
        entry = self.find_entry(lemma, pos)
        return range(0) if entry is None else self._senses.get_span(entry)

    def _find_synsets(self, lemma: str, pos: str) -> tuple[int, ...]:
        """A word's synsets in WordNet's order, or none if it lacks the word."""
        entry = self.find_entry(lemma, pos)
        return () if entry is None else self._senses[entry]

    def _find_counts(self, lemma: str, pos: str) -> tuple[int, ...]:
        """How often each of a word's senses was tagged in SemCor."""
        senses = self._get_sense_numbers(lemma, pos)
        return tuple(self._counts[senses.start : senses.stop])

    def _find_lemmas(self, synset: int) -> tuple[str, ...]:
        return tuple(self._get_sense_lemma(sense) for sense in self._members[synset])

    def _find_related(self, synset: int, relation: str) -> tuple[int, ...]:
        """The synsets one link away by one of `RELATIONS`. Instances count as hyponyms."""
        code, links = RELATIONS.index(relation), self._links.get_span(synset)
        first = self._link_relations.find(code, links.start, links.stop)
        if first < 0:
            return ()
        links = range(first, self._link_relations.rfind(code, first, links.stop) + 1)
        return tuple([self._links.values[link] for link in links if self._link_relations[link] == code])

    def _find_antonyms(self, lemma: str, pos: str, synset: int) -> tuple[tuple[str, int], ...]:
        """The (lemma, synset) pairs that are direct antonyms of this very word in this sense."""
        sense = self._find_sense_number(lemma, pos, synset)
        opposites = () if sense is None else self._antonyms[sense]
        return tuple((self._get_sense_lemma(other), self._senses.values[other]) for other in opposites)

    def _find_ancestors(self, synset: int) -> dict[int, int]:
        """The synset and all above it, nearest first, each with the fewest hops that reach it."""
        hops = {synset: 0}
        queue = deque(hops)
        while queue:
            below = queue.popleft()
            for above in self.related(below, "hypernym"):
                if above not in hops:
                    hops[above] = hops[below] + 1
                    queue.append(above)
        return hops

    def _find_synset(self, name: str) -> int:
        """The synset called, say, "dog.n.01". Raises KeyError if there is none."""
        lemma, pos, number = name.rsplit(".", 2)
        synsets = self.synsets(lemma, "a" if pos == "s" else pos)
        if not 1 <= int(number) <= len(synsets):
            raise KeyError(name)
        return synsets[int(number) - 1]

    def get_first_lemma(self, synset: int) -> str:
        """Return the usual word for `synset`."""
        return self._get_sense_lemma(self._members.values[self._members.starts[synset]])

    def list_sense_flags(self, lemma: str, pos: str) -> list[tuple[int, bool]]:
        """Return for each sense of a word whether it is capitalized, and whether it is its synset's first."""
        members, synsets = self._members, self._senses.values
        return [
            (self._proper[sense], members.values[members.starts[synsets[sense]]] == sense)
            for sense in self._get_sense_numbers(lemma, pos)
        ]

    def name(self, synset: int) -> str:
        lemma, pos = self.lemmas(synset)[0], self.get_pos(synset)
        return f"{lemma}.{pos}.{self.synsets(lemma, pos).index(synset) + 1:02}"

    def get_pos(self, synset: int) -> str:
        return _LEXNAME_POS[self.get_lexname(synset)[:3]]

    def get_lexname(self, synset: int) -> str:
        """The broad class that WordNet files a synset under, such as "noun.animal"."""
        return self._lexnames[self._lexfiles[synset]]

    def log_frequency(self, synset: int) -> float:
        """The natural log of how often the concept or one below it was met, each counted once more.

        It never falls from a synset to its hypernym.
        """
        return log(self._frequencies[synset])

    def get_verb_frames(self, synset: int) -> tuple[int, ...]:
        """A verb's sentence frames, by their numbers in wninput(5WN): 1 is "Something ----s"."""
        return self._frames[synset]

    def is_instance(self, synset: int) -> bool:
        """Whether the synset is an individual (Paris) and not a kind (city)."""
        return bool(self._instances[synset])

    def _is_proper(self, lemma: str, synset: int) -> bool:
        """Whether the lemma is written with a capital in this sense."""
        sense = self._find_sense_number(lemma, self.get_pos(synset), synset)
        return sense is not None and bool(self._proper[sense])

    def sense_key(self, lemma: str, pos: str, synset: int) -> str:
        """WordNet's name for a sense, "cat%1:05:00::". A lemma not in the synset stands for its first."""
        sense = self._find_sense_number(lemma, pos, synset)
        if sense is None:
            sense = self._members[synset][0]
        return f"{self._get_sense_lemma(sense)}%{self._keys[sense]}"

    @cached_property
    def _keys(self) -> list[str]:
        return unpack_lines(self._data["keys"])

    def _find_sense_number(self, lemma: str, pos: str, synset: int) -> int | None:
        synsets = self.synsets(lemma, pos)
        return self._get_sense_numbers(lemma, pos)[synsets.index(synset)] if synset in synsets else None

    def _get_sense_lemma(self, sense: int) -> str:
        return self._entries[self._sense_entries[sense]][:-2]


@cache
def wordnet() -> WordNet:
    """The WordNet that ships with the package."""
    return WordNet(arrays.load_arrays("wordnet"))
