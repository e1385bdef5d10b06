"""Numbers WordNet's synsets and senses, and packs them into the arrays that `WordNet` reads."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx

from entails.lexicon.arrays import Arrays, pack_lines, pack_numbers, pack_rows
from entails.lexicon.compiler.source import KINDS, LEXNAMES, Reader
from entails.lexicon.wordnet import PARTS_OF_SPEECH, RELATIONS

SYNSET_LINKS = {
    "hypernym": ("hypernyms", "instance_hypernyms"),
    "hyponym": ("hyponyms", "instance_hyponyms"),
    "similar": ("similar_tos",),
    "entails": ("entailments",),
    "causes": ("causes",),
    "part_of": ("part_holonyms",),
    "member_of": ("member_holonyms",),
    "attribute": ("attributes",),
    "verb_group": ("verb_groups",),
}
LEMMA_LINKS = {"antonym": "antonyms", "derivation": "derivationally_related_forms", "pertainym": "pertainyms"}
_KEY_POS = dict(zip("12345", "nvara", strict=True))


class Sense(NamedTuple):
    entry: str
    rank: int
    synset: int
    tagged: int
    key: str


class Database:
    """NLTK's synsets, numbered by part of speech and then by file offset."""

    def __init__(self, reader: Reader, directory: Path) -> None:
        self.directory = directory
        self.synsets: list[Any] = [synset for pos in PARTS_OF_SPEECH for synset in reader.all_synsets(pos)]
        self._numbers = {_get_address(synset): number for number, synset in enumerate(self.synsets)}
        self.senses = sorted(self._read_senses())
        self._sense_numbers = {(s.entry[:-2], s.synset): number for number, s in enumerate(self.senses)}

    def get_synset_number(self, synset: Any) -> int:
        return self._numbers[_get_address(synset)]

    def build_arrays(self) -> Arrays:
        entries = defaultdict(list)
        for sense in self.senses:
            entries[sense.entry].append(sense.synset)
        lemmas = [lemma for synset in self.synsets for lemma in synset.lemmas()]
        # A synset may hold a word in both cases ("earth" and "Earth"), and then it is common.
        common = {self._get_sense_number(lemma) for lemma in lemmas if lemma.name() == lemma.name().lower()}
        antonyms: list[set[int]] = [set() for _ in self.senses]
        for lemma in lemmas:
            antonyms[self._get_sense_number(lemma)].update(map(self._get_sense_number, lemma.antonyms()))
        members = [
            list(dict.fromkeys(map(self._get_sense_number, synset.lemmas()))) for synset in self.synsets
        ]
        links = [sorted(set(self._iter_links(synset))) for synset in self.synsets]
        return {
            "entries": pack_lines(entries),
            **pack_rows("senses", list(entries.values())),
            "counts": pack_numbers(sense.tagged for sense in self.senses),
            "keys": pack_lines(sense.key for sense in self.senses),
            "proper": pack_numbers(sense not in common for sense in range(len(self.senses))),
            **pack_rows("antonyms", [sorted(row) for row in antonyms]),
            **pack_rows("members", members),
            **pack_rows("links", [[target for _, target in row] for row in links]),
            "link_relations": pack_numbers(relation for row in links for relation, _ in row),
            "lexnames": pack_lines(LEXNAMES),
            "lexfiles": pack_numbers(LEXNAMES.index(synset.lexname()) for synset in self.synsets),
            "instances": pack_numbers(bool(synset.instance_hypernyms()) for synset in self.synsets),
            **pack_rows("frames", [sorted(set(synset.frame_ids())) for synset in self.synsets]),
            "frequencies": pack_numbers(self._count_concept_frequencies(links)),
            "exceptions": pack_lines(
                f"{pos} {line}" for pos, kind in KINDS.items() for line in self._read_lines(f"{kind}.exc")
            ),
        }

    def _read_lines(self, name: str) -> list[str]:
        return (self.directory / name).read_text(encoding="utf-8").splitlines()

    def _read_senses(self) -> Iterator[Sense]:
        for line in self._read_lines("index.sense"):
            key, offset, rank, tagged = line.split()
            lemma, key = key.split("%")
            pos = _KEY_POS[key[0]]
            yield Sense(f"{lemma} {pos}", int(rank), self._numbers[pos, int(offset)], int(tagged), key)

    def _get_sense_number(self, lemma: Any) -> int:
        return self._sense_numbers[lemma.name().lower(), self.get_synset_number(lemma.synset())]

    def _iter_links(self, synset: Any) -> Iterator[tuple[int, int]]:
        for relation, methods in SYNSET_LINKS.items():
            for method in methods:
                for target in getattr(synset, method)():
                    yield RELATIONS.index(relation), self.get_synset_number(target)
        for relation, method in LEMMA_LINKS.items():
            for lemma in synset.lemmas():
                for target in getattr(lemma, method)():
                    yield RELATIONS.index(relation), self.get_synset_number(target.synset())

    def _count_concept_frequencies(self, links: list[list[tuple[int, int]]]) -> list[int]:
        """Resnik's concept frequencies with add-one smoothing. A synset counts once towards each ancestor."""
        own = [1] * len(self.synsets)
        for sense in self.senses:
            own[sense.synset] += sense.tagged
        upward = nx.DiGraph()
        hypernym = RELATIONS.index("hypernym")
        for synset, row in enumerate(links):
            upward.add_edges_from((synset, target) for relation, target in row if relation == hypernym)
        total = own.copy()
        for synset in upward:
            for ancestor in nx.descendants(upward, synset):
                total[ancestor] += own[synset]
        return total


def _get_address(synset: Any) -> tuple[str, int]:
    return synset.pos().replace("s", "a"), synset.offset()
