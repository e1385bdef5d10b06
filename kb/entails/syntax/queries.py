"""Read-only queries on a dependency parse. Every `token` is an index into the parse."""

from collections.abc import Container

from entails.lexicon.morphology import lemmatize
from entails.syntax.labels import AUXILIARIES
from entails.syntax.parse import Parse


def find_child(parse: Parse, token: int, labels: Container[str]) -> int | None:
    """Return the first child of `token` whose label is in `labels`, or None."""
    for child in parse.children[token]:
        if parse.deps[child] in labels:
            return child
    return None


def has_child(parse: Parse, token: int, labels: Container[str]) -> bool:
    return find_child(parse, token, labels) is not None


def find_left_edge(parse: Parse, token: int) -> int:
    """Return the first token of the subtree of `token`."""
    while parse.children[token] and parse.children[token][0] < token:
        token = parse.children[token][0]
    return token


def find_governing_verb(parse: Parse, token: int) -> int | None:
    """Return the nearest verb among `token` and its ancestors, or None."""
    while token != parse.root and not is_verb(parse, token):
        token = parse.heads[token]
    return token if is_verb(parse, token) else None


def find_tensed_verb(parse: Parse, verb: int) -> int:
    """Return the first auxiliary of `verb`, or `verb` if it has none."""
    auxiliary = find_child(parse, verb, AUXILIARIES)
    return verb if auxiliary is None else auxiliary


def get_norm(parse: Parse, token: int) -> str:
    """Return the norm of `token`, or "" if `token` is out of range."""
    return parse.norms[token] if 0 <= token < len(parse.norms) else ""


def get_tag(parse: Parse, token: int) -> str:
    """Return the tag of `token`, or "" if `token` is out of range."""
    return parse.tags[token] if 0 <= token < len(parse.tags) else ""


def compute_lemma(parse: Parse, token: int) -> str:
    """Return the lemma of `token` under its current tag, for use before `parse.lemmas` is filled."""
    return lemmatize(parse.norms[token], parse.tags[token])


def is_verb(parse: Parse, token: int) -> bool:
    return parse.tags[token].startswith(("VB", "MD"))


def is_noun(parse: Parse, token: int) -> bool:
    return parse.tags[token].startswith("NN")


def is_name(parse: Parse, token: int) -> bool:
    return parse.tags[token].startswith("NNP")
