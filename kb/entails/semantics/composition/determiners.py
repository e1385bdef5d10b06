"""Determiners, matched left to right on tokens because parsers attach them inconsistently."""

from typing import NamedTuple

from msgspec.structs import replace

from entails.logic.fact import JUNCTIONS, OBJECT, Node
from entails.semantics.composition.names import PRONOUNS
from entails.semantics.composition.numbers import CURRENCY_SIGNS, WORDS, parse_number
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import Dependency
from entails.tables import read_table

_PATTERNS = {
    tuple(words.split()): (operator, relation)
    for operator, relation, spellings in read_table("semantics/determiners")
    for words in spellings.split(", ")
}
_PREFIXES = {pattern[:length] for pattern in _PATTERNS for length in range(1, len(pattern) + 1)}
# Words that a parser may hang on the verb although they open the noun phrase after them.
_DETACHABLE_WORDS = frozenset(
    ["at", "more", "less", "fewer", "no", "not", "only", "exactly", "almost", "nearly", "up", "very"]
)
_FIRST_WORDS = frozenset([*(pattern[0] for pattern in _PATTERNS), *WORDS, "half"])
_MAX_DETACHED_DISTANCE = 3
"""How many tokens before its phrase a stray may stand."""


class Determiner(NamedTuple):
    operator: str
    """As the table spells it."""
    relation: str
    value: float | None
    currency: str
    first: int
    end: int
    """The token after it."""
    upper: float | None = None
    """The second number of "5 to 10"."""


def is_negative(spelling: str) -> bool:
    """Whether a determiner or a pronoun denies its clause: "no", "at most 3", "nobody"."""
    words = spelling.removesuffix(" of the").split()
    determiner = _match_longest_pattern(words, 0, len(words))
    operator = determiner.operator if determiner else PRONOUNS.get(spelling, ("",))[0]
    return operator.startswith("!")


def find_determiner(state: CompositionState, head: int) -> Determiner | None:
    first = state.get_first_token(head)
    while first < head and (first in state.consumed or _is_skipped(state, first)):
        first += 1
    for start in range(max(0, first - _MAX_DETACHED_DISTANCE), first):
        determiner = _match_longest_pattern(state.norms, start, head) if _is_detached(state, start) else None
        if determiner and determiner.end >= first + (state.deps[start] != Dependency.INTJ):
            return determiner
    if state.norms[first] == "little" and first < head and state.tags[head] == "NN":
        return Determiner("!plenty", "-", None, "", first, first + 1)  # "Little water", not "little dogs".
    determiner = _match_longest_pattern(state.norms, first, head)
    if (
        determiner
        and state.norms[first : determiner.end] == ["a", "single"]
        and not _is_under_negation(state, head)
    ):
        return determiner._replace(end=first + 1)  # It means "just one", and so is a modifier.
    return determiner


def _is_skipped(state: CompositionState, token: int) -> bool:
    """Whether a token before a determiner leaves it as it is: "either a cat", "now a museum"."""
    return state.deps[token] in (Dependency.PUNCT, Dependency.PRECONJ) or state.norms[token] in (
        "now",
        "also",
        "still",
    )


def _is_under_negation(state: CompositionState, head: int) -> bool:
    """Whether an object follows a negation: "did not eat a single apple"."""
    return state.deps[head] != Dependency.ATTR and not GRAMMAR["denial"].isdisjoint(state.norms[:head])


def _is_detached(state: CompositionState, token: int) -> bool:
    if state.norms[token] not in _DETACHABLE_WORDS or token in state.consumed:
        return False
    # After a verb, "not" is the verb's own.
    return state.norms[token] != "not" or token == 0 or state.tags[token - 1][0] not in "VM"


def _match_longest_pattern(norms: list[str], start: int, head: int) -> Determiner | None:
    """The longest run of words from `start` that is a pattern of the table."""
    word = norms[start] if start < len(norms) else ""
    if word.isalpha() and word not in _FIRST_WORDS:  # Most phrases open with a noun or an adjective.
        return None
    best = None
    pattern: tuple[str, ...] = ()
    values: list[float] = []
    position, currency = start, ""
    while position < len(norms):
        word = norms[position]
        if word in CURRENCY_SIGNS and currency in ("", word):
            currency, position = word, position + 1
            continue
        literal = (*pattern, word) in _PREFIXES
        # In "gave 5 to 10 children" the second number is another noun's.
        may_count = (*pattern, "#") in _PREFIXES and (not values or position <= head)
        number = parse_number(norms, position) if may_count else None
        opens_number = word in ("one", "a") and not pattern and norms[position + 1 : position + 2] != ["or"]
        if number and (not literal or opens_number or (values and word == "one")):
            pattern, position = (*pattern, "#"), number[1]
            values.append(number[0])
        elif literal:
            pattern, position = (*pattern, word), position + 1
        else:
            break
        if pattern in _PATTERNS and _is_plain_range(values):
            value, upper, *_ = [*values, None, None]
            best = Determiner(*_PATTERNS[pattern], value, currency, start, position, upper)
    return best


def _is_plain_range(values: list[float]) -> bool:
    """Whether two numbers rise, and the second's scale is not the first's too, as in "5 to 10 million"."""
    return len(values) < 2 or values[0] < values[1] < max(values[0], 1) * 1000


def make_count_exact(argument: Node) -> Node:
    """Return `argument` with an exact count, as that of what a thing has, or of what there is."""
    partitive = argument.determiner.endswith(" of the")  # "has one of the highest rates"
    if argument.operator == "number" and argument.role in (OBJECT, "of") and not partitive:
        return replace(argument, operator="exactly")
    if argument.kind in JUNCTIONS:
        parts = [make_count_exact(replace(part, role=argument.role)) for part in argument.children]
        return replace(argument, children=tuple(parts))
    return argument
