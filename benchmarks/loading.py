"""Load Wikipedia, and measure the load and the knowledge base that it makes.

    python benchmarks/loading.py DATA --keep DIR --sentences 10000 100000 all
    python benchmarks/loading.py DATA --keep DIR --sentences all --parts recall buried

DATA holds corpora/wikipedia-*.jsonl.gz, entailment/med.jsonl and entailment/sick.jsonl. In DIR each size's
knowledge base and figures are kept, so that parts can be run later and alone. A finished load is not
repeated. The projection is made from all the sizes found there.
"""

import argparse
import json
import math
import tempfile
from pathlib import Path

import numpy as np

from loading_parts import PARTS
from loading_speed import CORES, measure_load, measure_spacy_rate

TARGET_SENTENCES = 270_000_000


def print_figures(title, figures):
    print(f"\n{title}")
    for name, value in figures.items():
        decimals = 0 if abs(value) >= 1000 or isinstance(value, int) else 2
        print(f"  {name:<48}{value:>14,.{decimals}f}", flush=True)


def project_figures(measured):
    """Costs are linear in those of the largest size. Latency is fitted as a power of the size."""
    measured = sorted(
        (figures for figures in measured if "sentences" in figures), key=lambda f: f["sentences"]
    )
    largest = measured[-1]
    scale = TARGET_SENTENCES / largest["sentences"]
    hours, driver_hours = (
        largest[name] * scale / 3600 for name in ("CPU seconds", "CPU seconds of the main process")
    )
    projection = {
        "core-hours to load": hours,
        "hours on 100 cores": hours / 100,
        "hours of one driver, if it also did the writing": driver_hours,
        "disk, GB": largest["bytes a sentence on disk"] * TARGET_SENTENCES / 1e9,
        "memory for FAISS, GB": largest["bytes a sentence in FAISS"] * TARGET_SENTENCES / 1e9,
        "shards of the largest size measured": math.ceil(scale),
    }
    timed = [(f["sentences"], f["ask, median ms"]) for f in measured if "ask, median ms" in f]
    if len(timed) > 1:
        power, factor = np.polyfit(*np.log(timed).T, 1)
        projection["power of the size by which latency grows"] = power
        projection["median ms on a shard of 2 million, without Ray"] = math.exp(factor) * 2e6**power
    sizes = ", ".join(f"{figures['sentences']:,}" for figures in measured)
    print_figures(f"Projection to {TARGET_SENTENCES:,} sentences, from {sizes}", projection)


def save_figures(record, figures):
    record.write_text(json.dumps(figures, indent=1, default=float))


def run_benchmarks(data, keep, sizes, parts):
    stock = measure_spacy_rate(data) if "spacy" in parts else None
    if stock:
        print_figures(f"Stock spaCy on {CORES} cores", {"words/s": stock})
    for size in sizes:
        directory, record = keep / f"wikipedia-{size}.kb", keep / f"wikipedia-{size}.json"
        figures = json.loads(record.read_text()) if record.exists() and directory.exists() else {}
        figures = figures or measure_load(data, directory, size)
        save_figures(record, figures)
        for part in (part for part in PARTS if part in parts):
            figures |= PARTS[part](data, directory)
            save_figures(record, figures)
        compared = {"times stock spaCy": figures["words/s"] / stock} if stock else {}
        print_figures(f"Wikipedia, {size}", figures | compared)
    project_figures([json.loads(record.read_text()) for record in keep.glob("wikipedia-*.json")])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--sentences", nargs="+", default=["10000"], help='numbers, or "all" (default: 10000)'
    )
    parser.add_argument("--keep", type=Path, metavar="DIR")
    parser.add_argument(
        "--parts",
        nargs="*",
        choices=["spacy", *PARTS],
        default=["spacy", *PARTS],
        help="what to measure besides the load (default: all)",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        keep = options.keep or Path(temporary_directory)
        keep.mkdir(parents=True, exist_ok=True)
        run_benchmarks(options.data.resolve(), keep.resolve(), options.sentences, options.parts)


if __name__ == "__main__":
    main()
