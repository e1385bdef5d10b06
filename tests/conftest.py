"""Fixtures for every area: one real server, and an empty knowledge base behind each interface."""

import asyncio

import pytest

from entails.entailment.download import download_models
from entails_client import connect, connect_async
from servers import Server


@pytest.fixture(scope="session", autouse=True)
def _downloaded_models():
    """On a new machine the first use of a model prints a progress line, which no test should capture."""
    download_models()


@pytest.fixture(scope="session")
def server():
    """Shared by all tests, so none may stop it. It has no tokens, and serves HTTP too."""
    with Server(workers=2, http_port=0) as running:
        yield running


@pytest.fixture(scope="session")
def server_address(server):
    return server.address


@pytest.fixture
def client(server_address):
    """A blocking client of the shared server, whose knowledge base has just been emptied."""
    with connect(server_address, timeout=120) as connected:
        for source in connected.sources():
            connected.remove(source.name)
        yield connected


class Awaiting:
    """Lets a test call the asyncio client as it would a blocking one."""

    def __init__(self, client, runner):
        self._client, self._runner = client, runner

    def __getattr__(self, name):
        method = getattr(self._client, name)
        return lambda *arguments, **keywords: self._runner.run(method(*arguments, **keywords))


@pytest.fixture(params=["embedded", "sync", "asyncio"])
def reasoner(request):
    """An empty knowledge base, through each of the three Python interfaces in turn."""
    if request.param == "embedded":
        from entails import KnowledgeBase

        with KnowledgeBase() as kb:
            yield kb
    elif request.param == "sync":
        yield request.getfixturevalue("client")
    else:
        request.getfixturevalue("client")
        # A loop of its own, which leaves the thread's current loop as other tests expect it.
        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            awaiting = Awaiting(connect_async(request.getfixturevalue("server_address"), timeout=120), runner)
            yield awaiting
            awaiting.close()
