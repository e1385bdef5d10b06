"""Extract what a sentence is indexed under: logic index terms, BM25 keywords and is-a edges."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from entails.index.context_terms import extract_context_terms
from entails.index.protocol import Link
from entails.index.terms import (
    ANY_NAME,
    ANYTHING,
    CLASSIFIES,
    NONEXISTENT,
    NOUN_FIELDS,
    ONLY,
    UNIVERSAL,
    TermField,
    TermPolarity,
    format_hash_term,
    format_unit_term,
    format_word_term,
    get_top_synsets,
    is_linked,
    list_adjuncts,
    list_conclusions,
    list_gerunds,
    list_moods,
    list_owner_terms,
)
from entails.inference.alignment.predicates import is_located
from entails.inference.edges import lexical
from entails.inference.edges.definitions import extract_definition_terms
from entails.inference.edges.taxonomy import get_link_keys, make_full_name_link
from entails.inference.node_tests import is_existence_denial
from entails.inference.rules.premise_rules import RULES
from entails.lexicon.kinds import get_classes
from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import is_argument
from entails.logic.fact import OBJECT, Fact, Node, NodeType, Senses, get_child, list_nodes
from entails.logic.operators import EVERY, get_operator_name
from entails.syntax.parse import Parse

_FUNCTION_LEMMAS = frozenset(["be", "have", "do", "not", "also", "very"])
_CONTENT_TAGS = frozenset(["NN", "VB", "JJ", "RB", "CD", "FW"])
_CACHE_SIZE = 1 << 16


def extract_keywords(parse: Parse) -> list[str]:
    """Return a sentence's content lemmas."""
    pairs = zip(parse.lemmas, parse.tags, strict=True)
    return [lemma for lemma, tag in pairs if tag[:2] in _CONTENT_TAGS and lemma not in _FUNCTION_LEMMAS]


def extract_links(fact: Fact) -> list[Link]:
    """Return the is-a edges that `fact` states, and the links from its subject's short names."""
    names = [node for node in fact.tree.children[:1] if node.kind == NodeType.NAME]
    name_links = [
        make_full_name_link(short, name.lemma) for name in names for short in lexical.list_short_names(name)
    ]
    return _extract_is_a_links(fact.tree) + name_links


def _extract_is_a_links(tree: Node) -> list[Link]:
    if tree.lemma != "be" or tree.negated or tree.operator or len(tree.children) < 2:
        return []
    subject, kind = tree.children[:2]
    if subject.kind not in (NodeType.NOUN, NodeType.NAME) or (
        subject.lemma == "thing" and not subject.children
    ):
        return []
    if kind.role != OBJECT or kind.kind != NodeType.NOUN:
        return []
    if _is_counted(subject) and not (_is_counted(kind) or _is_group(kind)):
        return []  # "A puppy is love" names no kind of puppy, but "Interns are staff" does.
    short = lexical.list_short_names(subject) if subject.kind == NodeType.NAME else []
    return [Link(key, kind.lemma) for key in (*get_link_keys(subject), *short)]


def _is_counted(noun: Node) -> bool:
    return bool(noun.determiner or noun.form or (noun.children and noun.operator == "the"))


def _is_group(noun: Node) -> bool:
    return bool(noun.senses) and wordnet().get_lexname(noun.senses[0][0]) == "noun.group"


def extract_terms(fact: Fact, text: str = "", context: Sequence[str] = ()) -> str:
    """Return the index terms of `fact`. `context` is its sentence's title, headings, row and column."""
    tree = fact.tree
    index_terms = [format_hash_term(digest) for digest in (fact.text_hash, *fact.template_hashes) if digest]
    derived = [clause for rule in RULES if rule.list_conclusions for clause in rule.list_conclusions(tree)]
    for clause in list_conclusions(tree) + derived:
        for mood in list_moods(clause.negated, clause.form, is_linked(tree)):
            index_terms += _extract_clause_terms(mood, clause)
            if clause is tree and _is_universal(clause):
                index_terms.append(mood + UNIVERSAL)
    index_terms += extract_context_terms(tuple(context))
    if fact.text_hash:
        index_terms += extract_definition_terms(text)
    return " ".join(index_terms)


def _is_universal(clause: Node) -> bool:
    return (
        bool(clause.children)
        and get_operator_name(clause.children[0]) == EVERY
        and not is_existence_denial(clause)
    )


def _extract_clause_terms(mood: str, clause: Node) -> Iterator[str]:
    verb = mood + (TermField.MODAL_VERB if clause.operator else TermField.VERB)
    yield from (mood + term for term in list_owner_terms(clause))
    for member in clause.children:
        if is_argument(member) and (field := NOUN_FIELDS.get(member.role)):
            yield from _extract_noun_terms(mood, field, member, clause.negated)
    yield from (
        _extract_negative_terms(mood, verb, clause)
        if clause.negated
        else _extract_affirmative_terms(mood, verb, clause)
    )


def _extract_negative_terms(mood: str, verb: str, clause: Node) -> Iterator[str]:
    yield _format_downward_terms(verb + TermPolarity.DOWN, clause.lemma, clause.senses)
    roles = {member.role for member in clause.children if is_argument(member)}
    yield from (mood + field + ANYTHING for role, field in NOUN_FIELDS.items() if role not in roles)
    extra = next((member.role for member in list_adjuncts(clause)), "")
    yield (
        mood + NONEXISTENT if is_existence_denial(clause) else format_word_term(mood + TermField.EXTRA, extra)
    )


def _extract_affirmative_terms(mood: str, verb: str, clause: Node) -> Iterator[str]:
    yield _format_upward_terms(verb + TermPolarity.UP, clause.lemma, clause.senses)
    if is_located(clause):
        yield format_word_term(verb + TermPolarity.UP, "be")
    for host in (clause, *clause.children):
        yield from (
            _format_upward_terms(mood + TermField.GERUND, gerund.lemma, gerund.senses)
            for gerund in list_gerunds(host)
        )
    for member in list_adjuncts(clause):
        if is_argument(member):
            yield from _extract_noun_terms(mood, TermField.OBLIQUE, member, False)
    kind = get_child(clause, OBJECT) if clause.lemma == "be" else None
    if kind and kind.kind == NodeType.NOUN and kind.senses and get_classes(kind.senses[0][0]):
        yield mood + CLASSIFIES


def _extract_noun_terms(mood: str, field: TermField, noun: Node, negated: bool) -> Iterator[str]:
    field_prefix = mood + field
    if noun.kind == NodeType.NOUN:
        if field is TermField.SUBJECT or not (negated and noun.dual) or noun.operator == "other":
            yield _format_upward_terms(field_prefix + TermPolarity.UP, noun.lemma, noun.senses)
        denied_of = (
            negated and noun.operator == "the" and field is not TermField.SUBJECT
        )  # "did not eat the cake"
        if noun.dual or noun.operator in ("generic", "bare") or denied_of:
            yield from _extract_rule_terms(mood, field, noun)
    elif noun.kind == NodeType.NAME:
        yield _extract_name_terms(field_prefix, noun.lemma, noun.senses, noun.pos)
    else:
        yield format_word_term(field_prefix + TermPolarity.UP, noun.lemma)
    if noun.amount:
        yield mood + format_unit_term(noun)
    if noun.operator == "other":
        yield field_prefix + ONLY
    if noun.alias:
        yield format_word_term(field_prefix + TermPolarity.UP, noun.alias)
    for member in () if negated else noun.children:
        # A preposition may belong to the verb, whatever the parser said.
        if is_argument(member) and (member.role != "of" or member.kind == NodeType.AMOUNT):
            yield from _extract_noun_terms(mood, TermField.OBLIQUE, member, False)


def _extract_rule_terms(mood: str, field: TermField, noun: Node) -> Iterator[str]:
    """Yield the terms of a `noun` whose subkinds and members inherit the clause."""
    restriction = [member for member in noun.children if member.role != "aside"]
    restricted = field is TermField.SUBJECT and restriction
    prefix = mood + field + (TermPolarity.RESTRICTED if restricted else TermPolarity.DOWN)
    yield _format_downward_terms(prefix, noun.lemma, noun.senses)
    if noun.pos == "p" or noun.lemma == "thing":
        yield prefix + ANYTHING if restricted else mood + field + ANYTHING
    if restricted:
        # All of a restriction must hold, so one word of it will do, and the longest tends to be the rarest.
        lemmas = [part.lemma for member in restriction for part in list_nodes(member) if part.pos]
        yield format_word_term(mood + TermField.RESTRICTION, max(lemmas, key=len, default=""))


@lru_cache(_CACHE_SIZE)
def _extract_name_terms(field_prefix: str, lemma: str, senses: Senses, pos: str) -> str:
    name, up = Node(NodeType.NAME, lemma, senses=senses, pos=pos), field_prefix + TermPolarity.UP
    index_terms = [
        _format_upward_terms(up, lemma, senses),
        *(format_word_term(up, short) for short in lexical.list_short_names(name)),
    ]
    if lexical.is_person(name):
        index_terms.append(_format_ancestor_terms(up, wordnet().synset("person.n.01")))
    if pos != "p":
        index_terms += [field_prefix + ANY_NAME, format_word_term(field_prefix + ANY_NAME, lemma)]
    if senses and field_prefix.endswith(TermField.OBLIQUE):
        index_terms += [f"{up}{whole}" for whole in lexical.get_holonyms(senses[0][0])]
    return " ".join(index_terms)


@lru_cache(_CACHE_SIZE)
def _format_upward_terms(prefix: str, lemma: str, senses: Senses) -> str:
    return " ".join(
        [
            format_word_term(prefix, lemma),
            *(_format_ancestor_terms(prefix, synset) for synset in lexical.select_likely_synsets(senses)),
        ]
    )


def _format_downward_terms(prefix: str, lemma: str, senses: Senses) -> str:
    return " ".join(
        [
            format_word_term(prefix, lemma),
            *(f"{prefix}{synset}" for synset in lexical.select_likely_synsets(senses)),
        ]
    )


@lru_cache(_CACHE_SIZE)
def _format_ancestor_terms(prefix: str, synset: int) -> str:
    top = get_top_synsets()
    return " ".join(f"{prefix}{above}" for above in lexical.get_generalizations(synset) if above not in top)
