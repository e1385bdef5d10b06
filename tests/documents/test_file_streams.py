import bz2
import gzip
import lzma
import os
import random
import tracemalloc
from compression import zstd

import pytest

from entails.documents import limits, read_file
from entails_api.errors import InvalidInput, LimitExceeded, NotFound
from entails_api.files import expand_paths


@pytest.mark.parametrize(("suffix", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)])
def test_compression_changes_nothing(read, suffix, codec):
    data = b"id,text\n1,Bees buzz.\n"
    assert read(f"a.csv.{suffix}", codec.compress(data)) == read("a.csv", data)
    with pytest.raises(InvalidInput, match=r"cannot read a\.csv"):
        read(f"a.csv.{suffix}", codec.compress(data)[:-6])


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "json", "jsonl", "csv", "pdf", "docx", "parquet"])
def test_noise_is_refused_in_one_line(read, suffix):
    with pytest.raises(InvalidInput, match=rf"\Acannot read a\.{suffix}.*\Z"):
        read(f"a.{suffix}", random.Random(0).randbytes(5000))


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "json", "jsonl", "csv"])
def test_an_empty_file_is_reported_but_is_no_error(read, suffix):
    assert [(skip.reason, skip.error) for skip in read(f"a.{suffix}", "").skipped] == [
        ("the file holds no text", False)
    ]


def test_a_pipe_is_read_and_left_open():
    outlet, inlet = os.pipe()
    os.write(inlet, gzip.compress(b"# Bees\nThey buzz."))
    os.close(inlet)
    with os.fdopen(outlet, "rb") as stream:
        [document] = read_file(stream, format="md")
        assert (document.title, stream.closed) == ("Bees", False)


def test_progress_counts_the_bytes_as_stored(tmp_path):
    (path := tmp_path / "a.txt").write_text("Bees buzz in the old hive all day.\n" * 8000)
    reader = read_file(path)
    seen = [reader.bytes_read for _ in reader]
    assert seen[0] < seen[-1] == reader.size == path.stat().st_size


def test_a_50_mb_line_is_skipped_in_little_memory(tmp_path):
    (path := tmp_path / "a.txt").write_text("word " * 10_000_000 + "\nBees buzz.")
    tracemalloc.start()
    skipped, document = read_file(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (skipped.line, skipped.error, skipped.reason) == (1, True, limits.SENTENCE_TOO_LONG)
    assert [sentence[:2] for sentence in document.sentences] == [("Bees buzz.", 2)]
    assert peak < 10_000_000


@pytest.mark.parametrize(
    ("name", "before", "after"), [("a.jsonl", '"', '"\n"Bees buzz."'), ("a.csv", "text\n", "\nBees buzz.")]
)
def test_a_record_past_the_limit_is_skipped(read, name, before, after):
    contents = read(name, before + "x" * (limits.MAX_RECORD_CHARACTERS + 1) + after)
    assert (contents.texts, [skip.reason for skip in contents.skipped]) == (
        ["Bees buzz."],
        [limits.RECORD_TOO_LONG],
    )


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.json"])
def test_a_block_past_the_limit_is_refused(read, name):
    with pytest.raises(LimitExceeded, match="16,000,000"):
        read(name, '["' + "word " * 3_500_000)


@pytest.mark.parametrize(
    ("name", "piece", "cause"),
    [
        ("a.json", "[", "nests deeper"),
        ("a.html", "<div>", "nest deeper"),
        ("a.md", "> ", "nest deeper"),
        ("a.csv", 'text","b\n', "do not pair"),
    ],
)
def test_what_never_closes_is_refused(read, name, piece, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(name, "text\n" * (name == "a.csv") + piece * 300_000)


def test_a_decompression_bomb_is_refused(read):
    with pytest.raises(LimitExceeded, match="200 times"):
        read("a.txt.gz", gzip.compress(b"a" * 40_000_000))


def test_files_directories_and_patterns(tmp_path):
    for name in ["b.txt", "a[1].md", "deep/c.CSV.gz", "photo.png", ".git/d.txt", "~$e.docx"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    def list_names(*paths):
        return [file.name for file in expand_paths([tmp_path / path for path in paths])]

    assert list_names("") == ["a[1].md", "b.txt", "c.CSV.gz"]
    assert list_names("**/*.gz", "a[1].md", "photo.png", "deep") == ["c.CSV.gz", "a[1].md", "photo.png"]
    for missing in (tmp_path / "*.pdf", ""):
        with pytest.raises(NotFound, match="no file or directory"):
            expand_paths(missing)
    with pytest.raises(NotFound):
        list(read_file(tmp_path / "gone.txt"))
