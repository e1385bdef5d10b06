"""Load a corpus, serve it over gRPC and ask it claims; then check an answer against a handbook."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from entails_cli import views
from entails_client import connect

EXAMPLES = Path(__file__).parent
CORPUS, HANDBOOK, ANSWER = EXAMPLES / "corpus", EXAMPLES / "handbook.md", EXAMPLES / "answer.md"
ENTAILS = (sys.executable, "-m", "entails_cli")
CLAIMS = (
    "A feline ate a rodent",
    "No carnivores eat animals",
    "Sparrows fly",
    "Penguins fly",
    "Quolls have pouches",
    "Employees may smoke in the barn",
    "Bees play chess",
)


def ask_claims(address: str) -> None:
    terminal = views.Terminal()
    with connect(address) as kb:
        for answer in kb.ask_many(CLAIMS):
            terminal.print_line()
            views.show_verdict(terminal, answer)
            views.show_justification(terminal, answer)


def check_answer(address: str) -> None:
    answer = ANSWER.read_text(encoding="utf-8")
    print(f"\nChecking examples/{ANSWER.name} against examples/{HANDBOOK.name}\n", flush=True)
    with connect(address) as kb:
        result = kb.check(answer, premises=[HANDBOOK], sources=())
    views.show_check(views.Terminal(), answer, result, proofs=False)


def main() -> None:
    with tempfile.TemporaryDirectory() as kb_directory:
        subprocess.run([*ENTAILS, "load", str(CORPUS), "--kb", kb_directory], check=True)
        # A first download would take longer than the server's deadline for a call.
        subprocess.run([*ENTAILS, "download"], check=True)
        serve = [*ENTAILS, "serve", "--kb", kb_directory, "--port", "0", "--log-level", "error", "--json"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout is not None
                # The server prints its addresses once it can answer. If it fails, it has said why.
                addresses = json.loads(server.stdout.readline() or sys.exit(1))
                print(f"\nServing on {addresses['grpc']}")
                ask_claims(addresses["grpc"])
                check_answer(addresses["grpc"])
            finally:
                server.terminate()
    print("\nTo try it on your own text, here or in a browser:")
    for command in (
        "check examples/answer.md --from examples/handbook.md",
        "load examples/corpus --kb demo.kb",
        "ask --kb demo.kb",
        "serve --kb demo.kb --http 8080",
    ):
        print(f"  {views.shorten_source_name(str(Path(sys.executable).with_name('entails')))} {command}")


if __name__ == "__main__":
    main()
