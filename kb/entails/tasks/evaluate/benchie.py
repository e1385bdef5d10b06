"""Scores Open IE triples by BenchIE (Gashteovski et al., ACL 2022).

The gold file lists each sentence's facts. A fact is a cluster of accepted spellings, in which words in square
brackets are optional, and a triple is right if it equals a spelling.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from entails_api.errors import InvalidInput, NotFound
from entails_api.interface import Reasoner

type Triple = tuple[str, str, str]

_SENTENCE = re.compile(r"sent_id:\s*(\S+)\s+(.*)")
_CLUSTER = re.compile(r"\S*\s*-+> ?Cluster")
_ARROW = " --> "
_PART = re.compile(r"\[[^\]]*\]|[^\[\]]+")


@dataclass(slots=True)
class GoldSentence:
    id: str
    text: str
    clusters: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class BenchieScore:
    sentences: int
    facts: int
    found: int
    """Facts for which some triple was right."""
    wrong: int
    """Triples that spell no fact."""

    @property
    def precision(self) -> float:
        return self.found / max(self.found + self.wrong, 1)

    @property
    def recall(self) -> float:
        return self.found / max(self.facts, 1)

    @property
    def f1(self) -> float:
        return 2 * self.found / max(self.found + self.wrong + self.facts, 1)


def evaluate_benchie(path: Path, reasoner: Reasoner) -> BenchieScore:
    """Split each sentence of a gold file, and score the triples."""
    gold = read_gold(path)
    return score_triples(
        gold, ([c.triple for c in reasoner.split(sentence.text) if c.triple] for sentence in gold)
    )


def read_gold(path: Path) -> list[GoldSentence]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except FileNotFoundError:
        raise NotFound(f"there is no file {path}") from None
    except (OSError, UnicodeError) as error:
        raise InvalidInput(f"cannot read {path}: {error}") from error
    sentences: list[GoldSentence] = []
    for line in map(str.strip, lines):
        if opening := _SENTENCE.match(line):
            sentences.append(GoldSentence(opening[1], opening[2]))
        elif sentences and _CLUSTER.match(line):
            sentences[-1].clusters.append([])
        elif sentences and sentences[-1].clusters and _ARROW in line:
            sentences[-1].clusters[-1].append(line)
    if not any(sentence.clusters for sentence in sentences):
        raise InvalidInput(
            f'{path} is no BenchIE gold file: it has no "sent_id:" line with a cluster after it'
        )
    return sentences


def score_triples(gold: list[GoldSentence], triples: Iterable[Iterable[Triple]]) -> BenchieScore:
    """Score `triples`, one iterable for each sentence of `gold`. A triple with a word outside its sentence is
    ignored.
    """
    found = wrong = 0
    for sentence, extracted in zip(gold, triples, strict=True):
        words = set(sentence.text.split())
        clusters = [
            find_cluster(sentence, triple)
            for triple in extracted
            if words.issuperset(" ".join(triple).split())
        ]
        found += len(set(clusters) - {None})
        wrong += clusters.count(None)
    return BenchieScore(len(gold), sum(len(sentence.clusters) for sentence in gold), found, wrong)


def find_cluster(sentence: GoldSentence, triple: Triple) -> int | None:
    words = _ARROW.join(triple).split()
    for number, spellings in enumerate(sentence.clusters):
        if any(_matches_spelling(spelling, words) for spelling in spellings):
            return number
    return None


def _matches_spelling(spelling: str, words: list[str]) -> bool:
    reached = {0}
    for part in _PART.findall(spelling):
        expected = part.strip("[]").split()
        after = {at + len(expected) for at in reached if words[at : at + len(expected)] == expected}
        reached = reached | after if part.startswith("[") else after
    return len(words) in reached
