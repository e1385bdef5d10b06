"""Ranks alternative parses of short sentences by the grammar, the lexicon and the tagger's probabilities.

An alternative assumes another tag for one word. The network takes no tags as input, so it receives an
unambiguous substitute: "Lions hunt zebras" with "hunt" as a verb is parsed as "Lions can hunt zebras".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from entails.lexicon.morphology import lemmatize
from entails.syntax.grammar import FragmentScore, Grammar
from entails.syntax.neural.tokens import create_token
from entails.syntax.neural.weights import load_weights
from entails.syntax.parser_input import ParserInput, Prediction, predict_parses
from entails.syntax.word_classes import UNLISTED_COST, get_tag_costs

MAX_TOKEN_COUNT = 16
"""A longer sentence keeps its first parse: the tagger has enough context there."""
MAX_ALTERNATIVE_COUNT = 3
MAX_HYPOTHESIS_COST = 5.0
"""The limit on the increase in tagger and lexical cost that a tag hypothesis may cause, in nats."""
LEXICAL_WEIGHT = 2.0
MIN_COST_GAIN = 2.0
"""An alternative replaces the first parse only if it costs this much less."""

_TAG_GROUPS = {"VBP": "VB", "VBN": "VBD", "JJR": "JJ", "JJS": "JJ", "RBR": "RB", "RBS": "RB"}
_FINITE_TAGS = {"VB": "VBP", "VBZ": "VBZ", "VBD": "VBD"}
_SUBSTITUTES = {"NN": "food", "NNS": "animals", "JJ": "big"}


@dataclass(slots=True)
class Candidate:
    prediction: Prediction
    fragment_scores: list[FragmentScore]


def select_parses(inputs: Sequence[ParserInput], grammar: Grammar) -> list[Candidate]:
    """Return the lowest-cost candidate for each of `inputs`."""
    best = _predict_candidates(inputs, grammar)
    hypotheses = [
        (index, _force_tag(parser_input, word, tag))
        for index, parser_input in enumerate(inputs)
        for _, word, tag in sorted(_generate_hypotheses(parser_input, best[index]))[:MAX_ALTERNATIVE_COUNT]
    ]
    if not hypotheses:
        return best
    first = {index: best[index].prediction for index, _ in hypotheses}
    costs = {index: _compute_cost(best[index], first[index]) - MIN_COST_GAIN for index in first}
    alternatives = _predict_candidates([hypothesis for _, hypothesis in hypotheses], grammar)
    for (index, _), candidate in zip(hypotheses, alternatives, strict=True):
        if (cost := _compute_cost(candidate, first[index])) < costs[index]:
            candidate.prediction.parse.repaired = True
            best[index], costs[index] = candidate, cost
    return best


def get_lexical_cost(word: str, tag: str) -> float:
    """Return the cost of `tag` for `word` by WordNet's counts, or 0 for a function word or a name."""
    costs = get_tag_costs(word)
    return costs.get(_TAG_GROUPS.get(tag, tag), UNLISTED_COST) if costs and tag[:3] != "NNP" else 0.0


def _predict_candidates(inputs: Sequence[ParserInput], grammar: Grammar) -> list[Candidate]:
    return [Candidate(result, grammar.score_tree(result.parse)) for result in predict_parses(inputs)]


def _compute_cost(candidate: Candidate, first: Prediction) -> float:
    """Return the weighted cost of `candidate`. Its tags are scored by the tagger's `first` prediction."""
    word_costs = (
        _get_word_cost(first, word, tag) for word, tag in enumerate(candidate.prediction.parse.tags)
    )
    return sum(word_costs) + sum(score.cost for score in candidate.fragment_scores)


def _get_word_cost(first: Prediction, word: int, tag: str) -> float:
    tagger_cost: float = first.tag_costs.item(word, _get_tag_columns()[tag])
    return tagger_cost + LEXICAL_WEIGHT * get_lexical_cost(first.parse.norms[word], tag)


def _generate_hypotheses(source: ParserInput, candidate: Candidate) -> Iterator[tuple[float, int, str]]:
    """Yield (cost increase, word index, tag) for each plausible change of a word to or from a verb."""
    first, tags = candidate.prediction, candidate.prediction.parse.tags
    if len(tags) > MAX_TOKEN_COUNT:
        return
    for word in range(source.bullet_length, len(tags)):
        groups, current = get_tag_costs(source.norms[word]), tags[word]
        if len(groups) < 2 or first.parse.deps[word] == "amod":
            continue
        for group in groups:
            if group in _SUBSTITUTES and current in ("VBZ", "VBP"):
                tag = group
            elif (
                group in _FINITE_TAGS
                and current not in ("VB", "VBP", "VBZ", "VBD")
                and word > source.bullet_length
            ):
                tag = _FINITE_TAGS[group]
            else:
                continue
            increase = _get_word_cost(first, word, tag) - _get_word_cost(first, word, current)
            if increase < MAX_HYPOTHESIS_COST:
                yield increase, word, tag


def _force_tag(source: ParserInput, word: int, tag: str) -> ParserInput:
    tokens, insertions = list(source.tokens), dict(source.insertions)
    if tag in _SUBSTITUTES:
        text = _SUBSTITUTES[tag]
    else:
        text, insertions[word] = lemmatize(source.norms[word], tag), create_token("can")
    tokens[word] = create_token(
        text.capitalize() if word == source.bullet_length else text, tokens[word].spaced
    )
    return replace(source, tokens=tokens, insertions=insertions, forced_tags={word: tag})


@cache
def _get_tag_columns() -> dict[str, int]:
    return {tag: column for column, tag in enumerate(load_weights().tags)}
