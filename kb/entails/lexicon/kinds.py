"""Which kinds of thing, and which properties, exclude each other.

That WordNet has no path between two nouns shows nothing: it has none from tomato to fruit. Two kinds are
disjoint only if they fall into different classes of one *group*: a list in `tables/disjoint.tsv`, or the taxa
of one rank (two genera, two families).
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.tables import read_classes

type SynsetScope = tuple[int, bool]
"""A synset, and whether it stands alone, without those below it."""

RANKS = ("genus.n.02", "family.n.06", "order.n.12", "class.n.07", "phylum.n.02")


def is_a(synset: int, name: str) -> bool:
    """Whether a synset is the one named, such as "person.n.01", or lies below it."""
    lexicon = wordnet()
    return lexicon.synset(name) in lexicon.ancestors(synset)


@lru_cache(CACHE_SIZE)
def disjoint(a: int, b: int) -> bool:
    """Whether, by default, nothing is of both these kinds: a dog is no cat, but may be a pet."""
    ours, theirs = get_classes(a), get_classes(b)
    if not any(ours[group].isdisjoint(theirs[group]) for group in ours.keys() & theirs.keys()):
        return False
    ancestors = wordnet().ancestors
    return not (
        a in ancestors(b) or b in ancestors(a) or _has_listed_overlap(a, b) or _has_listed_overlap(b, a)
    )


@lru_cache(CACHE_SIZE)
def incompatible(a: int, b: int) -> bool:
    """Whether two adjectives are antonyms (hot, cold) or at opposite ends of a scale (scorching, icy)."""
    related = wordnet().related
    if b in related(a, "antonym") or a in related(b, "antonym"):
        return True
    ends = _read_scale_ends()
    return a in ends and b in ends and ends[b] in related(ends[a], "antonym")


@lru_cache(CACHE_SIZE)
def get_classes(synset: int) -> dict[str, set[str | int]]:
    """Return the classes of the noun `synset`, by group."""
    classes_by_group: dict[str, set[str | int]] = defaultdict(set)
    for scope in _get_scopes(synset):
        for group, label in _read_disjoint_classes().get(scope, ()):
            classes_by_group[group].add(label)
    if is_a(synset, "organism.n.01"):
        for taxon in _list_taxa(synset):
            for rank in RANKS:
                if is_a(taxon, rank):
                    classes_by_group[rank].add(taxon)
    return dict(classes_by_group)


def _list_taxa(synset: int) -> list[int]:
    """The genus, family and so on of an organism, and any other groups that it is a member of."""
    lexicon = wordnet()
    taxa = list(lexicon.ancestors(synset))
    for member in taxa:
        taxa.extend(group for group in lexicon.related(member, "member_of") if group not in taxa)
    return taxa


def _get_scopes(synset: int) -> set[SynsetScope]:
    return {(synset, True), *((above, False) for above in wordnet().ancestors(synset))}


def _has_listed_overlap(a: int, b: int) -> bool:
    covers = _get_scopes(b)
    return any(not covers.isdisjoint(_read_overlaps().get(scope, ())) for scope in _get_scopes(a))


def parse_table_synset(name: str, pos: str) -> int:
    """Tables write "dog" for dog.n.01, and "cake.3" for cake.n.03."""
    lemma, _, number = name.partition(".")
    return wordnet().synset(f"{lemma}.{pos}.{number or 1}")


def _parse_scopes(names: Iterable[str]) -> Iterator[SynsetScope]:
    for name in names:
        if name.isupper():
            yield from _parse_scopes(_read_categories()[name])
        else:
            yield parse_table_synset(name.removeprefix("="), "n"), name.startswith("=")


@cache
def _read_categories() -> dict[str, frozenset[str]]:
    return read_classes("lexicon/categories")


@cache
def _read_disjoint_classes() -> dict[SynsetScope, list[tuple[str, str]]]:
    """The (group, class) pairs that each entry of the table belongs to."""
    listed = defaultdict(list)
    for group, labels in read_classes("lexicon/disjoint").items():
        for label in labels:
            for scope in _parse_scopes([label]):
                listed[scope].append((group, label))
    return dict(listed)


@cache
def _read_overlaps() -> dict[SynsetScope, set[SynsetScope]]:
    table = read_classes("lexicon/overlaps")
    return {
        scope: set(_parse_scopes(others)) for name, others in table.items() for scope in _parse_scopes([name])
    }


@cache
def _read_scale_ends() -> dict[int, int]:
    """For each adjective on one of the listed scales, the head synset at its end."""
    related = wordnet().related
    heads = {parse_table_synset(name, "a") for name in read_classes("lexicon/scales")["scale"]}
    heads.update(*(related(head, "antonym") for head in tuple(heads)))
    return {adjective: head for head in heads for adjective in (head, *related(head, "similar"))}
