"""Train the shipped model on the train split of each set.

    python benchmarks/train_model.py DATA --kb common.kb -o kb/entails/evidence/default.json

`--steps` retrains some parts and keeps the others as `--model` has them.
"""

import sys
from dataclasses import replace
from functools import partial
from importlib.resources import files
from itertools import chain
from pathlib import Path

import msgspec

from commonsense import CORPORA
from datasets import read_cases
from documents import generate_policy_tasks
from entails import KnowledgeBase
from entails.evidence.examples import Suite
from entails.evidence.model import Model
from entails.tasks.evaluate import read_suite
from entails.tasks.evaluate.pool import Pool
from entails.training import jobs
from entails.training.gate import fit_gates
from entails.training.trainer import Trainer
from near_copies import generate_near_copies
from tables import create_argument_parser, prepare_knowledge_base
from training_sets import derive_unrelated_cases, read_example_cases, read_response_cases, read_written_cases

STEPS = ("costs", "gates", "choice")
COST_SETS = ("naturalli", "beliefbank", "scitail", "sick", "med", "fracas", "vitaminc")
COST_SAMPLE_SIZE = 300
GATE_SAMPLE_SIZES = {
    "vitaminc": 2000,
    "rte": 1300,
    "sick": 1500,
    "med": 1700,
    "proofwriter": 60,
    "beliefbank": 300,
    **dict.fromkeys(["fever-symmetric", "fool-me-twice", "scitail", "monli", "veridicality", "fracas"]),
}
QUESTION_SAMPLE_SIZES = {"openbookqa-train": 300, "regents-4th-grade": 200}
EXAMPLE_WEIGHT, WRITTEN_WEIGHT, POLICY_WEIGHT = 2.5, 3.0, 3.0


def classify_weighted_cases(pool, model, cases, weight=1.0):
    examples = chain(*pool.map(partial(jobs.classify_cases, model), cases, None))
    return [example._replace(weight=weight * example.weight) for example in examples]


def train_gates(pool, model, untrained, data):
    cases = [
        case for name, size in GATE_SAMPLE_SIZES.items() for case in read_cases(data, name, "train", size)
    ]
    cases += derive_unrelated_cases(data, "train", 450) + read_response_cases(data, "train", 300)
    examples = classify_weighted_cases(pool, model, cases)
    examples += classify_weighted_cases(pool, model, read_example_cases(), EXAMPLE_WEIGHT)
    examples += classify_weighted_cases(pool, model, read_written_cases("train"), WRITTEN_WEIGHT)
    examples += classify_weighted_cases(pool, model, generate_near_copies(data, "train"))
    for path, policy_cases in generate_policy_tasks(data, "train"):
        with KnowledgeBase() as kb, Pool(kb, [], 1, None) as policy_pool:
            kb.load(path)
            examples += classify_weighted_cases(policy_pool, model, policy_cases, POLICY_WEIGHT)
    return msgspec.structs.replace(model, gates=fit_gates(untrained, examples).gates)


def report_progress(stage, done, total):
    if done == total:
        print(f"{stage}: {total}", file=sys.stderr)


def main() -> None:
    parser = create_argument_parser(__doc__)
    parser.add_argument("--kb", type=Path, help=f"holds {', '.join(CORPORA)}; built if it is missing")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    data, model = arguments.data, arguments.model
    untrained = Model.load(str(files("entails.evidence") / "hand_set.json"))
    cost_cases = [case for name in COST_SETS for case in read_cases(data, name, "train", COST_SAMPLE_SIZE)]
    with prepare_knowledge_base(arguments.kb, data, CORPORA) as directory:
        reopen = partial(KnowledgeBase, directory, read_only=True)
        with reopen() as kb, Pool(kb, [Suite("cases", tuple(cost_cases))], arguments.workers, reopen) as pool:
            if "costs" in arguments.steps:
                start = msgspec.structs.replace(untrained, gates=model.gates, choice=model.choice)
                trainer = Trainer(pool, start, report_progress)
                model = trainer.train_costs(cost_cases, read_example_cases(), rounds=2)
                model = trainer.train_evaluation(model, cost_cases, [])
                print(*trainer.notes, sep="\n")
            if "gates" in arguments.steps:
                model = train_gates(pool, model, untrained, data)
            if "choice" in arguments.steps:
                suites = [
                    replace(suite, questions=suite.questions[:size])
                    for name, size in QUESTION_SAMPLE_SIZES.items()
                    for suite in [read_suite(data / "questions" / f"{name}.jsonl")]
                ]
                model = Trainer(pool, model, report_progress).train_choice(model, suites)
    msgspec.structs.replace(model, description="The shipped model, from benchmarks/train_model.py.").save(
        arguments.output
    )


if __name__ == "__main__":
    main()
