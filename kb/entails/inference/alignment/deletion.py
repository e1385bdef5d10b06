"""Deletion: which children a clause or noun phrase can lose so that the result is entailed."""

from entails.inference.node_tests import WORD_CLASSES, is_action, is_reversible_state
from entails.lexicon.monotonicity_classes import is_nonsubsective
from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import GROUP, is_argument
from entails.logic.classes import (
    CLASSES,
    EPISODIC,
    FIXED_ADVERBS,
    is_background,
    is_frame_adverbial,
    is_ranking,
)
from entails.logic.fact import (
    COMPLEMENT,
    JUNCTIONS,
    NOMINALS,
    OBJECT,
    SUBJECT,
    Node,
    NodeType,
    get_child,
    get_start_offset,
    is_passive,
)
from entails.logic.operators import RIGID, get_operator_name
from entails.semantics.word_classes import PERSON, SITES, is_kind
from entails.tables import read_pairs

_IDIOMS = read_pairs("inference/idioms")
_UNIVERSALS = ("all", "every", "each")
_DEONTIC_MODALS = frozenset(["may", "~may", "should"])
_WITH_INSTANCE = RIGID | {"generic", "bare", GROUP}
_TIMES = frozenset(["time", "during", "until", "before", "after", "since"])
_PATH_ROLES = ("into", "across", "through", "over", "after", "upon")
_TIMES_OR_PLACES = ("at", "on", "in")
_TASK_ROLES = (*_TIMES_OR_PLACES, "before", "time")
_NOMINAL_PREPOSITIONS = CLASSES["place"] | {"from", "for", "with", "to", "about", "between"}
"""The prepositions that a noun takes as readily as a verb does."""


def can_delete_from_clause(member: Node, narrow: Node, wide: Node) -> bool:
    """Return True if the event that `narrow` describes is still one that `wide` describes
    without this child.
    """
    if is_standard_of_more(member, narrow):
        return all(other.operator != "more" for other in wide.children)
    if member.role == "until" and narrow.form in EPISODIC and narrow.pos == "v" and not narrow.negated:
        return True  # Who worked until noon worked.
    if _is_essential(member) or (is_argument(member) and not _has_instance(member, narrow.negated)):
        return False
    if member.role == SUBJECT:
        return get_child(wide, OBJECT) is not None and narrow.lemma != "be"
    if member.role == OBJECT:
        alone = get_child(narrow, "result") is None and get_child(narrow, COMPLEMENT) is None
        return alone and wide.lemma in CLASSES["optional object"] and get_child(wide, SUBJECT) is not None
    return _is_optional_adjunct(member, narrow)


def _is_optional_adjunct(adjunct: Node, clause: Node) -> bool:
    if not clause.negated and (_is_condition(adjunct, clause) or _is_rule_restriction(adjunct, clause)):
        return False
    if adjunct.kind == NodeType.MODIFIER:
        # "Are often poor" is not "are poor".
        return is_action(clause) or adjunct.lemma not in WORD_CLASSES["frequency"]
    if _is_part_of_verb(adjunct, clause) or (adjunct.role in CLASSES["condition"] and _is_rate(clause)):
        return False
    if clause.pos == "a" or (clause.form == "present" and is_reversible_state(clause)):
        # "Safe for adults" is not "safe", nor is "closed on Mondays" "closed".
        return adjunct.role == "time" and adjunct.kind == NodeType.AMOUNT
    return adjunct.role == "time" or not (is_argument(adjunct) and _is_universal_restriction(adjunct, clause))


def _is_part_of_verb(adjunct: Node, clause: Node) -> bool:
    """Return True if `adjunct` determines the verb's meaning: "looked after the child"."""
    deprived = adjunct.negated and clause.lemma == "leave" and get_child(clause, OBJECT) is not None
    if deprived or (clause.lemma, adjunct.role) in _IDIOMS:
        return True
    # "Ran into the garden" is literal. With another object, WordNet's "run into" is meant.
    is_figurative = adjunct.role in _PATH_ROLES and not is_kind(
        adjunct, *SITES, "artifact.n.01", "substance.n.01"
    )
    return is_figurative and bool(wordnet().synsets(f"{clause.lemma}_{adjunct.role}", "v"))


def _is_rate(clause: Node) -> bool:
    """Return True if `clause` gives a figure that holds only under its adjuncts: "costs $5 on weekdays"."""
    if clause.form != "present" or clause.operator:
        return False
    return any(m.kind == NodeType.AMOUNT and m.role in (OBJECT, "measure") for m in clause.children)


def is_time_of_state(member: Node, clause: Node) -> bool:
    """Return True if `member` is the time of a past state: "The shop was closed in 2019"."""
    if clause.form != "past" or not (
        clause.pos == "a" or clause.lemma == "be" or is_reversible_state(clause)
    ):
        return False
    return member.role in _TIMES or (member.role in _TIMES_OR_PLACES and is_kind(member, "time_period.n.01"))


def is_standard_of_more(member: Node, clause: Node) -> bool:
    """Return True if `member` is the "than" phrase of a "more" in `clause`."""
    than = member.role == "than" or (member.kind == NodeType.OPAQUE and member.lemma.startswith("than "))
    return than and any(other.operator == "more" for other in clause.children)


def is_rigid(member: Node) -> bool:
    """Return True if a clause's child is an adverb such as "only", or a phrase that one governs."""
    return (member.kind == NodeType.MODIFIER and member.lemma in CLASSES["rigid"]) or _is_restricted(
        member.role
    )


def _is_restricted(role: str) -> bool:
    """Return True for a role under a focus adverb or a negation: "only in", "not before"."""
    adverb, space, _ = role.partition(" ")
    return bool(space) and (adverb in FIXED_ADVERBS or adverb == "not")


def _is_essential(member: Node) -> bool:
    if member.role in CLASSES["essential"] or member.role == "outer" or _is_restricted(member.role):
        return True
    return any(map(_is_fixed, member.children if member.kind in JUNCTIONS else [member]))


def _is_fixed(member: Node) -> bool:
    """Return True if `member` cannot be deleted: an unanalyzed word, "almost", "allegedly"."""
    if member.kind == NodeType.MODIFIER:
        is_known = bool(member.senses) or member.lemma == "very"
        return (
            member.lemma in FIXED_ADVERBS
            or not is_known
            or (member.pos == "r" and is_nonsubsective(member.lemma, "r"))
        )
    return member.kind == NodeType.OPAQUE


def _has_instance(argument: Node, negated: bool) -> bool:
    """Return True if, read as part of the affirmative clause, the argument has something that the event is
    about.
    """
    if argument.operator == "exactly":
        return not argument.dual and not negated
    if argument.operator in ("other", "which"):
        return False
    if argument.operator in _WITH_INSTANCE or argument.dual == negated:
        return True
    universal = argument.determiner.startswith(_UNIVERSALS) or _is_any_time(argument)
    return not negated and argument.operator == "some" and universal


def _is_any_time(phrase: Node) -> bool:
    return phrase.dual and phrase.lemma == "time" and not phrase.children


def _is_condition(adjunct: Node, clause: Node) -> bool:
    """Return True if an adjunct sets the terms on which the rest holds."""
    if is_frame_adverbial(adjunct) or (adjunct.role == "out of" and not adjunct.determiner):
        return True
    # The place of what "the last pigeon" did is no part of its rank.
    nouns = clause.children[1:2] if is_action(clause) and clause.form in EPISODIC else clause.children[:2]
    ranked = any(is_ranking(member) for noun in nouns for member in noun.children)
    if ranked and adjunct.kind in NOMINALS:  # "the tallest man in Chicago"
        return adjunct.role in CLASSES["place"] or adjunct.role in ("time", "for")
    subject = clause.children[0]
    one_occasion = clause.form in EPISODIC and not clause.operator
    if one_occasion or (is_background(adjunct) and subject.operator in RIGID):
        return False
    # "With a permit, residents can park here." "Plants die without water."
    fronted = adjunct.kind != NodeType.MODIFIER and 0 <= get_start_offset(adjunct) < subject.start
    return fronted or (adjunct.negated and adjunct.role == "with")


def _is_rule_restriction(adjunct: Node, clause: Node) -> bool:
    """Return True if the rule `clause` holds only under `adjunct`.

    Example: "in the workshop", but not "at all times".
    """
    if adjunct.role not in CLASSES["condition"]:
        return False
    is_standing_state = (
        clause.form == "present" and not clause.operator and (clause.lemma == "be" or is_passive(clause))
    )
    if is_standing_state and adjunct.role == "for" and adjunct.kind in (NodeType.NOUN, NodeType.NAME):
        return clause.lemma != "use"  # "Registration is in March for the tennis club."
    if get_operator_name(clause) not in _DEONTIC_MODALS:
        return clause.lemma in CLASSES["ruling"] and clause.form not in EPISODIC
    if _is_any_time(adjunct):
        return False
    duty = clause.dual
    if adjunct.kind == NodeType.AMOUNT and adjunct.role != "time":
        return not duty and adjunct.role != "within"
    task = get_child(clause, OBJECT)  # "Must sign the form at the desk"
    one_task = task is not None and task.operator == "the" and adjunct.role in _TASK_ROLES
    return not (duty and (one_task or adjunct.dual or adjunct.role in ("with", "purpose")))


def _is_universal_restriction(phrase: Node, clause: Node) -> bool:
    """Return True if `phrase` may restrict a preceding universal: "runs every day in summer"."""
    earlier = [m for m in clause.children[1:] if is_argument(m) and m.start < phrase.start]
    if not earlier or not earlier[-1].dual or clause.negated:
        return False
    return earlier[-1].role == "time" or (
        phrase.role in _NOMINAL_PREPOSITIONS and not is_kind(phrase, "measure.n.02")
    )


def can_delete_from_phrase(member: Node) -> bool:
    """Return True if a noun without this modifier covers the noun with it."""
    if member.kind in JUNCTIONS:
        return all(map(can_delete_from_phrase, member.children))
    if member.kind == NodeType.MODIFIER:
        return not is_nonsubsective(member.lemma, member.pos)
    return member.kind != NodeType.OPAQUE


def is_likeness(noun: Node) -> bool:
    """Return True if `noun` is an artifact in the shape of an organism: "a stone lion"."""
    made = any(m.kind == NodeType.MODIFIER and m.lemma in CLASSES["material"] for m in noun.children)
    return made and is_kind(noun, "organism.n.01") and not is_kind(noun, PERSON)


def can_delete_from_modifier(member: Node, modifier: Node) -> bool:
    """Return True if `modifier` holds without `member`: "very old", but not "sugar free"."""
    if (
        member.kind != NodeType.MODIFIER
        or member.lemma in FIXED_ADVERBS
        or is_nonsubsective(member.lemma, member.pos)
    ):
        return False
    return member.role == "degree" or (modifier.pos == "n" and modifier.role != "result")
