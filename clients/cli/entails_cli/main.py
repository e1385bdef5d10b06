"""The entry point: the list of commands, and the conversion of an error to a message and an exit status."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from entails_api.errors import EntailsError
from entails_cli.argument_validation import QUOTES
from entails_cli.commands import asking, learning, models, reading, serving, shell, storing
from entails_cli.exits import Exit, get_exit_status
from entails_cli.output import print_error

GC_THRESHOLD = 50_000
SECTIONS: dict[str, tuple[click.Command, ...]] = {
    "Ask": (asking.ask, asking.check, asking.find, asking.choose, asking.conflicts),
    "Store": (
        storing.load,
        storing.add,
        storing.sources,
        storing.remove,
        storing.stats,
        storing.export,
        storing.backup,
        storing.reindex,
    ),
    "Inspect": (reading.split, reading.analyze),
    "Run": (serving.serve, serving.mcp, models.download, learning.evaluate, learning.train, shell.completion),
}
TEXT_COMMANDS = (asking.ask, asking.check, asking.find, reading.split, reading.analyze)

EXAMPLES = """\b
Examples:
  entails ask "A feline ate a rodent" --premise "The cat ate a mouse."
  entails load handbook/ --kb handbook.kb
  entails check draft.md --kb handbook.kb
  entails serve --kb handbook.kb --http 8080
"""


class SectionedGroup(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{command.name:10}", command.get_short_help_str(70)) for command in commands]
                )

    def invoke(self, ctx: click.Context) -> object:
        # By default click exits on both with status 1, which here means an unexpected verdict.
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
            return status
        except KeyboardInterrupt:
            ctx.exit(Exit.INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(Exit.BROKEN_PIPE)


@click.group(
    cls=SectionedGroup,
    commands=[command for commands in SECTIONS.values() for command in commands],
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="entails", prog_name="entails")
def cli() -> None:
    """Say whether a claim is true, false or unknown by English text, with a proof that cites the sentence."""


def run_command(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    try:
        return int(cli.main(arguments, prog_name="entails", standalone_mode=False) or Exit.DONE)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return Exit.BAD_INPUT
    except click.ClickException as error:
        print_error(_explain_usage(error))
        return Exit.BAD_INPUT
    except click.Abort:
        return Exit.INTERRUPTED
    except Exception as error:
        if os.environ.get("ENTAILS_DEBUG"):
            raise
        print_error(_describe_error(error))
        return get_exit_status(error)


def _explain_usage(error: click.ClickException) -> str:
    message, context = error.format_message(), getattr(error, "ctx", None)
    if context is None:
        return message
    if "unexpected extra argument" in message and context.command in TEXT_COMMANDS:
        message += f"; {QUOTES}"
    return f"{message} (see `{context.command_path} --help`)"


def _describe_error(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, EntailsError | OSError):
        return str(error)
    return f"internal error: {error!r}; set ENTAILS_DEBUG=1 to see where"


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")  # Otherwise gRPC logs each failed handshake.
    # The engine's imports create many long-lived objects. Collecting them, during the imports and again
    # at exit, would take a tenth of a short run.
    gc.set_threshold(GC_THRESHOLD)
    status = run_command()
    gc.freeze()
    sys.exit(status)
