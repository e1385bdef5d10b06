"""The parsing pipeline: normalization, the network, reranking, confidence, correction and lemmatization."""

from collections.abc import Sequence
from itertools import batched

from entails.lexicon.morphology import lemmatize
from entails.syntax.confidence import estimate_confidence
from entails.syntax.correction.names import retag_names
from entails.syntax.correction.rules import apply_rules
from entails.syntax.grammar import Grammar
from entails.syntax.labels import Dependency
from entails.syntax.normalization import normalize_sentence
from entails.syntax.parse import Parse
from entails.syntax.reranking import Candidate, select_parses

BATCH_SENTENCE_COUNT = 1_000

_LABELS = {label.value: label for label in Dependency}
_NOT = ("n't", "nt")
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_CLITICS = {"'re": "are", "'m": "am", "'ve": "have", "'ll": "will"}
_CONTRACTED = frozenset((*_NOT, *_CLITICS, "'s", "'d"))


def run_pipeline(sentences: Sequence[str], grammar: Grammar) -> list[Parse]:
    """Return one parse for each of `sentences`. Thread-safe."""
    parses = []
    for batch in batched(sentences, BATCH_SENTENCE_COUNT, strict=False):
        inputs = [normalize_sentence(sentence) for sentence in batch]
        for parser_input, candidate in zip(inputs, select_parses(inputs, grammar), strict=True):
            parses.append(_finalize_parse(candidate, parser_input.is_cased))
    return parses


def _finalize_parse(candidate: Candidate, is_cased: bool) -> Parse:
    parse = candidate.prediction.parse
    if not parse.words:
        return parse
    parse.confidence = estimate_confidence(candidate)
    unseen_rules = (score.unseen_rule for score in candidate.fragment_scores if score.unseen_rule)
    parse.unseen_rules = tuple(dict.fromkeys(unseen_rules))
    apply_rules(parse)
    if not _CONTRACTED.isdisjoint(parse.norms):
        _expand_contractions(parse)
    retag_names(parse, is_cased)
    parse.lemmas = list(map(lemmatize, parse.norms, parse.tags, strict=True))
    parse.deps = [_LABELS[label] for label in parse.deps]
    return parse


def _expand_contractions(parse: Parse) -> None:
    norms, tags = parse.norms, parse.tags
    for token, norm in enumerate(norms):
        is_perfect = parse.deps[token] == "aux" and tags[parse.heads[token]] in ("VBN", "VBD")
        if norm in _NOT and token and (norm == "n't" or not parse.text[parse.starts[token] - 1].isspace()):
            norms[token - 1 : token + 1] = _BEFORE_NOT.get(norms[token - 1], norms[token - 1]), "not"
        elif norm == "'s" and tags[token] != "POS":
            norms[token] = "us" if norms[token - 1] == "let" else "has" if is_perfect else "is"
        elif norm == "'d":
            norms[token] = "had" if is_perfect else "would"
        else:
            norms[token] = _CLITICS.get(norm, norm)
