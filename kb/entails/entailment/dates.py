"""Calendar dates of a claim and of its premises, found from the tokens alone and compared exactly."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from entails.semantics.composition.dates import MONTHS
from entails.syntax.parse import Parse

_DAY = re.compile(r"([0-3]?[0-9])(?:st|nd|rd|th)?")
_YEAR = re.compile(r"[0-9]{3,4}")


class Date(NamedTuple):
    """A month with a day, a year or both. A missing part is 0."""

    year: int
    month: int
    day: int
    tokens: range

    def get_bounds(self, other: Date) -> tuple[int, int]:
        """Return the first and the last day as YYYYMMDD, without the year unless `other` has one too."""
        start = 10_000 * self.year * bool(other.year) + 100 * self.month
        return start + (self.day or 1), start + (self.day or 31)


def extract_dates(parse: Parse) -> list[Date]:
    dates, norms = [], parse.norms
    for index, norm in enumerate(norms):
        if norm not in MONTHS or not parse.words[index][0].isupper():
            continue
        start, end, day, year = index, index + 1, 0, 0
        before = index - 1 - (norms[index - 1] == "of")
        if before >= 0 and (match := _DAY.fullmatch(norms[before])):
            start, day = before, int(match[1])
        elif match := _DAY.fullmatch(_get_norm(norms, end)):
            end, day = end + 1, int(match[1])
        position = end + (_get_norm(norms, end) in (",", "of"))
        if _YEAR.fullmatch(_get_norm(norms, position)):
            end, year = position + 1, int(norms[position])
        if day or year:
            dates.append(Date(year, MONTHS[norm], day, range(start, end)))
    return dates


def _get_norm(norms: Sequence[str], index: int) -> str:
    return norms[index] if index < len(norms) else ""
