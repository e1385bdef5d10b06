"""For loading.py: what is measured on the loaded knowledge base.

Each part takes the data and the knowledge base's directory, and returns its figures.
"""

import json
import random
import subprocess
import sys
import time
from collections import Counter
from itertools import islice

import numpy as np

from entails import KnowledgeBase
from entails.lexicon.embeddings import embed_sentences
from entails.storage.records import unpack_vectors
from entails.syntax.parser import parse_sentences
from loading_speed import read_articles, run_query

TEMPORARY_SOURCE = "benchmark"


def read_cases(data):
    """MED and SICK, shuffled."""
    found = [
        json.loads(line)
        for name in ("med", "sick")
        for line in (data / "entailment" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    ]
    random.Random(0).shuffle(found)
    return found


def measure_milliseconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - start) * 1000


def summarize_latencies(name, times):
    return {f"{name}, median ms": np.median(times), f"{name}, p99 ms": np.percentile(times, 99)}


OPENING = """
import sys, time
start = time.perf_counter()
import numpy as np
from entails import KnowledgeBase
from entails.lexicon.embeddings import DIMENSIONS
imported = time.perf_counter()
with KnowledgeBase(sys.argv[1], read_only=True).view() as view:
    view.search_vectors(np.ones((1, DIMENSIONS), np.float32), 10)
print(imported - start, time.perf_counter() - imported)
"""


def measure_open(data, directory):
    """In a new process, up to the first search of FAISS."""
    printed = subprocess.check_output([sys.executable, "-c", OPENING, directory], text=True)
    return dict(zip(("import, seconds", "open, seconds"), map(float, printed.split()), strict=True))


def measure_ask(data, directory):
    """MED's and SICK's claims, which are mostly unknown, and short stored sentences, which are true."""
    stored = "SELECT text FROM sentences WHERE facts NOT NULL AND length(text) < 80 AND id % 7 = 0 LIMIT 250"
    claims = [case["claim"] for case in read_cases(data)[:250]] + [
        text for (text,) in run_query(directory, stored)
    ]
    with KnowledgeBase(directory, create=False) as kb:
        kb.ask("The parser has started.")
        times = [measure_milliseconds(kb.ask, claim) for claim in claims]
    return summarize_latencies("ask", times)


def measure_add(data, directory):
    sentences = [f"The ferry carried {number} passengers to Port Zembla." for number in range(2, 202)]
    times, seen = [], 0
    with KnowledgeBase(directory, create=False) as kb:
        kb.add("The parser has started.", TEMPORARY_SOURCE)
        for sentence in sentences:
            times.append(measure_milliseconds(kb.add, sentence, TEMPORARY_SOURCE))
            proofs = kb.ask(sentence).proofs
            seen += any(premise.text == sentence for proof in proofs for premise in proof.premises)
        kb.remove(TEMPORARY_SOURCE)
    return {
        **summarize_latencies("add", times),
        "added sentences that the next ask cites, %": 100 * seen / len(sentences),
    }


def measure_recall(data, directory):
    """The share of the exact ten nearest that are found. A tie with the tenth counts as one of them."""
    openings = [article["text"][:300].split(". ")[0] for article in islice(read_articles(data), 0, 4000, 20)]
    vectors = embed_sentences(parse_sentences([case["claim"] for case in read_cases(data)[:200]] + openings))
    best = np.full((len(vectors), 10), -1, np.float32)
    rows = run_query(directory, "SELECT vector FROM sentences WHERE vector NOT NULL")
    while block := [vector for (vector,) in islice(rows, 20_000)]:
        scores = np.hstack([best, vectors @ unpack_vectors(block).T])
        best = np.partition(scores, -10, axis=1)[:, -10:]
    with KnowledgeBase(directory, create=False) as kb, kb.view() as view:
        found = view.search_vectors(vectors, 10)
        times = [measure_milliseconds(view.search_vectors, vector[None], 10) for vector in vectors]
    right = sum(
        hit.score >= least - 1e-5 for hits, least in zip(found, best.min(axis=1), strict=True) for hit in hits
    )
    return {
        "FAISS recall of the ten nearest, %": 10 * right / len(vectors),
        **summarize_latencies("nearest", times),
    }


def measure_buried(data, directory, expected=1000):
    """Cases that are proved, and rightly, from their own premises alone: is there still such a proof?"""
    empty = KnowledgeBase()
    decided = (case for case in read_cases(data) if case["label"] in ("true", "false"))
    provable = list(
        islice((c for c in decided if empty.ask(c["claim"], c["premises"]).verdict == c["label"]), expected)
    )
    with KnowledgeBase(directory, create=False) as kb:
        for case in provable:
            kb.add(case["premises"], TEMPORARY_SOURCE)
        answers = kb.ask_many([case["claim"] for case in provable])
        kb.remove(TEMPORARY_SOURCE)
    pairs = list(zip(provable, answers, strict=True))
    lost = [(case, a) for case, a in pairs if not any(proof.verdict == case["label"] for proof in a.proofs)]
    # Some proofs hold by design only in a single document, and are lost beside any second one.
    empty.add("Quartz is hard.")
    causes = [
        str(answer.stop_reason)
        if empty.ask(case["claim"], case["premises"]).verdict == case["label"]
        else "needs a single document"
        for case, answer in lost
    ]
    listing = (f"{cause}: {json.dumps(case)}\n" for cause, (case, _) in zip(causes, lost, strict=True))
    directory.with_suffix(".lost").write_text("".join(sorted(listing)))
    return {
        "buried cases": len(provable),
        "buried cases still proved, %": 100 - 100 * len(lost) / len(provable),
        "buried cases with the same verdict, %": 100 * np.mean([a.verdict == c["label"] for c, a in pairs]),
        **{f"buried cases lost: {cause}": count for cause, count in Counter(causes).most_common()},
    }


PARTS = {
    "open": measure_open,
    "ask": measure_ask,
    "recall": measure_recall,
    "add": measure_add,
    "buried": measure_buried,
}
