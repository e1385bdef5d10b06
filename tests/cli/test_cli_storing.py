"""load, add, sources, remove, stats, export, backup and reindex."""

import gzip
from pathlib import Path

import pytest

from cli.launching import load_interrupted


@pytest.fixture
def zoo(entails, monkeypatch):
    monkeypatch.setenv("ENTAILS_KB", "zoo.kb")
    Path("notes").mkdir()
    Path("notes/owls.txt").write_text("Owls hunt mice.\nDo owls sleep?\n")
    Path("notes/bees.md").write_text("# Bees\n\nBees make honey.\n")
    return entails("load", "notes")


def list_source_names(entails, *flags):
    return [Path(source["name"]).name for source in entails("sources", "--json", *flags).json]


def test_the_report_names_layouts_and_skips(zoo):
    assert (zoo.status, zoo.err) == (0, "")
    assert "from 2 sources" in zoo.out
    assert ["notes/owls.txt", "lines"] in [line.split()[:2] for line in zoo.out.splitlines()]
    assert "notes/owls.txt:2  " in zoo.out


def test_loading_again_changes_nothing(entails, zoo):
    assert entails("load", "notes").out == "2 sources unchanged since the last load.\n"


def test_a_bad_record_sets_the_status_and_the_rest_is_kept(entails):
    Path("facts.jsonl").write_text('{"text": "Owls hunt mice."}\n{oops\n{"text": "Bees make honey."}\n')
    status, _, err = entails("load", "facts.jsonl", "--kb", "kb")
    assert status == 3
    assert err.startswith("entails: facts.jsonl:2: ")
    assert entails("stats", "--kb", "kb", "--json").json["sentences"] == 2


def test_load_reads_standard_input_in_a_named_format(entails):
    table = "id;remark;note\n7;Owls hunt mice.;Bees make honey.\n"
    assert entails("load", "-", "--format", "csv", "--column", "note", "--kb", "kb", stdin=table).status == 0
    answer = entails("ask", "Bees make honey", "--kb", "kb", "--json").json
    assert answer["proofs"][0]["premises"][0]["source"] == "stdin"


def test_remove_takes_a_name_a_deleted_file_or_a_directory(entails, zoo):
    entails("add", "Moles dig tunnels.", "--source", "diary")
    Path("notes/owls.txt").unlink()
    assert entails("remove", "notes/owls.txt").out.startswith("Removed notes/owls.txt: ")
    assert list_source_names(entails) == ["bees.md", "diary"]
    assert [Path(source["name"]).name for source in entails("remove", "notes", "--json").json] == ["bees.md"]
    assert entails("remove", "diary").status == 0
    assert entails("sources").out.startswith("No sources.")


@pytest.mark.parametrize("wrong", ["note", ""])
def test_remove_takes_nothing_if_one_name_is_wrong(entails, zoo, wrong):
    assert entails("remove", "notes/owls.txt", wrong).status == 2
    assert list_source_names(entails) == ["bees.md", "owls.txt"]


def test_export_and_backup_keep_the_sources(entails, zoo):
    assert entails("export", "all.jsonl.gz").status == 0
    assert b"Bees make honey." in gzip.decompress(Path("all.jsonl.gz").read_bytes())
    assert entails("load", "all.jsonl.gz", "--kb", "again.kb").status == 0
    assert entails("backup", "copy.kb").status == 0
    assert (
        list_source_names(entails, "--kb", "again.kb")
        == list_source_names(entails, "--kb", "copy.kb")
        == ["bees.md", "owls.txt"]
    )


def test_reindex_keeps_what_is_proved(entails, zoo):
    assert entails("reindex").status == 0
    assert entails("ask", "Owls hunt rodents", "--expect", "true").status == 0
    assert ["sources", "2"] in [line.split() for line in entails("stats").out.splitlines()]


def test_a_report_names_what_it_replaced_and_deactivated(entails, zoo):
    Path("notes/owls.txt").unlink()
    Path("notes/bees.md").write_text("Bees make wax.\n")
    assert "Replaced: notes/bees.md" in entails("load", "notes", "--keep-missing").out
    assert entails("ask", "Owls hunt mice", "--expect", "true").status == 0
    assert entails("load", "notes").out.splitlines()[-1].endswith("keeps them): notes/owls.txt")
    assert entails("ask", "Owls hunt mice", "--expect", "unknown").status == 0
    assert "missing" in entails("sources").out


def test_standard_input_adds_unless_it_is_named(entails, zoo):
    for text in ("Moles dig.", "Ants march.", ""):
        entails("load", "-", stdin=text)
    assert entails("ask", "--expect", "true", stdin="Moles dig\nAnts march\n").status == 0
    assert "Replaced: stdin" in entails("load", "-", "--source", "stdin", stdin="Moles swim.").out
    assert entails("ask", "Moles dig", "--expect", "unknown").status == 0


def test_export_overwrites_only_with_force_and_a_write_failure_exits_with_4(entails, zoo):
    Path("all.jsonl").write_text("precious")
    outcome = entails("export", "all.jsonl")
    assert (outcome.status, "--force" in outcome.err, Path("all.jsonl").read_text()) == (2, True, "precious")
    assert entails("export", "all.jsonl", "--force").status == 0
    assert entails("export", "notes/owls.txt/all.jsonl").status == 4


def test_an_export_replaces_sources_only_with_replace(entails, zoo):
    entails("add", "Moles dig.")
    entails("export", "all.jsonl")
    entails("add", "Ants march.")
    assert entails("load", "all.jsonl").status == 3
    assert entails("ask", "Ants march", "--expect", "true").status == 0
    assert "added" in entails("load", "all.jsonl", "--replace", "--json").json["replaced"]


def test_a_record_is_added_filtered_and_removed_by_id(entails, zoo):
    entails("add", "Moles dig.", "--id", "m", "--metadata", "year=2026")
    assert entails("ask", "Moles dig", "--where", "year=2025", "--expect", "unknown").status == 0
    assert "id m" in entails("ask", "Moles dig", "--where", "year=2025", "--where", "year=2026").out
    assert "records with id: m" in entails("add", "Moles swim.", "--id", "m").out
    assert entails("remove", "added", "--id", "m").out.startswith("Removed record m of added")


def test_an_interrupted_load_is_shown_beside_an_answer(entails, zoo):
    load_interrupted("zoo.kb", Path("pumps.txt"))
    assert "incomplete" in entails("sources").out
    assert "not fully loaded" in entails("ask", "Owls hunt mice").err
    assert entails("ask", "Rex barks", "-p", "Rex barks.", "--premises-only").err == ""
    entails("load", "pumps.txt")
    assert entails("ask", "Owls hunt mice").err == ""
