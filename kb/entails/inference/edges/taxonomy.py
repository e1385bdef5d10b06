"""The is-a edges that the text states. They only select candidates: each use is still proved."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, lru_cache

from entails.index.protocol import Link, PremiseIndex
from entails.lexicon.kinds import disjoint
from entails.lexicon.senses import prior
from entails.lexicon.wordnet import wordnet
from entails.logic.fact import Node, NodeType

MAX_BRANCHES = 12
"""How many links of one word a bounded traversal follows."""
MAX_ROOT_BRANCHES = 32
"""The same, for the word at which the traversal starts."""
MAX_FAN_OUT = 4
"""A bounded traversal stops where a chain fans out to this many words."""
MAX_WORDS = 48
"""How many words a bounded traversal returns."""
LARGE_CORPUS_SENTENCE_COUNT = 2_000
"""Above this size, traversals are bounded, except in the search for exceptions to a default."""
MAX_EXHAUSTIVE_WORDS = 1_024
"""An exhaustive traversal that reaches this many words is marked as truncated."""
_MAX_KNOWN_WORD_HOPS = 2
"""Each hop between two WordNet nouns costs so much that no longer chain can defeat a default."""
_FULL_NAME_MARKER = "\n"
"""Appended to both ends of a link from a short name to a full name."""
_WORDNET_HOPS = 2
_PARTIAL_MARKER = "\t"
"""After a lemma, it marks a link of only some of the kind: "The dog was a gift" says nothing of dogs."""


def get_link_keys(noun: Node) -> list[str]:
    """Return the index keys of the is-a edges that start at `noun`."""
    whole_kind = not noun.children and (noun.dual or noun.operator in ("generic", "typical", "bare"))
    if noun.kind == NodeType.NAME or whole_kind:
        return [noun.lemma]
    return [noun.lemma + _PARTIAL_MARKER, *_get_modified_keys(noun)]


def _get_modified_keys(noun: Node) -> list[str]:
    return [
        noun.lemma + _PARTIAL_MARKER + member.lemma
        for member in noun.children
        if member.kind != NodeType.CLAUSE
    ]


def make_full_name_link(short_name: str, full_name: str) -> Link:
    return Link(short_name + _FULL_NAME_MARKER, full_name + _FULL_NAME_MARKER)


class Taxonomy:
    """Cached lookups of the is-a edges and the full names in `premises`."""

    def __init__(self, premises: PremiseIndex, *, seeks_exceptions: bool = False) -> None:
        self._seeks_exceptions = seeks_exceptions
        self.is_truncated = False
        """An exhaustive traversal reached `MAX_EXHAUSTIVE_WORDS`."""
        self._full_name_cache: dict[str, list[str]] = {}
        self.premises = premises
        self._ancestor_cache: dict[Hashable, list[str]] = {}
        self._descendant_cache: dict[Hashable, list[str]] = {}

    def find_ancestors(self, noun: Node) -> list[str]:
        """Return the lemmas that the text classifies `noun`, or a near WordNet ancestor of it, under."""
        if (key := (_make_cache_key(noun), *_get_modified_keys(noun))) not in self._ancestor_cache:
            closure = self._compute_closure(noun, self._fetch_root_parents(noun), self._fetch_parents)
            self._ancestor_cache[key] = closure if _is_known(noun) else closure + self._universal_ancestors
        return self._ancestor_cache[key]

    def find_descendants(self, noun: Node) -> list[str]:
        """Return the nouns and names that the text classifies under `noun`."""
        if (key := _make_cache_key(noun)) not in self._descendant_cache:
            self._descendant_cache[key] = self._compute_closure(
                noun, self._fetch_children([noun.lemma]), self._fetch_children
            )
        return self._descendant_cache[key]

    def has_path(self, narrow: Node, wide: Node) -> bool:
        """Return True if the text may state that `narrow` is a `wide`."""
        above = self.find_ancestors(narrow)
        if wide.lemma in above:
            return True
        if wide.kind != NodeType.NOUN or not wide.senses or (narrow.senses and narrow.kind == NodeType.NOUN):
            return False
        return any(wide.senses[0][0] in get_lemma_ancestors(word) for word in above)

    def is_classified(self, name: Node) -> bool:
        """Return True if the text says what `name` is, and so is the authority on that entity."""
        return bool(self.premises.get_parent_links([name.lemma], 1))

    def is_redefined(self, noun: Node) -> bool:
        """Return True if the text classifies a name or mass noun unlike WordNet: "Python is a language"."""
        if not noun.senses or (noun.kind == NodeType.NOUN and (noun.determiner or noun.form)):
            return False
        parents = [link.parent for link in self.premises.get_parent_links([noun.lemma], MAX_ROOT_BRANCHES)]
        ancestors = wordnet().ancestors(noun.senses[0][0])
        if any(synset in ancestors for parent in parents for synset in wordnet().synsets(parent, "n")):
            return False
        return any(noun.kind == NodeType.NAME or _excludes_lemma(noun, parent) for parent in parents)

    def find_full_names(self, short_name: str) -> list[str]:
        """Return the full names in the text that `short_name` abbreviates, one for each distinct person."""
        if short_name not in self._full_name_cache:
            links = self.premises.get_parent_links([short_name + _FULL_NAME_MARKER], MAX_BRANCHES)
            names = [link.parent.split() for link in links]
            distinct_names = {(words[0], words[-1]): " ".join(words) for words in names}
            self._full_name_cache[short_name] = list(distinct_names.values())
        return self._full_name_cache[short_name]

    @cached_property
    def _universal_ancestors(self) -> list[str]:
        """The ancestors of any entity, from rules such as "If something is red then it is a wug"."""
        return self._compute_closure(
            Node(NodeType.NAME, "thing"),
            self._fetch_parents_if_few("thing" + _PARTIAL_MARKER),
            self._fetch_parents,
        )

    def _fetch_root_parents(self, noun: Node) -> list[str]:
        if noun.kind == NodeType.NAME and noun.pos == "p":
            return self._fetch_parents_if_few(
                noun.lemma
            )  # Many documents' "he" teach nothing of the claim's.
        own = self.premises.get_parent_links(
            [noun.lemma, *_get_modified_keys(noun)], max(self._max_branches, MAX_ROOT_BRANCHES)
        )
        inherited = self._fetch_parents(_list_near_ancestors(noun.senses[0][0])) if noun.senses else []
        return [
            *(link.parent for link in own),
            *self._fetch_parents_if_few(noun.lemma + _PARTIAL_MARKER),
            *(lemma for lemma in inherited if not _excludes_lemma(noun, lemma)),
        ]

    def _fetch_parents_if_few(self, key: str) -> list[str]:
        links = self.premises.get_parent_links([key], MAX_BRANCHES)
        return [link.parent for link in links] if len(links) < MAX_BRANCHES else []

    def _fetch_parents(self, lemmas: Sequence[str]) -> list[str]:
        """Return the parents of each kind in `lemmas`, and of parts of it if those parents are few."""
        links = self.premises.get_parent_links(
            [key for lemma in lemmas for key in (lemma, lemma + _PARTIAL_MARKER)], self._max_branches
        )
        sizes = Counter(link.child for link in links)
        return [
            parent for key, parent in links if not key.endswith(_PARTIAL_MARKER) or sizes[key] < MAX_FAN_OUT
        ]

    def _fetch_children(self, lemmas: Sequence[str]) -> list[str]:
        return [
            link.child.partition(_PARTIAL_MARKER)[0]
            for link in self.premises.get_child_links(
                lemmas, MAX_BRANCHES if self.is_large_corpus else MAX_EXHAUSTIVE_WORDS
            )
        ]

    def _compute_closure(
        self, noun: Node, level: list[str], fetch_next_level: Callable[[list[str]], list[str]]
    ) -> list[str]:
        """Traverse breadth first from `level`. A chain ends at a word that WordNet says `noun` cannot be."""
        closure = dict.fromkeys(level)
        level, depth = list(closure), 1
        max_words = MAX_EXHAUSTIVE_WORDS if self.is_exhaustive else MAX_WORDS
        while level and len(closure) < max_words:
            # The text may define a new word by a long chain, so only a wide level ends that traversal.
            is_wide = len(closure) >= MAX_FAN_OUT if _is_known(noun) else len(level) >= 2 * MAX_FAN_OUT
            if is_wide and not self.is_exhaustive:
                break
            if is_wide and self.is_large_corpus and depth >= _MAX_KNOWN_WORD_HOPS:
                level = [lemma for lemma in level if not get_lemma_ancestors(lemma)]
            reached = dict.fromkeys(fetch_next_level(level))
            level = [lemma for lemma in reached if lemma not in closure and not _excludes_lemma(noun, lemma)]
            closure.update(dict.fromkeys(level[: self._max_branches]))
            depth += 1
        self.is_truncated |= self.is_exhaustive and len(closure) >= max_words
        return list(closure)

    @property
    def is_exhaustive(self) -> bool:
        return self._seeks_exceptions or not self.is_large_corpus

    @property
    def _max_branches(self) -> int:
        return MAX_EXHAUSTIVE_WORDS if self.is_exhaustive else MAX_BRANCHES

    @cached_property
    def is_large_corpus(self) -> bool:
        return self.premises.count_sentences() > LARGE_CORPUS_SENTENCE_COUNT


def _make_cache_key(noun: Node) -> Hashable:
    """Return all that the closure of `noun` depends on, so that no answer depends on earlier queries."""
    return noun.lemma, noun.kind, noun.pos, noun.senses[:1], _is_known(noun)


def _is_known(noun: Node) -> bool:
    return noun.kind == NodeType.NOUN and bool(noun.senses) and noun.operator not in ("the", "that")


@lru_cache(maxsize=1 << 14)
def _list_near_ancestors(synset: int) -> list[str]:
    lexicon = wordnet()
    near = (above for above, hops in lexicon.ancestors(synset).items() if hops <= _WORDNET_HOPS)
    return list(dict.fromkeys(map(lexicon.get_first_lemma, near)))


def _excludes_lemma(noun: Node, lemma: str) -> bool:
    return bool(noun.senses) and _is_disjoint(noun.senses[0][0], lemma)


@lru_cache(maxsize=1 << 14)
def _is_disjoint(synset: int, lemma: str) -> bool:
    return any(disjoint(synset, other) for other, _ in prior(lemma, "n")[:1])


@lru_cache(maxsize=1 << 13)
def get_lemma_ancestors(lemma: str) -> dict[int, int]:
    senses = prior(lemma, "n")
    return wordnet().ancestors(senses[0][0]) if senses else {}
