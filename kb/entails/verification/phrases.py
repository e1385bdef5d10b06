"""Entailment between noun phrases."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace as changed
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from entails.lexicon.monotonicity_classes import is_nonsubsective
from entails.logic.algebra import (
    HOLE,
    fill_gap,
    is_hole,
    make_is_a_clause,
    make_junction,
    negate_tree,
    to_predicate,
)
from entails.logic.classes import CLASSES, FIXED_ADVERBS, NOT_INTERSECTIVE, is_ranking
from entails.logic.fact import CONJUNCT, JUNCTIONS, RELATIVE, Node, NodeType, get_semantic_key, remove_child
from entails.logic.operators import EVERY, EXISTENTIAL, QUANTIFIERS, RIGID, get_operator_name
from entails.logic.relations import project_relation
from entails.verification import lexical
from entails.verification.monotonicity import has_added_domain, is_opaque_position
from entails.verification.order import (
    DOWN,
    ENTAILING_RELATIONS,
    EQUIVALENT,
    FLAT,
    REVERSE,
    UP,
    compare_both_directions,
    compare_children,
)

if TYPE_CHECKING:
    from entails.verification.calculus import Calculus

_SEVERAL = 3


def entails_phrase(calculus: Calculus, strong: Node, weak: Node, subject: Node | None = None) -> bool:
    """Return True if `strong` entails `weak`. For the Y of "X is a Y", X is the `subject`."""
    if NodeType.GAP in (strong.kind, weak.kind):
        return (strong.kind, strong.lemma) == (weak.kind, weak.lemma)
    if NodeType.AMOUNT in (strong.kind, weak.kind):
        return _entails_amount(calculus, strong, weak)
    if _get_spelling(strong) == _get_spelling(weak) and strong.kind != weak.kind:
        return True
    if calculus.allows_defaults and _may_corefer(strong, weak):
        return True
    if strong.operator == weak.operator in ("that", "typical"):  # One individual, or any, described anew
        return strong.sentence == weak.sentence and _is_subset(calculus, weak, strong)
    if weak.operator == "that" and not strong.dual:
        return _is_skolem_constant(calculus, strong, weak)
    if get_operator_name(strong) == "~other" and weak.operator in (*RIGID, "generic"):
        # Only dogs bark, and Rex is no dog.
        return calculus.is_proved(
            negate_tree(make_is_a_clause(weak, replace(strong, operator="some", dual=False)), after=1)
        )
    return _follows_by_table(calculus, strong, weak, subject) or _follows_by_syllogism(calculus, strong, weak)


def _get_spelling(phrase: Node) -> str:
    return " ".join(node.text for node in (*phrase.children, phrase)).lower()


def _may_corefer(strong: Node, weak: Node) -> bool:
    """Return True for a pronoun and its antecedent, or "the men" and a denied "two men"."""
    if strong.alias == weak.lemma or weak.alias == strong.lemma:
        return True
    denied = strong.operator == "the" and weak.dual and weak.operator in EXISTENTIAL
    return (
        denied and strong.amount == weak.amount and _get_description_key(strong) == _get_description_key(weak)
    )


def _entails_amount(calculus: Calculus, strong: Node, weak: Node) -> bool:
    if (strong.kind, strong.lemma) != (weak.kind, weak.lemma) or not (strong.amount and weak.amount):
        return False
    if (
        compare_children(calculus.compute_relation, strong, weak, [FLAT] * len(strong.children))
        is not EQUIVALENT
    ):
        return False
    if strong.dual != weak.dual:  # Every time in one range, and so some time in another that meets it
        return strong.dual and not lexical.is_exclusive_pair(strong, weak)
    narrow, wide = (weak.amount, strong.amount) if strong.dual else (strong.amount, weak.amount)
    return wide[0] <= narrow[0] and narrow[1] <= wide[1]


def _is_skolem_constant(calculus: Calculus, phrase: Node, individual: Node) -> bool:
    """Return True if an individual is the Skolem constant of a phrase of the premise."""
    return individual.sentence == calculus.sentence and any(
        stated.start == individual.start
        and not stated.dual
        and get_semantic_key(stated) == get_semantic_key(phrase)
        for stated in calculus.asserted
    )


def _follows_by_table(calculus: Calculus, strong: Node, weak: Node, subject: Node | None) -> bool:
    pair = get_operator_name(strong), get_operator_name(weak)
    rule = QUANTIFIERS.get(pair)
    if rule is None or not (calculus.allows_defaults or rule.mutation in lexical.VALID):
        return False
    if not _entails_count(strong, weak) or (rule.mutation == "import" and not has_members(calculus, strong)):
        return False
    if strong.operator == "generic" and rule.nouns is DOWN and has_added_domain(strong, weak):
        return False
    nouns = compare_both_directions(partial(_is_subset, calculus, subject=subject), strong, weak)
    # Only by default does a generic pass to a narrower kind, or another description mean the same thing.
    if pair in (("generic", "generic"), ("the", "the")) and not calculus.allows_defaults:
        return nouns is EQUIVALENT
    return project_relation(nouns, rule.nouns) in ENTAILING_RELATIONS or (
        pair == ("the", "the") and nouns is REVERSE
    )


def _entails_count(strong: Node, weak: Node) -> bool:
    """Return True if the figures of two quantifiers, which the table relates, agree."""
    least, required_count = (noun.amount[0] if noun.amount else 1 for noun in (strong, weak))
    if strong.operator == "several":
        least = _SEVERAL
    if get_operator_name(weak) == "~exactly" and not strong.dual:
        return least > required_count or (strong.operator == "exactly" and least != required_count)
    if weak.operator == "the" and not strong.amount:
        return True
    if weak.operator == "exactly":
        return strong.amount == weak.amount
    return least <= required_count if strong.dual and weak.dual else least >= required_count


def _follows_by_syllogism(calculus: Calculus, strong: Node, weak: Node) -> bool:
    """Return True if the universal `strong` covers as many members as `weak` counts."""
    universal = get_operator_name(strong) == EVERY or (
        calculus.allows_defaults and strong.operator == "generic"
    )
    if not universal or weak.dual or weak.operator == "exactly" or not calculus.lemmas:
        return False
    if _is_instantiated(calculus, weak) and _is_subset(calculus, weak, strong):
        return True
    predicates = [to_predicate(member) for member in strong.children]
    parts = [part for part in predicates if part is not None]
    if len(parts) < len(predicates):
        return False
    if not _is_subset(calculus, weak, head := replace(strong, children=())):
        parts.insert(0, make_is_a_clause(HOLE, head))
    required_parts = [
        part for part in parts if not any(calculus.entails_tree(m, part) for m in weak.children)
    ] or parts[-1:]
    return bool(required_parts) and calculus.is_proved(
        fill_gap(make_junction(NodeType.AND, required_parts), weak)
    )


def _is_instantiated(calculus: Calculus, phrase: Node) -> bool:
    """Return True if a lemma such as "something is cold" shows that there is "something that is cold"."""
    predicates = [
        fill_gap(member, remove_child(phrase, member)) for member in phrase.children if _is_relative(member)
    ]
    return phrase.operator in EXISTENTIAL and any(map(calculus.is_proved, predicates))


def has_members(calculus: Calculus, noun: Node) -> bool:
    """Return True if the premise implies that `noun` has members. "All" does so only for its own noun."""
    without_premise = changed(calculus, asserted=(), sentence=-1)
    for stated in calculus.asserted:
        own = replace(stated, children=tuple(m for m in stated.children if m.role != CONJUNCT))
        if _is_subset(without_premise, own if stated.dual else stated, noun):
            return True
    return False


def _is_subset(calculus: Calculus, narrow: Node, wide: Node, subject: Node | None = None) -> bool:
    """Return True if whatever one noun and its modifiers describe, the other describes too."""
    if _get_description_key(narrow) == _get_description_key(wide):
        return True
    opaque_keys = [
        {get_semantic_key(child) for child in noun.children if is_opaque_position(noun, child)}
        for noun in (narrow, wide)
    ]
    if not opaque_keys[1] <= opaque_keys[0] and all(opaque_keys):
        return False
    missing = [member for member in wide.children if not _has_modifier(calculus, narrow, member, wide)]
    preserves_modifiers = _is_each_preserved(
        calculus, [member for member in narrow.children if not _is_intersective(member)], wide
    )
    head = preserves_modifiers and lexical.entails_word(narrow, wide, calculus.allows_defaults)
    if head and not missing:
        relative = any(member.lemma in NOT_INTERSECTIVE or is_ranking(member) for member in wide.children)
        return calculus.allows_defaults or not relative or lexical.entails_word(wide, narrow, False)
    for individual in _generate_individuals(calculus, narrow, subject):
        proved = [member for member in missing if _is_predicated(calculus, member, individual)]
        rest = replace(wide, operator="some", children=tuple(m for m in wide.children if m not in proved))
        if (head and proved == missing) or calculus.is_proved(make_is_a_clause(individual, rest)):
            return True
    return False


def _get_description_key(noun: Node) -> object:
    """Return a noun phrase's meaning without its quantifier."""
    return noun.lemma, Counter((member.role, get_semantic_key(member)) for member in noun.children)


def _has_modifier(calculus: Calculus, narrow: Node, modifier: Node, wide: Node) -> bool:
    """Return True if the narrower phrase implies a modifier of the wider."""
    if modifier.role == "aside" or any(
        _entails_noun_modifier(calculus, own, modifier) for own in narrow.children
    ):
        return True
    return lexical.is_covered_by_compound(modifier, wide, narrow)


def _is_each_preserved(calculus: Calculus, modifiers: list[Node], wide: Node) -> bool:
    return all(
        any(_entails_noun_modifier(calculus, own, other) for other in wide.children) for own in modifiers
    )


def _is_predicated(calculus: Calculus, modifier: Node, individual: Node) -> bool:
    predicate = to_predicate(modifier)
    return predicate is not None and calculus.is_proved(fill_gap(predicate, individual))


def _generate_individuals(calculus: Calculus, noun: Node, subject: Node | None) -> Iterator[Node]:
    """Yield the phrases whose properties in the lemmas hold of the members of `noun`."""
    if not calculus.lemmas:
        return
    if subject is not None and subject.operator in (*RIGID, "typical"):
        yield subject
    elif subject is not None and get_operator_name(subject) in (EVERY, "generic"):
        yield replace(subject, operator="typical", dual=False)
    yield noun if noun.operator in RIGID else replace(noun, operator="typical", dual=False, amount=None)
    if noun.operator in RIGID:  # "The cat that is kind" is the cat, if the cat is kind.
        plain = replace(noun, children=tuple(m for m in noun.children if not _is_relative(m)))
        if all(_is_predicated(calculus, m, plain) for m in noun.children if _is_relative(m)):
            yield plain
    # "Some" stands for the premise's own individual, as long as all its modifiers hold of that one.
    for stated in calculus.asserted if get_operator_name(noun) == "some" else ():
        if noun.lemma == stated.lemma and get_operator_name(stated) in (*RIGID, "some"):
            rigid = stated.operator in RIGID
            witness = stated if rigid else replace(stated, operator="that", sentence=calculus.sentence)
            own = set(map(get_semantic_key, stated.children))
            if all(get_semantic_key(m) in own or _is_predicated(calculus, m, witness) for m in noun.children):
                yield witness


def _entails_noun_modifier(calculus: Calculus, narrow: Node, wide: Node) -> bool:
    """Return True if one modifier of a noun implies another."""
    if calculus.allows_defaults and _entails_modifier_by_default(narrow, wide):
        return True
    attributive = (
        {narrow.role, wide.role} <= {RELATIVE, "modifier"} or _is_relative(narrow) or _is_relative(wide)
    )
    if not (attributive or lexical.entails_role(narrow, wide, calculus.allows_defaults)):
        return False
    polarity = FLAT if wide.role in CLASSES["essential"] else UP
    return project_relation(calculus.compute_relation(narrow, wide), polarity) in ENTAILING_RELATIONS


def _entails_modifier_by_default(narrow: Node, wide: Node) -> bool:
    kinds = {narrow.kind, wide.kind}
    if kinds == {NodeType.NAME}:  # "in Spain" and "in Europe"
        return (
            narrow.role == wide.role
            and not (narrow.negated or wide.negated)
            and lexical.is_located_in(narrow, wide)
        )
    # "A company policy" and "a policy of the company"
    compound = kinds in ({NodeType.MODIFIER, NodeType.NOUN}, {NodeType.MODIFIER, NodeType.NAME})
    return compound and (narrow.lemma, narrow.negated) == (wide.lemma, wide.negated)


def entails_modifier(calculus: Calculus, narrow: Node, wide: Node) -> bool:
    """Return True if one adjective or adverb, with the words that depend on it, implies another."""
    hedges = [m for m in narrow.children if m.lemma in FIXED_ADVERBS or not _is_intersective(m)]
    return (
        narrow.form == wide.form
        and lexical.entails_word(narrow, wide, calculus.allows_defaults)
        and all(
            any(_entails_noun_modifier(calculus, own, other) for own in narrow.children)
            for other in wide.children
        )
        and _is_each_preserved(calculus, hedges, wide)
    )


def _is_relative(modifier: Node) -> bool:
    return modifier.kind == NodeType.CLAUSE and any(map(is_hole, modifier.children))


def _is_intersective(modifier: Node) -> bool:
    if modifier.kind in JUNCTIONS:
        return all(map(_is_intersective, modifier.children))
    if modifier.kind == NodeType.MODIFIER:
        return not is_nonsubsective(modifier.lemma, modifier.pos)
    return modifier.kind != NodeType.OPAQUE
