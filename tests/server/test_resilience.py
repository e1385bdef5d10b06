"""Deadlines, overload, dying workers, draining and restarts.

A test that needs a call to wait holds the worker with SIGSTOP, so nothing depends on how fast anything is.
"""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from entails import KnowledgeBase
from entails_api import limits
from entails_client import DeadlineExceeded, Overloaded, PermissionDenied, Unavailable, connect
from servers import TIMEOUT_SECONDS, Server, wait_until

QUEUE = 8
FACTS = [
    "The cat ate a mouse.",
    "A lion ate a zebra.",
    "All birds have feathers.",
    "Birds fly.",
    "Penguins do not fly.",
    "A quoll is a dasyure.",
    "Every dasyure eats beetles.",
]
CLAIMS = [
    "No carnivores eat animals",
    "Some felines ate mammals",
    "Sparrows fly",
    "Penguins fly",
    "Quolls eat insects",
    "Animals have feathers",
    "Something is something",
    "Bees play chess",
]


@pytest.fixture(scope="module")
def small():
    with Server(queue=QUEUE, allow_learned=False) as server:
        yield server


@pytest.fixture
def kb(small):
    wait_until(
        lambda: small.get_metric("entails_workers") == 2 and not small.get_metric("entails_busy_workers")
    )
    with connect(small.address, timeout=TIMEOUT_SECONDS, retries=0) as client:
        yield client


@pytest.fixture
def threads():
    with ThreadPoolExecutor(QUEUE + 2) as executor:
        yield executor


@contextmanager
def block_workers(server, pool="query"):
    pids = server.get_worker_pids(pool)
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    try:
        yield pids
    finally:
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)


def wait_for_calls(server, count):
    wait_until(lambda: server.get_metric("entails_active_calls") == count)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_deadline_stops_the_search(small, kb):
    claims = ["Some mammals ate animals"] * 1_000
    with block_workers(small):
        with pytest.raises(DeadlineExceeded):
            kb.with_timeout(1).ask_many(claims, premises=FACTS)
        wait_for_calls(small, 0)
    assert wait_until(lambda: small.get_events("work stopped"))[-1]["method"] == "AskMany"
    assert kb.ask("Rex barks", premises="Rex barks.").verdict == "true"


def test_overload_is_refused_while_the_queue_is_batched_and_served(small, kb, threads):
    batches = small.get_metric("entails_batch_calls_count")
    with block_workers(small):
        waiting = [threads.submit(kb.ask, f"Pump {number} leaks") for number in range(QUEUE)]
        wait_for_calls(small, QUEUE)
        with pytest.raises(Overloaded):
            kb.ask("Rex barks")
    assert [call.result().claim for call in waiting] == [f"Pump {number} leaks" for number in range(QUEUE)]
    assert small.get_metric("entails_batch_calls_count") < batches + QUEUE


def test_calls_with_different_premises_are_not_mixed_up(small, kb, threads):
    with block_workers(small):
        premises = ["Rex barks.", "Rex does not bark.", "Tom purrs."] * 2
        waiting = [threads.submit(kb.ask, "Rex barks", premise) for premise in premises]
        wait_for_calls(small, len(premises))
    assert [call.result().verdict for call in waiting] == ["true", "false", "unknown"] * 2


def test_a_quick_claim_is_answered_while_the_only_worker_is_on_a_long_job(small, kb):
    # With premises the claims are one job, which takes far longer than this test. Closing the client ends it.
    claims = [f"Some mammals ate {number} animals" for number in range(limits.BATCH_CLAIMS)]
    with ThreadPoolExecutor(1) as executor, connect(small.address, retries=0) as slow_client:
        long_call = executor.submit(slow_client.ask_many, claims, FACTS)
        wait_until(lambda: small.get_metric("entails_busy_workers"))
        assert kb.ask("Rex barks", premises="Rex barks.").verdict == "true"
        assert not long_call.done()


def test_a_client_retries_until_the_overload_is_over(small, kb, threads):
    refused = small.get_metric("entails_calls_total", code="RESOURCE_EXHAUSTED")
    with connect(small.address, timeout=TIMEOUT_SECONDS, retries=100) as retrying_client:
        with block_workers(small):
            for _ in range(QUEUE):
                threads.submit(kb.stats)
            wait_for_calls(small, QUEUE)
            call = threads.submit(retrying_client.ask, "Rex barks")
            wait_until(lambda: small.get_metric("entails_calls_total", code="RESOURCE_EXHAUSTED") > refused)
        assert call.result().claim == "Rex barks"


def test_a_dead_worker_is_replaced_and_its_call_retried(small, kb, threads):
    with grpc.insecure_channel(small.address, [("grpc.enable_http_proxy", 0)]) as channel:
        health = health_pb2_grpc.HealthStub(channel).Watch(
            health_pb2.HealthCheckRequest(), timeout=TIMEOUT_SECONDS
        )
        statuses = (reply.ServingStatus.Name(reply.status) for reply in health)
        assert next(statuses) == "SERVING"
        with block_workers(small) as (pid,):
            call = threads.submit(kb.ask, "Rex barks", "Rex barks.")
            wait_for_calls(small, 1)
            os.kill(pid, signal.SIGKILL)
        assert call.result().verdict == "true"
        assert [next(statuses), next(statuses)] == ["NOT_SERVING", "SERVING"]
    assert small.get_worker_pids() != [pid]
    assert small.get_metric("entails_worker_deaths_total", pool="query") == 1


def test_a_dead_writer_loses_nothing_acknowledged_and_a_load_resumes(small, kb, threads, tmp_path):
    kb.add("Tom purrs.", "before")
    (tmp_path / "notes.txt").write_text("Polly talks.\n")
    with connect(small.address, timeout=TIMEOUT_SECONDS) as retrying:
        with block_workers(small, "write") as (pid,):
            call = threads.submit(retrying.load, tmp_path)
            wait_until(lambda: small.get_metric("entails_busy_workers", pool="write"))
            os.kill(pid, signal.SIGKILL)
        assert call.result().sentences == 1
    assert [answer.verdict for answer in kb.ask_many(["Tom purrs", "Polly talks"])] == ["true", "true"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A knowledge base on disk, and its answers in this process."""
    path = tmp_path_factory.mktemp("stored") / "animals.kb"
    with KnowledgeBase(path) as kb:
        kb.add(FACTS)
        answers = [kb.ask(claim) for claim in CLAIMS]
    assert {answer.verdict for answer in answers} == {"true", "false", "unknown"}
    return path, answers


def get_proof_summaries(answers):
    return [(answer.verdict, answer.proofs, answer.stop_reason) for answer in answers]


def test_sigterm_drains_and_the_answers_are_those_of_another_process(stored, threads):
    path, answers = stored
    with Server(kb=path, env={"PYTHONHASHSEED": "1"}) as server, connect(server.address, retries=0) as kb:
        worker_pids = server.get_worker_pids() + server.get_worker_pids("write")
        with block_workers(server):
            call = threads.submit(kb.ask_many, CLAIMS)
            wait_for_calls(server, 1)
            for pid in (server.process.pid, *worker_pids):  # As a service manager does.
                os.kill(pid, signal.SIGTERM)

            def is_rejecting_calls():
                with connect(server.address, retries=0, timeout=0.2) as late:
                    with pytest.raises((Unavailable, DeadlineExceeded)) as raised:
                        late.stats()
                    return raised.type is Unavailable

            wait_until(is_rejecting_calls)
        assert get_proof_summaries(call.result()) == get_proof_summaries(answers)
        assert server.process.wait(TIMEOUT_SECONDS) == 0
        assert not any(map(is_running, worker_pids))
        assert "Traceback" not in server.log


def test_a_read_only_server_gives_the_same_answers_and_its_workers_do_not_outlive_it(
    stored, threads, tmp_path
):
    path, answers = stored
    server = Server(kb=path, read_only=True, workers=2, env={"PYTHONHASHSEED": "2", "TMPDIR": str(tmp_path)})
    with server, connect(server.address) as kb:
        assert get_proof_summaries(threads.map(kb.ask, CLAIMS)) == get_proof_summaries(answers)
        assert get_proof_summaries(kb.ask_many(CLAIMS[::-1])) == get_proof_summaries(answers[::-1])
        for write in (lambda: kb.add("Rex barks."), lambda: kb.remove("added"), lambda: kb.load(__file__)):
            with pytest.raises(PermissionDenied, match="server is read-only"):
                write()
        assert server.get_worker_pids("write") == []
        workers = server.get_worker_pids()
        server.process.kill()
        wait_until(lambda: not any(map(is_running, workers)))


def test_a_health_watch_does_not_delay_shutdown_and_a_client_outlasts_the_restart(stored, threads):
    path, _ = stored
    options = {"kb": path, "read_only": True, "allow_learned": False, "drain": 10 * TIMEOUT_SECONDS}
    with Server(**options) as server, connect(server.address, timeout=TIMEOUT_SECONDS, retries=1000) as kb:
        with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
            replies = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
            statuses = (reply.ServingStatus.Name(reply.status) for reply in replies)
            assert next(statuses) == "SERVING"
            server.process.terminate()
            assert server.process.wait(TIMEOUT_SECONDS) == 0
            assert list(statuses) == ["NOT_SERVING"]
        call = threads.submit(kb.ask, "Penguins fly")
        with Server(**options, port=int(server.address.rpartition(":")[2])):
            assert call.result().verdict == "false"
