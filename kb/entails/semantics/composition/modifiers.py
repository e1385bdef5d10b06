"""Restrictive modifiers of nouns, adjectives and adverbs."""

import re

from msgspec.structs import replace

from entails.lexicon.senses import prior
from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import list_conjuncts, make_junction
from entails.logic.classes import CLASSES, NOT_INTERSECTIVE
from entails.logic.fact import COMPLEMENT, RELATIVE, Node, NodeType, Role, append_children
from entails.semantics.composition import prepositions, relatives
from entails.semantics.composition.exceptions import build_exception_clause
from entails.semantics.composition.numbers import UNITS, compute_interval
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR, PERSON, is_kind, is_relational
from entails.syntax.labels import Dependency

_DEGREES = {"JJR": "comparative", "RBR": "comparative", "JJS": "superlative", "RBS": "superlative"}
_DENIED_ABILITY = re.compile(r"(?:non-?|un(?!der))(?P<stem>[a-z]{3,}[ai]ble)")
_CONDITIONAL = frozenset(["where", "wherever", "if", "whenever"])


def compose_noun_dependent(state: CompositionState, token: int, noun: Node) -> list[Node]:
    """Return the modifiers that the dependent at `token` adds to `noun`."""
    dep, norm = state.deps[token], state.norms[token]
    if norm in ("such", "as") and _has_such_as(state, state.parse.heads[token]):
        examples = prepositions.compose_prepositional_phrases(state, token) if norm == "as" else []
        return [replace(example, role="such as") for example in examples]
    if (
        dep == Dependency.AMOD
        and token + 1 < state.parse.heads[token]
        and _find_compound_adjective(state, token + 1)
    ):
        return []
    if (
        dep in (Dependency.AMOD, Dependency.COMPOUND, Dependency.NMOD, Dependency.ADVMOD)
        and norm not in GRAMMAR["quantity adjective"]
    ):
        return (
            [] if dep == Dependency.ADVMOD and state.is_discourse(token) else compose_adjectives(state, token)
        )
    if dep == Dependency.NUMMOD or _is_plain_word(state, token):
        return [replace(state.build_opaque_node(token, Role.MODIFIER), kind=NodeType.MODIFIER)]
    if dep in (Dependency.PREP, Dependency.AGENT):
        nodes = prepositions.compose_prepositional_phrases(state, token)
        return [_convert_to_noun_modifier(member) for member in nodes]
    if dep == Dependency.NPADVMOD and is_rate(state, token):
        return [replace(state.compose_noun_phrase(token, "per"), determiner="")]
    if (
        dep == Dependency.NPADVMOD
        and state.lemmas[token] in UNITS
        and state.get_phrase(token) in (f"each {norm}", f"every {norm}")
    ):
        return [replace(state.compose_noun_phrase(token, "per"), determiner="", dual=False)]
    if dep == Dependency.POSS:
        return [state.compose_noun_phrase(token, Role.POSSESSOR)]
    if dep in (Dependency.RELCL, Dependency.ACL):
        return _compose_noun_clause(state, token)
    if dep in (Dependency.DET, Dependency.PREDET) and norm in ("all", "both", "each", "the"):
        return []
    if dep == Dependency.ADVCL and noun.operator == "more":
        return compose_adjective_dependent(state, token)
    return [state.build_opaque_node(token)]


def _convert_to_noun_modifier(phrase: Node) -> Node:
    """A prepositional phrase as it narrows a noun. "Children under 12" are of any age below 12."""
    if phrase.role in GRAMMAR["exception"]:
        return build_exception_clause(phrase)
    exact = phrase.kind == NodeType.AMOUNT and phrase.amount and phrase.amount[0] == phrase.amount[1]
    if phrase.role in GRAMMAR["threshold"] and phrase.amount and exact:
        amount = compute_interval(
            phrase.amount[0], ">" if phrase.role in ("over", "above") else "<", is_integer=False
        )
        return replace(phrase, role="of", text=f"{phrase.role} {phrase.text}", amount=amount)
    return phrase


def is_rate(state: CompositionState, token: int) -> bool:
    """Whether "a day" means "per day": "three pills a day", "twice a year"."""
    if state.lemmas[token] not in UNITS or state.get_norm(token - 1) not in ("a", "an") or token < 2:
        return False
    counted = state.tags[token - 2] in ("NNS", "CD") or state.norms[token - 2] in ("once", "twice")
    counted = counted or (state.pos[token - 2] == "n" and "CD" in state.tags[max(token - 7, 0) : token])
    return counted and state.children[token] == [token - 1]


def _has_such_as(state: CompositionState, noun: int) -> bool:
    """ "Such metals as tin" are metals such as tin."""
    return {"such", "as"} <= {state.norms[token] for token in state.children[noun]}


def _is_plain_word(state: CompositionState, token: int) -> bool:
    """Whether a function word only narrows its noun here: "the table below", "its many uses"."""
    alone = not state.children[token] and "than" not in state.norms
    return alone and state.norms[token] in GRAMMAR["narrowing word"]


def _compose_noun_clause(state: CompositionState, verb: int) -> list[Node]:
    if state.has_child(verb, Dependency.MARK):
        return [replace(state.compose_statement(verb), role=COMPLEMENT)]
    if state.get_norm(verb - 1) == "to":
        return [replace(state.compose_statement(verb), role=Role.PURPOSE)]
    clause = relatives.compose_relative_clause(state, verb)
    return [replace(part, role=RELATIVE) for part in list_conjuncts(clause)]


def compose_adjectives(state: CompositionState, token: int, role: str = "modifier") -> list[Node]:
    """An adjective or adverb and its conjuncts."""
    if _is_conditional_modifier(state, token):
        return [state.build_opaque_node(token)]
    conjuncts = state.get_conjuncts(token)
    if role == Role.MODIFIER and _is_double_nationality(state, token):
        state.consumed.add(token - 2)
        first = replace(
            state.build_word_node(NodeType.MODIFIER, token - 2, role),
            pos="a",
            senses=prior(state.norms[token - 2], "a")[:3],
        )
        return [first, compose_adjective(state, token, role)]
    if len(conjuncts) == 1:
        # Parsers hang the first adjective of "big, red" on the second.
        inner = [child for child in state.get_children(token, Dependency.AMOD) if child < token]
        if state.deps[token] == Dependency.AMOD and inner and state.norms[token - 1] == ",":
            state.consumed.update(inner)
            return [compose_adjective(state, member, role) for member in (*inner, token)]
        return [compose_adjective(state, token, role)]
    kind, neither = state.get_conjunction(conjuncts)
    parts = [compose_adjective(state, member, role) for member in conjuncts]
    if neither:
        return [replace(part, negated=not part.negated) for part in parts]
    return parts if kind == NodeType.AND else [replace(make_junction(kind, parts), role=role)]


def _is_double_nationality(state: CompositionState, token: int) -> bool:
    """Return True for the last word of "Czech-Canadian", which is "Czech and Canadian"."""
    if token < 2 or state.norms[token - 1] != "-" or state.parse.heads[token - 2] != token:
        return False
    is_person = is_kind(state.build_word_node(NodeType.NOUN, state.parse.heads[token]), PERSON)
    return is_person and all(
        state.words[word].istitle() and is_relational(state.norms[word]) for word in (token - 2, token)
    )


def _is_conditional_modifier(state: CompositionState, token: int) -> bool:
    """Whether a modifier is a condition or a factor: "where necessary", "subject to", "twice as"."""
    if state.get_first_token(token) == token - 1 and state.norms[token - 1] in _CONDITIONAL:
        return True
    return f"{state.norms[token]} {state.get_norm(token + 1)}" in GRAMMAR["term"]


def compose_adjective(state: CompositionState, token: int, role: str = "modifier") -> Node:
    node = state.build_word_node(NodeType.MODIFIER, token, role)
    tag, norm = state.tags[token], state.norms[token]
    if compound := _find_compound_adjective(state, token):
        first = token - 1 - (state.norms[token - 1] == "-")
        state.consumed.update(range(first, token))
        node = replace(
            node, lemma=compound, text=state.get_text(first, token), senses=prior(compound, "a")[:3], pos="a"
        )
    elif tag in _DEGREES:
        node = replace(node, form=_DEGREES[tag])
    elif node.pos != "a" and role == Role.MODIFIER and is_adjective(state, token):
        node = replace(node, lemma=norm, pos="a", senses=prior(norm, "a")[:3])
    if stem := _get_negated_stem(node.lemma):
        node = replace(node, lemma=stem, text=stem, senses=prior(stem, "a")[:3], negated=True)
    for child in state.get_dependents(token) if state.children[token] else ():
        dep, word = state.deps[child], state.norms[child]
        if dep == Dependency.CONJ or child in state.consumed or (word != "so" and state.is_discourse(child)):
            continue
        if word in ("not", "non") and not state.children[child]:
            node = replace(node, negated=not node.negated)
        elif word in ("more", "most") and not node.form and not state.children[child]:
            node = replace(node, form="comparative" if word == "more" else "superlative")
        else:
            node = append_children(node, *compose_adjective_dependent(state, child))
    return node


def _find_compound_adjective(state: CompositionState, token: int) -> str:
    """The word that "warm-blooded" and "warm blooded" both spell, if it ends at this token."""
    if not state.norms[token].endswith("ed"):
        return ""
    first = token - 1 - (state.get_norm(token - 1) == "-")
    compound = f"{state.get_norm(first)}-{state.norms[token]}"
    if compound in NOT_INTERSECTIVE:  # "so-called"
        return compound
    plain = first >= 0 and state.pos[first] == "a" and not state.children[first]
    return compound if plain and wordnet().synsets(compound, "a") else ""


def compose_adjective_dependent(state: CompositionState, token: int) -> list[Node]:
    dep = state.deps[token]
    if dep in (Dependency.ADVMOD, Dependency.AMOD, Dependency.COMPOUND, Dependency.NMOD):
        return compose_adjectives(state, token, Role.DEGREE if dep == Dependency.ADVMOD else Role.MODIFIER)
    if dep in (Dependency.PREP, Dependency.AGENT):
        return prepositions.compose_prepositional_phrases(state, token)
    if dep == Dependency.NPADVMOD:
        return [state.compose_noun_phrase(token, Role.MEASURE)]
    if dep == Dependency.NUMMOD and not state.children[token]:  # "a 20-day leave"
        return [state.build_word_node(NodeType.MODIFIER, token, Role.MODIFIER)]
    if dep in (Dependency.XCOMP, Dependency.CCOMP):
        return [replace(state.compose_statement(token), role=COMPLEMENT)]
    mark, subject = state.find_child(token, Dependency.MARK), state.find_child(token, Dependency.NSUBJ)
    echoes = state.lemmas[token] in ("be", "do") and len(state.get_dependents(token)) == 2
    if echoes and mark is not None and subject is not None and state.norms[mark] in ("than", "as"):
        return [state.compose_noun_phrase(subject, state.norms[mark])]  # "taller than Jon is"
    return [state.build_opaque_node(token)]


def is_adjective(state: CompositionState, token: int) -> bool:
    """Whether a word that is tagged otherwise works as an adjective here."""
    if state.deps[token] in (Dependency.AMOD, Dependency.ACOMP):
        return True
    lexicon, norm = wordnet(), state.norms[token]
    if state.tags[token] == "NNP" and state.deps[token] == Dependency.ATTR:  # "is Polish"
        return not state.get_children(token, Dependency.COMPOUND) and is_relational(norm)
    if state.tags[token] != "NN" or not lexicon.synsets(norm, "a"):
        return False
    return sum(lexicon.counts(norm, "a")) >= sum(lexicon.counts(norm, "n"))


def _get_negated_stem(lemma: str) -> str:
    if lemma in CLASSES["complementary"]:
        return lemma[2:]
    if lemma.startswith("non") and len(lemma) > 6 and wordnet().synsets(stem := lemma[3:].lstrip("-"), "a"):
        return stem
    coined = _DENIED_ABILITY.fullmatch(lemma)  # "non-refundable", which WordNet lacks
    return coined["stem"] if coined and not wordnet().synsets(lemma, "a") else ""


def compose_parenthesis(state: CompositionState, token: int, bracketed: bool) -> Node:
    """Return a parenthesis as an opaque node, which is deletable if `bracketed` and free of qualifiers."""
    node = state.build_opaque_node(token)
    if bracketed and GRAMMAR["qualifier"].isdisjoint(node.lemma.split()):
        return replace(node, kind=NodeType.MODIFIER, role=Role.PARENTHETICAL)
    return node
