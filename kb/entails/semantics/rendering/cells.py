"""A table cell or a "key: value" line as sentences. The first is the main one, and the rest paraphrase it."""

import re

from entails.lexicon.morphology import inflect
from entails.lexicon.wordnet import wordnet
from entails.semantics.rendering.labels import clean_label, parse_restriction, parse_status
from entails.semantics.rendering.surface_cues import (
    CUES,
    convert_label_case,
    convert_to_lowercase,
    count_uses,
    format_sentence,
    is_mostly_verb,
    is_person_noun,
    is_plural,
    split_words,
)

_NUMBER = re.compile(r"[-–−]?\d[\d,]*(?:\.\d+)?")
_UNIT = re.compile(r"(?P<name>.+?)\s*\((?:in )?(?P<unit>[^()]{1,30})\)")
_CURRENCY_SIGNS = ("$", "£", "€", "¥")
_HEAD = re.compile(r"(.+?)(?: (?:of|per|for|in|to|on|at) .*)?")


def render_cell(text: str, row: str, column: str, row_header: str = "") -> list[str]:
    """Return the sentences that a cell with the phrase `text` states. `row_header` heads the row labels."""
    value, row, column = text.rstrip(". "), clean_label(row), clean_label(column).rstrip("*†")
    if not value or value.lower() in CUES["no value"] or row.endswith("?") or value == row:
        return []
    if row and _is_transposed(row_header, row, column):
        row, column, row_header = column, row, ""
    if column.lower() in CUES["value header"] or not column:
        if column.lower() in CUES["defining header"] and row:
            return [format_sentence(f'"{row}" means {convert_to_lowercase(value)}')]
        row, column, row_header = "", row, ""
    if row.lower() in CUES["value header"]:
        row = ""
    if not column or column.lower() in CUES["topic header"]:
        return []
    column, value = _move_unit(column.rstrip("?"), value)
    attribute = convert_label_case(column)
    entities = _render_entities(row, row_header) if row else [""]
    if value.lower() in CUES["yes"] or value.lower() in CUES["no"]:
        statements = [_render_boolean(entity, attribute, value.lower() in CUES["yes"]) for entity in entities]
    else:
        value = convert_to_lowercase(value)
        statements = [found for entity in entities for found in _render_value(entity, attribute, value)]
    return [format_sentence(statement) for statement in dict.fromkeys(statements)]


def _is_transposed(row_header: str, row: str, column: str) -> bool:
    """Return True if the columns are entities and the rows their attributes."""
    if clean_label(row_header).lower() in CUES["classifier"]:
        return False
    if row_header:
        return clean_label(row_header).lower() in CUES["attribute header"] or _is_entity(column) > _is_entity(
            row
        )
    return _is_entity(column) and not _is_entity(row)


def _is_entity(label: str) -> bool:
    restriction = parse_restriction(label)
    is_group = restriction is not None and bool(restriction.group) and restriction.adjunct.count(" ") < 4
    return is_group or label.lower().removesuffix(" plan") in CUES["tier name"] - {"team", "business"}


def _move_unit(column: str, value: str) -> tuple[str, str]:
    """Move the unit of a header such as "Weight (kg)" to a bare number."""
    match = _UNIT.fullmatch(column)
    if match is None or not _NUMBER.fullmatch(value):
        return column, value
    unit = match["unit"]
    if unit.startswith(_CURRENCY_SIGNS):
        return match["name"], f"{unit[0]}{value}{unit[1:]}"
    return match["name"], f"{value} {unit}"


def _render_entities(row: str, row_header: str) -> list[str]:
    """Return the noun phrases for a row label: "the Team plan" and "Team"."""
    header, last_word = clean_label(row_header).lower(), (split_words(row) or [""])[-1]
    if last_word in CUES["classifier"] and " " in row:
        return [f"the {row.rpartition(' ')[0]} {last_word}"]
    if header not in CUES["classifier"] and row.lower() in CUES["tier name"]:
        return [row, f"the {row} plan"]
    if header in CUES["classifier"] and not is_person_noun(last_word) and not is_plural(last_word):
        return [f"{header} {row}"] if len(row) < 3 or row.isdigit() else [f"the {row} {header}", row]
    if _NUMBER.fullmatch(row) and header:
        return [f"{header} {row}"]
    label = convert_to_lowercase(row)
    is_role = label.islower() and is_person_noun(last_word) and not is_plural(last_word)
    is_role = is_role and (" " in label or header in CUES["role header"])
    return [f"{label.removesuffix(last_word)}{inflect(last_word, 'NNS')}" if is_role else label]


def _agree_verb(subject: str, singular: str, plural: str) -> str:
    head = _HEAD.fullmatch(subject)
    word = (head[1] if head else subject).rpartition(" ")[2]
    return plural if word.islower() and is_plural(word) else singular


def _render_boolean(entity: str, attribute: str, is_true: bool) -> str:
    negation = "" if is_true else "not "
    *modified, last = split_words(attribute) or [""]
    if entity and modified[1:2] in (["in"], ["on"], ["for"], ["to"]) and count_uses(modified[0], "a"):
        return f"{entity} {_agree_verb(entity, 'is', 'are')} {negation}{attribute}"  # "Present in plants"
    is_predicate = bool(parse_status(last)) or last.endswith(("able", "ible"))
    if is_predicate and modified:  # "Receipt required"
        subject = attribute.rpartition(" ")[0]
        return (
            f"{subject} {_agree_verb(subject, 'is', 'are')} {negation}{last}{f' for {entity}' * bool(entity)}"
        )
    if not entity:
        return f"{attribute} {_agree_verb(attribute, 'is', 'are')} {negation}available"
    if (
        is_predicate
        or (not modified and count_uses(last, "a") > count_uses(last, "n"))
        or attribute.startswith("eligible")
    ):
        return f"{entity} {_agree_verb(entity, 'is', 'are')} {negation}{attribute}"
    verb = _agree_verb(entity, "has", "have") if is_true else f"{_agree_verb(entity, 'does', 'do')} not have"
    return f"{entity} {verb} {attribute}"


def _render_value(entity: str, attribute: str, value: str) -> list[str]:
    copula, words = _agree_verb(attribute, "is", "are"), split_words(attribute)
    if entity and attribute in CUES["action header"] and is_mostly_verb(first := value.partition(" ")[0]):
        verb = wordnet().lemma(first, "v")
        if first in (verb, inflect(verb, "VBZ")):  # "Produces milk"
            return [f"{entity} {_agree_verb(entity, inflect(verb, 'VBZ'), verb)}{value.removeprefix(first)}"]
    if not words:
        return []
    is_participle = words[0].endswith("ed") or words[0] in ("born", "built", "made", "paid", "held", "sold")
    if (
        entity
        and is_participle
        and wordnet().synsets(wordnet().lemma(words[0], "v"), "v")
        and _is_verb_phrase(words)
    ):
        preposition = "in " * (len(words) == 1 and value.isdigit() and len(value) == 4)
        tense = ("was", "were") if preposition else ("is", "are")
        return [f"{entity} {_agree_verb(entity, *tense)} {attribute} {preposition}{value}"]
    if not entity:
        return [f"the {attribute} {copula} {value}", f"{attribute} {copula} {value}"]
    statements = [f"the {attribute} {preposition} {entity} {copula} {value}" for preposition in ("of", "for")]
    have = _agree_verb(entity, "has", "have")
    if _NUMBER.fullmatch(value) and copula == "are":  # "Otters have 4 legs"
        statements.insert(0, f"{entity} {have} {value} {attribute}")
    elif value[0].isdigit() and " " in value and " per " not in value:  # "Interns have 10 days of leave"
        is_person = is_person_noun(entity.rpartition(" ")[2].lower())
        verbs = [have, _agree_verb(entity, "gets", "get")] if is_person else [have]
        statements += [f"{entity} {verb} {value} of {attribute}" for verb in verbs]
    return statements


def _is_verb_phrase(words: list[str]) -> bool:
    """Return True for the header "Founded" or "Approved by", and False for "Paid leave"."""
    return len(words) == 1 or words[-1] in ("by", "in", "on", "at", "to", "for", "from")
