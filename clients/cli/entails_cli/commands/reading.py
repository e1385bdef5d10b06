"""The commands that show how text is read: split and analyze. Neither needs a knowledge base."""

import click

from entails_cli.options import Target, add_target_options, json_option
from entails_cli.output import write_json, write_tsv

COLUMNS = ("clause", "subject", "relation", "object", "confidence", "start", "end", "sentence")


@click.command()
@click.argument("text", metavar="[FILE|TEXT]", required=False, type=click.Path(readable=False))
@click.option("--short", is_flag=True, help="Also give the shorter clauses that dropping words leaves true.")
@click.option("--format", "form", type=click.Choice(["table", "jsonl", "tsv"]), default="table")
@json_option
@add_target_options
def split(text: str | None, short: bool, form: str, as_json: bool, target: Target) -> None:
    """Split text into the atomic clauses and triples that it entails.

    The text is a file, the argument itself, or standard input.
    """
    from entails_cli.inputs import read_document

    text = read_document(text)
    with target.open_reasoner(optional=True, upgrade=False) as reasoner:
        clauses = reasoner.split(text, short=short)
    if as_json:
        write_json(clauses)
    elif form == "jsonl":
        for clause in clauses:
            write_json(clause)
    elif form == "tsv":
        write_tsv(
            COLUMNS,
            (
                (c.text, *(c.triple or ("", "", "")), round(c.confidence, 3), c.start, c.end, c.sentence)
                for c in clauses
            ),
        )
    else:
        from entails_cli import views

        views.show_clauses(views.Terminal(), clauses)


@click.command()
@click.argument("sentence")
@json_option
@add_target_options
def analyze(sentence: str, as_json: bool, target: Target) -> None:
    """Show a sentence's facts, and each word's polarity and sense.

    A word marked "up" can be replaced by a more general one, "down" by a more specific one,
    and "flat" by neither.
    """
    with target.open_reasoner(optional=True, upgrade=False) as reasoner:
        analysis = reasoner.analyze(sentence)
    if as_json:
        write_json(analysis)
        return
    from entails_cli import views

    views.show_analysis(views.Terminal(), analysis)
