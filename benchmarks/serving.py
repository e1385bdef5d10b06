"""Latency and throughput over gRPC, beside the peer in the same run.

    python benchmarks/serving.py DATA --kb common.kb [--large-kb large.kb]

`--kb` holds science.txt, generics.txt and conceptnet.txt, and `--large-kb` those and Wikipedia. Both are
only read. Each measurement starts its own server, which is asked no claim twice.

The peer runs in process, with block-wise quantization, and classifies the five nearest sentences one by one.
Embedding a whole corpus does not bear on the time of a query, so its index repeats the vectors of a sample.
"""

import argparse
import asyncio
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import faiss
import numpy as np

from commonsense import CORPORA
from entails.entailment.download import LARGE_MODEL, SMALL_MODEL, ModelSpec
from entails.evidence.encoder import get_encoder
from entails_client import connect, connect_async
from peer import Peer
from served import ENTAILS, read_claims, run_server
from tables import print_header, print_row

CLIENT_COUNT = 32
WARM_UP_COUNT = 30
PEER_PREMISE_COUNT = 5
PEER_SAMPLE_SIZE = 1000


def time_calls(call: Callable[[str], object], claims: Sequence[str]) -> list[float]:
    """Return the milliseconds of each call after the first `WARM_UP_COUNT`."""
    milliseconds = []
    for claim in claims:
        start = time.perf_counter()
        call(claim)
        milliseconds.append((time.perf_counter() - start) * 1000)
    return milliseconds[WARM_UP_COUNT:]


def print_latency(name: str, milliseconds: Sequence[float]) -> None:
    figures = (*np.percentile(milliseconds, [50, 99]), np.mean(milliseconds))
    print_row(name, len(milliseconds), *(f"{figure:.1f}" for figure in figures))


def measure_latency(kb: Path, claims: Sequence[str], allow_learned: bool) -> list[float]:
    with run_server(kb, "--read-only") as server, connect(server.grpc) as client:
        return time_calls(partial(client.ask, allow_learned=allow_learned), claims)


def measure_peer(data: Path, spec: ModelSpec, claims: Sequence[str]) -> list[float]:
    corpus = [line for name in CORPORA for line in (data / "corpora" / name).read_text().splitlines()]
    sample = random.Random(0).sample(corpus, PEER_SAMPLE_SIZE)
    peer, encode = Peer(spec, blockwise=True), get_encoder().encode
    vectors = np.array([encode(sentence).sentence for sentence in sample])
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    index.add(np.resize(vectors * 1e-6, (len(corpus) - len(sample), vectors.shape[1])))

    def ask_peer(claim: str) -> None:
        _, [rows] = index.search(encode.__wrapped__(claim).sentence[None], PEER_PREMISE_COUNT)
        for row in rows:
            peer.classify_text(sample[row % len(sample)], claim)

    return time_calls(ask_peer, claims)


def print_throughput(name: str, kb: Path, claims: list[str], *flags: str, executable: Path = ENTAILS) -> None:
    warm_up, fresh = claims[:WARM_UP_COUNT], claims[WARM_UP_COUNT:]
    with (
        run_server(kb, "--read-only", *flags, executable=executable) as server,
        connect(server.grpc) as client,
    ):
        client.ask_many(warm_up)
        start = time.perf_counter()
        batch_rate = len(client.ask_many(fresh[::2])) / (time.perf_counter() - start)
        print_row(name, round(batch_rate), round(asyncio.run(measure_rate(server.grpc, fresh[1::2]))))


async def measure_rate(address: str, claims: list[str]) -> float:
    """Each client has its own connection, and asks its next claim when the last is answered."""
    clients = [connect_async(address) for _ in range(CLIENT_COUNT)]
    await asyncio.gather(*(client.stats() for client in clients))
    pending = iter(claims)

    async def ask_pending(client) -> None:
        for claim in pending:
            await client.ask(claim)

    start = time.perf_counter()
    await asyncio.gather(*map(ask_pending, clients))
    seconds = time.perf_counter() - start
    await asyncio.gather(*(client.close() for client in clients))
    return len(claims) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kb", type=Path, required=True)
    parser.add_argument("--large-kb", type=Path)
    parser.add_argument(
        "--baseline",
        type=Path,
        nargs=2,
        metavar=("COMMAND", "KB"),
        help="another version's command and its copy of --kb, for the throughput",
    )
    parser.add_argument("--claims", type=int, default=300, help="for each latency")
    parser.add_argument("--peer-claims", type=int, default=40)
    arguments = parser.parse_args()
    claims = read_claims(arguments.data)
    random.Random(0).shuffle(claims)
    asked = claims[: WARM_UP_COUNT + arguments.claims]
    print_header("milliseconds", "claims", "median", "p99", "mean")
    print_latency("ask, allow_learned=False", measure_latency(arguments.kb, asked, False))
    print_latency("ask, default settings", measure_latency(arguments.kb, asked, True))
    if arguments.large_kb:
        print_latency("ask, allow_learned=False, large", measure_latency(arguments.large_kb, asked, False))
    for name, spec in (("small", SMALL_MODEL), ("large", LARGE_MODEL)):
        milliseconds = measure_peer(arguments.data, spec, asked[: WARM_UP_COUNT + arguments.peer_claims])
        print_latency(f"peer, {name} classifier", milliseconds)
    print_header("claims a second", "ask_many", f"{CLIENT_COUNT} clients")
    print_throughput("--no-learned", arguments.kb, claims, "--no-learned")
    if arguments.baseline:
        executable, kb = arguments.baseline
        print_throughput("baseline", kb, claims, executable=executable)


if __name__ == "__main__":
    main()
