"""The inference rules other than substitution. Each derives a goal from a tree and the lemmas."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.logic.algebra import fill_gap, is_argument, make_copula, move_across_negation, negate_tree
from entails.logic.fact import (
    CONJUNCT,
    OBJECT,
    RELATIVE,
    SUBJECT,
    Node,
    NodeType,
    append_children,
    get_child,
    get_semantic_key,
    is_plain,
    list_nodes,
    remove_child,
    replace_child,
)
from entails.logic.operators import EVERY, EXISTENTIAL, RIGID, get_operator_name
from entails.logic.relations import Relation
from entails.verification import comparatives, lexical
from entails.verification.calculus import Calculus

_ATTRIBUTES = ("modifier", "of", "than", RELATIVE, CONJUNCT)
_TRANSITIVE_LINKS = ("if", "before", "after")


def follows_in_one_step(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Return True if a goal follows from a tree in one step."""
    if any(calculus.entails_tree(part, goal) for part in (tree, *_generate_detachments(tree, calculus))):
        return True
    if goal.kind == tree.kind == NodeType.SUBORDINATION:
        return calculus.allows_defaults and get_semantic_key(goal) in map(
            get_semantic_key, _generate_default_subordinations(tree, calculus)
        )
    if goal.kind != NodeType.CLAUSE or not (goal.children and tree.children):
        return False
    if _follows_by_empty_restrictor(goal, tree):
        return True
    rules = _VALID + _DEFAULTS if calculus.allows_defaults else _VALID
    return tree.kind == NodeType.CLAUSE and any(rule(goal, tree, calculus) for rule in rules)


def is_tautology(goal: Node, calculus: Calculus) -> bool:
    """Return True if a goal needs no premise: the lemmas give it, or WordNet does."""
    if calculus.is_proved(goal) or (
        calculus.allows_defaults
        and (comparatives.follows_by_scale_ends(goal, calculus) or _follows_by_same_event(goal, calculus))
    ):
        return True
    if goal.lemma != "be" or len(goal.children) != 2 or goal.operator:
        return False
    subject, other = goal.children
    if subject.kind == other.kind == NodeType.NAME and calculus.allows_defaults:
        if other.role == "in":
            return not (goal.negated or subject.children or other.children) and lexical.is_located_in(
                subject, other
            )
        return other.role == OBJECT and (subject.lemma == other.lemma) != goal.negated
    if goal.negated:
        return calculus.allows_defaults and other.role == OBJECT and lexical.is_exclusive_pair(subject, other)
    known = get_operator_name(subject) == "some" and bool(subject.senses) and not subject.children
    general = subject.operator in (*RIGID, "generic", "typical") or get_operator_name(subject) == EVERY
    itself = replace(subject, operator=other.operator, dual=False, amount=None)
    return (known or general) and other.role == OBJECT and get_semantic_key(itself) == get_semantic_key(other)


def _generate_detachments(tree: Node, calculus: Calculus) -> Iterator[Node]:
    """Yield what follows from `tree` by modus ponens, modus tollens and the disjunctive syllogism."""
    if tree.negated:
        return
    if (tree.kind, tree.lemma) == (NodeType.SUBORDINATION, "if"):
        condition, main = tree.children[0], tree.children[-1]
        if calculus.is_proved(condition):
            yield main
        if calculus.is_proved(negate_tree(main)):
            yield negate_tree(condition)
    elif tree.kind == NodeType.OR and not tree.operator:
        for part in tree.children:
            if all(calculus.is_proved(negate_tree(other)) for other in tree.children if other is not part):
                yield part


def _generate_default_subordinations(link: Node, calculus: Calculus) -> Iterator[Node]:
    """Yield the negation, the converse and the chains that follow from `link` by default."""
    if link.negated or link.lemma not in _TRANSITIVE_LINKS:
        return
    subordinate, main = link.children
    if link.lemma == "if":
        yield replace(link, negated=True, children=(subordinate, negate_tree(main)))
    else:
        yield replace(link, lemma=lexical.CONVERSES[link.lemma], children=(main, subordinate))
    for lemma in calculus.lemmas:
        has_same_connective = (lemma.kind, lemma.lemma, lemma.negated) == (link.kind, link.lemma, False)
        if has_same_connective and get_semantic_key(lemma.children[-1]) == get_semantic_key(subordinate):
            yield replace(link, children=(lemma.children[0], main))


def _follows_by_empty_restrictor(goal: Node, tree: Node) -> bool:
    """Check a vacuous universal: "Every man sang" entails "Every man who did not sing danced"."""
    subject = goal.children[0]
    conjuncts = [member for member in subject.children if member.role == CONJUNCT]
    given = [fill_gap(negate_tree(conjunct), remove_child(subject, conjunct)) for conjunct in conjuncts]
    return (
        subject.dual
        and subject.operator in EXISTENTIAL
        and get_semantic_key(tree) in map(get_semantic_key, given)
    )


def _follows_by_conversion(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check conversion: "Some B are A" entails "Some A are B"."""
    if (
        goal.lemma != "be"
        or goal.negated
        or [get_operator_name(member) for member in goal.children] != ["some"] * 2
    ):
        return False
    return goal.children[1].role == OBJECT and get_semantic_key(
        _swap_arguments(goal, OBJECT)
    ) == get_semantic_key(tree)


def _swap_arguments(clause: Node, role: str) -> Node:
    """Return `clause` with its second argument as its subject, and its subject in `role`."""
    subject, other, *rest = clause.children
    return replace(clause, children=(replace(other, role=subject.role), replace(subject, role=role), *rest))


def _follows_by_converse_preposition(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check a converse preposition: "B is below A" entails "A is above B" and "B is not above A"."""
    if goal.lemma != "be" or len(goal.children) != 2 or any(m.operator not in RIGID for m in goal.children):
        return False
    subject, other = goal.children
    converse = lexical.CONVERSES.get(other.role, "")
    alternative = replace(goal, negated=False, children=(subject, replace(other, role=converse)))
    return get_semantic_key(
        alternative if goal.negated else _swap_arguments(goal, converse)
    ) == get_semantic_key(tree)


def _follows_by_symmetry(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check a symmetric verb: "Tom married Ann" entails "Ann married Tom"."""
    pair = [member for member in goal.children[:2] if member.operator in RIGID]
    return (
        goal.lemma in lexical.WORD_CLASSES["symmetric"]
        and len(pair) == 2
        and get_semantic_key(_swap_arguments(goal, OBJECT)) == get_semantic_key(tree)
    )


def _follows_by_meronymy(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check meronymy: "A wheel is part of a car" entails "A car has a wheel"."""
    part, predicate = tree.children[0], get_child(tree, OBJECT)
    whole = predicate and get_child(predicate, "of")
    if not (predicate and whole and is_plain(tree)) or (goal.lemma, tree.lemma, predicate.lemma) != (
        "have",
        "be",
        "part",
    ):
        return False
    return is_plain(goal) and [m.lemma for m in goal.children] == [whole.lemma, part.lemma]


def _follows_by_existence(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check that `goal` asserts the existence of a referent that the premise introduces."""
    tense = "present" if tree.form == "progressive" else tree.form
    there = [
        make_copula(replace(noun, role=SUBJECT), tense=tense) for noun in calculus.asserted if not noun.dual
    ]
    return get_semantic_key(goal) in map(get_semantic_key, there)


def _follows_by_contraposition(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check contraposition: if every Y does something, whatever does not do it is no Y."""
    kind, ruled = get_child(goal, OBJECT), tree.children[0]
    if goal.lemma != "be" or not goal.negated or len(goal.children) != 2 or get_operator_name(ruled) != EVERY:
        return False
    exception = replace_child(negate_tree(tree, after=1), ruled, goal.children[0])
    return (
        kind is not None
        and get_semantic_key(kind) == get_semantic_key(ruled)
        and calculus.is_proved(exception)
    )


def _follows_by_zero_count(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check a zero count: "has no moons" entails "does not have exactly two moons"."""
    denied = negate_tree(goal)
    counts = [
        m for m in denied.children[1:] if get_operator_name(m) == "exactly" and m.amount and m.amount[0] > 0
    ]
    uncounted = [
        replace_child(denied, count, replace(count, operator="some", amount=None)) for count in counts
    ]
    return is_plain(denied) and get_semantic_key(negate_tree(tree)) in map(get_semantic_key, uncounted)


def _follows_by_exclusion(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check alternation: `tree` affirms what `goal` denies, with one phrase that excludes the goal's."""
    denied = negate_tree(goal, after=1)
    if not goal.negated or tree.negated or len(denied.children) != len(tree.children):
        return False
    if denied.lemma != tree.lemma:
        return lexical.is_exclusive_pair(tree, denied) and get_semantic_key(
            replace(denied, lemma=tree.lemma)
        ) == get_semantic_key(tree)
    pairs = [
        (a, b)
        for a, b in zip(tree.children, denied.children, strict=True)
        if get_semantic_key(a) != get_semantic_key(b)
    ]
    if len(pairs) != 1:
        return False
    stated, claimed = pairs[0]
    if stated is tree.children[0]:  # An office has one bearer.
        office = (
            get_child(tree, OBJECT)
            if tree.lemma == "be" and stated.kind == claimed.kind == NodeType.NAME
            else None
        )
        return (
            office is not None and office.operator == "the" and office.lemma in lexical.WORD_CLASSES["office"]
        )
    if stated.kind == claimed.kind == NodeType.NAME:  # Only a birth, a death or a town has one place.
        is_unique = tree.lemma in (*lexical.WORD_CLASSES["life event"], "be") and claimed.role == "in"
        return is_unique and lexical.is_exclusive_pair(stated, claimed)
    return any(
        a.role == b.role
        and a.kind != NodeType.NAME
        and (lexical.is_exclusive_pair(a, b) or _is_other_limit(a, b, tree))
        for a in list_nodes(stated)
        for b in list_nodes(claimed)
    )


def _is_other_limit(stated: Node, claimed: Node, clause: Node) -> bool:
    """Return True if two amounts are different caps, or different figures in a rule."""
    if stated.kind != NodeType.AMOUNT or stated.lemma != claimed.lemma or stated.amount == claimed.amount:
        return False
    return bool(clause.operator) or all(
        amount.text.lower().startswith("up to") for amount in (stated, claimed)
    )


def _follows_by_transfer(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check a transfer: "Acme gives employees a laptop" entails "Employees get a laptop"."""
    classes, recipient = lexical.WORD_CLASSES, get_child(tree, "to")
    if goal.lemma not in classes["receiving"] or tree.lemma not in classes["giving"] or recipient is None:
        return False
    others = [child for child in tree.children if child.role != SUBJECT and child is not recipient]
    subject = replace(recipient, role=SUBJECT, operator=goal.children[0].operator)
    receipt = replace(tree, lemma=goal.lemma, children=(subject, *others))
    return is_plain(tree) and get_semantic_key(receipt) == get_semantic_key(goal)


def _follows_by_same_event(goal: Node, calculus: Calculus) -> bool:
    """Check a unique event: a birth or a death has every location and time that the lemmas give it."""
    if goal.lemma not in lexical.WORD_CLASSES["life event"] or not is_plain(goal) or len(goal.children) < 3:
        return False
    person, *adjuncts = goal.children
    return person.kind == NodeType.NAME and all(
        calculus.is_proved(replace(goal, children=(person, adjunct))) for adjunct in adjuncts
    )


def _follows_by_witness(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check a witness: an event of one member of a kind supports the existential reading of a generic."""
    kind = goal.children[0]
    if not calculus.allows_witness or goal.negated or get_operator_name(kind) not in ("generic", "some"):
        return False
    some = replace_child(replace(goal, form=tree.form), kind, replace(kind, operator="some"))
    return get_semantic_key(some) == get_semantic_key(tree)


def _follows_by_reattachment(goal: Node, tree: Node, calculus: Calculus) -> bool:
    """Check reattachment of a prepositional phrase between the verb and the preceding noun."""
    return calculus.compute_relation(_raise_phrases(tree), _raise_phrases(goal)) is Relation.EQUIVALENT


def _raise_phrases(clause: Node) -> Node:
    for host in filter(is_argument, clause.children):
        if host.operator == "generic" or (host.dual and not clause.negated):
            continue  # There the phrase restricts a rule.
        for phrase in (member for member in host.children if member.role not in _ATTRIBUTES):
            moved = move_across_negation(clause, phrase)
            return _raise_phrases(
                append_children(replace_child(clause, host, remove_child(host, phrase)), moved)
            )
    return clause


_VALID = (
    comparatives.follows_by_comparison,
    comparatives.follows_by_count_comparison,
    _follows_by_conversion,
    _follows_by_contraposition,
    _follows_by_zero_count,
)
_DEFAULTS = (
    _follows_by_exclusion,
    _follows_by_witness,
    _follows_by_reattachment,
    _follows_by_converse_preposition,
    _follows_by_symmetry,
    _follows_by_meronymy,
    _follows_by_transfer,
    _follows_by_existence,
)
