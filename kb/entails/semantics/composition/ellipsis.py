"""Ellipsis: "Ann wrote a report. Raj did too", "but Raj cannot", "a blue one"."""

from msgspec.structs import replace

from entails.lexicon.morphology import inflect
from entails.lexicon.names import get_gender
from entails.logic.algebra import list_clauses, map_clauses
from entails.logic.fact import (
    JUNCTIONS,
    OBJECT,
    Node,
    NodeType,
    get_child,
    is_passive,
    list_nodes,
    move_to_offset,
)
from entails.semantics.composition import prepositions
from entails.semantics.composition.auxiliaries import (
    PROGRESSIVE,
    apply_verb_operators,
    build_elliptical_group,
)
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR, PERSON, is_kind
from entails.syntax.labels import SUBJECTS, Dependency

_AUXILIARIES = frozenset(["do", "be", "have"])


def is_elided(state: CompositionState, verbs: list[int]) -> bool:
    """Whether a clause has an auxiliary and no verb phrase."""
    verb = verbs[0]
    auxiliary = state.lemmas[verb] in _AUXILIARIES or state.tags[verb] == "MD"
    if (
        not auxiliary
        or len(verbs) > 1
        or state.has_child(verb, Dependency.AUX, Dependency.AUXPASS, Dependency.EXPL)
    ):
        return False
    adjuncts = ("prep",) if state.lemmas[verb] == "do" else ()  # "is in Paris" lacks nothing.
    return state.has_child(verb, Dependency.NSUBJ) and all(
        state.deps[token] in (*SUBJECTS, Dependency.NEG, Dependency.CONJ, Dependency.MARK, *adjuncts)
        or state.get_phrase(token) in GRAMMAR["echo"]
        for token in state.get_dependents(verb)
    )


def resolve_verb_ellipsis(state: CompositionState, verb: int) -> Node | None:
    """Return the previous verb phrase under the auxiliary at `verb`, or None if that is ambiguous."""
    antecedent = state.last_predicate
    if antecedent is None or not all(
        _is_valid_antecedent(state, verb, clause) for clause in list_clauses(antecedent)
    ):
        return None
    if (tree := _replace_adjuncts(state, antecedent, verb)) is None:
        return None
    group = build_elliptical_group(state, verb)

    def set_tense(clause: Node) -> Node:
        ongoing = state.lemmas[verb] == "be" and "progressive" in clause.form
        return replace(clause, form=PROGRESSIVE[group.tense] if ongoing else group.tense)

    return apply_verb_operators(map_clauses(tree, set_tense), group)


def _is_valid_antecedent(state: CompositionState, verb: int, clause: Node) -> bool:
    if clause.kind != NodeType.CLAUSE or clause.operator or _has_pronoun(clause):
        return False
    copular = clause.lemma == "be" or clause.pos == "a" or is_passive(clause)
    match state.lemmas[verb]:
        case "be":
            return state.tags[verb] in ("VBZ", "VBP", "VBD") and (copular or "progressive" in clause.form)
        case "have":
            return clause.form == "perfect"
        case _:
            return not copular


def resolve_gapping(state: CompositionState, head: int) -> Node | None:
    """The verb phrase of "Raj" in "Ann went to Paris by car, and Raj by train". It has a gap for him."""
    antecedent, verb = state.last_predicate, state.parse.heads[head]
    plain = not any(state.deps[t] == Dependency.NEG or state.tags[t] == "MD" for t in state.children[verb])
    if antecedent is None or not plain or antecedent.kind != NodeType.CLAUSE or _has_pronoun(antecedent):
        return None
    person = get_gender(state.norms[head]) or is_kind(state.build_word_node(NodeType.NOUN, head), PERSON)
    words, roles = (
        state.get_children(head, Dependency.PREP),
        {member.role for member in antecedent.children[1:]},
    )
    # With an object, it is unclear which of two nouns the new one stands for.
    if not person or not words or OBJECT in roles or any(state.norms[word] not in roles for word in words):
        return None
    state.consumed.update(words)
    return _replace_adjuncts(state, antecedent, head)


def _replace_adjuncts(state: CompositionState, antecedent: Node, head: int) -> Node | None:
    """Copy the verb phrase `earlier` to `head`, whose prepositional phrases replace those of
    the same role.
    """
    words = state.get_children(head, Dependency.PREP)
    adjuncts = [
        member for word in words for member in prepositions.compose_prepositional_phrases(state, word)
    ]
    if any(member.negated or member.kind in JUNCTIONS for member in adjuncts):
        return None
    roles = {member.role for member in adjuncts}

    def substitute_adjuncts(clause: Node) -> Node:
        return replace(clause, children=(*(m for m in clause.children if m.role not in roles), *adjuncts))

    state.has_ellipsis = True
    return map_clauses(move_to_offset(antecedent, state.parse.starts[head]), substitute_adjuncts)


def _has_pronoun(predicate: Node) -> bool:
    """In "Ann walks her dog, and Raj does too", it is unclear whose dog."""
    return any(
        node.alias or (node.pos == "p" and node.kind == NodeType.NAME) for node in list_nodes(predicate)
    )


def resolve_one_anaphora(state: CompositionState, head: int) -> Node | None:
    """The noun that "one" stands for in "Ann owns a red car. Raj owns a blue one"."""
    antecedent, verb = state.last_predicate, state.parse.heads[head]
    if antecedent is None or state.deps[head] != Dependency.DOBJ or antecedent.lemma != state.lemmas[verb]:
        return None
    noun = get_child(antecedent, OBJECT)
    counts = state.get_norm(head - 1) in ("only", "just", "exactly", "than", "least", "most")
    if noun is None or noun.kind != NodeType.NOUN or counts or state.has_child(head, Dependency.PREP):
        return None
    state.has_ellipsis = True
    form = "plural" if state.norms[head] == "ones" else ""
    text = noun.text if form == noun.form else inflect(noun.lemma, "NNS" if form else "NN")
    return Node(NodeType.NOUN, noun.lemma, "", text, state.parse.starts[head], noun.senses, "n", form, "some")
