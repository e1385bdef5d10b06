"""Decomposes a clause into atoms, each with one object or one prepositional phrase.

Deletions are not validated here. The round-trip check does that, with polarity.
"""

from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from entails.logic.algebra import GROUP
from entails.logic.fact import (
    JUNCTIONS,
    NOMINALS,
    Node,
    NodeType,
    Role,
    append_children,
    get_start_offset,
    remove_child,
    replace_child,
)
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.word_classes import get_frame_cost
from entails.tables import read_classes

CLASSES = read_classes("tasks/splitting")
MAX_INTRANSITIVE_COST = 1.0
"""A verb whose intransitive frame costs more keeps the phrase after it: "depends on"."""
_OBJECTS = (Role.OBJECT, Role.COMPLEMENT, Role.RESULT)
_NONRESTRICTIVE_ROLES = (Role.PARENTHETICAL, Role.PARTICIPLE, Role.RELATIVE)
_NO_PREPOSITION = (Role.MODIFIER, Role.POSSESSOR, Role.MEASURE, Role.DEGREE, Role.MANNER, Role.OUTER, "")


class Atom(NamedTuple):
    tree: Node
    focus: Node | None
    """The phrase that is the triple's object."""


def generate_atoms(clause: Node, subject: Node) -> Iterator[list[Atom]]:
    """Yield, for each proposition of `clause`, its alternative atoms from the shortest to the longest."""
    rest = [member for member in clause.children if member is not subject and not _is_nonrestrictive(member)]
    phrases = sorted(filter(_is_phrase, rest), key=lambda member: _get_phrase_order(member, clause))
    core = [member for member in phrases if _is_complement(clause, member, phrases)]
    others = [member for member in rest if not _is_phrase(member)]
    # An adverb that is adjacent to the verb stays in every atom.
    first_phrase_offset = min(
        (get_start_offset(member) for member in phrases if get_start_offset(member) > clause.start),
        default=inf,
    )
    verb_modifiers = [
        m for m in others if m.kind != NodeType.MODIFIER or subject.start < m.start < first_phrase_offset
    ]
    plain = _filter_children(subject, lambda member: member.role not in (Role.PARENTHETICAL, Role.CONJUNCT))

    def build_clause(*members: Node) -> Node:
        return replace(clause, children=(plain, *members))

    if not phrases:
        yield [Atom(build_clause(*others), None), Atom(build_clause(*verb_modifiers), None)]
    elif clause.pos == "a":
        yield [Atom(build_clause(*verb_modifiers), None)]
    for index, member in enumerate(phrases):
        if member.role in _OBJECTS and core[-1].role not in _OBJECTS:
            continue  # "Prevented the ship" is no atom of "prevented the ship from sailing".
        needed = [_strip_postmodifiers(other) for other in core if other is not member]
        later = [other for other in phrases[index + 1 :] if any(other is retained for retained in core)]
        earlier = [*phrases[:index], *later]
        for inner in _generate_phrase_atoms(member):
            yield [
                Atom(build_clause(*needed, inner.tree, *verb_modifiers), inner.focus),
                Atom(build_clause(*earlier, inner.tree, *others), inner.focus),
            ]


def build_full_atom(clause: Node, subject: Node) -> Atom:
    """Return `clause` with all its dependents. The object of its triple is its last phrase."""
    phrases = [member for member in clause.children if member is not subject and _is_phrase(member)]
    last = max(phrases, key=lambda member: _get_phrase_order(member, clause), default=None)
    if last is not None and _is_nonfinite(last):
        last = build_full_atom(last, last.children[0]).focus or last
    return Atom(clause, last)


def generate_short_forms(atom: Atom) -> Iterator[Atom]:
    """Yield `atom` without the modifiers of each of its phrases in turn, then without any modifier."""
    clause = atom.tree
    shortest, focus = clause, atom.focus
    for member in clause.children:
        if member.kind == NodeType.MODIFIER:
            shortest = remove_child(shortest, member)
            yield Atom(remove_child(clause, member), atom.focus)
        elif member.kind in NOMINALS and (plain := _strip_modifiers(member)) != member:
            shortest = replace_child(shortest, member, plain)
            within = atom.focus is not None and _contains_node(member, atom.focus)
            focus = plain if within else focus
            yield Atom(replace_child(clause, member, plain), plain if within else atom.focus)
    yield Atom(shortest, focus)


def _contains_node(node: Node, part: Node) -> bool:
    return node.start == part.start or any(_contains_node(member, part) for member in node.children)


def _strip_modifiers(noun: Node) -> Node:
    """Return `noun` without its adjectives and optional phrases."""

    def is_retained(member: Node) -> bool:
        compound = member.pos == "n" and member.kind == NodeType.MODIFIER
        return compound or member.role in (Role.POSSESSOR, Role.MEASURE) or _is_noun_complement(noun, member)

    return _filter_children(noun, is_retained)


def _filter_children(node: Node, predicate: Callable[[Node], bool]) -> Node:
    return replace(node, children=tuple(filter(predicate, node.children)))


def _is_nonrestrictive(member: Node) -> bool:
    """Return True if `member` is nonrestrictive. "Using carbon" is not: it acts as a prepositional phrase."""
    return member.role in _NONRESTRICTIVE_ROLES and not (
        member.role == Role.PARTICIPLE and member.lemma == "use"
    )


def _is_phrase(member: Node) -> bool:
    """Return True if `member` can be the object of a triple."""
    if member.kind == NodeType.GAP or _is_nonrestrictive(member) or member.role in CLASSES["hearsay"]:
        return False
    return member.role not in _NO_PREPOSITION or (
        member.role == Role.MEASURE and member.kind == NodeType.NOUN
    )


def _get_phrase_order(member: Node, clause: Node) -> tuple[bool, bool, int]:
    """Return the sort key of `member`: objects come first, and preverbal phrases last."""
    return member.role != Role.OBJECT, get_start_offset(member) < clause.start, get_start_offset(member)


def _is_nonfinite(phrase: Node) -> bool:
    """Return True if `phrase` is a clause without tense, which continues the relation: "tried to open"."""
    if phrase.kind != NodeType.CLAUSE or not phrase.children:
        return False
    return phrase.children[0].kind == NodeType.GAP or not phrase.form


def _is_complement(clause: Node, member: Node, phrases: list[Node]) -> bool:
    """Return True if every atom of `clause` requires the phrase `member`."""
    if member.role in _OBJECTS or f"{clause.lemma} {member.role}" in CLASSES["bound"]:
        return True
    if member.start <= clause.start:
        return False
    if phrases[0].role == Role.OBJECT and member.role == "to" and member.start < get_start_offset(phrases[0]):
        return True  # "Gave them a view".
    if (
        phrases[0].role == Role.OBJECT and member is phrases[1]
    ):  # "Took it into account", "occupied himself with".
        return clause.lemma in CLASSES["light"] or phrases[0].lemma == "self"
    if member is not phrases[0] or clause.pos != "v":
        return False
    if clause.children[0].role != Role.SUBJECT:  # "Was put at ten million".
        return clause.lemma in CLASSES["light"]
    if member.role == Role.PURPOSE:
        return clause.lemma in CLASSES["catenative"]
    return (
        clause.lemma == "be"
        or member.role in CLASSES["governed"]
        or get_frame_cost(clause.lemma, "alone") > MAX_INTRANSITIVE_COST
    )


def _is_noun_complement(noun: Node, member: Node) -> bool:
    """Return True if `noun` requires the following phrase `member`: "a part", "the top", "in relation"."""
    following = [other for other in noun.children if _is_phrase(other)]
    if not following or member is not following[0]:
        return False
    if noun.kind != NodeType.NOUN:
        region = (
            member.role == "in" and member.kind == NodeType.NAME and not member.children
        )  # "Paris, Texas"
        return member.role == "of" or (region and bool(noun.senses))
    compares = member.role in CLASSES["comparing"] or (member.role == "like" and not noun.form)
    bare = (
        len(following) == len(noun.children)
        and not (noun.determiner or noun.form)
        and noun.role != Role.OBJECT
    )
    identifies = _is_unmodified_definite(noun, Role.MODIFIER) and member.role not in CLASSES["setting"]
    figure = member.role == "of" and member.kind == NodeType.AMOUNT  # "a mass of 5 kg"
    return compares or bare or identifies or figure or noun.lemma in CLASSES["hollow"]


def _is_unmodified_definite(noun: Node, *roles: str) -> bool:
    """Return True if `noun` is definite and has no child with one of `roles`."""
    return noun.operator == "the" and not any(member.role in roles for member in noun.children)


def _strip_postmodifiers(phrase: Node) -> Node:
    """Return `phrase` without its postmodifiers, except an "of" phrase and its complements."""
    if phrase.kind in JUNCTIONS:
        return replace(phrase, children=tuple(map(_strip_postmodifiers, phrase.children)))
    if phrase.kind not in NOMINALS:
        return phrase
    retained = [
        m
        for m in phrase.children
        if not _is_optional_postmodifier(phrase, m) or m.role == "of" or _is_noun_complement(phrase, m)
    ]
    return replace(phrase, children=tuple(map(_strip_postmodifiers, retained)))


def _is_optional_postmodifier(noun: Node, member: Node) -> bool:
    """Return True if `noun` does not require the postmodifier `member`, as "the point that" does."""
    if member.role in (Role.RELATIVE, Role.COMPLEMENT) and _is_unmodified_definite(
        noun, Role.MODIFIER, Role.POSSESSOR
    ):
        return False
    return _is_nonrestrictive(member) or _is_phrase(member)


def _generate_phrase_atoms(phrase: Node) -> Iterator[Atom]:
    """Yield the atom of `phrase`, then the atoms of each phrase that depends on it."""
    if phrase.role == "between":
        yield Atom(phrase, phrase)
    elif phrase.kind == NodeType.AND and not phrase.negated and phrase.operator != GROUP:
        for part in phrase.children:
            yield from _generate_phrase_atoms(replace(part, role=phrase.role))
    elif _is_nonfinite(phrase):
        for barest, *_ in generate_atoms(phrase, phrase.children[0]):
            yield Atom(barest.tree, barest.focus or barest.tree)
    elif phrase.kind in (NodeType.NOUN, NodeType.NAME):
        yield from _generate_noun_atoms(phrase)
    else:
        yield Atom(phrase, phrase)


def _generate_noun_atoms(noun: Node) -> Iterator[Atom]:
    base = _filter_children(noun, lambda member: not _is_optional_postmodifier(noun, member))
    phrases = [
        member for member in noun.children if _is_phrase(member) and _is_optional_postmodifier(noun, member)
    ]
    following = [
        m for m in phrases if m.role not in GRAMMAR["exemplifier"]
    ]  # An example is a fact of its own.
    if not following or not _is_noun_complement(noun, following[0]):
        yield Atom(base, base)
    for member in following:
        needed = _is_noun_complement(noun, member)
        # "The Society of Poets and Painters" is one name.
        inseparable = noun.kind == NodeType.NAME and member.kind == NodeType.AND
        # The shortest form that makes sense is one object.
        one = needed and (member.role == "of" or noun.kind == NodeType.NAME or noun.operator == "the")
        for inner in [Atom(member, member)] if inseparable else _generate_phrase_atoms(member):
            longer = append_children(base, inner.tree)
            yield Atom(longer, longer if one and inner.focus is inner.tree else inner.focus)
        if needed or member.role == "of":
            base = append_children(base, _strip_postmodifiers(member))
