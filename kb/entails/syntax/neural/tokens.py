"""spaCy's tokenizer, cached for each distinct whitespace-delimited chunk."""

import re
from functools import cache
from threading import Lock

from msgspec import Struct
from spacy.attrs import NORM
from spacy.lang.norm_exceptions import BASE_NORMS
from spacy.lookups import Lookups
from spacy.tokenizer import Tokenizer
from spacy.util import add_lookups
from spacy.vocab import Vocab

from entails.batch_cache import BatchCache
from entails.syntax.model import get_model_directory

# The tokenizer's patterns take quadratic time, and no word is this long.
_CHUNK = re.compile(r"\S{1,100}")
_NON_CONTRACTIONS = ("id", "wed")
"""spaCy takes these for contractions that lack their apostrophe."""
_lock = Lock()


class Token(Struct, frozen=True, gc=False, cache_hash=True):
    """All that the model sees of a word. The caches hold many, so the garbage collector is spared them."""

    text: str
    norm: str
    spaced: bool
    """White space follows it."""

    def replace_spacing(self, spaced: bool) -> Token:
        return Token(self.text, self.norm, spaced)

    def capitalize_text(self) -> Token:
        return Token(self.text[0].upper() + self.text[1:], self.norm, self.spaced)


def tokenize_text(text: str) -> tuple[list[Token], list[int]]:
    """Return the tokens of `text` and their character offsets. Whitespace yields no token."""
    tokens: list[Token] = []
    starts: list[int] = []
    offset = 0
    chunks = _CHUNK.findall(text)
    for chunk, pieces in zip(chunks, _chunk_tokens(chunks), strict=True):
        offset = text.find(chunk, offset)
        tokens += pieces
        for piece in pieces:
            starts.append(offset)
            offset += len(piece.text)
    return tokens, starts


def create_token(text: str, spaced: bool = True) -> Token:
    """Return the token for `text`, which is a single word."""
    return Token(text, _load_tokenizer().vocab.lex_attr_getters[NORM](text), spaced)


def _tokenize_chunks(chunks: list[str]) -> list[tuple[Token, ...]]:
    tokenizer = _load_tokenizer()
    chunk_tokens: list[tuple[Token, ...]] = []
    for chunk in chunks:
        if chunk.isalpha() and chunk not in tokenizer.rules:
            chunk_tokens.append((create_token(chunk),))
            continue
        # Without the zone, the vocabulary would keep every word that it ever saw.
        with _lock, tokenizer.vocab.memory_zone():
            doc = tokenizer(chunk)
            chunk_tokens.append(
                tuple(Token(piece.text, piece.norm_, piece.i == len(doc) - 1) for piece in doc)
            )
    return chunk_tokens


_chunk_tokens = BatchCache(_tokenize_chunks, limit=100_000)


@cache
def _load_tokenizer() -> Tokenizer:
    spellings = Lookups().from_disk(get_model_directory() / "vocab").get_table("lexeme_norm")
    vocab = Vocab(lex_attr_getters={NORM: add_lookups(str.lower, BASE_NORMS, spellings)})
    tokenizer = Tokenizer(vocab).from_disk(get_model_directory() / "tokenizer", exclude=["vocab"])
    tokenizer.rules = {
        chunk: rule for chunk, rule in tokenizer.rules.items() if chunk.lower() not in _NON_CONTRACTIONS
    }
    return tokenizer
