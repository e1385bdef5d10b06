"""How a noun's modifiers depend on the noun, and on each other."""

from entails.inference.alignment.edit_builders import is_meaning_changed
from entails.inference.edges import lexical
from entails.inference.edits import Edits
from entails.inference.node_tests import ANYTHING, WORD_CLASSES
from entails.lexicon.monotonicity_classes import is_nonsubsective
from entails.lexicon.wordnet import wordnet
from entails.logic.classes import CLASSES, is_ranking
from entails.logic.fact import Node, NodeType
from entails.semantics.word_classes import is_concrete, is_kind

_COMPOUND_ROLES = ("of", "for", "possessor")


def _is_single_word(modifier: Node) -> bool:
    return modifier.kind == NodeType.MODIFIER and not modifier.children and not modifier.negated


def is_compound_paraphrase(first: Node, second: Node) -> bool:
    """Return True if two modifiers are as in "a company policy" and "a policy of the company"."""
    word, noun = (first, second) if first.kind == NodeType.MODIFIER else (second, first)
    if word.lemma != noun.lemma or not _is_single_word(word):
        return False
    plain = not (noun.children or noun.negated or noun.dual or noun.amount)
    return plain and noun.kind in (NodeType.NOUN, NodeType.NAME) and noun.role in _COMPOUND_ROLES


def is_covered_by_compound(narrow: Node, wide: Node, modifier: Node) -> bool:
    """Return True if a modifier and its noun are one word of WordNet's ("musical instrument")
    above another.
    """
    if not _is_single_word(modifier) or narrow.lemma == wide.lemma:
        return False
    compound = wordnet().synsets(f"{modifier.text.lower()}_{wide.lemma}", "n")
    senses = tuple(sense for sense in wide.senses if sense[0] in compound)
    return bool(senses) and lexical.find_lexical_path(narrow.senses, senses, False) is not None


def is_noun_dependent(modifier: Node, narrow: Node, wide: Node, shared: bool) -> bool:
    """Return True if a modifier means something else beside another noun: a small elephant is no small
    animal.

    It is `shared` if both nouns have it.
    """
    if modifier.kind != NodeType.MODIFIER:
        return False
    if _is_phrase_dependent(modifier) or (modifier.lemma in WORD_CLASSES["selective"] and not shared):
        return True
    if modifier.lemma not in CLASSES["subsective"] or (wide.lemma in ANYTHING and not shared):
        return False
    return not (
        modifier.lemma in CLASSES["bodily"] and narrow.kind == NodeType.NOUN and lexical.is_person(wide)
    )


def _is_phrase_dependent(modifier: Node) -> bool:
    """Return True if a modifier's meaning depends on the other modifiers too: "the first long trip"."""
    return is_nonsubsective(modifier.lemma, modifier.pos) or is_ranking(modifier)


def is_modifier_meaning_changed(
    bound: list[Node], head: Edits | None, edits: Edits, lost: list[Node]
) -> bool:
    """Return True if the change of a noun, or of its other modifiers, changes what the bound
    modifiers mean.
    """
    if not bound:
        return False
    if head is None or is_meaning_changed(head):
        return True
    return any(map(_is_phrase_dependent, bound)) and (bool(lost) or is_meaning_changed(edits))


def is_located_entity(noun: Node) -> bool:
    """Return True if `noun`, when in a town, is also in its state: "a school", but not "a majority"."""
    return noun.operator != "the" and (is_concrete(noun) or is_kind(noun, "organization.n.01"))
