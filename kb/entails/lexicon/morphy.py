"""From an inflected form to its lemma: WordNet's morphy, for a form that is known to be inflected.

Morphy returns every candidate, the word itself first, so it takes "saw" for the verb "to saw" and "men" for a
work force. Here the inflected reading wins, frequency settles ties, and spelling rules cover new words.
"""

import re
from typing import TYPE_CHECKING

from entails.tables import read_classes, read_table

if TYPE_CHECKING:
    from entails.lexicon.wordnet import WordNet

MAX_WORD_LENGTH = 80
"""Anything longer is no English word, and is left as it is."""
_ENDINGS = {"n": ("s", "men"), "v": ("s", "ed", "ing"), "a": ("er", "est"), "r": ("er", "est")}
"""Every pattern of the suffix table ends in one of these, so other words skip the patterns."""


class Morphy:
    def __init__(self, wordnet: WordNet, exceptions: list[str]) -> None:
        self._wordnet = wordnet
        self.irregular = {(form, pos): lemmas for pos, form, *lemmas in map(str.split, exceptions)}
        self._fixed_lemmas: dict[tuple[str, str], str] = {}
        for pos, members in read_classes("lexicon/lemmas").items():
            for member in members:
                form, _, lemma = member.partition(">")
                self._fixed_lemmas[form, pos] = lemma or form
        self._rules: dict[str, list[tuple[re.Pattern[str], str, bool]]] = {}
        for pos, ending, replacement, scope in read_table("lexicon/suffixes"):
            rule = re.compile(f"(?:{ending})$"), replacement.strip("-"), scope == "any"
            self._rules.setdefault(pos, []).append(rule)

    def find_lemma(self, word: str, pos: str) -> str:
        """The lemma of a lower-case word that is a plural, a verb form, a comparative or a superlative."""
        if len(word) > MAX_WORD_LENGTH:
            return word
        if fixed_lemma := self._fixed_lemmas.get((word, pos)):
            return fixed_lemma
        rules = self._rules.get(pos, ()) if word.endswith(_ENDINGS.get(pos, ())) else ()
        candidates = [
            (word[: match.start()] + match.expand(replacement), for_any_word)
            for ending, replacement, for_any_word in rules
            if (match := ending.search(word))
        ]
        irregular = self.irregular.get((word, pos), [])
        if word in irregular:  # WordNet's way to say that "forest" is no superlative
            return word
        known = [
            lemma
            for lemma in (*irregular, *(lemma for lemma, _ in candidates))
            if self._wordnet.synsets(lemma, pos)
        ]
        if known:
            return max(known, key=lambda lemma: self._score_lemma(lemma, pos, lemma in irregular))
        if self._wordnet.synsets(word, pos):
            return word
        if irregular:
            return irregular[0]
        prefix, hyphen, last = word.rpartition("-")
        if prefix and last:
            return prefix + hyphen + self.find_lemma(last, pos)
        return next((lemma for lemma, for_any_word in candidates if for_any_word), word)

    def is_invariant(self, noun: str) -> bool:
        """Whether a noun is its own plural, like "species"."""
        return self._fixed_lemmas.get((noun, "n")) == noun

    def _score_lemma(self, lemma: str, pos: str, irregular: bool) -> float:
        weight = 1.0 + sum(self._wordnet.counts(lemma, pos))
        # A verb form that WordNet lists is not regular too: "dying" is never "dye".
        return weight * (1000 if irregular and pos == "v" else 1.5 if irregular else 1)
