"""Write the knowledge bases that later versions must open. Run it with each release installed.

python tests/ingestion/released/write.py
"""

import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from entails import KnowledgeBase
from entails_api.interface import NamedFile

FILES = {
    "policy.md": """# Staff policy

## Safety

Every visitor must wear a badge. Is that clear?

Employees must not:

- feed the wild birds
- smoke in the barn
""",
    "firms.jsonl": """{"id": "r1", "title": "Acme", "text": "Acme makes anvils. The company hired a chemist."}
{oops
{"id": "r2", "title": "Globex", "text": "Globex sells lamps. The company hired a pilot."}
""",
    "animals.txt": "Birds fly.\nPenguins do not fly.\nAll dasyures have spots.\nBirds fly.\n",
}


def fill_knowledge_base(kb, input_directory):
    """Sources go by plain names, so that the archive holds no local path."""
    for name, text in FILES.items():
        (input_directory / name).write_text(text, encoding="utf-8")
    kb.load([NamedFile(name, str(input_directory / name)) for name in FILES])
    kb.add("Snakes have wings.", "mistake")
    kb.add("A quoll is a dasyure.", "notes", request_id="first")
    kb.add("Marie Curie was a chemist. She won a prize.", "notes", title="Marie Curie")
    kb.add("Parrots talk.", "animals.txt")
    kb.remove("mistake")


if __name__ == "__main__":
    with TemporaryDirectory() as input_directory, TemporaryDirectory() as root:
        for name, shards in (("plain", None), ("sharded", 2)):
            with KnowledgeBase(Path(root, name), shards=shards) as kb:
                fill_knowledge_base(kb, Path(input_directory))
                kb.export(Path(root, f"{name}.jsonl"))
        shutil.make_archive(str(Path(__file__).with_name(version("entails"))), "zip", root)
