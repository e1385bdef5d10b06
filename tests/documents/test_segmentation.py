import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.documents.segmentation import segment_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Cats purr.|Do dogs bark?|They do!",
        "Dr. Okafor met Mrs. Lee on Jan. 3.|They left.",
        "J. R. R. Tolkien wrote it.|E. coli lives in the gut.",
        "She moved to the U.S.|She joined the U.S. Army.",
        "Limes hold vitamin C.|They are sour.",
        "It costs $3.50, i.e. Too much.|No. 5 is cheaper.",
        "He said no.|Nobody cared.",
        "Limes hold vitamin C.|Lemons are sour.",
        "Acme Inc. makes anvils.|They sell to Bolt Ltd.|The rest is scrap.",
        'He wrote "Cats fly. Dogs swim." in a letter.|It was lost.',
        "He said, “Stop. Cats fly.”|Nobody stopped.",
        "Some birds (see Fig. 2. They are rare) swim.|Most fly.",
        '"Cats fly. Dogs swim," the firm said.|It lied.',
        '"Cats purr.|Dogs bark."|That is all.',
        "cats purr.|dogs bark.",
        "Yahoo! is a company.",
        "It ended in 1990.[3]|2,000 people came.",
        "1. Wash your hands.",
        "Nobody in the Mktg. Office signs.|The Mgmt. Board does.",
        "You must tell HR.|Trips need a visa.",
        "They climbed the Alps.|Snow fell.",
        "Lee et al. [2019] weighed it.",
        "Trains leave from platform C.|Guards close the doors.",
        "You can call fmt.Println or visit Example.Com for it.",
    ],
)
def test_boundaries(marked):
    text = marked.replace("|", " ")
    assert [text[start:end] for start, end in segment_sentences(text)] == marked.split("|")


@pytest.mark.parametrize(
    "marked", ["The dam opened in 1962.|The town grew.", "Owls hunt mice.|Hawks hunt owls."]
)
def test_a_missing_space_after_a_full_stop(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in segment_sentences(text)] == marked.split("|")


def test_only_a_blank_line_ends_a_sentence_without_a_mark():
    assert segment_sentences(" one\ntwo \n \nthree") == [(1, 8), (12, 17)]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(alphabet='aB1 .?"“”()\n', max_size=40))
def test_no_character_is_lost_or_repeated(text):
    pieces = [text[start:end] for start, end in segment_sentences(text)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
