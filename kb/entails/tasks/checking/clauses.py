"""Splits a statement at its top-level conjunctions, where the parts together say exactly what it says.

A statement stays whole if a negation, a quantifier, a condition or a verb of speech may scope over both
conjuncts.
"""

from itertools import pairwise
from typing import NamedTuple

from entails.generation.statements import FINITE_TAGS
from entails.syntax.labels import AUXILIARIES
from entails.syntax.parse import Parse
from entails.syntax.queries import find_child, has_child
from entails.tables import read_classes

_WORDS = read_classes("tasks/checking")
SUBJECT_LABELS = ("nsubj", "nsubjpass", "expl", "csubj")
_COMPLEMENT_LABELS = frozenset(["dobj", "attr", "acomp", "prep", "xcomp", "agent", "npadvmod", "oprd"])
_SEPARATORS = (",", ";", "and", "but")


class Clause(NamedTuple):
    shared: range
    """The tokens that it takes from an earlier clause: a subject, an auxiliary, an introductory phrase."""
    own: range


def split_clauses(parse: Parse) -> list[Clause]:
    """Return the coordinated main clauses of `parse`, or the whole sentence as one."""
    whole = [Clause(range(0), range(len(parse.words)))]
    verbs = _list_coordinated_verbs(parse)
    if len(verbs) < 2 or not _can_split(parse, verbs):
        return whole
    boundaries = [_find_boundary(parse, left, right) for left, right in pairwise(verbs)]
    separators = [boundary for boundary in boundaries if boundary]
    if len(separators) < len(boundaries) or not {"and", "but", ";"} & {
        parse.norms[i] for i in separators[-1]
    }:
        return whole
    starts = [0, *(separator.stop for separator in separators)]
    ends = [*(separator.start for separator in separators), len(parse.words)]
    clauses = [Clause(range(0), range(ends[0]))]
    governor, governor_start = verbs[0], 0
    for verb, start, end in zip(verbs[1:], starts[1:], ends[1:], strict=True):
        shared = _find_shared_tokens(parse, governor, governor_start, verb)
        if shared is None:
            return whole
        if _get_subject(parse, verb) is not None:
            governor, governor_start = verb, start
        clauses.append(Clause(shared, range(start, end)))
    return clauses


def _list_coordinated_verbs(parse: Parse) -> list[int]:
    verbs = [parse.root] if parse.words else []
    for verb in verbs:
        verbs += [
            child
            for child in parse.children[verb]
            if parse.deps[child] == "conj"
            or (parse.deps[child] == "ccomp" and _has_semicolon(parse, child, verb))
        ]
    return sorted(verbs)


def _has_semicolon(parse: Parse, left: int, right: int) -> bool:
    """A parser attaches the clause before a semicolon as a complement of the clause after it."""
    return ";" in parse.norms[left:right]


def _can_split(parse: Parse, verbs: list[int]) -> bool:
    if not all(parse.tags[verb].startswith("VB") for verb in verbs) or _get_subject(parse, verbs[0]) is None:
        return False
    if not _WORDS["prevents splitting"].isdisjoint(parse.norms[verbs[0] :]):
        return False
    for verb in verbs:
        labels = {parse.deps[child] for child in parse.children[verb] if child not in verbs}
        coordinators = {parse.norms[child] for child in parse.children[verb] if parse.deps[child] == "cc"}
        if not coordinators <= {"and", "but"} or "preconj" in labels:
            return False
        if verb != verbs[-1] and not {"ccomp", "parataxis"}.isdisjoint(labels):
            return False
    return True


def _find_boundary(parse: Parse, left: int, right: int) -> range | None:
    """Return the separator tokens between the conjuncts headed by `left` and `right`."""
    dependents = (child for child in parse.children[right] if left < child < right)
    start = min((parse.get_subtree(child)[0] for child in dependents), default=right)
    while start < right and parse.norms[start] in _SEPARATORS:
        start += 1
    first = start
    while first > left + 1 and parse.norms[first - 1] in _SEPARATORS:
        first -= 1
    is_inside_brackets = parse.norms[:first].count("(") != parse.norms[:first].count(")")
    return None if is_inside_brackets or start <= left else range(first, start) or None


def _find_shared_tokens(parse: Parse, governor: int, clause_start: int, verb: int) -> range | None:
    """Return what `verb` takes from the clause of `governor`, or None if the two must stay together."""
    subject = _get_subject(parse, governor)
    assert subject is not None
    subject_tokens = parse.get_subtree(subject)
    introduction = range(clause_start, subject_tokens[0])
    if _get_subject(parse, verb) is not None:
        # An introductory phrase may scope over the second clause, or may not.
        return None if introduction or not _is_finite(parse, verb) else range(0)
    before_verb = parse.norms[clause_start:governor]
    has_complement = has_child(parse, governor, _COMPLEMENT_LABELS)
    if not has_complement or subject > governor or parse.deps[subject] == "expl":
        return None  # "Acme makes and sells anvils"
    if not _WORDS["not distributive"].isdisjoint(before_verb) or parse.tags[subject_tokens[0]] == "CD":
        return None
    auxiliaries = [child for child in parse.children[governor] if parse.deps[child] in AUXILIARIES]
    has_infinitive = "TO" in parse.tags[governor:verb]
    # A tagger takes the second verb of "Otters swim and have tails" for a base form.
    is_mistagged = (parse.tags[governor], parse.tags[verb]) == ("VBP", "VB") and not has_infinitive
    # Conversely, it takes the second verb of "Staff must sign in and carry a badge" for a finite one.
    is_base_form = (parse.tags[governor], parse.tags[verb]) == ("VB", "VBP") and parse.lemmas[verb] not in (
        "be",
        "have",
        "do",
    )
    if (_is_finite(parse, verb) and not is_base_form) or is_mistagged:
        has_auxiliary = has_child(parse, verb, AUXILIARIES)
        if auxiliaries and not has_auxiliary and parse.tags[verb] != "VBZ":
            return None  # The tag of "was arrested and charged" is unreliable.
        end = subject_tokens[-1] + 1
        return range(clause_start, end + (parse.norms[end] == ","))
    if auxiliaries and (is_base_form or parse.tags[verb] == parse.tags[governor]) and not has_infinitive:
        return range(clause_start, auxiliaries[-1] + 1)
    return None


def _is_finite(parse: Parse, verb: int) -> bool:
    auxiliaries = (child for child in parse.children[verb] if parse.deps[child] in AUXILIARIES)
    return any(parse.tags[index] in FINITE_TAGS for index in (verb, *auxiliaries))


def _get_subject(parse: Parse, verb: int) -> int | None:
    return find_child(parse, verb, SUBJECT_LABELS)
