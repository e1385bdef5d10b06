from pathlib import Path

import pytest

from entails import KnowledgeBase
from entails_api.errors import InvalidInput, LimitExceeded

SOURCE = "Otters eat crabs. Otters have no wings. Marie Curie, a chemist, discovered radium in 1898."


@pytest.fixture(scope="module")
def kb():
    with KnowledgeBase() as kb:
        yield kb


def check_verdicts(kb, text, source=SOURCE):
    return [
        (claim.text, claim.answer.verdict) for claim in kb.check(text, premises=source, allow_learned=False)
    ]


def test_a_sentence_is_cut_into_claims_with_their_spans_and_proofs(kb):
    text = "Otters eat crustaceans and have wings."
    true, false = kb.check(text, premises=SOURCE)
    assert (true.text, true.answer.verdict) == ("Otters eat crustaceans", "true")
    assert (false.text, false.answer.verdict) == ("Otters have wings", "false")
    assert [text[claim.start : claim.end] for claim in (true, false)] == [
        "Otters eat crustaceans",
        "have wings.",
    ]
    assert false.answer.proofs[0].premises[0].text == "Otters have no wings."
    assert false.answer.claim == false.answer.proofs[0].claim == false.text


def test_an_unknown_claim_shows_its_nearest_evidence(kb):
    [claim] = kb.check("Otters eat bread.", premises=SOURCE)
    assert claim.answer.verdict == "unknown"
    assert claim.answer.evidence[0].premise.text.startswith("Otters")


@pytest.mark.parametrize(
    "text",
    [
        "Marie Curie, a pianist, discovered radium in 1898.",
        "Marie Curie discovered radium in 1898 in Peru.",
        "Marie Curie, who lived in Peru, discovered radium.",
        "Marie Curie (a pianist) discovered radium.",
        "Marie Curie discovered radium and gold.",
        "Marie Curie discovered radium; otters eat bread.",
        "Otters eat crabs because they hate lobsters.",
        "Although they can fly, otters eat crabs.",
        "Otters eat only crabs.",
        "Otters eat crabs, making them purple.",
        "Otters eat crabs blorp wug the of.",
    ],
)
def test_no_part_of_a_sentence_is_dropped(kb, text):
    assert {verdict for _, verdict in check_verdicts(kb, text)} - {"true"}


def test_words_that_the_reader_lost_are_not_taken_for_proved(kb):
    source = (
        "The memory B cells remain inactive at this point, until another later encounter with the antigen, "
        "caused by a reinfection by the same bacteria or virus, results in them dividing into new cells."
    )
    assert {verdict for _, verdict in check_verdicts(kb, source, source)} == {"true"}
    assert {verdict for _, verdict in check_verdicts(kb, source.replace("antigen", "violin"), source)} != {
        "true"
    }


def test_a_text_bears_itself_out(kb):
    assert {verdict for _, verdict in check_verdicts(kb, SOURCE)} == {"true"}


def test_a_pronoun_is_read_in_its_own_text(kb):
    source = "Bats fly. They have wings."
    assert check_verdicts(kb, "Bats fly. They have wings.", source)[1][1] == "true"
    assert check_verdicts(kb, "Otters swim. They have wings.", source)[1][1] == "unknown"


def test_an_unresolved_pronoun_does_not_join_documents(kb):
    text = "Otters chase seals and whales chase squid. They have wings."
    assert check_verdicts(kb, text, "They have wings.")[-1][1] == "unknown"


def test_a_language_models_markdown(kb):
    text = (
        "## Otters\r\n\r\n**Otters** eat [crabs](crabs.html) [1].\r\n\r\n```\r\nOtters fly.\r\n```\r\n\r\n"
        "Otters have:\r\n- wings\r\n\r\nWhat else?\r\n1. Otters eat _bread_."
    )
    claims = kb.check(text, premises=SOURCE)
    assert [(claim.text, claim.answer.verdict, text[claim.start : claim.end]) for claim in claims] == [
        ("Otters eat crabs", "true", "Otters** eat [crabs](crabs.html) [1]."),
        ("Otters have wings", "false", "wings"),
        ("Otters eat bread", "unknown", "Otters eat _bread_."),
    ]


def test_a_proof_by_wordnet_alone_cites_nothing(kb):
    cited, unsourced = kb.check("Otters eat crabs. A bee is an insect.", premises=SOURCE)
    assert unsourced.answer.verdict == "true"
    assert cited.answer.proofs[0].premises
    assert not unsourced.answer.proofs[0].premises


def test_strict_admits_no_default(kb):
    assert kb.check("Robins fly.", premises="Birds fly.")[0].answer.verdict == "true"
    assert kb.check("Robins fly.", premises="Birds fly.", strict=True)[0].answer.verdict == "unknown"


def test_a_question_is_no_claim(kb):
    assert kb.check("Do otters fly?") == []


def test_bad_texts_are_refused(kb):
    with pytest.raises(InvalidInput, match="empty"):
        kb.check(" \n")
    with pytest.raises(LimitExceeded, match="100,000"):
        kb.check("Otters swim. " * 10_000)
    with pytest.raises(LimitExceeded, match="5,000"):
        kb.check("otter " * 1_000)


def test_a_false_heading_or_table_fails_the_check(kb):
    text = "Otters eat crabs.\n\n## Otters have nine legs\n\n| Animal | Legs |\n|---|---|\n| Otters | 9 |"
    result = kb.check(text, premises="Otters eat crabs. Otters have four legs.", allow_learned=False)
    assert [claim.status for claim in result] == ["verified", "refuted", "refuted"]
    assert [span.text for claim in result for span in claim.unsupported_spans] == ["nine", "9"]
    assert (result.passed, result.supported_share) == (False, pytest.approx(1 / 3))


def test_the_example_answer(kb):
    examples = Path(__file__).parents[2] / "examples"
    text = (examples / "answer.md").read_text(encoding="utf-8")
    result = kb.check(text, premises=[examples / "handbook.md"])
    failed = [claim for claim in result if claim.status != "verified"]
    assert [claim.text[:16] for claim in failed] == ["Up to 10 unused ", "Larkfield pays f"]
    assert "10" in failed[0].unsupported_spans[0].text
    assert "membership" in failed[1].unsupported_spans[-1].text
    assert all(text[span.start : span.end] == span.text for c in failed for span in c.unsupported_spans)
