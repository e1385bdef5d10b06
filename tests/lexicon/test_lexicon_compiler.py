"""A whole compilation takes most of a minute, so CI runs it apart, with --check."""

import numpy as np
from click.testing import CliRunner

from entails.lexicon import arrays
from entails.lexicon.compiler.__main__ import list_changed_arrays, main


def test_rows_survive_a_file(tmp_path):
    rows = [(1, 70_000), (), (3,)]
    arrays.save_arrays("sample", arrays.pack_rows("links", rows), tmp_path)
    stored = arrays.RaggedArray(arrays.load_arrays("sample", tmp_path), "links")
    assert [stored[row] for row in range(3)] == rows
    assert [path.name for path in tmp_path.iterdir()] == ["sample.npz"]


def test_the_check_sees_changed_missing_and_extra_arrays():
    made = {"same": np.arange(3), "changed": np.arange(3), "new": np.arange(1)}
    stored = {"same": np.arange(3), "changed": np.array([0, 1, 3]), "old": np.arange(1)}
    assert list_changed_arrays(made, stored) == ["changed", "new", "old"]
    assert list_changed_arrays(made, made) == []


def test_a_directory_without_wordnet_is_refused_in_one_line(tmp_path):
    result = CliRunner().invoke(main, [str(tmp_path)])
    assert result.exit_code == 1
    assert result.output.count("\n") == 1
    assert "index.sense" in result.output


def test_the_licence_ships_with_the_data():
    assert "Princeton University" in (arrays.DATA_DIRECTORY / "LICENSE").read_text()
