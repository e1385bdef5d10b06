"""Accuracy on claims about whole documents, beside the peer on the same cases.

    python benchmarks/documents.py DATA [--sets policy contracts fool-me-twice] [--no-peer]

`data/policy-claims.tsv` holds model-labelled claims and questions about `DATA/corpora/site-policy`. Its
dev and test claims are about ten documents, and its train claims about sixteen others.
"""

import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path

from datasets import read_cases, read_records
from entails import KnowledgeBase
from entails.evidence.examples import Case
from peer import Peer
from scoring import Result, print_figure_header, print_figures, print_peer_figures, print_precision_by_basis
from splits import get_split
from tables import create_argument_parser

POLICY_CLAIMS = Path(__file__).parent / "data" / "policy-claims.tsv"

type Task = tuple[Path, list[Case]]
"""A file or directory to load, and the claims to ask of it."""


def read_policy_rows() -> list[dict[str, str]]:
    with POLICY_CLAIMS.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def generate_policy_tasks(data: Path, split: str) -> Iterator[Task]:
    rows = read_policy_rows()
    yield (
        data / "corpora/site-policy",
        [Case((), r["claim"], r["label"]) for r in rows if r["split"] == split],
    )


def generate_contract_tasks(data: Path, split: str) -> Iterator[Task]:
    with tempfile.TemporaryDirectory() as directory:
        for record in read_records(data / "grounding/contractnli.jsonl"):
            if get_split(record["document"]) == split:
                path = Path(directory, "contract.txt")
                path.write_text(record["document"], "utf-8")
                yield path, [Case((), claim["claim"], claim["label"]) for claim in record["claims"]]


def generate_corpus_tasks(data: Path, split: str) -> Iterator[Task]:
    yield data / "corpora/fool-me-twice.jsonl", read_cases(data, "fool-me-twice", split)


SETS = {
    "policy": generate_policy_tasks,
    "contracts": generate_contract_tasks,
    "fool-me-twice": generate_corpus_tasks,
}


def main() -> None:
    parser = create_argument_parser(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    arguments = parser.parse_args()
    pooled_results = []
    print_figure_header()
    for name in arguments.sets:
        results, predictions = [], []
        for path, cases in SETS[name](arguments.data, arguments.split):
            with KnowledgeBase(model=arguments.model) as kb:
                kb.load(path)
                answers = kb.ask_many([case.claim for case in cases], allow_learned=arguments.allow_learned)
                results += map(Result.from_answer, cases, answers, strict=True)
                if arguments.peer:
                    peer = Peer()
                    peer.index_knowledge_base(kb)
                    predictions += [(case, peer.ask_index(case.claim)) for case in cases]
        print_figures(name, "entails", results)
        print_peer_figures(name, predictions)
        pooled_results += results
    print_precision_by_basis("documents", pooled_results)


if __name__ == "__main__":
    main()
