"""Life dates and ages in apposition to a person's name."""

from msgspec.structs import replace

from entails.lexicon.names import get_gender
from entails.lexicon.senses import prior
from entails.logic.fact import OBJECT, SUBJECT, Node, NodeType, Role
from entails.semantics.composition.dates import parse_life_span
from entails.semantics.composition.numbers import UNITS
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import PERSON, is_kind
from entails.syntax.labels import Dependency

_MAX_AGE = 110


def extract_biographical_facts(state: CompositionState, person: Node, appositive: int) -> list[Node]:
    read = _extract_life_dates if state.is_bracketed(appositive) else _extract_age
    return read(state, person, appositive)


def _extract_life_dates(state: CompositionState, person: Node, token: int) -> list[Node]:
    """Return the birth and death clauses of "John Carver (1821–1889) was an architect"."""
    verb = state.parse.heads[state.parse.heads[token]]
    occupation = state.find_child(verb, Dependency.ATTR) if state.norms[verb] == "was" else None
    if occupation is None or not is_kind(state.build_word_node(NodeType.NOUN, occupation), PERSON):
        return []
    if not state.has_child(occupation, Dependency.DET) or len(dates := parse_life_span(state, token)) != 2:
        return []
    return [
        _build_clause("bear", "v", "past", replace(person, role=OBJECT), dates[0]),
        _build_clause("die", "v", "past", replace(person, role=SUBJECT), dates[1]),
    ]


def _extract_age(state: CompositionState, person: Node, token: int) -> list[Node]:
    """Return "Lena Ortiz is 42 years old" for "Lena Ortiz, 42, …"."""
    before, word, after = (state.get_norm(token + offset) for offset in (-1, 0, 1))
    age = int(word) if before == after == "," and word.isdecimal() and len(word) <= 3 else 0
    if not 0 < age <= _MAX_AGE or not get_gender(person.lemma.partition(" ")[0]):
        return []
    unit, size = UNITS["year"]
    years = Node(
        NodeType.AMOUNT, unit, Role.MEASURE, f"{age} years", operator="some", amount=(age * size, age * size)
    )
    return [_build_clause("old", "a", "present", replace(person, role=SUBJECT), years)]


def _build_clause(lemma: str, pos: str, tense: str, *children: Node) -> Node:
    return Node(
        NodeType.CLAUSE,
        lemma,
        text=lemma,
        senses=prior(lemma, pos)[:2],
        pos=pos,
        form=tense,
        children=children,
    )
