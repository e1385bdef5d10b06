"""Options that several commands share, and the knowledge base or server that they select."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from entails_api.errors import InvalidInput, NotFound
from entails_api.files import expand_paths
from entails_cli import argument_validation
from entails_cli.output import print_error

if TYPE_CHECKING:
    from entails import KnowledgeBase
    from entails_api.interface import Reasoner

type Command = Callable[..., Any]
type Decorator = Callable[[Command], Command]

_FIRST_CALL_RETRIES = 3

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
DIRECTORY = click.Path(file_okay=False, path_type=Path)


def define_setting(flag: str, *names: str, **details: Any) -> Decorator:
    """An option that the environment can give too: `--token-file` is `ENTAILS_TOKEN_FILE`."""
    variable = "ENTAILS_" + flag.partition("/")[0].removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, **details)


def combine_options(*options: Decorator) -> Decorator:
    def apply_options(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply_options


kb_option = define_setting(
    "--kb", type=DIRECTORY, metavar="DIR", help="The knowledge base's directory; or set ENTAILS_KB."
)
required_kb_option = define_setting(
    "--kb",
    type=DIRECTORY,
    metavar="DIR",
    required=True,
    help="The knowledge base's directory; or set ENTAILS_KB.",
)
min_confidence_option = click.option(
    "--min-confidence", type=float, metavar="0..1", help="Less confident verdicts become unknown."
)
model_option = define_setting("--model", type=FILE, help="A model from `entails train`.")
grammar_option = define_setting("--grammar-file", type=FILE, help="A grammar from `entails train --grammar`.")
workers_option = define_setting(
    "--workers", type=click.IntRange(1), metavar="N", help="Processes; by default one a core."
)
ray_option = define_setting(
    "--ray", metavar="ADDRESS", help='A Ray cluster to work on: HOST:PORT, "auto" or "local".'
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
proofs_option = click.option("--proofs", is_flag=True, help="Show every step of each proof.")
strict_option = click.option("--strict", is_flag=True, help="Admit valid steps only: no defaults.")


def _parse_assignments(
    context: click.Context, parameter: click.Parameter, assignments: Sequence[str]
) -> dict[str, list[str]]:
    """Group repeated KEY=VALUE arguments by key."""
    values: dict[str, list[str]] = {}
    for assignment in assignments:
        key, separator, value = assignment.partition("=")
        if not (key and separator):
            raise click.BadParameter(f"{assignment!r} is not KEY=VALUE")
        values.setdefault(key, []).append(value)
    return values


def define_assignment_option(flag: str, help: str) -> Decorator:
    return click.option(flag, multiple=True, metavar="KEY=VALUE", callback=_parse_assignments, help=help)


where_option = define_assignment_option(
    "--where", "Use only records with this metadata. Repeats; values of one key are alternatives."
)
learned_option = define_setting(
    "--learned/--no-learned",
    "allow_learned",
    default=True,
    help="Whether to use the entailment classifier; on by default.",
)


@dataclass(frozen=True)
class Target:
    """Where the knowledge is: in a directory, on a server, or nowhere but in the call's premises."""

    kb: Path | None
    server: str | None = None
    model: Path | None = None
    grammar_file: Path | None = None
    token_file: Path | None = None
    tls: bool | None = None
    ca_file: Path | None = None
    timeout: float | None = None

    def open_reasoner(self, *, optional: bool = False, **how: Any) -> closing[Reasoner]:
        """`optional` says that the command can do with an empty knowledge base. `how` is for `embedded`."""
        if not (self.kb or self.server or optional):
            raise click.UsageError("Name a knowledge base with --kb DIR or a server with --server HOST:PORT.")
        return closing(self._connect_client(self.server) if self.server else self.open_embedded(**how))

    def open_embedded(self, *, create: bool = False, upgrade: bool = True, **scale: Any) -> KnowledgeBase:
        """A command that needs no stored facts does not `upgrade`. `scale` holds workers, shards and Ray."""
        # Checked before the slow import of the engine.
        if self.kb and not create and not self.kb.expanduser().exists():
            raise NotFound(f"no knowledge base at {self.kb}; `entails load PATH --kb {self.kb}` makes one")
        from entails import KnowledgeBase
        from entails.syntax.parser import NeuralParser

        parser = NeuralParser(self.grammar_file)
        kb = KnowledgeBase(self.kb, create=create, model=self.model, parser=parser, **scale)
        if upgrade and kb.is_outdated():
            from entails_cli import views

            print_error(f"{self.kb} was read by another version or grammar; reading its sentences again")
            with views.track_load_progress("Upgrading") as progress:
                kb.upgrade(progress=progress)
        return kb

    @property
    def token(self) -> str | None:
        if self.token_file:
            # The server's own file will do, though it may hold an old token beside the new one.
            return next(iter(self.token_file.read_text("utf-8-sig", "replace").split()), None)
        return os.environ.get("ENTAILS_TOKEN") or None

    def _connect_client(self, address: str) -> Reasoner:
        from entails_client import connect

        options: dict[str, Any] = {
            "token": self.token,
            "tls": self.tls,
            "ca_file": self.ca_file,
            "timeout": self.timeout,
        }
        # A wrong address fails within a second. Once the server has answered, calls outlast its restart.
        with connect(address, retries=_FIRST_CALL_RETRIES, **options) as client:
            client.stats()
        return connect(address, **options)


def add_target_options(command: Command) -> Command:
    """Add `--kb`, `--server` and what goes with them, and pass them on as one `target`."""

    @combine_options(
        kb_option,
        define_setting("--server", metavar="HOST:PORT", help="A running server; or set ENTAILS_SERVER."),
        model_option,
        grammar_option,
        define_setting("--token-file", type=FILE, help="Holds the server's token; or set ENTAILS_TOKEN."),
        define_setting("--tls/--no-tls", default=None, help="By default TLS, except on loopback."),
        define_setting("--ca-file", type=FILE, help="Trust this certificate authority."),
        define_setting(
            "--timeout",
            type=click.FloatRange(0, min_open=True),
            metavar="SECONDS",
            help="For each call to the server.",
        ),
    )
    @wraps(command)
    def invoke_with_target(**arguments: Any) -> Any:
        chosen = {field.name: arguments.pop(field.name) for field in fields(Target)}
        if chosen["kb"] and chosen["server"]:
            if is_on_command_line("kb") == is_on_command_line("server"):
                raise click.UsageError(
                    "Give either --kb (ENTAILS_KB) or --server (ENTAILS_SERVER), not both."
                )
            chosen["server" if is_on_command_line("kb") else "kb"] = None
        if chosen["server"] and (is_on_command_line("model") or is_on_command_line("grammar_file")):
            raise InvalidInput(
                "a server uses its own models: give --model and --grammar-file to `entails serve`"
            )
        return command(target=Target(**chosen), **arguments)

    return invoke_with_target


def is_on_command_line(option: str) -> bool:
    """Whether the option was given on the command line, which overrides the environment."""
    return click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE


@dataclass(frozen=True)
class Scope:
    """What one call reasons from, besides or within what is stored."""

    premises: tuple[str | Path, ...]
    names: tuple[str, ...]
    premises_only: bool


def add_scope_options(command: Command) -> Command:
    """Add `--premise`, `--from` and `--source`, and pass them on as one `scope`."""

    @combine_options(
        click.option(
            "-p", "--premise", multiple=True, help="Take this text as true, for this call. Repeats."
        ),
        click.option(
            "-f",
            "--from",
            "files",
            multiple=True,
            type=click.Path(),
            help="Take this file or directory as true, for this call. Repeats.",
        ),
        click.option(
            "--source", multiple=True, metavar="NAME", help="Look in this stored source only. Repeats."
        ),
        click.option("--premises-only", is_flag=True, help="Look in no stored source."),
    )
    @wraps(command)
    def invoke_with_scope(
        premise: tuple[str, ...],
        files: tuple[str, ...],
        source: tuple[str, ...],
        premises_only: bool,
        **rest: Any,
    ) -> Any:
        argument_validation.reject_file_arguments(premise, "give it with --from")
        if premises_only and source:
            raise click.UsageError("Give either --source or --premises-only, not both.")
        return command(scope=Scope((*premise, *expand_paths(files)), source, premises_only), **rest)

    return invoke_with_scope


def resolve_source_names(reasoner: Reasoner, names: Sequence[str]) -> list[str]:
    """The stored sources that `names` stand for: each is a source's name, or a path that was loaded."""
    stored = [source.name for source in reasoner.sources()]
    known = set(stored)
    resolved_names: list[str] = []
    for name in names:
        if name in known:
            resolved_names.append(name)
            continue
        path = Path(name).resolve()
        below = [source for source in stored if name and Path(source).is_relative_to(path)]
        if not below:
            namesake = next((source for source in stored if Path(source).name == path.name), None)
            advice = f"did you mean {namesake}?" if namesake else "`entails sources` lists them"
            raise NotFound(f"no source is named {name!r}; {advice}")
        resolved_names += below
    return list(dict.fromkeys(resolved_names))
