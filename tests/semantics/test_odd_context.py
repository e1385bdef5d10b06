"""The reader accepts any combination of texts and labels."""

import random

from entails.documents import Document, Sentence
from entails.semantics.reader import read_claims, read_documents

TEXTS = [
    "", " ", ".", ":", "?", "—", "()", "(x)", "✓", "Yes", "No, never.", "5", "$", "½", "-", "A", "1.",
    "3.1 ", "日本",
    "Not OK", "Do", "Please", "please é", "do not", "If", "For", "for ()", "Interns", "The following", "Plan",
    "Weight (kg)", "Can I?", "Note: ", "You get it.", "We are Acme.", "Sharing", "Staff must not:", "To go:",
    "Acme Staff Policy", "The", "'s Policy", "The Policy", "Definition", "Required", "Founded", "_",
]  # fmt: skip


def test_each_sentence_gets_an_analysis():
    generator = random.Random(0)

    def choose_label():
        return generator.choice(TEXTS) if generator.random() < 0.5 else ""

    def build_sentence():
        headings = tuple(choose_label() for _ in range(generator.randrange(3)))
        text = generator.choice(TEXTS[2:])
        return Sentence(text, 1, "line", headings, choose_label(), choose_label(), choose_label())

    documents = [Document([build_sentence() for _ in range(4)], choose_label()) for _ in range(50)]
    for document, analyses in zip(documents, read_documents(documents), strict=True):
        assert [analysis.text for analysis in analyses] == [sentence.text for sentence in document.sentences]
        assert all(bool(analysis.facts) != bool(analysis.skipped) for analysis in analyses)


def test_a_claim_keeps_its_text():
    assert [analysis.text for analysis in read_claims(TEXTS)] == TEXTS
