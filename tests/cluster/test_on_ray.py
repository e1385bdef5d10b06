"""A cluster of this machine alone: bound to loopback, with no usage reports and no dashboard."""

import ipaddress
import itertools
import json
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from entails import KnowledgeBase
from entails.ingestion.worker import get_reader_version
from entails.storage.cluster.connection import open_connection
from entails.storage.cluster.sharded import list_shard_directories
from entails.syntax.parser import NeuralParser
from entails_api.errors import Unavailable
from entails_client import connect
from ingestion.corpora import NOUNS, VERBS, make_sentences, read_contents, write_lines
from ingestion.releases import RELEASES, VERDICTS, get_verdicts, invalidate_facts
from servers import Server, wait_until

ray = pytest.importorskip("ray")


@pytest.fixture(scope="module")
def address():
    with open_connection("local") as started:
        yield started


@pytest.fixture
def kb(address, tmp_path):
    with KnowledgeBase(tmp_path / "kb", shards=2, ray=address) as opened:
        yield opened


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setattr("entails.ingestion.pipeline.JOB_CHARACTERS", 500)
    made = make_sentences(600)
    made += [f"No {who} {did} a cat." for who, did in zip(NOUNS, itertools.cycle(VERBS))]
    made += [f"Every {who} {did} a dog." for who, did in zip(NOUNS, itertools.cycle(VERBS[::-1]))]
    records = [json.dumps({"text": " ".join(made[first : first + 20])}) for first in range(0, len(made), 20)]
    return write_lines(tmp_path / "records.jsonl", records)


def get_outcome(answer):
    return answer.verdict, answer.proofs


def get_actor_pid(kb, number):
    from entails.storage.cluster.ray_backend import NAMESPACE, get_actor_name

    actor = ray.get_actor(
        get_actor_name(list_shard_directories(kb.path, 2)[number], get_reader_version(NeuralParser())),
        NAMESPACE,
    )
    return ray.get(actor.__ray_call__.remote(lambda _: os.getpid()))


def test_the_cluster_keeps_to_loopback(kb):
    kb.add("The cat ate a mouse.")
    descendants = psutil.Process().children(recursive=True)
    ends = []
    for process in descendants:
        try:
            assert "dashboard.py" not in " ".join(process.cmdline()[:3])
            ends += [end.ip for link in process.net_connections() for end in (link.laddr, link.raddr) if end]
        except psutil.NoSuchProcess:
            continue
    assert ends
    assert all(ipaddress.ip_address(end.removeprefix("::ffff:")).is_loopback for end in ends)


def test_the_local_cluster_requires_a_token(address):
    assert ray._raylet.get_authentication_mode() == ray._raylet.AuthenticationMode.TOKEN


def test_no_cluster_is_started_if_authentication_is_off(monkeypatch):
    """Some versions of Ray read RAY_AUTH_MODE at import, so that setting it later has no effect."""
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(ray, "is_initialized", lambda: False)
    monkeypatch.setattr(ray, "init", lambda *_, **__: pytest.fail("a cluster was started"))
    monkeypatch.setattr(
        "ray._private.authentication.authentication_utils.is_token_auth_enabled", lambda: False
    )
    with pytest.raises(Unavailable, match="authentication is off"), open_connection("local"):
        pass


def test_the_examples_have_the_same_verdicts_as_in_one_knowledge_base(kb):
    unsharded, asked = KnowledgeBase(), 0
    text = (Path(__file__).parents[1] / "semantics.examples").read_text(encoding="utf-8")
    for number, block in enumerate(text.split("\n\n")):
        lines = [line.partition(": ") for line in block.splitlines() if not line.startswith("#")]
        claims = [claim for label, _, claim in lines if label in ("TRUE", "FALSE", "UNK", "CONFLICT")]
        premises = ["".join(line) for line in lines[: len(lines) - len(claims)]]
        # Added one by one, neighbours land in different shards.
        for base, premise in itertools.product((kb, unsharded), premises):
            base.add(premise, str(number))
        sources = [str(number)] if premises else []
        sharded, single = (
            base.ask_many(claims, sources=sources, allow_learned=False) for base in (kb, unsharded)
        )
        assert list(map(get_outcome, sharded)) == list(map(get_outcome, single)), block
        asked += len(claims)
    assert asked == len(re.findall("^(TRUE|FALSE|UNK|CONFLICT): ", text, re.MULTILINE)) > 0


def test_a_proof_an_exception_and_a_conflict_span_shards(kb):
    pairs = [
        ("All dasyures have spots.", "A quoll is a dasyure.", "Quolls have spots.", "true"),
        ("Birds fly.", "Penguins do not fly.", "Penguins fly.", "false"),
        ("All cats have tails.", "No cats have tails.", "All cats have tails.", "conflict"),
    ]
    for first, second, claim, verdict in pairs:
        kb.add(first)
        kb.add(second)
        assert kb.ask(claim).verdict == verdict
    for directory in list_shard_directories(kb.path, 2):
        shard = KnowledgeBase(directory, read_only=True)
        assert shard.stats().sentences == 3
        assert shard.ask(pairs[2][2]).verdict in ("true", "false")


def test_killed_workers_lose_nothing_and_a_thousand_claims_agree(kb, corpus):
    commits, killed = itertools.count(), []

    def kill_workers(*_):
        if next(commits) == 2:
            workers = [p for p in psutil.Process().children(recursive=True) if p.name().startswith("ray::")]
            killed.extend(p.pid for p in workers if p.name().startswith(("ray::IDLE", "ray::_analyze")))
            for pid in [*killed, get_actor_pid(kb, 0)]:
                os.kill(pid, signal.SIGKILL)

    unsharded = KnowledgeBase(workers=1)
    assert kb.load(corpus, progress=kill_workers) == unsharded.load(corpus)
    assert killed
    assert read_contents(kb) == read_contents(unsharded)
    assert kb.load(corpus).unchanged

    draw = random.Random(0)
    claims = [
        f"{draw.choice(['A', 'No', 'Every'])} {draw.choice([*NOUNS, 'person'])} {draw.choice(VERBS)}"
        f" a {draw.choice([*NOUNS, 'person', 'cat', 'dog', 'mammal'])}."
        for _ in range(1000)
    ]
    expected = [answer.verdict for answer in unsharded.ask_many(claims, allow_learned=False)]
    assert [answer.verdict for answer in kb.ask_many(claims, allow_learned=False)] == expected
    assert {"true", "false", "unknown"} <= set(expected)


def test_shards_in_actors_are_upgraded_through_their_root(address, tmp_path):
    shutil.unpack_archive(RELEASES[0], tmp_path)
    directory = invalidate_facts(tmp_path / "sharded")
    for read_only in (True, False):
        with KnowledgeBase(directory, read_only=read_only, ray=address) as kb:
            assert get_verdicts(kb) == VERDICTS
            assert kb.is_outdated() == read_only


def test_a_shard_that_is_down_is_unavailable_until_it_is_back(kb, tmp_path):
    kb.add("The cat ate a mouse.")
    pid = get_actor_pid(kb, 1)
    shutil.move(kb.path / "shard-001", tmp_path / "away")
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not psutil.pid_exists(pid))
    with pytest.raises(Unavailable, match="shard"):
        kb.ask("The cat ate a mouse.")
    shutil.move(tmp_path / "away", kb.path / "shard-001")
    assert kb.ask("The cat ate a mouse.").verdict == "true"


def test_the_command_loads_on_a_cluster_and_the_server_holds_the_shards(address, corpus, tmp_path):
    command = [Path(sys.executable).with_name("entails"), "load", corpus, "--kb", tmp_path / "kb"]
    subprocess.run([*command, "--ray", address, "--shards", "2"], check=True, capture_output=True)
    with (
        Server(kb=tmp_path / "kb", env={"ENTAILS_RAY": address}) as server,
        connect(server.address, timeout=120, retries=0) as client,
    ):
        assert client.ask("A person saw a sailor.").verdict == "true"
        client.add("The cat ate a mouse.")
        assert client.ask("A feline ate a rodent.").verdict == "true"
        pid = get_actor_pid(KnowledgeBase(tmp_path / "kb"), 0)
        shutil.rmtree(tmp_path / "kb" / "shard-000")
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda: not psutil.pid_exists(pid))
        with pytest.raises(Unavailable, match="shard"):
            client.ask("A feline ate a rodent.")


def test_a_cluster_that_is_not_there_is_one_line(corpus, tmp_path):
    with socket.socket() as unused_socket:
        unused_socket.bind(("127.0.0.1", 0))
        command = [Path(sys.executable).with_name("entails"), "load", corpus, "--kb", tmp_path / "kb"]
        options = ["--ray", f"127.0.0.1:{unused_socket.getsockname()[1]}"]
        done = subprocess.run([*command, *options], capture_output=True, text=True, check=False)
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1
    assert "Ray cluster" in done.stderr
