"""A worker process: opens the knowledge base and runs the server's jobs until its socket closes."""

import gc
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

from entails import KnowledgeBase
from entails.syntax.parser import NeuralParser
from entails_api.errors import EntailsError
from entails_api.interface import Progress
from entails_api.status import get_error_name
from entails_server.telemetry import describe_fault
from entails_server.workers import messages
from entails_server.workers.handlers import handle_work
from entails_server.workers.scheduler import Scheduler

_GC_THRESHOLD = 50_000
"""In allocations. Parsing and search allocate many trees and few cycles, so frequent collection is wasted."""
_SWITCH_INTERVAL_SECONDS = 0.0005
"""How long a thread waits for the GIL while a job is between two cancellation checks. The default is 5 ms."""
_WARM_UP_CLAIMS = ("Lions hunt zebras", "No cat is an animal", "Some people do not eat meat")
"""Together they load the parser, the lexicon and the indexes."""


class _ServerConnection:
    """The worker's end of its socket. Any thread may send; only the main thread receives."""

    def __init__(self, descriptor: int) -> None:
        # If the writer's child processes inherited the socket, the server would not see the writer exit.
        os.set_inheritable(descriptor, False)
        self._socket = socket.socket(fileno=descriptor)
        self._send_lock = threading.Lock()

    def send_message(self, message: messages.Message) -> None:
        with self._send_lock:
            self._socket.sendall(messages.encode_message(message))

    def receive_message(self) -> messages.Message:
        (size,) = messages.HEADER.unpack(self._read_exactly(messages.HEADER.size))
        return messages.decode_message(self._read_exactly(size))

    def _read_exactly(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (chunk := self._socket.recv(size - len(data), socket.MSG_WAITALL)):
                raise ConnectionResetError
            data += chunk
        return data


class _WorkerLoop:
    def __init__(self, connection: _ServerConnection) -> None:
        self._connection = connection
        self._scheduler = Scheduler()
        self._resources = ExitStack()
        setup = connection.receive_message()
        assert isinstance(setup, messages.Setup)
        self._setup = setup

    def serve_jobs(self) -> None:
        with self._resources, closing(self._scheduler):
            self._start_job(0, self._open_knowledge_base)
            while True:
                match self._connection.receive_message():
                    case messages.Work() as work:
                        handler = partial(
                            handle_work, self._kb, work, allow_learned=self._setup.allow_learned
                        )
                        self._start_job(work.work_id, handler)
                    case messages.Cancel(work_id):
                        self._scheduler.cancel_job(work_id)

    def _start_job(self, work_id: int, handler: Callable[[Progress], list[bytes]]) -> None:
        def report_progress(done: int, total: int, sentences: int) -> None:
            self._connection.send_message(messages.Progress(work_id, done, total, sentences))

        def run_handler() -> None:
            try:
                reply: messages.Message = messages.Done(work_id, handler(report_progress))
            except BaseException as error:  # A panic in a Rust extension is no `Exception`.
                reply = self._to_failure_message(work_id, error)
            self._connection.send_message(reply)

        self._scheduler.start_job(work_id, run_handler)

    def _open_knowledge_base(self, progress: Progress) -> list[bytes]:
        setup = self._setup
        self._kb = KnowledgeBase(
            os.fsdecode(setup.kb),
            read_only=not setup.writer,
            create=setup.writer,
            model=os.fsdecode(setup.model) if setup.model else None,
            parser=NeuralParser(Path(os.fsdecode(setup.grammar_file)) if setup.grammar_file else None),
            workers=None if setup.writer else 1,  # There is a query worker on each core already.
            cancelled=self._scheduler.check_cancelled,
        )
        self._resources.enter_context(self._kb)
        self._kb.upgrade(progress=progress)
        if not setup.writer:
            self._kb.ask_many(_WARM_UP_CLAIMS, allow_learned=False)
            if setup.allow_learned:
                _load_classifiers()
            # These objects are never freed, and collections that traversed them would raise tail latency.
            gc.collect()
            gc.freeze()
        return []

    def _to_failure_message(self, work_id: int, error: BaseException) -> messages.Failed:
        if isinstance(error, EntailsError):
            return messages.Failed(
                work_id, get_error_name(error), str(error).encode(errors="replace").decode()
            )
        message = f"internal error ({type(error).__name__}); the server's log has the details"
        return messages.Failed(
            work_id, EntailsError.__name__, message, describe_fault(error, self._setup.log_text)
        )


def _load_classifiers() -> None:
    """Load the classifiers now, so that no call waits for that."""
    from entails.entailment.classifier import get_classifier
    from entails.entailment.download import LARGE_MODEL, SMALL_MODEL

    for model in (SMALL_MODEL, LARGE_MODEL):
        get_classifier(model)


if __name__ == "__main__":
    # A service manager signals every process at once, but the server must drain before it closes the socket.
    # Child processes do not inherit handlers, as they would SIG_IGN.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    gc.set_threshold(_GC_THRESHOLD)
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
    with suppress(ConnectionError):
        _WorkerLoop(_ServerConnection(int(sys.argv[1]))).serve_jobs()
