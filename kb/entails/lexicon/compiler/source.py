"""Opens Princeton's database files with NLTK."""

import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

KINDS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
FILES = (
    "index.sense",
    *(name for kind in KINDS.values() for name in (f"data.{kind}", f"index.{kind}", f"{kind}.exc")),
)
_NOUNS = (
    "Tops act animal artifact attribute body cognition communication event feeling food group location "
    "motive object person phenomenon plant possession process quantity relation shape state substance time"
)
_VERBS = (
    "body change cognition communication competition consumption contact creation emotion motion perception "
    "possession social stative weather"
)
LEXNAMES = (
    "adj.all",
    "adj.pert",
    "adv.all",
    *(f"noun.{name}" for name in _NOUNS.split()),
    *(f"verb.{name}" for name in _VERBS.split()),
    "adj.ppl",
)
"""In the order of lexnames(5WN). Debian's packages lack the file."""


class Reader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would fetch its own WordNet here, to map other languages onto ours."""


@contextmanager
def open_wordnet(directory: Path) -> Iterator[Reader]:
    """NLTK reads only real files under its data path, so it is given a copy."""
    with TemporaryDirectory() as copy, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        for name in FILES:
            shutil.copyfile(directory / name, Path(copy, name))
        lexnames = "".join(f"{number:02}\t{name}\t0\n" for number, name in enumerate(LEXNAMES))
        Path(copy, "lexnames").write_text(lexnames, encoding="ascii")
        nltk.data.path.append(copy)
        try:
            yield Reader(copy, None)
        finally:
            nltk.data.path.remove(copy)
