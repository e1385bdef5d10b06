"""Dependency parse of one sentence, stored as parallel lists that are independent of the parser."""

from dataclasses import dataclass, field

from entails.logic.fact import Senses

MIN_RELIABLE_CONFIDENCE = 0.5


@dataclass(slots=True)
class Parse:
    """One sentence. Each list has an entry for each token; white space is no token."""

    text: str
    words: list[str]
    """As written."""
    norms: list[str]
    """In lower case, with straight quotes and contractions spelled out: "n’t" is "not", "ca" is "can"."""
    lemmas: list[str]
    """In lower case."""
    tags: list[str]
    """Penn Treebank tags."""
    heads: list[int]
    """The root is its own head."""
    deps: list[str]
    """Members of `labels.Dependency`."""
    starts: list[int]
    """Offsets into `text`."""
    root: int
    repaired: bool = False
    """True if an alternative parse replaced the network's first parse."""
    confidence: float = 1.0
    """The estimated probability that the root, subjects and objects are correct."""
    unseen_rules: tuple[str, ...] = ()
    """The rules that this tree needs and the grammar lacks."""
    children: list[list[int]] = field(init=False)
    senses: list[Senses] = field(init=False, default_factory=list, compare=False)
    """Empty until `semantics.senses` has disambiguated the tokens."""

    def __post_init__(self) -> None:
        self.rebuild_children()

    @property
    def is_doubtful(self) -> bool:
        """True if the parse is too unreliable for a `logic` proof or for clause splitting."""
        return self.confidence < MIN_RELIABLE_CONFIDENCE

    def rebuild_children(self) -> None:
        """Recompute `children` from `heads`."""
        self.children = [[] for _ in self.heads]
        for token, head in enumerate(self.heads):
            if token != head:
                self.children[head].append(token)

    def get_subtree(self, token: int) -> list[int]:
        """Return the indices of `token` and its descendants, in sentence order."""
        indices = [token]
        for index in indices:
            indices.extend(self.children[index])
        return sorted(indices)


@dataclass(frozen=True, slots=True)
class Referent:
    """The noun phrase that a pronoun, a description ("the company") or a bare surname stands for."""

    parse: Parse
    head: int
    distance: int
    """How many sentences back it stands: 0 for the same sentence, and for the document's title."""
