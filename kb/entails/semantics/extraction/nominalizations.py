"""Events that a noun names: "Acme's purchase of Bolt in 2010" gives "Acme purchased Bolt in 2010"."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from entails.lexicon.wordnet import wordnet
from entails.logic.classes import CLASSES, is_hedged, may_be_nonsubsective
from entails.logic.fact import Fact, Node, NodeType, Role, get_child, is_name, is_plain, list_nodes
from entails.semantics.composition.canonical_forms import replace_verb
from entails.semantics.word_classes import GRAMMAR
from entails.tables import read_table

_EVENT_SUFFIXES = ("tion", "sion", "ment", "al", "ance", "ing", "ure")
_EVENT_CATEGORIES = ("noun.act", "noun.event", "noun.process", "noun.cognition", "noun.communication")
_MIN_STEM_LENGTH = 4
_LISTED = {noun: (verb, role) for noun, verb, role in read_table("semantics/nominalizations")}
_ORIGIN = "nominalization"


def derive_nominalization_facts(clause: Node) -> Iterator[Fact]:
    """Yield the verbal form of an event noun that `clause` dates, qualifies or presupposes."""
    if not is_plain(clause) or is_hedged(clause):
        return
    subject, *rest = clause.children
    if event := _convert_light_verb(clause):
        yield Fact(event, _ORIGIN, default=True)
    if clause.pos == "a" and not rest and subject.operator in ("the", "generic"):
        adverb = _find_adverb(clause.lemma) if clause.lemma in GRAMMAR["manner adjective"] else None
        if adverb and (event := _convert_event_noun(subject, clause.form)):
            yield Fact(replace(event, children=(*event.children, adverb)), _ORIGIN, default=True)
    if clause.form != "past":
        return
    is_dated = clause.lemma in GRAMMAR["occurring"] and all(
        child.role in (Role.TIME, "in", "at", "on") for child in rest
    )
    if is_dated and rest and subject.operator == "the" and (event := _convert_event_noun(subject, "past")):
        yield Fact(replace(event, children=(*event.children, *rest)), _ORIGIN, default=True)
    for noun in rest:
        if (
            noun.role in GRAMMAR["factive preposition"]
            and noun.operator == "the"
            and (event := _convert_event_noun(noun, "past"))
        ):
            yield Fact(event, _ORIGIN, default=True)


def derive_light_verb_condition(link: Node) -> Iterator[Fact]:
    """ "If you get a promotion, …" gives "if you are promoted, …"."""
    if link.lemma == "if" and len(link.children) == 2 and (event := _convert_light_verb(link.children[0])):
        yield Fact(replace(link, children=(event, link.children[1])), _ORIGIN, default=True)


def _convert_light_verb(clause: Node) -> Node | None:
    """Convert "get a promotion" to "be promoted", and "make a payment" to "pay"."""
    noun = get_child(clause, Role.OBJECT)
    if (
        noun is None
        or noun is clause.children[0]
        or noun.children
        or noun.amount
        or noun.dual
        or not is_plain(clause)
    ):
        return None
    is_patient = clause.lemma in ("get", "receive", "undergo")
    if not (is_patient or clause.lemma in ("make", "conduct", "perform")) or noun.kind != NodeType.NOUN:
        return None
    if f"{'receive' if is_patient else 'make'} {noun.lemma}" not in GRAMMAR["light verb"] or not (
        verb := _find_verb(noun.lemma)
    ):
        return None
    subject = replace(clause.children[0], role=Role.OBJECT if is_patient else Role.SUBJECT)
    return replace_verb(
        replace(clause, children=(subject, *(c for c in clause.children[1:] if c is not noun))), verb
    )


def _convert_event_noun(noun: Node, tense: str) -> Node | None:
    """Return the clause of an event noun whose participants are clear, or None."""
    if noun.kind != NodeType.NOUN or noun.form or not noun.children or not (verb := _find_verb(noun.lemma)):
        return None
    if any(map(may_be_nonsubsective, noun.children)) or any(
        node.dual or node.negated for node in list_nodes(noun)
    ):
        return None
    possessor, theme, agent = (get_child(noun, role) for role in (Role.POSSESSOR, "of", "by"))
    sole_role = _LISTED.get(noun.lemma, (verb, Role.OBJECT))[1]
    adjuncts = [
        child
        for child in noun.children
        if child.role == Role.TIME or (child.role in CLASSES["place"] and is_name(child))
    ]
    if theme is not None and (time := get_child(theme, Role.TIME)):  # The parser attaches a date low.
        theme, adjuncts = (
            replace(theme, children=tuple(c for c in theme.children if c is not time)),
            [*adjuncts, time],
        )
    if theme and sole_role == Role.OBJECT and (actor := possessor or agent):
        arguments = [replace(actor, role=Role.SUBJECT), replace(theme, role=Role.OBJECT)]
    elif (sole := theme or (possessor if noun.lemma in _LISTED else None)) and not (possessor and theme):
        arguments = [replace(sole, role=sole_role)]
    else:
        return None
    if any(argument.kind not in (NodeType.NOUN, NodeType.NAME) for argument in arguments):
        return None
    return replace_verb(
        Node(NodeType.CLAUSE, verb, start=noun.start, pos="v", form=tense, children=(*arguments, *adjuncts)),
        verb,
    )


@lru_cache(maxsize=1 << 12)
def _find_verb(noun: str) -> str:
    """Return the verb from which the event noun `noun` is derived, or ""."""
    if noun in _LISTED:
        return _LISTED[noun][0]
    lexicon = wordnet()
    senses = lexicon.synsets(noun, "n")[:3] if noun.endswith(_EVENT_SUFFIXES) else ()
    verbs = [
        lemma
        for sense in senses
        if lexicon.get_lexname(sense) in _EVENT_CATEGORIES
        for related in lexicon.related(sense, "derivation")
        if lexicon.get_pos(related) == "v"
        for lemma in lexicon.lemmas(related)
        if lemma != noun and noun.startswith(lemma[:_MIN_STEM_LENGTH])
    ]
    return next(iter(verbs), "")


def _find_adverb(adjective: str) -> Node | None:
    lexicon = wordnet()
    for adverb in (f"{adjective}ally", f"{adjective}ly"):
        if senses := lexicon.synsets(adverb, "r"):
            return Node(NodeType.MODIFIER, adverb, Role.MANNER, adverb, senses=((senses[0], 0),), pos="r")
    return None
