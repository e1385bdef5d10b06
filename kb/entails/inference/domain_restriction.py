"""Domain restriction: a context-dependent statement does not apply to entities of other documents.

"There is no bar" tells of one hotel, and "Everyone discovered his motives" of one story. Taken at their word
they would settle countless claims, so mutations that lead far from them are refused.
"""

from entails.inference.alignment.edit_builders import is_meaning_changed
from entails.inference.edges import lexical
from entails.inference.edits import Edits, list_subgoals, uses_mutation
from entails.inference.mutations import Mutation
from entails.inference.node_tests import (
    WORD_CLASSES,
    get_predicate_noun,
    is_action,
    is_anyone,
    is_existence_denial,
    is_pronoun,
)
from entails.logic.algebra import list_clauses
from entails.logic.classes import EPISODIC
from entails.logic.fact import (
    SUBJECT,
    Fact,
    Node,
    NodeType,
    get_child,
    get_widest_scope_argument,
    is_name,
    list_nodes,
)
from entails.semantics.composition.names import is_place
from entails.semantics.word_classes import PERSON, is_kind

_NARROWING_MUTATIONS = (
    Mutation.HYPERNYM,
    Mutation.COMMON_KNOWLEDGE,
    Mutation.TAUGHT,
    Mutation.TAUGHT_KNOWN_WORD,
)
_LINKED = ("main clause", "subordinate clause")
_INCIDENTAL_ORIGINS = ("example", "appositive")
"""The origins of an "is a" that may hold of some only: "shapes, including animals"."""


def violates_domain_restriction(
    fact: Fact, goal: Node, edits: Edits, is_single_document: bool, is_large_corpus: bool
) -> bool:
    """Return True if `edits` apply a context-dependent `fact` to entities outside its source document.

    Example: "All passengers survived" must not prove `goal` for another document's passengers.
    """
    if is_large_corpus and is_domain_restricted(fact.tree) and _is_name_classified_by_wordnet(goal, edits):
        return True
    if is_large_corpus and _is_personification(goal) and is_meaning_changed(edits):
        return True
    return any(_exceeds_domain(fact, part, edits, is_single_document) for part in list_clauses(goal))


def is_domain_restricted(rule: Node) -> bool:
    """Return True if a rule may be about the things at hand alone: "All life was lost", "Each state is a
    tuple".

    In a large corpus, it holds only of what its own document calls by that noun.
    """
    subject = get_widest_scope_argument(rule)
    if (
        subject is None
        or subject.kind != NodeType.NOUN
        or not (subject.dual or subject.operator == "generic")
    ):
        return False
    return (
        rule.form in EPISODIC or subject.determiner == "each" or subject.lemma in WORD_CLASSES["vague noun"]
    )


def _is_name_classified_by_wordnet(goal: Node, edits: Edits) -> bool:
    """Return True if WordNet alone makes a named thing one of those that a rule speaks of."""
    asked = get_widest_scope_argument(goal)
    return asked is not None and is_name(asked) and not list_subgoals(edits)


def _is_personification(goal: Node) -> bool:
    """Return True if `goal` calls a place a kind of person, as a corpus calls a country "a winner"."""
    kind, name = get_predicate_noun(goal), get_widest_scope_argument(goal)
    if goal.negated or kind is None or name is None or not is_name(name) or not is_kind(kind, PERSON):
        return False
    return is_place(name.lemma) and not (lexical.is_person(name) or lexical.may_be_person(name))


def _exceeds_domain(fact: Fact, goal: Node, edits: Edits, is_single_document: bool) -> bool:
    premise = fact.tree
    if (subject := get_widest_scope_argument(premise)) is None or (
        asked := get_widest_scope_argument(goal)
    ) is None:
        return False
    passing_state = fact.origin in _LINKED and premise.form == "past" and not is_action(premise)
    if passing_state and uses_mutation(edits, Mutation.OTHER_AMOUNT, Mutation.ANTONYM):
        return True  # Who "was 30 when he married" was 40 at another time.
    if subject.determiner == "none" and _is_instantiated_pronoun(subject, goal):
        return True  # "… but none were made" is none of those just named.
    # "There is no bar" does not say where, as "There are no snakes in Ireland" does.
    nowhere = is_existence_denial(premise) and all(m.kind == NodeType.MODIFIER for m in subject.children)
    if nowhere and is_meaning_changed(edits):
        return not is_single_document or asked.operator == "generic"
    if is_single_document:
        return False
    is_count = subject.operator == "exactly" and premise.lemma == "be" and not _is_situated(premise)
    if is_count and asked.dual:  # "There are three schools" refutes no other place's count.
        return True
    if any(
        _is_instantiated_pronoun(m, goal) and _has_contextual_domain(m, premise) for m in premise.children
    ):
        return True
    narrowed = uses_mutation((edit for edit in edits if edit.is_downward), *_NARROWING_MUTATIONS)
    if fact.origin in _INCIDENTAL_ORIGINS and (narrowed or (asked.operator == "typical" and asked.senses)):
        return True
    if narrowed and _is_vague_rule(premise):
        return True
    if premise.negated and fact.origin and is_pronoun(subject):  # "… as you cannot see"
        return is_meaning_changed(edits)
    return premise.negated and _is_denial_recontextualized(premise, goal)


def _is_instantiated_pronoun(phrase: Node, goal: Node) -> bool:
    """Return True if a phrase is "everyone", "nothing" or the like, and the goal has something
    else for it.
    """
    return phrase.dual and is_anyone(phrase) and all(member.lemma != phrase.lemma for member in goal.children)


def _has_contextual_domain(pronoun: Node, clause: Node) -> bool:
    if clause.form in EPISODIC and not clause.negated:  # "Everyone discovered his motives."
        return True
    if pronoun is not clause.children[0]:
        return False
    empty = all(node.pos != "n" for node in list_nodes(clause))  # "Nothing could be done."
    return empty or (pronoun.lemma, clause.lemma) == ("thing", "be")  # "Everything is will."


def _is_vague_rule(clause: Node) -> bool:
    """Return True if the subject of `clause` refers to entities just mentioned: "Each object is a mirror"."""
    subject = clause.children[0]
    defines = subject.determiner == "each" or get_predicate_noun(clause) is not None
    return (
        subject.lemma in WORD_CLASSES["vague noun"]
        and not subject.children
        and (defines or clause.form in EPISODIC)
    )


def _is_denial_recontextualized(denial: Node, goal: Node) -> bool:
    """Return True if a goal gives an agent, a name or a date to a denial that has nothing to place it."""
    subject, *rest = denial.children
    names_agent = get_child(goal, SUBJECT) is not None and get_child(denial, SUBJECT) is None
    if subject.dual and is_anyone(subject) and names_agent:  # "There is nothing to be done."
        return not rest
    if subject.dual and denial.form in EPISODIC:  # "No ships were sunk" tells of one battle.
        return (names_agent or _is_situated(goal)) and not _is_situated(denial)
    # "ATP is not produced" tells what some poison does.
    return names_agent and subject.operator == "generic" and not rest and not denial.operator


def _is_situated(clause: Node) -> bool:
    return any(is_name(node) or node.lemma == "date" for node in list_nodes(clause))
