"""Composition of a verb's dependents, by dependency label."""

from msgspec.structs import replace

from entails.lexicon.senses import prior
from entails.logic.algebra import HOLE
from entails.logic.fact import (
    COMPLEMENT,
    NOMINALS,
    OBJECT,
    SUBJECT,
    Node,
    NodeType,
    Role,
    get_child,
    remove_child,
)
from entails.semantics.composition import modifiers, prepositions
from entails.semantics.composition.auxiliaries import VerbGroup
from entails.semantics.composition.dates import MONTHS, parse_date
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import Dependency

_PERIODS = {
    "hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month", "yearly": "year",
    "annually": "year",
}  # fmt: skip
_REPETITIONS = {"once": 1.0, "twice": 2.0}
_ALTERNATIVES = ("instead of", "rather than")
_EXCEPTIONS = ("exception", "exceptions", "excepted")
"""How "with few exceptions" and the like end."""


def compose_verb_dependent(state: CompositionState, token: int, verb: int, group: VerbGroup) -> list[Node]:
    dep = Dependency.ATTR if is_predicate_name(state, token) else state.deps[token]
    if dep in (Dependency.DOBJ, Dependency.ATTR, Dependency.POBJ) or (
        dep == Dependency.DATIVE and state.tags[token] not in ("IN", "TO")
    ):
        return [_compose_object(state, token, verb)]
    if _is_concession(state, token, verb) or _is_gapped_conjunct(state, token, verb):
        return [replace(state.build_opaque_node(token, Role.PARENTHETICAL), kind=NodeType.MODIFIER)]
    if dep in (Dependency.PREP, Dependency.AGENT, Dependency.DATIVE, Dependency.PRT):
        return _compose_prepositional_dependent(state, token, group)
    if dep == Dependency.ADVMOD:
        return _compose_adverb(state, token, verb, group)
    if dep == Dependency.NPADVMOD:
        return [_compose_adverbial_noun(state, token)]
    if dep in (Dependency.XCOMP, Dependency.CCOMP):
        return [replace(state.compose_statement(token), role=COMPLEMENT)]
    if dep in (Dependency.ACOMP, Dependency.OPRD):
        if state.pos[token] == "n":
            return [state.compose_noun_phrase(token, Role.RESULT)]
        return modifiers.compose_adjectives(state, token, Role.RESULT)
    if dep == Dependency.ADVCL and (clause := _compose_adverbial_clause(state, token)):
        return [clause]
    return [modifiers.compose_parenthesis(state, token, state.is_bracketed(token))]


def is_predicate_name(state: CompositionState, token: int) -> bool:
    """Return True for a name that the parser labelled as a predicate adjective: "The capital is Lobito"."""
    is_proper = state.deps[token] == Dependency.ACOMP and state.tags[token] == "NNP"
    return is_proper and state.lemmas[state.parse.heads[token]] == "be" and not prior(state.norms[token], "a")


def _compose_object(state: CompositionState, token: int, verb: int) -> Node:
    """In "fined the firm $5", the firm is the object and the sum a measure."""
    is_named_date = state.lemmas[verb] == "be" and state.norms[token] in MONTHS and state.children[token]
    if is_named_date and (day := parse_date(state, token)):
        return replace(day, role=OBJECT)
    charging = state.lemmas[verb] in GRAMMAR["charging"]
    role = "to" if state.deps[token] == Dependency.DATIVE and not charging else OBJECT
    phrase = state.compose_noun_phrase(token, role)
    return replace(phrase, role=Role.MEASURE) if charging and phrase.kind == NodeType.AMOUNT else phrase


def _is_concession(state: CompositionState, token: int, verb: int) -> bool:
    """Return True if a phrase does not restrict its clause: "despite the rain", an initial
    "Unlike cats,".
    """
    word = state.norms[token]
    is_delimited = state.get_first_token(verb) == token or (
        token < verb and state.get_preceding_word(token) == ","
    )
    compares = word in ("like", "unlike") and state.deps[token] == Dependency.PREP and is_delimited
    first = state.get_first_token(token)
    # Who chose tea instead of coffee chose tea. A rule to do so holds only where there is the choice.
    instead = state.tags[verb] == "VBD" and " ".join(state.norms[first : first + 2]) in _ALTERNATIVES
    return compares or instead or word in GRAMMAR["concessive"]


def _is_gapped_conjunct(state: CompositionState, token: int, verb: int) -> bool:
    """In "from Yale in 1989 and from Oxford in 1993", what follows "and" stands for a clause of its own."""
    if state.deps[token] != Dependency.PREP or "and" not in state.norms:
        return False
    earlier = [word for word in state.get_children(verb, Dependency.PREP) if verb < word <= token]
    words = [state.norms[word] for word in earlier]
    return any(
        state.norms[word - 1] == "and" and words[index] in words[: index - 1]
        for index, word in enumerate(earlier)
        if index
    )


def _compose_prepositional_dependent(state: CompositionState, token: int, group: VerbGroup) -> list[Node]:
    if state.norms[token] in ("in", "at", "of", "for", "as", "on") and state.is_discourse(token):
        return []
    if state.norms[token] == "with" and state.get_phrase(token).endswith(_EXCEPTIONS):
        return [state.build_opaque_node(token)]
    nodes = prepositions.compose_prepositional_phrases(state, token)
    if state.deps[token] == Dependency.AGENT or (group.passive and state.norms[token] == "by"):
        return [replace(member, role=SUBJECT) if _is_agent(member) else member for member in nodes]
    return nodes


def _is_agent(node: Node) -> bool:
    can_act = (
        node.kind not in (NodeType.AMOUNT, NodeType.CLAUSE) and node.lemma not in GRAMMAR["temporal noun"]
    )
    return node.role == "by" and can_act


def _compose_adverb(state: CompositionState, token: int, verb: int, group: VerbGroup) -> list[Node]:
    if token == state.gap:
        return [replace(HOLE, role="in" if state.norms[token] == "where" else state.norms[token])]
    if state.norms[token : token + 2] == ["yet", "to"]:  # "has yet to pay"
        return [state.build_opaque_node(token)]
    if state.is_discourse(token) or (state.get_phrase(token) == "too" and state.lemmas[verb] != "be"):
        return []
    if time := _parse_deadline(state, token) or _parse_frequency(state, token):
        return [time]
    # "Often does not" is not "does not often", but "later did not" is "did not later".
    outer = token < group.negation_index and state.norms[token] not in GRAMMAR["time adverb"]
    nodes = modifiers.compose_adjectives(state, token, Role.OUTER if outer else Role.MANNER)
    return [member for adverb in nodes for member in _raise_comparison_standard(adverb)]


def _parse_deadline(state: CompositionState, adverb: int) -> Node | None:
    """ "No later than noon" is "by noon"."""
    if state.norms[max(adverb - 1, 0) : adverb + 2] != ["no", "later", "than"]:
        return None
    time = state.find_child(adverb + 1, Dependency.POBJ)
    if time is None or state.get_first_token(adverb) != adverb - 1:
        return None
    if bound := parse_date(state, time, "<="):
        return replace(bound, role=Role.TIME, determiner="by")
    day = parse_date(state, time)
    return replace(day, role="by") if day else state.compose_noun_phrase(time, "no later than")


def _parse_frequency(state: CompositionState, adverb: int) -> Node | None:
    """ "Daily" is "every day", and "twice daily" is "twice per day"."""
    unit = _PERIODS.get(state.norms[adverb])
    if unit is None or state.children[adverb]:
        return None
    start = state.parse.starts[adverb]
    period = Node(NodeType.NOUN, unit, Role.TIME, unit, start, prior(unit, "n")[:1], "n", operator="some")
    counted = "CD" in state.tags[max(adverb - 3, 0) : adverb]  # "pays $5 monthly"
    if counted or state.get_norm(adverb - 1) in ("once", "twice", "times"):
        return replace(period, role="per")
    return replace(period, dual=True, determiner="every")


def parse_repetition(state: CompositionState, token: int) -> Node | None:
    """Consume "once a year" or "twice daily", which starts the subtree at `token`, as a count per period."""
    first = state.get_first_token(token)
    count = _REPETITIONS.get(state.norms[first])
    if count is None or first in state.consumed:
        return None
    last = first + 1 + (state.get_norm(first + 1) in ("a", "an", "per", "every", "each"))
    unit = state.get_norm(last) if last > first + 1 else _PERIODS.get(state.get_norm(last), "")
    if unit not in _PERIODS.values() or state.parse.get_subtree(token)[-1] > last:
        return None
    state.consumed.update(range(first, last + 1))
    starts = state.parse.starts
    period = Node(NodeType.NOUN, unit, "per", unit, starts[last], prior(unit, "n")[:1], "n", operator="some")
    times = Node(NodeType.AMOUNT, "times", Role.TIME, state.words[first], starts[first], operator="some")
    return replace(times, children=(period,), amount=(count, count))


def _raise_comparison_standard(adverb: Node) -> list[Node]:
    """Make the standard of "faster than a horse" an argument of the clause."""
    standard = get_child(adverb, "than")
    if standard is None or standard.kind not in NOMINALS:
        return [adverb]
    return [standard, replace(remove_child(adverb, standard), role=Role.RESULT)]


def _compose_adverbial_noun(state: CompositionState, token: int) -> Node:
    if day := parse_date(state, token):
        return replace(day, role=Role.TIME)
    if modifiers.is_rate(state, token):
        return replace(state.compose_noun_phrase(token, "per"), determiner="")
    role = "time" if state.lemmas[token] in GRAMMAR["temporal noun"] else "measure"
    return state.compose_noun_phrase(token, role)


def _compose_adverbial_clause(state: CompositionState, verb: int) -> Node | None:
    """A purpose, a participle, or "while on duty". None for any other clause that no link has claimed."""
    opening = state.get_first_token(verb)
    if not state.has_child(verb, Dependency.MARK, Dependency.NSUBJ, Dependency.NSUBJPASS):
        if state.norms[opening] == "to":
            return replace(state.compose_statement(verb), role=Role.PURPOSE)
        if state.tags[verb] in ("VBG", "VBN") and state.tags[opening] != "WRB":
            return replace(state.compose_statement(verb), role=Role.PARTICIPLE)
    if state.norms[opening] in ("while", "when") and state.tags[opening + 1 : opening + 2] == ["IN"]:
        return replace(state.build_opaque_node(verb, "while"), kind=NodeType.NAME, operator="name")
    return None
