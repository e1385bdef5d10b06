"""The command that fetches the models ahead of their first use."""

import click

from entails_cli.options import json_option, learned_option
from entails_cli.output import to_single_line, write_json


@click.command()
@learned_option
@json_option
def download(allow_learned: bool, as_json: bool) -> None:
    """Fetch the models now, and not at their first use.

    It prints their paths. With --no-learned it fetches the parser's model alone.
    """
    from entails.entailment.download import download_models

    paths = [str(path) for path in download_models(include_classifier=allow_learned)]
    if as_json:
        write_json(paths)
    else:
        print(*map(to_single_line, paths), sep="\n")
