"""Dates and times of day as closed ranges. A day is the number YYYYMMDD; a time is minutes from midnight."""

import calendar
import math
import re
from typing import NamedTuple

from msgspec.structs import replace

from entails.logic.fact import Node, NodeType, Role
from entails.semantics.composition.state import CompositionState
from entails.syntax.labels import Dependency

DATE, DAY_OF_THE_YEAR, TIME_OF_DAY = "date", "day of the year", "time of day"

_MONTHS = "january february march april may june july august september october november december"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
MONTHS = {month: number for number, month in enumerate(_MONTHS.split(), 1)}
MONTHS |= {month[:3] + stop: number for month, number in MONTHS.items() for stop in ("", ".")}
MONTHS |= {"sept": 9, "sept.": 9}
_CENTURIES = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}
_ERAS = {"bc": -1, "bce": -1, "ad": 1, "ce": 1}
_HOURS = {"noon": 12 * 60, "midday": 12 * 60}
_RELATIONS = dict.fromkeys(["in", "on", "at", "during", "between"], "=")
_RELATIONS |= {"before": "<", "after": ">", "by": "<="}
_RANGE_SEPARATORS = ("to", "until", "through", "-", "–")
_IGNORED_WORDS = frozenset([",", "the", "of", "year"])
_TIME_CUES = frozenset([*MONTHS, *_HOURS, "century"])
_MAX_TOKEN_COUNT = 14
"""In tokens."""
_LEAP_YEAR = 2000
_FIRST_DAY, _LAST_DAY = 100, 1299
"""The bounds of a day of the year, as MMDD. A month is MM00 to MM99."""
_YEAR_SCALE = 10_000
_MIN_LIFE_SPAN = 18 * _YEAR_SCALE
"""A shorter span after a name is more likely a term of office."""

_DAY = re.compile(r"([0-9]{1,2})(?:st|nd|rd|th)?")
_DASH = re.compile(r"\s*[–—-]\s*")
_YEAR = re.compile(r"[12][0-9]{3}")
_DECADE = re.compile(r"([12][0-9][1-9]0)s")
_ISO_DATE = re.compile(r"([12][0-9]{3})-([01][0-9])-([0-3][0-9])")
_CLOCK = re.compile(r"([01]?[0-9]|2[0-3])(?::([0-5][0-9]))?(?:([ap])\.?m\.?)?")


class _TimeRange(NamedTuple):
    unit: str
    low: float
    high: float


def parse_date(state: CompositionState, head: int, relation: str = "=") -> Node | None:
    """Return the date or time of the subtree at `head`, or the range that has `relation` to it."""
    tokens = _get_time_tokens(state, head)
    span = _parse_time_range([state.norms[member] for member in tokens])
    return span and _build_time_node(state, tokens, head, span, relation)


def parse_time_phrase(state: CompositionState, preposition: int, end: int | None = None) -> Node | None:
    """Return the time of a prepositional phrase: "in May 1990", "before noon", "from 1988 to 1992".

    Tokens from index `end` on are excluded.
    """
    word = state.norms[preposition]
    if word != "from" and word not in _RELATIONS:
        return None
    tokens = [token for token in _get_time_tokens(state, preposition) if end is None or token < end]
    if tokens[:1] != [preposition]:
        return None
    tokens = tokens[1:]
    words = [state.norms[member] for member in tokens]
    head = next((m for m in tokens if state.parse.heads[m] == preposition), preposition)
    if word == "from":
        return _parse_period(state, preposition, tokens, head)
    span = _parse_range(words, ("and",)) if word == "between" else _parse_time_range(words)
    if span is None or not _is_year_context(state, preposition, span, words):
        return None
    return _build_time_node(state, tokens, head, span, _RELATIONS[word], word)


def parse_life_span(state: CompositionState, token: int) -> list[Node]:
    """The two dates of "(1821–1889)" or "(3 May 1821 – 9 June 1889)", if they lie a lifetime apart."""
    tokens = state.parse.get_subtree(token)
    written = _DASH.split(state.get_text(tokens[0], tokens[-1]).strip("() "))
    spans = [_parse_calendar_date(text.lower().replace(",", "").split()) for text in written]
    if len(spans) != 2 or not (spans[0] and spans[1]) or spans[1].low - spans[0].low < _MIN_LIFE_SPAN:
        return []
    start = state.parse.starts[token]
    return [
        Node(
            NodeType.AMOUNT,
            DATE,
            Role.TIME,
            text,
            start,
            operator="some",
            determiner="on" if span.low == span.high else "in",
            amount=(span.low, span.high),
        )
        for text, span in zip(written, spans, strict=True)
        if span and span.unit == DATE
    ]


def quantify_period(period: Node) -> list[Node]:
    """Return universals over the times in a period such as "from 1988 to 1992": two if it spans New Year."""
    if period.kind != NodeType.NAME or period.form not in (DATE, DAY_OF_THE_YEAR, TIME_OF_DAY):
        return []
    low, high = map(float, period.lemma.split(" to "))
    ranges = [(low, high)] if low <= high else [(low, _LAST_DAY), (_FIRST_DAY, high)]
    time = Node(
        NodeType.AMOUNT, period.form, Role.TIME, period.text, period.start, operator="some", dual=True
    )
    return [replace(time, amount=amount) for amount in ranges]


def _get_time_tokens(state: CompositionState, head: int) -> list[int]:
    """Return the content tokens of the subtree at `head`, or [] if it cannot be a time."""
    subtree, norms = state.parse.get_subtree(head), state.norms
    if len(subtree) > _MAX_TOKEN_COUNT or not any(
        norms[t][0].isdigit() or norms[t] in _TIME_CUES for t in subtree
    ):
        return []
    return [token for token in subtree if norms[token] not in _IGNORED_WORDS]


def _is_year_context(state: CompositionState, preposition: int, span: _TimeRange, words: list[str]) -> bool:
    """Return False if a bare number is not a year here: "stood at 1500", "rose by 1500"."""
    word, verb = state.norms[preposition], state.parse.heads[preposition]
    if span.unit != DATE or not all(map(_YEAR.fullmatch, words[::2])) or len(words) == 2:
        return True
    deadline = preposition == 0 or state.find_child(verb, Dependency.AUXPASS) is not None
    return word != "at" and (word != "by" or deadline)


def _parse_period(state: CompositionState, preposition: int, tokens: list[int], head: int) -> Node | None:
    """Return a period as a named entity, which matches neither a longer nor a shorter one."""
    separator, heads = tokens[-1] + 1 if tokens else 0, state.parse.heads
    beside = (
        state.get_norm(separator) in _RANGE_SEPARATORS and heads[separator] == heads[preposition]
    )  # "To" may hang on the verb.
    tokens = tokens + _get_time_tokens(state, separator) if beside else tokens
    span = _parse_range([state.norms[member] for member in tokens], _RANGE_SEPARATORS, allow_wrap=True)
    if span is None:
        return None
    state.consumed.update([separator] if beside else [])
    text, start = state.get_text(preposition, tokens[-1]), state.parse.starts[head]
    return Node(
        NodeType.NAME,
        f"{span.low:.0f} to {span.high:.0f}",
        Role.TIME,
        text,
        start,
        form=span.unit,
        operator="name",
    )


def _build_time_node(
    state: CompositionState,
    tokens: list[int],
    head: int,
    span: _TimeRange,
    relation: str,
    preposition: str = "",
) -> Node | None:
    if relation != "=" and span.unit == DAY_OF_THE_YEAR:
        return None
    allowed = {
        "=": (span.low, span.high),
        "<": (-math.inf, span.low - 1),
        "<=": (-math.inf, span.high),
        ">": (span.high + 1, math.inf),
    }[relation]
    first = tokens[0] - (state.get_norm(tokens[0] - 1) == "the")
    text, start = state.get_text(first, tokens[-1]), state.parse.starts[head]
    role = "time" if preposition else ""
    return Node(
        NodeType.AMOUNT, span.unit, role, text, start, operator="some", determiner=preposition, amount=allowed
    )


def _parse_range(
    words: list[str], separators: tuple[str, ...], *, allow_wrap: bool = False
) -> _TimeRange | None:
    cut = next((position for position, word in enumerate(words) if word in separators), 0)
    first, last = _parse_time_range(words[:cut]), _parse_time_range(words[cut + 1 :])
    if not (first and last) or first.unit != last.unit:
        return None
    wraps = allow_wrap and first.unit == DAY_OF_THE_YEAR and last.high < first.low  # November to February
    return first._replace(high=last.high) if first.low < last.low or wraps else None


def _parse_time_range(words: list[str]) -> _TimeRange | None:
    return (_parse_years(words) or _parse_calendar_date(words) or _parse_clock_time(words)) if words else None


def _parse_years(words: list[str]) -> _TimeRange | None:
    """A decade, a century, or a year with its era."""
    eras = [_ERAS[bare] for word in words if (bare := word.replace(".", "")) in _ERAS]
    rest = [word for word in words if word.replace(".", "") not in _ERAS]
    if len(rest) == 1 and (decade := _DECADE.fullmatch(rest[0])):
        first, last = int(decade[1]), int(decade[1]) + 9
    elif len(rest) == 1 and eras and rest[0].isdecimal() and len(rest[0]) < 6:
        first = last = int(rest[0])
    elif rest[1:] == ["century"] and (number := _parse_ordinal(rest[0])):
        first, last = number * 100 - 100, number * 100  # People differ on where a century ends.
    else:
        return None
    if eras == [-1]:
        first, last = -last, -first
    return _TimeRange(DATE, first * _YEAR_SCALE, (last + 1) * _YEAR_SCALE - 1)


def _parse_ordinal(word: str) -> int:
    digits = _DAY.fullmatch(word)
    return int(digits[1]) if digits and not word.isdigit() else _CENTURIES.get(word, 0)


def _parse_calendar_date(words: list[str]) -> _TimeRange | None:
    """A day, a month or a year of the calendar."""
    if iso := _ISO_DATE.fullmatch("".join(words)):
        day = int("".join(iso.groups()))
        return _TimeRange(DATE, day, day) if _is_valid_day(*map(int, iso.groups())) else None
    years = [int(word) for word in words if _YEAR.fullmatch(word)]
    months = [MONTHS[word] for word in words if word in MONTHS]
    days = [int(found[1]) for word in words if (found := _DAY.fullmatch(word))]
    counts = len(years), len(months), len(days)
    if sum(counts) != len(words) or max(counts) != 1 or (days and not months):
        return None
    if days and not _is_valid_day(sum(years) or _LEAP_YEAR, months[0], days[0]):
        return None
    low = sum(years) * _YEAR_SCALE + sum(months) * 100 + sum(days)
    return _TimeRange(DATE if years else DAY_OF_THE_YEAR, low, low + (0 if days else 99 if months else 9_999))


def _is_valid_day(year: int, month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]


def _parse_clock_time(words: list[str]) -> _TimeRange | None:
    text = "".join(words)
    if text in _HOURS:
        return _TimeRange(TIME_OF_DAY, _HOURS[text], _HOURS[text])
    clock = _CLOCK.fullmatch(text)
    if clock is None:
        return None
    hour, minute, half = int(clock[1]), clock[2], clock[3]
    if half:
        hour = hour % 12 + 12 * (half == "p")
    elif minute is None or (hour <= 12 and text[0] != "0"):
        return None  # "At 5:30" may be either.
    minutes = hour * 60 + int(minute or 0)
    return _TimeRange(TIME_OF_DAY, minutes, minutes)
