"""The records that the store receives, and their serialization.

Packing is done where the sentences are read, in worker processes, so that the one writer has little to do.
"""

import zlib
from collections.abc import Sequence

import numpy as np
from msgspec import Struct, msgpack
from numpy.typing import NDArray

from entails.logic.fact import Fact
from entails.storage.ids import LOW_MASK


class Section(Struct, frozen=True, array_like=True, gc=False):
    """The context that consecutive sentences share. It is stored as an array, so new fields go last."""

    unit: str = "line"
    title: str = ""
    record: str = ""
    headings: tuple[str, ...] = ()
    lead_in: str = ""
    row: str = ""
    column: str = ""
    paragraph: int = 0


class Content(Struct, frozen=True, array_like=True, gc=False):
    """A sentence's entries in the tables and indexes."""

    facts: bytes
    """Empty for prose that has no facts and can only be retrieved."""
    terms: list[str]
    """The logic index's terms for each of its rows: see `pack_terms`."""
    links: list[tuple[str, str]]
    keyword_terms: str
    keyword_count: int
    """The sentence's length for BM25, which excludes the words of its context."""
    vector: bytes


class Row(Struct, frozen=True, array_like=True, gc=False):
    offset: int
    """In its source."""
    position: int
    """In its document."""
    text: str
    line: int
    section: Section
    content: Content | None
    metadata: str = ""
    """Its document's, as a JSON object."""
    is_added: bool = False


_FACTS = msgpack.Decoder(tuple[Fact, ...])


def pack_facts(facts: Sequence[Fact]) -> bytes:
    """A sentence's facts repeat each other's subtrees, so they are compressed together."""
    return zlib.compress(msgpack.encode(facts), wbits=-15)


def unpack_facts(packed: bytes) -> tuple[Fact, ...]:
    return _FACTS.decode(zlib.decompress(packed, wbits=-15))


def pack_terms(fact_terms: list[str]) -> list[str]:
    """Return the rows of a sentence in the logic index. Facts from index `LOW_MASK` on share one."""
    if len(fact_terms) <= LOW_MASK:
        return fact_terms
    shared_terms = dict.fromkeys(term for terms in fact_terms[LOW_MASK:] for term in terms.split())
    return [*fact_terms[:LOW_MASK], " ".join(shared_terms)]


def pack_vectors(vectors: NDArray[np.float32]) -> list[bytes]:
    """A byte a dimension. Only the direction is kept."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    return [row.tobytes() for row in np.rint(vectors * (127 / peaks)).astype(np.int8)]


def unpack_vectors(packed: Sequence[bytes]) -> NDArray[np.float32]:
    vectors = np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1).astype(np.float32)
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)[:, None]
    return vectors
