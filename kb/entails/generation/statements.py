"""Converts a wh-question to statements with a gap for the answer: "What do cats eat?", "Cats eat ___"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from entails.generation.inversion import (
    AUXILIARIES,
    WORDS,
    QuestionTokens,
    can_be,
    format_sentence,
    join_words,
)
from entails.syntax.labels import SUBJECTS
from entails.syntax.parse import Parse
from entails.tables import read_table

FINITE_TAGS = ("VBZ", "VBP", "VBD", "MD")
_DAY = re.compile(
    r"[A-Z][a-z]+ \d\d?(?!\d)|\d\d?(?:st|nd|rd|th)? [A-Z][a-z]{2}|\d{4}-\d\d-\d\d|[A-Z][a-z]+day"
)
_NOMINAL_TAGS = ("NN", "JJ", "DT", "PRP", "CD", "$")


class AnswerType(Enum):
    THING = auto()
    AGENT = auto()
    POSSESSOR = auto()
    AMOUNT = auto()
    MEASURE = auto()
    """The answer to "how old", "how far" and other degree questions."""
    DURATION = auto()
    FREQUENCY = auto()
    PLACE = auto()
    TIME = auto()
    REASON = auto()
    MANNER = auto()


class _QuestionWord(NamedTuple):
    answer_type: AnswerType
    connective: str
    """The word that joins an answer to the statement: "in" for "where"."""
    own_connectives: list[str]
    """An answer that starts with one of these needs no `connective`."""


_QUESTION_WORDS = {
    word: _QuestionWord(AnswerType[answer_type.upper()], connective.strip("-"), own_connectives.split(", "))
    for word, answer_type, connective, own_connectives in read_table("generation/question_words")
}
_QUESTION_WORD_OF_TYPE = {entry.answer_type: entry for entry in _QUESTION_WORDS.values()}
_ADJUNCT_TYPES = (
    AnswerType.PLACE,
    AnswerType.TIME,
    AnswerType.REASON,
    AnswerType.MANNER,
    AnswerType.FREQUENCY,
)


@dataclass(frozen=True, slots=True)
class GappedStatement:
    """A statement with a gap between `before` and `after`."""

    before: str
    after: str = ""
    answer_type: AnswerType | None = None
    """None for a blank that the question itself contains."""
    noun: str = ""
    """The rest of the wh-phrase: the "birds" of "which birds", the "legs" of "how many legs"."""
    is_adjunct: bool = False
    """The gap is no argument of a verb or preposition, so the answer may need a connective."""

    def fill_gap(self, answer: Parse, *, is_extracted: bool = False) -> str:
        """Return the statement with `answer` in its gap.

        A multiple-choice option loses its capital, and stands alone if it is a sentence. An answer that
        `is_extracted` from running text is inserted as it is.
        """
        text = answer.text.strip().rstrip(".")
        if not is_extracted and answer.words:
            if self.answer_type not in (None, AnswerType.REASON) and _is_sentence(answer):
                return format_sentence([text])
            if self.before and answer.words[0].istitle() and not answer.tags[0].startswith("NNP"):
                text = text.replace(answer.words[0], answer.norms[0], 1)
        first_word = answer.norms[0] if answer.words else ""
        if first_word and self.before.endswith(f" {first_word}"):  # "To whom?", "to Ann"
            text = text.partition(" ")[2]
        elif first_word == "to" and self.before.endswith(" for"):  # "What is it used for?", "to store hay"
            return format_sentence([self.before.removesuffix(" for"), text, self.after])
        if self.is_adjunct and self.answer_type and first_word:
            entry = _QUESTION_WORD_OF_TYPE[self.answer_type]
            if first_word not in entry.own_connectives and not answer.tags[0].startswith(("IN", "RB")):
                is_phrase = self.answer_type is AnswerType.REASON and not _is_sentence(answer)
                connective = (
                    "on" if self.answer_type is AnswerType.TIME and _DAY.match(text) else entry.connective
                )
                text = join_words(connective, "of" * (is_phrase and answer.tags[0] != "VB"), text)
        return format_sentence([self.before, self._complete_phrase(text), self.after])

    def _complete_phrase(self, text: str) -> str:
        """Add `noun` to an answer that only counts or possesses it."""
        nouns = re.findall(r"\w+", self.noun.lower().removeprefix("of "))
        if not nouns or nouns[-1].removesuffix("s") in text.lower():
            return text
        if self.answer_type is AnswerType.AMOUNT and text.lower().endswith(nouns[0]):  # "25 days" "of leave"
            return join_words(text, self.noun.partition(" ")[2])
        if self.answer_type is AnswerType.POSSESSOR:
            is_possessive = text.lower() in WORDS["possessive"] or text.endswith(("'s", "’s", "s'"))
            return f"{text} {self.noun}" if is_possessive else f"the {self.noun} of {text}"
        if self.answer_type is not AnswerType.AMOUNT:
            return text
        ends_in_number = (
            bool(re.search(r"[\d%]$", text)) or text.lower().rpartition(" ")[2] in WORDS["number"]
        )
        return join_words(text, "" if ends_in_number or self.noun.startswith("of ") else "of", self.noun)


class _WhPhrase(NamedTuple):
    start: int
    """Includes a fronted preposition."""
    end: int
    preposition: str
    answer_type: AnswerType
    noun: str


def find_question_word(parse: Parse) -> int | None:
    """Return the index of the interrogative wh-word, not one that opens a relative or adverbial clause."""
    indices = [index for index, norm in enumerate(parse.norms) if norm in _QUESTION_WORDS]
    if not parse.text.endswith("?"):
        return 0 if indices[:1] == [0] and parse.norms[0] in ("what", "which", "who") else None

    def is_subordinate(index: int) -> bool:
        if parse.norms[index] in ("when", "where") and index + 1 < len(parse.tags):
            return parse.tags[index + 1] not in FINITE_TAGS
        return index > 0 and parse.deps[parse.heads[index]] == "relcl"

    return next((index for index in indices if not is_subordinate(index)), indices[-1] if indices else None)


def find_finite_verb(parse: Parse, question_word: int) -> int | None:
    return next(
        (
            index
            for index in range(question_word + 1, len(parse.tags))
            if parse.tags[index] in FINITE_TAGS and parse.deps[index] != "relcl"
        ),
        None,
    )


def iter_gapped_statements(
    tokens: QuestionTokens, question_word: int, *, keep_do: bool = False
) -> Iterator[GappedStatement]:
    """Yield the declarative orders of a wh-question, most likely first.

    With `keep_do`, "do" stays before the main verb, which helps a parser: "Otters do eat ___".
    """
    for phrase in _iter_wh_phrases(tokens, question_word):
        verb, introduction = phrase.end, tokens.render(0, phrase.start)
        subject_ends = tokens.find_subject_ends(verb)
        inverted = [
            statement
            for subject_end in subject_ends
            for statement in _iter_inverted_orders(tokens, phrase, subject_end, keep_do)
        ]
        can_be_subject = not phrase.preposition and phrase.answer_type not in _ADJUNCT_TYPES
        if inverted and (not can_be_subject or tokens.norms[verb] in WORDS["do"]):
            yield from inverted
            continue
        rest = tokens.render(verb, tokens.end)
        if (
            tokens.norms[verb : verb + 1] in (["do"], ["does"], ["did"])
            and tokens.replacements.get(verb + 1) == ""
        ):
            rest = join_words(tokens.inflect_verb(verb + 2, verb), tokens.render(verb + 3, tokens.end))
        in_place = GappedStatement(
            join_words(introduction, phrase.preposition), rest, phrase.answer_type, phrase.noun
        )
        is_inverted = bool(inverted) and _is_inverted_clause(tokens, phrase, subject_ends[0])
        yield from [*inverted, in_place] if is_inverted else [in_place, *inverted]


def _is_inverted_clause(tokens: QuestionTokens, phrase: _WhPhrase, subject_end: int) -> bool:
    """Return True for "What is steel made of?" and "What can I bring?", and False for "What is a metal?"."""
    if tokens.norms[phrase.end] in WORDS["modal"] or phrase.answer_type in (
        AnswerType.MEASURE,
        AnswerType.DURATION,
    ):
        return True
    is_pronoun = tokens.tags[subject_end - 1] in ("PRP", "EX")
    return subject_end < tokens.end and (is_pronoun or tokens.tags[tokens.end - 1] in ("IN", "VBN", "VBG"))


def _iter_wh_phrases(tokens: QuestionTokens, question_word: int) -> Iterator[_WhPhrase]:
    norms, tags = tokens.norms, tokens.tags
    is_fronted = question_word > 0 and tags[question_word - 1] in ("IN", "TO")
    preposition = norms[question_word - 1] if is_fronted else ""
    word, noun_start = norms[question_word], question_word + 1
    if (pair := " ".join(norms[question_word : question_word + 2])) in _QUESTION_WORDS:
        word, noun_start = pair, noun_start + 1
    answer_type = _QUESTION_WORDS[word].answer_type
    if word == "how" and noun_start < tokens.end and norms[noun_start] not in AUXILIARIES:
        answer_type, noun_start = AnswerType.MEASURE, noun_start + 1
    if answer_type is AnswerType.PLACE and tags[tokens.end - 1] in ("IN", "TO"):  # "Where is she from?"
        answer_type = AnswerType.THING
    following = norms[noun_start : noun_start + 2]
    if answer_type is AnswerType.THING and (
        following == ["of", "the"] or (following[1:] == ["of"] and following[0] in WORDS["sort"])
    ):
        noun_start += 2
    for end in _find_phrase_ends(tokens, question_word, noun_start, word):
        noun = tokens.render(noun_start, end)
        start = question_word - is_fronted
        if answer_type is AnswerType.THING and noun in WORDS["time"]:
            yield _WhPhrase(start, end, "", AnswerType.TIME, "")
        elif answer_type is AnswerType.THING and noun in WORDS["dimension"] and preposition:
            yield _WhPhrase(start, end, preposition, AnswerType.AMOUNT, "")
        else:
            yield _WhPhrase(start, end, preposition, answer_type, noun)


def _find_phrase_ends(tokens: QuestionTokens, question_word: int, noun_start: int, word: str) -> list[int]:
    """Return the indices at which the finite verb can follow the wh-phrase: "What causes rain?"."""
    norms, tags = tokens.norms, tokens.tags
    if noun_start >= tokens.end or norms[noun_start] in AUXILIARIES or word in ("who", "whom"):
        return [min(noun_start, tokens.end)]
    tagged_verb = find_finite_verb(tokens.parse, noun_start - 1)
    ends: list[int] = []
    for index in range(noun_start + (word in ("which", "whose", "how many")), tokens.end):
        if norms[index] in AUXILIARIES or norms[index] in WORDS["negation"]:
            is_inverted = bool(tokens.find_subject_ends(index)) and not {"that", "if", "when"} & set(
                norms[:index]
            )
            ends = [index, *ends] if is_inverted else [*ends, index]
            tagged_verb = index if is_inverted and tagged_verb != tokens.parse.root else tagged_verb
            break
        agrees = index > noun_start or norms[index].endswith(("s", "ed")) or tags[index] == "VBD"
        if agrees and can_be(norms[index], "v"):
            ends.append(index)
    ranked = sorted(ends, key=lambda index: not tags[index].startswith(("VB", "MD")))
    non_nominal = (
        index
        for index in range(noun_start, tokens.end)
        if not tags[index].startswith(_NOMINAL_TAGS) and norms[index] not in ("of", "following")
    )
    if question_word > 0 and tagged_verb is None:  # "Cats eat what?"
        return [next(non_nominal, tokens.end)]
    return list(dict.fromkeys([*filter(None, [tagged_verb]), *ranked]))[:2] or [next(non_nominal, tokens.end)]


def _iter_inverted_orders(
    tokens: QuestionTokens, phrase: _WhPhrase, subject_end: int, keep_do: bool
) -> Iterator[GappedStatement]:
    clause, rest = tokens.restore_order(phrase.end, subject_end, keep_do=keep_do)
    clause = join_words(tokens.render(0, phrase.start), clause)
    answer_type = phrase.answer_type
    is_adjunct = not phrase.preposition and answer_type in _ADJUNCT_TYPES
    verb = tokens.skip_adverbs(subject_end)
    if answer_type is AnswerType.DURATION and not phrase.preposition and verb < tokens.end:
        is_adjunct = tokens.parse.lemmas[verb] not in WORDS["takes a duration"] and tokens.tags[verb] != "DT"
    if answer_type is AnswerType.MEASURE and verb < tokens.end:
        is_adjunct = "be" not in tokens.norms[verb : tokens.end]
    main_clause_end = _find_main_clause_end(tokens, subject_end)
    if is_adjunct or phrase.preposition:
        gaps = [main_clause_end]
    else:
        gaps = _find_object_gaps(tokens, subject_end, main_clause_end, answer_type)
    for gap in (max(gap, rest) for gap in gaps):
        before = join_words(clause, tokens.render(rest, gap), phrase.preposition)
        yield GappedStatement(before, tokens.render(gap, tokens.end), answer_type, phrase.noun, is_adjunct)


def _find_main_clause_end(tokens: QuestionTokens, start: int) -> int:
    """Return the index of the first subordinate clause after `start`, or the end of the question."""
    subordinators = (
        index for index in range(start, tokens.end - 1) if tokens.norms[index] in WORDS["subordinator"]
    )
    return next(subordinators, tokens.end)


def _find_object_gaps(tokens: QuestionTokens, start: int, end: int, answer_type: AnswerType) -> list[int]:
    """Return the possible gaps: after a stranded preposition, or after a verb without an object."""
    norms, tags = tokens.norms, [*tokens.tags[:end], "."]
    stranded = [
        index + 1
        for index in range(start, end)
        if tags[index] in ("IN", "TO", "RP")
        and (tags[index + 1] == "." or tags[index] == tags[index + 1] == "IN")
    ]
    if stranded or start >= end:
        return stranded or [end]
    first_verb = min(tokens.skip_adverbs(start), end - 1)
    verbs = [
        first_verb,
        *(index for index in range(first_verb + 1, end) if tags[index] in ("VB", "VBN", "VBG")),
    ]
    gaps = []
    for verb in verbs:
        gap = verb + 1 + (tags[verb + 1] == "RP")
        has_object = tags[gap].startswith(_NOMINAL_TAGS) and tags[gap] != "JJ"
        if not has_object and not (norms[verb] in ("be", "been", "have") and tags[gap].startswith("VB")):
            gaps.append(gap)
    # In "What do I need to bring?" the object belongs to the infinitive. A duration does not.
    takes_infinitive = (
        len(gaps) > 1 and tags[gaps[0]] == "TO" and tokens.parse.lemmas[gaps[0] - 1] in WORDS["catenative"]
    )
    if takes_infinitive and answer_type is not AnswerType.DURATION:
        gaps[:2] = gaps[1], gaps[0]
    return list(dict.fromkeys([*gaps[:2], end, first_verb + 1]))[:3]


def _is_sentence(answer: Parse) -> bool:
    if len(answer.words) < 2 or answer.tags[0] in ("IN", "WRB", "TO"):
        return False
    children = answer.children[answer.root]
    is_finite = any(answer.tags[index] in FINITE_TAGS for index in (answer.root, *children))
    return is_finite and any(answer.deps[index] in SUBJECTS for index in children)
