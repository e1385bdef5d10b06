"""Resolves a definite description ("the company") to the only recent name of that type, or to the title."""

from entails.lexicon.names import is_firm
from entails.lexicon.wordnet import wordnet
from entails.semantics.coreference.document import MAX_SENTENCE_TOKENS, RECENCY_WINDOW, DiscourseState
from entails.semantics.coreference.mentions import (
    CLASSES,
    SUBJECTS,
    THING,
    Mention,
    MentionForm,
    is_location_or_time,
    select_unique,
)
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse
from entails.syntax.queries import find_child, find_governing_verb

SHORT_DOCUMENT_SENTENCE_COUNT = 40
"""Up to this many sentences, a document that never says what its title is has room for no other company."""

NOUN_TYPES = {noun: label for label, nouns in CLASSES.items() if label.startswith("sort ") for noun in nouns}
"""The nouns that are resolved. Those of one sort may stand for each other."""
NOUN_TYPES |= {noun: noun for noun in CLASSES["topic"]}

_COINED_NAME_TYPES = ("sort firm", "sort drug")
"""Sorts whose names are coined, so that an unknown name is likely one of them."""


def is_bare(parse: Parse, noun: int) -> bool:
    """Return True if the phrase headed by `noun` is "the" and the noun, with no modifier."""
    if parse.tags[noun] != "NN" or parse.deps[noun] in (
        Dependency.COMPOUND,
        Dependency.ATTR,
        Dependency.APPOS,
        Dependency.OPRD,
        Dependency.NMOD,
    ):
        return False
    below = [
        word
        for word in parse.children[noun]
        if parse.deps[word] not in (Dependency.CASE, Dependency.PUNCT, Dependency.CC, Dependency.CONJ)
    ]
    return below == [noun - 1] and parse.norms[noun - 1] == "the"


def resolve_description(document: DiscourseState, sentence_index: int, token: int) -> Mention | None:
    """Return the referent of the description at `token`. In "Acme bought the company", it is not Acme."""
    parse, candidate = (
        document.parses[sentence_index],
        _find_nearest_referent(document, sentence_index, token),
    )
    verb = find_governing_verb(parse, token)
    subject = None if verb is None else find_child(parse, verb, SUBJECTS)
    if candidate is None or subject is None or subject >= token or parse.deps[token] == Dependency.POSS:
        return candidate
    return None if document.get_mention(sentence_index, subject).key == candidate.key else candidate


def _find_nearest_referent(document: DiscourseState, sentence_index: int, token: int) -> Mention | None:
    """Search backwards by sentence. The first sentence with a candidate decides; otherwise the
    title does.
    """
    noun, title = document.parses[sentence_index].norms[token], document.title
    for distance in range(min(RECENCY_WINDOW, sentence_index) + 1):
        parse = document.parses[sentence_index - distance]
        phrases = document.get_mentions(sentence_index - distance, MAX_SENTENCE_TOKENS if distance else token)
        fits = {
            token_index: _is_instance_of(document, candidate, noun)
            for token_index, candidate in phrases.items()
        }
        fitting = [phrases[token_index] for token_index in phrases if fits[token_index]]
        # A name of which nothing is known may be a company too, while it is fresh.
        unknown = [
            token_index
            for token_index in phrases
            if fits[token_index] is None and distance < 2 and not is_location_or_time(parse, token_index)
        ]
        subjects = [phrases[token_index] for token_index in unknown if parse.deps[token_index] in SUBJECTS]
        if fitting:
            candidates = fitting + subjects
            return select_unique(candidates, MentionForm.NAME) or (
                title if all(map(document.is_title, candidates)) else None
            )
        name = select_unique([phrases[token_index] for token_index in unknown], MentionForm.NAME)
        if name and document.is_title(name):
            break
        if subjects or (unknown and not title):
            clear = subjects and distance and NOUN_TYPES[noun] in _COINED_NAME_TYPES
            return name if clear and not (title and _is_instance_of(document, title, noun)) else None
    return title if title and _may_describe_title(document, title, noun) else None


def _may_describe_title(document: DiscourseState, title: Mention, noun: str) -> bool:
    fits = _is_instance_of(document, title, noun)
    return len(document.parses) <= SHORT_DOCUMENT_SENTENCE_COUNT if fits is None else fits


def _is_instance_of(document: DiscourseState, candidate: Mention, noun: str) -> bool | None:
    """Return whether the mention is an instance of `noun`, or None for a name of unknown type."""
    if candidate.form is not MentionForm.NAME:
        return _is_subtype_of(candidate.key, noun)
    declared_types = document.declared_types.get(candidate.key, set())
    last_word = candidate.key.split()[1:][-1:]  # "Hudson River"
    if any(_is_subtype_of(kind, noun) for kind in (*declared_types, *last_word)):
        return True
    if is_firm(candidate.key):
        return NOUN_TYPES[noun] == "sort firm"
    if declared_types or not candidate.agreement_classes & THING:
        return False
    if is_location_or_time(candidate.parse, candidate.head):
        return _is_hyponym_of(candidate.key.replace(" ", "_"), noun)
    return None


def _is_subtype_of(word: str, noun: str) -> bool:
    return NOUN_TYPES.get(word) == NOUN_TYPES[noun] or _is_hyponym_of(word, noun)


def _is_hyponym_of(word: str, noun: str) -> bool:
    """Return True if the most frequent sense of `word` is a hyponym or instance of one of the first two of
    `noun`.
    """
    lexicon = wordnet()
    senses = lexicon.synsets(word, "n")
    return bool(senses) and not lexicon.ancestors(senses[0]).keys().isdisjoint(lexicon.synsets(noun, "n")[:2])


def resolve_declared_type(document: DiscourseState, sentence_index: int, token: int) -> Mention | None:
    """Return the recent name that is declared to be the noun at `token`: "X is a plan. The plan …"."""
    noun = document.parses[sentence_index].norms[token]
    if not sentence_index or not any(noun in types for types in document.declared_types.values()):
        return None
    mentions = [
        *document.get_mentions(sentence_index - 1).values(),
        *document.get_mentions(sentence_index, token).values(),
    ]
    candidates = [m for m in mentions if m.key == noun or noun in document.declared_types.get(m.key, ())]
    is_subject = document.parses[sentence_index].deps[token] in SUBJECTS
    return select_unique(candidates, MentionForm.NAME) if is_subject else None
