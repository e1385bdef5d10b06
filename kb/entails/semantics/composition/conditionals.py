"""Conditionals. One whose clauses share a variable is converted to a universal.

"If something chases the lion then it is rough" is "everything that chases the lion is rough".
"""

from msgspec.structs import replace

from entails.logic.algebra import (
    HOLE,
    IMPLICIT_SUBJECT,
    fill_gap,
    is_hole,
    list_clauses,
    list_conjuncts,
    make_junction,
    map_clauses,
    negate_tree,
)
from entails.logic.classes import EPISODIC
from entails.logic.fact import (
    NOMINALS,
    RELATIVE,
    Node,
    NodeType,
    append_children,
    get_widest_scope_argument,
    is_indefinite,
    replace_child,
)
from entails.semantics.word_classes import PERSON, is_kind

_THIRD_PERSON = frozenset(["he", "she", "it", "they"])


def link_clauses(link: str, subordinate: Node, main: Node, is_delimited: bool) -> Node:
    first = list_clauses(main)[0]
    if (
        subject := get_widest_scope_argument(first)
    ) and subject.kind != NodeType.GAP:  # "if left alone", "while driving"
        stand_in = subject if subject.operator == "name" else replace(subject, operator="the", dual=False)
        subordinate = map_clauses(subordinate, lambda part: _fill_subject(part, stand_in))
    if link == "unless":
        link, subordinate = "if", negate_tree(subordinate)
    elif (
        link == "when" or (link == "while" and first.operator and not is_delimited)
    ) and first.form not in EPISODIC:
        link = "if"
    if link == "if" and (
        rule := _bind_condition_variable(subordinate, main) or _bind_main_subject(subordinate, main)
    ):
        return rule
    if link == "if":
        subordinate = _merge_condition_subjects(subordinate)
    return Node(
        NodeType.SUBORDINATION, link, form="set off" if is_delimited else "", children=(subordinate, main)
    )


def _fill_subject(clause: Node, subject: Node) -> Node:
    if (gap := get_widest_scope_argument(clause)) and gap.lemma == IMPLICIT_SUBJECT.lemma:
        return fill_gap(clause, subject, IMPLICIT_SUBJECT)
    return clause


def _can_corefer(pronoun: Node, noun: Node) -> bool:
    if pronoun.start == noun.start or (pronoun.operator == "the" and pronoun.lemma == noun.lemma):
        return True
    if pronoun.kind != NodeType.NAME or pronoun.lemma not in _THIRD_PERSON:
        return False
    if noun.form == "plural":
        return pronoun.lemma == "they"
    return (noun.lemma == "thing" and noun.pos == "p") or is_kind(noun, PERSON) != (pronoun.lemma == "it")


def _replace_mentions_with_gap(tree: Node, noun: Node) -> Node:
    """The tree with a gap for each clause's first mention of the noun."""

    def replace_first_mention(clause: Node) -> Node:
        mention = next((m for m in clause.children if m.kind in NOMINALS and _can_corefer(m, noun)), None)
        return (
            clause
            if mention is None or clause.kind != NodeType.CLAUSE
            else replace_child(clause, mention, HOLE)
        )

    return map_clauses(tree, replace_first_mention)


def _has_gap(clause: Node) -> bool:
    return any(map(is_hole, clause.children))


def _is_variable(noun: Node) -> bool:
    """Whether a rule ranges over a phrase of its condition: "a tenant", "someone"."""
    return noun.kind == NodeType.NOUN and is_indefinite(noun) and not noun.negated


def _generalize_pronoun(pronoun: Node) -> Node:
    """In a rule, "someone" is any individual."""
    return replace(pronoun, lemma="thing", text="thing", senses=())


def _bind_condition_variable(condition: Node, main: Node) -> Node | None:
    """ "If someone …, they …"."""
    noun = _find_shared_variable(condition, main)
    if noun is None:
        return None
    consequence = _replace_mentions_with_gap(main, noun)
    if not all(map(_has_gap, list_clauses(consequence))):
        return None
    anyone = replace(_generalize_pronoun(noun) if noun.pos == "p" else noun, dual=True, determiner="any")
    return fill_gap(consequence, _restrict_noun(anyone, _replace_mentions_with_gap(condition, noun)))


def _find_shared_variable(condition: Node, main: Node) -> Node | None:
    """The indefinite of a condition that the main clause speaks of again, if it is clear which."""
    clauses = list_clauses(condition)
    subject = get_widest_scope_argument(clauses[0])
    subjects = {clause.children[0].start for clause in clauses if clause.children}
    if subject is None or (condition.kind == NodeType.OR and len(subjects) > 1):
        return None
    mentions = [m for clause in list_clauses(main) for m in clause.children if m.kind in NOMINALS]
    nouns = [member for member in clauses[0].children if member.kind in (NodeType.NOUN, NodeType.NAME)]
    mentioned = [noun for noun in nouns if any(_can_corefer(mention, noun) for mention in mentions)]
    if not mentioned or not _is_variable(noun := mentioned[0]):
        return None
    outermost = noun is subject or subject.operator in ("name", "the")
    contested = any(
        _can_corefer(m, noun) and _can_corefer(m, rival) for m in mentions for rival in mentioned[1:]
    )
    return noun if outermost and (noun.pos == "p" or not contested) else None


def _merge_condition_subjects(condition: Node) -> Node:
    """In "if something is cold and it moves, the alarm rings", one thing, of any kind, must do both."""
    clauses = list(condition.children) if condition.kind == NodeType.AND else [condition]
    noun = get_widest_scope_argument(clauses[0])
    if noun is None or noun.pos != "p" or not _is_variable(noun):
        return condition
    gapped = [_replace_mentions_with_gap(clause, noun) for clause in clauses]
    about = make_junction(NodeType.AND, filter(_has_gap, gapped))
    return make_junction(
        NodeType.AND,
        [fill_gap(about, _generalize_pronoun(noun)), *(part for part in gapped if not _has_gap(part))],
    )


def _bind_main_subject(condition: Node, main: Node) -> Node | None:
    """ "All staff …, if they …"."""
    clauses = list_clauses(main)
    if not all(map(get_widest_scope_argument, clauses)):
        return None
    noun = clauses[0].children[0]
    general = noun.operator in ("generic", "bare") or (noun.operator == "some" and noun.dual)
    if not general or any(clause.children[0].start != noun.start for clause in clauses):
        return None
    restriction = _replace_mentions_with_gap(condition, noun)
    if not _has_gap(list_clauses(restriction)[0]):
        return None
    subject = _restrict_noun(noun if noun.dual else replace(noun, operator="generic"), restriction)
    return map_clauses(main, lambda clause: replace_child(clause, clause.children[0], subject))


def _restrict_noun(noun: Node, condition: Node) -> Node:
    return append_children(noun, *[replace(part, role=RELATIVE) for part in list_conjuncts(condition)])
