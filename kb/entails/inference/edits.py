"""Edits: the mutations of a claim, and their application to its tree."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from entails.inference.mutations import Mutation
from entails.logic.fact import Node, NodeType, is_indefinite
from entails.logic.relations import Relation


class Action(Enum):
    """The operation that an edit performs on its `target` in the claim, with its `replacement` from the
    premise.
    """

    WORD = auto()
    NOUN = auto()
    """The word with all its modifiers, but not its quantifier."""
    QUANTIFIER = auto()
    MODAL = auto()
    TENSE = auto()
    ROLE = auto()
    INSERT = auto()
    DELETE = auto()
    REPLACE = auto()
    """The source takes the place."""
    REORDER = auto()
    """The source has the place's own children, in their new order."""
    REWRITE = auto()
    """The source is the whole new claim, and later edits name places in it."""
    ASSUME = auto()
    """Nothing changes: the edit only prices an assumption of its neighbours."""


class Edit(NamedTuple):
    mutation: Mutation
    action: Action
    target: Node
    replacement: Node
    is_downward: bool = False
    """The place has downward polarity."""
    distance: float = 1.0
    goals: tuple[Node, ...] = ()
    """What else must be proved for the edit to hold."""
    relation: Relation | None = None
    """Of the words that go to those that come, where the polarity does not tell."""


type Edits = list[Edit]

_FIELDS = {
    Action.WORD: ("kind", "lemma", "senses", "pos"),
    Action.NOUN: ("kind", "lemma", "senses", "pos", "children"),
    Action.QUANTIFIER: ("operator", "dual", "determiner", "amount", "sentence"),
    Action.MODAL: ("operator", "dual"),
    Action.TENSE: ("form",),
    Action.ROLE: ("role",),
}
"""What each action takes from its source."""


def make_rewrite(
    mutation: Mutation, goal: Node, tree: Node, *goals: Node, relation: Relation = Relation.REVERSE
) -> Edit:
    """Return the edit that replaces all of `goal` by `tree`, which entails it once `goals` are proved."""
    return Edit(mutation, Action.REWRITE, goal, tree, goals=goals, relation=relation)


def uses_mutation(edits: Iterable[Edit], *mutations: Mutation) -> bool:
    return any(edit.mutation in mutations for edit in edits)


def list_subgoals(edits: Edits) -> list[Node]:
    return [goal for edit in edits for goal in edit.goals]


def apply_edits(tree: Node, edits: Iterable[Edit]) -> Node:
    """Return `tree` after `edits`, whose targets identify its nodes by object identity."""
    edits_by_target: dict[int, Edits] = {}
    for edit in edits:
        edits_by_target.setdefault(id(edit.target), []).append(edit)

    def is_deleted(node: Node) -> bool:
        return any(edit.action is Action.DELETE for edit in edits_by_target.get(id(node), ()))

    def rebuild_node(node: Node) -> Node:
        own = edits_by_target.get(id(node), ())
        ordered = next((edit.replacement for edit in own if edit.action is Action.REORDER), node)
        result = replace(node, children=tuple(rebuild_node(m) for m in ordered.children if not is_deleted(m)))
        for edit in own:
            result = _apply_edit(result, edit)
        return result

    return rebuild_node(tree)


def _apply_edit(node: Node, edit: Edit) -> Node:
    replacement = edit.replacement
    if edit.action is Action.INSERT:
        return _insert_child(node, replacement)
    if edit.action is Action.REPLACE:
        # "A wet dog" and "a dog that is wet" tie their modifiers on in different ways.
        reworded = (node.kind == NodeType.CLAUSE) != (
            replacement.kind == NodeType.CLAUSE
        ) or edit.mutation == Mutation.COMPOUND
        return replacement if reworded and replacement.role else replace(replacement, role=node.role)
    node = replace(node, **{name: getattr(replacement, name) for name in _FIELDS.get(edit.action, ())})
    if edit.action in (Action.WORD, Action.NOUN, Action.QUANTIFIER) and node.lemma == replacement.lemma:
        return _copy_spelling(node, replacement)
    return node


def _insert_child(node: Node, member: Node) -> Node:
    """Return `node` with a new child. An adjective precedes a compound's nouns: "a red flower bed"."""
    index = len(node.children)
    if node.kind == NodeType.NOUN and member.pos == "a":
        index = next((n for n, other in enumerate(node.children) if other.pos == "n"), index)
    elif node.kind == NodeType.CLAUSE and member.role == "time" and member.dual and not node.negated:
        # "Every year" takes scope over an indefinite object, which is the weaker of the two readings.
        index = next((n for n, other in enumerate(node.children) if n and is_indefinite(other)), index)
    return replace(node, children=(*node.children[:index], member, *node.children[index:]))


def _copy_spelling(word: Node, source: Node) -> Node:
    """Return `word` with the spelling, number and agreeing determiner of `source`."""
    opens_sentence = source.start == 0 and source.senses and source.kind != NodeType.NAME
    word = replace(word, text=source.text[:1].lower() + source.text[1:] if opens_sentence else source.text)
    if word.kind != NodeType.NOUN:
        return word
    same_quantifier = (word.operator, word.dual) == (source.operator, source.dual)
    return replace(word, form=source.form, determiner=(source if same_quantifier else word).determiner)
