"""Options, knowledge bases and Markdown tables for the accuracy benchmarks."""

import argparse
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from entails import KnowledgeBase
from entails.evidence.model import Model, get_default_model
from entails.tasks.evaluate import Evaluation, Suite, evaluate


def create_argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the directory of data sets")
    parser.add_argument("--model", type=Model.load, default=get_default_model(), help="from `entails train`")
    parser.add_argument("--workers", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--split", choices=("train", "dev", "test"), default="test")
    parser.add_argument("--no-learned", dest="allow_learned", action="store_false")
    parser.add_argument("--no-peer", dest="peer", action="store_false")
    return parser


@contextmanager
def prepare_knowledge_base(kb: Path | None, data: Path, corpora: Sequence[str]) -> Iterator[Path]:
    """Yield the directory of a knowledge base of `corpora`. If `kb` is given, it is reused and kept."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = kb or Path(temporary_directory, "corpora.kb")
        if not directory.exists():
            with KnowledgeBase(directory) as built:
                built.load([data / "corpora" / name for name in corpora])
        yield directory


def score_suite(suite: Suite, kb: Path | None, model: Model, workers: int) -> Evaluation:
    reopen = partial(KnowledgeBase, kb, read_only=kb is not None, model=model)
    with reopen() as reasoner:
        return evaluate(suite, reasoner, workers=workers, reopen=reopen)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
