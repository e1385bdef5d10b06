"""Referent bindings: "the company" and "Reed" each denote one entity throughout a proof."""

from functools import lru_cache
from typing import NamedTuple

from entails.index.protocol import StoredFact
from entails.inference.edges.taxonomy import Taxonomy
from entails.inference.edits import Action, Edit, Edits
from entails.inference.mutations import Mutation
from entails.lexicon.names import get_gender
from entails.lexicon.wordnet import wordnet
from entails.logic.fact import Node, NodeType, is_name, list_nodes


class ReferentBinding(NamedTuple):
    referent: str
    """The lemma of a pronoun, a description or a short name."""
    target: int | str
    """The document whose referent it is, or the full name that it is short for."""


type ReferentBindings = frozenset[ReferentBinding]


def extract_bindings(stored: StoredFact, edits: Edits | None = None) -> ReferentBindings:
    """Return the referent bindings that using `stored` as a premise imposes.

    `edits` is None if the premise matches the claim verbatim.
    """
    nodes = list_nodes(stored.fact.tree)
    referents = [node.lemma for node in nodes if is_document_local(node)]
    if edits is None or any(
        edit.mutation == Mutation.REFERENCE and edit.action is Action.REPLACE for edit in edits
    ):
        referents += [node.alias for node in nodes if node.alias]
    short = [
        ReferentBinding(e.target.lemma, e.replacement.lemma)
        for e in edits or ()
        if e.mutation == Mutation.SHORT_NAME
    ]
    return frozenset([*short, *(ReferentBinding(referent, stored.document) for referent in referents)])


def bind_ambiguous_names(stored: StoredFact, taxonomy: Taxonomy) -> ReferentBindings:
    """Bind to its document each one-word name of `stored` that the text also uses within full names."""
    names = [
        node.lemma
        for node in list_nodes(stored.fact.tree)
        if is_name(node) and " " not in node.lemma and not node.senses
    ]
    # One full name shows that a word is a surname. A given name is ambiguous only among several.
    return frozenset(
        ReferentBinding(name, stored.document)
        for name in names
        if len(taxonomy.find_full_names(name)) > (get_gender(name) is not None)
    )


def is_ambiguous_short_name(edit: Edit, taxonomy: Taxonomy) -> bool:
    """Return True if `edit` expands a short name that several people in the text share.

    WordNet's bearer of a surname is exempt: "Einstein" is Albert Einstein, and not his son.
    """
    if edit.mutation != Mutation.SHORT_NAME or len(taxonomy.find_full_names(edit.target.lemma)) < 2:
        return False
    lexicon = wordnet()
    bearers = [synset for synset in lexicon.synsets(edit.target.lemma, "n") if lexicon.is_instance(synset)]
    return len(bearers) != 1 or bearers[0] not in lexicon.synsets(
        edit.replacement.lemma.replace(" ", "_"), "n"
    )


def merge_bindings(first: ReferentBindings, second: ReferentBindings) -> ReferentBindings | None:
    """Return the union of `first` and `second`, or None if they bind one referent to two targets."""
    merged = first | second
    return merged if len(dict(merged)) == len(merged) else None


def filter_bindings(goal: Node, bindings: ReferentBindings) -> ReferentBindings:
    """Return the `bindings` whose referent occurs in `goal`."""
    lemmas = {node.lemma for node in list_nodes(goal)} if bindings else ()
    return frozenset(binding for binding in bindings if binding.referent in lemmas)


def is_document_local(node: Node) -> bool:
    """Return True if the referent of `node` depends on its document."""
    if node.kind == NodeType.NAME:
        return node.pos == "p" or (not node.senses and _is_surname(node.lemma))
    return node.operator == "the" and not any(member.kind == NodeType.NAME for member in node.children)


@lru_cache(maxsize=1 << 14)
def _is_surname(name: str) -> bool:
    lexicon = wordnet()
    is_person_instance = any(
        lexicon.is_instance(s) and lexicon.get_lexname(s) == "noun.person" for s in lexicon.synsets(name, "n")
    )
    return is_person_instance and get_gender(name) is None
