"""The commands that change, list and copy what a knowledge base holds."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from entails_api.files import FORMATS, LAYOUTS
from entails_api.inputs import list_inputs
from entails_cli import argument_validation
from entails_cli.exits import Exit
from entails_cli.options import (
    DIRECTORY,
    Target,
    add_target_options,
    define_assignment_option,
    grammar_option,
    is_on_command_line,
    json_option,
    ray_option,
    required_kb_option,
    resolve_source_names,
    workers_option,
)
from entails_cli.output import print_error, to_single_line, write_json

if TYPE_CHECKING:
    from entails_api.results import Report

ERRORS_SHOWN = 20


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--layout", type=click.Choice(LAYOUTS), help="Of plain text; else judged for each file.")
@click.option(
    "--format",
    "form",
    type=click.Choice(sorted(set(FORMATS.values())), case_sensitive=False),
    metavar="FORMAT",
    help=f"Where a name does not tell: {', '.join(dict.fromkeys(FORMATS.values()))}.",
)
@click.option("--column", metavar="NAME", help="The column or key that holds the text.")
@click.option("--source", metavar="NAME", help='Store one file or "-" as this source, replacing it.')
@click.option("--replace", is_flag=True, help="Let an export replace stored sources of the same names.")
@click.option("--keep-missing", is_flag=True, help="Keep sources active whose files have left the directory.")
@click.option("-v", "--verbose", is_flag=True, help="List every source and skip that the report holds.")
@workers_option
@ray_option
@click.option("--shards", type=click.IntRange(1), metavar="N", help="Make a new knowledge base in N parts.")
@json_option
@add_target_options
def load(
    paths: tuple[str, ...],
    layout: str | None,
    form: str | None,
    column: str | None,
    source: str | None,
    replace: bool,
    keep_missing: bool,
    verbose: bool,
    as_json: bool,
    target: Target,
    **scale: Any,
) -> Exit:
    """Load files, directories, globs or standard input ("-").

    The knowledge base is created if it does not exist. A changed file replaces its source, a file that has
    left a directory makes its source inactive, and standard input adds a new source. An interrupted load
    resumes when it is run again. Exits with 3 if a record or file could not be read.
    """
    from entails_cli import views

    if target.server and any(map(is_on_command_line, scale)):
        raise click.UsageError("--workers, --ray and --shards go with --kb, not with --server.")
    if target.kb and not target.kb.expanduser().exists():
        list_inputs(paths)  # A mistyped path must not leave an empty knowledge base.
    try:
        with target.open_reasoner(create=True, **scale) as reasoner, views.track_load_progress() as progress:
            report = reasoner.load(
                paths,
                layout=layout,
                format=form,
                column=column,
                progress=progress,
                source=source,
                replace=replace,
                keep_missing=keep_missing,
            )
    except KeyboardInterrupt:
        print_error("interrupted; what is stored is kept, and the same command resumes the load")
        raise
    return _print_report(report, as_json, verbose)


@click.command()
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True)
@click.option("--source", metavar="NAME", default="added", show_default=True, help="The source to append to.")
@click.option("--title", default="", help='What the text is about, for "it" and "the company".')
@click.option("--id", "record_id", default="", help="The record's id. It replaces the record of that id.")
@define_assignment_option("--metadata", "Metadata of the record, for --where. Repeats.")
@json_option
@add_target_options
def add(
    texts: tuple[str, ...],
    source: str,
    title: str,
    record_id: str,
    metadata: dict[str, list[str]],
    as_json: bool,
    target: Target,
) -> Exit:
    """Store sentences given as arguments."""
    argument_validation.reject_file_arguments(texts, "`entails load` reads files")
    argument_validation.reject_unquoted_words(texts)
    last_values = {key: values[-1] for key, values in metadata.items()}
    with target.open_reasoner(create=True) as reasoner:
        report = reasoner.add(texts, source, title=title, record_id=record_id, metadata=last_values)
    return _print_report(report, as_json)


@click.command()
@json_option
@add_target_options
def sources(as_json: bool, target: Target) -> None:
    """List the sources."""
    with target.open_reasoner(upgrade=False) as reasoner:
        found = reasoner.sources()
    if as_json:
        write_json(found)
        return
    from entails_cli import views

    views.show_sources(views.Terminal(), found)


@click.command()
@click.argument("names", metavar="SOURCE...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--id", "record_id", help="Remove only the record of this id.")
@json_option
@add_target_options
def remove(names: tuple[str, ...], record_id: str | None, as_json: bool, target: Target) -> None:
    """Remove sources, or one record of a source.

    SOURCE is a source's name, or the path of a file or directory that was loaded. The files themselves stay.
    """
    from entails_cli import views

    removed = []
    with target.open_reasoner(upgrade=False) as reasoner:
        source_names = resolve_source_names(reasoner, names)
        if record_id is not None and len(source_names) > 1:
            raise click.UsageError(f"--id takes one source, and {len(source_names)} were given.")
        for name in source_names:
            removed.append(source := reasoner.remove(name, record_id=record_id))
            if not as_json:
                sentences = views.format_count(source.sentences, "sentence")
                record = "" if record_id is None else f"record {record_id} of "
                print(to_single_line(f"Removed {record}{views.shorten_source_name(name)}: {sentences}."))
    if as_json:
        write_json(removed)


@click.command()
@json_option
@add_target_options
def stats(as_json: bool, target: Target) -> None:
    """Count what is stored."""
    with target.open_reasoner(upgrade=False) as reasoner:
        counts = reasoner.stats()
    if as_json:
        write_json(counts)
        return
    from entails_cli import views

    views.show_stats(views.Terminal(), counts)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Overwrite FILE if it exists.")
@required_kb_option
@json_option
def export(file: Path, force: bool, kb: Path, as_json: bool) -> None:
    """Write the sentences and their sources as JSONL that loads again."""
    from entails_cli import views

    with Target(kb).open_embedded(upgrade=False) as base:
        sentences = base.export(file, overwrite=force)
    if as_json:
        write_json({"path": str(file), "sentences": sentences})
    else:
        print(to_single_line(f"Wrote {views.format_count(sentences, 'sentence')} to {file}."))


@click.command()
@click.argument("directory", type=DIRECTORY)
@required_kb_option
@json_option
def backup(directory: Path, kb: Path, as_json: bool) -> None:
    """Copy a knowledge base to a new directory, even while it is in use."""
    with Target(kb).open_embedded(upgrade=False) as base:
        base.backup(directory)
    if as_json:
        write_json({"path": str(directory)})
    else:
        print(to_single_line(f"Copied {kb} to {directory}."))


@click.command()
@required_kb_option
@grammar_option
@json_option
def reindex(kb: Path, grammar_file: Path | None, as_json: bool) -> Exit:
    """Read the stored sentences again."""
    from entails_cli import views

    with (
        Target(kb, grammar_file=grammar_file).open_embedded(upgrade=False) as base,
        views.track_load_progress("Reading") as progress,
    ):
        report = base.reindex(progress=progress)
    return _print_report(report, as_json)


def _print_report(report: Report, as_json: bool, verbose: bool = False) -> Exit:
    from entails_cli import views

    if as_json:
        write_json(report)
    else:
        views.show_report(views.Terminal(), report, verbose)
    failures = [skip for skip in report.skipped if skip.error]
    shown = failures if verbose else failures[:ERRORS_SHOWN]
    for skip in shown:
        print_error(f"{views.format_location(skip)}: {skip.reason}")
    if len(failures) > len(shown):
        print_error(f"{len(failures) - len(shown):,} more could not be read; --verbose lists them")
    return Exit.DONE if report.ok else Exit.PARTLY_LOADED
