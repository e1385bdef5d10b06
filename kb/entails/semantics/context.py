"""A sentence with its context (headings, lead-in, table row and column) as self-contained prose.

No function here calls the parser. The reader, the symbolic search and the classifier share these results.
"""

from typing import NamedTuple, Protocol

from entails.lexicon.wordnet import wordnet
from entails.semantics.rendering.cells import render_cell
from entails.semantics.rendering.directives import Force, render_directive
from entails.semantics.rendering.labels import (
    Restriction,
    clean_label,
    is_counterexample_label,
    is_myth_label,
    parse_restriction,
    parse_status,
    strip_discourse_label,
)
from entails.semantics.rendering.lists import asserts_items, is_incomplete, join_lead_in
from entails.semantics.rendering.surface_cues import (
    CUES,
    convert_label_case,
    convert_to_lowercase,
    format_sentence,
    has_auxiliary,
    is_base_verb,
    is_gerund,
    is_mostly_verb,
    is_narrative,
    is_plural,
    is_sentence,
    split_words,
)

_DEONTIC_WORDS = frozenset(["not", "never", "no", "cannot", "must", "prohibited", "forbidden", "banned"])


class ContextualSentence(Protocol):
    """The fields that `documents.Sentence` and `Premise` share."""

    @property
    def text(self) -> str: ...
    @property
    def headings(self) -> tuple[str, ...]: ...
    @property
    def lead_in(self) -> str: ...
    @property
    def row(self) -> str: ...
    @property
    def column(self) -> str: ...


class Rendering(NamedTuple):
    statements: tuple[str, ...]
    """Without restrictions: the main one, then its paraphrases. Empty if nothing is asserted."""
    restrictions: tuple[Restriction, ...] = ()
    is_default: bool = False
    """The statements interpret the layout or an imperative, so they are likely and not certain."""
    is_directive: bool = False
    force: Force = Force.NONE
    """The force of the statement, should its parse show it to be an imperative."""


def render_statement(premise: ContextualSentence) -> str:
    """Return `premise` as one self-contained sentence with its restrictions, or "" if it asserts nothing."""
    rendering = render_sentence(premise)
    return apply_restrictions(rendering.statements[0], rendering.restrictions) if rendering.statements else ""


def get_restrictions(premise: ContextualSentence) -> tuple[str, ...]:
    """Return the headings and labels that restrict `premise` to a condition or a group, outermost first."""
    return tuple(restriction.label for restriction in render_sentence(premise).restrictions)


def apply_restrictions(statement: str, restrictions: tuple[Restriction, ...]) -> str:
    """Return `statement` with the adjuncts of `restrictions` before it."""
    if not restrictions:
        return statement
    adjuncts = [restriction.adjunct for restriction in restrictions]
    return format_sentence(", ".join([*adjuncts, convert_to_lowercase(statement)]))


def render_sentence(sentence: ContextualSentence, row_header: str = "") -> Rendering:
    """Return what `sentence` states in its context. `row_header` is the header of a table's row labels."""
    text = strip_discourse_label(sentence.text)
    lead_in, row, column = sentence.lead_in, sentence.row, sentence.column
    label = column or lead_in or "".join(sentence.headings[-1:])
    if is_myth_label(label) or (row and sentence.text == row):
        return Rendering(())
    restrictions = [parse_restriction(heading, is_title=not n) for n, heading in enumerate(sentence.headings)]
    condition = _parse_lead_in_restriction(lead_in)
    is_keyed = bool(row or column)
    if is_keyed and not (condition or asserts_items(lead_in) or is_sentence(text)):
        return Rendering(())
    statements = _render_status_item(text, label) if label else None
    if statements is None and is_keyed and not is_sentence(text) and not render_directive(text):
        rendering = Rendering(tuple(render_cell(text, row, column, row_header)), is_default=True)
    else:
        restrictions += [_parse_row_restriction(row, row_header), parse_restriction(column)]
        if statements is not None:
            rendering = Rendering(tuple(statements), is_default=True)
        else:
            joined = text if condition else join_lead_in(text, lead_in, is_keyed=is_keyed)
            force = _get_force(sentence, label) if joined == text else Force.REQUIREMENT
            rendering = _render_prose(joined, force)
    if not rendering.statements:
        return rendering
    applicable = [
        found
        for found in (*restrictions, condition)
        if found and _is_applicable(found, rendering.statements[0])
    ]
    return rendering._replace(restrictions=tuple(applicable))


def _render_prose(text: str, force: Force) -> Rendering:
    directive = render_directive(text, force)
    if directive is not None:
        return Rendering((directive,), is_default=True, is_directive=True)
    if force is Force.NONE and render_directive(text):
        return Rendering(())
    return Rendering((text,), force=force)


def _get_force(sentence: ContextualSentence, label: str) -> Force:
    """Return the force of an affirmative imperative under `label`, which may list what not to do."""
    words = split_words(label.replace("n't", " not").replace("n’t", " not"))
    if parse_restriction(label) is None and not CUES["negative label"].isdisjoint(words):
        return Force.NONE
    if not sentence.lead_in:
        return Force.REQUIREMENT
    is_procedure = _parse_lead_in_restriction(sentence.lead_in) or not CUES["procedure"].isdisjoint(words)
    return Force.ADVICE if is_procedure else Force.NONE


def _parse_row_restriction(row: str, row_header: str) -> Restriction | None:
    """A sentence in a cell holds for its row, unless the row label is a topic, a number or a question."""
    label = clean_label(row)
    is_topic = label != row.rstrip(":. ") or clean_label(row_header).lower() in CUES["topic header"]
    if not label or label.endswith("?"):
        return None
    return parse_restriction(row) or (
        None if is_topic else Restriction(row, f"for {convert_label_case(label)}")
    )


def _parse_lead_in_restriction(lead_in: str) -> Restriction | None:
    """Return the restriction of a lead-in that is only a condition, purpose or group: "If ill:"."""
    if not lead_in or "," in lead_in or ": " in lead_in or is_incomplete(lead_in):
        return None
    words = split_words(lead_in)
    if words[:1] == ["to"] and len(words) > 1 and is_base_verb(words[1]):
        return Restriction(lead_in, convert_to_lowercase(clean_label(lead_in)))
    return parse_restriction(lead_in)


def _is_applicable(restriction: Restriction, statement: str) -> bool:
    """Return False if `statement` already names the restriction, or reports an event and states no rule."""
    if restriction.adjunct.startswith(("if ", "unless ")):
        return True
    lexicon = wordnet()
    lemmas = {lexicon.lemma(word, "n") for word in split_words(statement)}
    opener, *words = split_words(restriction.adjunct)
    required = {lexicon.lemma(word, "n") for word in words if word != "the"}
    if opener not in ("for", "in"):
        required.add(opener)
    return not (required <= lemmas or is_narrative(statement))


def _render_status_item(text: str, label: str) -> list[str] | None:
    """Return the statements of an item under "Not OK" or "Allowed", or None if `label` adds nothing."""
    status, words = parse_status(label), split_words(text)
    is_counterexample = is_counterexample_label(label)
    if not words or not (status or is_counterexample):
        return None
    if text.lower() in CUES["yes"] or text.lower() in CUES["no"] or words[0][0].isdigit() or text[0] in "$£€":
        return None
    is_quoted = text.startswith(('"', "“"))
    if not is_quoted and (
        words[0] == "don't"
        or ((is_sentence(text) or words[0] in ("do", "never")) and not _DEONTIC_WORDS.isdisjoint(words))
    ):
        return None
    item = convert_to_lowercase(text.rstrip(".;, "))
    modal = {"not allowed": "must not", "allowed": "may", "required": "must"}.get(status)
    is_action = (
        is_base_verb(words[0])
        and not has_auxiliary(words[1:])
        and (
            is_mostly_verb(words[0]) or words[1:2] in (["your"], ["the"], ["a"]) or "do" in label.lower()[:2]
        )
    )
    if modal and is_action and not is_quoted:
        return [f"You {modal} {item}."]
    if is_sentence(text) or is_quoted or not status:
        return [] if is_counterexample else None
    if is_gerund(words[0]):
        action = " ".join([wordnet().lemma(words[0], "v"), *item.split()[1:]])
        statuses = [status, status.replace("allowed", "OK")] if "ok" in split_words(label) else [status]
        return [
            *(format_sentence(f"{item} is {word}") for word in statuses),
            *([f"You {modal} {action}."] if modal else []),
        ]
    statement = format_sentence(f"{item} {'are' if is_plural(words[-1]) else 'is'} {status}")
    is_ambiguous = modal and is_base_verb(words[0]) and len(words) > 1  # "Smoke in the office"
    return [statement, f"You {modal} {item}."] if is_ambiguous else [statement]
