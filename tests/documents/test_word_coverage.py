"""Property: in every format, each word of visible text is stored or reported, with its location."""

import csv
import io
import json
import re
from itertools import count

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from documents.file_builders import (
    build_docx,
    build_pdf,
    build_xlsx,
    format_docx_table,
    format_paragraph,
    format_run,
)
from entails.documents.passage import parse_passage
from entails_api.files import FORMATS

# Each "@" becomes a unique word.
TEXTS = [
    "@ @ @.",
    "@ @",
    "@ @. @ @?",
    "@ must not:",
    "@: @ @",
    "Myth: @ @.",
    "[ ] @ @.",
    "@, or",
    "@ ____ @.",
]
TEMPLATES = {
    "text": ["{}\n", "{}\n\n", "- {}\n", "  {}\n", "# {}\n", "a) {}\n", "{}\n====\n"],
    "markdown": [
        *(
            "{}\n\n",
            "- {}\n",
            "  - {}\n",
            "## {}\n\n",
            "> {}\n\n",
            "**{}**\n\n",
            "**@:** {}\n\n",
            "~~{}~~ @\n\n",
        ),
        *("\n```\n{}\n```\n", "[{}](x)\n\n", "@ <@> {}\n\n", "\n!!! note\n    {}\n\n", "@\n: {}\n\n"),
        *("\n| @ | @ |\n|-|-|\n| @ | {} |\n| | @ | @ |\n\n", "\n<pre> {}\n\n", "\n| @ |\n|-|\n\n{}\n\n"),
    ],
    "html": [
        *(
            "<p>{}\n",
            "<li>{}</li>\n",
            "<h2>{}</h2>\n",
            "<nav>{}</nav>\n",
            "<div id=menu><a href=x>{}</a></div>\n",
        ),
        *("<p><s>{}</s> @<br>@\n", "<pre>{}</pre>\n", "<dl><dt>@<dd>{}</dl>\n", "<p><b>{}</b></p>\n"),
        *("<table><caption>@</caption><tr><th>@<th>@<tr><td>@<td>{}<tr><td colspan=2>@</table>\n",),
        *("<table><tr><td>{}<td>@<tr><td>@<td></table>\n", "<details><summary>@</summary>{}</details>\n"),
    ],
    "rst": [
        "{}\n\n",
        "- {}\n\n",
        "{}\n" + "=" * 60 + "\n\n",
        ".. note:: {}\n\n",
        ".. custom:: {}\n\n",
        "::\n\n  {}\n\n",
    ],
    "docx": [
        format_paragraph("{}"),
        format_paragraph("{}", properties='<w:numPr><w:numId w:val="1"/></w:numPr>'),
        format_paragraph("{}", properties='<w:outlineLvl w:val="1"/>'),
        format_paragraph(format_run("{}", "<w:strike/>"), " @"),
        format_paragraph(format_run("{}", "<w:b/>")),
        format_paragraph("@", "<w:r><w:br/></w:r>", "<w:hyperlink>" + format_run("{}") + "</w:hyperlink>"),
        format_paragraph("@", "<w:r><w:txbxContent>" + format_paragraph("{}") + "</w:txbxContent></w:r>"),
        format_docx_table([["@", "@"], ["@", "{}"]]),
    ],
    "pdf": ["{}\n", "- {}\n", "\n{}\n", "@\t{}\n@\t@\n", "{}\f"],
}
RECORD_FORMATS = ["jsonl", "json", "parquet", "csv", "tsv", "xlsx"]
WORD = re.compile(r"Zq[a-j]+")
PROPERTY = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def draw_pieces(data, templates):
    """Return filled templates in which every word is unique."""
    pairs = data.draw(
        st.lists(st.tuples(st.sampled_from(templates), st.sampled_from(TEXTS)), min_size=1, max_size=8)
    )
    words = ("Zq" + str(number).translate(str.maketrans("0123456789", "abcdefghij")) for number in count(100))
    return [re.sub("@", lambda _: next(words), template.format(text)) for template, text in pairs]


def locate_words(pieces, first=1):
    return {word: number for number, piece in enumerate(pieces, first) for word in WORD.findall(piece)}


def check_coverage(contents, expected_locations):
    """Assert that each word is in context, or in a text that starts at the location of its first word."""
    located = [(s.text, s.line) for s in contents.sentences] + [(s.text, s.line) for s in contents.skipped]
    context = [" ".join((*s.headings, s.lead_in, s.row, s.column)) for s in contents.sentences]
    texts = [text for text, _ in located] + context + [document.title for document in contents.documents]
    assert set(WORD.findall(" ".join(texts))) == set(expected_locations)
    for text, line in located:
        if WORD.match(text):
            assert line == expected_locations[WORD.match(text)[0]], text


def encode_rows(format, rows):
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    if format in ("csv", "tsv"):
        csv.writer(text := io.StringIO(), delimiter="," if format == "csv" else "\t").writerows(rows)
        return text.getvalue()
    if format == "parquet":
        pq.write_table(pa.Table.from_pylist(records), file := io.BytesIO())
        return file.getvalue()
    if format == "xlsx":
        return build_xlsx(rows)
    return json.dumps(records) if format == "json" else "\n".join(map(json.dumps, records))


def test_every_format_has_a_property_test():
    assert {*TEMPLATES, *RECORD_FORMATS} == set(FORMATS.values())


@pytest.mark.parametrize("format", ["text", "markdown", "html", "rst"])
@PROPERTY
@given(data=st.data())
def test_words_of_text_formats(read, format, data):
    text = "".join(draw_pieces(data, TEMPLATES[format]))
    check_coverage(read("a", text, format=format), locate_words(text.split("\n")))


@PROPERTY
@given(data=st.data())
def test_words_of_docx(read, data):
    body = "".join(draw_pieces(data, TEMPLATES["docx"]))
    check_coverage(read("a.docx", build_docx(body)), locate_words(body.split("<w:p>"), first=0))


@PROPERTY
@given(data=st.data())
def test_words_of_pdf(read, data):
    pages = "".join(draw_pieces(data, TEMPLATES["pdf"])).split("\f")
    layouts = [
        [
            (72 + 200 * column, 60 + 12 * row, cell)
            for row, line in enumerate(page.split("\n"))
            for column, cell in enumerate(line.split("\t"))
        ]
        for page in pages
    ]
    check_coverage(read("a.pdf", build_pdf(*layouts)), locate_words(pages))


@pytest.mark.parametrize("format", RECORD_FORMATS)
@PROPERTY
@given(data=st.data())
def test_words_of_records(read, format, data):
    texts = draw_pieces(data, TEMPLATES["text"])
    content = encode_rows(format, [["id", "text"], *([str(n), text] for n, text in enumerate(texts))])
    first = 2 if format in ("csv", "tsv", "xlsx") else 1
    check_coverage(read(f"a.{format}", content), locate_words(texts, first))


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx"])
@PROPERTY
@given(data=st.data())
def test_words_of_sheets_that_are_tables(read, format, data):
    lines = draw_pieces(data, ["@|{}|@", "@||{}", "@ @|@|{}"])
    content = encode_rows(format, [["Item", "Limit", "Owner"], *(line.split("|") for line in lines)])
    check_coverage(read(f"a.{format}", content), locate_words(lines, first=2))


@pytest.mark.parametrize("format", ["text", "markdown"])
@PROPERTY
@given(data=st.data())
def test_each_word_of_a_passage_is_in_a_sentence_or_a_skipped_span(format, data):
    text = "".join(draw_pieces(data, TEMPLATES[format]))
    passage = parse_passage(text)
    covered = {offset for span in passage.skipped for offset in range(span.start, span.end)}
    for sentence in passage.sentences:
        covered.update(sentence.offsets)
        for word in WORD.finditer(sentence.text):
            assert text.startswith(word[0], sentence.offsets[word.start()])
    assert [word[0] for word in WORD.finditer(text) if word.start() not in covered] == []
