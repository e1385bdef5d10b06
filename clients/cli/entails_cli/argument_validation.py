"""Detection of common argument mistakes, which would otherwise give `unknown` or store a fragment."""

import os
import re
from collections.abc import Sequence

from entails_api.errors import InvalidInput
from entails_api.files import FORMATS, get_format_suffix

OPEN_QUESTION = re.compile(
    r"((to|for|with|by|from|in|on|at) )?(who|whom|whose|what|which|where|when|how)\b(.*\?|[^,.]*)",
    re.IGNORECASE,
)
QUOTES = "put text of several words in quotes"
_SECOND_SENTENCE = re.compile(r"[a-z]{3}[.!?] +[A-Z]")


def reject_file_arguments(texts: Sequence[str], remedy: str) -> None:
    for text in texts:
        if get_format_suffix(text) in FORMATS and os.path.isfile(text):  # noqa: PTH113 (Path raises on a long text)
            raise InvalidInput(f"{text} is a file, where text is expected; {remedy}")


def reject_unquoted_words(texts: Sequence[str]) -> None:
    """The shell gives `add Cats purr` as two texts."""
    if len(texts) > 1 and all(len(text.split()) == 1 for text in texts):
        raise InvalidInput(f"each argument is one word; {QUOTES}")


def get_command_hint(claim: str) -> str:
    """Advice for a claim that is really a question or a document, or ""."""
    if OPEN_QUESTION.fullmatch(claim.strip()):
        return "`entails find` answers open questions."
    return "`entails check` judges each sentence of a text." if _SECOND_SENTENCE.search(claim) else ""
