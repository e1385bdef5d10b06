"""Regression tests: formatting must neither change a sentence nor drop text without a report."""

import json
import struct
from compression import zstd

import pytest
from fpdf import FPDF

from documents.file_builders import STRICT, build_docx, build_pdf, format_paragraph, format_run, lay_out_lines
from entails.documents import reasons
from entails_api.errors import InvalidInput
from entails_api.files import scan_paths

SUPERSCRIPT = '<w:vertAlign w:val="superscript"/>'


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            '<p>All <a class="reference internal" href="#t">junior</a> pilots train.',
            ["All junior pilots train."],
        ),
        (
            '<div id="menu"><p>The stew has nuts.</div><p class="footer">Tea is free.',
            ["The stew has nuts.", "Tea is free."],
        ),
        ('<div class="problem"><p>The pump leaks.</div>', ["The pump leaks."]),
        ("<p>Press <button>Save</button> to leave.", ["Press Save to leave."]),
        ('<p>Dogs <i style="text-decoration:line-through">never</i> bark.', ["Dogs bark."]),
        (
            "<style>p > .old { text-decoration: line-through }</style><p>Tea is <i class=old>not</i> free.",
            ["Tea is free."],
        ),
        (
            "<p>It costs $50<sup>2</sup> for 3 m<sup>2</sup> on the 1<sup>st</sup>.",
            ["It costs $50 for 3 m² on the 1st."],
        ),
        ("<p>Add 2<math><mfrac><mn>1</mn><mn>4</mn></mfrac></math> cups.", ["Add 2 1/4 cups."]),
        ("<p>Bees buzz<br>Ants dig in the<br>Alps.", ["Bees buzz", "Ants dig in the Alps."]),
        ("<p>Bees buzz.</p></body></html><p>Ants dig.", ["Bees buzz.", "Ants dig."]),
    ],
)
def test_html_text(read, html, expected):
    assert read("a.html", html).texts == expected


def test_html_line_numbers_survive_long_files_and_multiline_tags(read):
    html = (
        "<!doctype html>\n<html><p>Bees buzz." + "\n" * 70_000 + "<p\nclass=a><!--\n-->Ants\ndig. Eels swim."
    )
    assert [line for line, _ in read("a.html", html).locations] == [2, 70_004, 70_005]


def test_a_declared_charset_is_used(read):
    html = '<meta charset="iso-8859-2"><p>Łódź is a city.'
    assert read("a.html", html.encode("iso-8859-2")).texts == ["Łódź is a city."]


@pytest.mark.parametrize(
    "text",
    [
        "Write <full name> on the tag.",
        "<name> is replaced on output.",
        "Pages have a <script> element.",
        "<pre> starts a block of code.",
        "<!-- starts a comment.",
        "The {% data product %} plan is free.",
    ],
)
def test_markdown_keeps_what_only_looks_like_markup(read, text):
    assert read("a.md", f"{text}\n\nAnts dig.").texts == [text, "Ants dig."]


def test_markdown_continues_after_a_deep_list(read):
    items = "".join(f"{'  ' * depth}- Box {depth} is full.\n" for depth in range(30))
    assert read("a.md", f"{items}\nAnts dig.").texts == [
        *(f"Box {n} is full." for n in range(30)),
        "Ants dig.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "!!! tip\n    Bees buzz.\n\n    Ants dig.",
        ":::tip\nBees buzz.\n\nAnts dig.\n:::",
        "> [!TIP]\n> Bees buzz.\n>\n> Ants dig.",
    ],
)
def test_every_paragraph_of_an_admonition_is_read(read, text):
    assert read("a.md", text).texts == ["Bees buzz.", "Ants dig."]


def test_restructured_text(read, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("Moles fly.")
    contents = read(
        "a.rst",
        "Zoo\n===\n\nAll :ref:`junior <grades>` keepers train. [1]_\n\n"
        "Rules\n-----\n\nStaff must not:\n\n- run\n\n"
        f".. note:: Bees sting.\n\n.. include:: {secret}\n\n.. [1] Training takes a week.\n",
    )
    assert [(s.line, s.text, s.headings[-1], s.lead_in) for s in contents.sentences] == [
        (4, "All junior keepers train.", "Zoo", ""),
        (11, "run", "Rules", "Staff must not:"),
        (13, "Bees sting.", "Rules", ""),
        (17, "Training takes a week.", "Rules", ""),
    ]
    assert [skip.line for skip in contents.skipped] == [15]


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (
            ["It has 10", format_run("1", SUPERSCRIPT), format_run("2", SUPERSCRIPT), " cells."],
            "It has 10¹² cells.",
        ),
        (["It costs £75", format_run("3", SUPERSCRIPT), "."], "It costs £75."),
        (["Dogs ", format_run("never ", "<w:dstrike/>"), "bark."], "Dogs bark."),
        (["Dogs ", format_run("never ", '<w:strike w:val="off"/>'), "sing."], "Dogs never sing."),
        (["Dogs ", format_run("never ", '<w:rStyle w:val="Old"/>'), "bark."], "Dogs bark."),
        (
            [
                "Add 3",
                "<m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>4</m:t></m:den></m:f></m:oMath>",
                " cups.",
            ],
            "Add 3 1/4 cups.",
        ),
    ],
)
def test_docx_runs(read, runs, expected):
    styles = (
        '<w:style w:styleId="Old"><w:basedOn w:val="Struck"/></w:style>'
        '<w:style w:styleId="Struck"><w:rPr><w:strike/></w:rPr></w:style>'
    )
    assert read("a.docx", build_docx(format_paragraph(*runs), styles=styles)).texts == [expected]


def test_a_docx_footnote_is_read_and_does_not_end_a_list(read):
    item = '<w:numPr><w:numId w:val="1"/></w:numPr>'
    body = (
        format_paragraph("Staff must not:")
        + format_paragraph("run", '<w:r><w:footnoteReference w:id="5"/></w:r>', properties=item)
        + format_paragraph("shout", properties=item)
    )
    footnotes = f'<w:footnote w:id="5">{format_paragraph("Floors are wet.")}</w:footnote>'
    assert read("a.docx", build_docx(body, footnotes=footnotes)).items == [
        ("Staff must not:", "run"),
        ("", "Floors are wet."),
        ("Staff must not:", "shout"),
    ]


@pytest.mark.parametrize(
    ("name", "is_read"), [("Code of Conduct", True), ("Post Code", True), ("Source Code", False)]
)
def test_only_a_code_style_is_code(read, name, is_read):
    body = format_paragraph("Bees buzz.", properties='<w:pStyle w:val="S"/>')
    contents = read(
        "a.docx", build_docx(body, styles=f'<w:style w:styleId="S"><w:name w:val="{name}"/></w:style>')
    )
    expected = (["Bees buzz."], []) if is_read else ([], [(reasons.CODE, "Bees buzz.")])
    assert (contents.texts, contents.skipped_texts) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"namespace": STRICT},
        {"missing_target": "NULL"},
        {"styles": "<w:style><w:rPr><w:vanish/></w:rPr></w:style>"},
    ],
)
def test_unusual_docx_packages_open(read, options):
    assert read("a.docx", build_docx(format_paragraph("Bees buzz."), **options)).texts == ["Bees buzz."]


def test_pdf_superscripts(read):
    page = [
        (72, 120, "It has 10"),
        (126, 116, "9", 6),
        (130, 120, " cells and costs $40"),
        (250, 116, "2", 6),
        (254, 120, "."),
    ]
    assert read("a.pdf", build_pdf(page)).texts == ["It has 10⁹ cells and costs $40."]


@pytest.mark.parametrize(
    ("before", "after", "word"),
    [
        ("re", "cover", "re-cover"),
        ("re", "ceive", "receive"),
        ("with", "out", "without"),
        ("non", "smokers", "non-smokers"),
        ("full", "time", "full-time"),
        ("20", "30", "20-30"),
    ],
)
def test_a_pdf_hyphen_at_the_end_of_a_line(read, before, after, word):
    pdf = build_pdf(lay_out_lines(f"They wrote {before}-", f"{after} on it."))
    assert read("a.pdf", pdf).texts == [f"They wrote {word} on it."]


def create_pdf_page():
    pdf = FPDF(unit="pt", format=(800, 800))
    pdf.add_page()
    pdf.set_font("courier", size=10)
    return pdf


@pytest.mark.parametrize("angle", [0, 90])
def test_pdf_text_with_a_line_through_it_is_reported_and_not_stored(read, angle):
    pdf = create_pdf_page()
    with pdf.rotation(angle, 400, 400):
        pdf.text(72, 120, "The fee is $40 $50. Dogs are allowed.")
        pdf.line(138, 117, 156, 117)
        pdf.rect(192, 116.7, 102, 0.6, style="F")
    contents = read("a.pdf", bytes(pdf.output()))
    assert contents.texts == ["The fee is $50."]
    assert contents.skipped_texts == [(reasons.STRUCK_OUT, "$40"), (reasons.STRUCK_OUT, "Dogs are allowed.")]


def test_a_pdf_strike_out_annotation(read):
    pdf = create_pdf_page()
    with pdf.highlight("Deleted", type="StrikeOut"):
        pdf.text(72, 120, "Dogs are allowed.")
    contents = read("a.pdf", bytes(pdf.output()))
    assert (contents.texts, contents.skipped_texts) == ([], [(reasons.STRUCK_OUT, "Dogs are allowed.")])


@pytest.mark.parametrize(
    "box",
    [(72, 121, 102, 0.6), (72, 110, 102, 0.6), (72, 111, 102, 12), (20, 117, 700, 0.6)],
    ids=["underline", "overline", "highlight", "border"],
)
def test_other_pdf_graphics_strike_out_nothing(read, box):
    pdf = create_pdf_page()
    pdf.rect(*box, style="F")
    pdf.text(72, 120, "Dogs are allowed.")
    assert read("a.pdf", bytes(pdf.output())).texts == ["Dogs are allowed."]


def test_a_no_break_space_after_a_heading_mark(read):
    assert read("a.md", "#\xa0Zoo\n\nBees buzz.").sentences[0].headings == ("Zoo",)


def test_a_nul_does_not_join_the_words_of_restructured_text(read):
    assert read("a.rst", "The zoo opens\0\nat nine.").texts == ["The zoo opens at nine."]


def test_a_pdf_footer_is_reported_and_a_last_sentence_is_kept(read):
    pages = [
        [(72, 120, "Bees buzz."), (72, 720, f"The fee is {n} pounds."), (72, 770, f"Zoo guide {n}")]
        for n in (1, 2)
    ]
    contents = read("a.pdf", build_pdf(*pages))
    assert contents.texts[1::2] == ["The fee is 1 pounds.", "The fee is 2 pounds."]
    assert contents.skipped_texts == [(reasons.PAGE_MARGIN, f"Zoo guide {n}") for n in (1, 2)]


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_pdf_columns_are_read_in_order_at_any_rotation(read, angle):
    left = lay_out_lines(
        "Guests may feed the goats in the", "yard only when a keeper is there.", "Bees live in the old"
    )
    right = lay_out_lines("oak by the gate. Ants do not", "fly in the winter months at all.", x=400)
    by_row = sorted(left + right, key=lambda line: line[1])
    assert read("a.pdf", build_pdf(by_row, angle=angle)).texts == [
        "Guests may feed the goats in the yard only when a keeper is there.",
        "Bees live in the old oak by the gate.",
        "Ants do not fly in the winter months at all.",
    ]


def test_the_last_item_of_a_pdf_list_ends_before_the_next_paragraph(read):
    pdf = build_pdf(lay_out_lines("Staff must not:", "- run", "- feed the goats", "Bees buzz."))
    assert read("a.pdf", pdf).items[-2:] == [("Staff must not:", "feed the goats"), ("", "Bees buzz.")]


def test_a_pdf_footnote_does_not_interrupt_a_sentence(read):
    first = [
        *lay_out_lines("Guests of the farm may feed all of the goats", y=600),
        (72, 696, "1", 5),
        (76, 700, "Goats bite.", 8),
    ]
    contents = read("a.pdf", build_pdf(first, lay_out_lines("only on Sundays.")))
    assert contents.texts == ["Guests of the farm may feed all of the goats only on Sundays.", "Goats bite."]


@pytest.mark.parametrize(
    "content",
    [
        "Bees buzz\nAnts dig",
        "Finding,Type\nBees buzz.,Fact\nAnts dig.,Comment",
        "1,Bees buzz.\n2,Ants dig.",
        "Bees buzz.;2020\nAnts dig.;2021",
    ],
)
def test_a_csv_data_row_is_not_the_header(read, content):
    assert [text.rstrip(".") for text in read("a.csv", content).texts] == ["Bees buzz", "Ants dig"]


def test_a_json_id_may_exceed_64_bits(read):
    [document] = read("a.json", json.dumps([{"id": 2**70, "text": "Bees buzz.", "score": 0.5}])).documents
    assert (document.record, document.metadata) == (str(2**70), {"score": 0.5})


def test_a_second_column_of_prose_is_reported_once(read):
    contents = read("a.csv", "text,remark\nBees buzz.,They are loud.\nAnts dig.,They are small.")
    assert [(skip.line, skip.text) for skip in contents.skipped] == [(2, "They are loud.")]


def test_zstandard_may_start_with_a_skippable_frame(read):
    data = struct.pack("<II", 0x184D2A53, 3) + b"abc" + zstd.compress(b"Bees buzz.")
    assert read("a.txt.zst", data).texts == ["Bees buzz."]


@pytest.mark.parametrize(
    ("above", "below", "is_joined"),
    [
        ("Guests may swim", "unless the flag is red.", True),
        ("If the flag is green", "guests may swim.", True),
        ("Guests may swim", "if it rains then roads get wet", False),
        ("If it snows then roads close", "when it thaws, rivers rise.", False),
    ],
)
def test_a_wrapped_condition_stays_with_its_sentence(read, above, below, is_joined):
    contents = read("a.txt", "Door 1 is shut\n" * 9 + f"{above}\n{below}")
    assert contents.texts[9:] == ([f"{above} {below}"] if is_joined else [above, below])


def test_rtf_is_refused_by_name(read):
    with pytest.raises(InvalidInput, match="RTF is not a supported format"):
        read("a.rtf", r"{\rtf1 Bees buzz.}")


def test_a_directory_scan_lists_what_it_does_not_read(tmp_path):
    for name in ["docs/a.rst", "docs/b.xlsx", "docs/c.rtf", "docs/.git/d.txt", "other/e.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "docs/linked").symlink_to(tmp_path / "other")
    scan = scan_paths(tmp_path / "docs")
    assert [file.name for file in scan.files] == ["a.rst", "b.xlsx"]
    assert [entry.path.name for entry in scan.unread] == ["c.rtf", ".git", "linked"]
