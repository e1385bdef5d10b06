"""Facts that noun phrases presuppose: relative clauses, possessives, examples and adjectives."""

from collections.abc import Iterator

from msgspec.structs import replace

from entails.lexicon.kinds import disjoint
from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import (
    GROUP,
    fill_gap,
    is_argument,
    list_clauses,
    make_is_a_clause,
    negate_tree,
    to_predicate,
)
from entails.logic.classes import CLASSES, EPISODIC, is_ranking, may_be_nonsubsective
from entails.logic.fact import (
    CONJUNCT,
    OBJECT,
    RELATIVE,
    SUBJECT,
    Fact,
    Node,
    NodeType,
    Role,
    get_child,
    is_bare,
    is_indefinite,
    is_name,
    is_plain,
    list_nodes,
    remove_child,
    replace_child,
)
from entails.logic.operators import EXISTENTIAL, RIGID
from entails.semantics.composition.canonical_forms import replace_verb
from entails.semantics.composition.names import is_plausible_type
from entails.semantics.extraction.implications import apply_default_tense
from entails.semantics.word_classes import GRAMMAR, PERSON, SITES, is_kind, is_relational
from entails.tables import read_table

_CLAUSES = (RELATIVE, CONJUNCT)
_CLASSIFIED = ("animal.n.01", "plant.n.02", "microorganism.n.01", "cell.n.02", "matter.n.03", "artifact.n.01")
"""Of these, an adjective that points to a noun may be said alone: an "aquatic animal" is aquatic."""
_AGENT_NOUNS = {noun: (verb, tense) for noun, verb, tense in read_table("semantics/doers")}
_BACKGROUND = ("meanwhile", "aside")


def derive_description_facts(clause: Node, hedged: bool) -> Iterator[Fact]:
    """What the noun phrases say of things that must exist."""
    real = not hedged and not clause.operator and clause.form not in ("future", "conditional")
    transparent = clause.lemma not in CLASSES["intensional"] and clause.lemma not in CLASSES["opaque object"]
    for position, member in enumerate(clause.children):
        if not is_argument(member):
            yield from _derive_presuppositions(member) if member.role != CONJUNCT else ()
            continue
        counted = member.operator in EXISTENTIAL or (member.operator == "bare" and clause.form in EPISODIC)
        exists = counted and not member.dual and (real or (position == 0 and not hedged))
        if member.children:
            predicate = clause.lemma == "be" and member.role == OBJECT
            if not predicate and (exists or member.operator in RIGID):
                yield from _derive_individual_facts(member, clause.form)
            else:
                yield from _derive_presuppositions(member, within=True)
            if not hedged and (not clause.negated or position == 0) and not predicate:
                yield from _derive_example_facts(clause, member)
        real = real and transparent and (exists or member.operator in RIGID or member.operator == "bare")
    if clause.lemma == "include" and is_plain(clause) and not hedged:
        yield from _derive_membership(clause)


def _derive_presuppositions(tree: Node, within: bool = False) -> Iterator[Fact]:
    """ "He hopes to see the files sought by the court" takes it for granted that the court seeks files."""
    if tree.operator == "the" and not within:
        # Only what names someone or has happened is sure not to hang on the clause around it.
        found = _derive_individual_facts(tree, "")
        yield from (replace(fact, default=True) for fact in found if _is_past_or_passive(fact.tree))
    elif tree.kind != NodeType.SUBORDINATION:
        for member in tree.children:
            if member.children and member.role not in _CLAUSES:
                yield from _derive_presuppositions(member)


def _is_past_or_passive(tree: Node) -> bool:
    if tree.kind != NodeType.CLAUSE or tree.form:
        return tree.form == "past"
    agent = get_child(tree, SUBJECT)
    return agent is not None and agent.operator in RIGID and agent is not tree.children[0]


def _derive_individual_facts(noun: Node, tense: str) -> Iterator[Fact]:
    if any(map(may_be_nonsubsective, noun.children)):
        return
    for member in noun.children:
        if member.role in _CLAUSES:
            predicate = apply_default_tense(member, tense if "progressive" in tense else "")
            yield Fact(
                fill_gap(predicate, _strip_relative_clauses(noun)),
                "conjunct" if member.role == CONJUNCT else "relative clause",
            )
        elif not is_argument(member) or member.dual or member.operator == GROUP:
            continue
        elif member.role == Role.POSSESSOR and is_name(member) and len(noun.children) == 1:
            yield from _derive_possession(member, noun)
        elif member.children and (member.operator in RIGID or member.role != "for"):
            yield from _derive_individual_facts(member, tense)


def _strip_relative_clauses(noun: Node) -> Node:
    """The noun without its clauses. "The men who sang" are some men, and "the first man who sang" a man."""
    bare = replace(noun, children=tuple(member for member in noun.children if member.role not in _CLAUSES))
    narrowed = noun.form == "plural" or any(map(is_ranking, noun.children))
    if noun.operator == "bare" or (noun.operator == "the" and narrowed):
        plain = tuple(member for member in bare.children if not is_ranking(member))
        return replace(bare, operator="some", determiner="some" if noun.form else "a", children=plain)
    return bare


def _derive_possession(owner: Node, noun: Node) -> Iterator[Fact]:
    if noun.kind == NodeType.NOUN:
        owned = replace(noun, role=OBJECT, operator="some", determiner="" if noun.form else "a", children=())
        have = Node(NodeType.CLAUSE, "have", pos="v", children=(replace(owner, role=SUBJECT), owned))
        yield Fact(have, "possessive", default=True)


def _derive_example_facts(clause: Node, noun: Node) -> Iterator[Fact]:
    """ "Metals such as tin conduct": tin is a metal, and conducts."""
    if noun.kind != NodeType.NOUN or noun.form != "plural" or noun.lemma in GRAMMAR["mention"]:
        return
    for member in noun.children:
        if member.role not in GRAMMAR["exemplifier"] or member.negated:
            continue
        kind = replace(remove_child(noun, member), operator="some")
        for example in _get_nouns(member):
            if not is_plausible_type(example, noun) or _is_misattached(example, kind):
                continue
            yield Fact(
                make_is_a_clause(_make_generic(example), kind, "present"),
                "example",
                default=member.role != "such as",
            )
            stand_in = _make_generic(example) if noun is clause.children[0] else example
            if (
                member.kind != NodeType.OR or clause.form not in EPISODIC
            ):  # Not "became fuels such as oil or gas".
                yield Fact(replace_child(clause, noun, stand_in), "example", default=True)


def _is_misattached(example: Node, kind: Node) -> bool:
    """Return True if `example` fits a noun within `kind` better: "diseases in animals, including humans"."""
    nearer = [
        node for node in list_nodes(kind) if node.form == "plural" and kind.start < node.start < example.start
    ]
    if not (nearer and example.senses and kind.senses) or _is_hyponym(example, kind):
        return False
    return disjoint(example.senses[0][0], kind.senses[0][0]) or any(
        _is_hyponym(example, node) for node in nearer
    )


def _is_hyponym(narrow: Node, wide: Node) -> bool:
    ancestors = wordnet().ancestors
    return any(above in ancestors(below) for below, _ in narrow.senses for above, _ in wide.senses)


def _get_nouns(phrase: Node) -> list[Node]:
    return [
        noun
        for noun in list_clauses(phrase)
        if noun.kind in (NodeType.NOUN, NodeType.NAME) and not noun.negated
    ]


def _make_generic(noun: Node) -> Node:
    return replace(noun, operator="generic") if is_bare(noun) else noun


def _derive_membership(clause: Node) -> Iterator[Fact]:
    """ "Mammals include whales" gives "whales are mammals". "Meals include drinks" is another matter."""
    kind, member = clause.children[0], get_child(clause, OBJECT)
    if member is None or kind.role != SUBJECT or kind.dual or len(clause.children) > 2:
        return
    category = (
        kind.lemma in GRAMMAR["category"]
        and kind.form == "plural"
        and member.kind in (NodeType.NOUN, NodeType.NAME)
    )
    if category or (_is_creature(kind) and _is_creature(member)):
        general = _make_generic(member) if category else replace(member, operator="generic", determiner="")
        yield Fact(
            make_is_a_clause(general, replace(kind, operator="some"), "present"), "example", default=True
        )


def _is_creature(noun: Node) -> bool:
    """Whether a plural names a kind of living thing, or is a word that WordNet lacks."""
    if noun.kind != NodeType.NOUN or noun.form != "plural" or noun.determiner not in ("", "the"):
        return False
    return not noun.senses or (is_kind(noun, "organism.n.01") and not is_kind(noun, PERSON))


def derive_predicate_noun_facts(clause: Node) -> Iterator[Fact]:
    """ "Is a Polish chemist who sings" gives "is Polish" and "sings"; "is a former judge", "is no judge"."""
    subject, noun = clause.children[0], get_child(clause, OBJECT)
    if noun is None or not _is_classification(clause, noun):
        return
    # "A former senator who sings" may not sing: nothing is said from the first such word on.
    first_unsure_offset = min(
        (member.start for member in noun.children if may_be_nonsubsective(member)), default=None
    )
    for member in noun.children:
        if member.kind == NodeType.MODIFIER and member.lemma in CLASSES["privative"] and not member.negated:
            yield from _derive_privative_facts(clause, noun, member)
        elif first_unsure_offset is not None and member.start >= first_unsure_offset:
            continue
        elif member.role == RELATIVE and (predicate := to_predicate(member)):
            yield Fact(fill_gap(apply_default_tense(predicate, ""), subject), "relative clause")
        elif (
            member.role == "of"
            and member.operator in RIGID
            and noun.lemma in _AGENT_NOUNS
            and first_unsure_offset is None
        ):
            yield _derive_agent_fact(clause, noun, member)
        elif member.role in CLASSES["place"] and is_name(member) and is_kind(noun, *SITES):
            yield from _derive_location_facts(clause, noun, member)
        elif (
            member.role == "with"
            and member.lemma in GRAMMAR["dimension"]
            and (predicate := to_predicate(member))
        ):
            yield Fact(
                fill_gap(apply_default_tense(predicate, clause.form), subject), "attribute", default=True
            )
        elif (
            member.kind == NodeType.MODIFIER
            and not is_ranking(member)
            and not _is_domain_adjective(member, noun)
        ):
            yield from _derive_adjective_facts(clause, noun, member, relative=first_unsure_offset is None)


def _is_classification(clause: Node, noun: Node) -> bool:
    """Whether a clause says "X is a Y" or "X is the Y", with nothing to qualify it."""
    subject = clause.children[0]
    if (
        clause.lemma != "be"
        or not is_plain(clause)
        or subject.role != SUBJECT
        or subject.operator == "exactly"
    ):
        return False
    unqualified = sum(member.role not in _BACKGROUND for member in clause.children) <= 2
    return unqualified and noun.kind == NodeType.NOUN and not noun.dual and noun.operator in ("some", "the")


def _derive_agent_fact(clause: Node, doer: Node, thing: Node) -> Fact:
    """ "Is the founder of Acme" gives "founded Acme"."""
    verb, tense = _AGENT_NOUNS[doer.lemma]
    members = clause.children[0], replace(thing, role=OBJECT)
    done = replace(clause, children=members, form=clause.form if tense == "same" else tense)
    return Fact(replace_verb(done, verb), "deed", default=True)


def _derive_location_facts(clause: Node, noun: Node, location: Node) -> Iterator[Fact]:
    """ "Is a town in Clark County, Ohio" gives "is in Clark County" and "is a town in Ohio"."""
    yield Fact(replace(clause, children=(clause.children[0], location)), "place", default=True)
    region = get_child(location, "in")
    if region and is_name(region) and is_indefinite(noun) and not any(map(is_ranking, noun.children)):
        yield Fact(replace_child(clause, noun, replace_child(noun, location, region)), "region", default=True)


def _is_domain_adjective(adjective: Node, noun: Node) -> bool:
    """A "criminal lawyer" is not criminal, nor a "naval base" naval. A "Polish city" is Polish."""
    if not adjective.text.islower() or is_kind(noun, *_CLASSIFIED):
        return False
    return is_relational(adjective.lemma) or (adjective.lemma in GRAMMAR["field"] and is_kind(noun, PERSON))


def _derive_privative_facts(clause: Node, noun: Node, adjective: Node) -> Iterator[Fact]:
    if clause.children[0].operator in (*RIGID, "generic"):
        inner = tuple(member for member in noun.children if member.start > adjective.start)
        plain = replace(noun, operator="some", determiner="a", children=inner)
        yield Fact(negate_tree(replace_child(clause, noun, plain), after=1), "privative", default=True)


def _derive_adjective_facts(clause: Node, noun: Node, adjective: Node, relative: bool) -> Iterator[Fact]:
    """`relative` says that the noun sets the standard: a small elephant is not small."""
    subject, standard = clause.children[0], get_child(noun, "than") or get_child(clause, "than")
    if adjective.form == "comparative" and standard and adjective.pos == "a":  # "a taller man than Jon"
        taller = replace(
            adjective, kind=NodeType.CLAUSE, role="", form=clause.form, children=(subject, standard)
        )
        yield Fact(taller, "adjective", default=True)
    if relative and adjective.lemma in CLASSES["subsective"] and noun.lemma not in ("person", "thing"):
        return
    if predicate := to_predicate(adjective):
        yield Fact(fill_gap(apply_default_tense(predicate, clause.form), subject), "adjective", default=True)
