"""The results of `check` and `find` as JSON objects. A JSON array cannot hold their extra attributes."""

from dataclasses import dataclass

from entails_api.results import (
    CheckedClaim,
    CheckResult,
    CheckSummary,
    Evidence,
    FindResult,
    Match,
    NonClaim,
)


@dataclass(frozen=True, slots=True)
class CheckDetails:
    claims: tuple[CheckedClaim, ...]
    non_claims: tuple[NonClaim, ...]
    summary: CheckSummary


@dataclass(frozen=True, slots=True)
class FindDetails:
    matches: tuple[Match, ...]
    evidence: tuple[Evidence, ...]


def to_details(result: CheckResult | FindResult) -> CheckDetails | FindDetails:
    if isinstance(result, CheckResult):
        return CheckDetails(tuple(result), result.non_claims, result.summary)
    return FindDetails(tuple(result), result.evidence)
