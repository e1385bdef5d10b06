"""The words of a sentence's context (title, headings, row, column and lead-in), and their index terms."""

import re
from functools import lru_cache

from entails.index.terms import format_word_term
from entails.lexicon.wordnet import wordnet
from entails.tables import read_classes

TITLE_FIELD, HEADING_FIELD = "t", "h"
HAS_CONTEXT = "hany"
"""The term of every fact with a title or a heading."""
_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")
_CLASSES = read_classes("inference/context")


@lru_cache(1 << 14)
def normalize_words(text: str) -> frozenset[str]:
    """Return the lemmas of `text` without function words. Every negative word becomes "not"."""
    lexicon = wordnet()
    words = _WORD.findall(text.lower().replace("n't", " not").replace("n’t", " not"))
    return frozenset(
        "not" if word in _CLASSES["negative"] else lexicon.lemma(lexicon.lemma(word, "n"), "v")
        for word in words
        if word not in _CLASSES["function word"]
    )


@lru_cache(1 << 10)
def extract_context_terms(context: tuple[str, ...]) -> list[str]:
    """Return the index terms of `context`, whose first item is the document's title."""
    if not any(context):
        return []
    title, *labels = context
    heading_words = {word for label in labels if label != title for word in normalize_words(label)}
    return [
        HAS_CONTEXT,
        *(format_word_term(TITLE_FIELD, word) for word in sorted(normalize_words(title))),
        *(format_word_term(HEADING_FIELD, word) for word in sorted(heading_words)),
    ]


def build_context_groups(
    words: frozenset[str], fields: tuple[str, ...] = (TITLE_FIELD, HEADING_FIELD)
) -> list[list[str]]:
    """Return the query for the facts whose context has all of `words` in one of `fields`."""
    return [[format_word_term(field, word) for field in fields] for word in sorted(words)]
