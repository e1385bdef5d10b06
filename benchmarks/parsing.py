"""The parser's agreement with a treebank, its accuracy on short generics, and the quality of its confidence.

    python benchmarks/parsing.py DATA [--partition dev] [--ablate]

The treebank is DATA/language/silver-trees.jsonl.gz, partitioned as in training. Punctuation is not scored.
A tree's core is its root, with the root's subject and object.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from entails.syntax.correction.names import retag_names
from entails.syntax.correction.rules import RULES_BY_LABEL, apply_rules
from entails.syntax.grammar import load_grammar
from entails.syntax.normalization import normalize_sentence
from entails.syntax.parse import Parse
from entails.syntax.parser import parse_sentences
from entails.syntax.parser_input import predict_parses
from entails.syntax.reranking import select_parses
from entails.training.parser.evaluation import compare_trees, list_misparsed_generics
from entails.training.parser.treebank import LabelledSentence, get_partition, read_treebank
from tables import print_header, print_row

GENERICS_PATH = Path(__file__).parent / "data" / "generics.txt"


def format_percent(count: int, total: int) -> str:
    return f"{100 * count / total:.1f}" if total else "-"


def print_agreement(parses: Sequence[Parse], references: Sequence[LabelledSentence]) -> None:
    print_header("genre", "sentences", "labelled attachment", "whole trees", "correct core", "doubtful")
    for genre in sorted({reference.genre for reference in references}):
        pairs = [pair for pair in zip(parses, references, strict=True) if pair[1].genre == genre]
        results = [compare_trees(*pair) for pair in pairs]
        correct_arc_count, arc_count, correct_core_count = map(sum, zip(*results, strict=True))
        print_row(
            genre,
            len(pairs),
            format_percent(correct_arc_count, arc_count),
            format_percent(sum(row.correct_arc_count == row.arc_count for row in results), len(pairs)),
            format_percent(correct_core_count, len(pairs)),
            format_percent(sum(parse.is_doubtful for parse, _ in pairs), len(pairs)),
        )


def print_confidence(parses: Sequence[Parse], references: Sequence[LabelledSentence]) -> None:
    outcomes = [
        (parse, not compare_trees(parse, reference).has_correct_core)
        for parse, reference in zip(parses, references, strict=True)
    ]
    outcomes.sort(key=lambda outcome: outcome[0].confidence)
    total_error_count = sum(is_wrong for _, is_wrong in outcomes)
    print_header("parses", "count", "mean confidence", "correct core", "share of all wrong cores")
    for name, subset in {
        "all": outcomes,
        "least confident fifth": outcomes[: len(outcomes) // 5],
        "doubtful": [outcome for outcome in outcomes if outcome[0].is_doubtful],
        "with an unseen rule": [outcome for outcome in outcomes if outcome[0].unseen_rules],
    }.items():
        error_count = sum(is_wrong for _, is_wrong in subset)
        print_row(
            name,
            len(subset),
            format_percent(round(sum(parse.confidence for parse, _ in subset)), len(subset)),
            format_percent(len(subset) - error_count, len(subset)),
            format_percent(error_count, total_error_count),
        )


def count_correct(parse: Parse, reference: LabelledSentence) -> tuple[int, int, int]:
    """Return the numbers of correct arcs, cores and tags. Tags count only if the tokens are the same."""
    result = compare_trees(parse, reference)
    tag_pairs = zip(parse.tags, reference.tags, strict=True) if parse.words == reference.words else ()
    return result.correct_arc_count, result.has_correct_core, sum(left == right for left, right in tag_pairs)


def print_gain(
    name: str, before: Sequence[Parse], after: Sequence[Parse], references: Sequence[LabelledSentence]
) -> None:
    changed = [row for row in zip(before, after, references, strict=True) if row[0] != row[1]]
    gains = [0, 0, 0]
    for old, new, reference in changed:
        counts = zip(gains, count_correct(new, reference), count_correct(old, reference), strict=True)
        gains = [gain + new_count - old_count for gain, new_count, old_count in counts]
    print_row(name, len(changed), *(f"{gain:+}" for gain in gains))


def correct_copy(parse: Parse, correct: Callable[[Parse], None]) -> Parse:
    copy = replace(parse, tags=list(parse.tags), heads=list(parse.heads), deps=list(parse.deps))
    correct(copy)
    return copy


def print_ablation(references: Sequence[LabelledSentence]) -> None:
    inputs = [normalize_sentence(reference.text) for reference in references]
    parses = [candidate.prediction.parse for candidate in select_parses(inputs, load_grammar())]
    print_header("step", "changed parses", "arcs", "cores", "tags")
    print_gain("reranking", [prediction.parse for prediction in predict_parses(inputs)], parses, references)
    for rule in dict.fromkeys(rule for rules in RULES_BY_LABEL.values() for rule in rules):
        selected = {label: [rule] for label, rules in RULES_BY_LABEL.items() if rule in rules}
        corrected = [correct_copy(parse, partial(apply_rules, rules_by_label=selected)) for parse in parses]
        print_gain(rule.__name__, parses, corrected, references)
    corrected = [
        correct_copy(parse, partial(retag_names, is_cased=source.is_cased))
        for parse, source in zip(parses, inputs, strict=True)
    ]
    print_gain(retag_names.__name__, parses, corrected, references)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("data", type=Path, help="the directory of data sets")
    options.add_argument("--partition", choices=("dev", "test"), default="test")
    options.add_argument("--ablate", action="store_true", help="also measure each correction by itself")
    arguments = options.parse_args()
    treebank = read_treebank(arguments.data / "language" / "silver-trees.jsonl.gz")
    references = [sentence for sentence in treebank if get_partition(sentence) == arguments.partition]
    parses = parse_sentences([reference.text for reference in references])
    print_agreement(parses, references)
    print_confidence(parses, references)
    misparsed, generic_count = list_misparsed_generics(GENERICS_PATH)
    print(f"\nGenerics with correct verb and roles: {generic_count - len(misparsed)} of {generic_count}")
    if arguments.ablate:
        print_ablation(references)


if __name__ == "__main__":
    main()
