"""Whole clauses: subjects, coordination, and the links between clauses."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from entails.logic.algebra import list_clauses, make_junction, map_clauses, negate_tree
from entails.logic.fact import SUBJECT, Node, NodeType, Role
from entails.logic.operators import LINK_WORDS
from entails.semantics.composition import verb_phrases
from entails.semantics.composition.conditionals import link_clauses
from entails.semantics.composition.ellipsis import is_elided, resolve_gapping, resolve_verb_ellipsis
from entails.semantics.composition.expletives import (
    rewrite_cleft,
    rewrite_existential,
    rewrite_truth_predicate,
)
from entails.semantics.composition.parentheticals import mark_parentheticals
from entails.semantics.composition.state import CompositionState
from entails.semantics.composition.subjects import attach_subject
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import SUBJECTS, Dependency

_MAX_CONNECTIVE_LENGTH = 4
"""In words."""
_CONDITIONS = ("if", "unless", "when")


class _Link(NamedTuple):
    connective: str
    head: int
    verb: int
    words: range


def compose_statement(state: CompositionState, verb: int) -> Node:
    """The clause under a verb and those joined to it. With no subject of its own, it has a gap for one."""
    verbs = state.get_conjuncts(verb)
    if not state.is_verb(verb) or state.has_mixed_coordinators(verbs):
        return state.build_opaque_node(verb)
    kind, neither = state.get_conjunction(verbs)
    groups = _group_by_subject(state, verbs)
    juxtaposed = [compose_statement(state, token) for token in _consume_juxtaposed_clauses(state, verb)]
    outer = _consume_outer_links(state, groups)
    # A clause that comes first is read first: "If Ann left, Raj did too".
    fronted = {link: _compose_subordinate(state, link) for link in outer if link.verb < verb}
    parts = [_compose_clause(state, group, kind, neither) for group in groups]
    if len(parts) > 1 and _is_scope_split(state, groups, parts):
        return state.build_opaque_node(verb)
    tree = _link_all(state, make_junction(kind, parts), outer, fronted)
    for token in state.get_dependents(verb):
        if state.deps[token] == Dependency.MARK and state.norms[token] not in ("that", "for"):
            word = "whether" if state.norms[token] == "if" else state.norms[token]  # "asked if …"
            tree = Node(NodeType.SUBORDINATION, word, children=(tree,))
    tree = make_junction(NodeType.AND, [*juxtaposed, tree])
    if verb != state.parse.root or not state.has_opaque_words:
        return tree
    state.side_assertions = [
        replace(fact, tree=mark_parentheticals(state, fact.tree)) for fact in state.side_assertions
    ]
    return mark_parentheticals(state, tree)


def _is_scope_split(state: CompositionState, groups: list[list[int]], parts: list[Node]) -> bool:
    """ "No parrot swims and sleeps" does not say that none swims, even if "sleeps" was not understood."""
    for group, earlier, part in zip(groups[1:], parts, parts[1:], strict=False):
        subjects = [clause.children[0] for clause in list_clauses(earlier) if clause.children]
        scoped = any(subject.dual or subject.operator == "exactly" for subject in subjects)
        if scoped and part.kind == NodeType.OPAQUE and not state.has_child(group[0], *SUBJECTS):
            return True
    return False


def _group_by_subject(state: CompositionState, verbs: list[int]) -> list[list[int]]:
    """The runs of verbs that share a subject."""
    groups: list[list[int]] = []
    for token in verbs:
        if not groups or state.has_child(token, *SUBJECTS) or state.pos[token] not in ("v", "a"):
            groups.append([])
        groups[-1].append(token)
    return groups


def _consume_juxtaposed_clauses(state: CompositionState, verb: int) -> list[int]:
    """Clauses that a semicolon, or a comma and "so", sets before this one."""
    found = []
    for token in state.get_children(verb, Dependency.CCOMP, Dependency.PARATAXIS):
        end = state.parse.get_subtree(token)[-1] + 1
        is_joined = state.get_norm(end) == ";" or state.norms[end : end + 2] == [",", "so"]
        if token < verb and (
            is_joined or (state.get_norm(end) == "," and _is_clause_list(state, token, verb))
        ):
            found.append(token)
    state.consumed.update(found)
    return found


def _is_clause_list(state: CompositionState, first: int, verb: int) -> bool:
    """Return True for "A, B, and C", where the verb of B has its object and so does not report A."""
    is_finite = state.has_child(first, *SUBJECTS) and state.get_first_token(first) == 0
    is_plain = not state.has_child(first, Dependency.MARK) and state.tags[0] not in ("MD", "VB", "VBD", "``")
    return (
        is_finite
        and is_plain
        and state.has_child(verb, Dependency.DOBJ)
        and state.has_child(verb, Dependency.CONJ)
        and state.lemmas[verb] not in GRAMMAR["speech verb"]
    )


def _consume_outer_links(state: CompositionState, groups: list[list[int]]) -> list[_Link]:
    """A condition before the first clause or after the last may govern them all, so it is taken to."""
    first, last = groups[0], groups[-1]
    before = _consume_links(state, [link for link in _find_links(state, first) if link.verb < first[0]])
    if len(groups) == 1 and _has_local_condition(state, last):
        return before
    return before + _consume_links(state, _find_links(state, last))


def _has_local_condition(state: CompositionState, verbs: list[int]) -> bool:
    """Whether the last verb keeps its condition to itself: "wears the pads and may harm the discs if …"."""
    last = verbs[-1]
    modal = state.find_child(last, Dependency.AUX)
    own_modal = (
        modal is not None and state.tags[modal] == "MD" and not state.has_child(verbs[0], Dependency.AUX)
    )
    return (
        len(verbs) > 1
        and own_modal
        and state.has_child(last, Dependency.ADVCL)
        and state.has_child(verbs[0], Dependency.NSUBJ)
    )


def _compose_clause(state: CompositionState, verbs: list[int], kind: NodeType, neither: bool) -> Node:
    """Verbs that share a subject, with their own subordinate clauses."""
    verb = verbs[0]
    subjects = [token for token in state.get_dependents(verb) if state.deps[token] in SUBJECTS]
    if state.pos[verb] == "n" and (understood := resolve_gapping(state, verb)):
        return _apply_subject(state, understood, replace(state.compose_single_phrase(verb), role=SUBJECT))
    if not state.is_verb(verb) or len(subjects) > 1 or _is_malformed(state, verbs, subjects):
        return state.build_opaque_node(verb)
    if len(verbs) == 1 and (focused := rewrite_cleft(state, verb)):
        return focused
    there = bool(subjects) and state.deps[subjects[0]] == Dependency.EXPL
    subject = _compose_subject(state, subjects[0], verb) if subjects and not there else None

    def compose_verbs(verbs: list[int]) -> Node:
        links = _consume_links(state, _find_links(state, verbs))
        elided = is_elided(state, verbs)
        tree = resolve_verb_ellipsis(state, verbs[0]) if elided else None
        if elided and not tree and _requires_antecedent(state, verbs[0]):
            return state.build_opaque_node(verbs[0])
        tree = tree or verb_phrases.compose_verb_phrase(state, verbs, kind)
        tree = negate_tree(tree) if neither else tree
        if there:
            tree = map_clauses(tree, rewrite_existential)
        elif subject is not None:
            tree = _apply_subject(state, tree, subject)
        return _link_all(state, tree, links, {})

    distributes = subject is not None and not subject.determiner and kind == NodeType.AND
    if _has_local_condition(state, verbs) and (distributes or (subject and subject.operator == "the")):
        return make_junction(kind, [compose_verbs(verbs[:-1]), compose_verbs(verbs[-1:])])
    return compose_verbs(verbs)


def _requires_antecedent(state: CompositionState, verb: int) -> bool:
    """Whether a bare "be" must lean on another clause: "fish are not" does not deny that there are fish."""
    return state.lemmas[verb] == "be" and (
        state.deps[verb] != Dependency.ROOT or len(state.get_dependents(verb)) > 1
    )


def _is_malformed(state: CompositionState, verbs: list[int], subjects: list[int]) -> bool:
    """Whether words would be lost: a full verb taken for an auxiliary, or "not only" with no "but"."""
    for token in subjects:
        first = state.get_first_token(token)
        if state.norms[first : first + 2] == ["not", "only"] and not state.has_child(token, Dependency.CONJ):
            return True
    auxiliaries = [
        token for verb in verbs for token in state.get_children(verb, Dependency.AUX, Dependency.AUXPASS)
    ]
    return any(state.norms[token] not in GRAMMAR["auxiliary"] for token in auxiliaries)


def _mark_habitual_adverbs(clause: Node) -> Node:
    """In "every clerk is usually paid", the adverb cannot go."""
    members = [replace(m, role=Role.OUTER) if m.lemma in GRAMMAR["habitual"] else m for m in clause.children]
    return replace(clause, children=tuple(members))


def _compose_subject(state: CompositionState, head: int, verb: int) -> Node:
    if state.deps[head].startswith("csubj"):
        return replace(state.build_opaque_node(head), kind=NodeType.NAME, operator="name")
    subject = state.compose_noun_phrase(head, SUBJECT)
    plain_plural = (
        subject.kind == NodeType.NOUN and subject.form == "plural" and subject.determiner in ("", "the")
    )
    if plain_plural and _has_floating_quantifier(state, verb):
        return replace(subject, operator="some", dual=True, determiner="all")
    return subject


def _has_floating_quantifier(state: CompositionState, verb: int) -> bool:
    """ "The clients all left", "The clients are all here"."""
    if state.lemmas[verb] == "be" and state.get_norm(verb + 1) == "all":
        return state.deps[verb + 1] != Dependency.PREDET
    return state.get_norm(verb - 1) in ("all", "each")


def _apply_subject(state: CompositionState, tree: Node, subject: Node) -> Node:
    if subject.lemma == "it" and (asserted := rewrite_truth_predicate(tree)):
        return asserted
    if subject.dual and not subject.negated:
        tree = map_clauses(tree, _mark_habitual_adverbs)
    tree = attach_subject(tree, subject, embedded=state.embedding_depth > 0)
    free_choice = (
        tree.kind == NodeType.OR and subject.kind != NodeType.OR and all(map(_is_possibility, tree.children))
    )
    # "Either" excludes both together, which the conjunction of the two permissions would admit.
    if free_choice and not state.embedding_depth and "either" not in state.norms:
        return make_junction(NodeType.AND, tree.children)  # What "may cause nausea or rashes" may cause each.
    return tree


def _is_possibility(clause: Node) -> bool:
    possible = clause.operator in ("can", "may", "might") and not clause.dual
    return possible and not clause.negated and clause.lemma != "be"


def _find_links(state: CompositionState, verbs: list[int]) -> list[_Link]:
    """The subordinate clauses that a known word links to the verbs."""
    found = []
    pending = list(verbs)
    for verb in pending:
        for token in state.get_dependents(verb):
            if state.deps[token] in (Dependency.XCOMP, Dependency.ACOMP):  # "must try to leave if …"
                pending.append(token)
            elif state.deps[token] in (Dependency.ADVCL, Dependency.PREP) and (
                link := _match_link(state, token)
            ):
                found.append(link)
    return found


def _match_link(state: CompositionState, head: int) -> _Link | None:
    """The link that opens a phrase. The parser takes some for prepositions: "provided that …"."""
    verb = state.find_child(head, Dependency.PCOMP) if state.deps[head] == Dependency.PREP else head
    if verb is None or (verb != head and not state.has_child(verb, *SUBJECTS)):
        return None
    first = state.get_first_token(head)
    first += state.deps[first] == Dependency.PUNCT
    if state.pos[verb] not in ("v", "a") or state.get_norm(first - 1) in ("only", "except", "even", "not"):
        return None
    if state.norms[first] == "as" and (not state.has_child(verb, *SUBJECTS) or is_elided(state, [verb])):
        return None  # "As needed" and "as it does in winter" give no reason.
    for end in range(min(first + _MAX_CONNECTIVE_LENGTH, verb), first, -1):
        if connective := LINK_WORDS.get(" ".join(state.norms[first:end])):
            return _Link(connective, head, verb, range(first, end))
    return None


def _consume_links(state: CompositionState, links: list[_Link]) -> list[_Link]:
    """Keep the verb phrase from reading these clauses as its own dependents."""
    state.consumed.update(link.head for link in links)
    return links


def _compose_subordinate(state: CompositionState, link: _Link) -> Node:
    state.consumed.update(link.words)
    state.embedding_depth += link.connective in _CONDITIONS
    tree = compose_statement(state, link.verb)
    state.embedding_depth -= link.connective in _CONDITIONS
    return tree


def _link_all(state: CompositionState, tree: Node, links: list[_Link], read: Mapping[_Link, Node]) -> Node:
    """Join subordinate clauses to a tree. Those in `read` are already composed."""
    main_predicate = state.last_predicate
    for link in links:
        is_delimited = link.words[0] == 0 or state.get_norm(link.words[0] - 1) == ","
        tree = link_clauses(
            link.connective, read.get(link) or _compose_subordinate(state, link), tree, is_delimited
        )
    # After "Ann left because it rained", a bare "did" may repeat either verb.
    state.last_predicate = None if links else main_predicate
    return tree
