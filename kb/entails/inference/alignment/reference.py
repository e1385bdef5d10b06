"""Coreference and class membership between two different noun phrases."""

from collections.abc import Sequence

from msgspec.structs import replace

from entails.inference.alignment.edit_builders import align_words, make_edit, make_equivalence
from entails.inference.alignment.scope import ScopeContext
from entails.inference.edges import lexical
from entails.inference.edges.sources import EdgeSource
from entails.inference.edits import Action, Edits, list_subgoals, uses_mutation
from entails.inference.mutations import Mutation
from entails.inference.node_tests import is_action, is_pronoun
from entails.logic.classes import CLASSES, EPISODIC, is_ranking
from entails.logic.fact import (
    OBJECT,
    RELATIVE,
    Node,
    NodeType,
    get_child,
    get_widest_scope_argument,
    is_bare,
    is_name,
    replace_child,
)
from entails.logic.operators import get_operator_name
from entails.semantics.word_classes import is_kind


def align_heads(
    narrow: Node, wide: Node, is_downward: bool, clause: Node, edge_sources: Sequence[EdgeSource]
) -> Edits | None:
    """Return the edits from the noun or name `narrow` to `wide`, without their modifiers."""
    if wide.kind == NodeType.NAME:
        return _align_names(narrow, wide, is_downward, clause) if narrow.kind == NodeType.NAME else None
    if wide.lemma == "thing" != narrow.lemma:
        return [make_edit(Mutation.HYPERNYM, Action.WORD, narrow, wide, is_downward)]
    if narrow.kind == NodeType.NAME:
        may_be_someone = wide.pos == "p" and is_name(narrow) and not narrow.senses
        if wide.lemma in ("person", "human") and (may_be_someone or lexical.is_person(narrow)):
            return [make_edit(Mutation.PERSON, Action.WORD, narrow, wide, is_downward)]
        if narrow.lemma == wide.lemma:
            return None  # A name is not the common noun that it spells.
    return align_words(narrow, wide, is_downward, edge_sources)


def _align_names(narrow: Node, wide: Node, is_downward: bool, clause: Node) -> Edits | None:
    if narrow.lemma == wide.lemma:
        return []
    stated, asked = (wide, narrow) if is_downward else (narrow, wide)
    # WordNet's Angola is not short for "TAAG Angola", though its Washington may be for George.
    if asked.lemma in lexical.list_short_names(stated) and (not asked.senses or lexical.is_person(stated)):
        return make_equivalence(Mutation.SHORT_NAME, Action.WORD, narrow, wide, is_downward)
    if not (narrow.senses and wide.senses) or any(member.kind == NodeType.NAME for member in narrow.children):
        return None  # "Paris, Texas" is not WordNet's Paris.
    if narrow.senses == wide.senses:
        return [make_edit(Mutation.SYNONYM, Action.WORD, narrow, wide, is_downward)]
    part, whole = (wide, narrow) if clause.negated else (narrow, wide)
    hops = lexical.count_holonym_hops(part, whole)
    if hops and _is_point_location(narrow.role, clause):
        return [
            make_edit(
                Mutation.PART_OF_PLACE, Action.WORD, part, whole, is_downward != clause.negated, distance=hops
            )
        ]
    return None


def _is_point_location(preposition: str, clause: Node) -> bool:
    """Return True if `clause`, when true in a town, is true in its state. A ban or a law is not."""
    if not clause.lemma:  # The phrase belongs to a noun, which has the last word.
        return preposition in ("in", "from")
    if preposition not in ("in", "from", "to") or clause.pos != "v" or clause.operator:
        return False
    sweeping = clause.lemma in CLASSES["jurisdiction"] or clause.lemma in CLASSES["opaque object"]
    journey = {"from", "to"} <= {member.role for member in clause.children}  # It may never leave the state.
    if sweeping or journey:
        return False
    if clause.lemma == "be":
        return len(clause.children) == 2
    return clause.form in EPISODIC or clause.lemma in CLASSES["located"]


def is_resolution_of(resolved: Node, unresolved: Node) -> bool:
    """Return True if one phrase is the pronoun or description that the other was put in for."""
    if resolved.alias != unresolved.lemma or unresolved.children or unresolved.alias:
        return False
    return unresolved.operator == "the" or is_pronoun(unresolved)


def is_name_spelling(first: Node, second: Node) -> bool:
    """Return True if a name and a noun are one word: "Zorium" and "zorium", "the Sun" and "the sun"."""
    name, noun = (first, second) if first.kind == NodeType.NAME else (second, first)
    if name.children or name.operator != "name" or name.pos == "p" or noun.determiner not in ("", "the"):
        return False
    if noun.form and noun.senses and not name.form:  # "Banks" is one man.
        return False
    if any(member.kind != NodeType.MODIFIER or member.children for member in noun.children):
        return False
    return name.lemma == " ".join(word.text.lower() for word in (*noun.children, noun))


def is_same_referent(strong: Node, weak: Node, edits: Edits, scope: ScopeContext) -> bool:
    """Return True if a shorter or wider "the X" is likely to pick out the same thing."""
    clause = scope.clause
    if clause.negated and not scope.first:
        return True
    if not (list_subgoals(edits) or _is_usual_word_for(strong, weak)):
        return False
    deleted_modifiers = [
        step.replacement
        for step in edits
        if step.mutation == Mutation.MODIFIER and step.action is not Action.REPLACE
    ]
    if any(map(is_ranking, deleted_modifiers)):
        return False
    if not scope.first:
        return True
    if strong.form == "plural":  # "The staff who work nights" are not "the staff".
        return clause.form == "progressive" or not (
            deleted_modifiers or uses_mutation(edits, Mutation.HYPERNYM)
        )
    is_identity = clause.lemma == "be" and clause.form == "present" and get_child(clause, OBJECT) is not None
    if is_identity and any(modifier.role in ("for", "of") for modifier in deleted_modifiers):
        return False  # "The default shell for Windows is cmd" gives the value for one case.
    if is_action(clause) and all(modifier.role == RELATIVE for modifier in deleted_modifiers):
        return True  # "The trust that runs the farm employs shepherds."
    event = clause.form in EPISODIC and clause.pos == "v" and clause.lemma != "be"
    return not deleted_modifiers or event or is_kind(strong, "object.n.01", "organization.n.01")


def _is_usual_word_for(noun: Node, wider: Node) -> bool:
    """Return True if `noun` entails the likeliest sense of `wider`: "the lion" is not "the cat"."""
    return (
        noun.lemma == wider.lemma
        or lexical.find_lexical_path(noun.senses, wider.senses[:1], False) is not None
    )


def make_subject_definite(clause: Node) -> Node:
    """Return `clause` with "the" for an indefinite subject that may corefer with one in the text."""
    subject = get_widest_scope_argument(clause)
    if subject is None or subject.kind != NodeType.NOUN:
        return clause
    if get_operator_name(subject) == "some" and subject.determiner in ("a", "an"):  # "A man is not playing"
        in_view = clause.form in EPISODIC or clause.lemma == "be"
    else:  # "Two men are not playing", "Men are not playing"
        uncounted = is_bare(subject) and not subject.dual
        in_view = clause.form == "progressive" and (uncounted or get_operator_name(subject) == "number")
    return (
        replace_child(clause, subject, replace(subject, operator="the", determiner="the"))
        if in_view
        else clause
    )
