"""Numbers in digits or words, and units of measure."""

import math
import re
import unicodedata

from entails.tables import read_table

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {word: value for value, word in enumerate(_SMALL.split())}
WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
UNITS = {
    word: (dimension, float(size))
    for dimension, size, words in read_table("semantics/units")
    for word in words.split(", ")
}
CURRENCY_SIGNS = frozenset(["$", "£", "€", "¥", "us$"])
MAX_SIGNIFICANT_DIGITS = 15
"""A float holds this many digits exactly. A longer number is a word, which matches only itself."""
TOLERANCE = 0.1
"""How far "about" reaches to either side."""

_DIGITS = re.compile(r"[-−–]?(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18})(?:\.[0-9]{1,12})?")
_MIXED_NUMBER = re.compile(r"([0-9]{0,3})([¼-¾⅐-⅞])")
_FRACTION = re.compile(r"([1-9])/([2-9]|1[026])")


def parse_number(norms: list[str], start: int) -> tuple[float, int] | None:
    """The number that starts at a token, and the token after it."""
    word, following = norms[start], _get_word(norms, start + 1)
    if word == "half" and following in ("a", "an") and _is_unit(_get_word(norms, start + 2)):
        return 0.5, start + 2
    if _FRACTION.fullmatch(word):
        return (_parse_fraction(word), start + 1) if _is_unit(following) else None
    if mixed := _MIXED_NUMBER.fullmatch(word):
        return int(mixed[1] or 0) + unicodedata.numeric(mixed[2]), start + 1
    if word.isdecimal() and len(word) < 4 and (part := _parse_fraction(following)):  # "2 1/2"
        return int(word) + part, start + 2
    if _DIGITS.fullmatch(word):
        if len(re.sub(r"\D", "", word).strip("0")) > MAX_SIGNIFICANT_DIGITS:
            return None
        return _parse_number_tail(
            norms, float(word.replace(",", "").replace("−", "-").replace("–", "-")), start + 1
        )
    if word == "a" and following in SCALES:
        return _parse_number_tail(norms, 1.0, start + 1)
    return _parse_number_tail(norms, WORDS[word], start + 1) if word in WORDS else None


def _parse_fraction(word: str) -> float:
    """Return the value of "1/2" or "½", or 0 for any other word."""
    if fraction := _FRACTION.fullmatch(word):
        return int(fraction[1]) / int(fraction[2])
    mixed = _MIXED_NUMBER.fullmatch(word)
    return unicodedata.numeric(word) if mixed and not mixed[1] else 0.0


def _parse_number_tail(norms: list[str], group: float, position: int) -> tuple[float, int]:
    """Read on from a number's first word: "two | hundred and twenty-one thousand"."""
    total = 0.0
    while position < len(norms):
        word, previous = norms[position], norms[position - 1]
        room = 100 if group % 100 == 0 else 10 if group % 10 == 0 and group % 100 >= 20 else 0
        joins = (word == "-" and room == 10) or (word == "and" and previous in SCALES)
        if word in WORDS and WORDS[word] < room and not previous[-1].isdigit():
            group += WORDS[word]
        elif word in SCALES and SCALES[word] < 1000:
            group *= SCALES[word]
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0.0
        elif norms[position : position + 3] == ["and", "a", "half"] and previous not in SCALES:
            group, position = group + 0.5, position + 2
        elif not (joins and _get_word(norms, position + 1) in WORDS):
            break
        position += 1
    return total + group, position


def _get_word(norms: list[str], position: int) -> str:
    return norms[position] if position < len(norms) else ""


def _is_unit(word: str) -> bool:
    return word in UNITS or word.removesuffix("s") in UNITS


def compute_interval(
    value: float, relation: str, is_integer: bool, upper: float | None = None
) -> tuple[float, float]:
    """The closed range that "more than 5" and the like allow. A count is `whole`."""
    above = math.floor(value) + 1.0 if is_integer else math.nextafter(value, math.inf)
    below = math.ceil(value) - 1.0 if is_integer else math.nextafter(value, -math.inf)
    margin = abs(value) * TOLERANCE
    return {
        "=": (value, value),
        "..": (value, value if upper is None else upper),
        "~": (value - margin, value + margin),
        ">=": (value, math.inf),
        ">": (above, math.inf),
        "<=": (-math.inf, value),
        "<": (-math.inf, below),
    }[relation]
