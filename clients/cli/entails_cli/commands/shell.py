"""Shell completion."""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the completion script for a shell.

    \b
    bash, zsh:  eval "$(entails completion bash)"
    fish:       entails completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer is not None
    print(completer(context.find_root().command, {}, "entails", "_ENTAILS_COMPLETE").source())
