"""Which clauses a sentence's tree entails (after Angeli, Premkumar and Manning, ACL 2015).

At each arc the search yields the clause below, goes further down, or stops. Polarity, restriction and the
governing verb's signature decide which.
"""

from collections.abc import Hashable, Iterator, Sequence

from msgspec.structs import replace

from entails.logic.algebra import GROUP, list_clauses
from entails.logic.classes import EPISODIC, is_hedged
from entails.logic.fact import (
    CONJUNCT,
    Fact,
    Node,
    NodeType,
    get_child,
    get_semantic_key,
    get_widest_scope_argument,
    is_indefinite,
    replace_child,
)
from entails.logic.operators import CONNECTIVES
from entails.semantics.extraction.alternations import derive_alternations, derive_conditional_alternations
from entails.semantics.extraction.circumstances import derive_circumstance_facts
from entails.semantics.extraction.descriptions import derive_description_facts, derive_predicate_noun_facts
from entails.semantics.extraction.implications import (
    apply_default_tense,
    derive_hedge_facts,
    derive_implications,
)
from entails.semantics.extraction.nominalizations import (
    derive_light_verb_condition,
    derive_nominalization_facts,
)
from entails.semantics.extraction.privations import derive_privation_facts

MAX_FACTS = 512
"""The most facts that one sentence yields."""


def extract_facts(assertions: list[Fact]) -> list[Fact]:
    """Return the atomic clauses of `assertions` and the facts that they imply."""
    facts: list[Fact] = []
    seen: set[Hashable] = set()
    agenda = list(assertions)
    for fact in agenda:
        tree = fact.tree
        if tree.kind != NodeType.AND or tree.operator or tree.negated:
            if facts:  # Most sentences have one fact, and need no comparing.
                seen = seen or {get_semantic_key(facts[0].tree)}
                if (key := get_semantic_key(tree)) in seen:
                    continue
                seen.add(key)
            facts.append(replace(fact, tree=_remove_subject_conjuncts(tree)))
            if len(facts) == MAX_FACTS:
                break
        for derived in _derive_facts(tree):
            agenda.append(Fact(derived.tree, derived.origin or fact.origin, derived.default or fact.default))
    return facts


def extract_alternations(facts: Sequence[Fact]) -> list[Fact]:
    """Return default facts that restate `facts` in other constructions, and the facts that those imply."""
    restated = [
        replace(derived, antecedents=fact.antecedents, resolutions=fact.resolutions)
        for fact in facts
        for alternation in _derive_restatements(fact.tree)
        for derived in extract_facts([alternation])
    ]
    seen = {get_semantic_key(fact.tree) for fact in facts} if restated else set()
    distinct = {get_semantic_key(fact.tree): fact for fact in restated}
    return [fact for key, fact in distinct.items() if key not in seen][: MAX_FACTS - len(facts)]


def _derive_restatements(tree: Node) -> Iterator[Fact]:
    if tree.kind == NodeType.SUBORDINATION:
        yield from derive_conditional_alternations(tree)
        yield from derive_light_verb_condition(tree)
    elif tree.kind == NodeType.CLAUSE and tree.children:
        yield from derive_alternations(tree)
        yield from derive_nominalization_facts(tree)


def _remove_subject_conjuncts(tree: Node) -> Node:
    """ "A man sings and dances" gives "a man dances"; that the same man sings is a fact of its own."""
    subject = get_widest_scope_argument(tree)
    if subject is None or not is_indefinite(subject) or get_child(subject, CONJUNCT) is None:
        return tree
    own = tuple(member for member in subject.children if member.role != CONJUNCT)
    return replace_child(tree, subject, replace(subject, children=own))


def _derive_facts(tree: Node) -> Iterator[Fact]:
    if tree.kind == NodeType.AND and not tree.negated and tree.operator != GROUP:
        for part in tree.children:
            yield Fact(replace(part, role=""), "conjunct")
    elif tree.kind == NodeType.SUBORDINATION:
        yield from _derive_subordination_facts(tree)
    elif tree.kind == NodeType.CLAUSE and tree.children:
        hedged = is_hedged(tree)
        yield from derive_description_facts(tree, hedged)
        for consequences in (
            (derive_hedge_facts,)
            if hedged
            else (
                derive_implications,
                derive_predicate_noun_facts,
                derive_circumstance_facts,
                derive_privation_facts,
            )
        ):
            yield from consequences(tree)


def _derive_subordination_facts(link: Node) -> Iterator[Fact]:
    connective = CONNECTIVES.get(link.lemma)
    if connective is None or link.negated or len(link.children) != 2 or connective.asserts == "none":
        return
    subordinate, main = link.children
    mains = list_clauses(main)
    if not connective.always and any(clause.form not in EPISODIC or clause.operator for clause in mains):
        return
    denied = any(clause.negated for clause in mains)
    # "Did not leave before noon" denies the time, and "did not leave because it rained" maybe the reason.
    if not denied or connective.always:
        yield Fact(main, "main clause", default=denied and not link.form)
    if connective.asserts == "both" and not any(map(_has_bound_subject, list_clauses(subordinate))):
        yield Fact(apply_default_tense(subordinate, mains[0].form), "subordinate clause")


def _has_bound_subject(clause: Node) -> bool:
    """Whether the subject may stand for each thing that the main clause speaks of."""
    subject = get_widest_scope_argument(clause)
    return subject is not None and (subject.kind == NodeType.GAP or subject.lemma == "they")
