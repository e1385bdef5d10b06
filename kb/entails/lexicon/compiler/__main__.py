"""`python -m entails.lexicon.compiler WORDNET_DIR [--check]`"""

import hashlib
from pathlib import Path

import click
import numpy as np

from entails.lexicon import arrays
from entails.lexicon.arrays import Arrays, pack_lines
from entails.lexicon.compiler.database import Database
from entails.lexicon.compiler.profiles import compile_profiles
from entails.lexicon.compiler.source import FILES, open_wordnet
from entails.lexicon.wordnet import WordNet


def compile_lexicon(directory: Path) -> dict[str, Arrays]:
    """The arrays of each shipped file."""
    with open_wordnet(directory) as reader:
        database = Database(reader, directory)
        data = database.build_arrays()
        digest = hashlib.sha256()
        for name, array in data.items():
            digest.update(name.encode() + array.tobytes())
        data = {**data, "version": pack_lines([f"3.0+{digest.hexdigest()[:8]}"])}
        return {"wordnet": data, "profiles": compile_profiles(database, WordNet(data))}


def list_changed_arrays(compiled: Arrays, stored: Arrays) -> list[str]:
    """Return the names of the arrays that differ. File bytes are not compared: they depend on the
    zlib build.
    """
    shared = compiled.keys() & stored.keys()
    changed = {name for name in shared if not np.array_equal(compiled[name], stored[name])}
    return sorted(changed | (compiled.keys() ^ stored.keys()))


@click.command()
@click.argument("wordnet_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Write nothing; fail if the shipped files are out of date.")
def main(wordnet_dir: Path, check: bool) -> None:
    """Compile the WordNet 3.0 files in WORDNET_DIR into the lexicon that ships with the package."""
    if missing := [name for name in FILES if not (wordnet_dir / name).is_file()]:
        raise click.ClickException(
            f"{wordnet_dir} has no {missing[0]}: install Debian's wordnet-base and wordnet-sense-index"
        )
    for name, compiled in compile_lexicon(wordnet_dir).items():
        if not check:
            arrays.save_arrays(name, compiled)
        elif changed := list_changed_arrays(compiled, arrays.load_arrays(name)):
            raise click.ClickException(f"{name}.npz differs in {', '.join(changed)}: compile it again")
    click.echo(f"The lexicon in {arrays.DATA_DIRECTORY} is up to date")


if __name__ == "__main__":
    main()
