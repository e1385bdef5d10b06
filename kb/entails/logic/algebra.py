"""Operations on fact trees that keep them in negation normal form."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from entails.logic.fact import (
    CONJUNCT,
    JUNCTIONS,
    NOMINALS,
    OBJECT,
    SUBJECT,
    Node,
    NodeType,
    Role,
    append_children,
    get_widest_scope_argument,
)
from entails.logic.operators import EXISTENTIAL, SELF_DUAL

HOLE = Node(NodeType.GAP, "", SUBJECT, operator="name")
"""What a relative clause is about."""
IMPLICIT_SUBJECT = Node(NodeType.GAP, "unsaid", SUBJECT, operator="name")
"""The subject of a verb phrase: not yet bound or, in an infinitive, left to the verb above."""
SHARED = "shared"
"""The operator of a junction inside one quantifier's scope: "most sing and dance" are the same singers."""
GROUP = "group"
"""The operator of "A and B" taken together."""


def make_junction(kind: NodeType, parts: Iterable[Node], operator: str = "") -> Node:
    """Return the flattened conjunction or disjunction of `parts`, or the only part."""
    flat: list[Node] = []
    for part in parts:
        if part.kind == kind and part.operator == operator and not part.negated:
            flat.extend(part.children)
        else:
            flat.append(part)
    if len(flat) == 1:
        return flat[0]
    return Node(kind, kind.name.lower(), operator=operator, children=tuple(flat))


def is_argument(node: Node) -> bool:
    """Return True if `node`, a child of a clause, takes scope over the predicate and is not an event
    modifier.
    """
    return (node.kind in NOMINALS or node.operator == GROUP) and not node.negated


def is_hole(node: Node) -> bool:
    return node.kind == NodeType.GAP and node.lemma == HOLE.lemma


def has_subject_gap(tree: Node) -> bool:
    first = get_widest_scope_argument(tree)
    return first is not None and first.kind == NodeType.GAP


def _is_scopeless(phrase: Node) -> bool:
    return phrase.operator in SELF_DUAL or phrase.operator == GROUP


def to_dual(argument: Node) -> Node:
    return argument if _is_scopeless(argument) else replace(argument, dual=not argument.dual)


def move_across_negation(clause: Node, member: Node) -> Node:
    """Convert the child `member` between its forms outside and inside the negation of `clause`."""
    return to_dual(member) if clause.negated and is_argument(member) else member


def negate_tree(tree: Node, after: int = 0) -> Node:
    """Return the contradictory of `tree`. Its first `after` children keep scope over the negation."""
    if tree.kind in JUNCTIONS:
        kind = NodeType.OR if tree.kind == NodeType.AND else NodeType.AND
        parts = tuple([negate_tree(part, after) for part in tree.children])
        return replace(tree, kind=kind, lemma=kind.name.lower(), children=parts)
    if tree.kind != NodeType.CLAUSE:
        return replace(tree, negated=not tree.negated)
    children = list(tree.children)
    for index in range(after, len(children)):
        member = children[index]
        if is_argument(member):
            children[index] = to_dual(member)
            if member.operator == "exactly":  # Not monotone, so negation cannot pass it.
                return replace(tree, children=tuple(children))
    modal_dual = bool(tree.operator) and not tree.dual
    return replace(tree, children=tuple(children), negated=not tree.negated, dual=modal_dual)


def map_clauses(tree: Node, transform: Callable[[Node], Node]) -> Node:
    """Apply `transform` to the clause `tree`, or to every clause of the junction `tree`."""
    if tree.kind in JUNCTIONS:
        return replace(tree, children=tuple([map_clauses(part, transform) for part in tree.children]))
    return transform(tree)


def list_clauses(tree: Node) -> list[Node]:
    if tree.kind in JUNCTIONS:
        return [clause for part in tree.children for clause in list_clauses(part)]
    return [tree]


def list_conjuncts(tree: Node) -> tuple[Node, ...]:
    """Return the children of a plain conjunction, or `tree` alone."""
    return tree.children if tree.kind == NodeType.AND and not tree.operator else (tree,)


def fill_gap(tree: Node, phrase: Node, gap: Node = HOLE) -> Node:
    """Put the noun phrase `phrase` in the `gap` of `tree`, with the widest scope."""
    if phrase.negated:
        return negate_tree(fill_gap(tree, replace(phrase, negated=False), gap))
    if phrase.kind in JUNCTIONS and phrase.operator != GROUP:
        return make_junction(phrase.kind, [fill_gap(tree, part, gap) for part in phrase.children])
    if tree.kind in JUNCTIONS:
        return _fill_junction(tree, phrase, gap)
    for index, member in enumerate(tree.children):
        if member.kind == NodeType.GAP and member.lemma == gap.lemma:
            rest = tree.children[:index] + tree.children[index + 1 :]
            return replace(tree, children=(replace(phrase, role=member.role), *rest))
    return substitute_gaps(tree, phrase, gap)


def substitute_gaps(tree: Node, phrase: Node, gap: Node = HOLE) -> Node:
    """Replace every `gap` of `tree` with `phrase`, except the gaps of embedded relative clauses."""
    if tree.kind == NodeType.GAP and tree.lemma == gap.lemma:
        return replace(phrase, role=tree.role)
    if not tree.children:
        return tree
    is_nominal = tree.kind in NOMINALS
    children = [
        member if is_nominal and member.kind not in NOMINALS else substitute_gaps(member, phrase, gap)
        for member in tree.children
    ]
    return replace(tree, children=tuple(children))


def _fill_junction(tree: Node, phrase: Node, gap: Node) -> Node:
    distributive_type = NodeType.AND if phrase.dual else NodeType.OR
    if _is_scopeless(phrase) or (phrase.operator == "some" and tree.kind == distributive_type):
        return make_junction(
            tree.kind, [fill_gap(part, phrase, gap) for part in tree.children], tree.operator
        )
    if phrase.operator in EXISTENTIAL and phrase.kind == NodeType.NOUN and tree.kind != distributive_type:
        # "Some A sing and dance" is "some A who sing dance"; "every A sings or dances" is its dual.
        *first, last = tree.children
        first = [substitute_gaps(negate_tree(part) if phrase.dual else part, HOLE, gap) for part in first]
        return fill_gap(last, append_children(phrase, *[replace(part, role=CONJUNCT) for part in first]), gap)
    return make_junction(
        tree.kind,
        [fill_gap(part, phrase, gap) for part in tree.children],
        GROUP if phrase.operator == "exactly" else SHARED,
    )


def make_copula(*children: Node, tense: str = "") -> Node:
    return Node(NodeType.CLAUSE, "be", pos="v", form=tense, children=children)


def make_is_a_clause(subject: Node, noun: Node, tense: str = "") -> Node:
    """Return the clause "`subject` is a `noun`"."""
    if noun.kind == NodeType.NOUN and noun.operator != "the":
        noun = replace(
            noun, operator="some", dual=False, amount=None, determiner="a" if noun.form != "plural" else ""
        )
    return make_copula(replace(subject, role=SUBJECT), replace(noun, role=OBJECT), tense=tense)


def to_predicate(modifier: Node) -> Node | None:
    """Return the clause, with a subject gap, that `modifier` asserts of its noun, or None."""
    if modifier.kind in JUNCTIONS:
        parts = [to_predicate(part) for part in modifier.children]
        predicates = [part for part in parts if part is not None]
        return (
            make_junction(modifier.kind, predicates, modifier.operator)
            if len(predicates) == len(parts)
            else None
        )
    if modifier.kind == NodeType.CLAUSE:
        return modifier
    if modifier.kind == NodeType.MODIFIER and modifier.pos == "a" and not modifier.form:
        return replace(modifier, kind=NodeType.CLAUSE, role="", children=(HOLE, *modifier.children))
    if modifier.kind in NOMINALS and modifier.role not in ("of", Role.POSSESSOR, Role.MEASURE, "such as"):
        present = replace(modifier, negated=False)
        if modifier.role == "with":
            clause = Node(NodeType.CLAUSE, "have", pos="v", children=(HOLE, replace(present, role=OBJECT)))
        else:
            clause = make_copula(HOLE, present)
        return negate_tree(clause) if modifier.negated else clause
    return None
