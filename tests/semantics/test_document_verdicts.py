"""Verdicts about Markdown documents. A line of "===" separates the model-labelled cases of the file."""

import re
from pathlib import Path

import pytest

from entails import KnowledgeBase

CASE = re.compile(r"^(TRUE|FALSE|UNK|NOT): (.+)\n", re.MULTILINE)
VERDICTS = {"TRUE": ("true",), "FALSE": ("false",), "UNK": ("unknown",), "NOT": ("false", "unknown")}
BLOCKS = (Path(__file__).parent / "documents.cases").read_text(encoding="utf-8").split("===\n")


@pytest.mark.parametrize("block", BLOCKS, ids=[CASE.findall(block)[0][1] for block in BLOCKS])
def test_document_verdicts(tmp_path, block):
    path = tmp_path / "document.md"
    path.write_text(CASE.sub("", block), encoding="utf-8")
    expected = [(claim, VERDICTS[label]) for label, claim in CASE.findall(block)]
    with KnowledgeBase() as kb:
        kb.load(path)
        answers = kb.ask_many([claim for claim, _ in expected], allow_learned=False)
    pairs = zip(answers, expected, strict=True)
    assert [
        (claim, answer.verdict) for answer, (claim, verdicts) in pairs if answer.verdict not in verdicts
    ] == []


def test_a_proof_cites_the_definition_of_we():
    with KnowledgeBase() as kb:
        kb.add(["We are Acme. The office is small. We do not sell customer data."])
        answer = kb.ask("Acme sells customer data.", allow_learned=False)
    assert (answer.verdict, answer.proofs[0].basis) == ("false", "default")
    assert {premise.text for premise in answer.proofs[0].premises} == {
        "We are Acme.",
        "We do not sell customer data.",
    }


def test_a_directive_is_no_proof_by_logic():
    with KnowledgeBase() as kb:
        kb.add(["Do not share secret passwords."])
        assert kb.ask("You may share secret passwords.", allow_learned=False).verdict == "false"
        assert kb.ask("You may share secret passwords.", strict=True).verdict == "unknown"
