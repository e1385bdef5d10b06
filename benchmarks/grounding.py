"""`check` on RAGTruth (Niu et al. 2024): supported sentences passed, and unsupported ones stopped.

    python benchmarks/grounding.py DATA [--split test] [--limit 100] [--peer]

A sentence passes if it has a claim and all its claims are verified. Responses are split by their source's id.
With --peer, the retrieval and classifier pipeline of peer.py runs on the same sentences.
"""

import argparse
import json
import random
import time
from pathlib import Path

from entails import KnowledgeBase
from entails.tasks.evaluate import Rate
from splits import get_split
from tables import print_header, print_row

PEER_THRESHOLD = 0.9


def load_responses(data_directory, split, limit):
    lines = (data_directory / "grounding" / "ragtruth.jsonl").read_text("utf-8").splitlines()
    responses = [row for row in map(json.loads, lines) if get_split(row["id"]) == split and row["sentences"]]
    random.Random(0).shuffle(responses)
    return responses[:limit]


def check_sentences(kb, response, arguments):
    """Return, for each labelled sentence of `response`, whether `check` passes it."""
    passages = [{"text": text} for text in response["passages"]]
    result = kb.check(
        response["response"],
        passages,
        allow_learned=not arguments.no_learned,
        min_confidence=arguments.min_confidence,
    )
    outcomes = []
    for sentence in response["sentences"]:
        claims = [
            claim for claim in result if claim.start < sentence["end"] and sentence["start"] < claim.end
        ]
        outcomes.append(bool(claims) and all(claim.status == "verified" for claim in claims))
        if arguments.verbose and outcomes[-1] != (sentence["label"] == "true"):
            print(sentence["label"], response["response"][sentence["start"] : sentence["end"]], sep="\t")
            for claim in claims:
                spans = [span.text for span in claim.unsupported_spans]
                print("", claim.status, f"{claim.answer.probability:.2f}", claim.text, spans, sep="\t")
    return outcomes


def predict_sentences(peer, response):
    texts = [response["response"][sentence["start"] : sentence["end"]] for sentence in response["sentences"]]
    return [peer.predict(response["passages"], text).probability > PEER_THRESHOLD for text in texts]


def print_figures(name, responses, run):
    started = time.process_time()
    outcomes = [passed for response in responses for passed in run(response)]
    seconds = (time.process_time() - started) / len(responses)
    labels = [sentence["label"] == "true" for response in responses for sentence in response["sentences"]]
    pairs = list(zip(outcomes, labels, strict=True))
    passed = Rate.from_outcomes(outcome for outcome, is_supported in pairs if is_supported)
    stopped = Rate.from_outcomes(not outcome for outcome, is_supported in pairs if not is_supported)
    print_row(name, passed.total, passed, stopped.total, stopped, f"{seconds:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the directory that holds grounding/ragtruth.jsonl")
    parser.add_argument("--split", choices=("train", "dev", "test"), default="test")
    parser.add_argument("--limit", type=int, help="the number of responses, sampled with a fixed seed")
    parser.add_argument("--min-confidence", type=float)
    parser.add_argument("--no-learned", action="store_true")
    parser.add_argument("--peer", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="print the misses; not for the test split")
    arguments = parser.parse_args()
    if arguments.verbose and arguments.split == "test":
        parser.error("--verbose needs --split train or dev: the misses of the test split are not studied")
    responses = load_responses(arguments.data, arguments.split, arguments.limit)
    print_header("system", "supported", "passed", "unsupported", "stopped", "CPU seconds a response")
    with KnowledgeBase(workers=1) as kb:
        kb.check("Otters swim well.", "Otters are good swimmers.", allow_learned=not arguments.no_learned)
        print_figures("entails", responses, lambda response: check_sentences(kb, response, arguments))
    if arguments.peer:
        from peer import Peer

        peer = Peer()
        print_figures("peer", responses, lambda response: predict_sentences(peer, response))


if __name__ == "__main__":
    main()
