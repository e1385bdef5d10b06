"""Tests on the words of a text that need no parser, for rendering a sentence with its context."""

import re
from functools import lru_cache
from itertools import pairwise

from entails.lexicon.kinds import is_a
from entails.lexicon.names import get_gender
from entails.lexicon.wordnet import wordnet
from entails.semantics.word_classes import GRAMMAR, PERSON
from entails.tables import read_classes

CUES = read_classes("semantics/context")

_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")
_CAPITALIZED = re.compile(r"\b(?:[A-Z][a-z]+\b|^A(?= ))")

_MORNING_SUFFIX = re.compile(r"(?<=\d) ?am\b", re.IGNORECASE)
"""The "am" of "8 am" is no verb."""


def split_words(text: str) -> list[str]:
    """Return the words of `text` in lower case. Contractions and hyphenated words stay whole."""
    return _WORD.findall(text.lower().replace("’", "'"))


def count_uses(word: str, pos: str) -> int:
    """Return the corpus frequency of `word` as part of speech `pos`, plus one for each sense."""
    lexicon = wordnet()
    counts = lexicon.counts(lexicon.lemma(word, pos), pos)
    return sum(counts) + len(counts)


def is_base_verb(word: str) -> bool:
    return wordnet().lemma(word, "v") == word and bool(wordnet().synsets(word, "v"))


def is_mostly_verb(word: str) -> bool:
    return count_uses(word, "v") > max(count_uses(word, "n"), count_uses(word, "a"))


def is_gerund(word: str) -> bool:
    return word.endswith("ing") and wordnet().lemma(word, "v") != word


def is_plural(word: str) -> bool:
    return word in CUES["group noun"] or wordnet().lemma(word, "n") != word


def is_person_noun(word: str) -> bool:
    lexicon = wordnet()
    lemma = lexicon.lemma(word, "n")
    senses = [sense for sense in lexicon.synsets(lemma, "n") if not lexicon.is_instance(sense)]
    return bool(senses) and is_a(senses[0], PERSON)


def list_main_clause_words(text: str) -> list[str]:
    """Return the words of `text` before its first subordinate clause."""
    words = split_words(text)
    end = next((index for index, word in enumerate(words) if index and word in CUES["subordinator"]), None)
    return words[:end]


def has_auxiliary(words: list[str]) -> bool:
    return any(word in CUES["finite auxiliary"] or word.endswith("n't") for word in words)


def is_sentence(text: str) -> bool:
    """Return True if `text` likely has a finite verb, and False if it is a phrase."""
    words = list_main_clause_words(_MORNING_SUFFIX.sub("", text))
    if len(words) < 2:
        return text.endswith(".") and len(split_words(text)) > 3
    if words[0] in CUES["subject pronoun"] or (len(words) > 2 and has_auxiliary(words[1:-1])):
        return True
    if not text.rstrip("\"”')").endswith((".", "!")) or is_gerund(words[0]) or words[0][0].isdigit():
        return False
    return (
        len(split_words(text)) > 6
        or words[0] in ("this", "these", "our")
        or any(
            (is_mostly_verb(word) or (is_plural(previous) and is_base_verb(word))) and not is_gerund(word)
            for previous, word in pairwise(words)
        )
    )


def is_narrative(text: str) -> bool:
    """Return True if the first finite verb of `text` is likely in the past tense."""
    words = split_words(text)
    auxiliary = next((word for word in words if word in CUES["finite auxiliary"]), None)
    if auxiliary is not None:
        return auxiliary in CUES["past auxiliary"]
    verb = next((word for word in words[1:] if is_mostly_verb(word) and not is_gerund(word)), "")
    return bool(verb) and not verb.endswith("s") and not is_base_verb(verb)


@lru_cache(maxsize=1 << 14)
def _is_common_word(word: str) -> bool:
    if word in GRAMMAR["opener"] or word in CUES["object opener"] or word in CUES["condition opener"]:
        return True
    if word in CUES["subordinator"] or word in CUES["subject pronoun"] or word in ("no", "not", "some", "to"):
        return True
    lexicon, word = wordnet(), word.partition("-")[0]
    noun = lexicon.lemma(word, "n")
    if senses := lexicon.synsets(noun, "n"):
        return not (lexicon.is_proper(noun, senses[0]) or (get_gender(word) and count_uses(word, "n") < 12))
    return any(count_uses(word, pos) for pos in "var")


def convert_to_lowercase(text: str) -> str:
    """Return `text` without its initial capital, unless its first word may be a name or a part of one."""
    first, *rest = text.split(" ", 2)
    word = first.rstrip(",;:.")
    starts_name = bool(rest) and rest[0].istitle() and word.lower() not in GRAMMAR["opener"]
    if starts_name or not (word[1:].islower() or word == "A") or not _is_common_word(word.lower()):
        return text
    return text[0].lower() + text[1:]


def convert_label_case(label: str) -> str:
    """Return a heading or label as running text: capitals stay only on words that may be names."""
    return _CAPITALIZED.sub(
        lambda match: word if _is_common_word(word := match[0].lower()) else match[0], label
    )


def format_sentence(text: str) -> str:
    """Return `text` with an initial capital and a final stop."""
    text = text.strip().rstrip(",;:")
    first = text.partition(" ")[0]
    capitalized = text[:1].upper() + text[1:] if first.islower() else text
    return capitalized if text.rstrip("\"”')").endswith((".", "!", "?")) else f"{capitalized}."
