"""Expletive subjects: existentials ("there is a cat") and clefts ("it was Ann who left")."""

from msgspec.structs import replace

from entails.logic.algebra import (
    HOLE,
    IMPLICIT_SUBJECT,
    fill_gap,
    is_argument,
    map_clauses,
    move_across_negation,
    negate_tree,
    substitute_gaps,
)
from entails.logic.classes import CLASSES
from entails.logic.fact import (
    COMPLEMENT,
    OBJECT,
    RELATIVE,
    SUBJECT,
    Node,
    NodeType,
    Role,
    append_children,
    get_child,
    is_passive,
    is_plain,
    remove_child,
    replace_child,
)
from entails.semantics.composition import relatives
from entails.semantics.composition.auxiliaries import PROGRESSIVE, build_verb_group
from entails.semantics.composition.determiners import make_count_exact
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import PERSON, is_kind
from entails.syntax.labels import Dependency

_DENIES = {"true": False, "case": False, "false": True}
_THERE = Node(NodeType.NAME, "there", text="there", operator="name")


def rewrite_existential(clause: Node) -> Node:
    """Read "there is a man singing" as "a man is singing", and "there is a cat here" as "a cat is here"."""
    pivot, complement = get_child(clause, OBJECT), get_child(clause, COMPLEMENT)
    if complement and not complement.form and len(clause.children) == 2 and is_plain(clause):
        return _promote_to_main_clause(
            clause, complement, []
        )  # The parser took "a man singing" for one clause.
    if clause.lemma != "be" or pivot is None or not is_argument(pivot):
        return fill_gap(clause, _THERE, IMPLICIT_SUBJECT)
    if clause.negated:
        return negate_tree(rewrite_existential(negate_tree(clause)))
    pivot, rest = _attach_participle(pivot, [member for member in clause.children[1:] if member is not pivot])
    pivot = _raise_participle(pivot)
    clauses = [m for m in pivot.children if m.role == RELATIVE and m.kind != NodeType.OPAQUE]
    if clauses and not clause.operator:
        return fill_gap(_promote_to_main_clause(clause, clauses[-1], rest), remove_child(pivot, clauses[-1]))
    locations = [
        member for member in pivot.children if member.role in CLASSES["place"] and is_argument(member)
    ]
    if locations and not rest:
        pivot, rest = remove_child(pivot, locations[-1]), locations[-1:]
    return replace(clause, children=(replace(make_count_exact(pivot), role=SUBJECT), *rest))


def _attach_participle(pivot: Node, rest: list[Node]) -> tuple[Node, list[Node]]:
    """Give the noun a participle that the parser hung on "is", and all that stands between them."""
    doing = next((member for member in rest if member.role == Role.PARTICIPLE), None)
    if doing is None:
        return pivot, rest
    where = [member for member in rest if member is not doing and member.start < doing.start]
    pivot = append_children(
        pivot, *where, replace(substitute_gaps(doing, HOLE, IMPLICIT_SUBJECT), role=RELATIVE)
    )
    return pivot, [member for member in rest if member is not doing and member not in where]


def _raise_participle(pivot: Node) -> Node:
    """In "a man with a camera studying a map", it is the man who studies."""
    inner = pivot.children[-1] if pivot.children and is_kind(pivot, PERSON) else None
    if inner is None or inner.kind != NodeType.NOUN or not is_kind(inner, "artifact.n.01", "location.n.01"):
        return pivot
    participle = get_child(inner, RELATIVE)
    if participle is None or participle.kind != NodeType.CLAUSE or participle.form or is_passive(participle):
        return pivot
    return append_children(replace_child(pivot, inner, remove_child(inner, participle)), participle)


def _promote_to_main_clause(there_is: Node, predicate: Node, adjuncts: list[Node]) -> Node:
    """What is said of the thing as the main clause, with the tense and the adjuncts of "there is"."""

    def add_tense_and_adjuncts(part: Node) -> Node:
        tense = there_is.form if is_passive(part) else PROGRESSIVE.get(there_is.form, there_is.form)
        added = [move_across_negation(part, member) for member in adjuncts]
        return append_children(replace(part, role="", form=part.form or tense), *added)

    return map_clauses(replace(predicate, role=""), add_tense_and_adjuncts)


def rewrite_truth_predicate(predicate: Node) -> Node | None:
    """Return the clause asserted by "it is true that …", "it is false that …" or "it is not the
    case that …".
    """
    if len(predicate.children) != 2 or predicate.operator:
        return None
    verdict = predicate.children[1] if predicate.lemma == "be" else predicate
    complement = get_child(verdict, COMPLEMENT)
    if complement is None or verdict.lemma not in _DENIES or verdict.determiner not in ("", "the"):
        return None
    complement = replace(complement, role="")
    return negate_tree(complement) if predicate.negated != _DENIES[verdict.lemma] else complement


def rewrite_cleft(state: CompositionState, verb: int) -> Node | None:
    """Read "it was Ann who left" as "Ann left", and "it was not Ann who left" as "Ann did not leave"."""
    if state.lemmas[verb] != "be" or state.get_norm(verb - 1) != "it":
        return None
    focus = state.find_child(verb, Dependency.ATTR)
    if focus is None or state.tags[focus] not in ("NNP", "PRP"):
        return None
    relative_verb = state.find_child(focus, Dependency.RELCL) or state.find_child(
        verb, Dependency.CCOMP, Dependency.RELCL
    )
    if (
        relative_verb is None
        or state.norms[state.get_first_token(relative_verb)] not in ("who", "that")
        or state.get_preceding_word(relative_verb) == ","
    ):
        return None
    known = {verb - 1, focus, relative_verb, *state.get_children(verb, Dependency.NEG, Dependency.CONJ)}
    if not known.issuperset(state.get_dependents(verb)):
        return state.build_opaque_node(verb)
    state.consumed.add(relative_verb)
    clause = relatives.compose_relative_clause(state, relative_verb)
    if clause.kind == NodeType.OPAQUE:
        return state.build_opaque_node(verb)
    tree = fill_gap(clause, state.compose_noun_phrase(focus))
    return negate_tree(tree) if build_verb_group(state, verb).negation_count % 2 else tree
