"""A list item is read with the words that introduce its list."""

import re

from entails.lexicon.wordnet import wordnet
from entails.semantics.rendering.surface_cues import (
    convert_to_lowercase,
    format_sentence,
    has_auxiliary,
    is_base_verb,
    is_gerund,
    is_mostly_verb,
    is_plural,
    is_sentence,
    list_main_clause_words,
    split_words,
)
from entails.semantics.word_classes import GRAMMAR

_ITEM_END = re.compile(r"[\s,;.]*(?:\b(?:and|or))?[\s,;.]*$")
_PLACEHOLDER = re.compile(
    r"\s+(?:(?:do\s+)?(?:any|all|each|either)\s+of\s+|do\s+)?the\s+following(\s+[\w-]+|)$", re.I
)
_FORWARD_SUBJECT = re.compile(
    r"(?:The following(?: [a-z-]+)?|These [a-z-]+)(?= (?:are|is|may|must|can|cannot|will)\b)"
)
"""A subject that each item replaces: "The following expenses are not reimbursed"."""


def join_lead_in(item: str, lead_in: str, *, is_keyed: bool = False) -> str:
    """The sentence that an item amounts to: "Staff must not:" and "Smoke;" give "Staff must not smoke.".

    An item that follows a key (`is_keyed`) does not complete the lead-in.
    """
    opening = lead_in.rstrip(":. ").replace(": ", " ")
    words = split_words(opening)
    if not words:
        return item
    joined = _ITEM_END.sub("", convert_to_lowercase(item))
    if (subject := _FORWARD_SUBJECT.match(opening)) and _is_noun_phrase(item) and not is_keyed:
        return format_sentence(joined + _agree_copula(opening[subject.end() :], joined))
    for stem in (_strip_placeholder(opening), opening):
        if not is_keyed and _is_unfinished(stem, item) and (_takes_clause(stem) or not _is_independent(item)):
            return f"{stem} {joined}."
    # The quotation keeps the item from being read as a clause of its own.
    return item if asserts_items(lead_in) else f'{opening}: "{item}"'


def asserts_items(lead_in: str) -> bool:
    """Return False if `lead_in` negates, attributes or qualifies the items of its list."""
    words = split_words(lead_in)
    lemmas = {*words, *(wordnet().lemma(word, pos) for word in words for pos in "nv")}
    return GRAMMAR["disclaimer"].isdisjoint(lemmas) and not any(word.endswith("n't") for word in words)


def _is_noun_phrase(item: str) -> bool:
    words = split_words(item)
    return bool(words) and not (
        is_sentence(item) or ":" in item or (is_base_verb(words[0]) and is_mostly_verb(words[0]))
    )


def _agree_copula(predicate: str, subject: str) -> str:
    """Return `predicate` with "is" for its initial "are" if `subject` is singular."""
    words = split_words(subject)
    return (
        predicate
        if is_plural(words[-1]) and not is_gerund(words[0])
        else re.sub(r"^ are\b", " is", predicate)
    )


def is_incomplete(lead_in: str) -> bool:
    """Return True if `lead_in` ends in a word that each item must complete: "If you:"."""
    words = split_words(lead_in)
    return bool(words) and words[-1] in GRAMMAR["open ending"]


def _strip_placeholder(opening: str) -> str:
    """A lead-in less its "the following expenses", unless a condition follows that."""
    placeholder = _PLACEHOLDER.search(opening)
    plain = placeholder and GRAMMAR["qualifier"].isdisjoint(placeholder[1].lower().split())
    return opening[: placeholder.start()] if placeholder and plain else opening


def _takes_clause(opening: str) -> bool:
    return split_words(opening)[-1] in ("that", "if", "when", "unless")


def _is_independent(item: str) -> bool:
    """Return True if `item` is a sentence with its own subject, which cannot complete a phrase."""
    words = list_main_clause_words(item)
    return (
        item[:1].isupper() and item.endswith(".") and has_auxiliary(words[1:]) and not is_base_verb(words[0])
    )


def _is_unfinished(opening: str, item: str) -> bool:
    words = split_words(opening)
    return bool(words) and (
        words[-1] in GRAMMAR["open ending"] or (_ends_in_verb(words) and not item.endswith("."))
    )


def _ends_in_verb(words: list[str]) -> bool:
    """Whether a lead-in stops short of its object: "Otters hunt:"."""
    lexicon = wordnet()
    verb, noun = (sum(lexicon.counts(lexicon.lemma(words[-1], pos), pos)) for pos in "vn")
    follows_modal = (
        len(words) > 2
        and words[-2] in ("can", "may", "cannot", "must", "not", "should")
        and is_base_verb(words[-1])
    )
    return (
        len(words) > 1
        and (verb > noun or follows_modal)
        and words[-1] not in ("follows", "following", "below")
    )
