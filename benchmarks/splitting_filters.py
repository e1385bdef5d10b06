"""Ablation of the splitter's parse-error filters: prints the facts that each filter alone removes.

    python benchmarks/splitting_filters.py DATA [--sentences 1000] [--show 8]

A filter earns its place if it fires on these sentences and most of what it removes is not entailed.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

from entails.generation.realizer import realize_sentence
from entails.syntax.parser import NeuralParser
from entails.tasks.split import read_assertions
from entails.tasks.splitting.parse_error_filters import list_matching_filters
from entails.tasks.splitting.token_alignment import TokenAlignment
from splitting import sample_sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=1_000, help="from each corpus")
    parser.add_argument("--show", type=int, default=8, help="facts to print for each filter")
    options = parser.parse_args()
    samples = sample_sentences(options.data, options.sentences, random.Random(0))
    sentences = [sentence for sample in samples.values() for sentence in sample]
    removed = defaultdict(list)
    for analysis in read_assertions(sentences, NeuralParser()).values():
        alignment = TokenAlignment(analysis.parse, [analysis.tree, *(fact.tree for fact in analysis.facts)])
        for fact in analysis.facts:
            if len(matching := list_matching_filters(fact, alignment)) == 1:
                removed[matching[0].__name__].append((realize_sentence(fact.tree), analysis.parse.text))
    for name, facts in sorted(removed.items()):
        print(f"\n{name}: {len(facts)} facts")
        for fact, sentence in random.Random(0).sample(facts, min(options.show, len(facts))):
            print(f"  {fact}\n      {sentence}")


if __name__ == "__main__":
    main()
