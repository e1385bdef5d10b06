"""Semantic role labelling of a fact tree, by the linking rules in the table `tasks/semantic_roles`."""

from collections.abc import Iterator

from entails.inference.polarity_marking import has_negated_verb, is_unless_clause
from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import is_hole, negate_tree
from entails.logic.fact import JUNCTIONS, NOMINALS, Node, NodeType, Role, get_child
from entails.semantics.reader import SentenceAnalysis
from entails.tables import read_table
from entails.tasks.splitting.token_alignment import TokenAlignment
from entails_api.results import Argument, Predicate

_LINKING_RULES = [
    (role, [frozenset(condition.split(", ")) for condition in conditions])
    for role, *conditions in read_table("tasks/semantic_roles")
]


def label_predicates(analysis: SentenceAnalysis) -> tuple[Predicate, ...]:
    """Return each verb and predicate adjective of the sentence with its arguments, in sentence order."""
    alignment = TokenAlignment(analysis.parse, [analysis.tree])
    predicates = dict.fromkeys(_generate_predicates(analysis.tree, None, alignment))
    return tuple(sorted(predicates, key=lambda predicate: predicate.start))


def _generate_predicates(
    node: Node, antecedent: Node | None, alignment: TokenAlignment
) -> Iterator[Predicate]:
    """Yield the predicates at and under `node`. `antecedent` fills the gap of a relative clause."""
    if node.kind == NodeType.CLAUSE and node.text and node.start >= 0:
        arguments = tuple(_generate_arguments(node, antecedent, alignment))
        end = node.start + len(node.text)
        yield Predicate(node.lemma.replace("_", " "), node.start, end, has_negated_verb(node), arguments)
    for child in node.children:
        as_written = negate_tree(child) if is_unless_clause(node, child, alignment.parse) else child
        yield from _generate_predicates(as_written, node if node.kind in NOMINALS else antecedent, alignment)


def _generate_arguments(
    clause: Node, antecedent: Node | None, alignment: TokenAlignment
) -> Iterator[Argument]:
    for child in clause.children:
        if child.role == Role.PARENTHETICAL:
            continue
        if is_hole(child) and antecedent is not None:
            yield Argument(_assign_role(clause, child.role, antecedent), antecedent.text)
        elif tokens := alignment.add_punctuation(alignment.get_phrase_tokens(child)):
            role = "without" if child.negated and child.role == "with" else child.role
            yield Argument(_assign_role(clause, role, child), alignment.render_tokens(tokens))


def _assign_role(clause: Node, grammatical_role: str, argument: Node) -> str:
    """Return the role of the first linking rule that matches, or else `grammatical_role`."""
    valency = "intransitive" if get_child(clause, Role.OBJECT) is None else "transitive"
    classes = {grammatical_role}, {valency, *_list_classes(clause)}, set(_list_classes(argument))
    for role, conditions in _LINKING_RULES:
        if all(
            "-" in allowed or allowed & actual for allowed, actual in zip(conditions, classes, strict=True)
        ):
            return role
    return str(grammatical_role or Role.MODIFIER)


def _list_classes(node: Node) -> list[str]:
    if node.kind in JUNCTIONS:
        return _list_classes(node.children[0])
    classes = [node.lemma, *(wordnet().get_lexname(synset) for synset, _ in node.senses[:1])]
    if node.kind == NodeType.NAME:
        classes.append("pronoun" if node.pos == "p" else "name")
    return [*classes, "adjective"] if node.pos == "a" else classes
