"""Align the tokens of a claim with those of its premises, keeping each token's parse and polarity."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple
from unicodedata import normalize

from entails.entailment.quantities import extract_quantities
from entails.evidence.words import Mutation, Word, extract_content_words
from entails.inference.polarity_marking import mark_polarities
from entails.semantics.reader import SentenceAnalysis, read_claims
from entails.syntax.labels import SUBJECTS, Dependency
from entails.tables import read_classes

CUES = read_classes("entailment/cues")
_MODAL_PREDICATES = CUES["obligation verb"] | CUES["possibility verb"]
_ADJECTIVE_SUFFIX = re.compile(r"[ai]ble$")
_CACHE_SIZE = 1024
_SHARED_PREFIX_LENGTH = 4
"""Words outside WordNet that share so many letters are spellings or derivations of one word."""


class AnalyzedSentence:
    """A parsed sentence with what the pair features need of each token."""

    def __init__(self, analysis: SentenceAnalysis) -> None:
        self.parse = parse = analysis.parse
        self.polarities = mark_polarities(analysis)
        self.quantities = extract_quantities(parse)
        self.modal_predicates = {
            index
            for index, lemma in enumerate(parse.lemmas)
            if lemma in _MODAL_PREDICATES
            and self.list_children(index, Dependency.XCOMP)
            and not self.list_children(index, Dependency.DOBJ)
        }
        """Words that stand for a modal auxiliary, such as "allowed" in "are allowed to leave"."""
        excluded = self.modal_predicates.union(*(quantity.tokens for quantity in self.quantities))
        self.words: dict[int, Word] = {
            index: words[0]
            for index, norm in enumerate(parse.norms)
            if index not in excluded and (words := extract_content_words(norm))
        }
        """The content words by token index. Numbers and their comparators are in `quantities`."""

    @cached_property
    def affirmative_text(self) -> str | None:
        """The text without the "not" or "never" of its root, or None if the root has neither."""
        parse = self.parse
        negations = [
            i for i in self.list_children(parse.root, Dependency.NEG) if parse.norms[i] in ("not", "never")
        ]
        if not negations or negations[0] == 0:
            return None
        index = negations[0]
        start, end = parse.starts[index - 1], parse.starts[index] + len(parse.words[index])
        is_contraction = parse.words[index].lower() not in ("not", "never")
        previous = (parse.norms if is_contraction else parse.words)[index - 1]
        return parse.text[:start] + previous + parse.text[end:]

    def find_main_verb(self) -> int:
        """Return the index of the root or, below a modal predicate, of that predicate's complement."""
        root = self.parse.root
        for index in (root, *self.list_children(root, Dependency.ACOMP)):
            if index in self.modal_predicates:
                return self.list_children(index, Dependency.XCOMP)[0]
        return root

    def is_name(self, index: int) -> bool:
        is_capitalized = self.parse.words[index][:1].isupper()
        return is_capitalized and (index > 0 or self.parse.tags[index].startswith("NNP"))

    def list_ancestors(self, index: int) -> list[int]:
        """Return `index` and its heads, up to the root."""
        path = [index]
        while (head := self.parse.heads[path[-1]]) not in path:
            path.append(head)
        return path

    def list_children(self, index: int, *labels: str) -> list[int]:
        return [child for child in self.parse.children[index] if self.parse.deps[child] in labels]

    def list_subjects(self) -> list[int]:
        """Return the subjects of the root."""
        return self.list_children(self.parse.root, *SUBJECTS)

    def is_nonrestrictive(self, index: int) -> bool:
        """Return True if the phrase at `index` opens with a word such as "including" or "even"."""
        opening = [self.parse.norms[token] for token in self.parse.get_subtree(index)[:2]]
        return opening[opening[0] == "," and len(opening) > 1] in CUES["nonrestrictive"]

    def has_cue(self, name: str) -> bool:
        return not CUES[name].isdisjoint(self.parse.norms)

    def has_pronoun(self, *words: str) -> bool:
        return any(
            norm in words and tag.startswith("PRP")
            for norm, tag in zip(self.parse.norms, self.parse.tags, strict=True)
        )

    def is_negated(self, index: int) -> bool:
        """Return True if an odd number of negations modify the verb at `index` or its arguments."""
        parse = self.parse
        arguments = self.list_children(index, Dependency.NSUBJ, Dependency.DOBJ, Dependency.ATTR)
        dependents = [child for head in (index, *arguments) for child in parse.children[head]]
        return sum(parse.norms[child] in CUES["negation"] for child in dependents) % 2 == 1


@lru_cache(_CACHE_SIZE)
def analyze_text(text: str) -> AnalyzedSentence:
    return AnalyzedSentence(read_claims([text])[0])


class Link(NamedTuple):
    """The premise token that a claim token is aligned with."""

    sentence: AnalyzedSentence
    token: int
    mutation: Mutation
    strength: float


class PairAlignment:
    """A greedy alignment. `context` holds the titles and headings of `premises`, which supply qualifiers."""

    def __init__(self, claim: AnalyzedSentence, premises: Sequence[AnalyzedSentence], context: str) -> None:
        self.claim, self.premises, self.context = claim, premises, context
        self.links: dict[int, Link] = {}
        self._aligned: set[tuple[AnalyzedSentence, int]] = set()
        for _, index, link in sorted(self._list_options(), key=lambda option: -option[0]):
            is_free = link.mutation is Mutation.EXACT or not self.is_aligned(link.sentence, link.token)
            if index not in self.links and is_free:
                self.links[index] = link
                self._aligned.add((link.sentence, link.token))
        context_words = extract_content_words(context)
        self.in_context = {
            index
            for index, word in claim.words.items()
            if self.get_mutation(index) is not Mutation.EXACT
            and any(word.match_word(other)[0] is Mutation.EXACT for other in context_words)
        }
        for index in self.in_context:
            self.links.pop(index, None)

    def _list_options(self) -> list[tuple[float, int, Link]]:
        claim, options = self.claim.parse, []
        for index, word in self.claim.words.items():
            for sentence in self.premises:
                premise = sentence.parse
                for token, other in sentence.words.items():
                    mutation, strength = word.match_word(other)
                    if strength < 0.5 and (
                        _share_prefix(claim.norms[index], premise.norms[token])
                        or (self.claim.is_name(index) and other.match_word(word)[0] is Mutation.SYNONYM)
                    ):
                        mutation, strength = Mutation.SYNONYM, 0.6
                    elif strength < 0.5 and (
                        _oppose_permission(claim.lemmas[index], premise.lemmas[token])
                        or _negates_by_prefix(premise.norms[token], word)
                        or _negates_by_prefix(claim.norms[index], other)
                    ):
                        mutation, strength = Mutation.ANTONYM, 0.65
                    if strength:
                        similarities = (
                            claim.lemmas[claim.heads[index]] == premise.lemmas[premise.heads[token]],
                            claim.deps[index] == premise.deps[token],
                            claim.norms[index - 1] == premise.norms[token - 1],
                            claim.norms[index + 1 : index + 2] == premise.norms[token + 1 : token + 2],
                        )
                        link = Link(sentence, token, mutation, strength)
                        options.append((strength + 0.05 * sum(similarities), index, link))
        return options

    def is_aligned(self, sentence: AnalyzedSentence, token: int) -> bool:
        return (sentence, token) in self._aligned

    def get_mutation(self, index: int) -> Mutation:
        return self.links[index].mutation if index in self.links else Mutation.NONE

    def list_uncovered(self) -> list[int]:
        """Return the claim's content tokens that have no match, or only a vector neighbour."""
        return [
            index
            for index in self.claim.words
            if index not in self.in_context and self.get_mutation(index) <= Mutation.NEIGHBOUR
        ]


def _oppose_permission(*lemmas: str) -> bool:
    """Return True if one of two `lemmas` permits and the other prohibits."""
    return not (CUES["possibility verb"].isdisjoint(lemmas) or CUES["negative predicate"].isdisjoint(lemmas))


def _negates_by_prefix(spelling: str, other: Word) -> bool:
    """Return True if `spelling` negates a derivation of `other`, as "irrevocable" does for "revoke"."""
    bases = _list_affirmative_bases(spelling)
    return any(base.match_word(other)[0] in (Mutation.EXACT, Mutation.SYNONYM) for base in bases)


@lru_cache(8 * _CACHE_SIZE)
def _list_affirmative_bases(spelling: str) -> tuple[Word, ...]:
    """Return what the prefix of `spelling` negates, and the verb of an adjective in "-able" or "-ible"."""
    for prefix in sorted(CUES["negative prefix"]):
        base = spelling.removeprefix(prefix)
        words = extract_content_words(f"{spelling} {base}")
        if len(words) == 2 and words[1].senses:
            is_productive = prefix in ("un", "non") and not words[0].senses
            if is_productive or words[0].match_word(words[1])[0] is Mutation.ANTONYM:
                stem = _ADJECTIVE_SUFFIX.sub("", base)
                verbs = (stem, f"{stem}e", f"{stem.removesuffix('c')}ke") if stem != base else ()
                return words[1], *(word for word in extract_content_words(" ".join(verbs)) if word.senses)
    return ()


def _share_prefix(first: str, second: str) -> bool:
    if first[0] != second[0] and first.isascii() and second.isascii():
        return False
    first, second = (normalize("NFKD", word).encode("ascii", "ignore").decode() for word in (first, second))
    shorter = min(len(first), len(second))
    length = max(_SHARED_PREFIX_LENGTH + (shorter > _SHARED_PREFIX_LENGTH), shorter - 2)
    if abs(len(first) - len(second)) > _SHARED_PREFIX_LENGTH:
        return False
    return len(first) >= length <= len(second) and first[:length] == second[:length]
