"""The tokens that the network receives for a sentence, and the mapping of its tree back to the sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from entails.syntax.labels import Dependency
from entails.syntax.neural.network import Tree, predict_trees
from entails.syntax.neural.tokens import Token
from entails.syntax.parse import Parse
from entails.syntax.word_vectors import Floats


@dataclass(slots=True)
class ParserInput:
    text: str
    words: list[str]
    norms: list[str]
    starts: list[int]
    tokens: list[Token]
    """The network's input for each word."""
    is_cased: bool
    """False if the text's capitalization carries no information."""
    insertions: dict[int, Token] = field(default_factory=dict)
    """Tokens that the network receives before the word at each index, and that the parse omits."""
    forced_tags: dict[int, str] = field(default_factory=dict)
    bullet_length: int = 0
    """The number of leading words that form a list marker, which the network does not receive."""

    def build_tokens(self) -> tuple[list[Token], list[int] | None]:
        """Return the network's input, and each word's index in it, or None if the indices are unchanged."""
        if not self.insertions and not self.bullet_length:
            return self.tokens, None
        tokens: list[Token] = []
        positions = [0] * self.bullet_length
        for word in range(self.bullet_length, len(self.tokens) + 1):
            if insertion := self.insertions.get(word):
                if tokens:
                    tokens[-1] = tokens[-1].replace_spacing(spaced=insertion.text.isalpha())
                tokens.append(insertion)
            if word < len(self.tokens):
                positions.append(len(tokens))
                tokens.append(self.tokens[word])
        return tokens, positions


class Prediction(NamedTuple):
    parse: Parse
    """Without lemmas."""
    tag_costs: Floats
    """The tagger's negative log probabilities: a row for each word and a column for each tag."""
    transition_costs: Floats
    """The negative log probability of each transition that the parser took."""


def predict_parses(inputs: Sequence[ParserInput]) -> list[Prediction]:
    built = [parser_input.build_tokens() for parser_input in inputs]
    trees = predict_trees([tokens for tokens, _ in built])
    return [
        _map_tree(parser_input, positions, tree)
        for parser_input, (_, positions), tree in zip(inputs, built, trees, strict=True)
    ]


def _map_tree(source: ParserInput, positions: list[int] | None, tree: Tree) -> Prediction:
    tags, heads, labels, tag_costs = tree.tags, tree.heads, tree.deps, tree.tag_costs
    if positions is not None:
        word_indices = {position: word for word, position in enumerate(positions)}
        for position in range(len(heads)):
            if position not in word_indices:
                _remove_token(tree, position)
        tags, labels = [tags[index] for index in positions], [labels[index] for index in positions]
        heads, tag_costs = [word_indices[heads[index]] for index in positions], tag_costs[positions]
    root = labels.index(Dependency.ROOT, source.bullet_length) if labels else 0
    for word in range(source.bullet_length):
        tags[word], heads[word], labels[word] = "NFP", root, Dependency.PUNCT
    for word, tag in source.forced_tags.items():
        tags[word] = tag
    parse = Parse(source.text, source.words, list(source.norms), [], tags, heads, labels, source.starts, root)
    return Prediction(parse, tag_costs, tree.transition_costs)


def _remove_token(tree: Tree, token: int) -> None:
    """Detach `token` from `tree`. Its last child, if any, takes over its arc and its other children."""
    heads, labels = tree.heads, tree.deps
    children = [child for child, head in enumerate(heads) if head == token != child]
    if children:
        promoted = next((child for child in reversed(children) if labels[child] != "punct"), children[0])
        for child in children:
            heads[child] = promoted
        heads[promoted], labels[promoted] = (
            (promoted if heads[token] == token else heads[token]),
            labels[token],
        )
    heads[token] = token
