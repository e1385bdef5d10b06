"""Undoes subject-auxiliary inversion, for yes/no questions and wh-questions alike.

Parsers are less accurate on questions than on statements. The dependency tree therefore only ranks the
possible ends of the subject, which are found from tags and the lexicon.
"""

from collections.abc import Iterable, Mapping

from entails.lexicon.morphology import inflect
from entails.lexicon.wordnet import wordnet
from entails.syntax.labels import SUBJECTS
from entails.syntax.parse import Parse
from entails.tables import read_classes

WORDS = read_classes("generation/question_classes")
AUXILIARIES = WORDS["do"] | WORDS["be"] | WORDS["have"] | WORDS["modal"]
_TAG_OF_DO = {"do": "VBP", "does": "VBZ", "did": "VBD"}
_SECOND_PERSON = {"i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself"}
_SECOND_PERSON_VERBS = {"am": "are", "was": "were"}
_NOUN_TAGS = ("NN", "PRP", "CD", "EX", "-RRB-", "''")


class QuestionTokens:
    """The tokens of a question, rendered in any order with their original spacing.

    With `shift_person`, the asker's "I" is rendered as "you", which is how a document addresses its reader.
    """

    def __init__(self, parse: Parse, *, shift_person: bool) -> None:
        self.parse, self.norms, self.tags = parse, parse.norms, parse.tags
        self.end = len(parse.norms)
        """The index after the last token that is not final punctuation."""
        while self.end and not parse.norms[self.end - 1].strip("?!."):
            self.end -= 1
        self.replacements: dict[int, str] = _shift_to_second_person(parse) if shift_person else {}
        """Text to render in place of a token. An empty string omits the token."""

    def render(self, start: int, stop: int) -> str:
        parse, parts = self.parse, []
        for index in range(start, stop):
            is_spaced = parse.text[parse.starts[index] - 1 : parse.starts[index]].isspace()
            word = self.replacements.get(index, parse.words[index])
            if self._is_contracted(index) and word == parse.words[index]:
                word, is_spaced = self.get_full_form(index), True
            parts.append(" " * (is_spaced or index in self.replacements) + word)
        return " ".join("".join(parts).split())

    def get_full_form(self, index: int) -> str:
        """Return the lower-case, uncontracted form of the auxiliary or negation at `index`."""
        return self.replacements.get(index, {"'s": "is"}.get(self.norms[index], self.norms[index]))

    def _is_contracted(self, index: int) -> bool:
        is_verb = self.norms[index] in AUXILIARIES and self.tags[index] != "POS"
        return (is_verb or self.norms[index] == "not") and self.parse.words[
            index
        ].lower() != self.get_full_form(index)

    def find_subject_start(self, auxiliary: int) -> int:
        """Return the index after `auxiliary` and a negation that is attached to it."""
        return auxiliary + 1 + (self.norms[auxiliary + 1 : auxiliary + 2] == ["not"])

    def find_subject_ends(self, auxiliary: int) -> list[int]:
        """Return the indices at which an inverted subject after `auxiliary` can end, most likely first."""
        start = self.find_subject_start(auxiliary)
        if start >= self.end or self.norms[auxiliary] not in AUXILIARIES:
            return []
        is_pronoun = self.tags[start] in ("PRP", "EX") or self.norms[start] == "there"
        if is_pronoun and self.tags[start + 1 : start + 2] != ["CC"]:
            return [start + 1]
        if self.tags[start] in ("IN", "TO") or self.norms[start] in ("be", "been"):
            return []
        ends = [index for index in range(start + 1, self.end + 1) if self._can_end_subject(auxiliary, index)]
        parsed_end = self._get_parsed_subject_end(auxiliary, start)
        if (
            self.tags[start] in ("VB", "VBN", "RB")
            and parsed_end is None
            and self.norms[auxiliary] not in WORDS["do"]
        ):
            return []
        if not self._takes_base_verb(auxiliary):
            # A parser often takes the predicate of "Why is the road wet?" for a part of the subject.
            is_reliable = parsed_end is not None and parsed_end < self.end
            return list(dict.fromkeys([parsed_end, *ends] if parsed_end and is_reliable else ends))
        return sorted(
            ends, key=lambda end: (end != parsed_end, self.tags[self.skip_adverbs(end)] not in ("VB", "VBP"))
        )

    def _get_parsed_subject_end(self, auxiliary: int, start: int) -> int | None:
        parse = self.parse
        verb = parse.heads[auxiliary] if parse.deps[auxiliary] in ("aux", "auxpass") else auxiliary
        subtrees = (
            parse.get_subtree(child) for child in parse.children[verb] if parse.deps[child] in SUBJECTS
        )
        return next((min(subtree[-1] + 1, self.end) for subtree in subtrees if subtree[0] == start), None)

    def _takes_base_verb(self, auxiliary: int) -> bool:
        return self.norms[auxiliary] in WORDS["do"] | WORDS["modal"]

    def _can_end_subject(self, auxiliary: int, index: int) -> bool:
        previous_tag = self.tags[index - 1]
        if index == self.end:  # "What is a quoll?"
            return self.norms[auxiliary] in WORDS["be"] and previous_tag not in ("IN", "VBN")
        if self._takes_base_verb(auxiliary):
            verb = self.skip_adverbs(index)
            is_incomplete = previous_tag in ("IN", "TO", "PRP$", "POS", "CC", "HYPH", "MD", "WDT")
            follows_adverb = previous_tag == "RB" and index - 1 > self.find_subject_start(auxiliary)
            follows_article = self.norms[index - 1] in ("a", "an", "the")
            return self._is_base_verb(verb) and not (is_incomplete or follows_adverb or follows_article)
        is_mistagged = previous_tag.startswith(("VB", "JJ")) and can_be(self.norms[index - 1], "n")
        if not (previous_tag.startswith(_NOUN_TAGS) or is_mistagged):
            return False
        is_last_word = index == self.end - 1
        return self.tags[index] in ("RB", "VBN", "VBG", "VBD", "JJ", "JJR", "DT", "CD", "$") or (
            is_last_word and (self.tags[index] in ("IN", "RP") or _is_mostly_adjective(self.norms[index]))
        )

    def _is_base_verb(self, index: int) -> bool:
        word = self.norms[index]
        return index < self.end and (self.tags[index] == "VB" or bool(wordnet().synsets(word, "v")))

    def skip_adverbs(self, index: int) -> int:
        while index < self.end - 1 and self.tags[index] == "RB":
            index += 1
        return index

    def restore_order(self, auxiliary: int, subject_end: int, *, keep_do: bool = False) -> tuple[str, int]:
        """Return the subject and its finite verb in declarative order, and the index of the next token.

        "Do" support is replaced by the inflected main verb, unless the clause is negated or `keep_do` is set.
        """
        start = self.find_subject_start(auxiliary)
        subject = self.render(start, subject_end)
        negation = self.render(auxiliary + 1, start)
        verb = self.skip_adverbs(subject_end)
        tag = _TAG_OF_DO.get(self.norms[auxiliary])
        if tag is None or keep_do or negation or "not" in self.norms[subject_end:verb] or verb >= self.end:
            return join_words(subject, self.get_full_form(auxiliary), negation), subject_end
        return join_words(
            subject, self.render(subject_end, verb), self.inflect_verb(verb, auxiliary)
        ), verb + 1

    def inflect_verb(self, verb: int, auxiliary: int) -> str:
        """Return the token at `verb` in the tense and person of the "do" at `auxiliary`."""
        return inflect(self.norms[verb], _TAG_OF_DO[self.norms[auxiliary]])


def can_be(word: str, pos: str) -> bool:
    """Return True if WordNet has `word`, or its lemma, with the part of speech `pos`."""
    return bool(wordnet().synsets(wordnet().lemma(word, pos), pos))


def _is_mostly_adjective(word: str) -> bool:
    return sum(wordnet().counts(word, "a")) > sum(wordnet().counts(word, "n"))


def join_words(*phrases: str) -> str:
    return " ".join(filter(None, phrases))


def format_sentence(phrases: Iterable[str]) -> str:
    """Join `phrases` into a capitalized sentence with a full stop."""
    text = " ".join(" ".join(phrases).split())
    for mark in ",;":
        text = text.replace(f" {mark}", mark)
    text = text.strip(" ,").rstrip(" .?:")
    first_word = text.partition(" ")[0]
    return f"{text[:1].upper()}{text[1:]}." if first_word.islower() else f"{text}."


def _shift_to_second_person(parse: Parse) -> dict[int, str]:
    pronouns: Mapping[int, str] = {
        index: _SECOND_PERSON[norm]
        for index, norm in enumerate(parse.norms)
        if norm in _SECOND_PERSON and parse.tags[index].startswith("PRP")
    }
    verbs = {
        index: _SECOND_PERSON_VERBS[norm]
        for index, norm in enumerate(parse.norms)
        if norm in _SECOND_PERSON_VERBS
        and any(parse.norms[other] == "i" for other in (index - 1, index + 1, index + 2) if other in pronouns)
    }
    return {**pronouns, **verbs}
