"""Filters for clauses that depend on a parse error, which a proof cannot detect."""

from collections.abc import Callable, Sequence

from entails.inference.edges import lexical
from entails.lexicon.wordnet import wordnet
from entails.logic.fact import Fact, Node, NodeType, Role, get_child, list_nodes
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse
from entails.syntax.queries import has_child
from entails.tables import read_classes
from entails.tasks.splitting.atoms import CLASSES
from entails.tasks.splitting.token_alignment import TokenAlignment

type ParseErrorFilter = Callable[[Node, TokenAlignment], bool]
"""Returns True for a clause that probably depends on a parse error."""

_GOVERNORS = read_classes("tasks/governed_prepositions")
_SHOWN_ORIGINS = CLASSES["origin"] | {""}


def filter_facts(facts: Sequence[Fact], alignment: TokenAlignment) -> list[Fact]:
    """Return the facts that are shown as clauses and that no filter rejects."""
    misattached = {fact.tree.children[0].start for fact in facts if _is_misattached_example(fact)}
    return [
        fact
        for fact in facts
        if fact.origin in _SHOWN_ORIGINS and fact.tree.kind != NodeType.OPAQUE
        if not list_matching_filters(fact, alignment)
        if fact.origin != "example" or misattached.isdisjoint(node.start for node in list_nodes(fact.tree))
    ]


def is_truncated(tokens: list[int], alignment: TokenAlignment) -> bool:
    """Return True if `tokens` end inside a preposition, an idiom, or a name such as "hydroxyl (OH) group"."""
    parse, after = alignment.parse, tokens[-1] + 1
    if any(0 < len(span.intersection(tokens)) < len(span) for span in alignment.long_prepositions):
        return True
    if parse.words[after : after + 1] == ["–"] and not parse.text[parse.starts[after] - 1].isspace():
        return True  # "The Paris–Madrid race"
    if _ends_in_verbal_idiom(tokens, parse) or _omits_governed_phrase(tokens, parse):
        return True
    if parse.tags[tokens[-1]] == "IN":
        return after < len(parse.tags) and parse.deps[after] != Dependency.PUNCT
    if parse.norms[after : after + 1] != ["("] or ")" not in parse.norms[after:]:
        return False
    return parse.tags[parse.norms.index(")", after) + 1 :][:1] in (["NN"], ["NNS"])


def describe_verb_frame(parse: Parse, verb: int) -> str:
    """Return the lemma of `verb` with "transitive", which includes a passive, or "intransitive"."""
    is_passive = parse.tags[verb] == "VBN" and (
        has_child(parse, verb, (Dependency.AUXPASS,)) or not has_child(parse, verb, (Dependency.AUX,))
    )
    is_transitive = is_passive or has_child(parse, verb, (Dependency.DOBJ,))
    return f"{parse.lemmas[verb]} {'transitive' if is_transitive else 'intransitive'}"


def _omits_governed_phrase(tokens: list[int], parse: Parse) -> bool:
    """Return True if a verb in `tokens` lacks every preposition that it governs: "associate it (with)"."""
    for verb in (token for token in tokens if parse.tags[token].startswith("VB")):
        frame = describe_verb_frame(parse, verb)
        governed = [
            c for c in parse.children[verb] if c > verb and frame in _GOVERNORS.get(parse.norms[c], ())
        ]
        if governed and {*governed}.isdisjoint(tokens):
            return True
    return False


def _ends_in_verbal_idiom(tokens: list[int], parse: Parse) -> bool:
    """Return True if `tokens` end in an idiom whose preposition follows: "gives rise" before "to the gut"."""
    verb, noun = tokens[-1] - 1, tokens[-1]
    is_bare_object = verb in tokens and parse.deps[noun] == Dependency.DOBJ and parse.heads[noun] == verb
    has_preposition = parse.deps[noun + 1 : noun + 2] == [Dependency.PREP]
    return (
        is_bare_object
        and has_preposition
        and bool(wordnet().synsets(f"{parse.lemmas[verb]}_{parse.norms[noun]}", "v"))
    )


def list_matching_filters(fact: Fact, alignment: TokenAlignment) -> list[ParseErrorFilter]:
    """Return the filters that reject `fact`."""
    if fact.tree.kind != NodeType.CLAUSE or not fact.tree.children or fact.origin not in _SHOWN_ORIGINS:
        return []
    filters = (_has_misattached_complement, *_FILTERS_BY_ORIGIN.get(fact.origin, ()))
    return [is_rejected for is_rejected in filters if is_rejected(fact.tree, alignment)]


def _has_lexical_class(word: Node, name: str) -> bool:
    """Return True if the best sense of `word` is in a lexicographer file of the word class `name`."""
    return bool(word.senses) and wordnet().get_lexname(word.senses[0][0]) in CLASSES[name]


def _has_misattached_complement(clause: Node, alignment: TokenAlignment) -> bool:
    """Return True if a complement precedes a verb that is not a reporting verb."""
    complement = get_child(clause, Role.COMPLEMENT)
    return (
        complement is not None
        and 0 <= complement.start < clause.start
        and not _has_lexical_class(clause, "reporting")
    )


def _is_collective_conjunct(clause: Node, alignment: TokenAlignment) -> bool:
    """Return True for a conjunct that does not distribute: "The threats are fire and drought"."""
    parse, item = alignment.parse, max(clause.children, key=lambda member: member.start)
    verb, token = alignment.get_head_token(clause), alignment.get_head_token(item)
    if (
        verb is None
        or token is None
        or not alignment.list_later_conjuncts(alignment.get_first_conjunct(token))
    ):
        return False
    equated = (
        parse.norms[verb] in ("are", "were")
        and parse.deps[alignment.get_first_conjunct(token)] == Dependency.ATTR
    )
    return clause.lemma in CLASSES["exhaustive"] or (equated and item.form != "plural")


def _is_circumstance(clause: Node, alignment: TokenAlignment) -> bool:
    """Return True if the head of a relative clause is not its object: "the way that animals breed"."""
    noun = clause.children[0]
    return noun.role == Role.OBJECT and noun.lemma in CLASSES["circumstance"]


def _is_trailing_passive(clause: Node, alignment: TokenAlignment) -> bool:
    """Return True for a passive participle after the main verb, which may modify the preceding noun."""
    return (
        clause.children[0].role != Role.SUBJECT
        and clause.start > alignment.parse.starts[alignment.parse.root]
    )


def _is_compound_name(clause: Node, alignment: TokenAlignment) -> bool:
    """Return True for a compound ("acetyl CoA") and False for a title ("chemist Hanna Wolska")."""
    name, noun = clause.children[0], clause.children[-1]
    determined = (
        alignment.parse.tags[
            min(alignment.get_phrase_tokens(name) | alignment.get_phrase_tokens(noun), default=0)
        ]
        == "DT"
    )
    return not lexical.may_be_person(noun) and not (determined and name.kind == NodeType.NAME)


def _may_be_list(clause: Node, alignment: TokenAlignment) -> bool:
    """Return True if an apposition may be two items of a list, or a heading and its text."""
    parse, subject, other = alignment.parse, clause.children[0], clause.children[-1]
    second = max(subject, other, key=lambda node: node.start)
    start = min(alignment.get_phrase_tokens(second), default=0)
    nouns = subject.kind == other.kind == NodeType.NOUN
    goes_on = bool(alignment.list_later_conjuncts(alignment.get_head_token(second) or 0))
    return (
        (nouns and (goes_on or parse.tags[start] not in ("DT", "PRP$")))
        or parse.norms[start - 1] in (":", "-", "–", '"')
        or subject.form != other.form
    )


def _is_abstract_possession(clause: Node, alignment: TokenAlignment) -> bool:
    """Return True if the possessed noun cannot be the object of "have": a consent, but not a dog."""
    return not _has_lexical_class(clause.children[-1], "owned")


def _is_dangling_modifier(clause: Node, alignment: TokenAlignment) -> bool:
    """Return True if a mental verb has an inanimate subject: "Knowing this, the plan changed"."""
    subject = clause.children[0]
    is_known_noun = subject.role == Role.SUBJECT and subject.kind == NodeType.NOUN and bool(subject.senses)
    return is_known_noun and clause.lemma in CLASSES["mental"] and not _has_lexical_class(subject, "minded")


def _is_misattached_example(fact: Fact) -> bool:
    """Return True if an example cannot be of its noun's kind: "in ponds, including the bullfrog"."""
    if fact.origin != "example" or fact.tree.lemma != "be" or len(fact.tree.children) != 2:
        return False
    example, kind = fact.tree.children
    return lexical.is_disjoint_pair(example.senses, kind.senses)


_FILTERS_BY_ORIGIN: dict[str, tuple[ParseErrorFilter, ...]] = {
    "conjunct": (_is_collective_conjunct,),
    "relative clause": (_is_circumstance,),
    "participle": (_is_trailing_passive, _is_dangling_modifier),
    "title": (_is_compound_name,),
    "appositive": (_may_be_list,),
    "possessive": (_is_abstract_possession,),
}
