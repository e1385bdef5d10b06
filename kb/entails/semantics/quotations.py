"""Quotations of several sentences, which are attributed to a speaker and assert nothing."""

from collections.abc import Sequence

from entails.semantics.word_classes import GRAMMAR
from entails.syntax.parse import Parse

MAX_QUOTATION_SENTENCES = 8
"""In sentences. A mark that is not closed by then was a slip, or meant inches."""
_MARK = '"'


def find_quoted_sentences(parses: Sequence[Parse]) -> set[int]:
    """The sentences of a document that lie wholly within a quotation that it gives to a speaker."""
    indexes: set[int] = set()
    first = 0
    while first < len(parses):
        last = _find_quotation_end(parses, first)
        around = range(max(first - 1, 0), last + 1)
        if _MARK in parses[first].norms and any(n in indexes or _has_speech_verb(parses[n]) for n in around):
            start = first if _starts_with_quotation(parses[first], whole=first == last) else first + 1
            indexes.update(range(start, last + (parses[last].norms[-1] == _MARK)))
        first = last + 1
    return indexes


def _find_quotation_end(parses: Sequence[Parse], first: int) -> int:
    """The sentence that closes a quotation which one leaves open, or else that one."""
    if parses[first].norms.count(_MARK) % 2 == 0:
        return first
    following = range(first + 1, min(first + MAX_QUOTATION_SENTENCES, len(parses)))
    return next((n for n in following if _MARK in parses[n].norms), first)


def _starts_with_quotation(parse: Parse, whole: bool) -> bool:
    """Whether a sentence starts with a quotation that runs to its end or, unless it is `whole`, beyond."""
    return parse.norms[0] == _MARK and parse.norms.count(_MARK) == (2 if whole else 1)


def _has_speech_verb(parse: Parse) -> bool:
    return _MARK in parse.norms and not GRAMMAR["speech verb"].isdisjoint(parse.lemmas)
