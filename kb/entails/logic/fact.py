"""The fact tree: the logical form of a clause, in negation normal form.

Negation is pushed through the quantifiers down to the predicate, so "No cat ate a mouse", "It is not true
that a cat ate a mouse" and "There is no cat that ate a mouse" are one tree: every cat, every mouse, not eat.
Each operator that a negation passed is marked `dual`.
"""

from collections.abc import Hashable
from enum import IntEnum, StrEnum

from msgspec import Struct
from msgspec.structs import replace

type Senses = tuple[tuple[int, int], ...]
"""(synset, penalty) pairs, likeliest first. A penalty is in tenths of a nat below the likeliest sense."""


class NodeType(IntEnum):
    CLAUSE = 0
    """A verb or a predicate adjective. Its children are its arguments, in order of scope, and adverbs."""
    NOUN = 1
    NAME = 2
    """A name or a pronoun: one individual."""
    MODIFIER = 3
    """An adjective, an adverb or the first noun of a compound."""
    AMOUNT = 4
    """A measure, a price or a date. Its lemma is the unit."""
    GAP = 5
    """Inside a relative clause, the thing that the clause describes."""
    AND = 6
    OR = 7
    SUBORDINATION = 8
    """Two clauses joined by "if", "because", "before" and the like: the subordinate one, then the main."""
    OPAQUE = 9
    """Words that were not understood. They match only themselves and cannot be dropped."""


class Role(StrEnum):
    """The grammatical roles of a child node. A prepositional phrase has its preposition as its role."""

    SUBJECT = "subject"
    OBJECT = "object"
    COMPLEMENT = "complement"
    RELATIVE = "relative"
    CONJUNCT = "conjunct"
    MODIFIER = "modifier"
    POSSESSOR = "possessor"
    MEASURE = "measure"
    TIME = "time"
    MANNER = "manner"
    DEGREE = "degree"
    RESULT = "result"
    PURPOSE = "purpose"
    PARTICIPLE = "meanwhile"
    PARENTHETICAL = "aside"
    OUTER = "outer"
    """An adverb with scope over the clause's negation or quantifier."""


class Node(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    kind: NodeType
    lemma: str
    role: str = ""
    """What the node is to its parent: "subject", "object", a preposition and so on."""
    text: str = ""
    start: int = -1
    """Where `text` starts in the sentence."""
    senses: Senses = ()
    pos: str = ""
    """WordNet's part of speech (n, v, a or r), or p for a pronoun."""
    form: str = ""
    """A clause's tense, or a noun's number."""
    operator: str = ""
    """A noun's quantifier, or a clause's modal."""
    children: tuple[Node, ...] = ()
    dual: bool = False
    """The operator, or a link's connective, is negated on both sides: dual "some" is "every"."""
    negated: bool = False
    """Of a clause, its predicate is denied. Of a modifier, it is absent: "without a coat"."""
    determiner: str = ""
    """The words that spelled the operator."""
    amount: tuple[float, float] | None = None
    """The closed range of a count, measure or date."""
    alias: str = ""
    """The pronoun, or the noun of a description, that this phrase was put in for."""
    sentence: int = -1
    """Of an individual that the search has named ("that dog"), the sentence that introduced it."""


class Fact(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One proposition that a sentence asserts."""

    tree: Node
    origin: str = ""
    """The construction that yields it, such as "appositive". Empty for the main clause."""
    default: bool = False
    """It is the likely reading of the sentence, not a sure one."""
    antecedents: tuple[int, ...] = ()
    """How many sentences back in the document each sentence stands that a pronoun was resolved to."""
    resolutions: tuple[tuple[str, str], ...] = ()
    """Each pronoun or description that was resolved, and the words that it stands for."""
    text_hash: str = ""
    """On a sentence's first fact, a digest of its words, by which it proves itself however it was parsed."""
    template_hashes: tuple[str, ...] = ()
    """On a sentence's first fact, digests by which its paraphrases find it."""


SUBJECT, OBJECT, COMPLEMENT = Role.SUBJECT, Role.OBJECT, Role.COMPLEMENT
RELATIVE, CONJUNCT = Role.RELATIVE, Role.CONJUNCT
JUNCTIONS = (NodeType.AND, NodeType.OR)
NOMINALS = (NodeType.NOUN, NodeType.NAME, NodeType.AMOUNT, NodeType.GAP)


def get_child(node: Node, role: str) -> Node | None:
    """Return the first child of `node` that has `role`, or None."""
    for member in node.children:
        if member.role == role:
            return member
    return None


def remove_child(node: Node, member: Node) -> Node:
    """Return a copy of `node` without the child `member`."""
    return replace(node, children=tuple(other for other in node.children if other is not member))


def replace_child(node: Node, old: Node, new: Node) -> Node:
    """Return a copy of `node` with `new` at the index and in the role of the child `old`."""
    new = replace(new, role=old.role)
    return replace(node, children=tuple(new if other is old else other for other in node.children))


def append_children(node: Node, *members: Node) -> Node:
    return replace(node, children=(*node.children, *members))


def move_to_offset(node: Node, start: int) -> Node:
    """Return a copy of `node` with the character offset of every descendant set to `start`."""
    return replace(
        node, start=start, children=tuple(move_to_offset(member, start) for member in node.children)
    )


def get_start_offset(node: Node) -> int:
    """Return the character offset of `node` in its sentence. A junction has that of its first child."""
    return node.start if node.start >= 0 or not node.children else get_start_offset(node.children[0])


def get_widest_scope_argument(tree: Node) -> Node | None:
    """Return the first argument of the clause `tree`, usually its grammatical subject, or None."""
    return tree.children[0] if tree.kind == NodeType.CLAUSE and tree.children else None


def is_bare(node: Node) -> bool:
    """Return True if `node` is a noun with no determiner and no generic operator: "water", "cats"."""
    return node.kind == NodeType.NOUN and node.operator == "some" and not node.determiner


def is_name(node: Node) -> bool:
    """Return True if `node` is a proper name and not a pronoun."""
    return node.kind == NodeType.NAME and node.pos != "p"


def is_indefinite(node: Node) -> bool:
    """Return True if the quantifier of `node` is "a" or "some"."""
    return node.operator == "some" and not node.dual


def is_plain(clause: Node) -> bool:
    """Return True if `clause` has neither a negation nor a modal."""
    return not clause.negated and not clause.operator


def is_passive(clause: Node) -> bool:
    return bool(clause.children) and clause.children[0].role == OBJECT


def list_nodes(node: Node) -> list[Node]:
    """Return `node` and its descendants in breadth-first order."""
    nodes = [node]
    for member in nodes:
        nodes.extend(member.children)
    return nodes


def get_semantic_key(node: Node) -> Hashable:
    """Return a hashable key of `node` that omits spelling and offsets, so equivalent trees have
    equal keys.
    """
    return (
        node.kind,
        node.lemma,
        node.form if node.kind == NodeType.CLAUSE else "",
        (node.sentence, node.start) if node.operator == "that" else None,
        node.operator,
        node.dual,
        node.negated,
        node.amount,
        tuple([(member.role, get_semantic_key(member)) for member in node.children]),
    )
