"""ask, check, find, choose, conflicts, split, analyze and eval."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

from cli.launching import CORPUS

CAT = ("--premise", "The cat ate a mouse.")


def test_a_premise_needs_no_knowledge_base_and_leaves_none(entails):
    status, out, err = entails("ask", "A feline ate a rodent", *CAT)
    assert (status, err) == (0, "")
    assert out.split()[:2] == ["true", "A"]
    assert "feline → cat" in out
    assert "∎ “The cat ate a mouse.”" in out
    assert not list(Path().iterdir())


def test_a_file_of_premises_is_cited_by_line_and_heading(entails, example_kb):
    Path("zoo.md").write_text("# Zoo\n\n## Rules\n\nVisitors must not:\n\n- run\n- feed the lions\n")
    for target in ((), ("--kb", example_kb)):
        out = entails("ask", "Visitors must not feed the lions", "--from", "zoo.md", *target).out
        assert out.startswith("true")
        assert "“Visitors must not: feed the lions”" in out
        assert "zoo.md:8  Zoo › Rules" in out


def test_json_has_the_fields_of_the_result_types(entails, example_kb):
    answer = entails("ask", "Penguins fly", "--kb", example_kb, "--json").json
    assert (answer["verdict"], answer["stop_reason"]) == ("false", "proved")
    premise = answer["proofs"][0]["premises"][0]
    assert (premise["source"], premise["line"]) == (str(CORPUS / "animals.txt"), 5)


def test_an_unknown_shows_what_came_nearest(entails):
    out = entails("ask", "The cat ate a pineapple", *CAT).out
    assert out.startswith("unknown")
    assert "“The cat ate a mouse.”" in out
    assert "pineapple" in out.partition("not matched:")[2]


@pytest.mark.parametrize(
    ("expected", "status"), [((), 0), (("false",), 0), (("true",), 1), (("true", "false"), 0)]
)
def test_only_expect_turns_a_verdict_into_a_status(entails, example_kb, expected, status):
    flags = [word for verdict in expected for word in ("--expect", verdict)]
    outcome = entails("ask", "Penguins fly", "--kb", example_kb, *flags)
    assert outcome.status == status
    assert outcome.err == ("entails: expected true, got false: Penguins fly\n" if status else "")


def test_strict_and_source_narrow_what_is_proved(entails, example_kb):
    def get_verdict(*flags):
        return entails("ask", "Sparrows fly", "--kb", example_kb, "--json", *flags).json["verdict"]

    assert (
        get_verdict()
        == get_verdict("--source", CORPUS / "animals.txt")
        == get_verdict("--source", CORPUS)
        == "true"
    )
    assert get_verdict("--strict") == get_verdict("--source", CORPUS / "otters.md") == "unknown"


def test_claims_from_standard_input_get_a_line_each(entails, example_kb):
    saved_on_windows = "\ufeffBirds fly\r\n\r\nPenguins fly\r\nBees play chess"
    out = entails("ask", "--kb", example_kb, stdin=saved_on_windows).out
    assert out.splitlines() == ["true      Birds fly", "false     Penguins fly", "unknown   Bees play chess"]


def test_one_bad_claim_does_not_stop_the_rest(entails, example_kb):
    outcome = entails(
        "ask", "-", "--kb", example_kb, "--json", stdin=f"Birds fly\n{'x' * 9000}\nPenguins fly\n"
    )
    assert [record.get("verdict") for record in outcome.records] == ["true", None, "false"]
    assert outcome.records[1]["error"].startswith("line 2: ")
    assert outcome.status == 2


def test_a_bad_option_is_reported_once_for_many_claims(entails):
    status, out, err = entails("ask", *CAT, "--budget", 0, stdin="Cats eat\nMice eat\n")
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_check_takes_text_a_file_or_standard_input(entails, example_kb):
    text = "Otters eat crustaceans and have wings."
    Path("draft.txt").write_text(text)
    for arguments in ((text,), ("draft.txt",), ("-",), ()):
        claims = entails("check", *arguments, "--kb", example_kb, "--json", stdin=text).json
        assert [claim["answer"]["verdict"] for claim in claims] == ["true", "false"]


def test_check_reads_the_prose_of_other_formats(entails, example_kb):
    Path("draft.html").write_text("<script>Birds fly.</script><p>Penguins <b>fly</b>.</p>")
    (claim,) = entails("check", "draft.html", "--kb", example_kb, "--json").json
    assert claim["answer"]["verdict"] == "false"


def test_check_reads_the_headings_and_tables_of_other_formats(entails):
    table = "<table><tr><th>Plan</th><th>Fee</th></tr><tr><td>Basic</td><td>12 dollars</td></tr></table>"
    Path("draft.html").write_text(f"<h1>Fees</h1><h2>Rex does not bark</h2><p>Rex barks.</p>{table}")
    claims = entails("check", "draft.html", "-p", "Rex barks.", "--no-learned", "--json").json
    assert [claim["status"] for claim in claims] == ["refuted", "verified", "unsupported"]
    assert "Basic" in claims[-1]["text"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_check_decodes_what_load_decodes(entails, encoding):
    text = "The café opens at noon.\r\n\r\nRex barks."
    claims = entails("check", "-p", text, "--json", stdin=text.encode(encoding)).json
    assert [text[claim["start"] : claim["end"]].rstrip(".") for claim in claims] == [
        "The café opens at noon",
        "Rex barks",
    ]


def test_check_can_fail_a_pipeline(entails, example_kb):
    def get_status(text):
        return entails("check", text, "--kb", example_kb, "--expect", "true", "--expect", "unknown").status

    assert get_status("Birds fly. Bees play chess.") == 0
    assert get_status("Birds fly. Penguins fly.") == 1
    assert get_status("Do penguins fly?") == 1


def test_check_accounts_for_every_part_and_fails_on_an_unverified_one(entails):
    text = "# Rex does not bark\n\nRex barks. Rex barks at night. Any questions?"
    status, out, _ = entails("check", "-", "-p", "Rex barks.", "--expect", "true", "--no-learned", stdin=text)
    assert status == 1
    assert out.splitlines()[0].split(None, 1) == ["false", "Rex does not bark"]
    assert "night" in out.partition("unsupported:")[2].splitlines()[0]
    assert "no claim  Any questions?  (question)" in out
    assert out.endswith("3 claims: 1 verified, 1 refuted, 1 unsupported; 33% supported\n")
    details = entails("check", "-", "-p", "Rex barks.", "--details", stdin=text).json
    assert (details["summary"]["passed"], len(details["claims"]), len(details["non_claims"])) == (False, 3, 1)


def test_a_citation_says_whether_it_is_stored_or_a_passage(entails, example_kb):
    arguments = ("check", "Birds fly. Rex barks.", "-p", "Rex barks.", "--kb", example_kb)
    assert re.findall(r"\((stored|passage)\)", entails(*arguments).out) == ["stored", "passage"]
    assert "(stored)" not in entails(*arguments, "--premises-only").out


def test_a_table_cell_is_cited_with_its_row_and_column(entails):
    Path("fees.md").write_text("| Plan | Fee |\n| --- | --- |\n| Basic | 12 dollars |\n")
    assert "“Basic, Fee: 12 dollars”" in entails("ask", "The fee of Basic is 12 dollars", "-f", "fees.md").out


def test_check_colours_the_document(entails, example_kb, in_colour):
    document = entails("check", "Birds fly. Penguins fly.", "--kb", example_kb).out.splitlines()[0]
    assert "\x1b[32mBirds fly" in document
    assert "\x1b[31mPenguins fly" in document


def test_changed_words_are_marked(entails, in_colour):
    assert "\x1b[1;4mmouse\x1b[0m" in entails("ask", "The cat ate a rodent", *CAT).out


def test_find_pages_its_matches(entails, example_kb):
    question = ("find", "Which birds do not fly?", "--kb", example_kb)
    found = [match["text"] for match in entails(*question, "--json").json]
    assert sorted(map(str.lower, found)) == ["ostriches", "penguins"]
    out = entails(*question, "--limit", 1, "--offset", 1).out
    assert out.startswith(f" 2. {found[1]}")
    assert "--offset 2" in out


def test_choose_puts_the_best_option_first(entails, example_kb):
    out = entails("choose", "What do bees make?", "milk", "honey", "--kb", example_kb).out
    assert out.splitlines()[1].split()[:3] == ["→", "2", "honey"]
    assert "“Bees make honey.”" in out


def test_conflicts_cites_both_sides(entails, example_kb):
    status, out, _ = entails("conflicts", "--kb", example_kb, "--expect", "none", "--proofs")
    assert status == 1
    assert "costs 12 dollars" in out
    assert "visitor-leaflet.txt:4" in out
    otters = entails("conflicts", "--kb", example_kb, "--expect", "none", "--source", CORPUS / "otters.md")
    assert otters[:2] == (0, "No conflicts.\n")


def test_split_in_each_format(entails):
    text = "Owls hunt mice. Bees make honey."
    assert [clause["triple"][2] for clause in entails("split", text, "--json").json] == ["mice", "honey"]
    assert entails("split", text, "--format", "jsonl").records == entails("split", text, "--json").json
    rows = csv.DictReader(io.StringIO(entails("split", text, "--format", "tsv").out), dialect="excel-tab")
    assert [row["subject"] for row in rows] == ["Owls", "Bees"]
    assert "hunt" in entails("split", text).out.splitlines()[2]


def test_analyze_shows_polarity_and_sense(entails):
    row = entails("analyze", "No cats bark").out.splitlines()[2]
    assert row.split() == ["cats", "↓", "down", "cat", "NNS", "cat%1:05:00::", "no↓"]


def test_eval_scores_a_suite_and_shows_its_miss(entails):
    cases = [("A feline ate a rodent", "true"), ("A dog ate a mouse", "unknown"), ("The cat ate", "false")]
    lines = [json.dumps({"premises": [CAT[1]], "claim": claim, "label": label}) for claim, label in cases]
    Path("suite.jsonl").write_text("\n".join(lines))
    status, out, err = entails(
        "eval", "suite.jsonl", "--min-accuracy", 90, "--predictions", "all.jsonl", "--report", "report.html"
    )
    assert out.splitlines()[3].split()[:2] == ["accuracy", "66.7"]
    assert "expected false, got true" in out
    assert (status, err.count("below 90")) == (1, 1)
    assert len(Path("all.jsonl").read_text().splitlines()) == 3
    assert "The cat ate" in Path("report.html").read_text()
    assert entails("eval", "suite.jsonl", "--json").json["figures"]["accuracy"]["hits"] == 2


def test_eval_scores_triples_by_benchie(entails):
    Path("gold.txt").write_text(
        "sent_id:1\tOwls hunt mice .\n1--> Cluster 1:\nOwls --> hunt --> mice\n"
        "1--> Cluster 2:\nmice --> fear --> Owls\n"
    )
    assert entails("eval", "gold.txt").out.splitlines()[1] == "precision 100.0, recall 50.0, F1 66.7"


def test_train_writes_a_model_that_ask_takes(entails):
    cases = [
        {"premises": [f"The {animal} ate a {food}."], "claim": claim, "label": label}
        for animal in ("cat", "dog", "fox", "wolf", "bear")
        for food in ("mouse", "rat", "hamster")
        for claim, label in ((f"The {animal} ate a rodent", "true"), (f"The {animal} ate a fish", "unknown"))
    ]
    Path("suite.jsonl").write_text("\n".join(map(json.dumps, cases)))
    assert entails("train", "suite.jsonl", "-o", "gone/model.json").status == 2
    status, out, _ = entails("train", "suite.jsonl", "-o", "model.json", "--rounds", 1, "--workers", 1)
    assert status == 0
    assert out.splitlines()[1].split() == ["before", "after"]
    assert (
        entails("ask", "The cat ate a rodent", *CAT, "--model", "model.json", "--expect", "true").status == 0
    )
