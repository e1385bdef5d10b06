"""Paraphrases of statements about a kind: "A knife is used for cutting" and "You can use a knife to cut".

Such sentences are often terse, and parse too unevenly for their trees to meet. So each wording in a table is
reduced to a digest of its frame and its slots, and a claim finds its paraphrases by digest. A claim may also
restore what notes and labels leave out: "Bags are used to carry item" gives "... to carry an item".
"""

import re
from functools import cache
from hashlib import blake2b
from typing import NamedTuple

from entails.lexicon.wordnet import wordnet
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse
from entails.tables import read_table

_MAX_WORD_COUNT = 24
"""In words."""
_SLOTS = {
    "KIND": r"(?:an? )?(?P<kind>[\w-]+(?: [\w-]+){0,3}?)",
    "ONE": "(?:you|one)",
    "BE": "(?:is|are)",
    "TO": r"(?P<rest>(?P<verb>\w+)(?: [\w' -]+)?)",
    "ING": r"(?P<rest>\w+ing(?: [\w' -]+)?)",
    "REST": r"(?P<rest>[\w' -]+)",
    "PLACE": r"(?P<rest>(?:in|on|at|under|near|inside) [\w' -]+)",
}
_CUES = frozenset(["used", "use", "for", "found", "find", "can"])
_ARTICLES = frozenset(["a", "an", "the"])
_KIND_TAGS = ("NN", "JJ", "VB")
_OPERATORS = re.compile(
    r"\b(no|not|never|nothing|nobody|none|neither|only|solely|alone|exclusively|just|hardly|few|fewer|little|"
    r"less|least|many|most|more|much|several|except|unless|if)\b"
)
"""Under these a weaker frame, or a restored article, need not follow."""


class _Template(NamedTuple):
    pattern: re.Pattern[str]
    frame: str
    weaker: list[str]


class _TemplateMatch(NamedTuple):
    template: _Template
    kind: list[str]
    rest: list[str]


def compute_premise_digests(parse: Parse) -> tuple[str, ...]:
    """The digests under which a premise is filed."""
    if (filled := _match_template(parse)) is None:
        return ()
    frames = [filled.template.frame, *filled.template.weaker]
    return tuple(_compute_digest(frame, filled.kind, filled.rest) for frame in frames)


def compute_claim_digests(parse: Parse) -> tuple[str, ...]:
    """The digests of which any proves a claim: as it is written, and as a terse premise would have it."""
    if (filled := _match_template(parse)) is None:
        return ()
    names = {word for word, tag in zip(parse.norms, parse.tags, strict=True) if tag.startswith("NNP")}
    kind, rest = (
        [
            word if word in names else _get_singular(_get_infinitive(word))
            for word in words
            if word not in _ARTICLES
        ]
        for words in (filled.kind, filled.rest)
    )
    digests = (
        _compute_digest(filled.template.frame, filled.kind, filled.rest),
        _compute_digest(filled.template.frame, kind, rest),
    )
    return tuple(dict.fromkeys(digests))


@cache
def _load_templates() -> list[_Template]:
    return [
        _Template(
            re.compile(re.sub(r"[A-Z]+", lambda slot: _SLOTS[slot[0]], wording)),
            frame,
            [] if weaker == "-" else weaker.split(", "),
        )
        for wording, frame, weaker in read_table("semantics/frames")
    ]


def _match_template(parse: Parse) -> _TemplateMatch | None:
    if _CUES.isdisjoint(parse.norms) or len(parse.norms) > _MAX_WORD_COUNT:
        return None
    text = " ".join(parse.norms).removesuffix(" .")
    if _OPERATORS.search(text) or text.count(" ") >= len(parse.norms):
        return None
    for wording in _load_templates():
        if match := wording.pattern.fullmatch(text):
            start = text.count(" ", 0, match.start("kind"))
            kind, rest = match["kind"].split(), match["rest"].split()
            if not _is_kind_phrase(parse, start, start + len(kind)):
                continue
            # "Ann is used to noise" tells of a habit, not of a use.
            if "verb" in match.groupdict() and parse.tags[text.count(" ", 0, match.start("verb"))] != "VB":
                continue
            if not parse.tags[start + len(kind) - 1].startswith("NNP"):
                kind[-1] = _get_singular(kind[-1])
            if wording.frame != "ability":
                rest[0] = _get_infinitive(rest[0])
            return _TemplateMatch(wording, kind, rest)
    return None


def _is_kind_phrase(parse: Parse, start: int, end: int) -> bool:
    """Whether the words are a noun with its modifiers, or the "you" that stands for anyone."""
    if parse.norms[start:end] == ["you"]:
        return True
    return all(
        parse.tags[token].startswith(_KIND_TAGS)
        and parse.deps[token] not in (Dependency.AUX, Dependency.AUXPASS)
        for token in range(start, end)
    )


def _get_singular(word: str) -> str:
    return wordnet().lemma(word, "n") if word.endswith(("s", "men", "ren", "ice", "eet", "eeth")) else word


def _get_infinitive(word: str) -> str:
    return wordnet().lemma(word, "v") if word.endswith("ing") else word


def _compute_digest(frame: str, kind: list[str], rest: list[str]) -> str:
    words = f"{frame}: {' '.join(kind)}: {' '.join(rest)}"
    return blake2b(words.encode(errors="replace"), digest_size=8).hexdigest()
