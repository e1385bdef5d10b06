"""Tables, keys and other layout that gives a sentence its context."""

import datetime
import json

import pytest
from openpyxl.styles import Font

from documents.file_builders import (
    build_docx,
    build_pdf,
    build_xlsx,
    format_docx_table,
    format_paragraph,
    lay_out_table,
)
from entails import KnowledgeBase
from entails.documents import read_texts, reasons

EXPENSES = [
    ["Expense", "Limit", "Approver"],
    ["Meals", "$30 a day", "Team lead"],
    ["Taxis", "$45", "Manager"],
]
EXPENSE_CELLS = [
    (cell, row[0], header) for row in EXPENSES[1:] for cell, header in zip(row, EXPENSES[0], strict=True)
]


def format_markdown_table(rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def format_html_table(rows):
    return "<table>" + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows) + "</table>"


def format_rst_table(rows):
    return ".. list-table::\n   :header-rows: 1\n\n" + "".join(
        "   * - " + "\n     - ".join(row) + "\n" for row in rows
    )


TABLE_BUILDERS = {
    "md": format_markdown_table,
    "html": format_html_table,
    "rst": format_rst_table,
    "csv": lambda rows: "\n".join(map(",".join, rows)),
    "tsv": lambda rows: "\n".join(map("\t".join, rows)),
    "docx": lambda rows: build_docx(format_docx_table(rows)),
    "xlsx": build_xlsx,
    "pdf": lambda rows: build_pdf(lay_out_table(rows)),
}


@pytest.mark.parametrize("suffix", TABLE_BUILDERS)
def test_a_cell_has_its_row_label_and_column_header(read, suffix):
    contents = read(f"a.{suffix}", TABLE_BUILDERS[suffix](EXPENSES))
    assert (contents.cells, contents.skipped) == (EXPENSE_CELLS, [])
    assert [sentence.paragraph for sentence in contents.sentences] == [1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize("suffix", ["html", "docx", "csv", "xlsx", "pdf"])
def test_two_columns_without_a_header_are_keys_and_values(read, suffix):
    rows = [["Notice period", "2 weeks"], ["Office", "Leeds"]]
    cells = read(f"a.{suffix}", TABLE_BUILDERS[suffix](rows)).cells
    assert cells == [("2 weeks", "", "Notice period"), ("Leeds", "", "Office")]


@pytest.mark.parametrize("suffix", ["md", "csv", "xlsx"])
@pytest.mark.parametrize(
    "rows",
    [
        [["Myth", "Fact"], ["Camels store water in humps.", "Camels store fat."]],
        [["Statement", "Verdict"], ["Camels store water in humps.", "False"], ["Camels store fat.", "True"]],
    ],
)
def test_a_statement_that_its_table_calls_untrue_is_not_stored(read, suffix, rows):
    contents = read(f"a.{suffix}", TABLE_BUILDERS[suffix](rows))
    assert [text for text in contents.texts if "Camels" in text] == ["Camels store fat."]
    assert (reasons.UNTRUE, "Camels store water in humps.") in contents.skipped_texts


def test_a_table_in_an_added_text_is_read():
    [document] = read_texts(format_markdown_table(EXPENSES))
    assert [(s.text, s.row, s.column) for s in document.sentences] == EXPENSE_CELLS


def test_spanning_cells_captions_and_sections(read):
    contents = read(
        "a.html",
        "<p>For travel abroad:<table><caption>Limits</caption>"
        "<tr><th rowspan=2>Grade<th colspan=2>Hotel<tr><th>weekday<th>weekend"
        "<tr><td colspan=3>Europe<tr><td>Interns<td rowspan=2>$90<td>—<tr><td>Managers<td>$70</table>",
    )
    values = [sentence for sentence in contents.sentences if sentence.text.startswith("$")]
    assert [(s.text, s.row, s.column) for s in values] == [
        ("$90", "Interns", "Hotel weekday"),
        ("$90", "Managers", "Hotel weekday"),
        ("$70", "Managers", "Hotel weekend"),
    ]
    assert {sentence.headings for sentence in values} == {("For travel abroad:", "Limits", "Europe")}
    assert contents.skipped_texts == [(reasons.EMPTY_CELL, "—")]


def test_row_numbers_are_no_labels_and_two_columns_may_form_one(read):
    rows = [["#", "Site", "Grade", "Limit"], ["1", "Leeds", "Intern", "$5"], ["2", "", "Manager", "$6"]]
    cells = read("a.md", format_markdown_table([*rows, ["3", "York", "Intern", "$7"]])).cells
    assert [row for _, row, column in cells if column == "Limit"] == [
        "Leeds, Intern",
        "Leeds, Manager",
        "York, Intern",
    ]


def test_an_exported_sheet_with_units_markup_and_missing_values(read):
    contents = read("a.csv", "Fee,Plan,Size\n,,GB\n$9.50,<b>Basic</b>,#DIV/0!\n$20,**Gold**,50")
    assert [cell for cell in contents.cells if cell[2] != "Plan"] == [
        ("$9.50", "Basic", "Fee"),
        ("$20", "Gold", "Fee"),
        ("50", "Gold", "Size GB"),
    ]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "header_rows",
    [
        [["Grade", "Hotel", ""], ["", "weeknights", "weekends"]],
        [["Grade", "Hotel", "Hotel"], ["Grade", "weeknights", "weekends"]],
    ],
)
def test_a_header_of_two_rows(read, suffix, header_rows):
    rows = [*header_rows, ["Interns", "$90", "$70"], ["Managers", "$120", "$95"]]
    assert read(f"a.{suffix}", TABLE_BUILDERS[suffix](rows)).cells[:3] == [
        ("Interns", "Interns", "Grade"),
        ("$90", "Interns", "Hotel weeknights"),
        ("$70", "Interns", "Hotel weekends"),
    ]


def test_column_groups_above_a_complete_header(read):
    contents = read("a.csv", "Travel,Daily,\nExpense,Limit,Approver\nMeals,$30,Ann\nTaxis,$45,Bo")
    assert contents.cells[1:3] == [("$30", "Meals", "Daily Limit"), ("Ann", "Meals", "Daily Approver")]


@pytest.mark.parametrize(
    "rows", ["Meals,none,on request\nTaxis,$45,\nHotels,$90,", "Meals,$30,daily\nTaxis,$45,weekly"]
)
def test_an_unnamed_column_does_not_make_the_first_row_a_header(read, rows):
    assert ("$45", "Taxis", "Limit") in read("a.csv", f"Expense,Limit,\n{rows}").cells


def test_a_dash_is_no_unit(read):
    assert ("3", "Basic", "Seats") in read("a.csv", "Plan,Seats,Size\n,-,GB\nBasic,3,5\nGold,9,50").cells


def test_a_list_in_a_cell_keeps_its_lead_in_and_row(read):
    html = "<table><tr><th>Grade<th>Rule<tr><td>Interns<td>They must not:<ul><li>drive</ul>"
    html += "<tr><td>Guests<td><ul><li>Swim"
    items = [(s.lead_in, s.text, s.row) for s in read("a.html", html).sentences if s.column == "Rule"]
    assert items == [("They must not:", "drive", "Interns"), ("", "Swim", "Guests")]


def test_a_layout_table_gives_no_context(read):
    contents = read(
        "a.html", "<table><tr><td>News<td><h1>Zoo</h1><p>Bees buzz.<tr><td>Old<td>Ants dig.</table>"
    )
    assert {(row, column) for _, row, column in contents.cells} == {("", "")}


def test_a_vertically_merged_docx_cell_applies_to_each_row(read):
    table = format_docx_table(
        [["Item", "Limit", "Approver"], ["Meals", "$30", "Ann"], ["Taxis", "$45", "MERGED"]]
    )
    table = table.replace(format_paragraph("MERGED"), "<w:tcPr><w:vMerge/></w:tcPr><w:p/>")
    assert ("Ann", "Taxis", "Approver") in read("a.docx", build_docx(table)).cells


def test_spreadsheet_cells_are_read_as_displayed(read):
    def edit(sheet):
        sheet.title = "Plans"
        sheet["B2"].number_format, sheet["C2"].number_format = "[$£-809]#,##0.00", "0.0%"
        sheet["B3"].font = Font(strike=True)
        sheet.row_dimensions[4].hidden = True

    rows = [
        ["Plan", "Fee", "Discount", "Start", "Support"],
        ["Basic", 12.5, 0.075, datetime.date(2026, 3, 1), False],
    ]
    contents = read("a.xlsx", build_xlsx([*rows, ["Gold", 99, "=C2*2"], ["Draft"]], edit))
    assert contents.texts == ["Basic", "£12.5", "7.5%", "1 March 2026", "No", "Gold"]
    assert (contents.documents[0].title, contents.errors) == ("Plans", [3])
    assert {(reasons.STRUCK_OUT, "99"), (reasons.HIDDEN, "Draft")} < set(contents.skipped_texts)


def test_a_sheet_with_two_tables_and_a_second_sheet_of_records(read):
    def edit(sheet):
        for cell in (*sheet[1], *sheet[4]):
            cell.font = Font(bold=True)
        records = sheet.parent.create_sheet("Facts")
        records.append(["id", "text", "year"])
        records.append([7, "Bees buzz.", 2026])

    contents = read(
        "a.xlsx", build_xlsx([["Item", "Limit"], ["Meals", 30], [], ["Site", "Desks"], ["York", 8]], edit)
    )
    assert {("30", "Meals", "Limit"), ("8", "York", "Desks")} < set(contents.cells)
    assert (contents.documents[-1].record, contents.documents[-1].metadata) == ("7", {"year": 2026})


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.txt",
            "Notice period: two weeks\nOffice: Leeds",
            [("two weeks", "Notice period"), ("Leeds", "Office")],
        ),
        (
            "a.md",
            "Owner: Ann Lee\nReview date: 3 May 2026",
            [("Ann Lee", "Owner"), ("3 May 2026", "Review date")],
        ),
        ("a.md", "**Interns:** Overtime is unpaid.", [("Overtime is unpaid.", "Interns")]),
        ("a.md", "- **Interns** – Overtime is unpaid.", [("Overtime is unpaid.", "Interns")]),
        ("a.md", "- Interns: Overtime is unpaid.", [("Overtime is unpaid.", "Interns")]),
        ("a.md", "Q: Is tea free?\nA: Tea is free.", [("Is tea free?", ""), ("Tea is free.", "")]),
        ("a.txt", "Q: Is tea free?\nA: Tea is free.", [("Is tea free?", ""), ("Tea is free.", "")]),
        ("a.rst", "Text.\n\n:Owner: Ann Lee", [("Text.", ""), ("Ann Lee", "Owner")]),
    ],
)
def test_a_key_becomes_the_column_of_its_value(read, name, text, expected):
    assert [(value, column) for value, _, column in read(name, text).cells] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Thor: Ragnarok is a film.",
        "Note: bees sting.",
        "The mayor said: taxes will fall.",
        "Otters eat three things: crabs, clams and fish",
        "The shop opens at 9:30",
        "Munich (German: München) is a city",
    ],
)
def test_other_colons_split_nothing(read, text):
    assert read("a.txt", text).cells == [(text, "", "")]


@pytest.mark.parametrize(
    "text",
    [
        "**Interns**\n\nOvertime is unpaid.\n\n**Guests**\n\nBees buzz.",
        "**Interns.** Overtime is unpaid.\n\nBees buzz.",
        "**Interns**\nOvertime is unpaid.\n\nBees buzz.",
        "<section><h2>Interns</h2>Overtime is unpaid.</section>\n\nBees buzz.",
        "<aside><h1>Interns</h1>Overtime is unpaid.</aside>\n\nBees buzz.",
        "- Interns\n  - Overtime is unpaid.\n\nBees buzz.",
        '!!! note "Interns"\n    Overtime is unpaid.\n\nBees buzz.',
        "<details>\n<summary>Interns</summary>\n\nOvertime is unpaid.\n\n</details>\n\nBees buzz.",
    ],
)
def test_a_label_is_a_heading_only_within_its_scope(read, text):
    inside, outside = read("a.md", f"# Pay\n\n{text}").sentences
    assert (inside.text, inside.headings) == ("Overtime is unpaid.", ("Pay", "Interns"))
    assert "Interns" not in outside.headings


def test_a_bold_statement_is_no_heading(read):
    assert read("a.md", "**Smoking is prohibited**\n\n**Bees sting.**").texts == [
        "Smoking is prohibited",
        "Bees sting.",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "- [ ] The doors are locked.\n  - The keys are safe.\n- [x] The lights are off."),
        ("a.txt", "☐ The doors are locked.\n☑ The lights are off."),
        (
            "a.html",
            "<li><input type=checkbox> The doors are locked."
            "<li><input type=checkbox checked> The lights are off.",
        ),
    ],
)
def test_an_unchecked_task_asserts_nothing(read, name, text):
    contents = read(name, text)
    assert contents.texts == ["The lights are off."]
    assert (reasons.UNCHECKED_TASK, "The doors are locked.") in contents.skipped_texts


def test_a_myth_line_asserts_nothing(read):
    assert read("a.txt", "Myth 1: Bulls hate red.\nBulls chase motion.").texts == ["Bulls chase motion."]


def test_a_list_shares_the_paragraph_of_its_lead_in(read):
    contents = read("a.md", "Bees buzz. Staff must not:\n\n```\ncode\n```\n\n- run\n- shout\n\nAnts dig.")
    assert [(s.text, s.paragraph) for s in contents.sentences] == [
        ("Bees buzz.", 1),
        ("run", 1),
        ("shout", 1),
        ("Ants dig.", 2),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json.dumps({"id": 1, "text": "Bees buzz.", "year": 2026, "zip": "01234", "tags": ["x"]})),
        ("a.json", json.dumps([{"text": "Bees buzz.", "metadata": {"year": 2026, "zip": "01234"}}])),
        ("a.csv", "id,text,year,zip,empty\n1,Bees buzz.,2026,01234,"),
    ],
)
def test_scalar_fields_are_metadata(read, name, content):
    assert read(name, content).documents[0].metadata == {"year": 2026, "zip": "01234"}


@pytest.mark.parametrize(
    ("other_amount", "expected"),
    [("45,50", ["1,200 €", "45.50"]), ("1.045,5", ["1,200 €", "1,045.5"]), ("45.50", ["1.200 €", "45.50"])],
)
def test_a_semicolon_file_has_the_decimal_mark_of_its_other_numbers(read, other_amount, expected):
    cells = read("a.csv", f"Expense;Limit\nFlights;1.200 €\nTaxis;{other_amount}").cells
    assert [text for text, _, column in cells if column == "Limit"] == expected


def test_an_ambiguous_number_in_a_semicolon_file_is_reported(tmp_path):
    (path := tmp_path / "a.csv").write_text("Expense;Limit;Since\nFlights;1.200;\nTaxis;45;1.2.2020\n")
    kb = KnowledgeBase()
    [error] = [skipped for skipped in kb.load(path).skipped if skipped.error]
    assert error.line == 2
    assert "decimals or thousands" in error.reason
    assert kb.ask("The limit of taxis is 45", allow_learned=False).verdict == "true"
