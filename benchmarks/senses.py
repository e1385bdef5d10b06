"""Word sense accuracy on the sets of Raganato et al. (2017), beside the first-sense baseline.

    python benchmarks/senses.py DATA_DIR

DATA_DIR/language/wsd holds pairs of NAME.data.xml and NAME.gold.key.txt. Every fifth sentence is held out:
no weight was fitted to it. A word that gets no sense counts as wrong.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from entails.lexicon.senses import compute_best_probability
from entails.lexicon.wordnet import wordnet
from entails.semantics.senses import disambiguate_entries
from entails.tasks.analyze import analyze
from entails.training.sense_corpora import TaggedSentence, read_senseval
from entails.training.senses import add_context_words, parse_corpus

COLUMNS = ("first sense", "gold lemmas", "among kept")


class Outcome(NamedTuple):
    is_correct: tuple[bool, ...]
    """For each of `COLUMNS`."""
    probability: float


def score_raw_text(sentence: TaggedSentence) -> Iterator[bool]:
    """Yield, for each tagged token, whether the first sense that `analyze` gives within it is correct."""
    words, end = analyze(sentence.text).words, -1
    for text, sense_keys in sentence.tokens:
        start, end = end + 1, end + 1 + len(text)
        if sense_keys:
            yield (
                next((word.sense for word in words if word.sense and start <= word.start < end), "")
                in sense_keys
            )


def score_gold_lemmas(sentence: TaggedSentence) -> Iterator[Outcome]:
    [(_, parse, annotations)] = parse_corpus([sentence])
    items = add_context_words(parse, annotations)
    for (entry, correct), senses in zip(
        items, disambiguate_entries(parse, [e for e, _ in items]), strict=True
    ):
        if correct:
            matches = [synset in correct for synset, _ in senses]
            is_first = wordnet().synsets(entry.lemma, entry.pos)[0] in correct
            yield Outcome((is_first, matches[0], any(matches)), compute_best_probability(senses))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    directory = parser.parse_args().data_dir / "language" / "wsd"
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    raw_outcomes: dict[str, list[bool]] = defaultdict(list)
    for sentence in read_senseval(directory):
        with_lemmas, from_raw_text = list(score_gold_lemmas(sentence)), list(score_raw_text(sentence))
        for part in (sentence.document, "held out" if sentence.is_held_out else "fitted", "all"):
            outcomes[part] += with_lemmas
            raw_outcomes[part] += from_raw_text
    if not outcomes:
        parser.error(f"{directory} has no *.data.xml file")

    print(f"{'':12}{'words':>7}" + "".join(f"{column:>13}" for column in (*COLUMNS, "raw text")))
    for part in sorted(outcomes):
        columns = (*zip(*(outcome.is_correct for outcome in outcomes[part]), strict=True), raw_outcomes[part])
        print(f"{part:12}{len(raw_outcomes[part]):7}" + "".join(f"{100 * fmean(c):13.1f}" for c in columns))

    print(f"\n{'probability':12}{'words':>7}{'correct':>13}")
    bins = defaultdict(list)
    for outcome in outcomes["held out"]:
        bins[int(outcome.probability * 5)].append(outcome)
    for _, members in sorted(bins.items()):
        probability, accuracy = fmean(m.probability for m in members), fmean(m.is_correct[1] for m in members)
        print(f"{100 * probability:<12.1f}{len(members):7}{100 * accuracy:13.1f}")


if __name__ == "__main__":
    main()
