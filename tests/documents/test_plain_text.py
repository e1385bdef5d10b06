import io
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.documents import Document, read_texts
from entails.documents.streams import CountingStream, decode_stream
from entails.documents.types import MAX_PART_SENTENCES
from entails_api.errors import InvalidInput, LimitExceeded

PROSE = [
    "Sea otters live along the coasts of the northern Pacific Ocean.",
    "Nobody believes that they can fly.",
    "Marie Okafor counted them in Monterey Bay for eleven years.",
    "They eat crabs, clams and sea urchins.",
]


@pytest.mark.parametrize(
    "lines",
    [
        ["cats chase mice", "dogs chase cats", "birds eat worms."],
        ["Cats chase mice", "Dogs chase cats", "Birds eat worms."],
        ["Paris is in France", "a bee is an insect", "the sun is a star"],
        PROSE,
    ],
)
def test_a_sentence_a_line(read, lines):
    contents = read("a.txt", "\n".join(lines))
    assert (contents.layout, contents.locations) == ("lines", list(enumerate(lines, 1)))


@pytest.mark.parametrize("width", range(24, 130, 5))
def test_hard_wrapping_changes_no_sentence(read, width):
    assert read("a.txt", textwrap.fill(" ".join(PROSE), width)).texts == PROSE


def test_a_sentence_stands_on_the_line_where_it_starts(read):
    contents = read("a.txt", "Otter Facts\n\nOtters eat crabs and\nclams. They swim.\n\nSeals dive.\n")
    assert contents.locations == [(3, "Otters eat crabs and clams."), (4, "They swim."), (6, "Seals dive.")]
    assert (contents.layout, contents.documents[0].title) == ("paragraphs", "Otter Facts")


def test_the_layout_can_be_given(read):
    assert read("a.txt", "cats chase\nmice", layout="paragraphs").texts == ["cats chase mice"]
    assert read("a.txt", "Cats eat the\nmice.", layout="lines").texts == ["Cats eat the", "mice."]
    with pytest.raises(InvalidInput, match="lines, paragraphs"):
        read("a.txt", "", layout="columns")


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_change_nothing(read, newline):
    text = "Cafés sell tea.\n\nBees buzz.\n"
    assert read("a.txt", "\ufeff" + text.replace("\n", newline)) == read("a.txt", text)


@pytest.mark.parametrize(
    "markers", [("- ", "- "), ("• ", "• "), ("1. ", "2. "), ("(a) ", "(b) "), ("i. ", "ii. "), ("  ", "  ")]
)
@pytest.mark.parametrize("layout", [None, "lines", "paragraphs"])
def test_items_carry_their_lead_in(read, markers, layout):
    text = "Be kind. Staff must not:\n{}smoke indoors\n{}share keys\n\nGuests may smoke.".format(*markers)
    assert read("a.txt", text, layout=layout).items == [
        ("", "Be kind."),
        ("Staff must not:", "smoke indoors"),
        ("Staff must not:", "share keys"),
        ("", "Guests may smoke."),
    ]


def test_a_clause_number_is_a_marker_and_a_quantity_is_not(read):
    lines = ["4.1 The tenant pays.", "4.2.1 Rent is due.", "2.5 GB is the limit.", "1.2 Million bees swarm."]
    assert read("a.txt", "\n".join(lines)).texts == ["The tenant pays.", "Rent is due.", *lines[2:]]


def test_the_clauses_of_a_contract(read):
    form = "The buyer, ______, " + "and each of its agents " * 6 + "accept these terms."
    lines = [form, "1. Governing Law. Welsh law applies.", "2. Acme Corp. Europe pays the", "Closing Fee."]
    contents = read("a.txt", "\n".join(["It is signed"] * 5 + lines))
    assert [(sentence.headings, sentence.text) for sentence in contents.sentences[5:]] == [
        ((), form),
        (("Governing Law",), "Welsh law applies."),
        ((), "Acme Corp. Europe pays the Closing Fee."),
    ]


def test_nested_lead_ins_are_joined(read):
    contents = read("a.txt", "Staff must not:\n- on Fridays:\n  - wear hats\n- smoke")
    assert contents.items == [("Staff must not: on Fridays:", "wear hats"), ("Staff must not:", "smoke")]


def test_a_whole_lead_in_is_a_sentence_too(read):
    assert read("a.txt", "Bees have three castes:\n- queens").texts == ["Bees have three castes:", "queens"]


def test_a_long_list_keeps_its_lead_in(read):
    contents = read("a.txt", "Staff must not:\n" + "".join(f"- open door {n}\n" for n in range(2500)))
    assert contents.items == [("Staff must not:", f"open door {n}") for n in range(2500)]


@pytest.mark.parametrize(
    "text",
    [
        "Which is true?\nA. Whales are fish.\nB. Bats are birds.",
        "1. Which is true?\n   a) Whales are fish.\n   b) Bats are birds.\n2. Why?",
        "Which is true? (A) Whales are fish. (B) Bats are birds.",
        "Whales are ____.\n1. fish\n2. birds",
        "True or false:\n- Whales are fish.\n- Bats are birds.",
        "Common myths:\n- Whales are fish.\n- Bats are birds.",
        "# Myths\nWhales are fish.\n\nBats are birds.",
        "The animal is:\n- a fish, or\n- one of the birds",
    ],
)
def test_options_myths_and_alternatives_assert_nothing(read, text):
    contents = read("a.txt", text)
    assert not [text for text in contents.texts if "fish" in text or "birds" in text]
    assert len(contents.skipped) >= 2
    assert not contents.errors


def test_a_prohibition_holds_of_each_alternative(read):
    assert read("a.txt", "Staff must not:\n- smoke, or\n- run").texts == ["smoke, or", "run"]


def test_an_initial_is_no_marker(read):
    lines = ["A. Lincoln was a lawyer.", "E. coli is a bacterium."]
    assert read("a.txt", "\n".join(lines)).texts == lines


def test_a_long_document_comes_in_parts(read):
    contents = read("a.txt", "Bees buzz.\n" * (MAX_PART_SENTENCES + 1))
    assert [(len(part.sentences), part.continues) for part in contents.documents] == [
        (MAX_PART_SENTENCES, False),
        (1, True),
    ]


@pytest.mark.parametrize("joint", [" ", "\n"])
def test_a_huge_paragraph_is_cut_between_sentences(read, joint):
    sentences = [f"Hive {n} holds the{joint}bees that swarmed." for n in range(20_000)]
    contents = read("a.txt", " ".join(sentences))
    assert contents.texts == [sentence.replace("\n", " ") for sentence in sentences]
    assert contents.sentences[-1].line == (20_000 if joint == "\n" else 1)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-32", "utf-8-sig"])
@pytest.mark.parametrize("suffix", ["txt", "md", "html", "csv"])
def test_common_encodings_give_the_same_text(read, encoding, suffix):
    text = "Zoë’s café charges £5 – or €6."
    assert read(f"a.{suffix}", text.encode(encoding)).texts == [text]


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.text(alphabet="ae éÃ©£’“—→│✈🙅½±", min_size=1, max_size=20))
def test_valid_utf8_is_never_read_as_another_encoding(text):
    stream = decode_stream(CountingStream(io.BytesIO(text.encode())))
    assert stream.read() == text


def test_an_invalid_byte_in_a_utf8_file_costs_one_sentence(read):
    contents = read("a.txt", "Bees don’t sing.\n".encode() + "Cafés close.\nAnts dig.".encode("cp1252"))
    assert (contents.texts, contents.errors) == (["Bees don’t sing.", "Ants dig."], [2])


def test_texts_are_one_document_whose_lines_count_on():
    [document] = read_texts(
        ["cats chase the", "mice run.\nDogs bark. Bees buzz.\n", "Ants dig"], title="Pets"
    )
    assert document.title == "Pets"
    assert [sentence[:2] for sentence in document.sentences] == [
        ("cats chase the", 1),
        ("mice run.", 2),
        ("Dogs bark.", 3),
        ("Bees buzz.", 3),
        ("Ants dig", 4),
    ]


def test_bad_texts_are_refused():
    with pytest.raises(LimitExceeded, match=r"line 2: .* 5,000"):
        read_texts(["Bees buzz.", "word " * 2000])
    with pytest.raises(InvalidInput, match="not int"):
        read_texts([3])


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text(alphabet="aAi1 .:?-#=)_\n\r\t\x0c\xa0\u200b", max_size=30))
def test_any_text_gives_clean_sentences_on_its_own_lines(text):
    for part in read_texts(text):
        for sentence in part.sentences if isinstance(part, Document) else ():
            assert sentence.text == " ".join(sentence.text.split()) != ""
            assert 1 <= sentence.line <= 1 + text.count("\n") + text.count("\r")
