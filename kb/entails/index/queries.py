"""The queries that between them find every fact from which mutations lead to a goal.

Some facts fit a goal only if something else can be proved: a rule, if its condition holds, and a statement
about a name, if the name is of the goal's kind. A large corpus has thousands of those for any goal, and next
to none of use. So all are asked for while they are few, and otherwise only those whose condition has a
word that the text uses of the goal's subject.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from entails.index import term_groups
from entails.index.protocol import PremiseIndex, Query
from entails.index.term_groups import KIND_QUANTIFIERS, TermGroup, format_terms
from entails.index.terms import (
    ANY_NAME,
    ANYTHING,
    NOUN_FIELDS,
    UNIVERSAL,
    TermField,
    TermPolarity,
    format_word_term,
    is_linked,
    list_conclusions,
    list_moods,
    list_owner_terms,
)
from entails.inference.edges.sources import DEFAULT_EDGE_SOURCES, EdgeSource
from entails.inference.edges.taxonomy import Taxonomy, get_lemma_ancestors
from entails.logic.algebra import is_argument
from entails.logic.fact import JUNCTIONS, SUBJECT, Node, NodeType, get_child, list_nodes
from entails.logic.operators import RIGID, get_operator_name
from entails.logic.relations import Polarity

MAX_UNFILTERED_CANDIDATES = 12
"""So many facts that rest on a further goal are all tried, however large the corpus."""
FILTERED_CORPUS_SENTENCE_COUNT = 200_000
"""In fewer sentences than this, more are: a policy's rules all count, and a textbook's mostly do."""
MAX_DESCRIPTION_FACTS = 32
"""So many facts about a subject are read, for the words by which a rule may apply to it."""
_STANDARDS = frozenset(["than", "as"])
"""Comparisons chain, so a candidate may have another standard than the goal."""


def build_literal_query(goal: Node) -> Query:
    """Return the query for the facts with the words of `goal` itself, which are its cheapest candidates."""
    clause = list_conclusions(goal)[0]
    polarity = TermPolarity.DOWN if clause.negated else TermPolarity.UP
    verb = [
        format_word_term(field + polarity, clause.lemma)
        for field in term_groups.list_verb_fields(get_operator_name(clause))
    ]
    nouns = [m for m in clause.children if m.role in NOUN_FIELDS and m.kind in (NodeType.NOUN, NodeType.NAME)]
    spelled = [
        format_lemma_terms(NOUN_FIELDS[noun.role], [noun.lemma]) for noun in nouns if noun.lemma != "thing"
    ]
    return build_query(
        _list_goal_moods(goal, clause), [verb, *spelled, *([owner] for owner in list_owner_terms(clause))]
    )


class QueryBuilder:
    def __init__(
        self,
        premises: PremiseIndex,
        taxonomy: Taxonomy,
        edge_sources: Sequence[EdgeSource] = DEFAULT_EDGE_SOURCES,
    ) -> None:
        self._edge_sources = edge_sources
        self._premises, self.taxonomy = premises, taxonomy
        self._single_document = premises.is_single_document()
        self._description_cache: dict[tuple[str, bool], list[str]] = {}

    def build_direct_queries(self, goal: Node) -> list[Query]:
        """Return the queries for the facts that may align with `goal`. A gap in `goal` matches any phrase."""
        clause = list_conclusions(goal)[0]
        shape = term_groups.build_structure_groups(clause, self._single_document)
        return self._build_argument_queries(
            _list_goal_moods(goal, clause), clause, [self.build_verb_group(clause), *shape]
        )

    def build_verb_group(self, clause: Node) -> TermGroup:
        """Return the terms of the verbs that may prove the verb of `clause`."""
        polarity = Polarity.DOWN if clause.negated else Polarity.UP
        return term_groups.build_verb_group(clause, self._expand_word(clause, polarity))

    def build_noun_group(self, noun: Node, clause: Node) -> TermGroup:
        """Return the terms of the phrases that may prove `noun`, an argument of `clause`."""
        group = term_groups.build_noun_group(noun, clause, self.taxonomy)
        field = NOUN_FIELDS.get(noun.role, TermField.OBLIQUE)
        for polarity, prefix in ((Polarity.UP, TermPolarity.UP), (Polarity.DOWN, TermPolarity.DOWN)):
            if group and (lemmas := self._expand_word(noun, polarity)):
                group += format_terms(field + prefix, lemmas)
        return group

    def _expand_word(self, word: Node, polarity: Polarity) -> list[str]:
        return [lemma for source in self._edge_sources for lemma in source.expand_query(word, polarity)]

    def build_same_subject_queries(self, denied: Node, required_groups: list[TermGroup]) -> list[Query]:
        """Return the queries for affirmative facts about the subject of `denied` with `required_groups`."""
        affirmative, subject = list_moods(False, denied.form), denied.children[0]
        if subject.dual and subject.operator != "other":
            required_groups = [*required_groups, [UNIVERSAL]]
        if denied.lemma != "be":
            uncounted = tuple(member for member in denied.children if member is subject or not member.amount)
            return self._build_argument_queries(
                affirmative, replace(denied, children=uncounted), required_groups
            )
        # What the subject's ancestors exclude, WordNet tells.
        taught = [] if subject.senses else self.taxonomy.find_ancestors(subject)
        lemmas = [subject.lemma, *(lemma for lemma in taught if not get_lemma_ancestors(lemma))]
        polarities = (
            list_rule_polarities(subject) if subject.operator in KIND_QUANTIFIERS else list(TermPolarity)
        )
        return [
            build_query(
                affirmative, [*required_groups, format_lemma_terms(TermField.SUBJECT, lemmas, polarities)]
            )
        ]

    def _build_argument_queries(
        self, mood: Sequence[str], clause: Node, required_groups: list[TermGroup]
    ) -> list[Query]:
        subject = get_child(clause, SUBJECT)
        others = [
            self.build_noun_group(noun, clause) for noun in list_arguments(clause) if noun is not subject
        ]
        own = self.build_noun_group(subject, clause) if subject and is_argument(subject) else []
        rest = build_query(mood, [*required_groups, *others])
        queries: list[Query] = [[*rest, *build_query(mood, [own])]]
        if not (subject and own and subject.kind in (NodeType.NOUN, NodeType.NAME)):
            return queries
        if _may_be_named(subject) and len(clause.children) > 1:
            queries += (
                self.keep_if_selective([*rest, *build_query(mood, [[TermField.SUBJECT + ANY_NAME]])]) or []
            )
        return queries + self._build_rule_queries(mood, rest, subject)

    def _build_rule_queries(self, mood: Sequence[str], rest: Query, subject: Node) -> list[Query]:
        """Return the queries for conditional rules about the ancestors of `subject`."""
        kinds = term_groups.build_ancestor_group(subject, TermPolarity.RESTRICTED, self.taxonomy)
        rules = [
            *rest,
            *build_query(mood, [[*kinds, TermField.SUBJECT + TermPolarity.RESTRICTED + ANYTHING]]),
        ]
        if (few := self.keep_if_selective(rules)) is not None:
            return few
        own = [node.lemma for member in subject.children for node in list_nodes(member)]
        met = format_terms(TermField.RESTRICTION, own + self._fetch_description_lemmas(subject))
        return [[*rules, *build_query(mood, [met])]] if met else []

    def keep_if_selective(self, query: Query) -> list[Query] | None:
        """Return `[query]`, or `[]` if it has no match, or None if it has too many."""
        [count] = self._premises.count_matches([query], MAX_UNFILTERED_CANDIDATES + 1)
        if count > MAX_UNFILTERED_CANDIDATES and not self.taxonomy.is_exhaustive:
            most = MAX_UNFILTERED_CANDIDATES * max(
                FILTERED_CORPUS_SENTENCE_COUNT // self._premises.count_sentences(), 1
            )
            if most == MAX_UNFILTERED_CANDIDATES or self._premises.count_matches([query], most + 1)[0] > most:
                return None
        return [query] * bool(count)

    def _fetch_description_lemmas(self, noun: Node) -> list[str]:
        """Return the words of the facts about an individual, or about a kind as a whole."""
        key = lemma, individual = noun.lemma, noun.operator in RIGID
        if key not in self._description_cache:
            subject = format_lemma_terms(
                TermField.SUBJECT, [lemma], [TermPolarity.UP if individual else TermPolarity.DOWN]
            )
            about = build_query(list_moods(False, "") + list_moods(True, ""), [subject])
            [facts] = self._premises.match_facts([about], MAX_DESCRIPTION_FACTS)
            lemmas = (node.lemma for stored in facts for node in list_nodes(stored.fact.tree) if node.senses)
            self._description_cache[key] = [
                word_lemma for word_lemma in dict.fromkeys(lemmas) if word_lemma != "be"
            ]
        return self._description_cache[key]


def build_query(mood: Sequence[str], required_groups: Iterable[TermGroup]) -> Query:
    return [[each + term for each in mood for term in group] for group in required_groups if group]


def _list_goal_moods(goal: Node, clause: Node) -> tuple[str, ...]:
    plain, linked = (list_moods(clause.negated, clause.form, linked) for linked in (False, True))
    if goal.kind in JUNCTIONS:
        return plain + linked
    return linked if is_linked(goal) else plain


def list_arguments(clause: Node) -> list[Node]:
    return [member for member in clause.children if is_argument(member) and member.role not in _STANDARDS]


def format_lemma_terms(
    field: TermField, lemmas: Sequence[str], polarities: Iterable[TermPolarity] = TermPolarity
) -> TermGroup:
    return [term for polarity in polarities for term in format_terms(field + polarity, lemmas)]


def list_rule_polarities(kind: Node) -> list[TermPolarity]:
    """Return the term polarities of rules about `kind`. A restricted rule needs a `kind` with modifiers."""
    return [TermPolarity.DOWN, TermPolarity.RESTRICTED] if kind.children else [TermPolarity.DOWN]


def _may_be_named(subject: Node) -> bool:
    """Return True if a named individual may be an instance of `subject`: "a scientist"."""
    return (
        subject.kind == NodeType.NOUN
        and not subject.dual
        and subject.operator not in (*KIND_QUANTIFIERS, "bare", "that")
    )
