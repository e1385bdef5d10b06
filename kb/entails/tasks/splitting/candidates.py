"""Collects the candidate clauses of a sentence from its facts and from its dependency paths."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from entails.logic.fact import Fact, Node, NodeType
from entails.semantics.reader import SentenceAnalysis
from entails.tasks.splitting.atoms import Atom, build_full_atom, generate_atoms, generate_short_forms
from entails.tasks.splitting.linearization import (
    Realization,
    Triple,
    find_subject,
    realize_atom,
    realize_verbatim,
)
from entails.tasks.splitting.parse_error_filters import filter_facts, is_truncated
from entails.tasks.splitting.paths import generate_path_realizations
from entails.tasks.splitting.ranker import extract_features, find_heads
from entails.tasks.splitting.token_alignment import TokenAlignment

MAX_SENTENCE_ATOMS = 48
MAX_PATH_CANDIDATES = 600
"""For each sentence."""


class FactRealizations(NamedTuple):
    origin: str
    atoms: list[list[Realization]]
    """For each proposition of the fact, its realizations from the shortest to the longest."""
    whole: list[Realization]
    """The realization of the whole fact, unless it is truncated."""
    short_forms: list[Realization]


class TripleCandidate(NamedTuple):
    realization: Realization
    triple: Triple
    features: list[str]


class SentenceCandidates(NamedTuple):
    facts: list[FactRealizations]
    triples: list[TripleCandidate]


def collect_candidates(analysis: SentenceAnalysis, *, short: bool = False) -> SentenceCandidates:
    """Return the realizations of each fact of `analysis`, and every distinct triple with its features."""
    alignment = TokenAlignment(analysis.parse, [analysis.tree, *(fact.tree for fact in analysis.facts)])
    reliable_facts = filter_facts(analysis.facts, alignment)
    facts = list(_realize_facts(analysis, reliable_facts, alignment, short))
    # A path from a subject and a verb that only filtered facts have depends on the same parse error.
    excluded = _find_predications(analysis.facts, alignment) - _find_predications(reliable_facts, alignment)
    proposals = [
        *((f"fact {fact.origin}", form) for fact in facts for forms in fact.atoms for form in forms),
        *(("shortest atom", forms[0]) for fact in facts for forms in fact.atoms),
        *(("whole fact", form) for fact in facts for form in fact.whole),
        *(
            ("path", form)
            for form in islice(generate_path_realizations(alignment), MAX_PATH_CANDIDATES)
            if not is_truncated(form.tokens, alignment)
            if form.triple and find_heads(analysis.parse, form.triple)[:2] not in excluded
        ),
    ]
    by_text: dict[tuple[str, str, str], tuple[Realization, Triple, dict[str, None]]] = {}
    for source, realization in proposals:
        if triple := realization.triple:
            by_text.setdefault(triple.texts, (realization, triple, {}))[2][source] = None
    triples = [
        TripleCandidate(realization, triple, extract_features(analysis.parse, triple, list(sources)))
        for realization, triple, sources in by_text.values()
    ]
    return SentenceCandidates(facts, triples)


def _find_predications(
    facts: Iterable[Fact], alignment: TokenAlignment
) -> set[tuple[int | None, int | None]]:
    """Return the tokens of the subject and the verb of each clause among `facts`."""
    return {
        (alignment.get_head_token(find_subject(alignment, fact.tree)), alignment.get_head_token(fact.tree))
        for fact in facts
        if fact.tree.kind == NodeType.CLAUSE and fact.tree.children
    }


def _realize_facts(
    analysis: SentenceAnalysis, facts: list[Fact], alignment: TokenAlignment, short: bool
) -> Iterator[FactRealizations]:
    remaining_atom_count = MAX_SENTENCE_ATOMS
    for fact in facts:
        if remaining_atom_count <= 0:
            return
        if fact.tree.kind == NodeType.CLAUSE and fact.tree.children:
            subject = find_subject(alignment, fact.tree)
            atoms = list(islice(generate_atoms(fact.tree, subject), remaining_atom_count))
            remaining_atom_count -= len(atoms)
            short_forms = (
                [form for forms in atoms for form in generate_short_forms(forms[0])] if short else []
            )
            yield FactRealizations(
                fact.origin,
                [realized for forms in atoms if (realized := _realize_atoms(alignment, subject, forms))],
                _realize_atoms(alignment, subject, [build_full_atom(fact.tree, subject)]),
                _realize_atoms(alignment, subject, short_forms),
            )
        elif not _is_decomposed(fact, analysis):
            yield FactRealizations(fact.origin, [], [realize_verbatim(alignment, fact.tree)], [])


def _realize_atoms(alignment: TokenAlignment, subject: Node, atoms: Iterable[Atom]) -> list[Realization]:
    realizations = (realize_atom(alignment, atom, subject) for atom in atoms)
    return [form for form in realizations if form.tokens and not is_truncated(form.tokens, alignment)]


def _is_decomposed(fact: Fact, analysis: SentenceAnalysis) -> bool:
    """Return True if the clauses of the subordination or junction `fact` are facts of their own."""
    if fact.tree.kind != NodeType.SUBORDINATION:
        return fact.tree.kind == NodeType.AND and not fact.tree.negated
    main = fact.tree.children[-1]
    start = (main.children[0] if main.kind == NodeType.AND else main).start
    return any(
        other.tree.start == start for other in analysis.facts if other.origin in ("main clause", "conjunct")
    )
