"""Resolve the paths of a load to input files, and find the sources whose file is missing."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from entails_api.errors import InvalidInput, NotFound
from entails_api.files import scan_paths
from entails_api.interface import NamedFile, Paths
from entails_api.results import Skipped, Source

STANDARD_INPUT = "stdin"


class InputFile(NamedTuple):
    name: str
    path: Path | None
    """None for standard input."""
    directory: str = ""
    """The directory argument in which the file was found."""

    def get_size(self) -> int:
        try:
            return self.path.stat().st_size if self.path else 0
        except OSError:  # Reported when the file is opened.
            return 0


@dataclass(slots=True)
class Inputs:
    files: list[InputFile] = field(default_factory=list)
    unread: list[Skipped] = field(default_factory=list)
    """The entries of a directory that no reader supports."""
    locations: list[Path] = field(default_factory=list)
    """The local directories and glob patterns among the arguments, as absolute paths."""

    def covers_path(self, name: str) -> bool:
        return any(_is_within(name, location) for location in self.locations)

    def find_missing(self, sources: Iterable[Source]) -> Iterator[Source]:
        """Yield the sources that came from one of `locations` and whose file is no longer there."""
        listed = {file.name for file in self.files}
        directories = {escape_surrogates(str(location)) for location in self.locations}
        for source in sources:
            if source.name in listed or not (source.layout or source.status == "incomplete"):
                continue
            if self.covers_path(source.name):
                if _is_absent(source.name):
                    yield source
            elif source.directory in directories:  # The symbolic link to the file was removed.
                yield source

    def find_within(self, sources: Iterable[Source]) -> Iterator[Source]:
        """Yield the sources that came from a directory or pattern of this load, including uploaded ones."""
        directories = {file.directory for file in self.files if file.directory}
        locations = {*self.locations, *map(Path, directories)}
        for source in sources:
            if source.directory in directories or any(_is_within(source.name, path) for path in locations):
                yield source


def escape_surrogates(name: str) -> str:
    """Return `name` as valid Unicode, which a file name need not be."""
    return name.encode(errors="backslashreplace").decode()


def list_inputs(paths: Paths, sources: Sequence[Source] = ()) -> Inputs:
    """List the files of `paths`. A directory or pattern may have none if one of `sources` came from it."""
    inputs = Inputs()
    for path in [paths] if isinstance(paths, str) or not isinstance(paths, Iterable) else paths:
        if isinstance(path, NamedFile):
            inputs.files.append(InputFile(path.name, Path(path.path), path.directory))
        elif path == "-":
            inputs.files.append(InputFile(STANDARD_INPUT, None))
        elif not isinstance(path, str | os.PathLike):
            raise InvalidInput(f"expected the path of a file or directory, not {type(path).__name__}")
        elif os.path.exists(path) and Path(path).is_fifo():  # noqa: PTH110 (which never raises)
            # The shell's `<(command)` is a link to an unnamed pipe, whose path differs between runs.
            pipe = Path(path).absolute()
            inputs.files.append(
                InputFile(STANDARD_INPUT if pipe.parts[1] in ("dev", "proc") else str(pipe), pipe)
            )
        else:
            _scan_path(os.fspath(path), inputs, sources)
    files = (
        InputFile(escape_surrogates(name), path, escape_surrogates(directory))
        for name, path, directory in inputs.files
    )
    inputs.files = list({(f.name, f.path if f.name == STANDARD_INPUT else None): f for f in files}.values())
    return inputs


def _scan_path(name: str, inputs: Inputs, sources: Sequence[Source]) -> None:
    if not name or "\0" in name:
        raise NotFound(f"no file or directory matches {name!r}")
    location = Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111 (which never raises)
    is_directory = os.path.isdir(location)  # noqa: PTH112
    is_pattern = not os.path.exists(location) and not set(name).isdisjoint("*?[")  # noqa: PTH110
    if is_directory or is_pattern:
        inputs.locations.append(location)
    try:
        scan = scan_paths(name)
    except NotFound as error:
        if not (is_directory or is_pattern) or not any(Inputs(locations=[location]).find_within(sources)):
            raise
        inputs.unread.append(Skipped(escape_surrogates(name), 0, escape_surrogates(str(error)), error=False))
        return
    inputs.files += [InputFile(str(file), file, str(location) if is_directory else "") for file in scan.files]
    inputs.unread += [
        Skipped(escape_surrogates(str(file.path)), 0, file.reason, error=False) for file in scan.unread
    ]


def _is_within(name: str, location: Path) -> bool:
    path = Path(name)
    return path.is_relative_to(location) or path.full_match(location) or path.full_match(location / "**")


def _is_absent(name: str) -> bool:
    """Return True if no file has the path `name`. A file that cannot be accessed is not absent."""
    try:
        Path(name).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
