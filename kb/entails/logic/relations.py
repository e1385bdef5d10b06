"""The seven relations of natural logic, their join, and their projection (MacCartney and Manning, 2009)."""

from enum import StrEnum


class Relation(StrEnum):
    EQUIVALENT = "≡"
    FORWARD = "⊑"
    REVERSE = "⊒"
    NEGATION = "^"
    ALTERNATION = "|"
    COVER = "‿"
    INDEPENDENT = "#"


class Polarity(StrEnum):
    UP = "up"
    DOWN = "down"
    FLAT = "flat"

    def compose_with(self, outer: Polarity) -> Polarity:
        """Return the polarity of a position that has this polarity inside a context of polarity `outer`."""
        if Polarity.FLAT in (self, outer):
            return Polarity.FLAT
        return Polarity.UP if self == outer else Polarity.DOWN


# Rows and columns are in the order of `Relation`.
_JOIN = ("≡⊑⊒^|‿#", "⊑⊑#||##", "⊒#⊒‿#‿#", "^‿|≡⊒⊑#", "|#|⊑#⊑#", "‿‿#⊒⊒##", "#######")
_PROJECTION = {Polarity.UP: "≡⊑⊒####", Polarity.DOWN: "≡⊒⊑####", Polarity.FLAT: "≡######"}
_RELATION_INDEX = {relation: position for position, relation in enumerate(Relation)}


def join_relations(first: Relation, second: Relation) -> Relation:
    """Return the relation of x to z, given the relation `first` of x to y and `second` of y to z."""
    return Relation(_JOIN[_RELATION_INDEX[first]][_RELATION_INDEX[second]])


def project_relation(relation: Relation, polarity: Polarity) -> Relation:
    """Return the relation between two sentences that differ by `relation` at a position of `polarity`.

    Exclusion does not project here: in negation normal form it is applied at the predicate, where
    "x | y" is "x ⊑ not y".
    """
    return Relation(_PROJECTION[polarity][_RELATION_INDEX[relation]])
