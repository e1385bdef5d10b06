"""The collocational and syntactic features of a parsed word, for the sense model (Lee and Ng, 2002)."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from entails.lexicon.entries import PARTS_OF_SPEECH
from entails.lexicon.profiles import load_profiles
from entails.lexicon.sense_model import ARGUMENT_COUNT, SyntacticContext, hash_feature
from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse

_SLOTS = ("head", "object", "subject", "modifier", "preposition", "determiner", "-2", "-1", "0", "+1", "+2")
"""The tokens that features refer to. The first `ARGUMENT_COUNT` are also embedded; a number is an offset."""
_ATTRIBUTES = ("lemma", "tag", "class", "term")
_TEMPLATES = (
    *("-2.lemma", "-1.lemma", "+1.lemma", "+2.lemma"),
    *("-2.lemma -1.lemma", "-1.lemma +1.lemma", "+1.lemma +2.lemma"),
    *("-1.tag", "0.tag", "+1.tag", "-2.tag -1.tag", "+1.tag +2.tag", "-1.class", "+1.class"),
    *("relation", "relation head.lemma", "relation head.class", "frame"),
    *("determiner.lemma 0.tag", "modifier.lemma"),
    *("object.lemma", "object.class", "subject.lemma", "subject.class", "preposition.lemma"),
)
"""Each feature is a conjunction of columns. Changing them requires retraining the model."""
_COLUMNS = (*(f"{slot}.{attribute}" for slot in _SLOTS for attribute in _ATTRIBUTES), "relation", "frame")
_MULTIPLIERS = np.array(
    [
        [(column in parts) * hash_feature(f"{column} of {parts}") for parts in map(str.split, _TEMPLATES)]
        for column in _COLUMNS
    ],
    np.uint32,
)
"""A matrix product with this hashes all the templates of all words, modulo 2**32."""
_TERM_COLUMNS = [_COLUMNS.index(f"{slot}.term") for slot in _SLOTS[:ARGUMENT_COUNT]]
_FRAME_LABELS = frozenset(
    [
        Dependency.DOBJ,
        Dependency.NSUBJPASS,
        Dependency.ATTR,
        Dependency.ACOMP,
        Dependency.CCOMP,
        Dependency.XCOMP,
        Dependency.DATIVE,
        Dependency.OPRD,
        Dependency.PRT,
        Dependency.PREP,
        Dependency.NUMMOD,
        Dependency.POSS,
        Dependency.ACL,
        Dependency.EXPL,
    ]
)
_CHILD_LABELS = (
    (Dependency.DOBJ, Dependency.NSUBJPASS, Dependency.ATTR, Dependency.ACOMP),
    (Dependency.NSUBJ,),
    (Dependency.COMPOUND, Dependency.AMOD, Dependency.ADVMOD),
    (Dependency.PRT, Dependency.PREP),
    (Dependency.DET,),
)
"""The labels of the object, subject, modifier, preposition and determiner, each in order of preference."""
_PADDING_LENGTH = 2
_MISSING = -1
"""Index of the padding that precedes the first token."""


def extract_syntactic_context(sentences: Iterable[tuple[Parse, Sequence[int]]]) -> SyntacticContext:
    """Return one row of features for each listed token of each parse."""
    padding = [_hash_token("", "")] * _PADDING_LENGTH
    attributes = padding.copy()
    slots: list[int] = []
    offsets: list[int] = []
    for parse, tokens in sentences:
        offsets += [len(attributes)] * len(tokens)
        attributes += map(_hash_token, parse.lemmas, parse.tags, strict=True)
        attributes += padding
        for token in tokens:
            slots += _find_slots(parse, token)
    rows = np.array(slots, np.intp).reshape(-1, len(_SLOTS) + 2)
    table = np.frombuffer(b"".join(attributes), np.uint32).reshape(-1, len(_ATTRIBUTES))
    columns = np.empty((len(rows), len(_COLUMNS)), np.uint32)
    indexes = rows[:, :-2] + np.array(offsets, np.intp)[:, None]
    columns[:, :-2] = table.take(indexes, axis=0).reshape(len(rows), len(_COLUMNS) - 2)
    columns[:, -2:] = rows[:, -2:]
    hashes = np.einsum("wc,ct->wt", columns, _MULTIPLIERS) | np.uint32(1)
    return SyntacticContext(hashes, columns[:, _TERM_COLUMNS].astype(np.intp))


def _find_slots(parse: Parse, token: int) -> tuple[int, ...]:
    """Return the token index in each of `_SLOTS`, then the hashes of the relation and of the frame."""
    deps, heads, conjunct = parse.deps, parse.heads, token
    while deps[conjunct] == Dependency.CONJ and conjunct != parse.root:
        conjunct = heads[conjunct]
    head, relation = heads[conjunct], deps[conjunct]
    if relation == Dependency.POBJ:
        head, relation = heads[head], parse.lemmas[head]
    children = [*parse.children[token], _MISSING]
    *positions, frame = _find_child_positions(tuple([deps[child] for child in children[:-1]]))
    complement, subject, modifier, preposition, determiner = [children[position] for position in positions]
    if complement == _MISSING and preposition != _MISSING and parse.children[preposition]:
        complement = parse.children[preposition][0]
    return (
        *(_MISSING if head == conjunct else head, complement, subject, modifier, preposition, determiner),
        *range(token - 2, token + 3),
        hash_feature(relation),
        frame,
    )


@lru_cache(CACHE_SIZE)
def _find_child_positions(labels: tuple[str, ...]) -> tuple[int, ...]:
    """Return the index in `labels` of the child for each of `_CHILD_LABELS`, then the hash of the frame."""
    positions = (
        next((labels.index(label) for label in preferred if label in labels), _MISSING)
        for preferred in _CHILD_LABELS
    )
    return *positions, hash_feature(" ".join(sorted(_FRAME_LABELS.intersection(labels))))


@lru_cache(CACHE_SIZE)
def _hash_token(lemma: str, tag: str) -> bytes:
    """Return a token's `_ATTRIBUTES`. Its class is the lexicographer file of its first sense, or its tag."""
    pos = PARTS_OF_SPEECH.get(tag[:2], "")
    synsets = wordnet().synsets(lemma, pos)
    if tag == "PRP" and lemma != "it":
        word_class = "noun.person"
    else:
        word_class = wordnet().get_lexname(synsets[0]) if synsets and not tag.startswith("NNP") else tag
    hashes = map(hash_feature, (lemma, tag, word_class))
    return np.array([*hashes, load_profiles().get_term(lemma, pos)], np.uint32).tobytes()
