"""Each published format, in a small sample written for the test."""

import json

import pytest

from entails.tasks.evaluate import Case, Question, read_suite
from entails_api.errors import InvalidInput, NotFound


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_suite(path)

    return read


def format_json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_own_json_lines(read):
    record = {
        "premises": ["Rex barks.", "Rex is a dog."],
        "claim": "A dog barks.",
        "label": "true",
        "tag": "a",
    }
    suite = read(
        "pets.jsonl",
        format_json_lines(record) + "\n" + format_json_lines({"claim": "Cats fly.", "label": False}),
    )
    assert suite.name == "pets"
    assert suite.cases == (
        Case(("Rex barks.", "Rex is a dog."), "A dog barks.", "true", "a", 1),
        Case((), "Cats fly.", "false", "", 3),
    )


def test_snli_skips_pairs_without_a_gold_label(read):
    pair = {"sentence1": "A man runs.", "sentence2": "A man sits.", "genre": "fiction"}
    suite = read(
        "snli.jsonl", format_json_lines(pair | {"gold_label": "-"}, pair | {"gold_label": "contradiction"})
    )
    assert suite.cases == (Case(("A man runs.",), "A man sits.", "false", "fiction", 2),)
    assert suite.skipped == 1


def test_mnli_table_keeps_unpaired_quotation_marks(read):
    rows = 'gold_label\tsentence1\tsentence2\nneutral\t"Go, he said.\tHe left."\nentailment\tA b.\tC d.\n'
    first, second = read("mnli.txt", rows).cases
    assert (first.premises, first.claim, first.label) == (('"Go, he said.',), 'He left."', "unknown")
    assert second.label == "true"


def test_sick(read):
    header = "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n"
    [case] = read("SICK.txt", header + "4\tA boy sings\tNo boy sings\t3.6\tCONTRADICTION\n").cases
    assert case == Case(("A boy sings",), "No boy sings", "false", "", 2)


def test_fracas(read):
    suite = read(
        "fracas.xml",
        """<?xml version="1.0" encoding="UTF-8"?>
        <fracas-problems><comment class="section"> 5 ADJECTIVES </comment>
        <problem fracas_answer="undef"><p>Few sing.</p><h>Some sing.</h></problem>
        <problem fracas_answer="no"><p>
            Ada &amp; Bo sing.</p><p>Bo is tall.</p><q>Is Bo silent?</q><h>Bo does not sing.</h></problem>
        </fracas-problems>""",
    )
    assert suite.cases == (
        Case(("Ada & Bo sing.", "Bo is tall."), "Bo does not sing.", "false", "section 5", 4),
    )
    assert suite.skipped == 1


def test_examples(read):
    text = "%strict = true\n## pets\n# id=1\nRex barks.\nTRUE: Rex barks.\nUNK: Rex bites.\n"
    text += "\nFALSE: Cats are dogs.\n"
    assert read("a.examples", text).cases == (
        Case(("Rex barks.",), "Rex barks.", "true", "pets", 5),
        Case(("Rex barks.",), "Rex bites.", "unknown", "pets", 6),
        Case((), "Cats are dogs.", "false", "pets", 8),
    )


CHOICES = [{"label": "1", "text": "mice"}, {"label": "2", "text": "hay, oats"}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "ai2.jsonl",
            format_json_lines({"question": {"stem": "Horses eat", "choices": CHOICES}, "answerKey": "2"}),
        ),
        (
            "hub.json",
            '[{"question_stem": "Horses eat", "answerKey": "B",'
            ' "choices": {"text": ["mice", "hay, oats"], "label": ["A", "B"]}}]',
        ),
        (
            "own.jsonl",
            format_json_lines(
                {"question": "Horses eat", "options": ["mice", "hay, oats"], "answer": "hay, oats"}
            ),
        ),
        ("arc.csv", 'AnswerKey,question\nB,"Horses eat (A) mice (B) hay, oats"\n'),
        ("obqa.tsv", "Question Stem\tChoices\tAnswer Key\nHorses eat\t(A) mice (B) hay, oats\tB\n"),
        (
            "sheet.csv",
            "\ufeffQuiz 1\r\n\r\nQuestion;A;B;C;Answer\r\nHorses\u00a0eat;mice;hay, oats;;b\r\n;;;;\r\n",
        ),
    ],
)
def test_questions(read, name, content):
    [question] = read(name, content).questions
    assert question == Question("Horses eat", ("mice", "hay, oats"), 1, line=question.line)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"claim": "A.", "label": "true"}\n{"claim"', "line 2 is not JSON"),
        ("a.jsonl", '{"claim": "A.", "label": 0}', "line 1: the label '0' is none of"),
        ("a.jsonl", '{"label": "true"}', "the claim is missing"),
        ("a.jsonl", "7", "a record is an object"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        (
            "a.jsonl",
            '{"question": "Q", "options": ["a", "b"], "answer": "C"}',
            "the answer 'C' is none of A, B",
        ),
        ("a.csv", "claim,label\nCats, dogs bark.,true\n", "line 2 has more cells"),
        ("a.csv", "one,two\n1,2\n", "no header"),
        ("a.csv", "claim,label\nCaf\xe9,true\n".encode("cp1252"), "not UTF-8"),
        ("a.xml", "<problem>", "no element found"),
        ("a.examples", "", "no labelled claim"),
        ("a.pdf", "", "ends in one of"),
    ],
)
def test_a_bad_suite_names_the_cause(read, name, content, message):
    with pytest.raises(InvalidInput, match=message):
        read(name, content)


def test_a_missing_suite(tmp_path):
    with pytest.raises(NotFound):
        read_suite(tmp_path / "none.jsonl")


THEORY = "Rex is a dog. Dogs are not red."
EXAMPLE = {"question": THEORY, "query": "True or false: Rex is red.", "answer": "False"}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(
            [
                {
                    "context": THEORY,
                    "question": "Is the following statement true or false? Rex is red.",
                    "options": ["A) True", "B) False"],
                    "answer": "B",
                }
            ]
        ),
        format_json_lines(
            {
                "context": THEORY,
                "question": "Based on the above information, is the following statement true, false, or "
                "unknown? Rex is red.",
                "options": ["A) True", "B) False", "C) Unknown"],
                "answer": "B",
            }
        ),
        format_json_lines(
            {"theory": THEORY, "questions": {"Q1": {"question": "Rex is red.", "answer": False}}}
        ),
        format_json_lines({"theory": THEORY, "question": "Rex is red.", "answer": "False"}),
        json.dumps({"example1": {"in_context_example0": {}, "test_example": EXAMPLE}}, indent=1),
    ],
    ids=["ProntoQA with options", "ProofWriter with options", "ProofWriter", "ProofWriter, flat", "ProntoQA"],
)
def test_a_true_or_false_question_with_a_context_is_a_case(read, content):
    assert read("a.json", content).cases == (
        Case(("Rex is a dog.", "Dogs are not red."), "Rex is red.", "false", "", 1),
    )


def test_a_multiple_choice_question_keeps_its_context(read):
    record = {"context": THEORY, "question": "What is Rex?", "options": ["a cat", "a dog"], "answer": "B"}
    [question] = read("a.jsonl", format_json_lines(record)).questions
    assert question.stem == f"{THEORY} What is Rex?"
