"""What only a client can get wrong: addresses, absent servers, retries, large messages and its own weight."""

import asyncio
import math
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from entails_api import limits
from entails_api.interface import NamedFile
from entails_client import InvalidInput, LimitExceeded, Unavailable, blocking, connect, connect_async


@pytest.fixture
def silent_address():
    """A port that this test holds and nobody listens on."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


def test_an_absent_server_is_one_clear_line(silent_address):
    async def ask():
        async with connect_async(silent_address, retries=1) as kb:
            await kb.ask("Rex barks")

    with connect(silent_address, retries=1) as kb:
        for call in (kb.stats, lambda: kb.load(__file__), lambda: asyncio.run(ask())):
            with pytest.raises(Unavailable, match=f"^no server is listening at {silent_address}; [^\n]*$"):
                call()


def test_the_default_retries_outlast_a_restart(silent_address, monkeypatch):
    backoffs = []
    monkeypatch.setattr(blocking, "time", SimpleNamespace(sleep=backoffs.append))
    with connect(silent_address) as kb, pytest.raises(Unavailable):
        kb.stats()
    assert 12 < sum(backoffs) < 25


@pytest.mark.parametrize("address", ["", "http://localhost:1", "localhost:port", "localhost:99999", "::1"])
def test_a_bad_address_is_refused_before_any_call(address):
    with pytest.raises(InvalidInput, match="HOST:PORT"):
        connect(address)


@pytest.mark.parametrize(
    ("address", "tls"),
    [("localhost", False), ("127.0.0.2:1", False), ("[::1]:1", False), ("kb.invalid:1", True)],
)
def test_a_token_leaves_this_machine_only_under_tls_by_default(address, tls):
    kb = connect(address, token="secret")  # Opens nothing until a call is made.
    assert kb._endpoint.tls is tls
    assert "secret" not in repr(kb)


def test_the_port_of_the_page_is_told_from_that_of_grpc(server):
    with connect(server.http_address, retries=0) as client, pytest.raises(Unavailable, match="--http"):
        client.stats()


def test_a_closed_client_says_so(server_address):
    with connect(server_address, timeout=math.inf) as kb:
        kb.stats()
    with pytest.raises(InvalidInput, match="closed"):
        kb.stats()


def test_a_call_too_large_to_send_is_refused(client):
    with pytest.raises(LimitExceeded, match="16 MiB"):
        client.add("a" * limits.REQUEST_BYTES)


def test_a_file_larger_than_any_message_streams(client, tmp_path):
    file = tmp_path / "wide.jsonl"
    padding = f'{{"text": "Tom purrs.", "other": "{"x" * 500_000}"}}\n'
    file.write_text(padding * 36 + '{"text": "Rex barks."}\n')
    assert file.stat().st_size > limits.REQUEST_BYTES
    assert client.load(file).ok
    assert client.ask("Rex barks").proofs[0].premises[0].line == 37


def test_a_file_that_cannot_be_read_is_reported_and_the_rest_loads(client, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "notes.txt").write_text("Rex barks.\n")
    report = client.load([NamedFile("gone.txt", os.fspath(tmp_path / "gone.txt")), tmp_path])
    assert [skip.source for skip in report.skipped if skip.error] == ["gone.txt"]
    assert client.ask("Rex barks").verdict == "true"


def test_threads_and_tasks_share_a_client_and_each_gets_its_own_answer(client, server_address):
    claims = [f"Pump {number} leaks" for number in range(24)]
    with ThreadPoolExecutor(8) as threads:
        assert [answer.claim for answer in threads.map(client.ask, claims)] == claims

    async def ask():
        async with connect_async(server_address) as kb:
            assert (
                client.stats() == await kb.stats()
            )  # The blocking client works inside a loop, as in a notebook.
            return await asyncio.gather(*map(kb.ask, claims))

    assert [answer.claim for answer in asyncio.run(ask())] == claims


def test_the_client_imports_nothing_of_the_engine():
    script = "import sys, entails_client; print(*{name.partition('.')[0] for name in sys.modules})"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    heavy = {"entails", "entails_server", "spacy", "faiss", "numpy", "apsw", "msgspec", "rich", "click"}
    assert "grpc" in imported.stdout.split()
    assert not heavy & set(imported.stdout.split())
