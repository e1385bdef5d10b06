"""Coordinated noun phrases, and the determiners and modifiers that their conjuncts share."""

from msgspec.structs import replace

from entails.lexicon.kinds import is_a
from entails.logic.algebra import GROUP, make_junction
from entails.logic.fact import Node, NodeType, Role, append_children, get_start_offset, is_bare, remove_child
from entails.semantics.composition.names import is_located_in, is_place
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import DETERMINERS, Dependency

_MIN_BARE_LIST = 4
"""Past this many nouns with no determiner, an appositive among them is a list member."""
_SUBSTANCES = ("substance.n.01", "substance.n.07", "agent.n.03")


def find_conjuncts(state: CompositionState, head: int) -> list[int]:
    """Return `head` and its conjuncts, including list members that the parser labelled as appositives."""
    conjuncts = state.get_conjuncts(head)
    if Dependency.APPOS not in state.deps and Dependency.NPADVMOD not in state.deps:
        return conjuncts
    mislabelled = [
        token
        for member in conjuncts
        for token in state.get_children(member, Dependency.APPOS, Dependency.NPADVMOD)
        if member < token
        and state.get_preceding_word(token) == ","
        and _is_list_member(state, token, conjuncts)
    ]
    if not mislabelled:
        return conjuncts
    state.consumed.update(mislabelled)
    return sorted({*conjuncts, *(token for member in mislabelled for token in find_conjuncts(state, member))})


def _is_list_member(state: CompositionState, token: int, conjuncts: list[int]) -> bool:
    if state.tags[conjuncts[0]] == "NNP":  # Not "Texas" in "Paris, Texas".
        bare = state.tags[token] == "NNP" and not state.has_child(
            token, Dependency.DET, Dependency.POSS, Dependency.PREP
        )
        before, word = state.norms[state.parse.heads[token]], state.norms[token]
        if is_place(word):
            return bare and not is_located_in(before, word)
        return bare and (token < conjuncts[-1] or state.has_child(token, Dependency.CONJ))
    is_bare_pair = not any(state.has_child(noun, *DETERMINERS) for noun in (state.parse.heads[token], token))
    if (
        is_bare_pair
        and state.pos[token] == "n"
        and len(conjuncts) + len(state.get_conjuncts(token)) > _MIN_BARE_LIST
    ):
        return True
    # "A bed, two desks and a lamp" or "two beds, a desk and a lamp", but not "two metals, tin and lead".
    host = token if state.tags[conjuncts[0]] == "NNS" else conjuncts[0]
    indefinite = state.norms[state.get_first_token(host)] in ("a", "an")
    return indefinite and state.tags[token] in ("NN", "NNS") and state.has_child(token, Dependency.CONJ)


def compose_coordination(state: CompositionState, conjuncts: list[int]) -> Node:
    if _continues_inner_list(state, conjuncts):
        return state.build_opaque_node(conjuncts[0])
    kind, neither = state.get_conjunction(conjuncts)
    excluded = [
        token
        for token in conjuncts[1:]
        if _consume_preceding_not(state, token) or is_corrective(state, token)
    ]
    parts = _reattach_examples([_compose_conjunct(state, token) for token in conjuncts])
    first = parts[0]
    denied = first.negated and not any(part.negated or part.determiner for part in parts[1:])
    is_subject = state.deps[conjuncts[0]].startswith("nsubj")
    is_under_negation = not GRAMMAR["denial"].isdisjoint(state.norms[: conjuncts[0]])
    general = first.dual or denied or (is_subject and not first.determiner)
    parts = _share_trailing_modifiers(parts, is_downward=is_under_negation or general)
    if first.kind == NodeType.NOUN:
        parts = [
            _share_determiner(part, parts, general) if part.kind == NodeType.NOUN else part for part in parts
        ]
    word = kind.name.lower()
    if denied:
        parts = [replace(part, negated=False) for part in parts]
    elif kind == NodeType.OR and all(part.dual and part.operator == "some" for part in parts):
        kind = NodeType.AND  # "Every student or teacher" is each of both.
    elif kind == NodeType.OR and not neither and _is_alias(state, conjuncts):
        kind = NodeType.AND
    parts = [replace(p, negated=True) if t in excluded else p for t, p in zip(conjuncts, parts, strict=True)]
    together = word == "and" and is_subject and _is_collective_subject(state, conjuncts[0], parts)
    if kind == NodeType.AND and not (together or denied or excluded) and _may_share_count(parts):
        uncounted = replace(first, operator="some", determiner="some", amount=None)
        parts = [
            uncounted,
            *(replace(p, determiner="some") for p in parts[1:]),
            make_junction(kind, parts, GROUP),
        ]
    return replace(
        make_junction(kind, parts, GROUP if together else ""), lemma=word, negated=neither or denied
    )


def _continues_inner_list(state: CompositionState, conjuncts: list[int]) -> bool:
    """Return True if the last conjunct likely ends a list inside the first: "PCs running A, B, and C"."""
    inner = [
        token
        for token in range(conjuncts[0] + 1, conjuncts[-1])
        if state.deps[token] == Dependency.CONJ and token not in conjuncts
    ]
    return len(conjuncts) == 2 and bool(inner) and "CC" not in state.tags[conjuncts[0] : inner[-1]]


def _compose_conjunct(state: CompositionState, token: int) -> Node:
    is_clause = state.pos[token] == "v" and state.children[token]
    return state.build_opaque_node(token) if is_clause else state.compose_single_phrase(token)


def _consume_preceding_not(state: CompositionState, conjunct: int) -> bool:
    """Consume the "not" of "tea but not coffee", and return True if there is one."""
    first = state.get_first_token(conjunct)
    for token in (first, first - 1):
        if state.get_norm(token) == "not" and state.get_norm(token + 1) not in ("all", "every", "only"):
            state.consumed.add(token)
            return True
    return False


def is_corrective(state: CompositionState, conjunct: int) -> bool:
    """Return True if `conjunct` is outside its verb's negation: "is not a teacher but a student"."""
    if not state.follows_but(conjunct):
        return False
    verb = conjunct
    while not state.is_verb(verb) and state.parse.heads[verb] != verb:
        verb = state.parse.heads[verb]
    negations = state.get_children(verb, Dependency.NEG)
    return any(state.get_norm(token + 1) not in ("only", "just") and token < conjunct for token in negations)


def _share_determiner(part: Node, parts: list[Node], general: bool) -> Node:
    """Return `part` with the first conjunct's determiner and, if `general`, its leading modifiers."""
    first = parts[0]
    agrees = part.form != "plural" or first.determiner not in GRAMMAR["singular determiner"]
    if part is not first and agrees and not (part.determiner or part.amount or first.amount):
        part = replace(part, operator=first.operator, dual=first.dual, determiner=first.determiner)
        if general and len(parts) == 2 and not any(member.start < part.start for member in part.children):
            part = append_children(part, *[member for member in first.children if member.start < first.start])
    return part


def _share_trailing_modifiers(parts: list[Node], *, is_downward: bool) -> list[Node]:
    """Give each noun the modifiers that follow the last one, if they attach to the first or `is_downward`.

    "Do not allow content or activity that is illegal" must not forbid all content, or all activity.
    """
    last = parts[-1]
    hosts = parts if is_downward else parts[:1]
    trailing = [
        modifier
        for host in hosts
        for modifier in host.children
        if get_start_offset(modifier) > last.start >= 0
        and modifier.role not in (*GRAMMAR["exemplifier"], Role.PARENTHETICAL)
    ]

    def share_modifiers(part: Node) -> Node:
        has_own = any(part.start < get_start_offset(child) < last.start for child in part.children)
        missing = [modifier for modifier in trailing if modifier not in part.children]
        return part if has_own or part.kind != NodeType.NOUN else append_children(part, *missing)

    return list(map(share_modifiers, parts)) if trailing else parts


def _reattach_examples(parts: list[Node]) -> list[Node]:
    """Attach examples after "A and other B" to B. After "A and B" their attachment is ambiguous."""
    wider = any(member.lemma == "other" for member in parts[-1].children)
    for position, part in enumerate(parts):
        for member in part.children:
            if member.role not in GRAMMAR["exemplifier"] or get_start_offset(member) < parts[-1].start:
                continue
            if wider:
                parts[position] = remove_child(part, member)
                parts[-1] = append_children(parts[-1], member)
            elif position < len(parts) - 1:
                parts[position] = append_children(remove_child(part, member), replace(member, role="like"))
    return parts


def _is_alias(state: CompositionState, conjuncts: list[int]) -> bool:
    """Return True if "or" introduces a synonym: "Flexion, or bending, occurs in joints"."""
    if len(conjuncts) != 2 or "either" in state.norms or not GRAMMAR["denial"].isdisjoint(state.norms):
        return False
    second = state.parse.get_subtree(conjuncts[1])
    before = state.get_norm(second[0] - 2), state.get_norm(second[0] - 1)
    closed = not {",", ")"}.isdisjoint((state.get_norm(second[-1]), state.get_norm(second[-1] + 1)))
    root = state.parse.root
    timeless = state.tags[root] in ("VBZ", "VBP") or state.get_norm(root - 1) in ("is", "are")
    common = all(state.tags[token] != "NNP" for token in conjuncts)
    return before in ((",", "or"), ("(", "or")) and closed and timeless and common


def _may_share_count(parts: list[Node]) -> bool:
    """ "30 doctors and nurses" may be 30 in all."""
    first, *rest = parts
    counted = first.kind == NodeType.NOUN and first.amount and first.operator != "the" and not first.dual
    return bool(counted) and all(is_bare(part) and part.form == "plural" for part in rest)


def _is_collective_subject(state: CompositionState, subject: int, parts: list[Node]) -> bool:
    """As in "Drinking and driving is dangerous", and "Bleach and ammonia produce a gas"."""
    verb = state.parse.heads[subject]
    finite = min([verb, *state.get_children(verb, Dependency.AUX, Dependency.AUXPASS)])
    if state.tags[finite] == "VBZ" and all(map(is_bare, parts)):
        return True
    if state.deps[subject] != Dependency.NSUBJ or state.lemmas[verb] not in GRAMMAR["yield"]:
        return False
    return all(
        any(is_a(sense, substance) for sense, _ in part.senses for substance in _SUBSTANCES) for part in parts
    )
