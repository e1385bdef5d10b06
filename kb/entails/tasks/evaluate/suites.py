"""Read labelled suites in the formats in which their makers publish them."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any
from xml.parsers import expat

from entails.evidence.examples import Case, Question, Suite
from entails.tasks.evaluate.deduction import flatten_record
from entails.tasks.evaluate.records import LABELS, is_header, normalize_field_name, read_record
from entails_api.errors import InvalidInput, NotFound

type Entry = Case | Question | None
"""None is an entry without an agreed answer."""

_MARKED_CLAIM = re.compile(r"(TRUE|FALSE|UNK|UNKNOWN|CONFLICT)\s*:\s*(.*)", re.IGNORECASE)
_SECTION = re.compile(r"#\s*BEGIN (SECTION \d+)")


def read_suite(path: str | PathLike[str]) -> Suite:
    """Read the cases or questions of a file. Its suffix gives the syntax, and its fields the layout."""
    file = Path(path)
    reader = _READERS.get(file.suffix.lower())
    if not file.exists():
        raise NotFound(f"there is no suite at {file}")
    if reader is None:
        raise InvalidInput(f"{file}: a suite's name ends in one of {', '.join(_READERS)}")
    try:
        entries = list(reader(file.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError as error:
        raise InvalidInput(f"{file}: byte {error.start} is not UTF-8; save the file as UTF-8") from None
    except OSError as error:
        raise InvalidInput(f"{file}: {error.strerror}") from None
    except (InvalidInput, csv.Error, expat.ExpatError) as error:
        raise InvalidInput(f"{file}: {error}") from None
    cases = tuple(entry for entry in entries if isinstance(entry, Case))
    questions = tuple(entry for entry in entries if isinstance(entry, Question))
    if cases and questions:
        raise InvalidInput(f"{file} holds both claims and questions; give each kind a file of its own")
    if not cases and not questions:
        raise InvalidInput(f"{file} holds no labelled claim or question")
    return Suite(file.stem, cases, questions, skipped=entries.count(None))


def _read_examples(text: str) -> Iterator[Entry]:
    """Read NaturalLI's format, premises followed by labelled claims, with optional "## topic" lines."""
    premises: list[str] = []
    tag = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line:
            premises = []
        elif line.startswith("## "):
            tag = line[3:].strip()
        elif section := _SECTION.match(line):
            tag = section[1].lower()
        elif marked := _MARKED_CLAIM.match(line):
            yield read_record(
                {"premises": premises, "claim": marked[2], "label": marked[1], "tag": tag}, number
            )
        elif not line.startswith(("#", "%")):
            premises.append(line)


def _read_json_lines(text: str) -> Iterator[Entry]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield from _read_json_record(_decode_json(line, number), number)


def _read_json(text: str) -> Iterator[Entry]:
    """Read JSON Lines, or one JSON value whose records are numbered in place of lines."""
    first_line = text.lstrip().partition("\n")[0].strip()
    if not first_line.startswith("[") and first_line != "{":
        yield from _read_json_lines(text)
        return
    value = _decode_json(text, 1)
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        yield from _read_json_record(record, number)


def _read_json_record(record: object, line: int) -> Iterator[Entry]:
    return (read_record(flat_record, line) for flat_record in flatten_record(record))


def _decode_json(text: str, line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InvalidInput(f"line {line + error.lineno - 1} is not JSON: {error.msg}") from None
    except RecursionError, ValueError:
        raise InvalidInput(f"line {line} is nested too deeply, or holds too long a number") from None


def _read_table(text: str) -> Iterator[Entry]:
    """Read the table whose header is the first line with known column names, under any delimiter."""
    lines = io.StringIO(text).readlines()
    for line_index, line in enumerate(lines):
        for delimiter in "\t,;|":
            header = next(csv.reader([line], delimiter=delimiter), [])
            if is_header(map(normalize_field_name, header)):
                yield from _read_rows(header, lines[line_index + 1 :], delimiter, line_index + 1)
                return
    raise InvalidInput("no header names a claim and a label, or a question and an answer")


def _read_rows(header: list[str], lines: list[str], delimiter: str, line_offset: int) -> Iterator[Entry]:
    # SNLI and MNLI have sentences with an unpaired quotation mark, so a quoted cell never spans tabbed lines.
    rows = (
        map(_split_tabbed_line, lines)
        if delimiter == "\t"
        else csv.reader(lines, delimiter=delimiter, strict=True)
    )
    for number, row in enumerate(rows, line_offset + 1):
        if any(cell.strip() for cell in row[len(header) :]):
            raise InvalidInput(
                f"line {number} has more cells than the header; quote cells that hold {delimiter!r}"
            )
        if any(cell.strip() for cell in row) and row != header:
            yield read_record(dict(zip(header, row, strict=False)), number)


def _split_tabbed_line(line: str) -> list[str]:
    cells = line.rstrip("\n").split("\t")
    return [cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', cell) else cell for cell in cells]


def _read_fracas(text: str) -> list[Entry]:
    """Read Bill MacCartney's XML of the FraCaS problems. A problem's tag is its section."""
    parser = expat.ParserCreate()
    entries: list[Entry] = []
    problem: dict[str, Any] = {"tag": "", "premises": []}
    opened: list[tuple[dict[str, str], int]] = []
    characters: list[str] = []

    def handle_start_element(_: str, attributes: dict[str, str]) -> None:
        opened.append((attributes, parser.CurrentLineNumber))
        characters.clear()

    def handle_end_element(name: str) -> None:
        attributes, line = opened.pop()
        words = "".join(characters).split()
        if name == "comment" and attributes.get("class") == "section" and words:
            problem["tag"] = f"section {words[0]}"
        elif name == "p":
            problem["premises"].append(" ".join(words))
        elif name == "h":
            problem["claim"] = " ".join(words)
        elif name == "problem":
            label = attributes.get("fracas_answer", "")
            entries.append(read_record({**problem, "label": label}, line) if label in LABELS else None)
            problem.update(premises=[], claim="")

    parser.StartElementHandler, parser.EndElementHandler = handle_start_element, handle_end_element
    parser.CharacterDataHandler = characters.append
    parser.Parse(text.lstrip(), True)
    return entries


_READERS: dict[str, Callable[[str], Iterable[Entry]]] = {
    ".jsonl": _read_json,
    ".ndjson": _read_json,
    ".json": _read_json,
    ".csv": _read_table,
    ".tsv": _read_table,
    ".txt": _read_table,
    ".xml": _read_fracas,
    ".examples": _read_examples,
}
