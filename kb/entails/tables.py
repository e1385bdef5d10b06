"""The loader for every word-class table. The tables are tab-separated files in `lexicon/data/tables`."""

from importlib.resources import files
from itertools import product


def read_table(name: str) -> list[list[str]]:
    """Return the rows of the table `name`, such as "logic/modals", without comments and blank lines."""
    text = files("entails").joinpath("lexicon/data/tables", f"{name}.tsv").read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines() if line and not line.startswith("#")]


def read_classes(name: str) -> dict[str, frozenset[str]]:
    """Read a table whose rows are a class and its comma-separated members. A class may have several rows."""
    classes: dict[str, frozenset[str]] = {}
    for label, members in read_table(name):
        classes[label] = classes.get(label, frozenset()) | {member.strip() for member in members.split(",")}
    return classes


def read_pairs(name: str) -> frozenset[tuple[str, str]]:
    """Read a relation. A row is two comma-separated lists with ">" between them, or "<>" if symmetric."""
    pairs: set[tuple[str, str]] = set()
    for left, direction, right in read_table(name):
        firsts, seconds = left.split(", "), right.split(", ")
        pairs.update(product(firsts, seconds), product(seconds, firsts) if direction == "<>" else ())
    return frozenset(pairs)
