"""Polarity marking: whether each word may be generalized (up), specialized (down) or neither (flat).

A content word has the polarity that proofs give its node in negation normal form, by `get_child_polarity` and
`get_restrictor_polarity`. Its derivation restates that polarity with the operators as the sentence spells
them. A function word has no node, and takes the polarity of its position (Hu and Moss, 2018): in "No dog
chased every cat", "no" is up and "every" is down.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from entails.inference.polarity import get_child_polarity
from entails.logic.algebra import is_argument, negate_tree
from entails.logic.classes import is_ranking
from entails.logic.fact import JUNCTIONS, Node, NodeType, get_start_offset, list_nodes
from entails.logic.monotonicity import is_monotone
from entails.logic.operators import RIGID, get_restrictor_polarity
from entails.logic.relations import Polarity
from entails.semantics.composition.composer import Composer
from entails.semantics.composition.determiners import is_negative
from entails.semantics.composition.noun_phrases import compose_noun_phrase
from entails.semantics.composition.numbers import parse_number
from entails.semantics.composition.state import CompositionState
from entails.semantics.reader import SentenceAnalysis
from entails.syntax.labels import AUXILIARIES, Dependency
from entails.syntax.parse import Parse

UP, DOWN, FLAT = Polarity.UP, Polarity.DOWN, Polarity.FLAT
_COMPARED = {"more": UP, "fewer": DOWN}
"""The polarity of A in "more A than B". That of B is its reverse."""
_PREPOSITION_LABELS = frozenset((Dependency.PREP, Dependency.AGENT, Dependency.DATIVE))
_PREVERBAL_LABELS = AUXILIARIES | {Dependency.NEG, Dependency.EXPL}
_WORD_PART_LABELS = frozenset((Dependency.COMPOUND, Dependency.CC, Dependency.CASE, Dependency.PRT))


@dataclass(frozen=True, slots=True)
class Derivation:
    """A polarity, and the operators whose effects compose to it, outermost first."""

    polarity: Polarity = UP
    operators: tuple[tuple[str, Polarity], ...] = ()

    def apply_operator(self, text: str, effect: Polarity) -> Derivation:
        """Return the derivation under the operator `text`. One with no text and no effect is omitted."""
        if effect is UP and not text:
            return self
        return Derivation(effect.compose_with(self.polarity), (*self.operators, (text, effect)))

    def derive_polarity(self, text: str, polarity: Polarity, *, is_listed: bool = False) -> Derivation:
        """Return the derivation in which `text` yields `polarity`. It is omitted if upward and not listed."""
        if self.polarity is FLAT or (polarity is self.polarity and not is_listed):
            return self
        return self.apply_operator(text, polarity.compose_with(self.polarity))


class _Marks(NamedTuple):
    word: Derivation
    phrase: Derivation
    """Of the whole phrase or clause that the word heads."""
    auxiliaries: Derivation
    first_word: Derivation
    """Of the word that opens the phrase, which is outside the phrase's own negation: "with no coat"."""


def mark_polarities(analysis: SentenceAnalysis) -> list[Polarity]:
    """Return the polarity of each token."""
    return [derivation.polarity for derivation in derive_polarities(analysis)]


def derive_polarities(analysis: SentenceAnalysis) -> list[Derivation]:
    """Return the derivation of the polarity of each token."""
    sentence, tree = Composer(analysis.parse), analysis.tree
    if tree.kind == NodeType.OPAQUE and analysis.parse.words and sentence.pos[analysis.parse.root] == "n":
        tree = compose_noun_phrase(sentence, analysis.parse.root)  # A phrase alone: "every dog in Ohio".
    marker = _PolarityMarker(sentence)
    marker.mark_node(tree, UP, Derivation())
    return [marker.get_derivation(token) for token in range(len(sentence.words))]


def has_negated_verb(clause: Node) -> bool:
    """Return True if the sentence negates the verb of `clause`, apart from determiners such as "no"."""
    negative_count = sum(is_negative(child.determiner) for child in clause.children if is_argument(child))
    return clause.negated != (negative_count % 2 == 1)


def is_unless_clause(parent: Node, child: Node, parse: Parse) -> bool:
    """Return True if `child` is a condition that the sentence opens with "unless" and the tree negates."""
    if parent.lemma != "if" or child is not parent.children[0]:
        return False
    start = min((node.start for node in list_nodes(child) if node.start >= 0), default=0)
    tokens = zip(parse.norms, parse.starts, strict=True)
    connectives = [norm for norm, offset in tokens if offset < start and norm in ("if", "unless")]
    return connectives[-1:] == ["unless"]


class _PolarityMarker:
    def __init__(self, sentence: CompositionState) -> None:
        self._sentence, self._heads = sentence, sentence.parse.heads
        self._tokens = {start: token for token, start in enumerate(sentence.parse.starts)}
        self._marks: dict[int, _Marks] = {}
        self._determiners: dict[int, Derivation] = {}

    def mark_node(self, node: Node, outer: Polarity, position: Derivation) -> None:
        """Mark `node`, whose polarity is `outer` in normal form and `position` in the sentence."""
        if node.negated and node.kind != NodeType.CLAUSE:
            outer = DOWN.compose_with(outer)
            position = position.derive_polarity(_format_negation(node), outer)
        if node.kind in JUNCTIONS:
            for child in node.children:
                self.mark_node(child, outer, position)
        elif node.kind == NodeType.SUBORDINATION:
            for child in node.children:
                polarity = get_child_polarity(node, child).compose_with(outer)
                if is_unless_clause(node, child, self._sentence.parse):
                    polarity = DOWN.compose_with(polarity)
                    inner = position.derive_polarity("unless", polarity, is_listed=True)
                    self.mark_node(negate_tree(child), polarity, inner)
                else:
                    self.mark_node(child, polarity, position.derive_polarity(node.lemma, polarity))
        elif node.kind == NodeType.CLAUSE:
            self._mark_clause(node, outer, position)
        elif node.kind == NodeType.OPAQUE:
            self._mark_opaque_node(node, position)
        else:
            self._mark_phrase(node, outer, position)

    def _mark_clause(self, clause: Node, outer: Polarity, position: Derivation) -> None:
        """Mark the arguments in order of scope, then the verb and its modifiers."""
        arguments, predicate = list(filter(is_argument, clause.children)), clause.text or clause.lemma
        scope = auxiliaries = position.derive_polarity("not", outer)
        for index, argument in enumerate(arguments):
            effect = get_child_polarity(clause, argument)
            own_position = scope if effect is UP else scope.apply_operator(predicate, effect)
            self.mark_node(argument, effect.compose_with(outer), own_position)
            if not is_monotone(argument):
                outer, scope = FLAT, scope.apply_operator(_format_quantifier(argument), FLAT)
            elif argument.determiner and argument.operator not in RIGID:
                scope = scope.apply_operator(
                    argument.determiner, DOWN if is_negative(argument.determiner) else UP
                )
            if index == 0:
                auxiliaries = scope
                scope = scope.apply_operator("not", DOWN) if has_negated_verb(clause) else scope
        event = scope.derive_polarity("not", DOWN.compose_with(outer) if clause.negated else outer)
        if arguments and clause.start < get_start_offset(arguments[0]):  # "There are no cats"
            auxiliaries = position
        word = auxiliaries if clause.lemma == "be" else event
        self._set_marks(clause, _Marks(word, position, auxiliaries, position))
        for child in clause.children:
            if not is_argument(child):
                polarity = get_child_polarity(clause, child).compose_with(event.polarity)
                self.mark_node(child, polarity, event.derive_polarity(predicate, polarity))

    def _mark_phrase(self, node: Node, outer: Polarity, position: Derivation) -> None:
        if node.kind == NodeType.NOUN:
            word = _derive_noun_polarity(node, outer, position)
        else:  # "The White House" is a definite description too.
            word = position.apply_operator("the", FLAT) if node.text.startswith("the ") else position
        first_word = position
        if node.negated and position.polarity is not FLAT:
            first_word = Derivation(DOWN.compose_with(position.polarity), position.operators[:-1])
        marks = _Marks(word, position, word, first_word)
        self._set_marks(node, marks)
        self._mark_determiner(node, marks)
        for child in node.children:
            is_standard = child.role == "than" and node.operator in _COMPARED
            effect = DOWN if is_standard else get_child_polarity(node, child)
            derivation = word if effect is UP else word.apply_operator(child.role, effect)
            self.mark_node(child, derivation.polarity, derivation)

    def _mark_determiner(self, phrase: Node, marks: _Marks) -> None:
        """Mark the words that spell a quantifier or an amount, wherever the parser attached them."""
        norms, head = self._sentence.norms, self._tokens.get(phrase.start, 0)
        spelling = phrase.text.lower() if phrase.kind == NodeType.AMOUNT else phrase.determiner
        words = spelling.removesuffix(" of the").split()
        first = next((t for t in range(head, -1, -1) if norms[t : t + len(words)] == words), None)
        derivation = marks.first_word if is_negative(spelling) else marks.phrase
        for token in range(first, first + len(words)) if first is not None else ():
            if parse_number(norms, token):
                polarity = _get_number_polarity(phrase, marks.word.polarity)
                self._determiners[token] = marks.phrase.derive_polarity(spelling, polarity)
            elif token != head or is_negative(norms[token]):
                self._determiners[token] = derivation
            if norms[token] == "not":  # "not every"
                derivation = derivation.apply_operator("not", DOWN)

    def _mark_opaque_node(self, node: Node, position: Derivation) -> None:
        """Mark the content words of `node` as flat: words that were not analyzed match only themselves."""
        for start, token in self._tokens.items():
            if node.start <= start < node.start + len(node.text):
                word = (
                    position.apply_operator("(not analyzed)", FLAT) if self._sentence.pos[token] else position
                )
                self._marks[token] = _Marks(word, position, position, position)

    def _set_marks(self, node: Node, marks: _Marks) -> None:
        if (token := self._tokens.get(node.start)) is not None:
            self._marks.setdefault(token, marks)

    def get_derivation(self, token: int) -> Derivation:
        sentence, head = self._sentence, self._heads[token]
        if token in self._determiners:
            return self._determiners[token]
        if token in self._marks:
            return self._marks[token].word
        if sentence.deps[token] in _PREPOSITION_LABELS and (governed := self._find_child_marks(token)):
            modifies_noun = sentence.pos[head] == "n" and head in self._marks
            follows_head = modifies_noun or sentence.norms[token] == "without"
            return self.get_derivation(head) if follows_head else governed.first_word
        open_complements = Dependency.ACOMP, Dependency.XCOMP
        if sentence.is_verb(token) and (
            marks := self._find_child_marks(token, *open_complements, Dependency.ATTR)
        ):
            return marks.auxiliaries if sentence.has_child(token, *open_complements) else marks.phrase
        return Derivation() if head == token else self._derive_from_head(token)

    def _derive_from_head(self, token: int) -> Derivation:
        """Return the derivation of the function word `token`, from the marks of its head."""
        sentence, head = self._sentence, self._heads[token]
        label, grandparent = sentence.deps[token], self._heads[head]
        if label == Dependency.MARK or sentence.norms[token] in ("to", "even"):  # Outside their clause.
            if grandparent == head:
                return Derivation()
            is_linked = sentence.deps[head] == Dependency.ADVCL and grandparent in self._marks
            return self._marks[grandparent].phrase if is_linked else self.get_derivation(grandparent)
        if head not in self._marks or label in _WORD_PART_LABELS:
            return self.get_derivation(head)
        marks = self._marks[head]
        return (
            marks.auxiliaries if label in _PREVERBAL_LABELS and sentence.is_verb(head) else marks.first_word
        )

    def _find_child_marks(self, token: int, *labels: str) -> _Marks | None:
        children = self._sentence.get_children(token, *labels) if labels else self._sentence.children[token]
        return next((self._marks[child] for child in children if child in self._marks), None)


def _format_negation(node: Node) -> str:
    return "without" if node.role == "with" else "not"


def _format_quantifier(noun: Node) -> str:
    """Return the determiner of `noun`, or else the name of its implicit quantifier, such as "(generic)"."""
    return noun.determiner or f"({noun.operator})"


def _derive_noun_polarity(noun: Node, outer: Polarity, position: Derivation) -> Derivation:
    if ranking := next(filter(is_ranking, noun.children), None):
        return position.apply_operator(ranking.text, FLAT)
    if noun.operator in _COMPARED:
        return position.apply_operator(_format_quantifier(noun), _COMPARED[noun.operator])
    if noun.operator == "the":  # "The dog" presupposes a unique dog; "my dog" and "this dog" do not.
        is_unique = noun.determiner.startswith(("the", "both", "all"))
        return position.apply_operator(noun.determiner, FLAT if is_unique else UP)
    polarity = get_restrictor_polarity(noun).compose_with(outer)
    return position.derive_polarity(_format_quantifier(noun), polarity, is_listed=bool(noun.determiner))


def _get_number_polarity(phrase: Node, noun_polarity: Polarity) -> Polarity:
    """Return the polarity of the number in `phrase`. A plain "five" is "at least five" only if downward."""
    if phrase.amount is None or phrase.lemma == "date":
        return FLAT
    low, high = phrase.amount
    if high == math.inf or (phrase.operator == "number" and noun_polarity is DOWN):
        return DOWN.compose_with(noun_polarity)
    return noun_polarity if low == -math.inf else FLAT
