"""Between lemmas and inflected forms, by Penn Treebank tag."""

import re
from functools import cache, lru_cache

from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.tables import read_table

INFLECTED = {
    "NNS": "n",
    **dict.fromkeys(("VBZ", "VBD", "VBN", "VBG"), "v"),
    **dict.fromkeys(("JJR", "JJS"), "a"),
    **dict.fromkeys(("RBR", "RBS"), "r"),
}
"""The tags of inflected forms, each with its part of speech in WordNet."""

_ENDINGS = {"VBD": "ed", "VBN": "ed", "VBG": "ing", "JJR": "er", "JJS": "est", "RBR": "er", "RBS": "est"}
_DEGREES = {"er": "more", "est": "most"}
_ONE_SYLLABLE = re.compile(r"[^aeiouy]*[aeiouy]+[^aeiouy]*e?")
_SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]")
_CONSONANT_Y = re.compile(r"[^aeiou]y$")


@lru_cache(CACHE_SIZE)
def lemmatize(word: str, tag: str) -> str:
    """The lemma of a lower-case word. Names, and words whose tag shows no inflection, stay as they are."""
    lexicon = wordnet()
    if tag in INFLECTED:
        return lexicon.lemma(word, INFLECTED[tag])
    # "Are" is tagged as a plain form, and a tagger misses the odd inflection.
    pos = {"VB": "v", "VBP": "v", "NN": "n"}.get(tag)
    if pos and not lexicon.synsets(word, pos) and lexicon.synsets(lemma := lexicon.lemma(word, pos), pos):
        return lemma
    return word


@lru_cache(CACHE_SIZE)
def inflect(lemma: str, tag: str) -> str:
    """The form of a lemma for a tag. Compounds come back with spaces: "give_up" as VBD is "gave up"."""
    words = lemma.split("_")
    if tag in INFLECTED and lemma:
        head = _find_head_index(words, INFLECTED[tag])
        words[head] = _read_irregular_forms().get((words[head], tag)) or _inflect_regular(words[head], tag)
    return " ".join(words)


def _find_head_index(words: list[str], pos: str) -> int:
    if pos == "v":
        return 0
    return words.index("of") - 1 if "of" in words[1:] else -1


def _inflect_regular(word: str, tag: str) -> str:
    if tag in ("NNS", "VBZ"):
        return _add_s_suffix(word, tag)
    ending = _ENDINGS[tag]
    if ending in _DEGREES and not _allows_degree_suffix(word, tag):
        return f"{_DEGREES[ending]} {word}"
    if ending == "ing":
        if word.endswith("ie"):
            return word[:-2] + "ying"
        if word.endswith(("ee", "oe", "ye")):
            return word + ending
    elif _CONSONANT_Y.search(word):
        return word[:-1] + "i" + ending
    if _SHORT_SYLLABLE.fullmatch(word) or (word + word[-1:] + ending, "v") in wordnet().morphy.irregular:
        return word + word[-1] + ending
    return word.removesuffix("e") + ending


def _allows_degree_suffix(word: str, tag: str) -> bool:
    if tag.startswith("J") and word.endswith(("y", "le", "ow")):
        word = re.sub("(?<=..)(y|le|ow)$", "", word)
    return bool(_ONE_SYLLABLE.fullmatch(word)) and not word.endswith("ed")


def _add_s_suffix(word: str, tag: str) -> str:
    if tag == "NNS":
        if word.endswith("sis"):
            return word[:-2] + "es"
        if word.endswith("man") and word[:-3] in ("wo", *_list_free_stems(word[:-3])):
            return word[:-2] + "en"
        if word.endswith("s") and wordnet().morphy.is_invariant(word):
            return word
    if _CONSONANT_Y.search(word):
        return word[:-1] + "ies"
    listed = (word + "es", INFLECTED[tag]) in wordnet().morphy.irregular and word.endswith("o")
    return word + ("es" if listed or word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _list_free_stems(stem: str) -> list[str]:
    """The stem if it is a word, as in "fireman" and "salesman" but not in "human"."""
    lexicon = wordnet()
    word = lexicon.lemma(stem.removesuffix("wo"), "n")
    return [stem] if len(word) > 2 and any(lexicon.synsets(word, pos) for pos in "nva") else []


@cache
def _read_irregular_forms() -> dict[tuple[str, str], str]:
    forms: dict[tuple[str, str], str] = {}
    for tags, members in read_table("lexicon/inflections"):
        for member in members.split(","):
            lemma, *inflected = member.split()
            forms.update(((lemma, tag), form) for tag, form in zip(tags.split(), inflected, strict=True))
    return forms
