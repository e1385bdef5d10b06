"""Aligns the nodes of a fact tree with the tokens of its sentence.

A node has one head token. Articles, auxiliaries and prepositions have no node, and belong to the
nearest token that has one.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from entails.logic.fact import JUNCTIONS, Node, NodeType, Role, list_nodes
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse

_DETACHED_LABELS = frozenset(
    (
        Dependency.CONJ,
        Dependency.CC,
        Dependency.PRECONJ,
        Dependency.APPOS,
        Dependency.PUNCT,
        Dependency.PARATAXIS,
    )
)
SUBJECTS = frozenset((Dependency.NSUBJ, Dependency.NSUBJPASS, Dependency.CSUBJ, Dependency.CSUBJPASS))
_PREPOSITIONS = frozenset((Dependency.PREP, Dependency.AGENT, Dependency.DATIVE, Dependency.PCOMP))
_CLOSERS = {"(": ")", "[": "]", '"': '"', "''": "''"}
_ENCLOSING = frozenset((*_CLOSERS, *_CLOSERS.values()))


class _Governors(NamedTuple):
    """The ancestors of a token that have no node."""

    own: set[int]
    """The tokens within its own phrase: "a lot of"."""
    preposition: set[int]


class TokenAlignment:
    def __init__(self, parse: Parse, trees: Iterable[Node]) -> None:
        self.parse = parse
        self._token_at = {start: token for token, start in enumerate(parse.starts)}
        self._content = {
            token for tree in trees for node in list_nodes(tree) for token in self._get_node_tokens(node)
        }
        self._partners = _match_brackets(parse)
        self.long_prepositions = [
            set(range(token, token + 3))
            for token in range(len(parse.norms) - 2)
            if " ".join(parse.norms[token : token + 3]) in GRAMMAR["compound preposition"]
        ]
        """The tokens of each three-word preposition, such as "in relation to"."""
        self._above_content: set[int] = set()
        for token in self._content:
            while token not in self._above_content:
                self._above_content.add(token)
                token = parse.heads[token]

    def get_head_token(self, node: Node) -> int | None:
        """Return the head token of `node` or of its first conjunct, or None if `node` is implicit."""
        if node.kind in JUNCTIONS:
            return self.get_head_token(node.children[0])
        anchors = self._get_node_tokens(node)
        return next(
            (token for token in anchors if self.parse.heads[token] not in anchors), min(anchors, default=None)
        )

    def has_node(self, token: int) -> bool:
        return token in self._content

    def has_node_in_subtree(self, token: int) -> bool:
        return token in self._above_content

    def get_phrase_tokens(self, node: Node) -> set[int]:
        """Return the tokens of `node` and its descendants, without the preposition that governs it."""
        if node.role == Role.COMPLEMENT and node.form and (matched := self._get_complement_tokens(node)):
            return matched
        tokens: set[int] = set()
        for member in node.children:
            ungoverned = node.kind in JUNCTIONS or self._is_region_of(node, member)
            tokens |= self.get_phrase_tokens(member) if ungoverned else self.get_dependent_tokens(member)
        head = self.get_head_token(node)
        if head is not None and node.kind not in JUNCTIONS:
            tokens |= (
                self._get_node_tokens(node)
                | self._add_function_words(head)
                | self._get_shared_tokens(node, head)
            )
            tokens |= set() if node.kind == NodeType.OPAQUE else self._collect_governors(head, node.role).own
        return tokens | self._find_connectives(tokens)

    def _is_region_of(self, location: Node, member: Node) -> bool:
        """Return True if `member` is the region in "Paris, Texas", whose role "in" has no token."""
        token = self.get_head_token(member) if location.kind == member.kind == NodeType.NAME else None
        return token is not None and self.parse.deps[token] in (Dependency.APPOS, Dependency.CONJ)

    def _get_complement_tokens(self, clause: Node) -> set[int]:
        """Return all the tokens of the finite complement `clause`, or none if it has conjuncts."""
        parse, token = self.parse, self.get_head_token(clause)
        while token is not None and parse.deps[token] in (
            Dependency.ACOMP,
            Dependency.ATTR,
            Dependency.XCOMP,
            Dependency.RELCL,
            Dependency.ACL,
        ):
            token = parse.heads[token]
        if token is None or parse.deps[token] != Dependency.CCOMP:
            return set()
        words = parse.get_subtree(token)
        return set() if any(parse.deps[word] == Dependency.CONJ for word in words) else set(words)

    def _get_shared_tokens(self, node: Node, head: int) -> set[int]:
        """Return the article, or the "to" and auxiliaries, that `head` shares with the first conjunct."""
        parse = self.parse
        kinds = (
            (Dependency.AUX, Dependency.AUXPASS)
            if node.kind == NodeType.CLAUSE
            else (Dependency.DET, Dependency.NUMMOD, Dependency.POSS)
        )
        if parse.deps[head] != Dependency.CONJ or any(
            parse.deps[word] in kinds for word in parse.children[head]
        ):
            return set()
        words = [word for word in parse.children[self.get_first_conjunct(head)] if parse.deps[word] in kinds]
        if node.kind == NodeType.CLAUSE:
            return set() if parse.tags[head] in ("VBZ", "VBD") else set(words)
        return {word for word in words if parse.norms[word] == node.determiner}

    def get_dependent_tokens(self, node: Node) -> set[int]:
        return self.get_phrase_tokens(node) | self.get_preposition_tokens(node)

    def get_preposition_tokens(self, node: Node) -> set[int]:
        head = self.get_head_token(node)
        if head is None or node.role in (Role.MODIFIER, Role.POSSESSOR):
            return set()
        words = self._collect_governors(head, node.role).preposition
        matched = self._join_norms(words)
        if matched in ("as", *GRAMMAR["exemplifier"]) and node.role not in (matched, "such as"):
            # An example replaces its noun, and takes the noun's preposition.
            return self._collect_governors(self.parse.heads[max(words)], node.role).preposition
        if node.role == "such as" and len(words) == 1:  # "such venues as"
            return words | self._find_children_by_norm(self.parse.heads[min(words)], "such")
        return words

    def get_first_conjunct(self, token: int) -> int:
        while self.parse.deps[token] == Dependency.CONJ:
            token = self.parse.heads[token]
        return token

    def list_later_conjuncts(self, token: int) -> list[int]:
        dependent = [word for word in self.parse.children[token] if self.parse.deps[word] == Dependency.CONJ]
        return [conjunct for word in dependent for conjunct in (word, *self.list_later_conjuncts(word))]

    def add_punctuation(self, tokens: set[int]) -> list[int]:
        """Return `tokens` in order, with the punctuation between them and with balanced brackets."""
        deps, norms = self.parse.deps, self.parse.norms
        words = sorted(token for token in tokens if deps[token] != Dependency.PUNCT)
        tokens_with_marks = set(words)
        for left, right in pairwise(words):
            gap_tokens = range(left + 1, right)
            if all(deps[mark] == Dependency.PUNCT for mark in gap_tokens):
                tokens_with_marks.update(gap_tokens)
            else:
                tokens_with_marks.update(mark for mark in (left + 1, right - 1) if norms[mark] in _ENCLOSING)
        edges = [mark for mark in (words[0] - 1, words[-1] + 1) if 0 <= mark < len(norms)] if words else []
        bracketed = [norms[mark] for mark in edges] == ["(", ")"]
        tokens_with_marks.update(mark for mark in edges if norms[mark] in _ENCLOSING and not bracketed)
        unpaired = {
            mark
            for mark in tokens_with_marks
            if norms[mark] in _ENCLOSING and self._partners.get(mark) not in tokens_with_marks
        }
        return sorted(tokens_with_marks - unpaired)

    def render_tokens(self, tokens: list[int]) -> str:
        """Return `tokens` as written, with a space at each gap."""
        parse = self.parse
        pieces = [parse.words[token] for token in tokens[:1]]
        for left, right in pairwise(tokens):
            clitic = parse.tags[right] == "POS" and not parse.text[parse.starts[right] - 1].isspace()
            touching = parse.starts[right] == parse.starts[left] + len(parse.words[left])
            pieces.append(parse.words[right] if touching or clitic else f" {parse.words[right]}")
        return "".join(pieces)

    def _get_node_tokens(self, node: Node) -> set[int]:
        first = self._token_at.get(node.start)
        if first is None:
            return set()
        last = first
        if self.parse.text.startswith(node.text, node.start):
            starts = self.parse.starts
            while last + 1 < len(starts) and starts[last + 1] < node.start + len(node.text):
                last += 1
        return set(range(first, last + 1))

    def _add_function_words(self, token: int) -> set[int]:
        parse, tokens = self.parse, {token}
        # The "such" of "such venues as" goes with the examples.
        has_examples = parse.tags[token] == "NNS" and self._find_children_by_norm(token, "as")
        for dependent in parse.children[token]:
            if dependent in self._above_content or parse.deps[dependent] in _DETACHED_LABELS:
                continue
            words = parse.get_subtree(dependent)
            remark = (
                dependent > token
                and parse.deps[dependent] in (Dependency.PREP, Dependency.ADVMOD)
                and self._is_discourse(words)
            )
            if not remark and not (has_examples and parse.norms[dependent] == "such"):
                tokens.update(words)
        return tokens

    def _is_discourse(self, words: Iterable[int]) -> bool:
        return (
            self._join_norms(word for word in words if self.parse.deps[word] != Dependency.PUNCT)
            in GRAMMAR["discourse"]
        )

    def _join_norms(self, tokens: Iterable[int]) -> str:
        return " ".join(self.parse.norms[token] for token in sorted(tokens))

    def _find_children_by_norm(self, token: int, word: str) -> set[int]:
        return {dependent for dependent in self.parse.children[token] if self.parse.norms[dependent] == word}

    def _collect_governors(self, token: int, role: str) -> _Governors:
        own: set[int] = set()
        preposition: set[int] = set()
        while (head := self._find_governor(token)) is not None:
            if self._is_preposition(head):
                preposition |= self._add_function_words(head)
            else:
                own, preposition = own | preposition | self._add_function_words(head), set()
            token = head
        if own and self._join_norms(own | preposition) == role:  # "in response to"
            return _Governors(set(), own | preposition)
        return _Governors(own, preposition)

    def _find_governor(self, token: int) -> int | None:
        """Return the head of `token` or of its first conjunct, if it is in the phrase and has no node."""
        parse = self.parse
        while parse.deps[token] in (Dependency.CONJ, Dependency.APPOS) and parse.tags[token] != "IN":
            token = parse.heads[token]
        head, dep = parse.heads[token], parse.deps[token]
        if head == token or head in self._content or dep in SUBJECTS or dep == Dependency.CONJ:
            return None
        if self._is_preposition(head):
            return head
        under_verb = parse.tags[head][0] == "V" and dep not in (Dependency.XCOMP, Dependency.ACOMP)
        return None if under_verb or dep in (Dependency.RELCL, Dependency.ACL) else head

    def _is_preposition(self, token: int) -> bool:
        return self.parse.deps[token] in _PREPOSITIONS or self.parse.tags[token] in ("IN", "TO")

    def _find_connectives(self, tokens: set[int]) -> set[int]:
        """Return the conjunctions and prepositions that connect two of `tokens`."""
        parse = self.parse
        connectives = set()
        for token in tokens:
            head = parse.heads[token]
            if parse.deps[token] == Dependency.POBJ and parse.heads[head] in tokens:
                connectives.add(head)
            elif parse.deps[token] == Dependency.CONJ and head in tokens:
                connectives.update(
                    word
                    for word in parse.children[head]
                    if parse.deps[word] in (Dependency.CC, Dependency.PRECONJ) and word < token
                )
        return connectives


def _match_brackets(parse: Parse) -> dict[int, int]:
    """Return the matching token of each quotation mark and bracket."""
    partners: dict[int, int] = {}
    opened: list[tuple[int, str]] = []
    for token, norm in enumerate(parse.norms):
        if opened and norm == opened[-1][1]:
            opener, _ = opened.pop()
            partners[opener], partners[token] = token, opener
        elif norm in _CLOSERS:
            opened.append((token, _CLOSERS[norm]))
        elif norm.count("(") > norm.count(")"):  # "Iron(II" is one token, and ")" the next.
            opened.append((token, ")"))
    return partners
