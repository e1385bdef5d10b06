"""Readers of sense-tagged corpora, and their alignment with the parser's tokens."""

import gzip
import json
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from entails.lexicon.entries import Entry
from entails.lexicon.wordnet import wordnet
from entails.syntax.parse import Parse

HELD_OUT_INTERVAL = 5
"""Every fifth sentence of a Senseval file is held out: no weight is fitted to it."""
_KEY_POS = dict(zip("12345", "nvara", strict=True))


class TaggedToken(NamedTuple):
    text: str
    sense_keys: tuple[str, ...]


class TaggedSentence(NamedTuple):
    document: str
    tokens: list[TaggedToken]
    is_held_out: bool = False

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)


class Annotation(NamedTuple):
    entry: Entry
    synsets: frozenset[int]
    """The correct senses."""


def read_semcor(path: Path) -> Iterator[TaggedSentence]:
    """Read gzipped JSON Lines of `{"document": name, "tokens": [[word, tag, sense key or null], ...]}`."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            tokens = [
                TaggedToken(word.replace("_", " "), tuple(keys.split(";")) if keys else ())
                for word, _, keys in record["tokens"]
            ]
            yield TaggedSentence(record["document"], tokens)


def read_senseval(directory: Path) -> Iterator[TaggedSentence]:
    """Read each NAME.data.xml and NAME.gold.key.txt of `directory` (Raganato et al., 2017)."""
    for path in sorted(directory.glob("*.data.xml")):
        name = path.name.removesuffix(".data.xml")
        lines = (directory / f"{name}.gold.key.txt").read_text(encoding="utf-8").splitlines()
        gold = {instance: tuple(keys) for instance, *keys in map(str.split, lines)}
        for number, sentence in enumerate(ElementTree.parse(path).iter("sentence"), 1):
            tokens = [TaggedToken(token.text or "", gold.get(token.get("id", ""), ())) for token in sentence]
            yield TaggedSentence(name, tokens, number % HELD_OUT_INTERVAL == 0)


def align_annotations(sentence: TaggedSentence, parse: Parse) -> Iterator[Annotation]:
    """Yield the annotations of `sentence` as entries over the tokens of `parse`, which is its parse."""
    lexicon, end = wordnet(), -1
    for text, sense_keys in sentence.tokens:
        start, end = end + 1, end + 1 + len(text)
        tokens = range(bisect_left(parse.starts, start), bisect_left(parse.starts, end))
        if not (sense_keys and tokens):
            continue
        lemma, _, address = sense_keys[0].partition("%")
        pos = _KEY_POS[address[0]]
        # SemCor tags a name with its class, such as "person".
        is_name = lemma in ("person", "group", "location") and not text.lower().startswith((lemma, "people"))
        synsets = [s for s in lexicon.synsets(lemma, pos) if lexicon.sense_key(lemma, pos, s) in sense_keys]
        if synsets and not is_name:
            yield Annotation(Entry(lemma, pos, tokens), frozenset(synsets))
