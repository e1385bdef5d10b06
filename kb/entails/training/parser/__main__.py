"""Train the parser, and replace the weights, grammar and confidence model in `entails/syntax/data`."""

import argparse
from pathlib import Path

import numpy as np
from msgspec import json

from entails.syntax.confidence import CONFIDENCE_PATH
from entails.syntax.grammar import GRAMMAR_PATH, Grammar, write_fragment_counts
from entails.syntax.neural.weights import WEIGHTS_PATH
from entails.training.parser.calibration import count_training_fragments, fit_confidence_model
from entails.training.parser.fine_tuning import export_weights, load_base_pipeline, train_pipeline
from entails.training.parser.treebank import get_partition, read_treebank


def main() -> None:
    options = argparse.ArgumentParser(prog="python -m entails.training.parser", description=__doc__)
    options.add_argument("treebank", type=Path, help="gzipped JSON Lines: text, words, tags, heads, deps")
    options.add_argument("--keep-weights", action="store_true", help="refit the grammar and confidence only")
    arguments = options.parse_args()
    try:
        sentences = read_treebank(arguments.treebank)
    except (OSError, EOFError, ValueError) as error:
        options.error(f"cannot read the treebank: {error}")
    train, dev = ([row for row in sentences if get_partition(row) == name] for name in ("train", "dev"))
    if not train or not dev:
        options.error(f"{arguments.treebank} has too few sentences to partition: {len(sentences)}")

    if not arguments.keep_weights:
        pipeline = load_base_pipeline()
        train_pipeline(pipeline, train)
        np.savez_compressed(WEIGHTS_PATH, allow_pickle=False, **export_weights(pipeline))
    counts = count_training_fragments(train)
    write_fragment_counts(counts, GRAMMAR_PATH)
    coefficients = fit_confidence_model(dev, Grammar(counts))
    CONFIDENCE_PATH.write_bytes(json.format(json.encode(coefficients)) + b"\n")
    print(f"Wrote {WEIGHTS_PATH.parent}. Increment PIPELINE_VERSION in entails/syntax/parser.py.")


if __name__ == "__main__":
    main()
