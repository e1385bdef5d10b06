"""Common given names, whom they are given to, and the names that only look like a person's."""

from functools import cache

from entails.tables import read_classes

_IMPERSONAL = read_classes("lexicon/impersonal")


def get_gender(name: str) -> str | None:
    """For a given name in lower case: "m", "f", or "x" if it is borne by both. None if it is not known."""
    return _read_genders().get(name)


def is_firm(name: str) -> bool:
    """Whether a name in lower case is a firm's: "morgan stanley", "acme ltd"."""
    return name in _IMPERSONAL["firm"] or _has_ending(name, "firm ending")


def is_impersonal(name: str) -> bool:
    """Whether a name in lower case is surely no person's: a firm's, or "george washington bridge"."""
    return is_firm(name) or _has_ending(name, "other ending")


def _has_ending(name: str, endings: str) -> bool:
    start, _, last = name.rpartition(" ")
    return bool(start) and last in _IMPERSONAL[endings]


@cache
def _read_genders() -> dict[str, str]:
    return {name: label for label, names in read_classes("lexicon/names").items() for name in names}
