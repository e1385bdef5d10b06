"""Generate the Python messages from the `.proto` files; with `--check`, lint them and compare instead.

No stubs are generated: the server and the clients read the methods from the service's descriptor.
"""

import argparse
import filecmp
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BUF = Path(sysconfig.get_path("scripts")) / "buf"


def generate_messages(output_directory: Path) -> None:
    protos = sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("entails_api/*/*.proto"))
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I."]
    subprocess.run(
        [*protoc, f"--python_out={output_directory}", f"--pyi_out={output_directory}", *protos],
        cwd=ROOT,
        check=True,
    )


def find_stale_files() -> list[Path]:
    with tempfile.TemporaryDirectory() as output_directory:
        generate_messages(Path(output_directory))
        generated = sorted(
            path.relative_to(output_directory) for path in Path(output_directory).rglob("*_pb2.*")
        )
        _, different, missing = filecmp.cmpfiles(output_directory, ROOT, generated, shallow=False)
        return different + missing


def check() -> None:
    for command in (["lint"], ["format", "--diff", "--exit-code"]):
        if subprocess.run([BUF, *command], cwd=ROOT).returncode:
            sys.exit(f"buf {command[0]} found faults")
    if stale := find_stale_files():
        sys.exit(f"out of date: {', '.join(map(str, stale))}; run `python proto/generate.py`")
    print("The proto is clean and its generated code is current.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail on any fault")
    if parser.parse_args().check:
        check()
    else:
        generate_messages(ROOT)
