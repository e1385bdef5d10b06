"""The format of index terms: a mood, a field, a polarity, and then a word or a synset.

"The cat ate a mouse" is filed under `ppsu` and carnivore's synset, among others: an affirmative clause in the
past, its subject, upward. A term is lower-case ASCII letters and digits.
"""

import re
from enum import StrEnum
from functools import cache, lru_cache
from zlib import crc32

from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import SHARED
from entails.logic.fact import OBJECT, SUBJECT, Node, NodeType


class TermField(StrEnum):
    VERB = "v"
    MODAL_VERB = "m"
    GERUND = "g"
    """ "Is for cutting"."""
    SUBJECT = "s"
    OBJECT = "o"
    OBLIQUE = "p"
    """The object of any preposition."""
    OWNER = "w"
    """A name that narrows a noun: "the capital of Angola"."""
    UNIT = "a"
    """Of a measure, a price or a date."""
    RESTRICTION = "c"
    """A word by which a rule narrows its subject: "birds with broken wings"."""
    EXTRA = "e"
    """The role of what else a denial has: "does not eat at night" says less than "does not eat"."""
    MARK = "k"


class TermPolarity(StrEnum):
    UP = "u"
    """The word is filed under all that it implies, and a query names its own."""
    DOWN = "d"
    """What is said holds of all below the word. It is filed under itself, and a query names its ancestors."""
    RESTRICTED = "r"
    """The same, but only of those that meet its modifiers."""


ANYTHING, ANY_NAME, ONLY = "any", "name", "only"
"""In a noun's slot, in place of a word: "everything" or no noun at all; some name; all but the word."""
UNIVERSAL = TermField.MARK + "every"
"""The clause says something of every X."""
CLASSIFIES = TermField.MARK + "kind"
"""It says that its subject is of a kind that excludes others."""
NONEXISTENT = TermField.MARK + "none"
"""It says that there is no X."""

NOUN_FIELDS: dict[str, TermField] = {SUBJECT: TermField.SUBJECT, OBJECT: TermField.OBJECT}
_PRESENT = frozenset(["present", "progressive"])
_PLAIN = re.compile(r"[a-z0-9]{1,24}")
_TOP = ("entity.n.01", "physical_entity.n.01", "abstraction.n.06", "object.n.01", "whole.n.02")


@lru_cache(1 << 14)
def format_word_term(prefix: str, lemma: str) -> str:
    if _PLAIN.fullmatch(lemma):
        return f"{prefix}w{lemma}"
    return f"{prefix}h{crc32(lemma.replace('_', ' ').encode(errors='replace')):x}"


def format_hash_term(digest: str) -> str:
    """Return the term by which a sentence's own words, or a paraphrase of them, find it."""
    return "x" + digest


def list_moods(negated: bool, tense: str, linked: bool = False) -> tuple[str, ...]:
    """Return the term prefixes for a sign and a `tense`: present, other, or both for a participle."""
    eras = "np" if not tense else "n" if tense in _PRESENT else "p"
    return tuple("l" * linked + ("n" if negated else "p") + era for era in eras)


def list_conclusions(tree: Node) -> list[Node]:
    """Return the clauses that a fact is about.

    Example: itself, the main clause of a link, or the parts of a junction.
    """
    if tree.kind == NodeType.CLAUSE:
        return [tree]
    parts = tree.children[-1:] if tree.kind == NodeType.SUBORDINATION else tree.children
    return [clause for part in parts for clause in list_conclusions(part)]


def is_linked(tree: Node) -> bool:
    """Return True if a tree proves only its like, as "P because Q" does, and never one of its clauses."""
    if tree.kind == NodeType.SUBORDINATION:
        return tree.lemma != "if"
    return tree.kind == NodeType.OR and tree.operator == SHARED


def list_owner_terms(clause: Node) -> list[str]:
    nouns = [member for member in clause.children if member.role in NOUN_FIELDS]
    names = [
        name for noun in nouns for name in noun.children if name.kind == NodeType.NAME and name.role == "of"
    ]
    return [format_word_term(TermField.OWNER, name.lemma) for name in names]


def format_unit_term(amount: Node) -> str:
    """Return the term for the unit of `amount`, which is empty for a counted noun."""
    return format_word_term(TermField.UNIT, amount.lemma if amount.kind == NodeType.AMOUNT else "")


def list_gerunds(node: Node) -> list[Node]:
    return [
        m for m in node.children if m.kind == NodeType.CLAUSE and not m.negated and m.role in ("for", "by")
    ]


def list_adjuncts(clause: Node) -> list[Node]:
    """Return the children of `clause` other than its subject, its object and asides."""
    return [member for member in clause.children if member.role not in NOUN_FIELDS and member.role != "aside"]


@cache
def get_top_synsets() -> frozenset[int]:
    """Return the synsets that are too general to be selective as index terms."""
    return frozenset(map(wordnet().synset, _TOP))
