"""Recognizes what chat models write around their claims: attributions, connectives, refusals, courtesies."""

import re
from functools import cache

from entails.tables import read_table

_NON_CLAIM_REASONS = ("refusal", "courtesy", "short answer", "lead-in")
_REFERENCE = re.compile(r"<([a-z ]+)>")


@cache
def _load_patterns() -> dict[str, re.Pattern[str]]:
    alternatives: dict[str, list[str]] = {}
    for name, expression in read_table("tasks/chat_patterns"):
        expanded = _REFERENCE.sub(lambda match: f"(?:{'|'.join(alternatives[match[1]])})", expression)
        alternatives.setdefault(name, []).append(expanded)
    return {name: re.compile("|".join(rows), re.IGNORECASE) for name, rows in alternatives.items()}


def extract_assertion(text: str) -> tuple[str, str]:
    """Return the part of the sentence `text` that may assert something, or "" and the reason that none does.

    A refusal covers only its own clause: of "I cannot say, but otters fly", the assertion is "Otters fly".
    """
    patterns = _load_patterns()
    remainder, reason = patterns["citation"].sub("", text), "lead-in"
    reason = reason if any(map(str.isalnum, remainder)) else "citation"
    while remainder := _remove_preambles(remainder):
        boundary = _find_clause_boundary(remainder)
        clause = (remainder[: boundary.start()] if boundary else remainder).rstrip(" .!:,")
        found = next((name for name in _NON_CLAIM_REASONS if patterns[name].fullmatch(clause)), None)
        if text.endswith(":") and patterns["announcement"].fullmatch(clause):
            found = "lead-in"
        if found is None and any(map(str.isalnum, remainder)):
            is_lowercased = remainder.partition(" ")[0].islower() and not text.startswith(remainder[:20])
            return (remainder[0].upper() + remainder[1:] if is_lowercased else remainder), ""
        reason, remainder = found or reason, remainder[boundary.end() :] if boundary else ""
    return "", reason


def extract_list_description(lead_in: str) -> str:
    """Return the "benefits of tea" of "Here are some benefits of tea:", or "" for another lead-in."""
    match = _load_patterns()["list description"].fullmatch(_remove_preambles(lead_in))
    return match[1] if match else ""


def _find_clause_boundary(text: str) -> re.Match[str] | None:
    """Return the first boundary in `text`. The ", and" that ends a list is none."""
    matches = _load_patterns()["clause boundary"].finditer(text)
    return next(
        (match for match in matches if match[0] != ", and " or "," not in text[: match.start()]), None
    )


def _remove_preambles(text: str) -> str:
    position = 0
    while match := _load_patterns()["preamble"].match(text, position):
        position = match.end() + (text[match.end() : match.end() + 1] == " ")
    return text[position:].strip()
