"""The client's side of a load: it reads the files, and tracks which the server has acknowledged."""

import sys
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import nullcontext

from entails_api import limits
from entails_api.convert import from_message
from entails_api.errors import InvalidInput, LimitExceeded
from entails_api.inputs import InputFile, Inputs
from entails_api.interface import Progress
from entails_api.remote import build_request
from entails_api.results import Report, Skipped
from entails_api.rpcs import RPCS
from entails_api.v1 import reasoner_pb2 as pb

_CHUNK_BYTES = 1 << 20


class Upload:
    def __init__(self, inputs: Inputs, options: Mapping[str, object], progress: Progress | None) -> None:
        if options["source"] is not None and len(inputs.files) != 1:
            raise InvalidInput(f"a load that sets source takes exactly one file, not {len(inputs.files)}")
        self._unread = inputs.unread
        self._unacknowledged = {file: _get_file_size(file) for file in inputs.files}
        self._header = build_request(RPCS["Load"], options=options).SerializeToString()
        self._progress = progress
        sizes = self._unacknowledged.values()
        self.repeatable = None not in sizes
        """A pipe cannot be read again, so a load from one is never retried."""
        self._total = sum(filter(None, sizes)) if self.repeatable else 0
        self._sent: deque[InputFile] = deque()
        self._unreadable: dict[InputFile, Skipped] = {}
        self._report = Report()
        self._acknowledged = self._before = (0, 0)

    @property
    def report(self) -> Report:
        skipped = (*self._unreadable.values(), *self._unread)
        return self._report + Report(skipped=skipped, skipped_count=len(skipped))

    def generate_requests(self) -> Iterator[bytes]:
        """Yield the messages of one attempt, for the files that are not yet acknowledged."""
        self._sent, self._before = deque(), self._acknowledged
        return self._read_files(
            [file for file in self._unacknowledged if file not in self._unreadable], self._sent
        )

    def _read_files(self, files: list[InputFile], sent: deque[InputFile]) -> Iterator[bytes]:
        for file in files:
            try:
                with file.path.open("rb") if file.path else nullcontext(sys.stdin.buffer) as stream:
                    data = stream.read(_CHUNK_BYTES)
                    while more := stream.read(_CHUNK_BYTES):
                        yield self._encode_chunk(file, data, is_last=False)
                        data = more
            except OSError as error:
                reason = f"cannot be read: {error.strerror}"
                self._unreadable[file] = Skipped(file.name, 0, reason, error=True)
            else:
                sent.append(file)
                yield self._encode_chunk(file, data, is_last=True)

    def _encode_chunk(self, file: InputFile, data: bytes, is_last: bool) -> bytes:
        chunk = pb.LoadRequest(name=file.name, directory=file.directory, data=data, last=is_last)
        return self._header + chunk.SerializeToString()

    def handle_response(self, message: bytes) -> None:
        response = pb.LoadResponse.FromString(message)
        bytes_read = self._before[0] + response.progress.bytes_read
        sentences = self._before[1] + response.progress.sentences
        if response.acknowledged:
            for _ in range(response.acknowledged):
                del self._unacknowledged[self._sent.popleft()]
            self._report += from_message(Report, response.report)
            self._acknowledged = bytes_read, sentences
        if self._progress:
            self._progress(bytes_read, self._total, sentences)


def _get_file_size(file: InputFile) -> int | None:
    if file.path is None or not file.path.is_file():
        return None
    size = file.get_size()
    if size > limits.UPLOAD_BYTES:
        raise LimitExceeded(
            f"{file.name!r} is over a server's limit of {limits.UPLOAD_BYTES >> 30} GiB a file; split it"
        )
    return size
