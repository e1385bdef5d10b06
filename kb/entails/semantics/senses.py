"""Disambiguates the words of a parse, with its syntax and its verbs' selectional preferences as evidence."""

from collections.abc import Iterable, Sequence
from itertools import batched

from entails.lexicon.entries import PARTS_OF_SPEECH, Entry
from entails.lexicon.selection import get_imitated_kinds, get_preferred_kinds, is_hyponym_of_any
from entails.lexicon.senses import SenseQuery, disambiguate_sentences
from entails.logic.fact import Senses
from entails.semantics.sense_features import extract_syntactic_context
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse

BATCH_SENTENCE_COUNT = 32
"""Large enough to amortize the cost of a NumPy call, and small enough for the CPU cache."""

_FUNCTION_LABELS = frozenset([Dependency.AUX, Dependency.AUXPASS, Dependency.NEG])
_ROLES: dict[str, str] = {
    Dependency.NSUBJ: "subject",
    Dependency.NSUBJPASS: "object",
    Dependency.DOBJ: "object",
}


def disambiguate_tokens(parse: Parse) -> list[Senses]:
    """Return the senses of each token of `parse`. Names and function words have none."""
    if len(parse.senses) != len(parse.words):
        annotate_senses([parse])
    return parse.senses.copy()


def annotate_senses(parses: Iterable[Parse]) -> None:
    """Set `senses` on each of `parses`, whose tags must be final. A batch is faster than single calls."""
    for batch in batched(parses, BATCH_SENTENCE_COUNT, strict=False):
        sentences = [(parse, _list_content_tokens(parse)) for parse in batch]
        queries = [
            SenseQuery.from_words(
                [(parse.lemmas[token], PARTS_OF_SPEECH[parse.tags[token][:2]]) for token in tokens]
            )
            for parse, tokens in sentences
        ]
        for (parse, tokens), word_senses in zip(
            sentences, _score_in_context(sentences, queries), strict=True
        ):
            senses: list[Senses] = [()] * len(parse.words)
            for token, own in zip(tokens, word_senses, strict=True):
                imitated = token and get_imitated_kinds(parse.norms[token - 1])
                if not (imitated and own and is_hyponym_of_any(own[0][0], imitated)):
                    senses[token] = own
            parse.senses = senses


def disambiguate_entries(parse: Parse, entries: Sequence[Entry]) -> list[Senses]:
    """Return the senses of each of `entries`, the content words of `parse` in order."""
    query = SenseQuery.from_words([(entry.lemma, entry.pos) for entry in entries])
    return _score_in_context([(parse, [entry.head for entry in entries])], [query])[0]


def list_content_words(parse: Parse) -> list[Entry]:
    """Return a one-token entry for each content word of `parse`."""
    return [
        Entry(parse.lemmas[token], PARTS_OF_SPEECH[parse.tags[token][:2]], range(token, token + 1))
        for token in _list_content_tokens(parse)
    ]


def _list_content_tokens(parse: Parse) -> list[int]:
    """Return the common nouns, main verbs, adjectives and adverbs other than "be" and "not"."""
    return [
        token
        for token, (lemma, tag, label) in enumerate(zip(parse.lemmas, parse.tags, parse.deps, strict=True))
        if tag[:2] in PARTS_OF_SPEECH and tag != "NNP" and lemma != "be" and label not in _FUNCTION_LABELS
    ]


def _score_in_context(
    sentences: Sequence[tuple[Parse, list[int]]], queries: Sequence[SenseQuery]
) -> list[list[Senses]]:
    """Disambiguate `queries`. Each item of `sentences` is a query's parse and the tokens of its words."""
    ambiguous = []
    for (parse, tokens), query in zip(sentences, queries, strict=True):
        ambiguous.append((parse, [tokens[index] for index in query.targets]))
        for index in query.targets:
            if parse.tags[tokens[index]] in ("NN", "NNS"):
                query.expected[index] = _get_preferred_kinds(parse, tokens[index])
    return disambiguate_sentences(queries, extract_syntactic_context(ambiguous))


def _get_preferred_kinds(parse: Parse, noun: int) -> frozenset[int]:
    """Return the kinds that the verb of `noun` selects for its role, which may be none."""
    while parse.deps[noun] == Dependency.CONJ:
        noun = parse.heads[noun]
    head, label = parse.heads[noun], parse.deps[noun]
    if label == Dependency.POBJ:
        return get_preferred_kinds(f"{parse.lemmas[parse.heads[head]]}_{parse.norms[head]}", "object")
    if label not in _ROLES:
        return frozenset()
    # A particle makes another verb: "break down" and "break" select different subjects.
    particles = [parse.norms[child] for child in parse.children[head] if parse.deps[child] == Dependency.PRT]
    return get_preferred_kinds("_".join([parse.lemmas[head], *particles]), _ROLES[label])
