"""Verb phrases: a predicate with its arguments and adverbs, and a gap for its subject."""

from collections.abc import Sequence

from msgspec.structs import replace

from entails.lexicon.senses import prior
from entails.logic.algebra import (
    GROUP,
    HOLE,
    IMPLICIT_SUBJECT,
    is_argument,
    make_junction,
    map_clauses,
    negate_tree,
)
from entails.logic.classes import CLASSES, EPISODIC, is_collective
from entails.logic.fact import (
    COMPLEMENT,
    JUNCTIONS,
    NOMINALS,
    OBJECT,
    SUBJECT,
    Node,
    NodeType,
    Role,
    append_children,
    get_child,
    get_start_offset,
    remove_child,
)
from entails.semantics.composition import coordination, dependents, modifiers, shared_dependents
from entails.semantics.composition.auxiliaries import (
    MODALITY,
    VerbGroup,
    apply_verb_operators,
    build_verb_group,
)
from entails.semantics.composition.canonical_forms import attach_price_qualifier, canonicalize_verb
from entails.semantics.composition.dates import quantify_period
from entails.semantics.composition.determiners import make_count_exact
from entails.semantics.composition.state import IMPLICIT_GAP, CompositionState
from entails.semantics.word_classes import GRAMMAR, PERSON, is_kind
from entails.syntax.labels import SUBJECTS, Dependency

MAX_CONJUNCTS = 200
"""Coordinations multiply; past this many clauses, the rest are kept whole."""
_CLAUSE_LEVEL_LABELS = frozenset([*SUBJECTS, Dependency.CONJ, Dependency.MARK])
_PERIPHRASTIC_TENSES = {("go", "progressive"): "future", ("use", "past"): "past"}


def compose_verb_phrase(state: CompositionState, verbs: Sequence[int], kind: NodeType = NodeType.AND) -> Node:
    """Verbs that share a subject. One with no auxiliary or tense of its own shares those before it."""
    runs: list[tuple[VerbGroup, list[Node]]] = []
    for position, verb in enumerate(verbs):
        bare = _is_bare(state, verb)
        shared_tokens = shared_dependents.find_shared_dependents(state, verbs, position)
        group = build_verb_group(state, verb)
        if not runs or not bare or group.negation_count:
            runs.append((group, []))
        elif runs[-1][0].negation_count and state.follows_but(verb):  # "must not run but walk"
            group = runs[-1][0]._replace(negation_count=0)
            runs.append((group, []))
        else:
            passive = state.tags[verb] == "VBN" and (
                runs[-1][0].passive or bool(state.get_children(verb, Dependency.AUXPASS))
            )
            group = runs[-1][0]._replace(passive=passive)
        if state.deps[verb] == Dependency.CONJ and group.tense not in EPISODIC:
            shared_tokens += shared_dependents.find_fronted_adjuncts(state, verb)
        runs[-1][1].append(_compose_predicate(state, verb, group, shared_tokens))
    state.last_predicate = make_junction(kind, runs[0][1]) if len(runs) == 1 else None
    return make_junction(kind, [_apply_group_operators(kind, parts, group) for group, parts in runs])


def _is_bare(state: CompositionState, verb: int) -> bool:
    """Whether a verb has no tense, modal or negation of its own: "will resign and be replaced"."""
    own = state.get_children(verb, Dependency.AUX, Dependency.AUXPASS, Dependency.NEG)
    return state.tags[verb] not in ("VBZ", "VBD") and all(state.norms[t] in ("be", "been") for t in own)


def _apply_group_operators(kind: NodeType, parts: list[Node], group: VerbGroup) -> Node:
    """ "Is not supposed to" denies the infinitive, where "does not have to" denies the duty."""
    if group.negation_count == 1 and not group.modal and parts[0].operator == "should" and len(parts) == 1:
        return apply_verb_operators(
            replace(negate_tree(parts[0]), dual=False), group._replace(negation_count=0)
        )
    return apply_verb_operators(make_junction(kind, parts), group)


def _compose_predicate(
    state: CompositionState, verb: int, group: VerbGroup, borrowed: Sequence[int] = ()
) -> Node:
    if state.pos[verb] == "a":  # A conjunct of a verb: "is running and happy".
        return _compose_adjectival_predicate(state, verb, group, [], [])
    tokens = sorted({*state.get_dependents(verb), *borrowed})
    tokens = [token for token in tokens if state.deps[token] not in _CLAUSE_LEVEL_LABELS]
    if (periphrasis := _compose_periphrasis(state, verb, group, tokens)) is not None:
        return periphrasis

    complement = _find_copular_complement(state, tokens) if state.lemmas[verb] == "be" else None
    particles = [token for token in tokens if _is_particle(state, token, group)]
    tokens = [token for token in tokens if token != complement and token not in particles]
    tokens += [token for particle in particles for token in state.get_dependents(particle)]
    arguments, adverbs = _compose_dependents(state, verb, group, tokens, borrowed)
    clause = _build_verb(state, verb, [token for token in particles if token not in state.consumed], group)
    if group.negation_count or clause.lemma == "lack":
        arguments, adverbs = _distribute_negation(state, arguments, adverbs, clause.lemma)
    if complement is not None:
        return _compose_adjectival_predicate(state, complement, group, arguments, adverbs)
    return _compose_verbal_predicate(state, verb, clause, group, arguments, adverbs)


def _compose_verbal_predicate(
    state: CompositionState,
    verb: int,
    clause: Node,
    group: VerbGroup,
    arguments: list[Node],
    adverbs: list[Node],
) -> Node:
    """A verb with its gap and its dependents."""
    gap = IMPLICIT_SUBJECT
    if group.passive:
        gap, arguments, adverbs = _assign_passive_roles(arguments, adverbs)
    elif state.gap == IMPLICIT_GAP and all(m.role not in (OBJECT, COMPLEMENT) for m in arguments + adverbs):
        state.gap = verb  # "the cake she baked"
        arguments.insert(0, replace(HOLE, role=OBJECT))
    lacks = clause.lemma == "lack"
    clause = canonicalize_verb(replace(clause, children=(gap, *arguments, *adverbs)), bool(group.modal))
    gap, *members = clause.children
    arguments, adverbs = (
        [m for m in members if _is_scope_bearing(m)],
        [m for m in members if not _is_scope_bearing(m)],
    )
    if clause.lemma in CLASSES["possession"]:
        arguments = [make_count_exact(member) for member in arguments]
    tree = _bind_arguments(replace(clause, children=(gap, *adverbs)), arguments)
    tree = map_clauses(tree, attach_price_qualifier) if clause.lemma in ("cost", "charge") else tree
    return negate_tree(tree) if lacks else tree


def _is_particle(state: CompositionState, token: int, group: VerbGroup) -> bool:
    """Whether a word goes with the verb, as in "turn on the oven" but not in "fall off a horse"."""
    if (
        state.deps[token] == Dependency.ADVMOD
        and state.norms[token] in GRAMMAR["particle"]
        and not state.children[token]
    ):
        lemma = state.lemmas[state.parse.heads[token]]  # "The deal fell through"
        return lemma not in CLASSES["located"] and bool(prior(f"{lemma}_{state.norms[token]}", "v"))
    if state.deps[token] != Dependency.PRT or not state.has_child(token, Dependency.POBJ):
        return state.deps[token] == Dependency.PRT
    verb = state.parse.heads[token]
    transitive = not (
        group.passive
        or state.has_child(verb, Dependency.DOBJ)
        or state.lemmas[verb] in GRAMMAR["intransitive"]
    )
    return transitive and bool(prior(f"{state.lemmas[verb]}_{state.norms[token]}", "v"))


def _build_verb(state: CompositionState, verb: int, particles: list[int], group: VerbGroup) -> Node:
    """A verb and its particles as one word."""
    lemma, senses, text = state.lemmas[verb], state.senses[verb], state.words[verb]
    for token in particles:
        lemma, text = f"{lemma}_{state.norms[token]}", f"{text} {state.norms[token]}"
        senses = prior(lemma, "v")[:3] or senses
    return Node(NodeType.CLAUSE, lemma, "", text, state.parse.starts[verb], senses, "v", group.tense)


def _compose_dependents(
    state: CompositionState, verb: int, group: VerbGroup, tokens: list[int], borrowed: Sequence[int]
) -> tuple[list[Node], list[Node]]:
    """Return the verb's arguments in scope order, and its other dependents."""
    arguments: list[Node] = []
    adverbs: list[Node] = []
    arguments += filter(None, (dependents.parse_repetition(state, token) for token in tokens))
    # Noun phrases first: their determiners may claim words that the parser gave to the verb.
    for token in sorted(tokens, key=lambda token: state.deps[token] in (Dependency.ADVMOD, Dependency.PREP)):
        # A phrase that verbs share is read afresh for each, with all its words.
        shared = state.parse.get_subtree(token) if token in borrowed else []
        state.consumed.difference_update(shared)
        if token not in state.consumed:
            for member in dependents.compose_verb_dependent(state, token, verb, group):
                (arguments if _is_scope_bearing(member) else adverbs).append(member)
        state.consumed.difference_update(shared)
    return sorted(arguments, key=lambda node: (not _is_recurring_time(node), get_start_offset(node))), adverbs


def _is_recurring_time(node: Node) -> bool:
    """Return True for "every year", which takes scope over an object: each year has its own holiday."""
    return node.role == Role.TIME and node.dual and not node.negated and node.determiner in ("every", "each")


def _is_scope_bearing(member: Node) -> bool:
    nominal = member.kind in NOMINALS or (member.kind in JUNCTIONS and member.children[0].kind in NOMINALS)
    return nominal and not _is_absence(member)


def _is_absence(member: Node) -> bool:
    """Whether a negative phrase only says what the event went without."""
    waived = member.role in ("at", "for", "to") and member.lemma in GRAMMAR["waivable"]
    parts = member.children if member.kind in JUNCTIONS else ()
    denied = member.negated or any(part.negated for part in parts)  # "with large eyes and no tail"
    return denied and (waived or member.role.endswith("with"))


def _distribute_negation(
    state: CompositionState, arguments: list[Node], adverbs: list[Node], verb: str
) -> tuple[list[Node], list[Node]]:
    """ "Does not cover glasses and lenses" denies it of each. "Did not see nothing" is unclear."""
    if any(m.negated and m.operator != "other" and m.kind == NodeType.NOUN for m in arguments):
        return arguments, [*adverbs, Node(NodeType.OPAQUE, "two negations")]
    if verb in CLASSES["collective"] or "both" in state.norms or any(map(is_collective, adverbs)):
        return arguments, adverbs
    each = [
        replace(m, kind=NodeType.OR, lemma="or") if m.kind == NodeType.AND and not m.operator else m
        for m in arguments
    ]
    return each, adverbs


def _assign_passive_roles(arguments: list[Node], adverbs: list[Node]) -> tuple[Node, list[Node], list[Node]]:
    """The role of a passive's subject. An agent that was hung on the last noun goes back to the verb."""
    if arguments and all(argument.role != SUBJECT for argument in arguments):
        agent = get_child(arguments[-1], "by")
        if agent and arguments[-1].kind == NodeType.NOUN and is_kind(agent, PERSON):
            arguments = [*arguments[:-1], remove_child(arguments[-1], agent), replace(agent, role=SUBJECT)]
    for stranded in adverbs:  # "was laughed at"
        if stranded.kind == NodeType.OPAQUE and stranded.lemma in GRAMMAR["strandable"]:
            return (
                replace(IMPLICIT_SUBJECT, role=stranded.lemma),
                arguments,
                [m for m in adverbs if m is not stranded],
            )
    role = "to" if any(argument.role == OBJECT for argument in arguments) else OBJECT
    return replace(IMPLICIT_SUBJECT, role=role), arguments, adverbs


def _bind_arguments(clause: Node, arguments: list[Node]) -> Node:
    """Give each argument scope over those after it."""
    if all(map(is_argument, arguments)):
        return replace(clause, children=(clause.children[0], *arguments, *clause.children[1:]))
    totals = [argument for argument in arguments[1:] if _may_be_total(argument, clause)]
    if totals and arguments[0].kind == NodeType.AND and not (arguments[0].operator or arguments[0].negated):
        in_all = _bind_arguments(clause, [replace(arguments[0], operator=GROUP), *arguments[1:]])
        return make_junction(
            NodeType.AND, [in_all, _bind_arguments(clause, [m for m in arguments if m not in totals])]
        )
    tree, size = clause, 1
    together = is_collective(clause) or any(map(is_collective, clause.children))
    for argument in reversed(arguments):
        if argument.kind in JUNCTIONS:
            size *= len(argument.children)
            if size > MAX_CONJUNCTS or (together and argument.kind == NodeType.AND):
                argument = replace(argument, operator=GROUP)
        tree = _bind_argument(tree, argument, argument.role)
    return tree


def _may_be_total(argument: Node, clause: Node) -> bool:
    """Who bought apples and pears "for $5", or lived in two towns "from 1988 to 1992", did so in all."""
    price_or_duration = argument.kind == NodeType.AMOUNT and argument.role == "for"
    return clause.form in EPISODIC and (price_or_duration or bool(quantify_period(argument)))


def _bind_argument(tree: Node, argument: Node, role: str) -> Node:
    if argument.negated:
        return negate_tree(_bind_argument(tree, replace(argument, negated=False), role))
    if argument.kind in JUNCTIONS and argument.operator != GROUP:
        return make_junction(
            argument.kind, [_bind_argument(tree, part, role or part.role) for part in argument.children]
        )
    placed = replace(argument, role=role)
    return map_clauses(
        tree, lambda part: replace(part, children=(part.children[0], placed, *part.children[1:]))
    )


def _find_copular_complement(state: CompositionState, tokens: list[int]) -> int | None:
    for token in tokens:
        dep = state.deps[token]
        if dep == Dependency.ACOMP and not (
            state.has_child(token, Dependency.DET) or dependents.is_predicate_name(state, token)
        ):
            return token
        bare = dep == Dependency.ATTR and not state.has_child(
            token, Dependency.DET, Dependency.POSS, Dependency.NUMMOD
        )
        if bare and (state.pos[token] == "a" or modifiers.is_adjective(state, token)):
            return token
    return None


def _compose_adjectival_predicate(
    state: CompositionState, head: int, group: VerbGroup, arguments: list[Node], adverbs: list[Node]
) -> Node:
    """ "Is tall and thin": each adjective is the predicate of a clause."""
    conjuncts = state.get_conjuncts(head) if state.deps[head] != Dependency.CONJ else [head]
    kind, neither = state.get_conjunction(conjuncts)
    parts = []
    for token in conjuncts:
        if state.pos[token] == "v" and token != head:
            parts.append(compose_verb_phrase(state, [token]))
        elif state.has_child(token, Dependency.DET):
            be = Node(NodeType.CLAUSE, "be", pos="v", form=group.tense, children=(IMPLICIT_SUBJECT, *adverbs))
            parts.append(_bind_arguments(be, [state.compose_noun_phrase(token, OBJECT), *arguments]))
        else:
            parts.append(_compose_adjective_clause(state, token, group.tense, arguments, adverbs))
    if group.negation_count and coordination.is_corrective(state, conjuncts[-1]):  # "is not tall but short"
        kind, parts = NodeType.OR, [*parts[:-1], negate_tree(parts[-1])]
    tree = make_junction(kind, parts)
    return negate_tree(tree) if neither else tree


def _compose_adjective_clause(
    state: CompositionState, token: int, tense: str, arguments: list[Node], adverbs: list[Node]
) -> Node:
    word = modifiers.compose_adjective(state, token)
    own = [
        m for m in word.children if (m.kind in NOMINALS and not _is_absence(m)) or m.role in ("than", "as")
    ]
    rest = [m for m in word.children if all(m is not other for other in own)]
    compared = {member.role for member in own + arguments} & {"than", "as"}
    if "as" in compared:
        rest = [member for member in rest if member.lemma != "as"]
    if word.form and not (word.form == "comparative" and compared):
        degree = "more" if word.form == "comparative" else "most"
        rest.append(Node(NodeType.MODIFIER, degree, Role.DEGREE, degree, pos="r"))
    if word.pos != "a":
        word = replace(word, lemma=state.norms[token], senses=prior(state.norms[token], "a")[:3])
    manner = [replace(m, role=Role.DEGREE) if m.role == Role.MANNER else m for m in adverbs]
    clause = replace(word, kind=NodeType.CLAUSE, role="", pos="a", form=tense, negated=False)
    tree = _bind_arguments(
        replace(clause, children=(IMPLICIT_SUBJECT, *rest, *manner)),
        sorted(own + arguments, key=get_start_offset),
    )
    return negate_tree(tree) if word.negated else tree


def _compose_periphrasis(
    state: CompositionState, verb: int, group: VerbGroup, tokens: list[int]
) -> Node | None:
    """ "Has to", "is allowed to", "is going to" and the like, as the modal or tense that they stand for."""
    adjective = state.find_child(verb, Dependency.ACOMP) if state.lemmas[verb] == "be" else None
    governor = verb if adjective is None else adjective
    lemma = state.lemmas[governor]
    modal = MODALITY.get(("passive" if group.passive else "active", lemma))
    tense = _PERIPHRASTIC_TENSES.get((lemma, group.tense))
    if (modal is None and (tense is None or group.passive)) or state.has_child(
        governor, Dependency.DOBJ, Dependency.AGENT
    ):
        return None
    infinitive, link = state.find_child(governor, Dependency.XCOMP), None
    if infinitive is None and modal and (link := state.find_child(governor, Dependency.PREP)) is not None:
        infinitive = state.find_child(link, Dependency.PCOMP) if state.norms[link] in ("from", "of") else None
    extra = [token for token in tokens if token not in (infinitive, governor, link)]
    qualified = any(
        state.deps[token] == Dependency.ADVMOD and not state.is_discourse(token) for token in extra
    )
    pending = state.get_norm(verb + 1) == "yet"  # "Has yet to pay" is no duty.
    if infinitive is None or state.has_child(infinitive, Dependency.NSUBJ) or qualified or pending:
        return None
    tree = _compose_infinitives(state, infinitive, tense or group.tense, extra)
    return apply_verb_operators(tree, VerbGroup("", False, modal))


def _compose_infinitives(state: CompositionState, infinitive: int, tense: str, extra: list[int]) -> Node:
    """An infinitive and those joined to it as the main verbs, with the dependents of the verb above."""
    verbs = state.get_conjuncts(infinitive)
    inner = build_verb_group(state, infinitive)._replace(tense=tense, modal=None)
    parts = [_compose_predicate(state, token, inner, extra) for token in verbs]
    tree = apply_verb_operators(make_junction(state.get_conjunction(verbs)[0], parts), inner)
    unattached = [
        state.build_opaque_node(token)
        for other in verbs
        for token in state.get_dependents(other)
        if state.deps[token] in (Dependency.NSUBJ, Dependency.MARK)
    ]
    return map_clauses(tree, lambda clause: append_children(clause, *unattached))
