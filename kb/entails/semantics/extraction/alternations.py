"""Default facts that restate a clause in another construction, as a claim is likely to put it."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.logic.algebra import (
    IMPLICIT_SUBJECT,
    fill_gap,
    has_subject_gap,
    list_clauses,
    make_is_a_clause,
    map_clauses,
    negate_tree,
)
from entails.logic.classes import CLASSES, EPISODIC, is_collective, may_be_nonsubsective
from entails.logic.fact import (
    Fact,
    Node,
    NodeType,
    Role,
    append_children,
    get_child,
    get_widest_scope_argument,
    is_bare,
    is_indefinite,
    is_name,
    is_passive,
    is_plain,
    remove_child,
    replace_child,
)
from entails.semantics.composition.canonical_forms import replace_verb
from entails.semantics.composition.numbers import UNITS
from entails.semantics.word_classes import GRAMMAR, PERSON, is_kind

_YOU = Node(NodeType.NAME, "you", Role.SUBJECT, "you", pos="p", form="plural", operator="name")
_YEARS = range(1000, 2101)


def derive_alternations(clause: Node) -> Iterator[Fact]:
    """Yield the restatements of `clause`. None of them is restated again."""
    for origin, derive in _RULES:
        yield from (Fact(tree, origin, default=True) for tree in derive(clause))


def _convert_rate(clause: Node) -> Iterator[Node]:
    """With a quantity as the object, "every year" is "per year", on the verb or on the object."""
    quantity = get_child(clause, Role.OBJECT) or get_child(clause, Role.MEASURE)
    if quantity is None or clause.negated or not (quantity.amount or get_child(quantity, Role.MEASURE)):
        return
    inner, outer = get_child(quantity, "per"), get_child(clause, "per") or get_child(clause, Role.TIME)
    period = inner or outer
    if (
        period is None
        or period.lemma not in UNITS
        or period.children
        or (period.role == Role.TIME) != period.dual
    ):
        return
    bare = remove_child(quantity, period)
    without_period = replace_child(remove_child(clause, period), quantity, bare)
    rate = replace(period, role="per", dual=False, determiner="")
    if period is not inner:
        yield replace_child(remove_child(clause, period), quantity, append_children(bare, rate))
    if period.role == "per":
        subject, *rest = without_period.children
        time = replace(period, role=Role.TIME, dual=True, determiner="every")
        yield replace(clause, children=(subject, time, *rest))


def _convert_price(clause: Node) -> Iterator[Node]:
    """ "The price of the plan is $9" is "the plan costs $9", and the reverse."""
    subject, amount = clause.children[0], get_child(clause, Role.OBJECT)
    if amount is None or not is_plain(clause) or subject is amount:
        return
    has_figure = [child.kind for child in amount.children] == [NodeType.AMOUNT]
    if clause.lemma == "have" and amount.lemma in GRAMMAR["price"] and has_figure:
        yield replace_verb(replace_child(clause, amount, amount.children[0]), "cost")
    has_goods = [child.role for child in subject.children] in (["of"], ["for"])
    if (
        clause.lemma == "be"
        and amount.kind == NodeType.AMOUNT
        and subject.lemma in GRAMMAR["price"]
        and has_goods
    ):
        goods = subject.children[0]
        generic = replace(goods, operator="generic") if is_bare(goods) else goods
        yield replace_verb(replace_child(clause, subject, generic), "cost")


def _convert_potential_passive(clause: Node) -> Iterator[Node]:
    """ "Deleted files can be recovered" gives "you can recover deleted files"."""
    patient = clause.children[0]
    if (
        clause.operator != "can"
        or clause.dual
        or clause.negated
        or clause.form != "present"
        or not is_passive(clause)
    ):
        return
    if get_child(clause, Role.SUBJECT) or get_child(clause, "by") or clause.lemma in GRAMMAR["sanction"]:
        return
    if patient.kind == NodeType.NOUN and not is_kind(patient, PERSON) and not patient.dual:
        theme = replace(patient, operator="some") if patient.operator == "generic" else patient
        yield replace(clause, children=(_YOU, theme, *clause.children[1:]))


def _convert_right(clause: Node) -> Iterator[Node]:
    """ "Has the right to suspend access" gives "may suspend access", and "has no right to", "may not"."""
    subject, right = clause.children[0], get_child(clause, Role.OBJECT)
    if clause.lemma not in ("have", "reserve", "retain") or clause.operator or clause.form != "present":
        return
    if right is None or right is subject or right.lemma not in GRAMMAR["permission noun"]:
        return
    dependents = [child for child in (*right.children, *clause.children[1:]) if child is not right]
    if len(dependents) != 1 or dependents[0].role not in (Role.PURPOSE, Role.COMPLEMENT):
        return
    for action in list_clauses(dependents[0]):
        if (
            has_subject_gap(action)
            and is_plain(action)
            and not (clause.negated and dependents[0].kind == NodeType.AND)
        ):
            permitted = replace(action, role="", form="present", operator="may")
            yield fill_gap(negate_tree(permitted) if clause.negated else permitted, subject, IMPLICIT_SUBJECT)


def _remove_emphasis(clause: Node) -> Iterator[Node]:
    """Remove "in no event" and "equally", which leave the rest of their clause asserted."""
    for child in clause.children[1:]:
        is_any_case = clause.negated and child.dual and f"{child.role} {child.lemma}" in GRAMMAR["any case"]
        is_equally = not clause.negated and child.lemma == "equally" and child.role == Role.MANNER
        if (is_any_case or is_equally) and not child.children:
            yield remove_child(clause, child)


def _extract_specified_clause(clause: Node) -> Iterator[Node]:
    """ "The drawback is that you cannot transfer it" asserts its complement."""
    subject, complement = clause.children[0], get_child(clause, Role.COMPLEMENT)
    if clause.lemma != "be" or complement is None or not complement.form or len(clause.children) != 2:
        return
    is_factive = subject.lemma in GRAMMAR["factive noun"] and not any(
        map(may_be_nonsubsective, subject.children)
    )
    if is_factive and is_plain(clause) and not subject.dual:
        yield replace(complement, role="")


def _distribute_free_choice(clause: Node) -> Iterator[Node]:
    """What can be opened "using unzip or tar" can be opened using tar."""
    if clause.operator not in ("can", "may") or clause.dual or clause.negated or clause.lemma == "be":
        return
    for child in clause.children[1:]:
        if child.role not in CLASSES["essential"]:
            yield from (replace_child(clause, child, option) for option in _list_options(child))


def _list_options(node: Node) -> list[Node]:
    """Return one copy of `node` for each disjunct of the first disjunction in it."""
    if node.negated or node.dual:
        return []
    if node.kind == NodeType.OR:
        return [part for part in node.children if part.kind != NodeType.OPAQUE]
    for child in node.children if node.kind == NodeType.NOUN else ():
        if child.kind != NodeType.CLAUSE and (options := _list_options(child)):
            return [replace_child(node, child, option) for option in options]
    return []


def _distribute_locations(clause: Node) -> Iterator[Node]:
    """ "Has offices in Spain and Peru" gives "has offices in Peru"."""
    for noun in clause.children[1:] if not clause.negated and not is_collective(clause) else ():
        if is_bare(noun) and noun.form == "plural" and not noun.dual and not is_collective(noun):
            for places in noun.children:
                if (
                    places.kind == NodeType.AND
                    and places.role in ("in", "at", "on", "from", "for")
                    and not (places.operator or places.negated)
                ):
                    yield from (
                        replace_child(clause, noun, replace_child(noun, places, place))
                        for place in places.children
                    )


def _substitute_given_name(clause: Node) -> Iterator[Node]:
    """ "Released a program called Sorter" gives "released Sorter" and "Sorter is a program"."""
    for noun in clause.children if is_plain(clause) else ():
        if noun.kind != NodeType.NOUN or noun.form or not (is_indefinite(noun) or noun.operator == "the"):
            continue
        for relative in noun.children:
            name = (
                get_child(relative, Role.RESULT)
                if relative.lemma in ("call", "name", "title", "entitle")
                else None
            )
            if (
                name
                and is_name(name)
                and is_passive(relative)
                and is_plain(relative)
                and len(relative.children) == 2
            ):
                yield replace_child(clause, noun, name)
                yield make_is_a_clause(name, remove_child(replace(noun, operator="some"), relative))


def _extract_release_year(clause: Node) -> Iterator[Node]:
    """ "Is a 2011 film" gives "was released in 2011"."""
    subject, work = clause.children[0], get_child(clause, Role.OBJECT)
    if clause.lemma != "be" or work is None or not is_plain(clause) or work.dual:
        return
    verb = (
        "release"
        if work.lemma in GRAMMAR["released work"]
        else "publish" * (work.lemma in GRAMMAR["published work"])
    )
    year = next(
        (child for child in work.children if child.lemma.isdecimal() and int(child.lemma) in _YEARS), None
    )
    if verb and year and not any(map(may_be_nonsubsective, work.children)):
        first_day = int(year.lemma) * 10_000
        time = Node(
            NodeType.AMOUNT,
            "date",
            Role.TIME,
            year.text,
            year.start,
            operator="some",
            determiner="in",
            amount=(first_day, first_day + 9_999),
        )
        yield replace_verb(
            replace(clause, form="past", children=(replace(subject, role=Role.OBJECT), time)), verb
        )


_RULES = (
    ("rate", _convert_rate),
    ("price", _convert_price),
    ("voice", _convert_potential_passive),
    ("permission", _convert_right),
    ("emphasis", _remove_emphasis),
    ("specified clause", _extract_specified_clause),
    ("option", _distribute_free_choice),
    ("conjunct", _distribute_locations),
    ("given name", _substitute_given_name),
    ("release year", _extract_release_year),
)


def derive_conditional_alternations(link: Node) -> Iterator[Fact]:
    """ "If you are a volunteer, you can park" gives "volunteers can park"."""
    if link.lemma != "if" or link.negated or len(link.children) != 2:
        return
    condition, main = link.children
    if (
        condition.lemma != "be"
        or len(condition.children) != 2
        or not is_plain(condition)
        or condition.form in EPISODIC
    ):
        return
    reader, group = condition.children
    if (
        reader.lemma != "you"
        or group.role != Role.OBJECT
        or group.kind != NodeType.NOUN
        or not is_indefinite(group)
    ):
        return

    def substitute_subject(clause: Node) -> Node:
        subject = get_widest_scope_argument(clause)
        if subject is None or subject.lemma != "you":
            return clause
        return replace_child(clause, subject, replace(group, operator="generic"))

    tree = map_clauses(main, substitute_subject)
    if all(new is not old for new, old in zip(list_clauses(tree), list_clauses(main), strict=True)):
        yield Fact(tree, "condition", default=True)
