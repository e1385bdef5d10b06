"""Converts a yes/no question to the statement that "yes" asserts: "Do otters swim?", "Otters swim"."""

from entails.generation.inversion import (
    AUXILIARIES,
    WORDS,
    QuestionTokens,
    format_sentence,
)
from entails.syntax.labels import SUBJECTS
from entails.syntax.parse import Parse

_POSITIVE_FORMS = {
    "any": "some",
    "anyone": "someone",
    "anybody": "somebody",
    "anything": "something",
    "anywhere": "somewhere",
}


def convert_yes_no_question(parse: Parse) -> str | None:
    """Return the statement that the yes/no question `parse` asks about, or None if it is no such question.

    Pronouns are kept. The question mark is optional. A negation that is contracted with the
    auxiliary ("Don't otters swim?") only signals the expected answer, and is dropped.
    """
    tokens = QuestionTokens(parse, shift_person=False)
    has_question_mark = any("?" in norm for norm in parse.norms[tokens.end :])
    if not tokens.end or (tokens.end < len(parse.norms) and not has_question_mark):
        return None
    if has_question_mark and (tag_start := _find_question_tag(tokens)):
        return format_sentence([tokens.render(0, tag_start)])
    auxiliary = _find_fronted_auxiliary(tokens)
    if auxiliary is None or not (has_question_mark or _is_inverted_main_clause(tokens, auxiliary)):
        return None
    start = tokens.find_subject_start(auxiliary)
    if start > auxiliary + 1:
        tokens.replacements[auxiliary + 1] = ""
    introduction = tokens.render(0, auxiliary)
    if tokens.norms[auxiliary] == "is" and tokens.norms[start : start + 3] == ["it", "true", "that"]:
        return format_sentence([introduction, tokens.render(start + 3, tokens.end)])
    subject_ends = [end for end in tokens.find_subject_ends(auxiliary) if end < tokens.end]
    subject_end = subject_ends[0] if subject_ends else _guess_predicate_start(tokens, auxiliary)
    if subject_end is None:
        return None
    _replace_polarity_items(tokens, auxiliary, subject_end)
    clause, rest = tokens.restore_order(auxiliary, subject_end)
    return format_sentence([introduction, clause, tokens.render(rest, tokens.end)])


def _find_question_tag(tokens: QuestionTokens) -> int | None:
    """Return the index of the comma before a final "don't they" or "right"."""
    for length in (1, 2, 3):
        comma = tokens.end - length - 1
        if comma > 0 and tokens.norms[comma] == ",":
            words = tokens.norms[comma + 1 : tokens.end]
            is_pronoun = tokens.tags[tokens.end - 1] in ("PRP", "EX")
            if (words[0] in AUXILIARIES and is_pronoun) or " ".join(words) in WORDS["question tag"]:
                return comma
    return None


def _find_fronted_auxiliary(tokens: QuestionTokens) -> int | None:
    """Return the index of the auxiliary that opens the question, or that follows its introductory phrase."""
    if tokens.norms[0] in AUXILIARIES:
        return 0
    for index in range(1, tokens.end - 2):
        if tokens.norms[index] in AUXILIARIES and tokens.norms[index - 1] in (",", ":"):
            return index if _is_inverted_main_clause(tokens, index) else None
    return None


def _is_inverted_main_clause(tokens: QuestionTokens, auxiliary: int) -> bool:
    """Distinguish a question from "Do not smoke", "May is warm" and "Should you leave, you forfeit it"."""
    parse = tokens.parse
    if auxiliary != parse.root and not (
        parse.heads[auxiliary] == parse.root and parse.deps[auxiliary].startswith("aux")
    ):
        return False
    subjects = [child for child in parse.children[parse.root] if parse.deps[child] in SUBJECTS]
    return bool(subjects) and subjects[0] > auxiliary


def _guess_predicate_start(tokens: QuestionTokens, auxiliary: int) -> int | None:
    """Split "Is the office in Leeds?" or "Are whales fish?", where no tag marks the end of the subject."""
    start = tokens.find_subject_start(auxiliary)
    if tokens.norms[auxiliary] not in WORDS["be"] or tokens.end - start < 2:
        return None
    prepositions = (
        index
        for index in range(start + 1, tokens.end - 1)
        if tokens.tags[index] == "IN" and tokens.norms[index] != "of"
    )
    return next(prepositions, tokens.end - 1)


def _replace_polarity_items(tokens: QuestionTokens, auxiliary: int, subject_end: int) -> None:
    """Replace "any" and "ever" where only the question licenses them. Under a modal, "any" is free choice."""
    if tokens.norms[auxiliary] in WORDS["modal"]:
        return
    for index in range(tokens.find_subject_start(auxiliary), tokens.end):
        word = tokens.norms[index]
        if word in WORDS["licenses any"] or word in WORDS["modal"]:
            return
        if word in _POSITIVE_FORMS:
            tokens.replacements[index] = _POSITIVE_FORMS[word]
        elif word == "ever" and index == subject_end:
            is_habitual = tokens.norms[auxiliary] in ("do", "does", "is", "are")
            tokens.replacements[index] = "sometimes" if is_habitual else ""
