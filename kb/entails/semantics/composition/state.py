"""The mutable state of one sentence during composition: token annotations and consumed tokens."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping

from entails.lexicon.entries import PARTS_OF_SPEECH
from entails.logic.fact import Fact, Node, NodeType
from entails.semantics.composition.numbers import CURRENCY_SIGNS
from entails.semantics.senses import disambiguate_tokens
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse, Referent

IMPLICIT_GAP = -1
"""The gap of "the cake she baked", which no pronoun marks: the first place that lacks a noun takes it."""
_DISJUNCTIONS = frozenset(["or", "nor", "and/or"])
_FUNCTION_LABELS = frozenset(
    [Dependency.PUNCT, Dependency.CC, Dependency.PRECONJ, Dependency.CASE, Dependency.INTJ]
)
_OPTION = re.compile(r"--?[a-z][\w-]*")
"""A command-line option, which the tagger may take for punctuation."""
_MINUS_SIGNS = frozenset("-–−")


def _attach_minus_signs(parse: Parse) -> list[str]:
    """Return the norms of `parse`, where a number includes a minus sign that is a token of its own."""
    if _MINUS_SIGNS.isdisjoint(parse.norms):
        return parse.norms
    norms = parse.norms.copy()
    for token, norm in enumerate(parse.norms[:-1]):
        start, number = parse.starts[token], token + 1 + (parse.norms[token + 1] in CURRENCY_SIGNS)
        is_prefix = parse.starts[token + 1] == start + 1 and parse.text[start - 1 : start] in (" ", "(")
        is_signed = is_prefix and number < len(norms) and norms[number][0].isdigit()
        if norm in _MINUS_SIGNS and is_signed and not norms[token - 1][-1].isdigit():
            norms[number] = f"-{norms[number]}"
    return norms


class CompositionState(ABC):
    """Phrases nest recursively. Rules recurse through the abstract methods, which `Composer` implements."""

    def __init__(self, parse: Parse, referents: Mapping[int, Referent] | None = None) -> None:
        self.parse = parse
        self.words, self.norms, self.lemmas = parse.words, _attach_minus_signs(parse), parse.lemmas
        self.tags, self.deps, self.children = parse.tags, parse.deps, parse.children
        self.referents = referents or {}
        self.pos = [PARTS_OF_SPEECH.get(tag[:2], "") for tag in parse.tags]
        self.senses = disambiguate_tokens(parse)
        self._has_coordination = Dependency.CONJ in parse.deps
        self.consumed: set[int] = set()
        """Tokens that an operator, a number or a name has absorbed."""
        self.side_assertions: list[Fact] = []
        """What is asserted in passing, and by which construction."""
        self.resolved: dict[int, tuple[Referent, Node]] = {}
        """By the offset of the pronoun's node."""
        self.gap: int | None = None
        """The relative pronoun of the clause that is being read."""
        self.embedding_depth = 0
        """How many conditions and relative clauses enclose the place that is being read."""
        self.last_predicate: Node | None = None
        """The verb phrase that a bare "do" would repeat, without its modal and its negation."""
        self.has_ellipsis = False
        """Some words were understood from `last_predicate`."""
        self.has_opaque_words = False
        """Some words were kept opaque."""

    @abstractmethod
    def compose_statement(self, verb: int) -> Node:
        """Return the clause at `verb` with its conjuncts."""

    @abstractmethod
    def compose_noun_phrase(self, head: int, role: str = "") -> Node:
        """Return the noun phrase at `head` with its conjuncts."""

    @abstractmethod
    def compose_single_phrase(self, head: int) -> Node:
        """Return the noun phrase at `head` without its conjuncts."""

    @abstractmethod
    def compose_adjective_dependent(self, token: int) -> list[Node]:
        """Return the modifiers that the dependent at `token` adds to an adjective or a preposition."""

    def add_assertion(self, tree: Node, origin: str, *, is_default: bool = False) -> None:
        """Record a clause that the construction `origin` asserts beside the main clause."""
        self.side_assertions.append(Fact(tree, origin, is_default))

    def get_dependents(self, token: int) -> list[int]:
        """Return the children of `token` that are not yet consumed."""
        used, deps = self.consumed, self.deps
        return [
            child
            for child in self.children[token]
            if child not in used and (deps[child] not in _FUNCTION_LABELS or self._is_meaningful(child))
        ]

    def _is_meaningful(self, token: int) -> bool:
        """Whether a token that the parser took for a mere joint may change the meaning: "rather than"."""
        if self.deps[token] in (Dependency.CC, Dependency.PRECONJ):
            words = self.get_phrase(token)
            lone_nor = words == "nor" and "neither" not in self.norms and token < 2
            return lone_nor or words not in GRAMMAR["coordinator"]
        denies = self.norms[token] in ("no", "not", "never") and self.get_norm(token + 1) != ","
        return denies or bool(_OPTION.fullmatch(self.norms[token])) or self.tags[token][0] in "NVJ"

    def find_child(self, token: int, *deps: str) -> int | None:
        for child in self.children[token]:
            if self.deps[child] in deps and child not in self.consumed:
                return child
        return None

    def has_child(self, token: int, *deps: str) -> bool:
        return self.find_child(token, *deps) is not None

    def is_verb(self, token: int) -> bool:
        return self.pos[token] == "v" or self.tags[token] == "MD"

    def is_discourse(self, token: int) -> bool:
        """Whether a phrase adds nothing to what is claimed: "however", "for example"."""
        return self.get_phrase(token) in GRAMMAR["discourse"]

    def get_conjuncts(self, token: int) -> list[int]:
        conjuncts = [token]
        if not self._has_coordination:
            return conjuncts
        for member in conjuncts:
            conjuncts.extend(self.get_children(member, Dependency.CONJ))
        return sorted(conjuncts)

    def get_conjunction(self, conjuncts: list[int]) -> tuple[NodeType, bool]:
        """Whether the conjuncts are joined by "and" or by "or", and whether that is "neither … nor"."""
        words = self._get_coordinators(conjuncts)
        return NodeType.OR if words & _DISJUNCTIONS else NodeType.AND, "neither" in words

    def has_mixed_coordinators(self, conjuncts: list[int]) -> bool:
        """ "A and B or C" has two readings, and the tree does not tell which."""
        words = self._get_coordinators(conjuncts) if len(conjuncts) > 2 else set()
        return "or" in words and not words.isdisjoint(("and", "but"))

    def _get_coordinators(self, conjuncts: list[int]) -> set[str]:
        coordinators = [
            child
            for member in conjuncts
            for child in self.get_children(member, Dependency.CC, Dependency.PRECONJ)
        ]
        for member in conjuncts[1:]:
            # The parser often hangs the "or" between two clauses on a word of either.
            first = self.get_first_token(member)
            first -= self.get_norm(first - 1) == "not"
            coordinators += [token for token in (first - 1, first) if token >= 0 and self.tags[token] == "CC"]
        return {self.norms[token] for token in coordinators}

    def get_first_token(self, token: int) -> int:
        """The leftmost token of a subtree."""
        while self.children[token] and self.children[token][0] < token:
            token = self.children[token][0]
        return token

    def get_norm(self, token: int) -> str:
        return self.norms[token] if 0 <= token < len(self.norms) else ""

    def get_preceding_word(self, token: int) -> str:
        """The word or mark just before a subtree."""
        return self.get_norm(self.get_first_token(token) - 1)

    def is_bracketed(self, token: int) -> bool:
        return "(" in (self.get_preceding_word(token), self.norms[self.get_first_token(token)])

    def get_children(self, token: int, *deps: str) -> list[int]:
        """Return the children of `token` with one of the labels `deps`, consumed or not."""
        children, labels = self.children[token], self.deps
        return [child for child in children if labels[child] in deps] if children else []

    def follows_but(self, conjunct: int) -> bool:
        """Whether a conjunct corrects the one before it: "not a teacher but a student"."""
        return (
            self.get_preceding_word(conjunct) == "but" or self.norms[self.get_first_token(conjunct)] == "but"
        )

    def get_phrase(self, token: int) -> str:
        """A subtree's words in lower case, without punctuation."""
        if not self.children[token]:
            return self.norms[token]
        tokens = self.parse.get_subtree(token)
        return " ".join(self.norms[member] for member in tokens if self.deps[member] != Dependency.PUNCT)

    def get_text(self, first: int, last: int) -> str:
        return self.parse.text[self.parse.starts[first] : self.parse.starts[last] + len(self.words[last])]

    def build_word_node(self, kind: NodeType, token: int, role: str = "") -> Node:
        start = self.parse.starts[token]
        return Node(
            kind, self.lemmas[token], role, self.words[token], start, self.senses[token], self.pos[token]
        )

    def build_opaque_node(self, token: int, role: str = "") -> Node:
        self.has_opaque_words = True
        tokens = self.parse.get_subtree(token)
        text = self.get_text(tokens[0], tokens[-1])
        return Node(NodeType.OPAQUE, self.get_phrase(token), role, text, self.parse.starts[tokens[0]])
