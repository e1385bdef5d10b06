import io
from typing import NamedTuple

import pytest

from entails.documents import Document, read_file


class Contents(NamedTuple):
    documents: list
    skipped: list
    layout: str

    @property
    def sentences(self):
        return [sentence for document in self.documents for sentence in document.sentences]

    @property
    def texts(self):
        return [sentence.text for sentence in self.sentences]

    @property
    def locations(self):
        return [(sentence.line, sentence.text) for sentence in self.sentences]

    @property
    def items(self):
        return [(sentence.lead_in, sentence.text) for sentence in self.sentences]

    @property
    def cells(self):
        return [(sentence.text, sentence.row, sentence.column) for sentence in self.sentences]

    @property
    def skipped_texts(self):
        return [(skip.reason, skip.text) for skip in self.skipped]

    @property
    def errors(self):
        return [skip.line for skip in self.skipped if skip.error]


@pytest.fixture
def read():
    """Read text or bytes as a file of the given name."""

    def read(name, content, **options):
        data = content.encode() if isinstance(content, str) else content
        reader = read_file(io.BytesIO(data), name=name, **options)
        found = list(reader)
        documents = [part for part in found if isinstance(part, Document)]
        return Contents(documents, [part for part in found if not isinstance(part, Document)], reader.layout)

    return read
