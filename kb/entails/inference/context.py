"""A sentence holds within its context: its title, headings, table row and column, and preceding sentences.

The context supplies qualifiers that the sentence omits. A heading that is a condition or a group is
already part of the sentence's facts, because the reader adds it.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from entails.index.context_terms import HAS_CONTEXT, HEADING_FIELD, build_context_groups, normalize_words
from entails.index.protocol import PremiseIndex, StoredFact
from entails.index.queries import build_literal_query
from entails.inference.edits import Action, Edit, Edits, make_rewrite
from entails.inference.mutations import Mutation
from entails.inference.node_tests import is_anyone, is_clause, is_copula
from entails.logic.algebra import is_argument, negate_tree
from entails.logic.classes import EPISODIC
from entails.logic.fact import (
    NOMINALS,
    OBJECT,
    SUBJECT,
    Node,
    NodeType,
    get_child,
    get_start_offset,
    is_name,
    list_nodes,
    remove_child,
    replace_child,
)
from entails.logic.relations import Relation
from entails.semantics.context import get_restrictions
from entails.tables import read_classes
from entails_api.results import Premise

MAX_QUALIFIERS = 3
"""How many qualifiers of one goal the context may supply."""
_MAX_RESTRICTED_FACTS = 32
_FRAME_DISTANCE = 3
"""A fronted phrase ("On Linux servers, ...") restricts this many following sentences."""
_ROLES = read_classes("inference/context")
_UNSPELLED_ROLES = frozenset(
    [
        SUBJECT,
        OBJECT,
        "modifier",
        "possessor",
        "relative",
        "conjunct",
        "manner",
        "time",
        "measure",
        "complement",
        "degree",
        "result",
        "as",
    ]
)


class Applicability(Enum):
    """Whether a premise that aligns with a goal applies to it in its context."""

    APPLIES = auto()
    APPLIES_BY_DEFAULT = auto()
    """The goal adds a qualifier that the section of the premise does not mention."""
    OUT_OF_CONTEXT = auto()


class ContextChecker:
    """Compares goals with the contexts of their candidate premises."""

    def __init__(self, premises: PremiseIndex) -> None:
        self._premises = premises
        self._premise_cache: dict[int, Premise] = {}

    @cached_property
    def _has_context(self) -> bool:
        return self._premises.count_matches([[[HAS_CONTEXT]]], 1)[0] > 0

    def get_premise(self, sentence: int) -> Premise:
        if sentence not in self._premise_cache:
            [self._premise_cache[sentence]] = self._premises.get_premises([sentence])
        return self._premise_cache[sentence]

    def generate_rewrites(self, goal: Node) -> Iterator[Edits]:
        """Yield the removal of each qualifier of `goal` whose words occur in the context of some fact."""
        options = list(_generate_qualifiers(goal)) if self._has_context else []
        queries = [build_context_groups(collect_words(qualifier)) for qualifier, _ in options]
        counts = self._premises.count_matches(queries, 1) if queries else []
        for (qualifier, remainder), count in zip(options, counts, strict=True):
            if count:
                yield [
                    make_rewrite(Mutation.CONTEXT, goal, remainder, relation=Relation.EQUIVALENT),
                    Edit(Mutation.CONTEXT, Action.ASSUME, qualifier, qualifier, distance=0.0),
                ]

    def find_restricted_facts(self, goal: Node) -> list[StoredFact]:
        """Return the facts about `goal` that a heading restricts, each without its restriction."""
        if not (self._has_context and is_clause(goal)):
            return []
        queries = [[*build_literal_query(tree), [HAS_CONTEXT]] for tree in (goal, negate_tree(goal))]
        unrestricted_facts = []
        for stored in chain(*self._premises.match_facts(queries, _MAX_RESTRICTED_FACTS)):
            if restrictions := get_restrictions(self.get_premise(stored.sentence)):
                tree = _remove_restrictions(stored.fact.tree, normalize_words(" ".join(restrictions)))
                unrestricted_facts.append(stored._replace(fact=replace(stored.fact, tree=tree)))
        return unrestricted_facts

    def find_case_specific_facts(self, goal: Node) -> list[StoredFact]:
        """Return the facts that give the subject of `goal` a value for one case, each without that case.

        Example: "The default shell for Windows is cmd", if `goal` is "The default shell is cmd".
        """
        if not (is_copula(goal) and goal.form == "present") or any(
            node.role == "for" for node in list_nodes(goal)
        ):
            return []
        general_facts = []
        for stored in self._premises.match_facts([build_literal_query(goal)], _MAX_RESTRICTED_FACTS)[0]:
            tree = stored.fact.tree
            subject = tree.children[0] if is_clause(tree) else tree
            if case := get_child(subject, "for"):
                tree = replace_child(tree, subject, remove_child(subject, case))
                general_facts.append(stored._replace(fact=replace(stored.fact, tree=tree)))
        return general_facts

    def check_premise(
        self, stored: StoredFact, goal: Node, qualifiers: Sequence[Node], edits: Edits
    ) -> Applicability:
        """Decide whether `stored`, which `edits` align with `goal`, applies to `goal` with `qualifiers`."""
        premise = self.get_premise(stored.sentence)
        if qualifiers and not all(
            self._is_qualifier_supplied(stored, qualifier, edits) for qualifier in qualifiers
        ):
            return Applicability.OUT_OF_CONTEXT
        added = [
            edit.target
            for edit in edits
            if edit.is_downward
            and edit.target is edit.replacement
            and edit.mutation in (Mutation.ARGUMENT, Mutation.MODIFIER)
        ]
        if self._is_anaphoric_denial(stored, goal, added):
            return Applicability.OUT_OF_CONTEXT
        context_words = collect_context_words(premise)
        unstated = [
            phrase
            for phrase in added
            if phrase.role not in (SUBJECT, OBJECT) and not collect_words(phrase) <= context_words
        ]
        if not unstated or not _list_section_labels(premise):
            return Applicability.APPLIES
        if any(
            phrase.role in _ROLES["topic role"] or self._matches_other_section(phrase, context_words)
            for phrase in unstated
        ):
            return Applicability.OUT_OF_CONTEXT
        return Applicability.APPLIES_BY_DEFAULT

    def _is_qualifier_supplied(self, stored: StoredFact, qualifier: Node, edits: Edits) -> bool:
        context_words = collect_context_words(self.get_premise(stored.sentence))
        if not collect_words(qualifier) <= context_words:
            return False
        # The sentence's own qualifier overrides its heading: "For vision, the premium is $5".
        for edit in edits:
            if (
                edit.action is Action.INSERT
                and not edit.is_downward
                and (edit.replacement.role == qualifier.role or edit.target.kind == NodeType.NOUN)
            ):
                return False
        if not is_name(qualifier):
            return True
        # After "Luanda is the capital" under the title "Angola", "the population" may be Luanda's.
        trees = [stored.fact.tree, *self._list_preceding_trees(stored, 1)]
        subjects = [child for tree in trees for child in tree.children[:1] if is_name(child)]
        return all(not collect_words(subject).isdisjoint(context_words) for subject in subjects)

    def _is_anaphoric_denial(self, stored: StoredFact, goal: Node, added: list[Node]) -> bool:
        """Return True if `goal` narrows a denial whose domain the surrounding text determines."""
        denial = stored.fact.tree
        has_surroundings = (
            stored.sentence != stored.document
            or stored.fact.origin
            or _list_section_labels(self.get_premise(stored.sentence))
        )
        if not (denial.negated and is_clause(denial) and has_surroundings):
            return False
        goal_lemmas = {node.lemma for node in list_nodes(goal)}
        for argument in denial.children[1:]:
            # "You pay nothing" is about the current topic, and "this plan" is one particular plan.
            if (
                is_anyone(argument)
                and argument.lemma == "thing"
                and denial.form not in EPISODIC
                and (added or "thing" not in goal_lemmas)
            ):
                return True
            if argument.operator == "the" and any(
                node.lemma == argument.lemma and not set(added).isdisjoint(node.children)
                for node in list_nodes(goal)
            ):
                return True
        roles = {phrase.role for phrase in added if phrase.kind in NOMINALS}
        trees = self._list_preceding_trees(stored, _FRAME_DISTANCE) if roles else []
        return any(
            frame.role in roles and collect_words(frame) not in map(collect_words, added)
            for tree in trees
            for frame in _list_fronted_phrases(tree)
        )

    def _list_preceding_trees(self, stored: StoredFact, count: int) -> list[Node]:
        sentences = [
            self._premises.get_preceding_sentence(stored.sentence, distance)
            for distance in range(1, count + 1)
        ]
        facts = self._premises.get_facts([sentence for sentence in sentences if sentence is not None])
        return [other.fact.tree for sentence_facts in facts for other in sentence_facts]

    def _matches_other_section(self, phrase: Node, context_words: frozenset[str]) -> bool:
        query = build_context_groups(collect_words(phrase) - context_words, (HEADING_FIELD,))
        return self._premises.count_matches([query], 1)[0] > 0


def list_qualifiers(edits: Sequence[Edit]) -> list[Node]:
    """Return the qualifiers that `edits` removed from a goal, for a context to supply."""
    return [
        edit.target for edit in edits if edit.mutation == Mutation.CONTEXT and edit.action is Action.ASSUME
    ]


def is_different_scope(first: Premise, second: Premise) -> bool:
    """Return True if two sentences have different restrictions, or are in two sections of a document."""
    if get_restrictions(first) != get_restrictions(second):
        return True
    is_same_document = (first.source, first.record, first.title) == (
        second.source,
        second.record,
        second.title,
    )
    label_pairs = zip(_list_section_labels(first), _list_section_labels(second), strict=False)
    return is_same_document and any(one != other for one, other in label_pairs)


def collect_words(phrase: Node) -> frozenset[str]:
    """Return the normalized words of `phrase`, with its prepositions and negations."""
    words = []
    for node in list_nodes(phrase):
        is_spelled = node.role not in _UNSPELLED_ROLES and (
            node.role != "under" or node.kind == NodeType.AMOUNT
        )
        words += [
            node.text,
            node.role * is_spelled,
            "not" * (node.negated and (node is not phrase or node.role != "")),
        ]
        if node.kind == NodeType.NOUN and node.amount:
            words.append(node.determiner)
    return normalize_words(" ".join(words))


def collect_context_words(premise: Premise) -> frozenset[str]:
    labels = (premise.title, *premise.headings, premise.row, premise.column, premise.lead_in)
    return frozenset[str]().union(*map(normalize_words, labels))


def _list_section_labels(premise: Premise) -> list[str]:
    return [label for label in (*premise.headings, premise.row) if label and label != premise.title]


def _remove_restrictions(tree: Node, restriction_words: frozenset[str]) -> Node:
    if tree.kind == NodeType.SUBORDINATION and collect_words(tree.children[0]) & restriction_words:
        return _remove_restrictions(tree.children[-1], restriction_words)
    adjuncts = [
        child
        for child in tree.children[1:]
        if child.role != OBJECT and collect_words(child) <= restriction_words
    ]
    return replace(tree, children=tuple(child for child in tree.children if child not in adjuncts))


def _list_fronted_phrases(tree: Node) -> list[Node]:
    if not is_clause(tree) or tree.form in EPISODIC:
        return []
    return [
        child
        for child in tree.children[1:]
        if is_argument(child) and 0 <= get_start_offset(child) < tree.children[0].start
    ]


def _generate_qualifiers(goal: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each phrase of `goal` that a context could supply, with `goal` without that phrase."""
    options: list[tuple[Node, Node]] = []
    if goal.kind == NodeType.SUBORDINATION and len(goal.children) == 2 and not goal.negated:
        condition, main = goal.children
        if goal.lemma in ("if", "while", "after", "before"):
            options.append((replace(condition, role=goal.lemma), replace(main, role="")))
    elif is_clause(goal) and goal.form not in EPISODIC:
        has_predicate = goal.lemma != "be" or len(goal.children) > 2
        for child in goal.children:
            if has_predicate and child.role in _ROLES["clause qualifier"] and child is not goal.children[0]:
                options.append((child, remove_child(goal, child)))
            options += [
                (qualifier, replace_child(goal, child, noun))
                for qualifier, noun in _generate_noun_qualifiers(child)
            ]
    yield from (option for option in options if collect_words(option[0]) - {"not"})


def _generate_noun_qualifiers(noun: Node) -> Iterator[tuple[Node, Node]]:
    for child in noun.children if noun.kind in (NodeType.NOUN, NodeType.AMOUNT) else ():
        if child.role in _ROLES["noun qualifier"] and (noun.kind == NodeType.NOUN or child.role != "of"):
            yield child, remove_child(noun, child)
        for qualifier, inner_noun in _generate_noun_qualifiers(child):
            yield qualifier, replace_child(noun, child, inner_noun)
