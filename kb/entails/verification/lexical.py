"""Entailment between words, roles, tenses and modals. `allows_defaults` admits defeasible relations."""

from entails.lexicon.kinds import disjoint, incompatible
from entails.lexicon.wordnet import wordnet
from entails.logic.classes import CLASSES
from entails.logic.fact import CONJUNCT, RELATIVE, Node, NodeType
from entails.logic.operators import MODALS, TENSES, get_operator_name
from entails.tables import read_classes, read_pairs

VALID = frozenset(["", "quantifier", "import", "modal", "tense"])
"""The mutations, as the tables of operators name them, that need no default."""

CONVERSES = dict(read_pairs("inference/converses"))
WORD_CLASSES = read_classes("inference/classes")
_VERBS, _KINDS, _ROLES, _OPPOSITES = (
    read_pairs(f"inference/{table}") for table in ("verbs", "kinds", "prepositions", "opposites")
)


def _select_synsets(word: Node, allows_defaults: bool) -> set[int]:
    return {synset for synset, penalty in word.senses if allows_defaults or not penalty}


def entails_word(narrow: Node, wide: Node, allows_defaults: bool) -> bool:
    if narrow.lemma == wide.lemma or (wide.kind, wide.lemma) == (NodeType.NOUN, "thing"):
        return True
    lexicon, senses = wordnet(), _select_synsets(narrow, allows_defaults)
    implied = set(senses)
    for synset in senses:
        if allows_defaults or lexicon.get_pos(synset) == "n":
            implied.update(lexicon.ancestors(synset))
        for relation in ("entails", "similar", "pertainym") if allows_defaults else ():
            implied.update(lexicon.related(synset, relation))
    for narrower, wider in _KINDS if allows_defaults else ():
        if lexicon.synset(narrower) in implied:
            implied.update(lexicon.ancestors(lexicon.synset(wider)))
    return bool(implied & _select_synsets(wide, allows_defaults)) or (
        allows_defaults and _entails_by_default(narrow, wide)
    )


def _entails_by_default(narrow: Node, wide: Node) -> bool:
    if narrow.kind == NodeType.CLAUSE:
        located = wide.lemma == "be" and narrow.lemma in CLASSES["located"]
        return located or (narrow.lemma, wide.lemma) in _VERBS
    if narrow.kind != NodeType.NAME:
        return False
    if wide.kind == NodeType.NAME:  # A surname and the full name
        return narrow.lemma in wide.lemma.split() or wide.lemma in narrow.lemma.split()
    return wide.lemma in ("person", "human")


def is_covered_by_compound(modifier: Node, wide: Node, narrow: Node) -> bool:
    """Return True if a modifier and its noun are one word of WordNet's ("musical instrument")
    above a noun.
    """
    compound = wordnet().synsets(f"{modifier.text.lower()}_{wide.lemma}", "n")
    return any(synset in wordnet().ancestors(sense) for synset in compound for sense, _ in narrow.senses)


def is_located_in(part: Node, whole: Node) -> bool:
    """Return True if WordNet puts one place within another."""
    places = [synset for synset, _ in part.senses]
    for place in places:
        places.extend(above for above in wordnet().related(place, "part_of") if above not in places)
    return not _select_synsets(whole, True).isdisjoint(places)


def is_exclusive_pair(first: Node, second: Node) -> bool:
    """Return True if, by default, two amounts, kinds, adjectives or verbs cannot both hold of one thing."""
    if NodeType.AMOUNT in (first.kind, second.kind):
        low, high = sorted([first.amount or (0, 0), second.amount or (0, 0)])
        return first.lemma == second.lemma and low[1] < high[0]
    if first.kind == second.kind == NodeType.NAME:
        return _is_other_place(first, second)
    if first.text.isdigit() and second.text.isdigit():  # "A 2011 film"
        return first.text != second.text
    pairs = [(a, b) for a in _select_synsets(first, True) for b in _select_synsets(second, True)]
    if first.pos != second.pos or first.pos not in ("a", "v"):
        return any(disjoint(a, b) for a, b in pairs)
    return (first.lemma, second.lemma) in _OPPOSITES or any(incompatible(a, b) for a, b in pairs)


def _is_other_place(first: Node, second: Node) -> bool:
    """Return True if two names are not of one place, and WordNet puts neither place within the other."""
    spellings = [[node.lemma for node in (*name.children, name)] for name in (first, second)]
    if " ".join(spellings[0]).split()[1:] == " ".join(spellings[1]).split()[1:] != []:
        return " ".join(spellings[0]) != " ".join(spellings[1])  # "Northern France" and "southern France"
    return bool(first.senses and second.senses) and not (
        is_located_in(first, second) or is_located_in(second, first)
    )


def entails_role(narrow: Node, wide: Node, allows_defaults: bool) -> bool:
    if narrow.role == wide.role or {narrow.role, wide.role} == {RELATIVE, CONJUNCT}:
        return True
    return (narrow.role, wide.role) in _ROLES and (allows_defaults or narrow.role == "than")


def entails_modal(strong: Node, weak: Node, allows_defaults: bool) -> bool:
    pair = get_operator_name(strong), get_operator_name(weak)
    return pair[0] == pair[1] or (pair in MODALS and (allows_defaults or MODALS[pair] in VALID))


def entails_tense(narrow: Node, wide: Node, allows_defaults: bool) -> bool:
    pair = narrow.form, wide.form
    if narrow.form == wide.form or (allows_defaults and narrow.form == f"{wide.form} progressive"):
        return True
    return pair in TENSES and (allows_defaults or TENSES[pair][0] in VALID)
