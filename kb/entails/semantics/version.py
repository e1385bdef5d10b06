"""The reader version, in its own module so that opening a knowledge base does not import the parser."""

VERSION = 4
"""Raise it when a sentence's facts, vector or index terms change, so that stored sentences are read again."""
