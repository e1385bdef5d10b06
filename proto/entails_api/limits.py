"""Stated limits, the same through every interface. Input that exceeds one raises `LimitExceeded`."""

import re
from collections.abc import Sequence

from entails_api.errors import InvalidInput, LimitExceeded

CLAIM_CHARACTERS = 1_000
BATCH_CLAIMS = 10_000
DEFAULT_BUDGET = 1_200
"""Steps of search for one claim."""
MAX_BUDGET = 100_000
PAGE_SOURCES = 10_000
"""One page of a server's list of sources."""
REQUEST_BYTES = 16 << 20
"""One message to a server."""
UPLOAD_BYTES = 4 << 30
"""One file streamed to a server, as it is on disk."""
_SURROGATE = re.compile("[\ud800-\udfff]")


def get_claim_error(claim: str) -> str:
    """Return the reason that `claim` cannot be asked, or "" if it can."""
    try:
        check_claim(claim)
    except InvalidInput as error:
        return str(error)
    return ""


def check_claim(claim: str) -> None:
    """Raise `InvalidInput` unless `claim` is a non-empty Unicode string within the length limit."""
    if not isinstance(claim, str):
        raise InvalidInput(f"the claim must be a string, not {type(claim).__name__}")
    if len(claim) > CLAIM_CHARACTERS:
        raise LimitExceeded(
            f"the claim has {len(claim):,} characters, over the limit of {CLAIM_CHARACTERS:,}; "
            "use `check` for a document"
        )
    if not claim.strip():
        raise InvalidInput("the claim is empty")
    if _SURROGATE.search(claim):
        raise InvalidInput("the claim contains an unpaired surrogate, which is not valid Unicode")


def check_batch(claims: Sequence[str], budget: int | None, min_confidence: float | None) -> None:
    """Raise `InvalidInput` for an error of the whole batch. `get_claim_error` validates each claim."""
    if len(claims) > BATCH_CLAIMS:
        raise LimitExceeded(f"{len(claims):,} claims are over the limit of {BATCH_CLAIMS:,} a call")
    for claim in claims:
        if not isinstance(claim, str):
            raise InvalidInput(f"claims must be strings, not {type(claim).__name__}")
    if budget is not None and budget > MAX_BUDGET:
        raise LimitExceeded(f"the budget is over the limit of {MAX_BUDGET:,} steps")
    if budget is not None and budget < 1:
        raise InvalidInput("the budget must be at least 1 step")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise InvalidInput("min_confidence must be from 0 to 1")
