"""The composition state with its recursive entry points bound to the modules that implement them."""

from entails.logic.fact import Node
from entails.semantics.composition import clauses, modifiers, noun_phrases
from entails.semantics.composition.state import CompositionState


class Composer(CompositionState):
    def compose_statement(self, verb: int) -> Node:
        return clauses.compose_statement(self, verb)

    def compose_noun_phrase(self, head: int, role: str = "") -> Node:
        return noun_phrases.compose_noun_phrase(self, head, role)

    def compose_single_phrase(self, head: int) -> Node:
        return noun_phrases.compose_single_phrase(self, head)

    def compose_adjective_dependent(self, token: int) -> list[Node]:
        return modifiers.compose_adjective_dependent(self, token)
