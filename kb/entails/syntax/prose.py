"""Distinguishes English sentences from headings, table rows, code and other languages."""

import re

from entails.syntax.parse import Parse
from entails.syntax.word_classes import CLASSES, get_tag_cost, is_known
from entails.tables import read_classes

MIN_FUNCTION_WORD_RATIO = 0.2
"""A text with more English function words than this is English."""
MAX_HEADING_TOKEN_COUNT = 8
"""In words, of a heading that ends in a full stop."""

_FOREIGN = frozenset().union(*read_classes("semantics/foreign").values())
_ONLY_ENGLISH = CLASSES["closed"] - _FOREIGN
_TABLE_ROW = re.compile(r"\|.*\||\S\t+\S.*\t|^\s*\|| \| ")
_CODE = re.compile(r"[{}]\s*$|\);\s*$|==|!=|=>|:=|\w\(\)|^\s*(?:def|class|for|if|while) .*[(\[=].*:\s*$")
_MARKED_HEADING = re.compile(r"\s*(?:#{1,6} |={2,})")
_FINAL_PUNCTUATION = re.compile(r"""[.!?;]["'”’)\]]*\s*$""")


def get_non_prose_reason(parse: Parse) -> str:
    """Return the reason that `parse` is not an English sentence, or "" if it may be one."""
    text = parse.text
    if not any(character.isalpha() for character in text):
        return "no words"
    if _TABLE_ROW.search(text):
        return "table row"
    if _CODE.search(text) and not text.rstrip().endswith("."):
        return "code"
    if _is_foreign(parse):
        return "not English"
    has_final_punctuation = _FINAL_PUNCTUATION.search(text[-12:])
    if (
        _MARKED_HEADING.match(text)
        or _is_verbless_phrase(parse)
        or (not has_final_punctuation and _is_heading(parse))
    ):
        return "heading"
    return ""


def _is_foreign(parse: Parse) -> bool:
    """Return True if `parse` is in another language. Nonsense words among English function words
    are English.
    """
    english = sum(norm in _ONLY_ENGLISH for norm in parse.norms)
    if english > MIN_FUNCTION_WORD_RATIO * len(parse.norms):
        return False
    # Names are the same in every language.
    words = [
        norm
        for token, (word, norm) in enumerate(zip(parse.words, parse.norms, strict=True))
        if norm.isalpha() and (not word.istitle() or not token)
    ]
    shared = sum(word in _FOREIGN and word in CLASSES["closed"] for word in words)
    unknown = [word for word in words if word not in _FOREIGN and not is_known(word)]
    foreign = sum(word in _FOREIGN for word in words) - shared
    known = len(words) - len(unknown) - foreign - shared / 2
    if foreign or not all(word.isascii() for word in unknown):
        return max(foreign, 1) > english and foreign + len(unknown) > 1.5 * known
    return not english and len(unknown) > 3 and len(unknown) > 2 * known


def _is_verbless_phrase(parse: Parse) -> bool:
    """Return True for a short noun phrase with no verb, such as "Early life and career."."""
    if len(parse.words) > MAX_HEADING_TOKEN_COUNT or not parse.tags[parse.root].startswith("NN"):
        return False
    return all(tag[0] not in "VM" and tag != "RB" for tag in parse.tags) and all(
        is_known(word) or not word.islower() for word in parse.words
    )


def _is_heading(parse: Parse) -> bool:
    tags, deps = parse.tags, parse.deps
    if not any(tag in ("VBZ", "VBP", "VBD", "MD", "VB") for tag in tags) and "nsubj" not in deps:
        return True
    if len(tags) == 2 and tags[0] == "VB" and tags[1].startswith("NN"):
        # "Test results" is a heading, although the parser reads it as an imperative.
        return get_tag_cost(parse.norms[0], "NN") < get_tag_cost(parse.norms[0], "VB")
    # "How Cells Obtain Energy" has a verb, and still says nothing.
    words = [
        word
        for word, norm in zip(parse.words, parse.norms, strict=True)
        if norm.isalpha() and norm not in CLASSES["closed"]
    ]
    titled = len(words) > 1 and all(word.istitle() for word in words)
    return titled and CLASSES["auxiliary"].isdisjoint(parse.norms)
