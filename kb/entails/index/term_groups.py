"""Term groups: the disjunction of index terms that each part of a goal requires of a candidate."""

from collections.abc import Iterable
from functools import cache, lru_cache

from entails.index.terms import (
    ANY_NAME,
    ANYTHING,
    NONEXISTENT,
    NOUN_FIELDS,
    ONLY,
    TermField,
    TermPolarity,
    format_word_term,
    get_top_synsets,
    list_gerunds,
)
from entails.inference.edges import lexical
from entails.inference.edges.lexical import PREPOSITIONS
from entails.inference.edges.taxonomy import MAX_BRANCHES, MAX_FAN_OUT, Taxonomy, get_lemma_ancestors
from entails.inference.node_tests import is_existence_denial
from entails.logic.algebra import is_hole
from entails.logic.fact import JUNCTIONS, OBJECT, Node, NodeType, Senses, get_child
from entails.logic.operators import EXISTENTIAL, MODALS, RIGID, get_operator_name

TermGroup = list[str]
"""Terms, still without their mood, of which a candidate must have one. If it is empty, any will do."""

KIND_QUANTIFIERS = frozenset(["generic", "typical"])
"""The quantifiers that speak of a kind as a whole."""


def format_terms(prefix: str, lemmas: Iterable[str], synsets: Iterable[int] = ()) -> TermGroup:
    return [format_word_term(prefix, lemma) for lemma in lemmas] + [f"{prefix}{synset}" for synset in synsets]


@lru_cache(1 << 13)
def list_implied_synsets(senses: Senses) -> tuple[int, ...]:
    return tuple(
        dict.fromkeys(
            up
            for synset in lexical.select_likely_synsets(senses)
            for up in lexical.get_generalizations(synset)
        )
    )


@cache
def list_verb_fields(modal: str) -> list[TermField]:
    stronger = {modal, *(premise for premise, claim in MODALS if claim == modal)}
    return sorted({TermField.MODAL_VERB if premise else TermField.VERB for premise in stronger})


def build_verb_group(clause: Node, related_lemmas: Iterable[str] = ()) -> TermGroup:
    """Return the terms of the verb of `clause`, of its WordNet relatives and of `related_lemmas`."""
    if clause.negated:
        polarity, synsets = TermPolarity.DOWN, list_implied_synsets(clause.senses)
    else:
        polarity, synsets = TermPolarity.UP, tuple(lexical.select_likely_synsets(clause.senses))
    lemmas, fields = [clause.lemma, *related_lemmas], list_verb_fields(get_operator_name(clause))
    return [term for field in fields for term in format_terms(field + polarity, lemmas, synsets)]


def build_structure_groups(clause: Node, single_document: bool) -> list[TermGroup]:
    """Return the groups that require all arguments of an affirmative `clause`, or no others of a negative."""
    if not clause.negated:
        return [
            format_terms(TermField.GERUND, [verb.lemma], lexical.select_likely_synsets(verb.senses))
            for verb in list_gerunds(clause)
        ]
    absent = [[field + ANYTHING] for role, field in NOUN_FIELDS.items() if not get_child(clause, role)]
    roles = {"", *(node.role for member in clause.children for node in (member, *member.children))}
    roles |= {wide for narrow, wide in PREPOSITIONS if narrow in roles}
    # "There is no bar" speaks of one place, and says nothing of the bars in other documents.
    nonexistent = [NONEXISTENT] if single_document or is_existence_denial(clause) else []
    return [*absent, format_terms(TermField.EXTRA, sorted(roles - NOUN_FIELDS.keys())) + nonexistent]


def build_noun_group(noun: Node, clause: Node, taxonomy: Taxonomy) -> TermGroup:
    field = _get_field(noun)
    if is_hole(noun) or noun.kind in JUNCTIONS or (field is TermField.OBLIQUE and clause.negated):
        return []
    if noun.kind not in (NodeType.NOUN, NodeType.NAME):
        return [format_word_term(field + TermPolarity.UP, noun.lemma), field + ANYTHING]
    if not noun.dual and _is_anything(noun):
        return []
    group = [format_word_term(field + TermPolarity.UP, noun.alias)] if noun.alias else []
    if noun.kind == NodeType.NOUN:  # A premise's "Zorium" or "ATVs" may have been read as a name.
        group.append(format_word_term(field + ANY_NAME, noun.text.lower()))
    if noun.dual and noun.operator != "other":
        group.append(
            format_word_term(field + TermPolarity.UP, noun.lemma)
        )  # "The cats sleep" may give "all cats sleep".
    elif not (noun is clause.children[0] and noun.operator in KIND_QUANTIFIERS):
        group += build_member_group(noun, clause, taxonomy)
    if field is TermField.SUBJECT or noun.dual or noun.operator not in EXISTENTIAL:
        group += build_ancestor_group(noun, TermPolarity.DOWN, taxonomy)
        if not _is_predicative(noun, clause):  # What "is not", with no noun after it, says nothing of kinds.
            group.append(field + ANYTHING)
    if noun.operator == "other" or (noun.operator in (*RIGID, "generic") and not is_existence_denial(clause)):
        group.append(field + ONLY)
    return group


def build_member_group(noun: Node, clause: Node, taxonomy: Taxonomy) -> TermGroup:
    """Return the terms of what is of the noun's kind, by WordNet or by the text."""
    taught = noun.kind == NodeType.NOUN and noun.operator not in ("typical", "that")
    below = taxonomy.find_descendants(noun) if taught and not _is_predicative(noun, clause) else []
    return format_terms(
        _get_field(noun) + TermPolarity.UP, [noun.lemma, *below], lexical.select_likely_synsets(noun.senses)
    )


def build_ancestor_group(noun: Node, polarity: TermPolarity, taxonomy: Taxonomy) -> TermGroup:
    """Return the terms of the kinds that the noun is of, by WordNet or by the text."""
    taught, synsets = taxonomy.find_ancestors(noun), list_implied_synsets(noun.senses)
    if noun.kind == NodeType.NAME or not noun.senses:
        # A text that calls a name many things speaks loosely, and WordNet would only add to the drift.
        nearest = (taught[:MAX_FAN_OUT] if len(taught) < MAX_BRANCHES else []) + [
            "person"
        ] * lexical.is_person(noun)
        synsets = tuple(
            dict.fromkeys([*synsets, *(up for kind in nearest for up in get_lemma_ancestors(kind))])
        )
    return format_terms(_get_field(noun) + polarity, [noun.lemma, *taught], synsets)


def _get_field(noun: Node) -> TermField:
    return NOUN_FIELDS.get(noun.role, TermField.OBLIQUE)


def _is_anything(noun: Node) -> bool:
    indefinite_pronoun = noun.pos == "p" and noun.kind == NodeType.NOUN
    return (
        indefinite_pronoun
        or noun.lemma == "thing"
        or not get_top_synsets().isdisjoint(lexical.select_likely_synsets(noun.senses))
    )


def _is_predicative(noun: Node, clause: Node) -> bool:
    return clause.lemma == "be" and noun.role == OBJECT
