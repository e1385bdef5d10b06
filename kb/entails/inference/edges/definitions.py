"""Definitions, abbreviations and defined terms: equivalences between phrases that the text states.

They are matched on words and not on trees, because a parser often misreads both sides of a definition.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from entails.index.protocol import PremiseIndex, StoredFact
from entails.index.terms import format_word_term

MAX_PHRASE_WORDS = 10
MAX_DEFINITIONS = 64
"""How many sentences that define some phrase of one claim are read."""
_FIELD, _HAS_DEFINITION = "d", "dany"
_WORD = re.compile(r"[^\W_]+")
_ARTICLE = r"(?:(?i:an?|the) )"
_QUOTED = r"[\"“‘'](?P<term>[^\"“”]{1,60}?)[,.]?[\"”’']"
_ACRONYM = r"(?P<term>[A-Z0-9][A-Z0-9&]{1,7})"
_EXPANSION = r"(?P<expansion>[^,;:()]+?)\.?"
_DEFINING_VERB = r"(?:means|shall mean|refers to|stands for|is short for|is defined as)"
_STATED_DEFINITIONS = [
    re.compile(rf"(?:[^,]*, )?(?:{_ARTICLE}(?:term )?)?{term} {_DEFINING_VERB} {_EXPANSION}")
    for term in (_QUOTED, _ACRONYM)
]
_NAME = r"\b[A-Z][\w&.-]{0,40}(?:,? [A-Z][\w&.-]{0,40}){0,5}"
_NAMED_TERM = re.compile(rf"(?P<expansion>{_NAME}) \((?:hereinafter,? )?{_ARTICLE}?{_QUOTED}\)")
_ENCLOSING_PHRASE = re.compile(r"\b(?:(?:of|for|in|on|to)(?: the)?|an?|any|each) $")
"""After this, a name is only the end of what a term names: 'the seller of a Product ("Provider")'."""
_BRACKETED_ACRONYM = re.compile(rf" \([\"“]?{_ACRONYM}[\"”]?\)")
_PRONOUNS = frozenset(["you", "your", "we", "us", "our", "i", "it", "they"])
_SKIPPED_IN_ACRONYMS = frozenset(["of", "and", "for", "the", "to", "in", "on"])


class Definition(NamedTuple):
    term: str
    expansion: str

    @property
    def is_acronym(self) -> bool:
        return self.term.isupper()


class Substitution(NamedTuple):
    """A claim with one side of a definition replaced by the other."""

    text: str
    source: StoredFact
    """The first fact of the defining sentence."""
    is_local: bool
    """The definition holds only in its own document."""


def extract_definitions(text: str) -> list[Definition]:
    """Return the definitions in the sentence `text`."""
    matches = [pattern.fullmatch(text) for pattern in _STATED_DEFINITIONS if len(text) < 300]
    definitions = [Definition(match["term"], match["expansion"].strip('"“”')) for match in matches if match]
    if "(" in text:
        for match in _NAMED_TERM.finditer(text):
            if not _ENCLOSING_PHRASE.search(text[max(match.start() - 10, 0) : match.start()]):
                definitions.append(Definition(match["term"], match["expansion"]))
        for match in _BRACKETED_ACRONYM.finditer(text):
            if expansion := _find_long_form(text[: match.start()], match["term"]):
                definitions.append(Definition(match["term"], expansion))
    return [
        definition
        for definition in dict.fromkeys(definitions)
        if (definition.is_acronym or definition.term.lower() not in _PRONOUNS)
        and all(0 < len(_WORD.findall(side)) <= MAX_PHRASE_WORDS for side in definition)
    ]


def _find_long_form(prefix: str, acronym: str) -> str:
    """Return the end of `prefix` whose initials spell `acronym`, or ""."""
    letters = [letter for letter in acronym.lower() if letter.isalnum()]
    for word in reversed(list(_WORD.finditer(prefix))[-MAX_PHRASE_WORDS:]):
        is_minor_word = word[0].lower() in _SKIPPED_IN_ACRONYMS
        if word[0][0].lower() == letters[-1] and not (is_minor_word and len(letters) == 1):
            letters.pop()
        elif not is_minor_word:
            break
        if not letters:
            return prefix[word.start() :]
    return ""


def _split_phrase(phrase: str) -> list[str]:
    return _WORD.findall(re.sub(f"^{_ARTICLE}", "", phrase))


def _format_phrase_term(words: list[str]) -> str:
    return format_word_term(_FIELD, " ".join(words).lower())


def extract_definition_terms(text: str) -> list[str]:
    """Return the index terms under which a claim finds the definitions in the sentence `text`."""
    terms = [
        _format_phrase_term(_split_phrase(side))
        for definition in extract_definitions(text)
        for side in definition
    ]
    return [_HAS_DEFINITION, *terms] if terms else []


def generate_substitutions(premises: PremiseIndex, claim: str) -> Iterator[Substitution]:
    """Yield `claim` with a defined term replaced by its expansion, or the reverse."""
    if not premises.count_matches([[[_HAS_DEFINITION]]], 1)[0]:
        return
    words = _WORD.findall(claim)
    spans = [
        (start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + MAX_PHRASE_WORDS, len(words)) + 1)
    ]
    terms = sorted({_format_phrase_term(words[start:end]) for start, end in spans})
    [facts] = premises.match_facts([[terms]], MAX_DEFINITIONS) if terms else [[]]
    texts = [premise.text for premise in premises.get_premises([stored.sentence for stored in facts])]
    for stored, text in zip(facts, texts, strict=True):
        for definition in extract_definitions(text):
            term, expansion = definition
            variants = [
                _substitute_phrase(claim, term, expansion),
                _substitute_phrase(claim, expansion, term),
            ]
            if f"{expansion} ({term})" in text:  # The defining sentence itself has both forms.
                variants.append(_substitute_phrase(claim, term, f"{expansion} ({term})"))
            if variants := [variant for variant in variants if variant != claim]:
                is_local = not definition.is_acronym or _has_other_expansion(premises, definition)
                yield from (Substitution(variant, stored, is_local) for variant in variants)


def _has_other_expansion(premises: PremiseIndex, definition: Definition) -> bool:
    """Return True if some sentence that defines the term of `definition` lacks its expansion."""
    term, expansion = ([_format_phrase_term(_split_phrase(side))] for side in definition)
    term_count, pair_count = premises.count_matches([[term], [term, expansion]], MAX_DEFINITIONS)
    return term_count > pair_count or term_count == MAX_DEFINITIONS


def _substitute_phrase(claim: str, old: str, new: str) -> str:
    """Replace the first `old` in `claim` by `new`. An acronym matches only in upper case."""
    words = r"[\W_]+".join(map(re.escape, _split_phrase(old)))
    # A phrase with its own article, or a name, replaces the claim's article too.
    replaces_article = re.match(_ARTICLE, new) or (new.istitle() and old.istitle() and " " in new)
    pattern = rf"(?<![\w-]){_ARTICLE + '?' if replaces_article else ''}{words}(?![\w-])"
    return re.sub(pattern, lambda _: new, claim, count=1, flags=0 if old.isupper() else re.IGNORECASE)
