"""The server's handle on one worker process."""

import asyncio
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import Self

from entails_api.errors import EntailsError, Unavailable
from entails_api.status import to_error
from entails_server.telemetry import log
from entails_server.workers import messages

_QUERY_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "MALLOC_ARENA_MAX": "1",  # Otherwise glibc retains freed memory separately for each job thread.
}
_EXIT_SECONDS = 10.0


class Worker:
    def __init__(
        self, process: asyncio.subprocess.Process, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._process, self._reader, self._writer = process, reader, writer
        self.pid = process.pid

    @classmethod
    async def start_process(cls, setup: messages.Setup, temporary_directory: str) -> Self:
        """Return a ready worker. It is a new interpreter, since forking gRPC or FAISS can hang."""
        server_socket, worker_socket = socket.socketpair()
        with worker_socket:
            reader, writer = await asyncio.open_unix_connection(sock=server_socket, limit=1 << 20)
            try:
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", "entails_server.workers", str(worker_socket.fileno())),
                    pass_fds=[worker_socket.fileno()],
                    stdin=asyncio.subprocess.DEVNULL,
                    env={
                        **os.environ,
                        "TMPDIR": temporary_directory,
                        **({} if setup.writer else _QUERY_ENVIRONMENT),
                    },
                    start_new_session=True,
                )
            except OSError as error:
                writer.close()
                raise Unavailable(f"cannot start a worker: {error.strerror}") from None
        worker = cls(process, reader, writer)
        try:
            worker.send_message(setup)
            while isinstance(reply := await worker.receive_message(), messages.Progress):
                log("upgrading", pid=worker.pid, done=reply.done, total=reply.total)
            if isinstance(reply, messages.Failed):
                raise convert_failure(reply)
            if reply is None:
                raise Unavailable("a worker died as it started; the machine may be short of memory")
        except BaseException:
            worker.kill_process()
            await worker.stop_process()
            raise
        return worker

    def send_message(self, message: messages.Message) -> None:
        self._writer.write(messages.encode_message(message))

    async def receive_message(self) -> messages.Message | None:
        """Return the next message, or None if the worker has exited."""
        try:
            (size,) = messages.HEADER.unpack(await self._reader.readexactly(messages.HEADER.size))
            return messages.decode_message(await self._reader.readexactly(size))
        except asyncio.IncompleteReadError, ConnectionError:
            return None

    def kill_process(self) -> None:
        """End the worker and any processes that it started for a load."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)

    async def stop_process(self) -> int:
        """Close the socket, which makes the worker close the knowledge base and exit. Return its status."""
        self._writer.transport.abort()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._process.wait(), _EXIT_SECONDS)
        finally:
            if self._process.returncode != 0:
                self.kill_process()
        return await self._process.wait()


def convert_failure(failure: messages.Failed) -> EntailsError:
    if failure.fault:
        log("fault", "error", **failure.fault)
    return to_error(failure.message, failure.error)
