"""The interactive prompt of `entails ask`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from entails_api import limits
from entails_api.errors import EntailsError, InvalidInput
from entails_api.interface import Reasoner
from entails_api.results import Answer, FindResult
from entails_cli import views
from entails_cli.argument_validation import OPEN_QUESTION
from entails_cli.output import print_error

HELP = (
    ("CLAIM", "is it true?"),
    ("What …?", "answer an open question"),
    (":assume TEXT", "take TEXT as true until you leave; nothing is stored"),
    (":forget", "drop what you assumed"),
    (":split TEXT", "show its clauses"),
    (":analyze SENTENCE", "show its words' polarity and senses"),
    (":quit", "leave; so does Ctrl-D"),
)


class Prompt:
    def __init__(
        self,
        reasoner: Reasoner,
        ask_many: Callable[..., list[Answer]],
        find_matches: Callable[..., FindResult],
        premises: Sequence[str | Path],
    ) -> None:
        self.reasoner = reasoner
        self.ask_many = ask_many
        self.given = premises
        self.find_matches = find_matches
        self.assumed: list[str] = []
        self.terminal = views.Terminal()

    def run_loop(self) -> None:
        with suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` history and line editing)

        self.terminal.print_line("Type a claim or a question. :help lists the rest, and Ctrl-D leaves.")
        while True:
            try:
                line = input("? ").strip()
                if line in (":quit", ":q", "quit", "exit"):
                    return
                if line:
                    self.execute_line(line)
                    self.terminal.print_line()
            except EntailsError as error:
                print_error(str(error))
            except KeyboardInterrupt:
                self.terminal.print_line()
            except EOFError:
                self.terminal.print_line()
                return

    def execute_line(self, line: str) -> None:
        premises = [*self.given, *self.assumed]
        command, _, text = line.partition(" ")
        match command:
            case ":help" | ":h":
                self.terminal.print_table(("", ""), HELP)
            case ":assume":
                if not self.reasoner.split(text):
                    raise InvalidInput("that text asserts nothing")
                self.assumed.append(text)
                self.terminal.print_line("Assumed.")
            case ":forget":
                self.assumed.clear()
                self.terminal.print_line("Nothing is assumed.")
            case ":split":
                views.show_clauses(self.terminal, self.reasoner.split(text))
            case ":analyze":
                views.show_analysis(self.terminal, self.reasoner.analyze(text))
            case _ if command.startswith(":"):
                raise InvalidInput(f"there is no {command}; :help lists what there is")
            case _ if OPEN_QUESTION.fullmatch(line):
                views.show_matches(self.terminal, self.find_matches(line, premises), 0, False)
            case _:
                limits.check_claim(line)
                (answer,) = self.ask_many([line], premises=premises)
                views.show_verdict(self.terminal, answer)
                views.show_justification(self.terminal, answer)
