"""File readers: convert files to documents whose sentences carry a location and context."""

from entails.documents.reader import FileReader, read_file, read_texts
from entails.documents.types import DOCUMENT_READER_VERSION, Document, Sentence

__all__ = ["DOCUMENT_READER_VERSION", "Document", "FileReader", "Sentence", "read_file", "read_texts"]
