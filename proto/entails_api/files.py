"""The supported file formats, and the expansion of directories and glob patterns into files."""

import glob
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from entails_api.errors import NotFound
from entails_api.interface import Paths

FORMATS = {
    ".txt": "text",
    ".text": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
    ".pdf": "pdf",
    ".docx": "docx",
    ".xlsx": "xlsx",
    ".rst": "rst",
}
"""The format of a file, by its suffix. The engine reads a format with the module of that name."""
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
LAYOUTS = ("lines", "paragraphs")


class UnreadFile(NamedTuple):
    """A file or subdirectory that the load of its directory does not read."""

    path: Path
    reason: str


class FileScan(NamedTuple):
    files: list[Path]
    unread: list[UnreadFile]


def get_format_suffix(name: str) -> str:
    """Return the suffix that determines the format of `name`: ".csv" for "Facts.CSV.gz"."""
    path = Path(name.lower())
    return Path(path.stem).suffix if path.suffix in COMPRESSIONS else path.suffix


def scan_paths(paths: Paths) -> FileScan:
    """Return the absolute path of each file to read, once, and the directory entries that are not read.

    Files are in the order of `paths`, and sorted by name within a directory or pattern. A directory
    contributes its files of known formats at any depth, except hidden files and linked directories.
    """
    names = [paths] if isinstance(paths, str | os.PathLike) else paths
    entries = [entry for name in names for entry in _scan_pattern(os.fspath(name))]
    files = dict.fromkeys(entry.resolve() for entry in entries if isinstance(entry, Path))
    unread = (entry for entry in entries if isinstance(entry, UnreadFile) and entry.path not in files)
    return FileScan(list(files), list(dict.fromkeys(unread)))


def expand_paths(paths: Paths) -> list[Path]:
    """Return the files of `scan_paths(paths)`."""
    return scan_paths(paths).files


def _scan_pattern(name: str) -> list[Path | UnreadFile]:
    name = os.path.expanduser(name)  # noqa: PTH111 (Path would turn "" into ".")
    matches = [name] if os.path.exists(name) else sorted(glob.glob(name, recursive=True))  # noqa: PTH110, PTH207
    if not matches:
        raise NotFound(f"no file or directory matches {name!r}")
    entries: list[Path | UnreadFile] = []
    for path in map(Path, matches):
        entries += _walk_directory(path.resolve()) if path.is_dir() else [path]
    if not any(isinstance(entry, Path) for entry in entries):
        raise NotFound(f"{name!r} contains no file of a known format ({' '.join(FORMATS)})")
    return entries


def _walk_directory(directory: Path) -> Iterator[Path | UnreadFile]:
    try:
        children = sorted(directory.iterdir(), key=lambda path: (path.is_dir(), path.name))
    except OSError as error:
        raise NotFound(f"cannot list {error.filename!r}: {error.strerror}") from None
    for path in children:
        if reason := _get_unread_reason(path):
            yield UnreadFile(path, reason)
        elif path.is_dir():
            yield from _walk_directory(path)
        else:
            yield path


def _get_unread_reason(path: Path) -> str:
    """Return why the load of its directory does not read `path`, or ""."""
    # "~$" marks the lock file that Word and Excel keep beside an open document.
    if path.name.startswith((".", "~$")):
        return "a hidden file or directory"
    if path.is_dir():
        return "a symbolic link to a directory; load it by its own path" if path.is_symlink() else ""
    return "" if get_format_suffix(path.name) in FORMATS else "not a file of a supported format"
