"""The definition of an inference rule."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from entails.index.protocol import Query
from entails.index.queries import QueryBuilder
from entails.inference.alignment.clauses import Aligner
from entails.inference.edits import Edits
from entails.logic.fact import Node
from entails_api.results import Basis


@dataclass(frozen=True, slots=True)
class InferenceRule:
    """A way from a goal to one premise that alignment alone does not give.

    To add a rule, define one and list it in `premise_rules.RULES`.
    """

    basis: Basis
    """The strongest basis of a proof by this rule. A strict search skips all but `logic`."""
    matches: Callable[[Node], bool]
    """The pattern: return True if the rule may prove the goal."""
    apply: Callable[[Aligner, Node, Node], Iterator[Edits]]
    """Yield the edit sequences from a matching goal (the last argument) to a premise."""
    build_queries: Callable[[QueryBuilder, Node], list[Query]] | None = None
    """Return the queries for the rule's premises, if the goal's direct queries do not find them."""
    list_conclusions: Callable[[Node], list[Node]] | None = None
    """Return the clauses that the rule derives from a stored tree, to index it under those too."""
    is_claim_only: bool = False
    """The rule applies to the claim, and not to its subgoals."""
