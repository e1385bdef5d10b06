"""A probabilistic dependency grammar, estimated from parsed text by maximum likelihood with back-off.

A rule is a head's tag with its dependents' labels: "VBP -> nsubj * dobj". A fragment adds the head's label
and the dependents' tags: "ROOT/VBP -> nsubj/NNS * dobj/NN". A tree's probability is the product of its
fragments' probabilities. A fragment backs off to its rule, and a rule to a bigram model of its labels, with
Witten-Bell interpolation (Witten and Bell, 1991; Collins, 1997). Punctuation is ignored.
"""

import gzip
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log
from pathlib import Path
from typing import NamedTuple, Protocol

from msgspec import DecodeError, json

from entails_api.errors import ModelUnavailable

GRAMMAR_PATH = Path(__file__).parent / "data" / "grammar.json.gz"
MIN_COUNT = 2
"""A rule or fragment with a lower count is pruned: it contributes to the back-off distributions only."""
HEAD = "*"

_UNIFORM_PROBABILITY = 1 / 50
"""There are about 50 tags and about 50 labels."""
_MIN_PROBABILITY = 1e-300
_CACHE_SIZE = 50_000


class DependencyTree(Protocol):
    @property
    def tags(self) -> Sequence[str]: ...
    @property
    def heads(self) -> Sequence[int]: ...
    @property
    def deps(self) -> Sequence[str]: ...


type Fragment = tuple[str, ...]
"""The head's label and tag, then a label and a tag for each dependent, with (`HEAD`, "") for the head."""


class FragmentScore(NamedTuple):
    cost: float
    """The negative log probability of the fragment, given its head's label and tag."""
    unseen_rule: str
    """The fragment's rule if the grammar lacks it, and otherwise ""."""


class _Distribution:
    """Counts of outcomes in each context, interpolated with a back-off probability."""

    def __init__(self) -> None:
        self.counts: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        self._totals: Counter[Hashable] = Counter()

    def add_count(self, context: Hashable, outcome: Hashable, count: int) -> None:
        self.counts[context][outcome] += count
        self._totals[context] += count

    def get_count(self, context: Hashable, outcome: Hashable) -> int:
        return self.counts[context][outcome] if context in self.counts else 0

    def get_probability(self, context: Hashable, outcome: Hashable, backoff: float) -> float:
        if context not in self.counts:
            return backoff
        type_count, count = len(self.counts[context]), self.counts[context][outcome]
        return ((count if count >= MIN_COUNT else 0) + type_count * backoff) / (
            self._totals[context] + type_count
        )


class Grammar:
    def __init__(self, fragment_counts: Counter[Fragment]) -> None:
        self.fragment_counts = fragment_counts
        self._fragments, self._rules, self._bigrams, self._tags = (_Distribution() for _ in range(4))
        rule_counts: Counter[tuple[str, tuple[str, ...]]] = Counter()
        for fragment, count in fragment_counts.items():
            self._fragments.add_count(fragment[:2], fragment, count)
            rule_counts[fragment[1], fragment[2::2]] += count
            for context, tag in _list_tag_events(fragment):
                self._tags.add_count(context, tag, count)
        for (tag, labels), count in rule_counts.items():
            self._rules.add_count(tag, labels, count)
            for previous, label in pairwise(("", *labels, "")):
                self._bigrams.add_count((tag, previous), label, count)
        self.rule_count = sum(count >= MIN_COUNT for count in rule_counts.values())
        self.pruned_rule_count = len(rule_counts) - self.rule_count
        self._score_fragment = lru_cache(_CACHE_SIZE)(self._compute_fragment_score)

    def score_tree(self, tree: DependencyTree) -> list[FragmentScore]:
        """Return the score of each fragment of `tree`. The costs sum to -log P(`tree`)."""
        return list(map(self._score_fragment, extract_fragments(tree)))

    def _compute_fragment_score(self, fragment: Fragment) -> FragmentScore:
        tag, labels = fragment[1], fragment[2::2]
        probability = 1.0
        for previous, label in pairwise(("", *labels, "")):
            probability *= self._bigrams.get_probability((tag, previous), label, _UNIFORM_PROBABILITY)
        probability = self._rules.get_probability(tag, labels, probability)
        root_probability = 1.0
        for context, dependent_tag in _list_tag_events(fragment):
            tag_probability = self._tags.get_probability(context, dependent_tag, _UNIFORM_PROBABILITY)
            if context:
                probability *= tag_probability
            else:
                root_probability = tag_probability
        probability = root_probability * self._fragments.get_probability(fragment[:2], fragment, probability)
        is_seen = self._rules.get_count(tag, labels) >= MIN_COUNT
        return FragmentScore(
            -log(max(probability, _MIN_PROBABILITY)), "" if is_seen else f"{tag} -> {' '.join(labels)}"
        )


def extract_fragments(tree: DependencyTree) -> Iterator[Fragment]:
    """Return the fragment of each token of `tree` that is not punctuation."""
    fragments = [[label, tag] for label, tag in zip(tree.deps, tree.tags, strict=True)]
    for token, (label, tag, head) in enumerate(zip(tree.deps, tree.tags, tree.heads, strict=True)):
        fragments[token] += HEAD, ""
        if head != token and label != "punct":
            fragments[head] += label, tag
    return (tuple(fragment) for fragment in fragments if fragment[0] != "punct")


def count_fragments(trees: Iterable[DependencyTree]) -> Counter[Fragment]:
    return Counter(fragment for tree in trees for fragment in extract_fragments(tree))


def write_fragment_counts(counts: Counter[Fragment], path: Path) -> None:
    encoded = json.encode({" ".join(fragment): count for fragment, count in sorted(counts.items())})
    path.write_bytes(gzip.compress(encoded, mtime=0))


def read_fragment_counts(path: Path) -> Counter[Fragment]:
    try:
        stored = json.decode(gzip.decompress(path.read_bytes()), type=dict[str, int])
    except (OSError, EOFError, zlib.error, DecodeError) as error:
        raise ModelUnavailable(f"cannot read a grammar from {path}: {error}") from error
    counts = Counter({tuple(key.split(" ")): count for key, count in stored.items()})
    for fragment, count in counts.items():
        if len(fragment) % 2 or HEAD not in fragment[2::2] or count < 1:
            raise ModelUnavailable(f"cannot read a grammar from {path}: invalid fragment {fragment}: {count}")
    return counts


@lru_cache(4)
def load_grammar(path: Path | None = None, version: str = "") -> Grammar:
    """Return the packaged grammar plus the counts in `path`. `version` identifies the file's content."""
    counts = read_fragment_counts(GRAMMAR_PATH)
    return Grammar(counts if path is None else counts + read_fragment_counts(path))


def _list_tag_events(fragment: Fragment) -> list[tuple[tuple[str, ...], str]]:
    """Return each dependent's tag, in the context of its label and its head's tag. A root's context is ()."""
    dependents = zip(fragment[2::2], fragment[3::2], strict=True)
    events = [((fragment[1], label), tag) for label, tag in dependents if label != HEAD]
    return [*events, ((), fragment[1])] if fragment[0] == "ROOT" else [*events]
