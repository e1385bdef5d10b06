"""Compares parses with the reference trees of a treebank."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from entails.syntax.labels import SUBJECTS, Dependency
from entails.syntax.parse import Parse
from entails.syntax.parser import parse_sentences
from entails.training.parser.treebank import LabelledSentence

_CORE_LABELS = SUBJECTS | {Dependency.DOBJ, Dependency.ATTR}


class Agreement(NamedTuple):
    correct_arc_count: int
    """Tokens with the reference's head and label, punctuation excluded."""
    arc_count: int
    has_correct_core: bool
    """The root, and the root's subject and object, are those of the reference."""


def compare_trees(parse: Parse, reference: LabelledSentence) -> Agreement:
    """Align tokens by their end offsets. A token that `parse` merged with the next counts as an error."""
    reference_ends = [0]
    for word in reference.words:
        reference_ends.append(reference.text.find(word, reference_ends[-1]) + len(word))
    ends = [start + len(word) for start, word in zip(parse.starts, parse.words, strict=True)]
    expected = _collect_arcs(reference_ends[1:], reference.heads, reference.deps)
    actual = _collect_arcs(ends, parse.heads, parse.deps)
    return Agreement(len(expected & actual), len(expected), _select_core(expected) == _select_core(actual))


def _collect_arcs(
    ends: Sequence[int], heads: Sequence[int], labels: Sequence[str]
) -> set[tuple[int, int, str]]:
    arcs = zip(ends, heads, labels, strict=True)
    return {(end, ends[head], label) for end, head, label in arcs if label != Dependency.PUNCT}


def _select_core(arcs: set[tuple[int, int, str]]) -> set[tuple[int, int, str]]:
    roots = {end for end, _, label in arcs if label == Dependency.ROOT}
    return {arc for arc in arcs if arc[0] in roots or (arc[1] in roots and arc[2] in _CORE_LABELS)}


def list_misparsed_generics(path: Path) -> tuple[list[str], int]:
    """Return the misparsed lines of `path`, and its sentence count.

    Each line is a present-tense sentence with an asterisk before its subject, its verb and any object.
    """
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]
    parses = parse_sentences([line.replace("*", "") for line in lines])
    misparsed = [
        line
        for line, parse in zip(lines, parses, strict=True)
        if _get_main_clause_words(parse) != [word.strip("*.,") for word in line.split() if word[0] == "*"]
    ]
    return misparsed, len(lines)


def _get_main_clause_words(parse: Parse) -> list[str]:
    subjects, objects = (
        [parse.words[child] for child in parse.children[parse.root] if parse.deps[child] == label]
        for label in (Dependency.NSUBJ, Dependency.DOBJ)
    )
    verbs = [parse.words[parse.root]] if parse.tags[parse.root] in ("VBZ", "VBP") else []
    return [*subjects, *verbs, *objects]
