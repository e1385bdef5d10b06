"""Entailment between quantifiers: the `quantifiers` table and its side conditions."""

from entails.inference.alignment.amounts import is_count_entailed
from entails.inference.alignment.scope import ScopeContext
from entails.inference.mutations import Mutation
from entails.inference.node_tests import is_action
from entails.logic.fact import CONJUNCT, OBJECT, Node, NodeType, get_child, is_name, list_nodes
from entails.logic.operators import QUANTIFIERS, Weakening, get_operator_name
from entails.logic.relations import Polarity

_WITH_IMPORT = ("all", "every", "each", "no", "neither", "none", "not a", "nobody", "nothing")
"""The determiners that imply that their noun has members. "Any" does not."""


def find_weakening(strong: Node, weak: Node, scope: ScopeContext, single_document: bool) -> Weakening | None:
    """Return the rule by which the quantifier of `strong` entails that of `weak` in `scope`, or None."""
    pair = get_operator_name(strong), get_operator_name(weak)
    rule = QUANTIFIERS.get(pair)
    if rule is None or not is_count_entailed(strong, weak, scope):
        return None
    if rule.mutation == Mutation.IMPORT or pair == ("generic", "some"):
        return rule if _has_members(strong, scope) else None
    if rule.mutation == Mutation.SAME_INDIVIDUAL:
        return rule if single_document and _may_corefer(strong, weak, scope) else None
    if weak.operator == "bare" and rule.nouns is Polarity.UP:
        return _to_bare_subject(rule, strong, weak, scope.clause)
    match pair:
        case "the", "the" if scope.clause.negated and not scope.first:
            return Weakening(Polarity.DOWN, "")  # Who did not eat the cake did not eat the big cake.
        case "the", "~some":
            return (
                rule
                if _is_plurality(strong, scope) and (single_document or _has_explicit_domain(strong, weak))
                else None
            )
        case "some", "several":
            return rule if _is_plurality(strong, scope) else None
        case "some", "generic":
            return _to_generic(rule, strong, weak, scope)
        case "generic", "~some":
            return None if weak.determiner or scope.first else rule
        case "bare", "generic":
            return None if strong.determiner else rule
    return rule


def _has_members(noun: Node, scope: ScopeContext) -> bool:
    """Return True if a universal or a generic implies that there are such things."""
    if not scope.asserted or get_child(noun, CONJUNCT) is not None:
        return False
    if any(word.kind == NodeType.OPAQUE for member in noun.children for word in list_nodes(member)[1:]):
        return False  # A relative clause that is not understood may have swallowed the main verb.
    if noun.operator == "generic":  # "Dogs that bite are put down" is a mere rule.
        return noun.lemma != "thing" and all(member.kind != NodeType.CLAUSE for member in noun.children)
    # Who admires no parrot needs none to exist.
    return noun.determiner.startswith(_WITH_IMPORT) and (scope.first or not scope.clause.negated)


def _may_corefer(indefinite: Node, definite: Node, scope: ScopeContext) -> bool:
    """Return True if a claim's "the dog" may be a premise's "a dog". "One of the engines" is not "the
    engines".
    """
    return scope.outermost and indefinite.form == definite.form and " of" not in indefinite.determiner


def _is_plurality(noun: Node, scope: ScopeContext) -> bool:
    return noun.form == "plural" and bool(noun.determiner) and not scope.clause.negated


def _has_explicit_domain(definite: Node, universal: Node) -> bool:
    """Return True if it is clear who "all" of them are. The birds of one story are not all birds."""
    return "the" in universal.determiner.split() or any(map(is_name, definite.children))


def _to_bare_subject(rule: Weakening, strong: Node, weak: Node, clause: Node) -> Weakening | None:
    """Return the rule for a bare subject, which is existential with an action and universal with a state."""
    if strong.form != weak.form:
        return None
    if is_action(clause) and not clause.negated:
        return rule
    return Weakening(Polarity.FLAT, rule.mutation) if strong.operator == "bare" else None


def _to_generic(rule: Weakening, strong: Node, weak: Node, scope: ScopeContext) -> Weakening | None:
    """Return the rule for a bare object that a passive makes the subject: "Spores are made by fungi"."""
    if strong.determiner or strong is scope.clause.children[0]:
        return None
    passive = weak.role == OBJECT and strong.lemma == weak.lemma and not scope.clause.negated
    return Weakening(Polarity.UP, rule.mutation) if passive else rule
