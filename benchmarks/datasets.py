"""Read the labelled sets by split. A case's split follows its title or, without one, its first premise."""

import json
import random
from pathlib import Path

from entails.evidence.examples import Case
from splits import get_split

REAL_SETS = {
    "vitaminc": "verification/vitaminc",
    "fever-symmetric": "verification/fever-symmetric",
    "fool-me-twice": "verification/fool-me-twice",
    "rte": "verification/rte",
    "scitail": "entailment/scitail",
}
LOGIC_SETS = {name: f"entailment/{name}" for name in ("sick", "med", "monli", "veridicality", "fracas")}
RULE_SETS = {name: f"entailment/{name}" for name in ("prontoqa", "proofwriter")}
CLAIM_SETS = {"beliefbank": "claims/beliefbank", "naturalli": "claims/naturalli-commonsense"}
SETS = REAL_SETS | LOGIC_SETS | RULE_SETS | CLAIM_SETS


def read_records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def sample_items(items: list, limit: int | None) -> list:
    """Return the first `limit` of `items` in a fixed random order."""
    return random.Random(0).sample(items, len(items))[:limit]


def read_cases(data: Path, name: str, split: str, limit: int | None = None) -> list[Case]:
    cases = [
        Case(tuple(row["premises"]), row["claim"], row["label"], row["tag"], title=row.get("title") or "")
        for row in read_records(data / f"{SETS[name]}.jsonl")
    ]
    return sample_items([case for case in cases if get_split(_get_split_key(case)) == split], limit)


def _get_split_key(case: Case) -> str:
    """A claim without premises is split by its first words, which name its subject."""
    return case.title or (case.premises[0] if case.premises else " ".join(case.claim.split()[:2]))
