"""Rows made by hand, so that the store is tested apart from the reader."""

import zlib

import numpy as np

from entails.logic.fact import Fact, Node, NodeType
from entails.storage.database import Database
from entails.storage.keywords import list_index_terms
from entails.storage.records import Content, Row, Section, pack_facts, pack_vectors
from entails.storage.store import Store


def open_store(directory, reader="test", **options):
    return Store(Database(directory, **options), reader)


def make_vector(text):
    """The sum of a random vector for each word."""
    total = sum(np.random.default_rng(zlib.crc32(word.encode())).normal(size=32) for word in text.split())
    return (total / np.linalg.norm(total)).astype(np.float32)[None]


def make_row(offset, position, text, direction=None, context=""):
    """Each word is a term and a keyword, each part between semicolons a fact, and "x isa y" a link."""
    parts = [part.strip() for part in text.split(";")]
    words = text.replace(";", "").split()
    content = Content(
        pack_facts([Fact(Node(NodeType.OPAQUE, part)) for part in parts]),
        parts,
        [tuple(part.split(" isa ")) for part in parts if " isa " in part],
        " ".join(list_index_terms(words, context.split())),
        len(words),
        pack_vectors(make_vector(text) if direction is None else direction[None])[0],
    )
    return Row(offset, position, text, offset + 1, Section(title="Title", headings=("A", "B")), content)


def write_document(store, name, texts, *, draft=False, finish=True, vectors=None):
    """Append one document to a source, or to a new draft of it."""
    with store.lock_writer():
        with store.open_transaction() as transaction:
            entry = (None if draft else transaction.find_entry(name)) or transaction.create_source(
                name, draft=draft
            )
            rows = [
                make_row(entry.size + n, n, text, None if vectors is None else vectors[n])
                for n, text in enumerate(texts)
            ]
            transaction.append_rows(entry.id, rows)
            if finish:
                transaction.complete_source(entry.id, "lines", "")
        store.run_cleanup(0)
    return entry


def match_lemmas(view, *groups, limit=100):
    [found] = view.match_facts([[group.split() for group in groups]], limit)
    return [stored.fact.tree.lemma for stored in found]


def get_hit_texts(view, hits):
    return [premise.text for premise in view.get_premises([hit.sentence for hit in hits])]
