"""Noun phrases: a quantifier, a noun and its restrictive modifiers."""

import math

from msgspec.structs import replace

from entails.lexicon.senses import prior
from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import HOLE, make_is_a_clause
from entails.logic.fact import (
    JUNCTIONS,
    Node,
    NodeType,
    Role,
    Senses,
    append_children,
    get_child,
    is_bare,
    list_nodes,
    move_to_offset,
    remove_child,
    replace_child,
)
from entails.semantics.composition import coordination, ellipsis, modifiers, nonrestrictive
from entails.semantics.composition.compounds import apply_compound_senses
from entails.semantics.composition.determiners import Determiner, find_determiner
from entails.semantics.composition.names import (
    PRONOUNS,
    compose_name,
    is_plausible_type,
    is_plural_name,
    is_surname,
)
from entails.semantics.composition.numbers import UNITS, compute_interval
from entails.semantics.composition.semantic_heads import select_semantic_head
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import Dependency

_ARTICLES = frozenset(["the", "these", "those"])
_PRONOUN_TAGS = frozenset(["PRP", "PRP$", "WP", "WDT", "DT", "NN", "NNP"])
_PROFORMS = frozenset(["one", "ones", "other", "another"])
_YEARS = range(1000, 2101)
_RESTRICTIVE = frozenset([Dependency.PREP, Dependency.RELCL, Dependency.ACL])


def compose_noun_phrase(state: CompositionState, head: int, role: str = "") -> Node:
    """The phrase under a token, with its conjuncts. It is `negated` if it denies its clause: "no cats"."""
    conjuncts = coordination.find_conjuncts(state, head)
    phrase = (
        compose_single_phrase(state, head)
        if len(conjuncts) == 1
        else coordination.compose_coordination(state, conjuncts)
    )
    return replace(phrase, role=role)


def compose_single_phrase(state: CompositionState, head: int) -> Node:
    """The phrase under a token, without its conjuncts."""
    if head == state.gap:
        return HOLE
    if head in state.referents and (resolved := _compose_antecedent(state, head)):
        return resolved
    if _is_pronoun(state, head):
        return _compose_pronoun(state, head)
    if state.norms[head] in _PROFORMS and (proform := _compose_proform(state, head)):
        return _attach_modifiers(state, head, proform)
    determiner = find_determiner(state, head)
    if determiner and determiner.end > head:
        return _compose_headless_phrase(state, head, determiner)
    if determiner and _is_prenominal(state, determiner, head):
        determiner = None
    return _compose_determined_noun(state, head, determiner)


def _compose_proform(state: CompositionState, head: int) -> Node | None:
    """ "No one", "each other", or a "one" that stands for an earlier noun."""
    pair = f"{state.get_norm(head - 1)} {state.norms[head]}"
    if pair == "no one":
        state.consumed.add(head - 1)
        return _build_indefinite_pronoun(state, head, "!some", "person", pair)
    if pair in ("each other", "one another"):
        state.consumed.add(head - 1)
        return Node(NodeType.NAME, pair, "", pair, state.parse.starts[head], pos="p", operator="name")
    noun = ellipsis.resolve_one_anaphora(state, head) if state.norms[head] in ("one", "ones") else None
    determiner = find_determiner(state, head)
    if noun is None or determiner is None or determiner.end > head:
        return noun and replace(noun, determiner="" if noun.form else "a")
    state.consumed.update(range(determiner.first, determiner.end))
    return _apply_determiner(state, noun, determiner)


def _is_pronoun(state: CompositionState, head: int) -> bool:
    tag = state.tags[head]
    if state.norms[head] not in PRONOUNS or tag not in _PRONOUN_TAGS or state.get_norm(head + 1) == "of":
        return False
    return tag != "NNP" or state.words[head][1:].islower()  # "US" and "WHO" are names.


def _is_prenominal(state: CompositionState, determiner: Determiner, head: int) -> bool:
    """Whether what looks like this noun's determiner belongs to a word before it: "every cat's tail"."""
    after, counted = determiner.end, determiner.value
    if state.tags[after] == "HYPH":
        return not (counted and after + 1 == head and state.lemmas[head] in UNITS)
    if counted and after != head and state.norms[after] in UNITS:
        return True
    if counted and counted in _YEARS and state.tags[head] != "NNS":  # "the 1990 election"
        measured = determiner.currency or state.lemmas[head] in UNITS
        return state.norms[after - 1].isdigit() and not measured
    outer = state.norms[after - 1] in ("all", "both", "only")
    return not outer and state.has_child(head, Dependency.POSS)


def _consume_determiner(state: CompositionState, first: int, end: int, head: int) -> list[Node]:
    """Mark tokens `first` to `end` as consumed, and return their other dependents as opaque nodes."""
    state.consumed.update(range(first, end))
    hosts = [token for token in range(first, end) if token != head and state.children[token]]
    loose = [token for host in hosts for token in state.get_dependents(host) if token != head]
    inside = [token for token in loose if first - 1 <= token < head and state.deps[token] != Dependency.POBJ]
    state.consumed.update(inside)
    return [state.build_opaque_node(token) for token in inside]


def _compose_determined_noun(state: CompositionState, head: int, determiner: Determiner | None) -> Node:
    tag = "NN" if _is_defined_term(state, head) else "NNP" if is_surname(state, head) else state.tags[head]
    unread = _consume_determiner(state, determiner.first, determiner.end, head) if determiner else []
    if determiner and _is_measure(state, head, determiner):
        return append_children(_compose_measure(state, head, determiner), *unread)
    quantified = determiner is not None and determiner.operator not in ("the", "!other")
    if not quantified and (tag == "NNP" or (tag == "NNPS" and (determiner or is_plural_name(state, head)))):
        node = compose_name(state, head)
        if determiner and determiner.operator == "!other":
            node = replace(node, operator="other", negated=True, determiner="only")
        return _attach_modifiers(state, head, node)
    node = _build_noun(state, head)
    if determiner:
        node = _apply_determiner(state, append_children(node, *unread) if unread else node, determiner)
    elif state.has_child(head, Dependency.POSS):
        node = replace(node, operator="the")
    return _attach_modifiers(state, head, node)


def _is_defined_term(state: CompositionState, head: int) -> bool:
    """Return True for a capitalized common noun after a possessive pronoun: "your Account"."""
    is_possessed = state.tags[head] == "NNP" and state.get_norm(head - 1) in ("your", "my", "our", "their")
    senses = wordnet().synsets(state.norms[head], "n") if is_possessed else ()
    return (
        bool(senses) and state.words[head].istitle() and not wordnet().is_proper(state.norms[head], senses[0])
    )


def _is_measure(state: CompositionState, head: int, determiner: Determiner) -> bool:
    has_unit = bool(determiner.currency) or state.lemmas[head] in UNITS
    return has_unit and determiner.value is not None and determiner.operator != "the"


def _build_noun(state: CompositionState, head: int) -> Node:
    lemma, senses = state.lemmas[head], state.senses[head]
    plural = state.tags[head] in ("NNS", "NNPS")
    if lemma == "people":
        lemma, senses, plural = "person", prior("person", "n")[:1], True
    elif state.pos[head] != "n" or state.tags[head] == "NNP":
        lemma = state.norms[head] if state.tags[head] != "VBZ" else lemma
        senses = prior(lemma, "n")[:2]
    if _is_brand(state, head, senses):
        senses = ()
    start, form = state.parse.starts[head], "plural" if plural else ""
    return apply_compound_senses(
        state, head, Node(NodeType.NOUN, lemma, "", state.words[head], start, senses, "n", form, "some")
    )


def _is_brand(state: CompositionState, head: int, senses: Senses) -> bool:
    """Within a sentence in lower case, "a Jaguar" is no animal and "an Apple" no fruit."""
    if not (senses and head and state.words[head].istitle()) or state.get_norm(head - 1) not in ("a", "an"):
        return False
    lexicon, sense = wordnet(), senses[0][0]
    natural = lexicon.get_lexname(sense) in ("noun.animal", "noun.plant", "noun.food")
    return natural and not lexicon.is_proper(state.lemmas[head], sense) and state.words[head - 1].islower()


def _apply_determiner(state: CompositionState, node: Node, determiner: Determiner) -> Node:
    words = " ".join(state.norms[determiner.first : determiner.end])
    operator, amount = determiner.operator, None
    if operator == "many" and "subj" not in state.deps[state.parse.heads[determiner.end - 1]]:
        operator = "plenty"  # Only as a subject may "many" mean a large share.
    if determiner.value is not None:
        amount = compute_interval(
            determiner.value, determiner.relation, is_integer=True, upper=determiner.upper
        )
        if operator == "!count":
            amount = (amount[1] + 1, math.inf)  # "At most 3" is "not at least 4".
        elif amount[1] == 0:
            operator, amount = "!some", None
    elif determiner.relation == "both":
        amount = (2.0, 2.0)
    elif words == "another":
        start = state.parse.starts[determiner.first]
        node, words = (
            append_children(node, Node(NodeType.MODIFIER, "other", Role.MODIFIER, "other", start, pos="a")),
            "an",
        )
    return _apply_operator(state, replace(node, determiner=words, amount=amount), operator, determiner.first)


def _apply_operator(state: CompositionState, node: Node, operator: str, token: int) -> Node:
    if operator == "any":
        triggered = not GRAMMAR["any trigger"].isdisjoint([*state.lemmas[:token], state.norms[-1]])
        operator = "some" if triggered else "~some"
    return replace(node, operator=operator.lstrip("!~"), dual="~" in operator, negated=operator[0] == "!")


def _compose_headless_phrase(state: CompositionState, head: int, determiner: Determiner) -> Node:
    """A phrase whose head is part of its determiner: "most of the cats", "a lot of time", "$5"."""
    if state.norms[head] in ("a", "an", "the") and state.tags[head] == "DT":
        return state.build_opaque_node(head)
    of = next((t for t in (determiner.end - 1, determiner.end) if state.get_norm(t) == "of"), None)
    if (
        of is not None
        and not determiner.currency
        and (whole := state.find_child(of, Dependency.POBJ)) is not None
    ):
        return _compose_partitive(state, head, determiner, of, whole)
    inside = state.find_child(head + 1, Dependency.POBJ) if state.get_norm(head + 1) == "of" else None
    if inside is not None and head + 1 < determiner.end <= inside:  # "a total of seven events"
        state.consumed.update(range(determiner.first, determiner.end))
        return _attach_modifiers(state, head, _compose_determined_noun(state, inside, determiner))
    state.consumed.update(range(determiner.first, determiner.end))
    if determiner.value is not None and (determiner.currency or state.tags[head] == "CD"):
        return _compose_measure(state, head, determiner)
    return _attach_modifiers(state, head, _apply_determiner(state, _build_noun(state, head), determiner))


def _compose_partitive(
    state: CompositionState, head: int, determiner: Determiner, of: int, inner: int
) -> Node:
    """ "Most of the cats" is "most cats"."""
    definite = state.get_norm(of + 1) in _ARTICLES
    state.consumed.update(range(determiner.first, of + 1 + definite))
    whole = compose_noun_phrase(state, inner)

    def apply_quantifier(part: Node) -> Node:
        quantified = part.amount or part.dual or part.negated or part.operator == "which"
        if part.kind not in (NodeType.NOUN, NodeType.NAME) or quantified:
            return state.build_opaque_node(head)
        plural = "plural" if part.pos == "p" else part.form
        part = _apply_determiner(state, replace(part, kind=NodeType.NOUN, form=plural), determiner)
        if definite:
            part = replace(part, determiner=f"{part.determiner} of the")
        return _attach_modifiers(state, head, part)

    if whole.kind not in JUNCTIONS:
        return apply_quantifier(whole)
    parts = [apply_quantifier(part) for part in whole.children]
    affirmed = tuple(replace(part, negated=False) for part in parts)
    return replace(whole, negated=parts[0].negated, children=affirmed)


def _compose_measure(state: CompositionState, head: int, determiner: Determiner) -> Node:
    dimension, size = UNITS.get(determiner.currency or state.lemmas[head], ("number", 1.0))
    # Rounded, so that 0.3 km is 300 m.
    value, upper = (float(f"{(number or 0) * size:.15g}") for number in (determiner.value, determiner.upper))
    if determiner.currency and head >= determiner.end:  # "a $5 fee"
        price = _compose_measure(state, determiner.end - 1, determiner)
        if state.get_norm(head - 1) == "/":  # "$5/month"
            state.consumed.add(head - 1)
            period = _compose_determined_noun(state, head, None)
            return append_children(price, replace(period, role="per", children=()), *period.children)
        return append_children(_compose_determined_noun(state, head, None), replace(price, role=Role.MEASURE))
    text = state.get_text(determiner.first, max(head, determiner.end - 1))
    text = f"-{text}" if value < 0 and not any(sign in text for sign in "-−") else text
    amount = compute_interval(value, determiner.relation, is_integer=False, upper=upper)
    node = Node(
        NodeType.AMOUNT, dimension, text=text, start=state.parse.starts[head], operator="some", amount=amount
    )
    node = _attach_modifiers(state, head, node)
    substance = get_child(node, "of") if node.kind == NodeType.AMOUNT else None
    if substance and is_bare(substance):
        # "5 mg of aspirin" is some aspirin.
        measure = replace(remove_child(node, substance), role=Role.MEASURE)
        if rate := get_child(measure, "per"):
            measure, substance = remove_child(measure, rate), append_children(substance, rate)
        return (
            node if dimension in ("percent", "number") or not value else append_children(substance, measure)
        )
    return node


def _compose_pronoun(state: CompositionState, head: int) -> Node:
    operator, noun = PRONOUNS[state.norms[head]]
    if state.norms[head] == "those" and state.has_child(head, *_RESTRICTIVE):
        node = _build_indefinite_pronoun(state, head, "some", "thing", "those")
        return _attach_modifiers(state, head, replace(node, form="plural", determiner=""))
    if operator == "name":
        form = "plural" if noun in ("we", "they", "you") else ""
        start = state.parse.starts[head]
        node = Node(NodeType.NAME, noun, "", state.words[head], start, (), "p", form, "name")
    else:
        node = _build_indefinite_pronoun(state, head, operator, noun, state.norms[head])
        if state.get_norm(head - 1) == "not" and head == 1:
            state.consumed.add(0)
            node = replace(node, negated=True)
    return _attach_modifiers(state, head, node)


def _build_indefinite_pronoun(
    state: CompositionState, head: int, operator: str, noun: str, word: str
) -> Node:
    senses = prior(noun, "n")[:1] if noun == "person" else ()
    node = Node(NodeType.NOUN, noun, "", noun, state.parse.starts[head], senses, "p", determiner=word)
    return _apply_operator(state, node, operator, head)


def _compose_antecedent(state: CompositionState, head: int) -> Node | None:
    referent = state.referents[head]
    antecedent = type(state)(referent.parse).compose_single_phrase(referent.head)
    if antecedent.negated or any(node.kind == NodeType.OPAQUE for node in list_nodes(antecedent)):
        return None
    if referent.parse is not state.parse:
        antecedent = move_to_offset(antecedent, state.parse.starts[head])
    first = state.get_first_token(head)
    state.resolved[antecedent.start] = (
        referent,
        replace(antecedent, determiner=state.get_text(first, head)),
    )
    state.consumed.update(
        token for token in range(first, head) if state.deps[token] in (Dependency.DET, Dependency.COMPOUND)
    )
    word = state.norms[head]
    antecedent = replace(antecedent, alias=PRONOUNS[word][1] if word in PRONOUNS else state.lemmas[head])
    if antecedent.kind == NodeType.NOUN and antecedent.determiner in ("a", "an"):
        antecedent = replace(antecedent, operator="the", determiner="the")
    return _attach_modifiers(state, head, antecedent)


def _attach_modifiers(state: CompositionState, head: int, node: Node) -> Node:
    """Add the restrictive modifiers of `head` to `node`, and record the nonrestrictive ones in `state`."""
    restrictive: list[Node] = []
    nonrestrictive_tokens: list[int] = []
    for token in state.get_dependents(head):
        norm = state.norms[token]
        emphatic = token > head and norm.endswith(("self", "selves")) and state.tags[token] == "PRP"
        if state.deps[token] == Dependency.CONJ or emphatic:
            continue
        if nonrestrictive.is_nonrestrictive(state, node, token):
            nonrestrictive_tokens.append(token)
        elif token > head and norm in GRAMMAR["suffix"] and node.pos != "p" and not state.children[token]:
            restrictive.append(state.build_opaque_node(token))
        elif token not in state.consumed:
            restrictive.extend(modifiers.compose_noun_dependent(state, token, node))
    if node.kind == NodeType.NAME:
        for member in [
            member for member in restrictive if member.kind == NodeType.MODIFIER and member.pos == "n"
        ]:
            understood = member.senses and all(word.kind != NodeType.OPAQUE for word in member.children)
            if (
                member.text.islower() and understood and is_plausible_type(node, member)
            ):  # "chemist Hanna Wolska"
                restrictive.remove(member)
                noun = replace(member, kind=NodeType.NOUN)
                state.add_assertion(make_is_a_clause(node, noun), "title", is_default=True)
    if restrictive:
        restrictive = [part for modifier in restrictive for part in _raise_year(modifier)]
        node = select_semantic_head(append_children(node, *restrictive))
    for token in nonrestrictive_tokens:
        node = nonrestrictive.attach_nonrestrictive(state, node, token)
    return node


def _raise_year(modifier: Node) -> list[Node]:
    """Make the year of "a 2010 science fiction film" a modifier of the noun, wherever it was attached."""
    if modifier.kind != NodeType.MODIFIER or not modifier.children:
        return [modifier]
    first, *raised = _raise_year(modifier.children[0])[::-1]
    if first.lemma.isdecimal() and int(first.lemma) in _YEARS and first.start < modifier.start:
        return [
            replace(first, kind=NodeType.MODIFIER, role=Role.MODIFIER),
            remove_child(modifier, modifier.children[0]),
        ]
    return [*raised, replace_child(modifier, modifier.children[0], first)] if raised else [modifier]
