"""Generates sentences with known trees from the probabilistic grammar in `sentence_templates`."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from entails.lexicon.morphology import inflect
from entails.tables import read_table
from entails.training.parser.treebank import LabelledSentence
from entails.training.parser.vocabulary import collect_phrases, collect_words

MAX_SENTENCE_LENGTH = 26
NONCE_WORD_RATES = {"noun": 0.05, "agent": 0.08, "name": 0.15, "nonce": 1.0}
"""How often a word of each class is replaced by a nonsense word."""

_ITEM = re.compile(r"(?P<symbol>.[^:?]*)(?::(?P<label>\w+)(?:>(?P<head>\d))?)?(?:\?(?P<probability>[\d.]+))?")
_VARIABLES = {"{n}": ("Z", "P"), "{v}": ("Z", "P", "D", "G", "N", "")}
_FIXED_TAGS = {"was": "VBD", "were": "VBD", "did": "VBD", "when": "WRB", "your": "PRP$"}
"""Words that a template lists among alternatives of another tag."""
_INFLECTED_FORMS = frozenset(("is", "are", "does", "wearing", "holding", "carrying", "being"))
_ONSETS = [
    "b",
    "bl",
    "br",
    "d",
    "dr",
    "f",
    "fl",
    "g",
    "gl",
    "gr",
    "j",
    "k",
    "l",
    "m",
    "n",
    "p",
    "pl",
    "r",
    "s",
    "sn",
    "t",
    "tr",
    "v",
    "w",
    "y",
    "z",
]
_CODAS = [
    "b",
    "ck",
    "d",
    "g",
    "mp",
    "n",
    "p",
    "rg",
    "sh",
    "t",
    "x",
    "mpus",
    "mpus",
    "rpus",
    "ket",
    "let",
    "pple",
    "ff",
]


class _Item(NamedTuple):
    symbol: str
    label: str | None
    head_position: int | None
    probability: float


class SentenceGenerator:
    """Samples from the templates, with the words and phrases of `treebank`. Deterministic given `seed`."""

    def __init__(self, treebank: Sequence[LabelledSentence], seed: int) -> None:
        self._random = random.Random(seed)
        self._phrases = collect_phrases(treebank)
        self._words = {
            word_class: (list(weights), list(accumulate(weights.values())))
            for word_class, weights in collect_words(treebank).items()
        }
        self._expansions: dict[str, list[tuple[float, list[_Item]]]] = defaultdict(list)
        for nonterminal, weight, items in read_table("training/sentence_templates"):
            variable = next((name for name in _VARIABLES if name in nonterminal + items), "{}")
            for value in _VARIABLES.get(variable, ("",)):
                expansion = [_parse_item(item) for item in items.replace(variable, value).split()]
                self._expansions[nonterminal.replace(variable, value)].append((float(weight), expansion))

    def generate_sentence(self) -> LabelledSentence:
        sentence = self._expand_symbol("TOP")
        while len(sentence.words) > MAX_SENTENCE_LENGTH:
            sentence = self._expand_symbol("TOP")
        words, heads, labels = sentence.words, sentence.heads, sentence.deps
        passive_verbs = {head for head, label in zip(heads, labels, strict=True) if label == "auxpass"}
        for token, word in enumerate(words):
            if labels[token] == "subj":
                labels[token] = "nsubjpass" if heads[token] in passive_verbs else "nsubj"
            if word == "a" and words[token + 1][0] in "aeiou":
                words[token] = "an"
        words[0] = words[0][0].upper() + words[0][1:]
        sentence.text, sentence.genre = re.sub(r" (?=[,.?]|n't)|(?<=\$) ", "", " ".join(words)), "generated"
        return sentence

    def _expand_symbol(self, symbol: str) -> LabelledSentence:
        if symbol[0] == "$" and "/" not in symbol:
            return self._random.choice(self._phrases[symbol[1:]])
        if "/" in symbol:
            word, tag = self._sample_word(*symbol.split("/"))
            return LabelledSentence("", [word], [tag], [0], ["ROOT"])
        weights, expansions = zip(*self._expansions[symbol], strict=True)
        [items] = self._random.choices(expansions, weights)
        tree = LabelledSentence("", [], [], [], [])
        roots = {}
        for position, item in enumerate(items):
            if self._random.random() < item.probability:
                subtree, offset = self._expand_symbol(item.symbol), len(tree.words)
                roots[position] = offset + subtree.deps.index("ROOT")
                tree.words += subtree.words
                tree.tags += subtree.tags
                tree.heads += [offset + head for head in subtree.heads]
                tree.deps += subtree.deps
        [head_position] = (position for position, item in enumerate(items) if item.label is None)
        for position, root in roots.items():
            item = items[position]
            if item.label:
                tree.heads[root] = roots[head_position if item.head_position is None else item.head_position]
                tree.deps[root] = "poss" if tree.tags[root] == "PRP$" else item.label
        return tree

    def _sample_word(self, source: str, tag: str) -> tuple[str, str]:
        """Return a word and its tag. `source` is "@class", or alternatives separated by "|"."""
        if source[0] != "@":
            word = self._random.choice(source.split("|"))
            if word in _FIXED_TAGS or word in _INFLECTED_FORMS:
                return word, _FIXED_TAGS.get(word, tag)
            if (word, tag) == ("do", "MD"):
                return word, "VBP"
            is_lemma = (tag in ("VBZ", "VBD", "VBG") and not word.endswith("ing")) or word == "sing"
            return inflect(word, tag) if is_lemma else word, tag
        if self._random.random() < NONCE_WORD_RATES.get(source[1:], 0):
            lemma = "".join(map(self._random.choice, (_ONSETS, "aeiou", _CODAS)))
        else:
            lemmas, cumulative_weights = self._words[source[1:]]
            [lemma] = self._random.choices(lemmas, cum_weights=cumulative_weights)
        return lemma.capitalize() if tag == "NNP" else inflect(lemma, tag), tag


def _parse_item(text: str) -> _Item:
    match = _ITEM.fullmatch(text)
    if match is None:
        raise ValueError(f"sentence_templates has a malformed item: {text!r}")
    head_position = int(match["head"]) - 1 if match["head"] else None
    return _Item(match["symbol"], match["label"], head_position, float(match["probability"] or 1))
