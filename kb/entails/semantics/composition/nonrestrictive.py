"""Nonrestrictive modifiers of a noun: appositives and comma-delimited relative clauses."""

from msgspec.structs import replace

from entails.logic.algebra import fill_gap, list_clauses, make_is_a_clause
from entails.logic.fact import RELATIVE, Node, NodeType, append_children, is_bare, is_name
from entails.semantics.composition import modifiers, relatives
from entails.semantics.composition.biography import extract_biographical_facts
from entails.semantics.composition.names import is_located_in, is_plausible_type
from entails.semantics.composition.numbers import parse_number
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR, PERSON, is_kind
from entails.syntax.labels import SUBJECTS, Dependency


def is_nonrestrictive(state: CompositionState, node: Node, token: int) -> bool:
    """Return True if the dependent at `token` adds information about `node` without restricting it."""
    if state.deps[token] not in (Dependency.RELCL, Dependency.ACL):
        return state.deps[token] == Dependency.APPOS
    if node.kind == NodeType.NAME and node.operator == "name":
        return True
    is_delimited = state.get_preceding_word(token) in (",", "(")
    of_which = state.norms[state.get_first_token(token)] == "of" and node.operator == "number"
    return is_delimited and not node.negated and (node.operator == "the" or is_bare(node) or of_which)


def attach_nonrestrictive(state: CompositionState, node: Node, token: int) -> Node:
    """Record the assertion of the modifier at `token` in `state`, and return the updated noun phrase."""
    if state.deps[token] == Dependency.APPOS:
        return _attach_appositive(state, node, token)
    if is_bare(node) and not state.deps[state.parse.heads[token]].startswith("nsubj"):
        return append_children(node, *modifiers.compose_noun_dependent(state, token, node))
    clause = relatives.compose_relative_clause(state, token)
    if clause.kind == NodeType.OPAQUE or (state.embedding_depth and node.kind != NodeType.NAME):
        return append_children(node, replace(clause, role=RELATIVE))
    if _has_competing_host(state, token):
        return append_children(node, modifiers.compose_parenthesis(state, token, bracketed=True))
    is_subject = state.deps[state.parse.heads[token]].startswith("nsubj")
    state.add_assertion(
        fill_gap(clause, _convert_to_subject(node)), "relative clause", is_default=not is_subject
    )
    return node


def _has_competing_host(state: CompositionState, token: int) -> bool:
    """Return True if the modifier at `token` may describe a noun above its head: "the X of Y, which"."""
    heads = state.parse.heads
    noun = heads[token]
    if state.deps[noun] != Dependency.POBJ or state.pos[outer := heads[heads[noun]]] != "n":
        return False
    if state.get_preceding_word(token) != ",":
        return False
    if state.deps[outer] == Dependency.ATTR or state.norms[heads[noun]] in ("including", "as", "like"):
        return False  # What describes a predicate noun would follow the subject.
    if state.get_norm(state.get_first_token(token)) in ("who", "whom"):
        return state.tags[outer] == "NNP" or is_kind(state.build_word_node(NodeType.NOUN, outer), PERSON)
    return (
        state.deps[token] != Dependency.APPOS
        or state.tags[outer] == "NNP"
        or is_kind(state.build_word_node(NodeType.NOUN, outer), PERSON)
    )


def _convert_to_subject(node: Node) -> Node:
    return replace(node, operator="generic") if is_bare(node) else node


def _attach_appositive(state: CompositionState, node: Node, token: int) -> Node:
    bracketed, is_delimited = state.is_bracketed(token), _is_delimited(state, token)
    if is_name(node):
        for clause in extract_biographical_facts(state, node, token):
            state.add_assertion(clause, "appositive")
    if not is_delimited and state.norms[state.get_first_token(token)] in GRAMMAR["threshold"]:
        return append_children(node, state.compose_noun_phrase(token, "of"))  # "orders over $50"
    if (bracketed and not _is_gloss(state, node, token)) or parse_number(state.norms, token):
        return append_children(node, modifiers.compose_parenthesis(state, token, bracketed))
    if (specifier := _find_specifier(state, token)) is not None:
        return _attach_specified_example(state, node, token, specifier)
    other = state.compose_noun_phrase(token)
    parts = list_clauses(other) if other.kind == NodeType.AND else [other]
    if any(part.negated or part.dual for part in (node, *parts)):
        return append_children(node, state.build_opaque_node(token))
    if is_delimited and _is_doubtful_appositive(state, node, token):
        return append_children(node, modifiers.compose_parenthesis(state, token, bracketed=True))
    is_default = not state.deps[state.parse.heads[token]].startswith("nsubj")
    if other.kind == NodeType.NAME and _is_named_by(state, node, token) and is_plausible_type(other, node):
        state.add_assertion(make_is_a_clause(other, node), "appositive", is_default=is_default)
        return other
    if other.kind == NodeType.NAME == node.kind and is_located_in(node.lemma, other.lemma):
        return append_children(node, replace(other, role="in"))  # "Paris, France"
    is_plausible = all(is_plausible_type(node, part) for part in parts) and not _has_competing_host(
        state, token
    )
    if (
        is_delimited
        and is_plausible
        and _is_description(parts, node)
        and not _is_list_member(state, token, node)
    ):
        for part in parts:
            state.add_assertion(
                make_is_a_clause(_convert_to_subject(node), part), "appositive", is_default=is_default
            )
        return node
    return append_children(node, modifiers.compose_parenthesis(state, token, bracketed=is_delimited))


def _is_doubtful_appositive(state: CompositionState, node: Node, token: int) -> bool:
    """Return True if a phrase after a comma is more likely a list member, a contrast or the subject."""
    host, tokens = state.parse.heads[token], state.parse.get_subtree(token)
    if state.get_preceding_word(token) == "not" or state.norms[tokens[0]] == "not":
        return True
    if node.lemma in GRAMMAR["mention"] and node.kind == NodeType.NOUN:
        return True
    if state.deps[host] in SUBJECTS or state.get_preceding_word(token) != ",":
        return False
    is_in_list = (
        len(state.get_children(host, Dependency.APPOS, Dependency.CONJ)) > 1
        or state.deps[host] == Dependency.APPOS
    )
    following = state.get_norm(tokens[-1] + 1)
    return is_in_list or is_bare(node) or (following.isalnum() and state.norms[tokens[-1]].isalnum())


def _is_delimited(state: CompositionState, token: int) -> bool:
    return not (
        state.get_preceding_word(token).isalnum() and state.norms[state.get_first_token(token)].isalnum()
    )


def _is_gloss(state: CompositionState, node: Node, token: int) -> bool:
    """Return True if the parenthesis at `token` classifies an individual: "Ann (a nurse)"."""
    first = state.get_first_token(token)
    article = state.get_norm(first + (state.norms[first] == "(")) in ("a", "an", "the")
    return article and (node.kind == NodeType.NAME or node.operator == "the")


def _is_named_by(state: CompositionState, node: Node, token: int) -> bool:
    """Return True if `node` is one individual that a name may replace: "the mayor, Ann"."""
    owned = node.operator == "the" and not state.has_child(state.parse.heads[token], Dependency.CONJ)
    return node.kind == NodeType.NOUN and not node.form and bool(node.determiner or owned)


def _find_specifier(state: CompositionState, token: int) -> int | None:
    """Return the index of "especially" in "crops, especially grapes"."""
    first = state.get_first_token(token)
    return next((t for t in (first - 1, first) if state.get_norm(t) in GRAMMAR["specifier"]), None)


def _attach_specified_example(state: CompositionState, node: Node, token: int, specifier: int) -> Node:
    """Attach an example: in "crops, especially grapes", grapes are a subset of crops."""
    if node.kind != NodeType.NOUN or node.form != "plural":
        return append_children(node, modifiers.compose_parenthesis(state, token, bracketed=True))
    state.consumed.add(specifier)
    own = tuple(member for member in node.children if member.start != state.parse.starts[specifier])
    return replace(node, children=(*own, state.compose_noun_phrase(token, "including")))


def _is_description(parts: list[Node], node: Node) -> bool:
    phrasal = parts[0].determiner or parts[0].children or node.kind == NodeType.NAME
    contrasted = "other" in (node.lemma, parts[0].lemma)  # "one to Ann, the other to Raj"
    return bool(phrasal) and not contrasted and all(part.kind == NodeType.NOUN for part in parts)


def _is_list_member(state: CompositionState, token: int, node: Node) -> bool:
    """Return True if the appositive at `token` is more likely a conjunct: "a cat, a dog and a hen"."""
    head = state.parse.heads[token]
    siblings = state.get_children(head, Dependency.APPOS, Dependency.CONJ)
    listed = len(siblings) > 1 or state.deps[head] in (Dependency.CONJ, Dependency.APPOS)
    conjuncts = state.get_conjuncts(token)
    serial = state.get_norm(state.get_first_token(conjuncts[-1]) - 2) == ","  # "Ann, a nurse, and a doctor"
    return listed or (len(conjuncts) > 1 and (node.kind != NodeType.NAME or serial))
