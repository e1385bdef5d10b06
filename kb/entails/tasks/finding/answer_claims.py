"""Renders a question and an extracted answer as a grammatical claim."""

import dataclasses
import re

from entails.generation.inversion import WORDS
from entails.generation.statements import AnswerType, GappedStatement
from entails.lexicon.morphology import inflect
from entails.lexicon.wordnet import wordnet
from entails.semantics.rendering.surface_cues import convert_to_lowercase, is_mostly_verb
from entails.syntax.labels import SUBJECTS
from entails.syntax.parse import Parse
from entails.tasks.finding.questions import CLASSES, Question

_IRREGULAR_VERBS = (("is", "are"), ("was", "were"), ("has", "have"), ("does", "do"))
_NUMERIC_TYPES = (AnswerType.AMOUNT, AnswerType.MEASURE, AnswerType.DURATION)
_TYPES_WITH_PREPOSITION = (AnswerType.PLACE, AnswerType.TIME, AnswerType.MANNER, AnswerType.REASON)


def render_claims(question: Question, answer: str, sentence: str) -> list[str]:
    """Return the claims that `answer`, a span of `sentence`, makes as a reply to `question`.

    A word order is dropped if its claim does not parse as one finite clause.
    """
    first, *others = question.list_statements(shift_person=True)
    if first.answer_type in _NUMERIC_TYPES and not _has_quantity(answer):
        return []
    statements = [first]
    if not first.before and first.answer_type is AnswerType.THING and first.after.startswith(("is ", "are ")):
        # "A quoll is ___" reads better than "___ is a quoll", though only one of them may be true.
        statements[:0] = [
            other for other in others if not other.after and other.before.endswith((" is", " are"))
        ][:1]
    phrases = question.parser.parse_sentences([_extend_answer(each, answer, sentence) for each in statements])
    claims = question.parser.parse_sentences(list(map(complete_statement, statements, phrases, strict=True)))
    return [claim.text for claim in claims if _is_complete_clause(claim)]


def complete_statement(statement: GappedStatement, answer: Parse) -> str:
    """Return `statement` with `answer` in its gap, and with a verb that agrees with it."""
    if not statement.before and statement.answer_type is not AnswerType.AMOUNT:
        verb, _, rest = statement.after.partition(" ")
        statement = dataclasses.replace(statement, after=f"{_inflect_verb(verb, _is_plural(answer))} {rest}")
    return statement.fill_gap(answer, is_extracted=True)


def _is_plural(phrase: Parse) -> bool:
    nouns = (index for index, tag in enumerate(phrase.tags) if tag.startswith("NN"))
    head = phrase.root if phrase.tags[phrase.root].startswith("NN") else next(nouns, phrase.root)
    has_conjunct = any(phrase.norms[child] == "and" for child in phrase.children[head])
    return phrase.tags[head] == "NNS" or phrase.norms[0] in ("you", "we") or has_conjunct


def _inflect_verb(verb: str, is_plural: bool) -> str:
    """Return a present-tense `verb`, or a form of "be", in the given number. Any other word is unchanged."""
    for singular, plural in _IRREGULAR_VERBS:
        if verb in (singular, plural):
            return plural if is_plural else singular
    lemma = wordnet().lemma(verb, "v")
    if verb in WORDS["modal"] or not wordnet().synsets(lemma, "v"):
        return verb
    if is_plural:
        return lemma if verb == inflect(lemma, "VBZ") else verb
    return inflect(lemma, "VBZ") if verb == lemma != inflect(lemma, "VBD") else verb


def _has_quantity(answer: str) -> bool:
    words = re.findall(r"\w+", answer.lower())
    return any(word in WORDS["number"] or word in CLASSES["quantity"] or word[0].isdigit() for word in words)


def _extend_answer(statement: GappedStatement, answer: str, sentence: str) -> str:
    """Add the article and the preposition that `answer` has in `sentence`, where the gap needs them."""
    start = sentence.find(answer)
    if start < 0:
        return answer
    before = sentence[:start].split()
    words = [answer]
    starts_cell = before[-1:] == ["is"]
    if (not before or starts_cell) and statement.before:
        words = [convert_to_lowercase(answer)]
    if before[-1:] == ["to"] and statement.before and is_mostly_verb(answer.partition(" ")[0]):
        return f"to {answer}"
    if before and before[-1].lower() in ("a", "an", "the", "your", "our"):
        words.insert(0, before.pop().lower())
    if statement.is_adjunct and statement.answer_type in _TYPES_WITH_PREPOSITION:
        words[:0] = [word.lower() for word in before[-1:] if word.lower() in CLASSES["adjunct opener"]]
    return " ".join(words)


def _is_complete_clause(parse: Parse) -> bool:
    labels = {parse.deps[child] for child in parse.children[parse.root]}
    return parse.tags[parse.root].startswith(("VB", "MD")) and not labels.isdisjoint(SUBJECTS)
