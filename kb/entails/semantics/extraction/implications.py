"""What a clause implies by its verb, its participles and its quantifiers."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from entails.lexicon.senses import prior
from entails.logic.algebra import (
    IMPLICIT_SUBJECT,
    fill_gap,
    has_subject_gap,
    list_clauses,
    map_clauses,
    move_across_negation,
    negate_tree,
)
from entails.logic.classes import CLASSES, EPISODIC, FIXED_ADVERBS, is_background
from entails.logic.fact import (
    COMPLEMENT,
    OBJECT,
    SUBJECT,
    Fact,
    Node,
    NodeType,
    Role,
    append_children,
    get_child,
    is_indefinite,
    is_passive,
    is_plain,
    remove_child,
    replace_child,
)
from entails.logic.operators import CONNECTIVES, RIGID, get_verb_signature
from entails.semantics.composition.canonical_forms import replace_verb
from entails.semantics.word_classes import GRAMMAR, PERSON, is_kind

_ONGOING = {"past": "past progressive", "perfect": "past progressive"}


def apply_default_tense(tree: Node, tense: str) -> Node:
    """The tree as a statement, whose clauses have this tense if they had none."""

    def set_tense(clause: Node) -> Node:
        if clause.kind != NodeType.CLAUSE:
            return clause
        over = is_passive(clause) and clause.lemma in CLASSES["once"]  # "born in Lagos"
        return replace(clause, role="", form=clause.form or tense or "past" * over)

    return map_clauses(replace(tree, role=""), set_tense)


def derive_hedge_facts(clause: Node) -> Iterator[Fact]:
    """ "Almost won" gives "did not win", and "first won in 1990" gives "won in 1990"."""
    fixed = [m for m in clause.children if m.kind == NodeType.OPAQUE or m.lemma in FIXED_ADVERBS]
    if (
        len(fixed) != 1
        or fixed[0].children
        or not is_plain(clause)
        or clause.children[0].operator not in RIGID
    ):
        return
    if fixed[0].lemma in CLASSES["near miss"]:
        yield Fact(negate_tree(remove_child(clause, fixed[0]), after=1), "near miss", default=True)
    elif fixed[0].lemma in GRAMMAR["occasion"] and clause.form in EPISODIC:
        yield Fact(remove_child(clause, fixed[0]), "occasion", default=True)


def derive_implications(clause: Node) -> Iterator[Fact]:
    for position, member in enumerate(clause.children):
        if member.role == COMPLEMENT:
            yield from _derive_complement_facts(clause, member)
        elif member.role == Role.PARTICIPLE or (
            member.role in GRAMMAR["accomplished"] and _is_gerund(member)
        ):
            yield from _derive_participle_facts(clause, member)
        elif member.role == "from" and clause.lemma in GRAMMAR["preventing"] and _is_gerund(member):
            yield from (
                _derive_infinitive_facts(clause, member, holds=False) if _is_actual_event(clause) else ()
            )
        elif member.role.startswith("only ") and _is_permission(clause):  # "is allowed only in the garden"
            plain = replace(member, role=member.role.removeprefix("only "))
            yield Fact(append_children(remove_child(clause, member), plain), "only", default=True)
        elif member.operator == "exactly" and not member.dual and member.amount and not clause.operator:
            above = replace(member, operator="count", amount=(member.amount[1] + 1, math.inf))
            yield Fact(negate_tree(replace_child(clause, member, above), after=position), "upper bound")
        elif member.operator == "other" and member.dual:
            yield _derive_only_presupposition(clause, position)
    yield from _derive_result(clause)
    yield from _derive_death(clause)


def _is_actual_event(clause: Node) -> bool:
    return is_plain(clause) and clause.form in EPISODIC


def _is_permission(clause: Node) -> bool:
    ruling = clause.lemma in CLASSES["ruling"] and not clause.operator
    return not clause.negated and (ruling or (clause.operator == "may" and not clause.dual))


def _is_gerund(member: Node) -> bool:
    first = list_clauses(member)[0]
    return has_subject_gap(first) and not first.form


def _derive_participle_facts(clause: Node, participle: Node) -> Iterator[Fact]:
    """ "Born in Hawaii, he left" and "He won by cheating" say two things of one subject."""
    subject = clause.children[0]
    particular = subject.operator in (*RIGID, "bare") or is_indefinite(subject)
    if particular and is_plain(clause) and _is_done_by_subject(clause, participle):
        proposition = map_clauses(
            participle, lambda part: apply_default_tense(part, "" if is_passive(part) else clause.form)
        )
        yield Fact(fill_gap(replace(proposition, role=""), subject, IMPLICIT_SUBJECT), "participle")


def _is_done_by_subject(clause: Node, participle: Node) -> bool:
    subject, happened = clause.children[0], clause.form in EPISODIC
    if participle.role != Role.PARTICIPLE:
        # In "he was jailed after lying" he lied, but "it was built after clearing the site" names no doer.
        return happened and (
            subject.role == SUBJECT
            or subject.lemma in CLASSES["personal pronoun"]
            or is_kind(subject, PERSON)
        )
    if participle.start < clause.start:
        # "Taken with alcohol, the drug causes sleep" sets a condition. Of a name it is background.
        return happened or subject.kind == NodeType.NAME or is_background(participle)
    # "He renamed it, reflecting its size": it is the whole event that reflects.
    return happened and participle.lemma not in GRAMMAR["said of events"]


def _derive_only_presupposition(clause: Node, position: int) -> Fact:
    """ "Only adults drive" gives "some adults drive"."""
    member = clause.children[position]
    operator = "name" if member.kind == NodeType.NAME else "some"
    some = replace(member, operator=operator, determiner="some" if position == 0 else "", dual=False)
    positive = negate_tree(clause, after=position)
    return Fact(replace_child(positive, positive.children[position], some), "only", default=True)


def _derive_result(clause: Node) -> Iterator[Fact]:
    """ "Ann melted the ice" gives "the ice melted"."""
    if clause.lemma not in CLASSES["ergative"] or not _is_actual_event(clause):
        return
    subject, patient = clause.children[0], get_child(clause, OBJECT)
    if (
        patient
        and _is_affected_patient(patient, clause)
        and subject.role == SUBJECT
        and subject.operator in RIGID
    ):
        times = [member for member in clause.children if member.role == Role.TIME]
        yield Fact(replace(clause, children=(replace(patient, role=SUBJECT), *times)), "result", True)


def _derive_death(clause: Node) -> Iterator[Fact]:
    """ "The fire killed three people" gives "three people died"."""
    if clause.lemma not in GRAMMAR["killing"] or clause.form != "past" or not is_plain(clause):
        return
    if (victim := get_child(clause, OBJECT)) is None:
        return
    real = not any(member.dual for member in clause.children) and victim.operator != "exactly"
    # A plan or a bill that is killed does not die.
    if real and (is_kind(victim, "organism.n.01") or (victim.kind == NodeType.NAME and is_passive(clause))):
        times = [member for member in clause.children if member.role == Role.TIME]
        died = replace(clause, children=(replace(victim, role=SUBJECT), *times))
        yield Fact(replace_verb(died, "die"), "result", default=True)


def _is_affected_patient(patient: Node, clause: Node) -> bool:
    """Prices that are increased increase, but only a body breaks: a record or a promise does not."""
    if clause.lemma in CLASSES["change"]:
        return patient.kind != NodeType.AMOUNT
    usual = replace(patient, senses=prior(patient.lemma, "n"))
    return all(is_kind(noun, "physical_entity.n.01") for noun in (patient, usual)) and not is_kind(
        patient, PERSON
    )


def _derive_complement_facts(clause: Node, complement: Node) -> Iterator[Fact]:
    """What a factive or implicative verb makes true or false."""
    rule = get_verb_signature(clause, complement)
    truth = "o" if rule is None else rule.denied if clause.negated else rule.affirmed
    if rule is None or truth == "o" or complement.kind == NodeType.OPAQUE:
        return
    proposition = replace(complement, role="")
    first = list_clauses(proposition)[0]
    unreal = clause.operator or "conditional" in clause.form or (clause.form == "future" and first.form)
    if unreal and rule.affirmed != rule.denied:
        return
    if clause.lemma in ("remember", "forget") and first.text.endswith("ing") and not first.form:
        # What one does not remember doing, or forgets doing, may well have been done.
        if clause.lemma == "remember" and not clause.negated:
            yield from _derive_infinitive_facts(clause, complement, holds=True)
    elif first.kind != NodeType.SUBORDINATION and not first.form:
        yield from _derive_infinitive_facts(clause, complement, holds=truth == "+")
    elif first.kind != NodeType.SUBORDINATION or (first.lemma in CONNECTIVES and len(first.children) == 2):
        yield Fact(
            proposition if truth == "+" else negate_tree(proposition), "complement", default=clause.negated
        )


def _derive_infinitive_facts(clause: Node, complement: Node, holds: bool) -> Iterator[Fact]:
    """An infinitive takes its subject, its tense and its circumstances from the verb above."""
    subject, *others = [member for member in clause.children if member is not complement]
    patient = next((member for member in others if member.role == OBJECT), None)
    if clause.negated and (patient or not _is_gerund(complement)):
        return
    of_purpose = is_passive(clause) and clause.lemma in ("keep", "serve", "get")  # "is kept to feed hens"
    if of_purpose or subject.operator in ("exactly", "other"):
        return
    ongoing = holds and clause.lemma in GRAMMAR["aspectual"]
    tense = _ONGOING.get(clause.form, clause.form) if ongoing else clause.form
    adjuncts = [
        move_across_negation(clause, m)
        for m in others
        if m is not patient and m.role not in CLASSES["reason"]
    ]

    def add_tense_and_adjuncts(part: Node) -> Node:
        if not holds:
            part = replace(part, children=tuple(m for m in part.children if m.role not in CLASSES["reason"]))
        return append_children(
            apply_default_tense(part, tense), *[move_across_negation(part, member) for member in adjuncts]
        )

    proposition = map_clauses(replace(complement, role=""), add_tense_and_adjuncts)
    if holds or not adjuncts or not any(part.negated for part in list_clauses(proposition)):
        yield Fact(
            fill_gap(
                proposition if holds else negate_tree(proposition), patient or subject, IMPLICIT_SUBJECT
            ),
            "complement",
        )
