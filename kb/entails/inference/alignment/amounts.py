"""Entailment and exclusion between counts, measures and dates."""

import math

from entails.inference.alignment.scope import ScopeContext
from entails.inference.node_tests import is_action, is_deontic
from entails.logic.fact import Node, NodeType

_SEVERAL = 3.0
_ONE = (1.0, 1.0)


def is_count_entailed(strong: Node, weak: Node, scope: ScopeContext) -> bool:
    """Return True if the figures of two quantifiers allow what their table does."""
    if not (strong.amount or weak.amount):
        return True
    if _is_cumulative_total(strong, weak, scope):
        return False
    if weak.dual and weak.determiner.startswith("up to"):  # A capacity is reached, and so is no mere bound.
        return strong.amount == weak.amount
    # The figure in a duty or a permission is the rule's own: no other may be put for it.
    ruled = _may_state_rule(scope.clause) and not scope.first
    if strong.dual and weak.dual and strong.operator != "exactly":
        return strong.amount == weak.amount if ruled else _get_lower_bound(weak) >= _get_lower_bound(strong)
    if not weak.amount:
        return _entails_uncounted(strong, weak)
    if strong.operator == "generic" or (strong.dual and strong.operator == "some"):
        return weak.operator == "the"
    if weak.operator == "exactly" and weak.dual and not strong.dual:
        return _excludes_count(strong, weak.amount)
    if ruled and strong.amount:
        return strong.amount == weak.amount
    if _is_exact(weak, scope):
        return _is_subrange(strong.amount or (None if strong.form == "plural" else _ONE), weak.amount)
    return _get_lower_bound(strong) >= weak.amount[0]


def _may_state_rule(clause: Node) -> bool:
    """Return True for a duty or a permission, which "may" can be even where it is read as a possibility."""
    return is_deontic(clause) or clause.operator == "might"


def _is_cumulative_total(strong: Node, weak: Node, scope: ScopeContext) -> bool:
    """Return True if `weak` would distribute a total: of three workers who earned $900, one need not have."""
    fewer = weak.form != "plural" or (weak.amount is not None and weak.amount[0] < _get_lower_bound(strong))
    if not (scope.first and fewer and _get_lower_bound(strong) > 1) or strong.dual or scope.clause.negated:
        return False
    rest = [member for member in scope.clause.children[1:] if member.role != "time"]
    return any(member.kind == NodeType.AMOUNT or member.operator == "exactly" for member in rest)


def _get_lower_bound(noun: Node) -> float:
    if noun.amount and noun.kind == NodeType.NOUN:
        return noun.amount[0]
    return _SEVERAL if noun.operator == "several" else 1.0


def _entails_uncounted(counted: Node, weak: Node) -> bool:
    just_one = counted.operator == "exactly" and _get_lower_bound(counted) < 2
    if just_one and (weak.determiner, weak.form) == ("some", "plural"):
        return False
    return _get_lower_bound(counted) >= _get_lower_bound(weak) or weak.operator in ("the", "bare")


def _excludes_count(counted: Node, figure: tuple[float, float]) -> bool:
    """Return True if a count is surely not exactly this figure."""
    below = counted.operator == "exactly" and counted.amount is not None and counted.amount[1] < figure[0]
    return below or _get_lower_bound(counted) > figure[1]


def _is_exact(noun: Node, scope: ScopeContext) -> bool:
    """Return True if the count of `noun` is exact.

    A plain count means "at least" only in an event's subject.
    """
    if noun.operator == "number":
        return not (scope.first and is_action(scope.clause))
    return noun.operator in ("exactly", "the")


def _is_subrange(narrow: tuple[float, float] | None, wide: tuple[float, float] | None) -> bool:
    return narrow is not None and wide is not None and wide[0] <= narrow[0] <= narrow[1] <= wide[1]


def is_same_unit(first: Node, second: Node) -> bool:
    """Return True if two phrases are amounts in one unit, and of the same make."""
    same_unit = first.kind == second.kind == NodeType.AMOUNT and first.lemma == second.lemma
    return same_unit and [m.role for m in first.children] == [m.role for m in second.children]


def is_measure_entailed(strong: Node, weak: Node, clause: Node) -> bool:
    """Return True if one measure or date may be put for another figure in its unit."""
    if _may_state_rule(clause) or weak.text.lower().startswith("up to"):
        return False
    if strong.dual != weak.dual:  # What holds throughout a period holds at some time in any that it meets.
        return strong.dual and strong.role == "time" and not is_disjoint_amount(strong, weak)
    narrow, wide = (weak, strong) if strong.dual else (strong, weak)
    return _is_subrange(narrow.amount, wide.amount)


def is_disjoint_amount(first: Node, second: Node) -> bool:
    """Return True if two measures or dates of the same thing have no figure in common."""
    if not (first.amount and second.amount and is_same_unit(first, second)):
        return False
    same_thing = [m.lemma for m in first.children] == [m.lemma for m in second.children]
    return same_thing and (first.amount[1] < second.amount[0] or second.amount[1] < first.amount[0])


def is_other_limit(stated: Node, asked: Node, clause: Node) -> bool:
    """Return True if `asked` misstates the cap, or the figure of a rule, that `stated` gives."""
    if not (stated.amount and asked.amount and is_same_unit(stated, asked)) or stated.amount == asked.amount:
        return False
    if [child.lemma for child in stated.children] != [child.lemma for child in asked.children]:
        return False
    if list(map(math.isinf, stated.amount)) != list(map(math.isinf, asked.amount)) or asked.role == "time":
        return False
    if not clause.operator:
        return all(amount.text.lower().startswith("up to") for amount in (stated, asked))
    is_approximate = any(-math.inf < low < high < math.inf for low, high in (stated.amount, asked.amount))
    if is_approximate or clause.operator not in ("may", "can", "should"):
        return False
    if clause.dual or clause.operator == "should":
        # A duty "within 30 days" does not exclude the weaker one "within 60 days".
        is_deadline = asked.role in ("within", "by", "before", "no later than")
        return not (
            asked.amount[1] > stated.amount[1] if is_deadline else _is_subrange(stated.amount, asked.amount)
        )
    # A permission covers smaller amounts, and only an explicit cap excludes larger ones.
    return math.isinf(stated.amount[0]) and asked.amount[1] > stated.amount[1]
