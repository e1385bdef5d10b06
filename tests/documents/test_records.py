import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from entails.documents import Sentence, export_format
from entails_api.errors import InvalidInput
from entails_api.results import Premise

RECORDS = [
    {"id": 7, "title": "Otter", "text": "It eats crabs, clams and fish. It swims."},
    {"id": 8, "title": "Café", "text": 'It sells "tea".'},
]
EXPECTED = [
    ("7", "Otter", ["It eats crabs, clams and fish.", "It swims."]),
    ("8", "Café", ['It sells "tea".']),
]
CSV = 'id,title,text\n7,Otter,"It eats crabs, clams and fish. It swims."\n8,Café,"It sells ""tea""."\n'
SEMICOLONS = 'ID; Title; Text\n7;Otter;It eats crabs, clams and fish. It swims.\n8;Café;"It sells ""tea""."'
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)


def encode_parquet(records):
    pq.write_table(pa.Table.from_pylist(records), file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "unit", "places"),
    [
        ("a.jsonl", JSONL, "line", [1, 2]),
        ("a.jsonl", "\ufeff\r\n" + JSONL.replace("\n", "\r\n\r\n"), "line", [2, 4]),
        ("a.jsonl", JSONL.replace('"text"', '"Text"', 1), "line", [1, 2]),
        ("stdin", JSONL, "line", [1, 2]),
        ("a.json", json.dumps(RECORDS, indent=2), "row", [1, 2]),
        ("a.jsonl", json.dumps(RECORDS), "row", [1, 2]),
        (
            "a.json",
            json.dumps({"description": "Two.", "train": RECORDS[:1], "test": RECORDS[1:]}),
            "row",
            [1, 2],
        ),
        ("a.json", JSONL, "row", [1, 2]),
        ("a.csv", CSV, "row", [2, 3]),
        ("A.CSV", "\ufeffFacts\r\n\r\n" + CSV.replace("\n", "\r\n,,\r\n"), "row", [5, 7]),
        ("a.csv", SEMICOLONS, "row", [2, 3]),
        ("a.tsv", SEMICOLONS.replace(";", "\t"), "row", [2, 3]),
        ("a.parquet", encode_parquet(RECORDS), "row", [1, 2]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_every_format_gives_the_same_records(read, name, content, unit, places):
    contents = read(name, content)
    assert [
        (part.record, part.title, [s.text for s in part.sentences]) for part in contents.documents
    ] == EXPECTED
    assert [part.sentences[-1][1:3] for part in contents.documents] == [(place, unit) for place in places]
    assert [skip.text for skip in contents.skipped] == (["Facts"] if name == "A.CSV" else [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "left;right\nAnts dig.;Bees buzz."),
        ("a.jsonl", '{"left": "Ants dig.", "right": "Bees buzz."}'),
        ("a.parquet", encode_parquet([{"left": "Ants dig.", "right": "Bees buzz."}])),
    ],
    ids=["csv", "jsonl", "parquet"],
)
def test_an_unclear_column_is_asked_for(read, name, content):
    with pytest.raises(InvalidInput, match="--column: 'left', 'right'"):
        read(name, content)
    with pytest.raises(InvalidInput, match=r"no column 'middle'.*'left', 'right'"):
        read(name, content, column="middle")
    assert read(name, content, column="RIGHT").texts == ["Bees buzz."]


def test_two_usual_names_are_unclear(read):
    with pytest.raises(InvalidInput, match="'text', 'body'"):
        read("a.csv", "text,body\nAnts dig.,Bees buzz.")


def test_bad_json_lines_are_reported_and_stop_nothing(read):
    lines = [
        '{"other": 1}',
        '{"text": "Ants dig."}',
        '{"text": "Bees',
        '{"text": 3}',
        '{"text": ""}',
        '"Eels swim."',
    ]
    contents = read("a.jsonl", "\n".join([*lines, "[" * 100_000]))
    assert contents.locations == [(2, "Ants dig."), (6, "Eels swim.")]
    assert (contents.errors, len(contents.skipped)) == ([1, 3, 4, 7], 5)


def test_bad_rows_are_reported_and_stop_nothing(read):
    contents = read("a.csv", 'id,text\n1,"Ants dig.\n2,Bees buzz.\n3,Cats fly, some say.\n4\n5,"Eels\nswim."')
    assert (contents.locations[0], contents.sentences[-1].line) == ((3, "Bees buzz."), 6)
    assert contents.errors == [2, 4, 5]


def test_one_column_needs_no_quotes_and_no_header(read):
    rows = "Ants dig tunnels.\nCats fly, some say.\n"
    assert read("a.csv", "sentence\n" + rows).texts == read("a.csv", rows).texts == rows.splitlines()


def test_tsv_need_not_quote(read):
    assert read("a.tsv", 'id\ttext\n1\t"Jaws" is a film.').texts == ['"Jaws" is a film.']


def test_broken_json_says_where(read):
    with pytest.raises(InvalidInput, match=r"not valid JSON.*record 2"):
        read("a.json", '["Ants dig.", {"text": ')


def test_exported_sentences_keep_source_and_location(read):
    item = Premise("smoke", "rules.pdf", 4, "page", "Rules", "r1", ("Rules", "Fire"), "Staff must not:")
    lines = [
        (item, 1),
        (Premise("Ants dig. Dr. Li agrees", "notes", 2), 2),
        (Premise("Eels swim.", "notes", 1), 3),
    ]
    contents = read(
        "a.jsonl", b"".join(export_format.encode_sentence(*line) for line in lines) + b'{"text": "Cats fly."}'
    )
    assert [(part.source, part.title, part.record, part.sentences) for part in contents.documents] == [
        ("rules.pdf", "Rules", "r1", [Sentence("smoke", 4, "page", ("Rules", "Fire"), "Staff must not:")]),
        ("notes", "", "", [Sentence("Ants dig. Dr. Li agrees", 2)]),
        ("notes", "", "", [Sentence("Eels swim.", 1)]),
    ]
    assert contents.errors == [4]


@pytest.mark.parametrize(
    "text",
    [
        "<p>Otters eat <b>crabs</b>.</p><script>var a;</script><p>They swim.</p>",
        '<b>Otters</b> eat <a href="x">crabs</a>.&nbsp;They swim.',
        "**Otters eat crabs.** They **swim**.",
    ],
)
def test_markup_in_a_record_is_no_part_of_its_sentences(read, text):
    assert read("a.jsonl", json.dumps({"text": text})).texts == ["Otters eat crabs.", "They swim."]


def test_signs_that_only_look_like_markup_stay(read):
    text = "Python writes 2**3 or 2 ** 3, and a<b is true."
    assert read("a.jsonl", json.dumps({"text": text})).texts == [text]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Unnamed: 0,line\n0,Owls fly.\n"),
        ("a.parquet", encode_parquet([{"line": "Owls fly.", "id": float("nan"), "__index_level_0__": 3}])),
    ],
    ids=["csv", "parquet"],
)
def test_what_a_data_frame_adds_is_passed_over(read, name, content):
    contents = read(name, content)
    assert (contents.texts, contents.documents[0].record) == (["Owls fly."], "")


def test_a_column_of_numbers_is_not_taken_for_the_text(read):
    years = "id,title,year\n1,Otters,2020\n"
    assert ("2020", "Otters", "year") in read("a.csv", years).cells
    with pytest.raises(InvalidInput, match="--column"):
        read("a.jsonl", '{"id": 1, "title": "Otters", "year": 2020}')
    assert [skip.line for skip in read("a.csv", years, column="year").skipped] == [2]
