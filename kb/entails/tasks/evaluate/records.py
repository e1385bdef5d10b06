"""Turn one record, a JSON object or a table's row, into a case or a question."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from entails.documents.segmentation import segment_sentences
from entails.evidence.examples import NOT_TRUE, Case, Question
from entails.tasks.evaluate.deduction import remove_instruction
from entails_api.errors import InvalidInput

LABELS = {
    spelling: label
    for label, spellings in {
        "true": "true yes entailment entails",
        "false": "false no contradiction",
        "unknown": "unknown unk neutral",
        "conflict": "conflict",
        NOT_TRUE: "nottrue notentailment nonentailment",
    }.items()
    for spelling in spellings.split()
}
_NO_AGREEMENT = ("-", "undef")

# The normalized names of each field: this project's first, then those of SNLI, SICK, GLUE and ARC.
_PREMISES = ("premises", "premise", "sentence1", "sentencea")
_CLAIM = ("claim", "hypothesis", "sentence2", "sentenceb")
_LABEL = ("goldlabel", "entailmentjudgment", "entailmentlabel", "label")
_TAG = ("tag", "genre", "category", "heuristic")
_STEM = ("question", "questionstem", "stem")
_OPTIONS = ("choices", "options")
_ANSWER = ("answerkey", "answer")
_ID = ("id", "questionid")
_CONTEXT = ("context", "theory")
_OPTION_MARK = re.compile(r"^\(?[A-Z][).]\s+")


def normalize_field_name(name: str) -> str:
    """Return `name` in lower case, without spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())


def is_header(names: Iterable[str]) -> bool:
    present = set(names)
    return any(
        not present.isdisjoint(text) and not present.isdisjoint(gold)
        for text, gold in ((_CLAIM, _LABEL), (_STEM, _ANSWER))
    )


def read_record(record: object, line: int) -> Case | Question | None:
    """None if the record's annotators did not agree on a label."""
    try:
        if not isinstance(record, dict):
            raise InvalidInput("a record is an object with named fields")
        fields = {normalize_field_name(name): value for name, value in record.items()}
        if _get_field(fields, _CLAIM) is not None or _get_field(fields, _STEM) is None:
            return _read_case(fields, line)
        if deduction := _convert_deduction(fields, line):
            return _read_case(deduction, line)
        return _read_question(fields, line)
    except InvalidInput as error:
        raise InvalidInput(f"line {line}: {error}") from None


def _get_field(fields: Mapping[str, Any], names: Iterable[str]) -> Any:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _require_text(value: object, field_description: str) -> str:
    if not isinstance(value, str | int | float) or not str(value).strip():
        raise InvalidInput(f"the {field_description} is missing or is not text")
    return " ".join(str(value).split())


def _get_optional_text(fields: Mapping[str, Any], names: Iterable[str]) -> str:
    return str(_get_field(fields, names) or "").strip()


def _read_case(fields: Mapping[str, Any], line: int) -> Case | None:
    claim = _require_text(_get_field(fields, _CLAIM), "claim")
    spelling = _require_text(_get_field(fields, _LABEL), "label")
    if spelling in _NO_AGREEMENT:
        return None
    label = LABELS.get(normalize_field_name(spelling))
    if label is None:
        raise InvalidInput(
            f"the label {spelling[:40]!r} is none of true, false, unknown, conflict and not-true"
        )
    given = _get_field(fields, _PREMISES)
    listed = given if isinstance(given, list) else [given] if given else []
    premises = tuple(_require_text(premise, "premise") for premise in listed if str(premise).strip())
    return Case(
        premises, claim, label, _get_optional_text(fields, _TAG), line, _get_optional_text(fields, ("title",))
    )


def _convert_deduction(fields: Mapping[str, Any], line: int) -> dict[str, Any] | None:
    """Return the case fields of a true-or-false question about a context, or None for another record."""
    context = _get_field(fields, _CONTEXT)
    if not isinstance(context, str):
        return None
    label = _get_field(fields, _ANSWER)
    if _get_field(fields, _OPTIONS):
        question = _read_question(fields, line)
        options = [_OPTION_MARK.sub("", option) for option in question.options]
        if not all(normalize_field_name(option) in LABELS for option in options):
            return None
        label = options[question.answer]
    elif normalize_field_name(str(label)) not in LABELS:
        return None
    depth = fields.get("qdep")
    return {
        "premises": [context[start:end] for start, end in segment_sentences(context)],
        "claim": remove_instruction(_require_text(_get_field(fields, _STEM), "question")),
        "label": label,
        "tag": _get_field(fields, _TAG) or ("" if depth is None else f"depth {depth}"),
    }


def _read_question(fields: Mapping[str, Any], line: int) -> Question:
    stem, choices = _get_field(fields, _STEM), _get_field(fields, _OPTIONS)
    if isinstance(stem, dict):
        choices = stem.get("choices")
        stem = stem.get("stem")
    stem = _require_text(stem, "question")
    options = _read_listed_options(choices) if choices else _read_column_options(fields)
    if not options:
        stem, options = _split_inline_options(stem)
    if len(options) < 2:
        raise InvalidInput("a question needs two options or more")
    texts = tuple(_require_text(text, "option") for text in options.values())
    key = _require_text(_get_field(fields, _ANSWER), "answer")
    if key.upper() in options:
        answer = list(options).index(key.upper())
    elif key in texts:
        answer = texts.index(key)
    else:
        raise InvalidInput(f"the answer {key[:40]!r} is none of {', '.join(options)}, nor an option's text")
    if context := _get_optional_text(
        fields, _CONTEXT
    ):  # `choose` takes a stem's other sentences as premises.
        stem = f"{' '.join(context.split())} {stem}"
    return Question(
        stem, texts, answer, _get_optional_text(fields, _TAG), line, _get_optional_text(fields, _ID)
    )


def _read_listed_options(choices: object) -> dict[str, object]:
    """Return the options by label, from any of the layouts of AI2's files and their copies."""
    if isinstance(choices, str):
        return _split_inline_options(choices)[1]
    if isinstance(choices, dict) and all(isinstance(choices.get(key), list) for key in ("label", "text")):
        pairs = list(zip(choices["label"], choices["text"], strict=False))
    elif isinstance(choices, list) and len(choices) <= len(ascii_uppercase):
        pairs = [
            (choice.get("label", letter), choice.get("text"))
            if isinstance(choice, dict)
            else (letter, choice)
            for letter, choice in zip(ascii_uppercase, choices, strict=False)
        ]
    else:
        raise InvalidInput("the options are not a list of at most 26")
    options = {str(label).strip().upper(): text for label, text in pairs}
    if len(options) < len(pairs):
        raise InvalidInput("two options have the same label")
    return options


def _read_column_options(fields: Mapping[str, Any]) -> dict[str, object]:
    """Return the options in columns named "A", "option B", "choice 3" and so on."""
    columns = (
        (re.fullmatch(r"(?:option|choice|answer)?([a-z1-9])", name), text) for name, text in fields.items()
    )
    return {column[1].upper(): text for column, text in columns if column and text not in (None, "")}


def _split_inline_options(text: str) -> tuple[str, dict[str, object]]:
    """Split "Stem (A) one (B) two", as ARC's CSV files have it. Marks count only in sequence."""
    for labels in (ascii_uppercase, "123456789"):
        # The stem may itself mention "(A)", so the options start at the last such mark.
        stem, mark, rest = text.rpartition(f"({labels[0]})")
        options: dict[str, object] = {}
        for label, following in pairwise(labels):
            if mark:
                options[label], mark, rest = rest.partition(f"({following})")
        if len(options) > 1:
            return stem.strip(), options
    return text, {}
