"""The nested layouts of ProofWriter (Tafjord et al. 2021) and ProntoQA (Saparov and He 2023)."""

import re
from collections.abc import Iterator

_INSTRUCTION = re.compile(r"^[^.?]*\btrue,? (?:or )?false\b[^.?:]*[?:]\s+(?=\S)", re.IGNORECASE)


def remove_instruction(question: str) -> str:
    """Return the claim of "Is the following statement true or false? Max is sour."."""
    return _INSTRUCTION.sub("", question)


def flatten_record(record: object) -> Iterator[object]:
    """Yield one flat record for each question of `record`. Any other record is yielded unchanged."""
    match record:
        case {"theory": str(theory), "questions": dict(questions)}:  # ProofWriter
            for question in questions.values():
                yield {"theory": theory, **question} if isinstance(question, dict) else question
        case {"test_example": {"question": context, "query": query, "answer": answer}}:  # ProntoQA
            yield {"context": context, "question": query, "answer": answer}
        case dict() if record and all(_is_prontoqa_example(value) for value in record.values()):
            for example in record.values():
                yield from flatten_record(example)
        case _:
            yield record


def _is_prontoqa_example(value: object) -> bool:
    return isinstance(value, dict) and "test_example" in value
