"""Converts a retrieval framework's document to a passage for `check`."""

from collections.abc import Mapping
from math import isfinite
from typing import Any


def build_passage(text: str, passage_id: str | None, metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Return a passage with the JSON scalars of `metadata`. Lists and nested objects are omitted."""
    scalars = {
        key: value
        for key, value in metadata.items()
        if isinstance(value, str | int) or (isinstance(value, float) and isfinite(value))
    }
    return {"id": passage_id or "", "text": text, "title": str(scalars.get("title", "")), "metadata": scalars}
