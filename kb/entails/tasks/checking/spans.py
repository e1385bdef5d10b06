"""Maps clauses and phrases of a claim back to character offsets in the checked text."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from entails.documents.passage import PassageSentence
from entails.syntax.parse import Parse
from entails_api.results import TextSpan

CONTEXT_CHARACTERS = 1_000
"""How far before its span a claim's words are searched: a subject, a lead-in, a column header."""
_WORD = re.compile(r"\w+")


def locate_clauses(
    sentence: PassageSentence, parse: Parse, clauses: Sequence[range]
) -> list[tuple[int, int]] | None:
    """Return the span of each token range of `parse`, a rendering of `sentence`, or None if one has none.

    The first span starts where `sentence` does, and the last ends where it does.
    """
    bounds = [[0, len(sentence.text)]]
    if len(clauses) > 1:
        rendered, written = (list(_WORD.finditer(text)) for text in (parse.text, sentence.text))
        rendered_words, written_words = ([word[0].lower() for word in words] for words in (rendered, written))
        matcher = SequenceMatcher(None, rendered_words, written_words, autojunk=False)
        aligned = [
            (rendered[block.a + step].start(), written[block.b + step])
            for block in matcher.get_matching_blocks()
            for step in range(block.size)
        ]
        bounds = []
        for clause in clauses:
            first, last = parse.starts[clause[0]], parse.starts[clause[-1]] + len(parse.words[clause[-1]])
            words = [word for start, word in aligned if first <= start < last]
            if not words:
                return None
            bounds.append([words[0].start(), words[-1].end()])
        bounds[0][0], bounds[-1][1] = 0, len(sentence.text)
    return [(sentence.offsets[start], sentence.offsets[end - 1] + 1) for start, end in bounds]


def locate_phrases(text: str, start: int, end: int, phrases: Iterable[str]) -> tuple[TextSpan, ...]:
    """Return the spans of `phrases` within `text[start:end]`, or else nearest before it. Overlaps merge."""
    found: list[tuple[int, int]] = []
    for phrase in phrases:
        span = _locate_words(text, start, end, _WORD.findall(phrase))
        # A phrase with a resolved pronoun or a joined lead-in is not contiguous in the text.
        pieces = (
            [span] if span else [_locate_words(text, start, end, [word]) for word in _WORD.findall(phrase)]
        )
        found += filter(None, pieces)
    merged: list[tuple[int, int]] = []
    for first, last in sorted(found):
        if merged and not text[merged[-1][1] : first].strip(" "):
            first, last = merged[-1][0], max(last, merged.pop()[1])
        merged.append((first, last))
    return tuple(TextSpan(text[first:last], first, last) for first, last in merged)


def _locate_words(text: str, start: int, end: int, words: Sequence[str]) -> tuple[int, int] | None:
    if not words:
        return None
    pattern = re.compile(
        r"[$£€]?(?<![^\W_])" + r"[\W_]{1,6}".join(map(re.escape, words)) + r"(?![^\W_])%?", re.I
    )
    earlier = list(pattern.finditer(text, max(start - CONTEXT_CHARACTERS, 0), start))
    match = pattern.search(text, start, end) or (earlier[-1] if earlier else None)
    return match.span() if match else None
