"""Argument validation and predicates shared by the tasks."""

from entails.logic.fact import Node, NodeType
from entails_api.errors import InvalidInput, LimitExceeded

_THIRD_PERSON = frozenset(["he", "she", "it", "they", "this", "that", "these", "those"])


def is_third_person(node: Node) -> bool:
    """Return True if `node` is an unresolved third-person pronoun, whose referent is document-local."""
    return node.kind == NodeType.NAME and node.pos == "p" and node.lemma in _THIRD_PERSON


def check_text(text: str, description: str, limit: int, *, allow_blank: bool = False) -> None:
    """Raise `InvalidInput` unless `text` is a string of at most `limit` characters."""
    if not isinstance(text, str):
        raise InvalidInput(f"{description} must be a string, not {type(text).__name__}")
    if len(text) > limit:
        raise LimitExceeded(f"{description} has {len(text):,} characters, over the limit of {limit:,}")
    if not (allow_blank or text.strip()):
        raise InvalidInput(f"{description} is empty")


def check_page(limit: int | None, offset: int) -> None:
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise InvalidInput("the limit must be a whole number, at least 1")
    if not isinstance(offset, int) or offset < 0:
        raise InvalidInput("the offset must be a whole number, at least 0")
