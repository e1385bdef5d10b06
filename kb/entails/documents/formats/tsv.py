"""Tab-separated values."""

from entails.documents.formats import ReadOptions, ReadResults
from entails.documents.formats.csv import read_delimited
from entails.documents.streams import CountingStream


def read_documents(content: CountingStream, options: ReadOptions) -> ReadResults:
    return read_delimited(content, options, "\t")
