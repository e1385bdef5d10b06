"""Builds the verb group of a clause from the sentence's tokens, or generates one if they do not fit."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from entails.generation import realizer
from entails.generation.statements import FINITE_TAGS
from entails.logic.fact import Node, NodeType, Role
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import Dependency
from entails.tasks.splitting.atoms import CLASSES
from entails.tasks.splitting.token_alignment import SUBJECTS, TokenAlignment


@dataclass(slots=True)
class VerbGroup:
    tokens: list[int]
    generated: list[str]
    """A finite group for a participle, an infinitive or an appositive. Empty if `tokens` are finite."""
    is_usable_in_triple: bool
    """True for a participle or a plural, and False for a missing verb or an infinitive."""
    adverbs: list[int] = field(default_factory=list)

    def render_text(self, alignment: TokenAlignment) -> str:
        if self.generated:
            return " ".join(
                filter(
                    None,
                    [*self.generated[:-1], alignment.render_tokens(sorted(self.adverbs)), self.generated[-1]],
                )
            )
        parse, tokens = alignment.parse, alignment.add_punctuation({*self.tokens, *self.adverbs})
        if parse.words[tokens[0]][0] in "'’":  # A clitic without its host word is expanded.
            return f"{parse.norms[tokens[0]]} {alignment.render_tokens(tokens[1:])}".strip()
        return alignment.render_tokens(tokens)


def build_verb_group(alignment: TokenAlignment, clause: Node, subject: Node) -> VerbGroup:
    parse, verb = alignment.parse, alignment.get_head_token(clause)
    tokens = [] if verb is None else sorted(_collect_group_tokens(alignment, clause, verb))
    preserves_negation = bool(tokens) and not _has_external_negation(alignment, clause, tokens)
    finite = any(parse.tags[word] in FINITE_TAGS for word in tokens)
    if preserves_negation and finite and not _violates_agreement(alignment, subject, tokens):
        return VerbGroup(tokens, [], True)
    generated = _generate_verb_group(alignment, clause, subject, finite)
    if (
        verb is not None
        and parse.tags[verb] == "VBN"
        and subject.role != Role.SUBJECT
        and "_" not in clause.lemma
    ):
        generated[-1] = parse.norms[verb]  # "born", not "borne"
    return VerbGroup(
        tokens, generated, preserves_negation and (finite or parse.tags[tokens[0]] in ("VBG", "VBN", "RB"))
    )


def _collect_group_tokens(alignment: TokenAlignment, clause: Node, verb: int) -> set[int]:
    """Return `verb` with its auxiliaries, its negation, and any "has to" or "is" that governs it."""
    parse = alignment.parse
    # A conjunct shares the auxiliaries before it, and their negation if the fact has it.
    shared = (
        Dependency.AUX,
        Dependency.AUXPASS if parse.tags[verb] == "VBN" else "",
        Dependency.NEG if clause.negated else "",
    )
    group: set[int] = set()
    token, own = verb, True
    while True:
        auxiliaries = _collect_auxiliaries(alignment, token)
        group |= (
            {token, *auxiliaries} if own else {word for word in auxiliaries if parse.deps[word] in shared}
        )
        if token == parse.root or any(parse.tags[word] in FINITE_TAGS for word in group):
            return group
        head, dep = parse.heads[token], parse.deps[token]
        own = dep != Dependency.CONJ
        if own and (
            alignment.has_node(head)
            or dep
            not in (Dependency.XCOMP, Dependency.ACOMP, Dependency.ATTR, Dependency.PCOMP, Dependency.PREP)
        ):
            return group
        token = head


def _collect_auxiliaries(alignment: TokenAlignment, verb: int) -> set[int]:
    parse = alignment.parse
    words: set[int] = set()
    for child in parse.children[verb]:
        dep = parse.deps[child]
        is_connective = parse.tags[child] == "WRB" or parse.norms[child] in GRAMMAR["discourse"]
        is_auxiliary = dep in (Dependency.AUX, Dependency.AUXPASS, Dependency.NEG, Dependency.EXPL) or (
            dep == Dependency.ADVMOD and not is_connective
        )
        if dep == Dependency.PRT or (is_auxiliary and not alignment.has_node_in_subtree(child)):
            words.update(parse.get_subtree(child))
    return words


def _has_external_negation(alignment: TokenAlignment, clause: Node, group: list[int]) -> bool:
    """Return True if words outside `clause` negate it: "failed to open", "neither owls nor bats"."""
    if not clause.negated:
        return False
    clause_tokens = set(group).union(*map(alignment.get_dependent_tokens, clause.children))
    return CLASSES["negative"].isdisjoint(alignment.parse.lemmas[word] for word in clause_tokens)


def _violates_agreement(alignment: TokenAlignment, subject: Node, group: list[int]) -> bool:
    """Return True if `group` is plural and `subject` is one singular conjunct or example."""
    parse, noun = alignment.parse, alignment.get_head_token(subject)
    if noun is None or subject.kind == NodeType.AND:
        return False
    singular = parse.tags[noun] in ("NN", "NNP") or parse.norms[noun] in ("he", "she", "it")
    plural = any(parse.tags[word] == "VBP" or parse.norms[word] == "were" for word in group)
    first = parse.deps[noun] in SUBJECTS and bool(alignment.list_later_conjuncts(noun))
    example = parse.norms[parse.heads[noun]] in ("as", "including")
    return singular and plural and (first or parse.deps[noun] == Dependency.CONJ or example)


def _generate_verb_group(
    alignment: TokenAlignment, clause: Node, subject: Node, has_finite_verb: bool
) -> list[str]:
    """Return the realizer's verb group for `clause`, in the sentence's tense if `clause` has none."""
    parse = alignment.parse
    past = any(parse.tags[word] == "VBD" for word in (parse.root, *parse.children[parse.root]))
    is_passive_of_name = subject.role != Role.SUBJECT and subject.kind == NodeType.NAME
    is_participle = clause.form == "progressive"  # With no auxiliary: "signs mentioning Rand".
    tense = ("" if is_participle and not has_finite_verb else clause.form) or (
        "past" if past or is_passive_of_name else "present"
    )
    form = "plural" if subject.kind == NodeType.AND else subject.form
    placeholders = Node(NodeType.NAME, subject.lemma, subject.role, form=form), Node(NodeType.OPAQUE, "")
    return realizer.realize_node(replace(clause, form=tense, children=placeholders)).split() or [clause.lemma]
