"""Edge sources: where the search learns that one word entails another."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from entails.inference.edges import lexical
from entails.inference.mutations import Mutation
from entails.inference.node_tests import WORD_CLASSES
from entails.lexicon.homonyms import is_homonym_pair, select_candidate_senses, select_reliable_senses
from entails.lexicon.monotonicity_classes import DOMINANT_SENSE_SHARE, compute_sense_share
from entails.lexicon.wordnet import wordnet
from entails.logic.fact import OBJECT, Node, NodeType, get_child
from entails.logic.relations import Polarity
from entails.semantics.word_classes import is_kind
from entails.tables import read_pairs

_VERB_TABLE_DISTANCE = 0.5
"""A row of the verb table is surer than a WordNet entailment, whose distance is 1."""
_QUANTITIES = ("measure.n.02", "attribute.n.02", "relation.n.01")
_GUESSED_SENSE_DISTANCE = 0.1
_MIN_SENSE_SHARE = 2 / 3
"""With a smaller share of a noun's uses, a sense gives no edge while a homonym remains possible."""


class Edge(NamedTuple):
    """One word entails another. The mutation gives the edge its basis, its cost and its name in a proof."""

    mutation: Mutation
    distance: float = 1.0
    assumptions: lexical.LexicalPath = ()
    """Further mutations that the edge is charged for, such as a guessed sense."""


class EdgeSource(Protocol):
    def expand_query(self, word: Node, polarity: Polarity) -> Iterable[str]:
        """Return the lemmas that entail `word` (`UP`) or that it entails (`DOWN`), to find candidates by."""

    def find_edge(self, narrow: Node, wide: Node, is_claim_narrow: bool) -> Edge | None:
        """Return the edge by which the word `narrow` entails the word `wide`, or None."""


class WordNetEdges:
    """Synonyms, hypernyms, verb entailments and similar adjectives."""

    def expand_query(self, word: Node, polarity: Polarity) -> Iterable[str]:
        return ()  # A fact is indexed under the synsets that its words entail.

    def find_edge(self, narrow: Node, wide: Node, is_claim_narrow: bool) -> Edge | None:
        # A premise's word keeps its likely sense, unless the claim's word is narrower and selects one.
        if is_claim_narrow:
            path = lexical.find_lexical_path(narrow.senses, select_candidate_senses(wide.senses), True)
        else:
            path = lexical.find_lexical_path(select_reliable_senses(narrow.senses), wide.senses, False)
        if path is None or (narrow.lemma, wide.lemma) in lexical.CONTRASTS:
            return None
        (mutation, distance), assumptions = path[0], path[1:]
        share = compute_sense_share(narrow, wide, of_wide=is_claim_narrow)
        if share < _MIN_SENSE_SHARE and not is_claim_narrow and _has_living_homonym(narrow):
            return None
        if share < DOMINANT_SENSE_SHARE and not assumptions:
            assumptions = (
                (Mutation.VERB_SENSE if narrow.pos == "v" else Mutation.WORD_SENSE, _GUESSED_SENSE_DISTANCE),
            )
        return Edge(mutation, distance, assumptions) if _is_argument_preserving(mutation, wide) else None


class VerbTableEdges:
    """The entailments between verbs in the table `inference/verbs`, which WordNet lacks."""

    def __init__(self) -> None:
        self._wider: dict[str, list[str]] = {}
        self._narrower: dict[str, list[str]] = {}
        for narrow, wide in sorted(read_pairs("inference/verbs")):
            self._wider.setdefault(narrow, []).append(wide)
            self._narrower.setdefault(wide, []).append(narrow)

    def expand_query(self, word: Node, polarity: Polarity) -> Iterable[str]:
        table = self._narrower if polarity is Polarity.UP else self._wider
        return table.get(word.lemma, ()) if word.kind == NodeType.CLAUSE else ()

    def find_edge(self, narrow: Node, wide: Node, is_claim_narrow: bool) -> Edge | None:
        if narrow.kind != NodeType.CLAUSE or wide.lemma not in self._wider.get(narrow.lemma, ()):
            return None
        # The table is for transitive uses, except that a quantity that falls decreases.
        is_listed_use = get_child(wide, OBJECT) is not None
        if narrow.lemma in WORD_CLASSES["falling"]:
            is_listed_use = not is_listed_use and is_kind(narrow.children[0], *_QUANTITIES)
        return Edge(Mutation.VERB_ENTAILMENT, _VERB_TABLE_DISTANCE) if is_listed_use else None


def _has_living_homonym(noun: Node) -> bool:
    """Return True if `noun` may name an organism or body part, and also an unrelated thing: "vein"."""
    if noun.kind != NodeType.NOUN:
        return False
    (best, _), *others = noun.senses
    is_living = wordnet().get_lexname(best) in ("noun.animal", "noun.plant", "noun.body")
    return is_living and any(is_homonym_pair(best, other) for other, _ in others)


def _is_argument_preserving(mutation: Mutation, wide: Node) -> bool:
    """Return True if `wide` takes the arguments of the narrower verb. Buying a sofa is not paying a sofa."""
    if mutation == Mutation.SYNONYM or wide.kind != NodeType.CLAUSE:
        return True
    if mutation == Mutation.VERB_ENTAILMENT and get_child(wide, OBJECT):
        return False
    return all(child.role not in ("complement", "than", "as") for child in wide.children)


DEFAULT_EDGE_SOURCES: tuple[EdgeSource, ...] = (VerbTableEdges(), WordNetEdges())
"""The first source that has an edge for a pair of words supplies it."""
