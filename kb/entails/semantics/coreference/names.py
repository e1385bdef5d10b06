"""Records the declared types of a document's names, and resolves bare surnames."""

from collections.abc import Sequence

from entails.semantics.coreference.document import DiscourseState
from entails.semantics.coreference.mentions import (
    CLASSES,
    SUBJECTS,
    Mention,
    build_mention,
    get_name_words,
    is_full_name,
    is_location_or_time,
)
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse
from entails.syntax.queries import find_child, has_child


def record_name(document: DiscourseState, parse: Parse, head: int, sentence_index: int) -> None:
    """Record the declared type of the name at `head`, and index the name by its surname."""
    words = get_name_words(parse, head)
    if (noun := _find_declared_type(parse, head)) is not None:
        document.declared_types.setdefault(" ".join(words), set()).add(parse.lemmas[noun])
    plain = [word for word in words if word not in CLASSES["honorific"]]
    if len(plain) > 1:
        # "Ann Lee" and "Ann Marie Lee" are one person. "Fort Lee" is a rival to her, and one rival is enough.
        full_names = document.names_by_surname.setdefault(words[-1], {})
        if plain[0] not in full_names and len(full_names) < 2:
            full_names[plain[0]] = (
                build_mention(parse, head, sentence_index) if is_full_name(parse, head, words) else None
            )


def resolve_surname(document: DiscourseState, parse: Parse, head: int) -> Mention | None:
    """Return the only person in `document` with the bare surname at `head`, or None."""
    full_names = document.names_by_surname.get(parse.norms[head], {})
    if (
        len(full_names) != 1
        or len(get_name_words(parse, head)) > 1
        or has_child(parse, head, (Dependency.DET, Dependency.NUMMOD))
    ):
        return None
    located = parse.deps[head] == Dependency.POBJ and is_location_or_time(parse, head)
    return None if located else next(iter(full_names.values()))


def _find_declared_type(parse: Parse, name: int) -> int | None:
    """The noun of "Acme is a company", "Acme, a company," and "the company Acme"."""
    head = parse.heads[name]
    if (
        parse.deps[name] == Dependency.NSUBJ
        and parse.lemmas[head] == "be"
        and not has_child(parse, head, (Dependency.NEG,))
    ):
        noun = find_child(parse, head, (Dependency.ATTR,))
    else:
        noun = head if parse.deps[name] == Dependency.APPOS else find_child(parse, name, (Dependency.APPOS,))
    return noun if noun is not None and parse.tags[noun] == "NN" else None


def retag_names(parses: Sequence[Parse]) -> None:
    """Tag a sentence's first word as a name, in place, if `parses` capitalize it in all other positions."""
    initial = [parse for parse in parses if parse.tags[:1] == ["NN"] and parse.deps[0] in SUBJECTS]
    if not initial or len(parses) == 1:
        return
    lowercase = {word for parse in parses for word in parse.words if word.islower()}
    names = {
        parse.words[token]
        for parse in parses
        for token in range(1, len(parse.words))
        if parse.tags[token] == "NNP"
        and parse.deps[token] != Dependency.COMPOUND
        and not parse.children[token]
        and parse.words[token - 1].islower()
    }
    for parse in initial:
        if parse.words[0] in names and parse.norms[0] not in lowercase:
            parse.tags[0], parse.lemmas[0] = "NNP", parse.norms[0]
