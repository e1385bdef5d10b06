"""The discourse state of a document: its mentions so far, and its title."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from entails.semantics.coreference.mentions import (
    PERSON,
    PRONOUNS,
    SUBJECTS,
    THING,
    Mention,
    build_mention,
    find_mention_heads,
    is_person,
)
from entails.syntax.parse import Parse
from entails.syntax.parser import Parser
from entails.syntax.queries import find_child, is_noun

MAX_SENTENCE_TOKENS = 150
"""In words. In a longer one nothing is clear."""
MAX_TITLE_CHARACTERS = 100
"""In characters."""
RECENCY_WINDOW = 3
"""How many sentences a mention stays a rival of the title."""
TITLE_INDEX = -1
"""The title's number among the sentences."""

_QUALIFIER = re.compile(r"\s*\(([^()]*)\)$")

type ParseFunction = Callable[[Sequence[str]], list[Parse]]


class DiscourseState:
    def __init__(self, parses: Sequence[Parse], title: str, parser: Parser) -> None:
        self._parser = parser
        self.parses = parses
        self.title_text = title.strip() if len(title) <= MAX_TITLE_CHARACTERS else ""
        self.resolved: list[dict[int, Mention]] = [{} for _ in parses]
        self.names_by_surname: dict[str, dict[str, Mention | None]] = {}
        """The full names that end in each surname, by their first word. None for one that is no person's."""
        self.declared_types: dict[str, set[str]] = {}
        """The nouns that each name is said to be."""
        self._heads: dict[int, list[int]] = {}
        self._mentions: dict[tuple[int, int], Mention] = {}

    @cached_property
    def title(self) -> Mention | None:
        """What the title names, if it is a noun phrase. "Mercury (planet)" also says what that is."""
        parse = parse_noun_phrase(_QUALIFIER.sub("", self.title_text), self._parser.parse_sentences)
        if parse is None:
            return None
        title = build_mention(parse, parse.root, TITLE_INDEX)
        if qualifier := _QUALIFIER.search(self.title_text):
            self.declared_types.setdefault(title.key, set()).update(qualifier[1].lower().split()[-1:])
        return title

    def is_title(self, candidate: Mention) -> bool:
        return self.title is not None and candidate.key == self.title.key

    def get_mention(self, sentence_index: int, token: int) -> Mention:
        """Return the referent of `token` if it is resolved, else the mention that it heads."""
        parse = self.parses[sentence_index]
        if candidate := self.resolved[sentence_index].get(token):
            sort = PRONOUNS.get(parse.norms[token])
            return replace(candidate, agreement_classes=frozenset((sort,))) if sort else candidate
        if (sentence_index, token) not in self._mentions:
            candidate = build_mention(parse, token, sentence_index)
            if candidate.agreement_classes == PERSON | THING and (
                declared_types := self.declared_types.get(candidate.key)
            ):
                candidate = replace(
                    candidate, agreement_classes=PERSON if any(map(is_person, declared_types)) else THING
                )
            self._mentions[sentence_index, token] = candidate
        return self._mentions[sentence_index, token]

    def get_mentions(self, sentence_index: int, before: int = MAX_SENTENCE_TOKENS) -> dict[int, Mention]:
        """Return a sentence's mentions before the token index `before`, keyed by head token."""
        if sentence_index < 0:
            return {}
        if sentence_index not in self._heads:
            self._heads[sentence_index] = find_mention_heads(self.parses[sentence_index])
        return {
            token: self.get_mention(sentence_index, token)
            for token in self._heads[sentence_index]
            if token < before
        }


@lru_cache(256)
def parse_noun_phrase(title: str, parse_sentences: ParseFunction) -> Parse | None:
    """The title as a noun phrase, if it is one. It is parsed as a subject, so that it gets no verb."""
    if not title[:1].isupper():
        return None
    [whole] = parse_sentences([f"{title} is known."])
    head, end = find_child(whole, whole.root, SUBJECTS), len(whole.words) - len(("is", "known", "."))
    if head is None or whole.get_subtree(head) != list(range(end)) or not is_noun(whole, head):
        return None
    whole.heads[head], whole.deps[head] = head, "ROOT"
    words, norms, lemmas, tags = whole.words[:end], whole.norms[:end], whole.lemmas[:end], whole.tags[:end]
    return Parse(
        title, words, norms, lemmas, tags, whole.heads[:end], whole.deps[:end], whole.starts[:end], head
    )
