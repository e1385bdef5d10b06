"""The numbering of sources, sentences and full-text index rows.

A sentence's id is its source's id followed by its offset in the source, and a row of a full-text index is
a sentence's id followed by a few low bits. So to look in one source, or to remove it, is to visit one range.
Ids rise in the order of loading, and they are the same in a shard as in an unsharded knowledge base.
"""

OFFSET_BITS = 30
LOW_BITS = 5
LOW_MASK = (1 << LOW_BITS) - 1
MAX_SOURCE_SENTENCES = 1 << OFFSET_BITS
FIRST_SOURCE = 4096
"""Lower ids are reserved for the premises of one call, which are searched together with a knowledge base."""

type Range = tuple[int, int]
"""The first id, and the one after the last."""


def make_sentence_id(source: int, offset: int = 0) -> int:
    return (source << OFFSET_BITS) + offset


def get_source_range(source: int) -> Range:
    return make_sentence_id(source), make_sentence_id(source + 1)


def to_index_range(sentences: Range) -> Range:
    return sentences[0] << LOW_BITS, sentences[1] << LOW_BITS
