"""What a bare subject means beside its predicate (after Carlson, 1977).

"Birds fly" tells of each bird. "Fees apply" says only that some do, and "Cars kill 40,000 people" what all do
together. Only the first passes down to a narrower kind.
"""

from entails.inference.node_tests import WORD_CLASSES, get_predicate_noun, is_deontic
from entails.logic.classes import CLASSES, is_ranking
from entails.logic.fact import OBJECT, Node, NodeType, get_child, is_name, is_passive, is_plain
from entails.semantics.word_classes import GRAMMAR, PERSON, SITES, is_kind

_SHARES = frozenset(["percent", "half", "third", "quarter", "fifth", "majority", "bulk"])
_COLLECTIVE_PERSON_COUNT = 1e3
"""So many people are more than one member of a kind deals with."""
_COLLECTIVE_MONEY_AMOUNT = 1e8
"""And so much money."""


def is_distributive(clause: Node) -> bool:
    """Return True if what a clause says of its bare subject holds, as a rule, of each member."""
    return clause.negated or not (_is_existential_reading(clause) or _is_collective_reading(clause))


def is_situated(clause: Node) -> bool:
    """Return True if a clause tells what is met with in one place: "live in the cave", "line the street"."""
    if not is_plain(clause) or get_predicate_noun(clause) is not None:
        return False
    particular = [member for member in clause.children[1:] if member.operator in ("the", "name")]
    if clause.lemma in WORD_CLASSES["situating"] and any(
        member.role in CLASSES["place"] for member in particular
    ):
        return True
    return any(
        m.role == OBJECT and is_kind(m, *SITES, "artifact.n.01") and not m.children for m in particular
    )


def _is_existential_reading(clause: Node) -> bool:
    subject, *rest = clause.children
    if clause.pos == "v" and is_passive(clause):
        return clause.lemma in WORD_CLASSES["supplying"] or (
            is_deontic(clause) and clause.lemma in WORD_CLASSES["equipping"]
        )
    if clause.operator:
        possible = clause.operator in ("can", "might") and not clause.dual
        return possible and (clause.pos == "a" or clause.lemma in WORD_CLASSES["warning"])
    if clause.lemma in WORD_CLASSES["service"] and is_kind(subject, "conveyance.n.03"):
        return any(_is_time(member) or is_name(member) for member in rest)
    if clause.lemma in WORD_CLASSES["occurring"]:
        return all(map(_is_time, rest))
    return clause.lemma in WORD_CLASSES["presence"] and get_child(clause, OBJECT) is None


def _is_time(phrase: Node) -> bool:
    return phrase.role == "time" or phrase.lemma in GRAMMAR["temporal noun"]


def _is_collective_reading(clause: Node) -> bool:
    if (
        (ranked := get_predicate_noun(clause))
        and ranked.operator == "the"
        and any(map(is_ranking, ranked.children))
    ):
        return True  # "Cars are the main source of smog."
    shares = clause.lemma not in WORD_CLASSES["dealing"]
    return any(
        _is_collective_amount(member) or (shares and _is_share(member)) for member in clause.children[1:]
    )


def _is_share(phrase: Node) -> bool:
    """Return True for a share of a common whole: "half of the land", but not "most of their prey"."""
    if phrase.lemma not in _SHARES and phrase.operator != "most":
        return False
    whole = get_child(phrase, "of") if phrase.lemma in _SHARES else phrase
    return whole is not None and not _is_time(whole) and get_child(whole, "possessor") is None


def _is_collective_amount(phrase: Node) -> bool:
    least = phrase.amount[0] if phrase.amount else 0.0
    if phrase.kind == NodeType.AMOUNT:
        return least >= _COLLECTIVE_MONEY_AMOUNT and phrase.lemma in WORD_CLASSES["currency"]
    return (least >= _COLLECTIVE_PERSON_COUNT or phrase.operator == "plenty") and is_kind(phrase, PERSON)
