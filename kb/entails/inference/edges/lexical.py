"""Lexical relations between words: entailment, exclusion and containment of places."""

from functools import cache, lru_cache
from itertools import product

from msgspec.structs import replace

from entails.inference.mutations import Mutation
from entails.lexicon.embeddings import get_word_vector
from entails.lexicon.kinds import disjoint, incompatible
from entails.lexicon.names import get_gender, is_impersonal
from entails.lexicon.wordnet import wordnet
from entails.logic.classes import CLASSES
from entails.logic.fact import Node, NodeType, Senses
from entails.semantics.word_classes import PERSON, is_kind
from entails.tables import read_pairs

type LexicalPath = tuple[tuple[Mutation, float], ...]
"""The mutations, each with its distance, that lead from one word to another. The first names the relation."""

MAX_PENALTY = 24
"""A sense that is less likely than this, in tenths of a nat, is not considered."""
AMBIGUITY_PENALTY = 15
"""A sense within this of the likeliest makes a word doubtful."""
_MIN_SENSE_DISTANCE = 0.1
_MIN_HYPERNYM_DISTANCE = 0.5
_NEIGHBOUR_COSINE = 0.7
_MIN_VECTOR_DISTANCE = 0.3
"""Rare words share their vectors, so even equal ones do not make synonyms."""
_VERB_HOPS = 2
_PLACE_HOPS = 4

PREPOSITIONS = read_pairs("inference/prepositions")
CONVERSES = dict(read_pairs("inference/converses"))
CONTRASTS = read_pairs("inference/contrasts")
_OPPOSITES = read_pairs("inference/opposites")


@lru_cache(maxsize=1 << 15)
def get_generalizations(synset: int) -> dict[int, tuple[Mutation, float]]:
    """Return the synsets that one implies, itself included, each with the mutation and its distance."""
    wider = {
        "n": _find_noun_generalizations,
        "v": _find_verb_generalizations,
        "a": _find_adjective_generalizations,
    }.get(wordnet().get_pos(synset))
    return {synset: (Mutation.SYNONYM, 1.0)} | (wider(synset) if wider else {})


def _find_noun_generalizations(synset: int) -> dict[int, tuple[Mutation, float]]:
    """Return the hypernyms of `synset`. The distance is the log ratio of frequencies, not the hop count."""
    lexicon = wordnet()
    own, ancestors = lexicon.log_frequency(synset), lexicon.ancestors(synset)
    found = {
        above: (Mutation.HYPERNYM, max(lexicon.log_frequency(above) - own, _MIN_HYPERNYM_DISTANCE))
        for above, hops in ancestors.items()
        if hops
    }
    kinds = [kind for above in ancestors for kind in _load_supplementary_hypernyms().get(above, ())]
    known = [above for kind in kinds for above in lexicon.ancestors(kind) if above not in ancestors]
    return found | dict.fromkeys(known, (Mutation.COMMON_KNOWLEDGE, 1.0))


def _find_verb_generalizations(synset: int) -> dict[int, tuple[Mutation, float]]:
    lexicon = wordnet()
    near = {above: hops for above, hops in lexicon.ancestors(synset).items() if 0 < hops <= _VERB_HOPS}
    entailed = dict.fromkeys(lexicon.related(synset, "entails"), (Mutation.VERB_ENTAILMENT, 1.0))
    return entailed | {above: (Mutation.VERB_HYPERNYM, float(hops * hops)) for above, hops in near.items()}


def _find_adjective_generalizations(synset: int) -> dict[int, tuple[Mutation, float]]:
    related = wordnet().related
    found = dict.fromkeys(related(synset, "pertainym"), (Mutation.DERIVATION, 1.0))
    # Only a satellite implies its head: what is huge is large.
    if len(heads := related(synset, "similar")) == 1 and not related(synset, "antonym"):
        found[heads[0]] = (Mutation.SIMILAR_ADJECTIVE, 1.0)
    return found


@cache
def _load_supplementary_hypernyms() -> dict[int, list[int]]:
    kinds: dict[int, list[int]] = {}
    for narrow, wide in sorted(read_pairs("inference/kinds")):
        kinds.setdefault(wordnet().synset(narrow), []).append(wordnet().synset(wide))
    return kinds


def count_holonym_hops(part: Node, whole: Node) -> int:
    """Return the number of hops from `part` to `whole`, or 0 unless every sense of `part` lies in `whole`."""
    if not (part.senses and whole.senses):
        return 0
    return min(get_holonyms(place).get(whole.senses[0][0], 0) for place, _ in part.senses)


@lru_cache(maxsize=1 << 14)
def get_holonyms(synset: int) -> dict[int, int]:
    """Return the places that a place lies in, with the number of hops to each."""
    found, level = {}, [synset]
    for hops in range(1, _PLACE_HOPS + 1):
        level = [whole for part in level for whole in _list_direct_holonyms(part) if whole not in found]
        found.update(dict.fromkeys(level, hops))
    return found


def _list_direct_holonyms(place: int) -> list[int]:
    """Return the places that wholly contain `place`. Two of one kind, such as continents, do not."""
    lexicon = wordnet()
    above = lexicon.related(place, "part_of")
    if len(above) > 1 and lexicon.get_lexname(place) != "noun.location":
        return []
    kinds = [lexicon.related(whole, "hypernym") for whole in above]
    return [whole for whole, kind in zip(above, kinds, strict=True) if kinds.count(kind) == 1]


def select_likely_synsets(senses: Senses, limit: int = MAX_PENALTY) -> list[int]:
    return [synset for synset, penalty in senses if penalty <= limit]


@lru_cache(maxsize=1 << 16)
def find_lexical_path(narrow: Senses, wide: Senses, claim_is_narrow: bool) -> LexicalPath | None:
    """Return the likeliest way in which a sense of one word implies a sense of another."""
    best: tuple[float, LexicalPath] | None = None
    min_sense_distance = (
        _MIN_SENSE_DISTANCE if len(select_likely_synsets(narrow, AMBIGUITY_PENALTY)) > 1 else 0.0
    )
    for synset, narrow_penalty in narrow:
        if narrow_penalty > MAX_PENALTY or (narrow_penalty and _is_figurative(synset, narrow[0][0])):
            continue
        above = get_generalizations(synset)
        for wider, wide_penalty in wide:
            if wider in above and wide_penalty <= MAX_PENALTY:
                penalties = (
                    (narrow_penalty, wide_penalty) if claim_is_narrow else (wide_penalty, narrow_penalty)
                )
                sense_distance = _compute_sense_distance(*penalties) or min_sense_distance
                rank = (
                    sense_distance + above[wider][1] / 10
                )  # The distance only decides between senses much alike.
                if best is None or rank < best[0]:
                    sense = Mutation.VERB_SENSE if wordnet().get_pos(synset) == "v" else Mutation.WORD_SENSE
                    best = (
                        rank,
                        (above[wider], (sense, sense_distance)) if sense_distance else (above[wider],),
                    )
    return best and best[1]


def _compute_sense_distance(claim_penalty: int, premise_penalty: int) -> float:
    """Return the distance in nats. The claim's penalty counts half, because the text selects its sense."""
    return (premise_penalty + claim_penalty / 2) / 10


def _is_figurative(synset: int, likeliest: int) -> bool:
    """Return True if `synset` applies a word to a person by metaphor: "pig", "star"."""
    lexicon = wordnet()
    return lexicon.get_lexname(synset) == "noun.person" != lexicon.get_lexname(likeliest)


def compute_vector_distance(first: Node, second: Node) -> float | None:
    """Return the cosine distance of two similar modifiers, or None if they are dissimilar or opposed."""
    a, b = get_word_vector(first.lemma), get_word_vector(second.lemma)
    if first.pos != second.pos or a is None or b is None:
        return None
    cosine = float(a @ b)
    if (
        cosine < _NEIGHBOUR_COSINE
        or is_opposite_pair(first, second)
        or is_disjoint_pair(first.senses, second.senses)
    ):
        return None
    return max(1 - cosine, _MIN_VECTOR_DISTANCE)


def is_person(node: Node) -> bool:
    if node.kind == NodeType.NAME and node.pos == "p":
        return node.lemma in CLASSES["personal pronoun"]
    if node.kind == NodeType.NAME and (not node.senses or " " not in node.lemma):
        return get_gender(node.lemma.partition(" ")[0]) is not None and not is_impersonal(node.lemma)
    return is_kind(node, PERSON)


def may_be_person(noun: Node) -> bool:
    """Return True if a noun can be said of a person, as "star" and "pig" can."""
    lexicon = wordnet()
    return any(lexicon.get_lexname(synset) == "noun.person" for synset in lexicon.synsets(noun.lemma, "n"))


def list_short_names(name: Node) -> list[str]:
    """Return the short forms of a person's full `name`: "okafor" and "nadia" for "Nadia Okafor"."""
    parts = name.lemma.split()
    if len(parts) < 2 or not parts[-1].isalpha() or is_impersonal(name.lemma):
        return []
    if is_person(name):
        return [parts[-1], parts[0]]
    if name.senses or _is_common_word(parts[0]):
        return []
    return [parts[-1]] if _is_common_word(parts[-1]) else [parts[-1], parts[0]]  # not "Microsoft Access"


def _is_common_word(word: str) -> bool:
    return any(wordnet().synsets(word, pos) for pos in "na")


def is_opposite_pair(first: Node, second: Node) -> bool:
    """Return True if two adjectives, or two verbs, cannot both hold of one thing."""
    if first.pos != second.pos or first.lemma == second.lemma:
        return False
    if first.pos == "v" and not _is_contrary_verb_pair(first, second):
        return False
    if any(lemma == second.lemma for lemma, _ in list_opposites(first)):
        return True
    pairs = product(select_likely_synsets(first.senses, 0), select_likely_synsets(second.senses, 0))
    return first.pos == "a" and any(incompatible(a, b) for a, b in pairs)


def _is_contrary_verb_pair(first: Node, second: Node) -> bool:
    """Return True if the verbs exclude each other: "win" and "lose", or "buy" and "sell" at one moment."""
    at_once = first.form == second.form == "progressive"
    return at_once or (first.lemma in CLASSES["contrary verb"] and second.lemma in CLASSES["contrary verb"])


def list_opposites(word: Node) -> list[tuple[str, int]]:
    """Return the antonyms of a word's likely senses, each with its synset."""
    if word.pos not in ("a", "v"):
        return []
    lexicon = wordnet()
    own = lexicon.synsets(word.lemma, word.pos)
    senses = [synset for synset in select_likely_synsets(word.senses) if synset in own]
    antonyms = [antonym for synset in senses for antonym in lexicon.antonyms(word.lemma, word.pos, synset)]
    return antonyms + _list_table_opposites(word.lemma, word.pos)


@lru_cache(maxsize=1 << 12)
def _list_table_opposites(lemma: str, pos: str) -> list[tuple[str, int]]:
    others = sorted(other for word, other in _OPPOSITES if word == lemma)
    return [(other, synset) for other in others for synset in wordnet().synsets(other, pos)[:1]]


def substitute_antonyms(word: Node) -> list[Node]:
    """Return a copy of `word` for each of its antonyms."""
    found = dict.fromkeys(list_opposites(word))
    return [replace(word, lemma=lemma, text=lemma, senses=((synset, 0),)) for lemma, synset in found]


@lru_cache(maxsize=1 << 16)
def is_disjoint_pair(first: Senses, second: Senses) -> bool:
    """Return True if nothing is of both kinds, in any sense that either noun may well have."""
    pairs = list(product(_select_plausible_synsets(first), _select_plausible_synsets(second)))
    related = find_lexical_path(first, second, False) or find_lexical_path(second, first, False)
    return bool(pairs) and not related and all(disjoint(a, b) for a, b in pairs)


def _select_plausible_synsets(senses: Senses) -> list[int]:
    """Return the plausible synsets among `senses`, without the food sense of an animal."""
    found, lexname = select_likely_synsets(senses, AMBIGUITY_PENALTY), wordnet().get_lexname
    if found and lexname(found[0]) == "noun.animal":
        return [synset for synset in found if lexname(synset) != "noun.food"]
    return found
