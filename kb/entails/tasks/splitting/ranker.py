"""Ranks candidate triples by logistic regression. `entails.training.triples` fits the weights.

The features describe the shape of a triple in the dependency parse, and no content word, so that a few
hundred annotated sentences generalize.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from math import exp

import msgspec

from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse
from entails.syntax.queries import is_verb
from entails.tasks.splitting.linearization import Triple

MODEL_FILE = files("entails.tasks.splitting") / "ranker.json"
_PARTS = ("subject", "relation", "object")
_MAX_PATH_LENGTH = 6


@dataclass(frozen=True, slots=True)
class Ranker:
    threshold: float
    """A triple with a lower probability is not extracted."""
    weights: Mapping[str, float]

    def predict_probability(self, features: Sequence[str]) -> float:
        return 1 / (1 + exp(-sum([self.weights.get(feature, 0.0) for feature in features])))


@cache
def load_ranker() -> Ranker:
    return msgspec.json.decode(MODEL_FILE.read_bytes(), type=Ranker)


def find_heads(parse: Parse, triple: Triple) -> tuple[int, int, int]:
    """Return the head tokens of the subject, the relation and the object, with -1 for a supplied verb."""
    subject, relation, object_head = (_find_head(parse, tokens) for tokens in triple.tokens)
    return subject, relation if relation >= 0 and is_verb(parse, relation) else -1, object_head


def extract_features(parse: Parse, triple: Triple, sources: Sequence[str]) -> list[str]:
    """Return the features of `triple`, which the generators and constructions `sources` proposed."""
    subject, verb, object_head = find_heads(parse, triple)
    included = {token for tokens in triple.tokens for token in tokens}
    path = _list_path_labels(parse, object_head, verb)
    verb_label = "supplied" if verb < 0 else f"{parse.deps[verb]}"
    features = [
        "bias",
        f"sentence length {_get_bucket(len(parse.words) // 4)}",
        f"source count {len(sources)}",
        *(f"source {source}" for source in sources),
        f"verb {verb_label}",
        f"verb {verb_label} {parse.tags[verb] if verb >= 0 else ''}",
        f"verb under {parse.deps[parse.heads[verb]] if verb >= 0 else ''}",
        f"subject {parse.deps[subject]} of {verb_label}",
        f"path {' '.join(path)}",
        f"path length {len(path)}",
        f"path ends {' '.join(path[:1])}",
        f"path starts {' '.join(path[-1:])}",
        *(f"path step {lower} {upper}" for lower, upper in pairwise(path)),
        f"object precedes verb {object_head < verb}",
        f"subject follows verb {subject > verb >= 0}",
    ]
    for part, tokens, head in zip(_PARTS, triple.tokens, (subject, verb, object_head), strict=True):
        if tokens:
            features += (f"{part} {name}" for name in _describe_part(parse, tokens, head, included))
    return list(dict.fromkeys(features))


def _describe_part(parse: Parse, tokens: Sequence[int], head: int, included: set[int]) -> Iterator[str]:
    """Yield the size and boundaries of a part, the labels that it keeps, and the labels that it omits."""
    yield f"length {_get_bucket(len(tokens))}"
    yield f"gaps {min(sum(right != left + 1 for left, right in pairwise(tokens)), 3)}"
    yield f"head {parse.tags[head] if head >= 0 else ''}"
    yield f"first {parse.tags[tokens[0]]}"
    yield f"last {parse.tags[tokens[-1]]}"
    yield f"prepositions {min(sum(parse.deps[token] == Dependency.PREP for token in tokens), 3)}"
    for token in tokens:
        if parse.deps[token] == Dependency.PUNCT:
            yield f"keeps {parse.tags[token]}"
        elif token != head:
            yield f"keeps {_describe_arc(parse, token)}"
        for child in parse.children[token]:
            if child not in included and parse.deps[child] != Dependency.PUNCT:
                side = "left" if child < token else "right"
                yield f"omits {_describe_arc(parse, child)} {side}"
                if parse.deps[child] == Dependency.PREP and tokens[0] < child < tokens[-1]:
                    yield f"skips preposition {'after verb' if child == head + 1 else 'later'}"


def _describe_arc(parse: Parse, token: int) -> str:
    word = " of" if parse.norms[token] == "of" else ""
    return f"{parse.deps[token]}{word} under {parse.tags[parse.heads[token]][:1]}"


def _find_head(parse: Parse, tokens: Sequence[int]) -> int:
    """Return the first of `tokens` whose head is not among them, preferring content words, or -1."""
    members = set(tokens)
    roots = [token for token in tokens if parse.heads[token] not in members or token == parse.root]
    minor_labels = (Dependency.PUNCT, Dependency.DET, Dependency.POSS, Dependency.AUX, Dependency.AUXPASS)
    return min(roots, key=lambda token: parse.deps[token] in (*minor_labels, Dependency.NEG), default=-1)


def _list_path_labels(parse: Parse, token: int, verb: int) -> list[str]:
    """Return the labels from `token` up to `verb`, without `conj`. The last is "far" if it is not reached."""
    labels: list[str] = []
    while token not in (verb, parse.root) and len(labels) < _MAX_PATH_LENGTH:
        if parse.deps[token] != Dependency.CONJ:
            labels.append("of" if parse.norms[token] == "of" else f"{parse.deps[token]}")
        token = parse.heads[token]
    return labels if token == verb else [*labels[:1], "far"]


def _get_bucket(count: int) -> int:
    """Return the index of the bucket of `count`. The buckets grow by a factor of about 1.4."""
    return (count * count).bit_length()
