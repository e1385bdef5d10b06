"""Quantifiers, modals, tenses, clause links and verb signatures, as their tables define them."""

from typing import NamedTuple

from entails.logic.fact import Node
from entails.logic.relations import Polarity
from entails.tables import read_table

SELF_DUAL = frozenset(["", "name", "the", "that", "generic", "typical", "bare", "which"])
"""Operators that negation passes unchanged."""
RIGID = frozenset(["name", "the", "that"])
"""Quantifiers over one individual or group, whose scope makes no difference."""
EXISTENTIAL = frozenset(["some", "several", "plenty", "count", "number"])
"""Quantifiers that only count the things of which both noun and predicate hold."""
EVERY = "~some"


class Weakening(NamedTuple):
    """A valid replacement of one quantifier by another."""

    nouns: Polarity
    mutation: str


class Signature(NamedTuple):
    affirmed: str
    denied: str
    polarity: Polarity


class Connective(NamedTuple):
    subordinate: Polarity
    asserts: str
    always: bool


def get_operator_name(node: Node) -> str:
    """Return the operator of `node` as the tables spell it, with "~" before a dual."""
    return "~" + node.operator if node.dual else node.operator


def get_dual_name(name: str) -> str:
    if name in SELF_DUAL:
        return name
    return name[1:] if name.startswith("~") else "~" + name


def _read_rows(name: str) -> list[list[str]]:
    return [["" if cell == "-" else cell for cell in row] for row in read_table(f"logic/{name}")]


def _read_quantifiers() -> dict[tuple[str, str], Weakening]:
    table = {}
    for premise, claim, nouns, mutation, mirror in _read_rows("quantifiers"):
        table[premise, claim] = Weakening(Polarity(nouns), mutation)
        if mirror:
            table[get_dual_name(claim), get_dual_name(premise)] = Weakening(
                Polarity(nouns).compose_with(Polarity.DOWN), mutation
            )
    return table


QUANTIFIERS = _read_quantifiers()
MODALS = {
    pair: mutation
    for premise, claim, mutation in _read_rows("modals")
    for pair in [(premise, claim), (get_dual_name(claim), get_dual_name(premise))]
}
TENSES = {
    (narrow, wide): (mutation, denied == "yes") for narrow, wide, mutation, denied in _read_rows("tenses")
}
SIGNATURES = {
    (word, complement): Signature(affirmed, denied, Polarity(polarity))
    for complement, affirmed, denied, polarity, words in read_table("logic/signatures")
    for word in words.split(", ")
}
CONNECTIVES = {
    link: Connective(Polarity(subordinate), asserts, when == "always")
    for _, link, subordinate, asserts, when in _read_rows("links")
}
LINK_WORDS = {word: row[1] for row in _read_rows("links") for word in row[0].split(", ")}


def get_restrictor_polarity(node: Node) -> Polarity:
    """Return the polarity of the noun under the quantifier of `node`."""
    name = get_operator_name(node)
    rule = QUANTIFIERS.get((name, name))
    return rule.nouns if rule else Polarity.FLAT


def get_verb_signature(clause: Node, complement: Node) -> Signature | None:
    first = complement
    while not first.pos and first.children:
        first = first.children[-1]
    return SIGNATURES.get((clause.lemma, "that" if first.form else "to"))
