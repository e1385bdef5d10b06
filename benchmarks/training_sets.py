"""The cases that the shipped gates are fitted on, beyond the published sets themselves."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from datasets import read_cases, read_records, sample_items
from entails.evidence.examples import NOT_TRUE, Case
from entails.tasks.checking.claims import extract_claims
from entails.tasks.checking.statements import extract_statements
from entails.tasks.evaluate import read_suite
from entails.training.gate import NOT_FALSE
from splits import get_split

TESTS = Path(__file__).parents[1] / "tests"
CASES = Path(__file__).parent / "cases"
_WRITTEN_FILES = {"train": ("rewordings", "prose"), "dev": ("rewordings-dev",), "test": ("prose-held-out",)}
_OTHER_SENTENCE_COUNT = 8


def derive_unrelated_cases(data: Path, split: str, limit: int) -> list[Case]:
    """Pair each FoolMeTwice claim with other sentences of its page, which cannot reverse its label.

    Retrieval returns such sentences whenever a document does not settle a claim, and classifiers take many
    of them for contradictions.
    """
    cases = read_cases(data, "fool-me-twice", split)
    pages = defaultdict(dict)
    for case in cases:
        pages[case.title] |= dict.fromkeys(case.premises)
    derived = []
    for case in cases:
        others = [
            text
            for text in pages[case.title]
            if all(text not in own and own not in text for own in case.premises)
        ]
        if others:
            label = NOT_FALSE if case.label == "true" else NOT_TRUE
            derived.append(replace(case, premises=tuple(others[:_OTHER_SENTENCE_COUNT]), label=label))
    return derived[:limit]


def read_response_cases(data: Path, split: str, limit: int) -> list[Case]:
    """Return the claims of RAGTruth's unsupported sentences and at most `limit` of its supported ones.

    An unsupported sentence with several claims is left out, because its label does not say which is at fault.
    """
    cases = []
    for record in read_records(data / "grounding/ragtruth.jsonl"):
        if get_split(record["id"]) != split:
            continue
        claims = extract_claims(extract_statements(record["response"])[0])
        for span in record["sentences"]:
            texts = [c.text for c in claims if c.start < span["end"] and span["start"] < c.end]
            if span["label"] != NOT_TRUE or len(texts) == 1:
                cases += [Case(tuple(record["passages"]), text, span["label"]) for text in texts]
    supported = sample_items([case for case in cases if case.label != NOT_TRUE], limit)
    return supported + [case for case in cases if case.label == NOT_TRUE]


def read_written_cases(split: str) -> list[Case]:
    """Return the model-labelled claims about workplace, customer and contract prose."""
    return [case for name in _WRITTEN_FILES[split] for case in read_suite(CASES / f"{name}.examples").cases]


def read_example_cases() -> list[Case]:
    """Return the project's own examples, which hold the conventions of its verdicts."""
    return [
        case
        for path in sorted(TESTS.rglob("*.examples"))
        if "segmentation" not in path.name
        for case in read_suite(path).cases
    ]
