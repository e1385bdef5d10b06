"""`entails train --grammar`: estimates a grammar from a corpus, and lists rules that it lacks."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

from entails.documents import Document, read_file
from entails.syntax.grammar import Grammar, count_fragments, write_fragment_counts
from entails.syntax.parse import Parse
from entails.syntax.parser import NeuralParser, Parser
from entails.syntax.prose import get_non_prose_reason
from entails_api.errors import InvalidInput
from entails_api.files import expand_paths

_BATCH_SENTENCE_COUNT = 1_000


@dataclass(frozen=True, slots=True)
class MissingRule:
    rule: str
    count: int
    """The number of compared sentences that need the rule."""
    example: str
    """The shortest of those sentences."""


@dataclass(frozen=True, slots=True)
class GrammarReport:
    sentence_count: int
    rule_count: int
    pruned_rule_count: int
    compared_sentence_count: int
    missing_rules: list[MissingRule]
    """In descending order of count."""


def train_grammar(
    corpus_paths: Sequence[Path],
    output_path: Path,
    compare_paths: Sequence[Path] = (),
    parser: Parser | None = None,
) -> GrammarReport:
    """Write the grammar of the files at `corpus_paths` to `output_path`, and check it on `compare_paths`."""
    parser = parser or NeuralParser()
    corpus_files = expand_paths(corpus_paths)
    compare_files = expand_paths(compare_paths) if compare_paths else []
    if output_path.is_dir() or not os.access(output_path.parent, os.W_OK):
        raise InvalidInput(
            f"cannot write the grammar to {output_path}: expected a file in a writable directory"
        )
    if output_path.exists() and any(map(output_path.samefile, corpus_files + compare_files)):
        raise InvalidInput(f"cannot write the grammar to {output_path}: it is one of the input files")

    counts, sentence_count = count_fragments([]), 0
    for parse in _parse_files(corpus_files, parser):
        counts.update(count_fragments([parse]))
        sentence_count += 1
    if not sentence_count:
        raise InvalidInput(f"no English sentence in {', '.join(map(str, corpus_paths))}")
    grammar = Grammar(counts)
    write_fragment_counts(counts, output_path)

    missing_counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    compared_count = 0
    for parse in _parse_files(compare_files, parser):
        compared_count += 1
        for rule in sorted({score.unseen_rule for score in grammar.score_tree(parse)} - {""}):
            missing_counts[rule] += 1
            examples[rule] = min(examples.get(rule, parse.text), parse.text, key=len)
    missing_rules = [MissingRule(rule, count, examples[rule]) for rule, count in missing_counts.most_common()]
    return GrammarReport(
        sentence_count, grammar.rule_count, grammar.pruned_rule_count, compared_count, missing_rules
    )


def _parse_files(files: Sequence[Path], parser: Parser) -> Iterator[Parse]:
    """Yield the parses of the English sentences in `files`."""
    documents = (item for file in files for item in read_file(file) if isinstance(item, Document))
    texts = (sentence.text for document in documents for sentence in document.sentences)
    for batch in batched(texts, _BATCH_SENTENCE_COUNT, strict=False):
        yield from (parse for parse in parser.parse_sentences(batch) if not get_non_prose_reason(parse))
