"""The report of a load, and what a knowledge base holds."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from rich import filesize

from entails_api.results import Report, Skipped, Source, Stats
from entails_cli.views.terminal import Terminal, format_count, shorten_source_name, to_text

MAX_LISTED_COUNT = 10
MAX_EXCERPT_LENGTH = 80
STATUS_LABELS = {"incomplete": "incomplete: load it again", "missing": "missing: inactive"}
_get_reason = attrgetter("reason")


def show_report(terminal: Terminal, report: Report, verbose: bool = False) -> None:
    if report.sources or not (report.unchanged or report.deactivated or report.reactivated):
        terminal.print_line(
            to_text(f"Loaded {format_count(report.sentences, 'sentence')}", "bold"),
            f" from {format_count(len(report.sources), 'source')}: {format_count(report.facts, 'fact')}, ",
            f"{format_count(report.duplicates, 'duplicate')}, {report.skipped_count:,} skipped.",
        )
    if report.unchanged:
        terminal.print_line(f"{format_count(len(report.unchanged), 'source')} unchanged since the last load.")
    if len(report.sources) > MAX_LISTED_COUNT and not verbose:
        layouts = Counter(source.layout for source in report.sources)
        terminal.print_line("Layouts: ", ", ".join(f"{name} ({count:,})" for name, count in layouts.items()))
    elif report.sources:
        show_sources(terminal, report.sources)
    for label, names in (
        ("Replaced", report.replaced),
        ("Replaced the records with id", report.replaced_records),
        ("Deactivated, since the files are missing (--keep-missing keeps them)", report.deactivated),
        ("Reactivated", report.reactivated),
    ):
        if listed := names if verbose else names[:MAX_LISTED_COUNT]:
            remainder = f" and {len(names) - len(listed):,} more" if len(names) > len(listed) else ""
            terminal.print_line(f"{label}: {', '.join(map(shorten_source_name, listed))}{remainder}")
    _show_skipped(terminal, report, verbose)


def _show_skipped(terminal: Terminal, report: Report, verbose: bool) -> None:
    """List the skipped content that is not an error. If there is too much, list one item for each reason."""
    listed = [skip for skip in report.skipped if not skip.error]
    total_count = report.skipped_count - (len(report.skipped) - len(listed))
    if len(listed) > MAX_LISTED_COUNT and not verbose:
        groups = groupby(sorted(listed, key=_get_reason), _get_reason)
        listed = [next(group) for _, group in groups][:MAX_LISTED_COUNT]
    if not listed:
        return
    terminal.print_line(to_text("Skipped:", "note"))
    for skip in listed:
        excerpt = to_text(skip.text and f"  “{skip.text}”", "note")
        if not verbose:
            excerpt.truncate(MAX_EXCERPT_LENGTH, overflow="ellipsis")
        terminal.print_line(
            to_text(format_location(skip), "location"), f"  {skip.reason}", excerpt, margin="  "
        )
    if total_count > len(listed):
        terminal.print_line(to_text(f"and {total_count - len(listed):,} more", "note"), margin="  ")


def format_location(skip: Skipped) -> str:
    return shorten_source_name(skip.source) + (f":{skip.line}" if skip.line else "")


def show_sources(terminal: Terminal, sources: Sequence[Source]) -> None:
    if not sources:
        terminal.print_line("No sources. `entails load PATH` adds some.")
        return
    terminal.print_table(
        ("source", "layout", "sentences", "facts", ""),
        (
            (
                shorten_source_name(source.name),
                source.layout,
                source.sentences,
                source.facts,
                to_text(STATUS_LABELS.get(source.status, ""), "unknown"),
            )
            for source in sources
        ),
    )


def show_stats(terminal: Terminal, stats: Stats) -> None:
    terminal.print_table(
        ("", ""),
        (
            ("sources", stats.sources),
            ("incomplete sources", stats.incomplete_sources),
            ("documents", stats.documents),
            ("sentences", stats.sentences),
            ("facts", stats.facts),
            ("size", filesize.decimal(stats.bytes)),
            ("format", stats.format_version),
        ),
    )
