"""Checks that a step with the basis `logic` uses no guessed sense and no assumed word class."""

from entails.lexicon.monotonicity_classes import (
    DOMINANT_SENSE_SHARE,
    compute_sense_share,
    is_attested_subsective,
    is_extensional_verb,
)
from entails.lexicon.wordnet import wordnet
from entails.logic.fact import OBJECT, Node, NodeType, get_child, list_nodes


def find_assumption(goal: Node, tree: Node) -> str:
    """Describe the assumption in the step from `goal` to `tree`, the next line, or return ""."""
    claim_words, premise_words = _subtract_words(goal, tree), _subtract_words(tree, goal)
    for stated in premise_words:
        for claimed in claim_words:
            if _is_hyponym(stated, claimed):
                share = compute_sense_share(stated, claimed, of_wide=False)
            else:
                share = (
                    compute_sense_share(claimed, stated, of_wide=True)
                    if _is_hyponym(claimed, stated)
                    else 1.0
                )
            if share < DOMINANT_SENSE_SHARE:
                return f"the sense of '{stated.text}'"
    changed_words = [*claim_words, *premise_words]
    for word in changed_words if len(changed_words) == 1 else ():
        if (
            word.kind == NodeType.MODIFIER
            and word.role != "aside"
            and not is_attested_subsective(word.lemma, word.pos)
        ):
            return f"that '{word.text}' is subsective"
    for line in (goal, tree):
        noun = get_child(line, OBJECT) if line.pos == "v" and not is_extensional_verb(line.lemma) else None
        if (
            noun
            and noun.kind == NodeType.NOUN
            and not noun.determiner
            and len(changed_words) == 1
            and changed_words[0] in noun.children
        ):
            return f"that '{line.text}' is monotone"
    return ""


def _subtract_words(first: Node, second: Node) -> list[Node]:
    lemmas = {node.lemma for node in list_nodes(second)}
    return [node for node in list_nodes(first) if node.lemma not in lemmas]


def _is_hyponym(narrow: Node, wide: Node) -> bool:
    return bool(narrow.senses and wide.senses) and wide.senses[0][0] in wordnet().ancestors(
        narrow.senses[0][0]
    )
