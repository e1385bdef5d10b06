"""What a heading, a row label or a lead-in does to the sentences under it."""

import re
from functools import lru_cache
from typing import NamedTuple

from entails.lexicon.wordnet import wordnet
from entails.semantics.rendering.surface_cues import (
    CUES,
    convert_label_case,
    convert_to_lowercase,
    format_sentence,
    has_auxiliary,
    is_gerund,
    is_person_noun,
    is_plural,
    split_words,
)

_MAX_GROUP_WORDS = 7
_MAX_GROUP_CHARACTERS = 120
_CACHE_SIZE = 1 << 12
_NUMBERING = re.compile(r"^(?:(?:\d+[A-Z]?|[A-Z]|[IVX]+)(?:\.\d+)*[.)]|\d+(?:\.\d+)+)\s+")
_CLAUSE_NUMBER = re.compile(r"^\d{1,2}(?:\.\d{1,2})+\.? (?=[A-Z][a-z]+ .* )")
_PROHIBITION = re.compile(
    r"^(?:things|what) .*\b(?:never|not|cannot|can't|shouldn't|mustn't)(?: allowed)?(?: to)? do$"
)
_GROUP = re.compile(
    r"(?:.* for )?(?P<group>(?P<noun>.+?)(?: (?:in|at|on|with|under|over|outside|who) .+)?)(?: only)?"
)
_PARENTHESIS = re.compile(r".*\((?P<label>[^()]+)\)")


class Restriction(NamedTuple):
    label: str
    """The heading or label as written."""
    adjunct: str
    """The phrase that restricts a sentence when put before it: "for interns", "if a manager approves"."""
    group: str = ""
    """The noun phrase of a group of people, if the label names one."""


def clean_label(label: str) -> str:
    """Return `label` without its section number, emphasis marks and final punctuation."""
    return _NUMBERING.sub("", label.strip("_* ")).rstrip(":.…— ").replace("’", "'")


def strip_discourse_label(text: str) -> str:
    """Return `text` without a leading clause number ("10.2") or a label that adds nothing ("Note:")."""
    label, separator, rest = text.partition(": ")
    if separator and rest.strip() and label.lower() in CUES["discourse label"]:
        return format_sentence(rest)
    return _CLAUSE_NUMBER.sub("", text)


@lru_cache(_CACHE_SIZE)
def parse_restriction(label: str, *, is_title: bool = False) -> Restriction | None:
    """Return the restriction that `label` states, or None if it only names a topic.

    A document's title (`is_title`) that names a place or a kind of document is its topic.
    """
    text = clean_label(label)
    words = split_words(text)
    if not words or text.endswith("?") or ";" in text:
        return None
    if words[0] in CUES["condition opener"]:
        if len(words) == 1 or any(" ".join(words[:end]) in CUES["signpost"] for end in (2, 3)):
            return None
        is_title_case = sum(word[0].isupper() for word in text.split()) * 2 > len(words)
        adjunct = convert_label_case(text) if is_title_case else convert_to_lowercase(text)
        return Restriction(label, adjunct, _find_group(text[4:]) if words[0] == "for" else "")
    if is_title and words[-1] in CUES["group topic"]:
        return None
    if group := _find_group(text):
        return Restriction(label, f"for {group}", group)
    if len(words) == 2 and words[0] in CUES["tier name"] and words[1] in CUES["classifier"]:
        return Restriction(label, f"for the {text.split()[0]} {words[1]}")
    if not is_title and _is_place(text):
        return Restriction(label, f"in {text}")
    inner = _PARENTHESIS.fullmatch(text)  # "Leave (part-time staff)"
    restriction = parse_restriction(inner["label"], is_title=True) if inner else None
    return restriction and restriction._replace(label=label)


def _find_group(text: str) -> str:
    """Return the group of people that `text` names, as running text, or ""."""
    match = _GROUP.fullmatch(convert_label_case(text)) if len(text) <= _MAX_GROUP_CHARACTERS else None
    words = split_words(match["noun"]) if match else []
    if match is None or not 0 < len(words) <= _MAX_GROUP_WORDS or has_auxiliary(split_words(text)):
        return ""
    if not CUES["roster word"].isdisjoint(words) or {"of", "to", "about", "from", "by"} & set(words):
        return ""
    if is_gerund(words[0]) and len(words) > 1 and words[0] not in ("existing", "returning", "visiting"):
        return ""
    if words[-1] in CUES["group noun"] or (is_plural(words[-1]) and is_person_noun(words[-1])):
        return match["group"]
    if len(words) > 1 and words[-1] in CUES["group topic"] and is_person_noun(noun := words[-2]):
        # "Employee benefits" is about every reader, and "Contractor benefits" about some.
        is_everyone = noun in CUES["reader noun"] and (len(words) == 2 or not match["noun"].islower())
        return "" if is_everyone else match["noun"].rpartition(" ")[0].removesuffix("s") + "s"
    return ""


def _is_place(text: str) -> bool:
    lexicon = wordnet()
    senses = lexicon.synsets(text.lower().replace(" ", "_"), "n")
    return (
        bool(senses) and lexicon.is_instance(senses[0]) and lexicon.get_lexname(senses[0]) == "noun.location"
    )


def is_myth_label(label: str) -> bool:
    return clean_label(label).lower() in CUES["myth"]


def is_counterexample_label(label: str) -> bool:
    """Return True if the sentences under `label` show what not to do or say."""
    return " ".join(split_words(label)) in CUES["counterexample"]


@lru_cache(_CACHE_SIZE)
def parse_status(label: str) -> str:
    """Return what `label` predicates of each item under it ("not allowed", "covered"), or ""."""
    words = split_words(clean_label(label))
    if _PROHIBITION.search(" ".join(words)):
        return "not allowed"
    for status in (" ".join(words), " ".join(word for word in words if word not in CUES["label filler"])):
        if status in CUES["prohibited"]:
            return "not allowed"
        if status in CUES["allowed"]:
            return "allowed"
        if status in CUES["mandated"]:
            return "required"
        if status.removeprefix("not ") in CUES["status"]:
            return status
    return ""
