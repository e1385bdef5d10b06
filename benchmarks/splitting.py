"""Splits sampled sentences of real prose, and asks each clause of its own sentence.

    python benchmarks/splitting.py DATA [--sentences 2000] [--seed 0] [--show 100]

DATA holds `corpora/wikipedia-*.jsonl.gz` and `corpora/biology-textbook/`.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from entails import KnowledgeBase
from entails.documents import read_file
from entails.documents.types import Document
from entails_api.results import Clause

ARTICLE_COUNT = 100
"""From each file."""
MIN_WORD_COUNT = 6
"""Wikipedia's headings end in a full stop too, and are shorter than this."""


def read_declaratives(files: list[Path]) -> Iterator[str]:
    """Yield the sentences that are declarative by form, so that the reader does not select them."""
    for file in files:
        for document in islice(read_file(file), ARTICLE_COUNT):
            for sentence in document.sentences if isinstance(document, Document) else ():
                text = sentence.text
                if text[0].isupper() and text.endswith(".") and len(text.split()) >= MIN_WORD_COUNT:
                    yield text


def sample_sentences(data: Path, count: int, generator: random.Random) -> dict[str, list[str]]:
    corpora = {
        "Wikipedia": sorted((data / "corpora").glob("wikipedia-*.jsonl.gz"))[-1:],
        "textbook": sorted((data / "corpora" / "biology-textbook").glob("*.md")),
    }
    return {name: generator.sample(list(read_declaratives(files)), count) for name, files in corpora.items()}


def measure_corpus(kb: KnowledgeBase, name: str, sentences: list[str]) -> list[Clause]:
    by_sentence = [kb.split(sentence) for sentence in sentences]
    clauses = [clause for own in by_sentence for clause in own]
    proved_count = sum(
        answer.verdict == "true"
        for sentence, own in zip(sentences, by_sentence, strict=True)
        for answer in kb.ask_many([clause.text for clause in own], premises=[sentence], allow_learned=False)
    )
    with_clause = sum(map(bool, by_sentence)) / len(sentences)
    with_triple = sum(any(clause.triple for clause in own) for own in by_sentence) / len(sentences)
    print(
        f"{name}: {len(sentences):,} sentences, {with_clause:.1%} with a clause, "
        f"{with_triple:.1%} with a triple; "
        f"{proved_count:,} of {len(clauses):,} clauses proved by their own sentence",
        flush=True,
    )
    return clauses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=2_000, help="from each corpus")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", type=int, default=0, help="print this many clauses for labelling")
    options = parser.parse_args()
    generator = random.Random(options.seed)
    samples = sample_sentences(options.data, options.sentences, generator)
    with KnowledgeBase() as kb:
        clauses = [clause for name, sample in samples.items() for clause in measure_corpus(kb, name, sample)]
    for clause in generator.sample(clauses, options.show):
        print(f"\n{clause.sentence}\n    {clause.confidence:.2f} {clause.text}")


if __name__ == "__main__":
    main()
