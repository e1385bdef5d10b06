"""The console, and the formatting functions that the views share.

Users' text reaches the console only as `Text` made by `plain`, so it is never read as markup or escape codes.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

from entails_cli.output import to_single_line

_VERDICT_COLOURS = {"true": "green", "false": "red", "unknown": "yellow", "conflict": "magenta"}
THEME = Theme(
    {
        **_VERDICT_COLOURS,
        **{f"{verdict}.span": f"bold underline {colour}" for verdict, colour in _VERDICT_COLOURS.items()},
        "changed": "bold underline",
        "location": "cyan",
        "note": "dim",
    }
)
_UNBOUNDED = 100_000


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # By default rich exits with 1, which here means an unexpected verdict.


class Terminal:
    def __init__(self, *, stderr: bool = False) -> None:
        self.console = _Console(stderr=stderr, theme=THEME, markup=False, emoji=False, highlight=False)
        if not self.console.is_terminal:
            self.console.width = _UNBOUNDED  # A pipe gets whole lines, for grep.

    def print_line(
        self, *parts: Text | str, margin: Text | str = "", under: Text | str | None = None
    ) -> None:
        """Print `parts` after `margin`. What does not fit goes on after `under`, or after as many blanks."""
        margin = Text.assemble(margin)
        body = Text.assemble(*(to_text(part) if isinstance(part, str) else part for part in parts))
        for row in body.wrap(self.console, max(self.console.width - margin.cell_len, 20)):
            row = margin + row
            row.rstrip()
            self.console.print(row, soft_wrap=True)
            margin = Text.assemble(" " * margin.cell_len if under is None else under)

    def print_table(self, header: Sequence[str], rows: Iterable[Sequence[Text | str | int | float]]) -> None:
        """Print a table. Columns of numbers, and those whose header opens with ">", are set to the right."""
        cells = list(rows)
        table = Table(box=None, pad_edge=False, header_style="note", show_header=any(header))
        for column, title in enumerate(header):
            numeric = title.startswith(">") or any(isinstance(row[column], int | float) for row in cells)
            table.add_column(
                to_text(title.removeprefix(">")), justify="right" if numeric else "left", overflow="fold"
            )
        for row in cells:
            table.add_row(*map(_format_cell, row))
        self.console.print(table)


def to_text(text: str, style: str = "") -> Text:
    return Text(to_single_line(text), style=style)


def format_count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shorten_source_name(source: str) -> str:
    """A loaded file is named by its absolute path; below the working directory the rest of it is enough."""
    path, here = Path(source), Path.cwd()
    return str(path.relative_to(here)) if path.is_relative_to(here) else source


def _format_cell(value: Text | str | int | float) -> Text:
    match value:
        case Text():
            return value
        case int():
            return Text(f"{value:,}")
        case float():
            return Text(f"{value:.2f}")
        case _:
            return to_text(value)
