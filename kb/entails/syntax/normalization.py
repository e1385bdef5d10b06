"""Normalizes a sentence's capitalization, quotes, spacing and final punctuation for the network."""

import re
from itertools import pairwise
from unicodedata import is_normalized, normalize

from entails.lexicon.characters import INVISIBLE
from entails.lexicon.names import get_gender
from entails.syntax.neural.tokens import create_token, tokenize_text
from entails.syntax.parser_input import ParserInput
from entails.syntax.word_classes import CLASSES, is_known, is_only_a_name

# Every substitution preserves the length of the visible text, so that offsets stay valid.
_ASCII_PUNCTUATION = str.maketrans("‘’ʼ`´“”„‐‑", "'''''\"\"\"--")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"(?<![\w'])[A-Za-z]+(?:'[A-Za-z]+)?(?!\w)")
_BULLET = re.compile(
    r"\s*(?:[•◦▪▫‣●○■□►▶→✓✔·*>]+\s*|(?:[-–—+]+|\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.)\s+)(?=[^\W\d])"
)
_EMPHASIZED_WORD = re.compile(rf"\b(?:[A-Z]+N'T|{'|'.join(sorted(CLASSES['stressed'])).upper()})\b")
_CONTRACTED_VERBS = {
    **dict.fromkeys(("a", "an", "the", "not"), "is"),
    **dict.fromkeys(("been", "got", "gone"), "has"),
}
"""The verb that "'s" contracts before each of these words."""
_CONSECUTIVE_CAPITALS = re.compile(r"[A-Z][A-Z']")
_TOKENIZED_SPACING = re.compile(r" (?:[,.;)%]|'s\b|n't)|''")
_LEFT_ATTACHED = frozenset((",", ".", ";", ":", ")", "%", "'s", "n't", "'re", "'ve", "'ll", "'d", "'m"))
_FINAL_PUNCTUATION = re.compile(r"""[.!?:…]["')\]\s]*$""")


def normalize_sentence(text: str) -> ParserInput:
    visible = INVISIBLE.sub("", text)
    normalized, is_cased = _normalize_characters(visible)
    tokens, offsets = tokenize_text(normalized)
    if tokens and len(last := tokens[-1].text) == 2 and last[0].isalpha() and last[1] == ".":
        # The last token of "vitamin C." is not an initial.
        tokens[-1:] = create_token(last[0], spaced=False), create_token(".")
        offsets.append(offsets[-1] + 1)
    spans = [(offset, offset + len(token.text)) for token, offset in zip(tokens, offsets, strict=True)]
    if visible != text:
        spans = _map_visible_spans(spans, text)
    words, starts = [text[start:end] for start, end in spans], [start for start, _ in spans]
    if not is_normalized("NFC", normalized):
        tokens = [create_token(normalize("NFC", token.text), token.spaced) for token in tokens]
    sentence = ParserInput(text, words, [token.text.lower() for token in tokens], starts, tokens, is_cased)
    if not tokens:
        return sentence
    if _TOKENIZED_SPACING.search(normalized):
        _restore_spacing(sentence)
    if "-" in sentence.norms:
        _join_prefixes(sentence)
    if "'s" in sentence.norms:
        _expand_contracted_verbs(sentence)
    if "most" in sentence.norms:
        _substitute_at_least(sentence)
    if bullet := _BULLET.match(normalized):
        sentence.bullet_length = sum(offset < bullet.end() for offset in offsets[:-1])
    first = tokens[sentence.bullet_length]
    if first.text.islower():
        tokens[sentence.bullet_length] = first.capitalize_text()
    _add_final_punctuation(sentence, normalized)
    return sentence


def _map_visible_spans(spans: list[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """Convert `spans` over the visible characters of `text` to spans over `text`."""
    hidden = {index for match in INVISIBLE.finditer(text) for index in range(*match.span())}
    indices = [index for index in range(len(text)) if index not in hidden]
    return [(indices[start], indices[end - 1] + 1) for start, end in spans]


def _normalize_characters(text: str) -> tuple[str, bool]:
    """Return `text` with straight quotes and standard case, and whether its own case is informative."""
    normalized = (
        text.replace("`", "'") if text.isascii() else _SURROGATE.sub("?", text.translate(_ASCII_PUNCTUATION))
    )
    if (
        normalized.islower()
        or (normalized.isupper() and " " in normalized.strip())
        or _is_title_case(normalized)
    ):
        return _WORD.sub(lambda word: _restore_case(word[0]), normalized).replace("the us ", "the US "), False
    return _EMPHASIZED_WORD.sub(lambda word: word[0].lower(), normalized) if _CONSECUTIVE_CAPITALS.search(
        normalized
    ) else normalized, True


def _restore_spacing(sentence: ParserInput) -> None:
    """Restore the spacing of pre-tokenized text: "Coca - Cola 's `` new '' drink ."."""
    tokens, norms = sentence.tokens, sentence.norms
    tokenized, quoted = sentence.text.rstrip(" '").endswith(" ."), False
    for word, norm in enumerate(norms):
        if norm in ("''", '"'):
            norms[word], tokens[word], quoted = '"', create_token('"', tokens[word].spaced), not quoted
        hyphen = norm == "-" and tokenized
        if hyphen or norm in ("(", "$") or (norms[word] == '"' and quoted):
            tokens[word] = tokens[word].replace_spacing(spaced=False)
        if word and (hyphen or norm in _LEFT_ATTACHED or (norms[word] == '"' and not quoted)):
            tokens[word - 1] = tokens[word - 1].replace_spacing(spaced=False)


def _expand_contracted_verbs(sentence: ParserInput) -> None:
    tokens = sentence.tokens
    for word, (norm, following) in enumerate(pairwise(sentence.norms)):
        if (
            norm == "'s"
            and word
            and sentence.norms[word - 1] != "let"
            and (verb := _CONTRACTED_VERBS.get(following))
        ):
            tokens[word - 1 : word + 1] = tokens[word - 1].replace_spacing(spaced=True), create_token(verb)


def _substitute_at_least(sentence: ParserInput) -> None:
    """Replace "at most two" by "at least two", which has the same tree and is far more frequent."""
    for word, (preposition, most, number) in enumerate(
        zip(sentence.norms, sentence.norms[1:], sentence.norms[2:], strict=False), 1
    ):
        if (preposition, most) == ("at", "most") and (number[0].isdigit() or number in CLASSES["number"]):
            sentence.tokens[word] = create_token("least")


def _join_prefixes(sentence: ParserInput) -> None:
    """Merge "re-elected" into one token, as in the base model's training data."""
    tokens, norms = sentence.tokens, sentence.norms
    for hyphen in reversed(range(1, len(tokens) - 1)):
        prefix, stem = hyphen - 1, hyphen + 1
        joined = norms[hyphen] == "-" and not tokens[prefix].spaced and not tokens[hyphen].spaced
        if not (joined and norms[prefix] in CLASSES["prefix"] and norms[stem][0].isalpha()):
            continue
        written = sentence.text[sentence.starts[prefix] : sentence.starts[stem] + len(sentence.words[stem])]
        same_part_of_speech = norms[prefix] in CLASSES["prefix of verbs"]
        merged = (
            tokens[stem]
            if same_part_of_speech
            else create_token(written.replace(" ", ""), tokens[stem].spaced)
        )
        parts = slice(prefix, stem + 1)
        sentence.words[parts], norms[parts], tokens[parts] = [written], ["".join(norms[parts])], [merged]
        sentence.starts[parts] = [sentence.starts[prefix]]


def _add_final_punctuation(sentence: ParserInput, normalized: str) -> None:
    norms, tokens = sentence.norms, sentence.tokens
    if norms[-1] in (";", ","):
        tokens[-1] = create_token(".", spaced=False)
    elif _FINAL_PUNCTUATION.search(normalized[-12:]):
        tokens[-1] = tokens[-1].replace_spacing(spaced=False)
    else:
        first, *rest = norms[sentence.bullet_length : sentence.bullet_length + 2]
        is_question = first in CLASSES["asks"] and rest not in (["not"], ["n't"])
        sentence.insertions[len(tokens)] = create_token("?" if is_question else ".", spaced=False)


def _is_title_case(text: str) -> bool:
    """Return True if `text` is a sentence, not a name, in title case: "Dogs Are Mammals"."""
    if not text.replace("'s", "").replace("'t", "").istitle():
        return False
    words = text.lower().split()
    return len(words) > 1 and (text.endswith(".") or not CLASSES["auxiliary"].isdisjoint(words[1:]))


def _restore_case(written: str) -> str:
    word = written.lower()
    stem = word.partition("'")[0]
    if stem == "i":
        return word.capitalize()
    if stem in CLASSES["closed"] or word.endswith("n't") or len(stem) == 1:
        return word
    if is_only_a_name(stem) or (get_gender(stem) and not is_known(stem)):
        return word.capitalize()
    return word
