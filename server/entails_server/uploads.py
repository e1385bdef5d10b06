"""Streamed loading: file chunks are spooled to disk and passed to the writer in groups."""

import asyncio
import itertools
import tempfile
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable
from pathlib import Path

import msgspec

from entails_api import limits
from entails_api.errors import InvalidInput, LimitExceeded, StoreError
from entails_api.v1 import reasoner_pb2 as pb
from entails_server.workers import messages
from entails_server.workers.pool import Job, Pool

# A group is large enough to keep the writer's processes busy, and small enough that other writes get a turn.
_GROUP_BYTES = 8 << 20
_GROUP_FILES = 1_000
_NAME_CHARACTERS = 4_096
_PROGRESS_SECONDS = 0.2

Reply = Callable[[pb.LoadResponse], Awaitable[object]]


async def load(
    chunks: AsyncIterable[pb.LoadRequest], reply: Reply, writer: Pool, temporary_directory: str
) -> None:
    """Load a stream's files. While a group loads the stream is not read, which applies backpressure."""
    done = pb.LoadProgress()
    with tempfile.TemporaryDirectory(dir=temporary_directory) as spool_directory:
        async for group in _group_files(chunks, Path(spool_directory)):
            response = await _load_group(group, done, reply, writer)
            for path in (Path(path) for _, path, _ in group.files):
                done.bytes_read += path.stat().st_size
                path.unlink()
            done.sentences += response.report.sentences
            response.progress.CopyFrom(done)
            await reply(response)


async def _group_files(
    chunks: AsyncIterable[pb.LoadRequest], spool_directory: Path
) -> AsyncIterator[messages.Spooled]:
    # Files are numbered, so that no client input becomes part of a path.
    paths = (spool_directory / str(number) for number in itertools.count())
    path, name, size = next(paths), "", 0
    options: bytes | None = None
    group: dict[str, tuple[str, str, str]] = {}
    group_size = 0
    is_single_file = has_finished_file = False
    async for chunk in chunks:
        if options is None:
            options = chunk.options.SerializeToString()
            is_single_file = chunk.options.HasField("source")
        elif is_single_file and has_finished_file:
            raise InvalidInput("a load that sets source takes exactly one file")
        if not 0 < len(chunk.name) <= _NAME_CHARACTERS:
            raise InvalidInput(f"each chunk of a file needs a name of 1 to {_NAME_CHARACTERS:,} characters")
        if chunk.name != name:
            name, size = chunk.name, 0
        if size + len(chunk.data) > limits.UPLOAD_BYTES:
            raise LimitExceeded(f"{name!r} is over the limit of {limits.UPLOAD_BYTES >> 30} GiB; split it")
        await asyncio.to_thread(_write_chunk, path, chunk.data, append=size > 0)
        size += len(chunk.data)
        if not chunk.last:
            continue
        if name in group:  # A later version must be loaded after the earlier, not beside it.
            yield messages.Spooled(options, list(group.values()))
            group, group_size = {}, 0
        group[name] = (name, str(path), chunk.directory)
        group_size += size
        has_finished_file = True
        path, size = next(paths), 0
        if group_size >= _GROUP_BYTES or len(group) >= _GROUP_FILES:
            yield messages.Spooled(options, list(group.values()))
            group, group_size = {}, 0
    if group and options is not None:
        yield messages.Spooled(options, list(group.values()))


def _write_chunk(path: Path, data: bytes, append: bool) -> None:
    try:
        with path.open("ab" if append else "wb") as file:
            file.write(data)
    except OSError as error:
        raise StoreError(f"the server cannot hold the upload: {error.strerror}") from None


async def _load_group(
    group: messages.Spooled, before: pb.LoadProgress, reply: Reply, writer: Pool
) -> pb.LoadResponse:
    """Only the latest progress is kept, so a client that reads slowly costs no memory."""
    latest_progress: list[messages.Progress] = []

    def record_progress(progress: messages.Progress) -> None:
        latest_progress[:] = [progress]

    loading = asyncio.create_task(
        writer.run_job(Job("Load", msgspec.msgpack.encode(group), on_progress=record_progress))
    )
    try:
        while not loading.done():
            await asyncio.wait([loading], timeout=_PROGRESS_SECONDS)
            if latest_progress and not loading.done():
                latest = latest_progress.pop()
                progress = pb.LoadProgress(
                    bytes_read=before.bytes_read + latest.done,
                    sentences=before.sentences + latest.sentences,
                )
                await reply(pb.LoadResponse(progress=progress))
        return pb.LoadResponse.FromString(loading.result())
    finally:
        loading.cancel()
