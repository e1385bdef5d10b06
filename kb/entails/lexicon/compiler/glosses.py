"""Turns glosses into bags of *terms*: numbered lemmas, with no regard to part of speech."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from entails.lexicon.compiler.database import Database
from entails.lexicon.wordnet import PARTS_OF_SPEECH, WordNet
from entails.tables import read_classes

TERM_COUNT = 30_000
"""The commonest are kept, and numbered from 1. Zero stands for no term."""
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")


class Glosses:
    def __init__(self, database: Database, lexicon: WordNet) -> None:
        self._lexicon = lexicon
        self._stop_words = read_classes("lexicon/stop_words")["stop"]
        self._stem = cache(self._find_stem)
        bags = [
            list(self._iter_synset_stems(number, synset.definition(), synset.examples()))
            for number, synset in enumerate(database.synsets)
        ]
        commonest = Counter(stem for bag in bags for stem in bag).most_common(TERM_COUNT - 1)
        self._terms = {stem: term for term, (stem, _) in enumerate(commonest, 1)}
        self.bags = [[self._terms[stem] for stem in bag if stem in self._terms] for bag in bags]
        """For each synset, the terms of its lemmas, definition and examples."""

    def get_term(self, lemma: str, synset: int) -> int:
        """Return the term number of `lemma`. A rare word takes that of a synonym or hypernym:
        gecko, lizard.
        """
        if lemma in self._stop_words:
            return 0
        ancestors = self._lexicon.ancestors(synset)
        for word in (lemma, *(other for above in ancestors for other in self._lexicon.lemmas(above))):
            if term := self._terms.get(self._stem(word)):
                return term
        return 0

    def _iter_synset_stems(self, synset: int, definition: str, examples: list[str]) -> Iterator[str]:
        own = [stem for lemma in self._lexicon.lemmas(synset) if (stem := self._stem(lemma))]
        yield from own
        yield from self._iter_text_stems(definition)
        # Every example repeats the word that it illustrates.
        yield from (
            stem for example in examples for stem in self._iter_text_stems(example) if stem not in own
        )

    def _iter_text_stems(self, text: str) -> Iterator[str]:
        words = _WORD.findall(text.lower())
        for first, second in pairwise(words):
            compound = f"{first}_{self._lexicon.lemma(second, 'n')}"
            if self._stop_words.isdisjoint((first, second)) and self._lexicon.synsets(compound, "n"):
                yield self._stem(compound)
        for word in words:
            parts = [word] if self._stem(word) else word.split("-")
            yield from filter(None, map(self._stem, parts))

    def _find_stem(self, word: str) -> str:
        """The likeliest lemma of a word whose part of speech is not known. Empty if it carries no meaning."""
        lexicon = self._lexicon
        readings = [
            (sum(counts) + 0.3 * len(counts), lemma)
            for pos in PARTS_OF_SPEECH
            for lemma in (word, lexicon.lemma(word, pos))
            if (counts := lexicon.counts(lemma, pos))
        ]
        return max(readings)[1] if readings and word not in self._stop_words else ""
