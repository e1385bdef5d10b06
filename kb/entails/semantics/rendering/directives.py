"""Imperatives as directives to the reader: "Do not share passwords" is "You must not share passwords"."""

import re
from enum import Enum, auto

from entails.semantics.rendering.surface_cues import (
    CUES,
    has_auxiliary,
    is_base_verb,
    is_gerund,
    is_mostly_verb,
    list_main_clause_words,
    split_words,
)
from entails.syntax.labels import SUBJECTS
from entails.syntax.parse import Parse

_OPENING = re.compile(
    r"(?P<polite>(?:please|kindly),? )?(?:also,? )?"
    r"(?:(?P<negative>do not ever |do not |don['’]t ever |don['’]t |never )|(?P<always>always ))?"
    r"(?:(?P<reminder>(?:remember|be sure|make sure|forget) to )|(?P<invitation>(?:feel free|hesitate) to ))?"
    r"(?P<verb>[a-z]+)\b",
    re.IGNORECASE,
)
_FRONTED_CLAUSE = re.compile(
    r"(?:if|when|whenever|unless|before|after|while|once|to|in case|for)\b[^,]{3,200}, (?:then )?", re.I
)
_CONSEQUENCE = re.compile(
    r"\band (?:you|it|they|we|the \w+)(?:['’]ll| will| would| is| are)\b|, for (?:example|instance)"
)
"""The imperative is a condition or an example: "Touch the wire and you will die"."""
_PREVERBAL_WORDS = frozenset(["please", "kindly", "do", "not", "never", "always", "also"])


class Force(Enum):
    """What an affirmative imperative amounts to in its context. A negative one is always a prohibition."""

    REQUIREMENT = auto()
    ADVICE = auto()
    NONE = auto()
    """It may be an example of what not to do."""


def render_directive(text: str, force: Force = Force.REQUIREMENT) -> str | None:
    """Return the imperative `text` with "you" and a modal, or None if its words do not show it to be one."""
    if text.rstrip().endswith("?"):
        return None
    fronted = _FRONTED_CLAUSE.match(text)
    start = fronted.end() if fronted else 0
    opening = _OPENING.match(text, start)
    if opening is None or not _is_evident_imperative(opening, text[opening.start("verb") :]):
        return None
    return _insert_modal(text, opening, force)


def render_parsed_directive(parse: Parse, force: Force = Force.REQUIREMENT) -> str | None:
    """Return the text of `parse` with "you" and a modal if its root is an imperative, else None."""
    root = parse.root
    if not parse.words or parse.tags[root] != "VB" or "?" in parse.norms[-2:]:
        return None
    if any(parse.deps[child] in SUBJECTS for child in parse.children[root]):
        return None
    first = root
    while first and parse.norms[first - 1] in _PREVERBAL_WORDS:
        first -= 1
    opening = _OPENING.match(parse.text, parse.starts[first])
    if opening is None or (first and parse.norms[first - 1] not in (",", "then", ":")):
        return None
    # The first noun of a statement or of a heading may be tagged as a verb.
    rest = parse.text[opening.start("verb") :]
    following = parse.norms[root + 1 :]
    is_noun_like = following[:1] in (["in"], ["of"], ["as"], ["by"], ["and"]) or parse.tags[
        root + 1 : root + 2
    ] == ["CD"]
    is_long = sum(word.isalnum() for word in following) > 2
    is_complete = first > 0 or (not is_noun_like and (is_long or is_mostly_verb(parse.norms[root])))
    if not is_complete or has_auxiliary(list_main_clause_words(rest)[1:]) or rest.istitle():
        return None
    return _insert_modal(parse.text, opening, force) if is_base_verb(opening["verb"].lower()) else None


def _is_evident_imperative(opening: re.Match[str], verb_phrase: str) -> bool:
    verb, *rest = split_words(verb_phrase)
    if not is_base_verb(verb):
        return False
    if opening.start("verb") > opening.start():
        return True
    if not rest or verb in CUES["finite auxiliary"] or has_auxiliary(list_main_clause_words(verb_phrase)[1:]):
        return False
    is_verb_like = is_mostly_verb(verb) or rest[0] in ("your", "us", "yourself")
    return is_verb_like and (rest[0] in CUES["object opener"] or (verb == "avoid" and is_gerund(rest[0])))


def _insert_modal(text: str, opening: re.Match[str], force: Force) -> str | None:
    verb, rest = opening["verb"].lower(), text[opening.end() :]
    is_negative = bool(opening["negative"]) and not (opening["reminder"] or opening["invitation"])
    if (verb in CUES["rhetorical verb"] and not is_negative and not opening.start()) or rest.startswith(
        " in mind"
    ):
        return None
    if verb in ("remember", "be") and re.match(r"(?: aware| advised)?(?: that\b|[,:])", rest):
        return None
    if _CONSEQUENCE.search(rest) or (force is Force.NONE and not (is_negative or opening["polite"])):
        return None
    if opening["invitation"]:
        modal = "may"
    elif is_negative:
        modal = "must not"
    elif opening["always"]:
        modal = "must always"
    else:
        modal = (
            "should"
            if force is Force.ADVICE or opening["polite"] or verb in CUES["advisory verb"]
            else "must"
        )
    return f"{text[: opening.start()]}{'you' if opening.start() else 'You'} {modal} {verb}{rest}"
