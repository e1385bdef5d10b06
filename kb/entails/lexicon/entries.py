"""Maps the tokens of a tagged sentence to WordNet entries, compounds included.

Rules propose an entry. Where SemCor's annotators mostly chose otherwise, a table that
`entails.training.senses` writes corrects them: "belong to" is one entry, and "at home" is not.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from entails.lexicon.arrays import load_arrays, unpack_lines
from entails.lexicon.wordnet import wordnet

MAX_COMPOUND_TOKENS = 4
PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
"""WordNet's part of speech, by the first two letters of a Penn Treebank tag."""
LEMMA_FREQUENCY_RATIO = 25
"""A form keeps its own entry ("people", "better") unless its lemma is this many times as frequent."""


class Entry(NamedTuple):
    lemma: str
    pos: str
    tokens: range

    @property
    def head(self) -> int:
        return self.tokens[0 if self.pos == "v" else -1]


class Proposal(NamedTuple):
    """What the rules make of a span of tokens."""

    key: str
    """The key of the span in the table of corrections."""
    entry: str
    """The lemma and the part of speech with a space between them, or "" for no entry."""
    tokens: range


class _Token(NamedTuple):
    word: str
    lemma: str
    tag: str


def find_entries(words: Sequence[str], lemmas: Sequence[str], tags: Sequence[str]) -> Iterator[Entry]:
    """Yield the entries of a sentence's content words, in order. `words` are in lower case."""
    end = 0
    for key, proposed, tokens in propose_entries(words, lemmas, tags):
        if tokens.start >= end and (entry := _load_corrections().get(key, proposed)):
            lemma, _, pos = entry.rpartition(" ")
            yield Entry(lemma, pos, tokens)
            end = tokens.stop


def propose_entries(words: Sequence[str], lemmas: Sequence[str], tags: Sequence[str]) -> Iterator[Proposal]:
    """Yield a proposal for each token and each span that spells a compound, by start and longest first."""
    tokens = [_Token(*columns) for columns in zip(words, lemmas, tags, strict=True)]
    for start, token in enumerate(tokens):
        for end in range(min(start + MAX_COMPOUND_TOKENS, len(tokens)), start + 1, -1):
            for compound, is_accepted in _match_compounds(tokens[start:end]):
                entry = compound if is_accepted else ""
                yield Proposal(f"{compound} {is_accepted}", entry, range(start, end))
        entry = _match_single_word(tokens, start)
        yield Proposal(f"{token.word} {token.tag} {entry}", entry, range(start, start + 1))


@cache
def _load_corrections() -> dict[str, str]:
    lines = unpack_lines(load_arrays("entries")["corrections"])
    return {key: entry for key, _, entry in (line.partition("\t") for line in lines)}


def _match_compounds(tokens: list[_Token]) -> Iterator[tuple[str, bool]]:
    """Yield each entry that `tokens` spell, and whether the rules accept it."""
    first, last = tokens[0], tokens[-1]
    middle = [token.word for token in tokens[1:-1]]
    readings = [
        ("v", first.lemma, last.word, first.tag.startswith("VB")),
        ("a", first.word, last.word, True),
        ("r", first.word, last.word, True),
        ("n", first.word, last.lemma, last.tag.startswith(("NN", "VBG"))),
    ]
    for pos, first_word, last_word, is_possible in readings:
        if not is_possible:
            continue
        spaced = "_".join([first_word, *middle, last_word])
        if "-" in middle:  # WordNet may write it with a hyphen, as two words or as one.
            spellings = (spaced.replace("_-_", separator) for separator in ("-", "_", ""))
            yield from ((f"{lemma} {pos}", True) for lemma in spellings if wordnet().synsets(lemma, pos))
        elif counts := wordnet().counts(spaced, pos):
            yield f"{spaced} {pos}", _is_compound(pos, first.tag, last.tag, any(counts))


def _is_compound(pos: str, first_tag: str, last_tag: str, is_attested: bool) -> bool:
    """Return True if tokens that spell a compound form one. "Black cat" spells a marten, and does not."""
    if pos == "n":
        return is_attested or first_tag.startswith("NN")
    if pos == "v":
        return last_tag == "RP" or (is_attested and last_tag.startswith(("NN", "JJ", "RB")))
    return is_attested and first_tag == "IN" and last_tag != "DT"  # "of course"


def _match_single_word(tokens: list[_Token], index: int) -> str:
    lexicon = wordnet()
    word, lemma, tag = tokens[index]
    pos = PARTS_OF_SPEECH.get(tag[:2])
    if pos is None:
        return ""
    if tag == "NNPS" and not lexicon.synsets(word, pos):
        lemma = lexicon.lemma(word, pos)
    elif pos == "v":
        is_before_noun = index + 1 < len(tokens) and tokens[index + 1].tag.startswith("NN")
        is_after_auxiliary = index > 0 and tokens[index - 1].lemma in ("be", "have")
        if tag == "VBN" and is_before_noun and not is_after_auxiliary and lexicon.synsets(word, "a"):
            return f"{word} a"  # "damaged goods"
    else:  # "Times" and "works" have entries too, but are mostly plain plurals.
        is_frequent = LEMMA_FREQUENCY_RATIO * sum(lexicon.counts(word, pos)) > sum(lexicon.counts(lemma, pos))
        lemma = word if is_frequent and not word.endswith("s") else lemma
    if not lexicon.synsets(lemma, pos) and not tag.startswith("NNP"):  # A tagging error, or a lexical gap.
        for other_pos in "anvr":
            for form in (word, lexicon.lemma(word, other_pos)):
                if lexicon.synsets(form, other_pos):
                    return f"{form} {other_pos}"
    return f"{lemma} {pos}"
