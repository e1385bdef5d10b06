"""The protocol between the server and a worker: length-prefixed MessagePack over a socket.

The server sends one `Setup` and then `Work`. Each gets any number of `Progress`, and then one `Done` or
`Failed`, with its `work_id`; that of `Setup` is 0. Requests and responses are the bytes that gRPC carries, so
the server's one thread never builds a result.
"""

import struct

import msgspec

HEADER = struct.Struct("!I")
MAX_CONCURRENT_WORK = 4
"""The most `Work` messages that a query worker has unanswered. The writer has one."""


class _Message(msgspec.Struct, tag=True, array_like=True, frozen=True):
    pass


class Setup(_Message, frozen=True):
    kb: bytes
    model: bytes | None
    grammar_file: bytes | None
    writer: bool
    log_text: bool
    allow_learned: bool


class Work(_Message, frozen=True):
    work_id: int
    method: str
    requests: list[bytes]
    """More than one only for `Ask`, and then all with the same scope and options."""


class Cancel(_Message, frozen=True):
    """No caller waits for this work any more."""

    work_id: int


class Progress(_Message, frozen=True):
    work_id: int
    done: int
    total: int
    sentences: int


class Done(_Message, frozen=True):
    work_id: int
    responses: list[bytes]


class Failed(_Message, frozen=True):
    work_id: int
    error: str
    """The name of its class."""
    message: str
    fault: dict[str, object] | None = None
    """For the log, if the error was a bug."""


class Spooled(msgspec.Struct, frozen=True):
    """The request of a `Load`: files that the server has written to its temporary directory."""

    options: bytes
    files: list[tuple[str, str, str]]
    """The fields of each `NamedFile`."""


type Message = Setup | Work | Cancel | Progress | Done | Failed
_decoder: msgspec.msgpack.Decoder[Message] = msgspec.msgpack.Decoder(Message)
decode_message = _decoder.decode


def encode_message(message: Message) -> bytes:
    body = msgspec.msgpack.encode(message)
    return HEADER.pack(len(body)) + body
