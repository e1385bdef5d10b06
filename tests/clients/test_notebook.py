"""An answer shows its proof in a notebook, and users' text stays text there."""

from dataclasses import replace

from entails_api.results import Answer, Basis, Evidence, Premise, Proof, Step, StopReason, Verdict


def build_answer(text):
    premise = Premise(text, text, 7, unit=text, headings=(text,), lead_in=text, row=text, column=text)
    inner = Proof(text, Verdict.TRUE, Basis.LOGIC, 0, (), ())
    step = Step(f"All {text} purr", text, text, before=text, after=text, proofs=(inner,))
    proof = Proof(text, Verdict.TRUE, Basis.DEFAULT, 1, (step,), (premise,))
    return Answer(text, Verdict.TRUE, 0.9, 0.9, (proof,), (Evidence(premise, 1),), StopReason.PROVED)


def test_the_proof_is_shown_with_its_changed_words_and_its_location():
    page = build_answer("cats")._repr_html_()
    assert "All <mark>cats</mark> purr" in page
    assert "cats 7" in page
    assert "By WordNet alone" in page
    assert "nearest" not in page


def test_an_unknown_shows_its_evidence():
    page = replace(build_answer("cats"), verdict=Verdict.UNKNOWN, proofs=())._repr_html_()
    assert "nearest sentences" in page
    assert "cats 7" in page


def test_markup_in_any_field_is_escaped():
    proved = build_answer("<img src=x>")
    unknown = replace(proved, proofs=(), unsupported=(proved.claim,), error=proved.claim)
    for shown in (proved, unknown, replace(unknown, candidates=proved.proofs[0].premises)):
        assert "<img" not in shown._repr_html_()
        assert "&lt;img src=x&gt;" in shown._repr_html_()
