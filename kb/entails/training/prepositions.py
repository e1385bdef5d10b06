"""Estimates which prepositions a verb governs: `python -m entails.training.prepositions TREES_FILE`.

A verb governs a preposition that follows it in a large share of its occurrences in one frame, transitive or
intransitive. `split` never deletes such a phrase.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from entails.lexicon.morphology import lemmatize
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse
from entails.tasks.splitting.parse_error_filters import describe_verb_frame
from entails.training.parser.treebank import read_treebank

MIN_COUNT = 3
MIN_SHARE = 0.3
_ADJUNCT_PREPOSITIONS = frozenset(("in", "at", "by", "during", "after", "before"))
_HEADER = "# The prepositions that a verb governs in a frame. Written by entails.training.prepositions.\n"


def read_trees(path: Path) -> Iterable[Parse]:
    for tree in read_treebank(path):
        norms = [word.lower() for word in tree.words]
        lemmas = list(map(lemmatize, norms, tree.tags, strict=True))
        yield Parse(
            tree.text,
            tree.words,
            norms,
            lemmas,
            tree.tags,
            tree.heads,
            tree.deps,
            [],
            tree.deps.index("ROOT"),
        )


def estimate_governed_prepositions(parses: Iterable[Parse]) -> dict[str, list[str]]:
    """Return, for each preposition, the verb frames that govern it."""
    frame_counts: Counter[str] = Counter()
    pair_counts: Counter[tuple[str, str]] = Counter()
    for parse in parses:
        for verb in (token for token, tag in enumerate(parse.tags) if tag.startswith("VB")):
            frame = describe_verb_frame(parse, verb)
            frame_counts[frame] += 1
            following = [c for c in parse.children[verb] if c > verb and parse.deps[c] == Dependency.PREP]
            pair_counts.update({(frame, parse.norms[child]) for child in following})
    frames = defaultdict(list)
    for (frame, preposition), count in sorted(pair_counts.items()):
        if (
            count >= max(MIN_COUNT, MIN_SHARE * frame_counts[frame])
            and preposition not in _ADJUNCT_PREPOSITIONS
        ):
            frames[preposition].append(frame)
    return dict(sorted(frames.items()))


def main() -> None:
    default_path = files("entails") / "lexicon/data/tables/tasks/governed_prepositions.tsv"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees_file", type=Path)
    parser.add_argument("--output-file", type=Path, default=Path(str(default_path)))
    options = parser.parse_args()
    if not options.trees_file.is_file():
        parser.error(f"trees_file {options.trees_file} is not a file")
    governed = estimate_governed_prepositions(read_trees(options.trees_file))
    rows = (f"{preposition}\t{', '.join(frames)}\n" for preposition, frames in governed.items())
    options.output_file.write_text(_HEADER + "".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
