"""Exact comparison of the numbers, years and amounts of a claim with those of its premises."""

import math
import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from entails.entailment.dates import Date, extract_dates
from entails.evidence.words import extract_content_words
from entails.semantics.composition.numbers import CURRENCY_SIGNS, TOLERANCE, compute_interval, parse_number
from entails.syntax.parse import Parse
from entails.tables import read_table

_COMPARATORS = {
    tuple(phrase.split()): relation
    for relation, phrases in read_table("entailment/comparators")
    for phrase in phrases.split(", ")
}
_ORDINALS, _MULTIPLES = (
    {word: value for value, word in enumerate(members.split(", "), 1)}
    for name, members in read_table("entailment/cues")
    if name in ("ordinal", "multiple")
)
_SUFFIX_RELATIONS = {("or", "more"): ">=", ("or", "older"): ">=", ("or", "less"): "<=", ("or", "fewer"): "<="}
_UNIT_ALIASES = {"percent": "%", "dollar": "$", "us$": "$", "usd": "$", "euro": "€"}
_DIGIT_RUN = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|^\.\d+")
_SCALE_SUFFIXES = {"k": 1e3, "million": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9}
_SCALED_NUMBER = re.compile(rf"(\d[\d,]{{0,20}}(?:\.\d+)?)({'|'.join(_SCALE_SUFFIXES)})")
_DATE_RELATIONS = {"by": "<=", "until": "<=", "since": ">="}
_BOUNDS = frozenset([">", ">=", "<", "<="])
_MAX_LOG_RATIO = math.log(4)
"""A value further from a bound than this is unlikely to be what the bound refers to."""
_MISPLACEMENT_MARGIN = 0.6
_DECADE = re.compile(r"(\d{1,3})0'?s")
_YEARS = range(1000, 2200)
_CONTEXT_WIDTH = 4
_PRONOUN_TAGS = frozenset(["NN", "NNS", "PRP"])


class Comparison(StrEnum):
    """How a quantity of the claim stands to the premises."""

    EQUAL = "equal"
    SATISFIED = "satisfied"
    """The premise's value lies within the claim's range."""
    MISPLACED = "misplaced"
    """The value occurs in the premises, but a different one has the claim's context."""
    OVERLAPPING = "overlapping"
    NEAR = "near"
    VIOLATED = "violated"
    ABSENT = "absent"


_CONSISTENT = (Comparison.EQUAL, Comparison.SATISFIED)


class Quantity(NamedTuple):
    value: float
    relation: str
    interval: tuple[float, float]
    unit: str
    is_year: bool
    has_digits: bool
    context: dict[str, float]
    """The lemmas near the number, weighted by their distance."""
    tokens: range
    """The number with its comparator."""
    date: Date | None = None
    """If set, `value` is its year or 0."""


def extract_quantities(parse: Parse) -> list[Quantity]:
    dates = {date.tokens.start: date for date in extract_dates(parse)}
    quantities, index = [], 0
    while index < len(parse.norms):
        date = dates.get(index)
        values, end = ([float(date.year)], date.tokens.stop) if date else _read_values(parse, index)
        quantities += [_build_quantity(parse, value, index, end, date) for value in values]
        index = end
    return quantities


def _read_values(parse: Parse, index: int) -> tuple[list[float], int]:
    """Return the numbers that start at token `index`, and the index of the next token."""
    word = parse.norms[index]
    if word == "one" and (parse.tags[index] in _PRONOUN_TAGS or parse.norms[index + 1 : index + 2] == ["of"]):
        return [], index + 1
    if number := parse_number(parse.norms, index):
        return [float(number[0])], number[1]
    if value := _ORDINALS.get(word) or (word != "once" and _MULTIPLES.get(word)):
        return [float(value)], index + 1
    if word == "once" and parse.norms[index + 1 : index + 2] in (["a"], ["per"], ["every"]):
        return [1.0], index + 1
    if match := _SCALED_NUMBER.fullmatch(word):
        return [float(match[1].replace(",", "")) * _SCALE_SUFFIXES[match[2]]], index + 1
    return [float(digits.replace(",", "")) for digits in _DIGIT_RUN.findall(word[:100])], index + 1


def _build_quantity(parse: Parse, value: float, start: int, end: int, date: Date | None) -> Quantity:
    norms, word = parse.norms, parse.norms[start]
    has_sign = start > 0 and norms[start - 1] in CURRENCY_SIGNS
    following = parse.lemmas[end] if end < len(norms) else ""
    unit = norms[start - 1] if has_sign else following
    first = start - has_sign - (start > 0 and norms[start - 1] == "the")
    relation = _SUFFIX_RELATIONS.get((*norms[end : end + 2],), ">=" if following == "+" else "=")  # type: ignore[arg-type]
    for length in (3, 2, 1):
        if first >= length and (found := _COMPARATORS.get(tuple(norms[first - length : first]))):
            relation, first = found, first - length
            break
    is_year = bool(date) or (not has_sign and "," not in word and value.is_integer() and int(value) in _YEARS)
    if has_sign and following == "m":
        value *= 1e6
    if date and relation == "=" and first:
        relation = _DATE_RELATIONS.get(norms[first - 1], "=")
    if norms[first] in ("after", "before", "prior") and not is_year:  # "after 30 days" is a duration.
        relation = "="
    interval = compute_interval(value, "=" if relation == "limit" else relation, False)
    if _DECADE.fullmatch(word) and relation == "=":
        relation, interval = "..", (value, value + (99 if value % 100 == 0 else 9))
    context = {
        lemma: 1 / math.sqrt(first - index if index < first else index - end + 1)
        for index in range(max(0, first - _CONTEXT_WIDTH), min(len(norms), end + _CONTEXT_WIDTH))
        if not first <= index < end
        and (lemma := parse.lemmas[index]).isalpha()
        and extract_content_words(lemma)
    }
    has_digits = bool(date) or any(character.isdigit() for character in word)
    unit = _UNIT_ALIASES.get(unit, unit)
    unit = unit if unit in CURRENCY_SIGNS or unit == "%" or extract_content_words(unit) else ""
    return Quantity(value, relation, interval, unit, is_year, has_digits, context, range(first, end), date)


def compare_quantity(claimed: Quantity, stated: Sequence[Quantity]) -> Comparison:
    """Compare `claimed` with its counterpart: the one of `stated` with the most similar unit and context."""
    scored = [
        (_score_counterpart(claimed, other), _compare_values(claimed, other), other) for other in stated
    ]
    best_score, comparison, _ = max(
        scored, key=lambda entry: entry[0], default=(-1.0, Comparison.ABSENT, None)
    )
    if comparison in _CONSISTENT and (best_score >= 0 or comparison is Comparison.EQUAL):
        return comparison
    for score, other_comparison, other in sorted(scored, key=lambda entry: -entry[0]):
        is_plausible = (
            claimed.is_year == other.is_year and _compute_log_ratio(claimed, other) < _MAX_LOG_RATIO
        )
        if other_comparison is Comparison.EQUAL or (
            other_comparison is Comparison.SATISFIED and is_plausible
        ):
            return other_comparison if best_score < score + _MISPLACEMENT_MARGIN else Comparison.MISPLACED
    return comparison if best_score >= 0 else Comparison.ABSENT


def _compare_values(claimed: Quantity, stated: Quantity) -> Comparison:
    (low, high), (claimed_low, claimed_high) = stated.interval, claimed.interval
    if claimed.date and stated.date:
        low, high = stated.date.get_bounds(claimed.date)
        first, last = claimed.date.get_bounds(stated.date)
        claimed_low, claimed_high = {
            ">": (last + 1, math.inf),
            ">=": (first, math.inf),
            "<": (-math.inf, first - 1),
            "<=": (-math.inf, last),
        }.get(claimed.relation, (first, last))
    elif claimed.date:
        is_other_year = stated.is_year and claimed.value not in (0, stated.value)
        if not (is_other_year and claimed.relation in _BOUNDS):
            return Comparison.VIOLATED if is_other_year else Comparison.ABSENT
    elif stated.date and not (claimed.is_year and stated.value):
        return Comparison.EQUAL if claimed.value == stated.date.day else Comparison.ABSENT
    elif claimed.value == stated.value:
        if claimed.relation not in (">", "<") or claimed.relation == stated.relation:
            return Comparison.EQUAL
        return Comparison.VIOLATED if stated.relation in _BOUNDS else Comparison.OVERLAPPING
    elif stated.relation == "~":
        low = high = stated.value
    if claimed_low <= low and high <= claimed_high:
        return Comparison.EQUAL if claimed.relation == "=" else Comparison.SATISFIED
    if low <= claimed_high and claimed_low <= high:
        return Comparison.OVERLAPPING
    is_rounded = not claimed.is_year and math.isclose(claimed.value, stated.value, rel_tol=TOLERANCE / 2)
    return Comparison.NEAR if is_rounded and claimed.relation == "=" else Comparison.VIOLATED


def _compute_log_ratio(claimed: Quantity, stated: Quantity) -> float:
    if claimed.is_year and stated.is_year:
        return 0.0
    return abs(math.log((abs(claimed.value) + 1) / (abs(stated.value) + 1)))


def _score_counterpart(claimed: Quantity, stated: Quantity) -> float:
    """Return a score that is negative if the two are unlikely to measure the same thing."""
    shared_context = sum(weight * stated.context.get(lemma, 0) for lemma, weight in claimed.context.items())
    same_unit = bool(claimed.unit) and claimed.unit == stated.unit
    distance = 0.4 * min(_compute_log_ratio(claimed, stated), 5) + (claimed.is_year != stated.is_year)
    return 0.5 + shared_context + 1.2 * same_unit + 0.5 * bool(claimed.date and stated.date) - distance
