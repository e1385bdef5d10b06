"""Rule-based sentence segmentation: one scan for end marks, and a table of abbreviations."""

import re

from entails.documents.words import is_known_word
from entails.tables import read_classes

_WORDS = read_classes("documents/abbreviations")
_OPENING = "\"'“‘«([{"
# An end mark with its closing quotes and footnote marks, then optional space, then the next word.
_BOUNDARY = re.compile(
    r"""([.!?…])["'”’»)\]]{0,3}(?:\[\d{1,3}\]){0,9}"""
    r"""(\s+|(?<=[a-z\d]{2}\.)(?=[A-Z][a-z]*,?\s))(?=["'“‘«(\[]{0,3}([$£€]?\w{1,30}\.?))"""
)
"""Its groups are the mark, the space and the next word."""
_CLOSING = re.compile('["”]')
_REPORTED = re.compile(r',["”]|.["”],? [a-z]')
"""The end of a quotation, followed by its reporting clause."""
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}[.-]{1,2})*[^\W\d_]")
_CONTRACTION = re.compile(r"[A-Z][b-df-hj-np-tv-xz]{2,6}")
_MIN_SENTENCE_WORDS = 3
_MAX_WORD_CHARACTERS = 24
_MAX_BRACKET_CHARACTERS = 200


def segment_sentences(text: str) -> list[tuple[int, int]]:
    """Return the start and end offset of each sentence. A blank line is a boundary; a single line break is
    not.
    """
    spans: list[tuple[int, int]] = []
    start = 0
    for gap in _BLANK_LINE.finditer(text):
        _segment_paragraph(text, start, gap.start(), spans)
        start = gap.end()
    _segment_paragraph(text, start, len(text), spans)
    return spans


def _segment_paragraph(text: str, start: int, end: int, spans: list[tuple[int, int]]) -> None:
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    for mark in _BOUNDARY.finditer(text, start, end):
        if _ends_sentence(text, start, mark) and not _is_inside_brackets(text, start, mark.start(2), end):
            spans.append((start, mark.start(2)))
            start = mark.end()
    if start < end:
        spans.append((start, end))


def _ends_sentence(text: str, start: int, mark: re.Match[str]) -> bool:
    following, stop = mark[3], mark.start()
    lower_case = following.islower() and following[0].isalpha()
    if mark[1] != ".":
        return not lower_case
    before = text[max(start, stop - _MAX_WORD_CHARACTERS) : stop].split()
    written = before[-1].lstrip(_OPENING) if before else ""
    word = written.lower()
    if not mark[2] and not _is_missing_space(
        text[start:stop] if stop - start < 80 else "", written, following
    ):
        return False
    if word in _WORDS["never"] and (written.islower() or len(word) > 1):
        return False
    if word in _WORDS["title"] and written.istitle():
        return False
    if len(word) == 1 and len(before) > 1 and before[-2].lower() in _WORDS["lettered"]:
        return following[0].isupper()
    is_acronym = len(written) == 2 and written.isupper() and word not in ("co", "jr")  # "HR" is not "hr".
    if (word in _WORDS["maybe"] and not is_acronym) or _INITIALS.fullmatch(word) or _is_contraction(written):
        return following[0].isupper() and following.lower() in _WORDS["opener"]
    if word in _WORDS["number"]:
        return following[0].isupper()
    if word.isdigit() and stop - len(word) == start:
        return False  # The number of a list item.
    # Before a lower-case word this is an unlisted abbreviation, unless the sentence starts in lower case.
    return not lower_case or (text[start].islower() and not word.endswith("."))


def _is_missing_space(short_sentence: str, before: str, after: str) -> bool:
    """Return True if `before`.`after` joins two sentences, and is no identifier such as "fmt.Println".

    `short_sentence` is the text up to the full stop, or "" if that is long.
    """
    if 0 < len(short_sentence.split()) < _MIN_SENTENCE_WORDS or after.lower() in _WORDS["domain"]:
        return False
    if after.lower() in _WORDS["opener"]:
        return before.isalnum()
    return ((before.islower() and is_known_word(before)) or before.isdigit()) and is_known_word(after)


def _is_contraction(word: str) -> bool:
    """Return True for an unlisted abbreviation that omits its vowels, such as "Acctg" or "Mfg"."""
    return _CONTRACTION.fullmatch(word) is not None and not is_known_word(word)


def _is_inside_brackets(text: str, start: int, position: int, end: int) -> bool:
    """Return True if a bracket or quotation that opens after `start` closes soon after `position`.

    What is quoted must stay with the words that report it, or its second sentence would become an assertion.
    """
    since = max(start + 1, position - _MAX_BRACKET_CHARACTERS)
    until = min(end, position + _MAX_BRACKET_CHARACTERS)
    if text[start] in '"“' and not _CLOSING.search(text, start + 1, position):
        closing_mark = _CLOSING.search(text, position, until)
        return bool(closing_mark and _REPORTED.match(text, closing_mark.start() - 1))
    for opening, closing in ("()", "“”"):
        opened = text.rfind(opening, since, position)
        if opened >= 0 and text.find(closing, opened, position) < 0 <= text.find(closing, position, until):
            return True
    quote = text.rfind('"', since, position)
    return (
        quote >= 0
        and text[quote - 1].isspace()
        and not text[quote + 1].isspace()
        and text.find('"', position, until) >= 0
    )
