"""Names and pronouns."""

from functools import lru_cache

from msgspec.structs import replace

from entails.lexicon.kinds import is_a as is_below
from entails.lexicon.names import get_gender
from entails.lexicon.places import select_place_senses
from entails.lexicon.senses import prior
from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import make_is_a_clause
from entails.logic.classes import NOT_INTERSECTIVE
from entails.logic.fact import Node, NodeType, Role, Senses
from entails.semantics.composition.state import CompositionState
from entails.semantics.word_classes import GRAMMAR, SITES
from entails.syntax.labels import Dependency
from entails.tables import read_table

PRONOUNS = {
    word: (operator, noun)
    for operator, noun, words in read_table("semantics/pronouns")
    for word in words.split(", ")
}
_PLACE_SYNSETS = (*(site for site in SITES if site != "institution.n.01"), "political_unit.n.01")
_LOCATION_CATEGORIES = ("noun.location", "noun.object")
_HONORIFICS = {"mr": "mr", "mrs": "ms", "ms": "ms", "miss": "ms"}
"""Mr Smith is Smith, and is not Mrs Smith."""
_TITLES = GRAMMAR["title"] | GRAMMAR["office"]
_INSTITUTION_SYNSETS = ("social_group.n.01", "way.n.06", "facility.n.01")
_NAME_PARTS = frozenset([Dependency.COMPOUND, Dependency.NMOD, Dependency.AMOD, Dependency.NUMMOD])


def compose_name(state: CompositionState, head: int) -> Node:
    """Return the name that ends at `head`. A preceding title becomes a separate assertion."""
    norms, words = state.norms, _find_name_span(state, head)
    state.consumed.update(token for token in words if token != head)
    title = _find_title(state, words, head)
    first, last = words[0] if title is None else title + 1, words[-1]
    lemma = " ".join(norm for norm in norms[first : last + 1] if norm != "-")
    text = "the " * (state.get_norm(first - 1) == "the") + state.get_text(first, last)
    form = "plural" if state.tags[head] == "NNPS" else ""
    node = Node(
        NodeType.NAME, lemma, "", text, state.parse.starts[head], _get_name_senses(lemma), "n", form, "name"
    )
    if title is not None and norms[title] in GRAMMAR["office"]:
        state.add_assertion(make_is_a_clause(node, _compose_title_noun(state, words[0], title)), "title")
    if title is not None and (courtesy := _HONORIFICS.get(norms[title].rstrip("."))):
        word = replace(
            state.build_word_node(NodeType.MODIFIER, title, Role.MODIFIER), lemma=courtesy, senses=()
        )
        node = replace(node, children=(word,))
    return node


def _find_name_span(state: CompositionState, head: int) -> range:
    first = last = head
    leftmost, heads = state.get_first_token(head), state.parse.heads
    while first > leftmost and first - 1 not in state.consumed and _is_name_part(state, first - 1):
        first -= 1
    while last + 1 < len(heads) and heads[last + 1] == head and state.tags[last + 1] == "CD":
        last += 1  # Apollo 11
    return range(first, last + 1)


def _find_title(state: CompositionState, words: range, head: int) -> int | None:
    """The last word of a title. After other words it needs a given name next: not "Burger King Holdings"."""
    norms = state.norms
    for token in reversed(range(words[0], head)):
        if norms[token] in _TITLES and (
            token == words[0] or (token + 1 < head and get_gender(norms[token + 1]))
        ):
            of_a_body = norms[token] in GRAMMAR["office"] and _is_institution_noun(state.lemmas[head])
            return None if of_a_body or _is_in_wordnet(norms[words[0] : words[-1] + 1]) else token
    return None


def _is_institution_noun(noun: str) -> bool:
    """The "General Council" is no general, and "King Street" no king."""
    return any(
        is_below(sense, kind) for sense in wordnet().synsets(noun, "n")[:1] for kind in _INSTITUTION_SYNSETS
    )


def _compose_title_noun(state: CompositionState, first: int, title: int) -> Node:
    """A title as a noun, with the words before it: a "former Vice President" is no president."""
    while first > 0 and state.norms[first - 1] in NOT_INTERSECTIVE:
        first -= 1
        state.consumed.add(first)
    words = [token for token in range(first, title) if state.norms[token] != "-"]
    modifiers = tuple(state.build_word_node(NodeType.MODIFIER, token, Role.MODIFIER) for token in words)
    noun = state.build_word_node(NodeType.NOUN, title)
    return replace(noun, senses=noun.senses or prior(noun.lemma, "n")[:2], children=modifiers)


def is_surname(state: CompositionState, head: int) -> bool:
    """Return True for a known surname that opens a past sentence and is tagged as a noun: "Smith left"."""
    if head or state.tags[head] != "NN" or state.children[head] or state.tags[1:2] != ["VBD"]:
        return False
    lexicon = wordnet()
    persons = [s for s in lexicon.synsets(state.norms[head], "n") if lexicon.get_lexname(s) == "noun.person"]
    return any(map(lexicon.is_instance, persons)) and lexicon.synsets(state.norms[head], "n")[0] in persons


def is_plural_name(state: CompositionState, head: int) -> bool:
    """Whether a plural names one thing, as "Harlow Mills" does and "Native Americans" does not."""
    senses = wordnet().synsets(wordnet().lemma(state.norms[head], "n"), "n")[:1]
    creatures = not senses or wordnet().get_lexname(senses[0]) in ("noun.person", "noun.animal", "noun.plant")
    return (
        head > 0
        and state.deps[head - 1] == Dependency.COMPOUND
        and state.tags[head - 1] == "NNP"
        and not creatures
    )


def _is_name_part(state: CompositionState, token: int) -> bool:
    if state.tags[token] == "HYPH" or state.words[token] in GRAMMAR["name particle"]:
        return True
    capital = state.words[token][0].isupper() and (token > 0 or state.deps[token] == Dependency.COMPOUND)
    return state.deps[token] in _NAME_PARTS and (state.tags[token].startswith("NNP") or capital)


@lru_cache(maxsize=1 << 14)
def is_place(lemma: str) -> bool:
    """Whether WordNet knows a name first as a place."""
    return any(wordnet().get_lexname(synset) in _LOCATION_CATEGORIES for synset, _ in _get_name_senses(lemma))


def is_plausible_type(name: Node, noun: Node) -> bool:
    """Return False if `name` is a known place and `noun` is no kind of place: "Brazil, a company"."""
    if name.kind != NodeType.NAME or not is_place(name.lemma):
        return True
    return any(is_below(sense, kind) for sense, _ in noun.senses[:2] for kind in _PLACE_SYNSETS)


def is_located_in(first: str, second: str) -> bool:
    """Whether two names with a comma between them are a place and its region: not "Paris, Berlin"."""
    if not is_place(second):
        return is_place(first) and not get_gender(second)
    lexicon = wordnet()
    places = [
        s
        for s in lexicon.synsets(second.replace(" ", "_"), "n")
        if lexicon.get_lexname(s) in _LOCATION_CATEGORIES
    ]
    only_a_town = all(is_below(place, "municipality.n.01") for place in places)
    return not (
        only_a_town and any(is_below(sense, "municipality.n.01") for sense, _ in _get_name_senses(first))
    )


def _is_in_wordnet(words: list[str]) -> bool:
    return bool(wordnet().synsets("_".join(words), "n"))


@lru_cache(maxsize=1 << 16)
def _get_name_senses(lemma: str) -> Senses:
    """What WordNet knows of a name. A lone surname or given name may be anyone's, so it gets nothing."""
    lexicon, key = wordnet(), lemma.replace(" ", "_")
    synsets = lexicon.synsets(key, "n")
    proper = [synset for synset in synsets if lexicon.is_proper(key, synset)]
    if not proper:
        return ()
    category = lexicon.get_lexname(proper[0])
    personal = category == "noun.person" or (get_gender(lemma) and category not in _LOCATION_CATEGORIES)
    if " " not in lemma and (personal or proper[0] != synsets[0]):
        return ()
    return tuple((synset, 0) for synset in select_place_senses(key, proper))
