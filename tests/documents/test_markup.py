import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF

from entails_api.errors import InvalidInput

HANDBOOK = [
    ("", "Otters eat crabs.", ("Handbook",)),
    ("Staff must not:", "feed the otters", ("Handbook", "Rules")),
    ("Staff must not:", "swim", ("Handbook", "Rules")),
    ("", "Guests pay.", ("Handbook", "Fees")),
]


def get_outline(contents):
    assert contents.documents[0].title == "Handbook"
    return [(sentence.lead_in, sentence.text, sentence.headings) for sentence in contents.sentences]


def test_markdown(read):
    contents = read(
        "a.md",
        "# Handbook\n\n[Home](/) | [Next](/2)\n\nOtters **eat**\n[crabs](x.html).\n\n```\nCats fly.\n```\n"
        "## Rules\nStaff must not:\n* feed the otters\n* swim\n\n<!-- Pigs fly. -->\n\n    Cows fly.\n\n"
        "## Fees\n![A cat flies.](cat.png)\n\nGuests ~~never~~ pay.[^1]\n",
    )
    assert get_outline(contents) == HANDBOOK
    assert [sentence.line for sentence in contents.sentences] == [5, 13, 14, 23]


def test_html(read):
    contents = read(
        "a.html",
        "<!doctype html><title>Zoo</title><style>p {}</style><script>x = '<p>Cats fly.'</script>\n"
        "<nav>Pigs fly.</nav><div class='sidebar'><a href=x>Hens fly.</a></div><h1>Handbook</h1>\n"
        "<p\nclass=a>Otters&nbsp;<b>eat</b>\n\ncrabs.<sup><a href='#n'>1</a></sup><p hidden>Cows fly.\n"
        "<h2>Rules</h2><p>Staff must not:<ul>\n<li>feed the otters\n<li><p>swim</ul>\n"
        "<h2>Fees</h2><![if x]><pre>Ants fly.</pre>Guests pay.<footer>Eels fly.</footer>",
    )
    assert get_outline(contents) == HANDBOOK
    assert [sentence.line for sentence in contents.sentences] == [4, 8, 9, 10]


def test_docx(read):
    document = docx.Document()
    document.add_heading("Handbook", 1)
    document.add_paragraph("Otters eat crabs.")
    document.add_heading("Rules", 2)
    document.add_paragraph("Staff must not:")
    document.add_paragraph("feed the otters", "List Bullet")
    document.add_paragraph("swim", "List Bullet")
    document.add_heading("Fees", 2)
    changed = document.add_table(1, 1).cell(0, 0).paragraphs[0]
    changed.add_run("Guests ")
    changed._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>swim.</w:delText></w:r></w:del>"))
    changed._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>pay.</w:t></w:r></w:ins>"))
    document.save(file := io.BytesIO())
    contents = read("a.docx", file.getvalue())
    assert get_outline(contents) == HANDBOOK
    assert [sentence[1:3] for sentence in contents.sentences] == [(n, "paragraph") for n in (2, 5, 6, 8)]
    assert read("stdin", file.getvalue()) == contents


class Booklet(FPDF):
    def header(self):
        self.write_paragraph("Harbour Zoo, internal", 8)

    def footer(self):
        self.set_y(-15)
        self.write_paragraph(f"Page {self.page_no()}", 8)

    def write_paragraph(self, text, size=11):
        self.set_font("helvetica", size=size)
        self.multi_cell(0, size / 2, text, new_x="LMARGIN", new_y="NEXT")
        self.ln(3)


def test_pdf(read):
    booklet = Booklet()
    booklet.add_page()
    booklet.write_paragraph("Handbook", 20)
    booklet.write_paragraph("Otters eat crabs.")
    booklet.write_paragraph("Rules", 15)
    booklet.write_paragraph("Staff must not:\n- feed the otters\n- swim")
    booklet.add_page()
    booklet.write_paragraph("Fees", 15)
    booklet.write_paragraph("Guests pay.")
    contents = read("a.pdf", bytes(booklet.output()))
    assert get_outline(contents) == HANDBOOK
    assert [sentence[1:3] for sentence in contents.sentences] == [(n, "page") for n in (1, 1, 1, 2)]


def test_pdf_sentences_run_across_lines_and_pages(read):
    sentences = [f"Keeper {n} does not believe that Pacific Sea Otters can fly." for n in range(200)]
    booklet = Booklet()
    booklet.add_page()
    booklet.write_paragraph(" ".join(sentences))
    contents = read("a.pdf", bytes(booklet.output()))
    assert contents.texts == sentences
    assert contents.sentences[-1].line == booklet.pages_count > 2


def test_a_pdf_without_text_is_refused(read):
    blank = FPDF()
    blank.add_page()
    with pytest.raises(InvalidInput, match="no text layer"):
        read("a.pdf", bytes(blank.output()))


def test_front_matter_gives_the_title(read):
    contents = read("a.md", '---\ntitle: "Acme"\nnote: Cats fly.\n---\n\n## History\nIt began in 1990.')
    assert (contents.documents[0].title, contents.locations) == ("Acme", [(7, "It began in 1990.")])


def test_markdown_inside_html_with_an_exercise(read):
    contents = read(
        "a.md",
        'A **whale**{: data-type="term"} breathes air ([\\[link\\]](#figure)).\n\n<div class="exercise">\n'
        '<div class="problem" markdown="1">\nA whale is\n\n1. a fish\n2. a bird\n\n</div>\n'
        '<div class="solution" markdown="1">\nWhales are *mammals*.\n</div>\n</div>\n',
    )
    assert contents.locations == [(1, "A whale breathes air."), (12, "Whales are mammals.")]
    assert [skip.line for skip in contents.skipped] == [5, 7, 8]


@pytest.mark.parametrize(
    "quiz",
    [
        "Which is true?\n\n![](x.png)\n\n1. Whales are fish.\n2. Bats are birds.",
        "1. Which is true?\n   a. Whales are fish.\n   b. Bats are birds.",
        "**What are they?**\n- [ ] Whales are fish.\n- [ ] Bats are birds.",
        "## Review questions\n\nWhales are\n1. fish\n2. birds",
        "### What are they?\nA) Whales are fish.\nB) Bats are birds.",
    ],
)
def test_quiz_options_are_counted_and_not_read(read, quiz):
    contents = read("a.md", quiz)
    assert not [text for text in contents.texts if "fish" in text or "birds" in text]
    assert [skip.reason for skip in contents.skipped].count("part of a quiz") == 2


def test_a_list_under_a_heading_that_asks_is_its_answer(read):
    assert read("a.md", "## Can I bring pets?\n- Cats are welcome.").texts == ["Cats are welcome."]


def test_definitions_tables_and_powers(read):
    contents = read("a.md", "quoll\n: a marsupial\n\n|Name|Note|\n|-|-|\n|Rex|Rex has 10<sup>6</sup> hairs.|")
    assert contents.items == [("quoll is:", "a marsupial"), ("", "Rex"), ("", "Rex has 10⁶ hairs.")]
    assert not contents.skipped


def test_long_markdown_keeps_line_numbers(read):
    section = "Hive {} holds\n" + "many " * 200 + "bees.\n\n```\nCats fly.\n\nPigs fly.\n```\n"
    contents = read("a.md", "".join(section.format(n) for n in range(600)))
    assert [(line, text.split()[1]) for line, text in contents.locations] == [
        (1 + 8 * n, str(n)) for n in range(600)
    ]


def test_an_unclosed_comment_is_reported(read):
    contents = read("a.html", "<p>Bees buzz.</p>\n<!-- <p>Ants dig.</p>")
    assert (contents.texts, contents.errors) == (["Bees buzz."], [2])
