"""Orders the tokens of an atom as an English clause and as a triple.

A clause must keep its sentence's words and offsets, which `generation.realizer` does not: it generates
words from a logical form.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from entails.generation.realizer import choose_indefinite_article
from entails.logic.fact import Node, NodeType, Role, list_nodes
from entails.semantics.composition.parentheticals import has_qualifier
from entails.syntax.labels import Dependency
from entails.tasks.splitting.atoms import CLASSES, Atom
from entails.tasks.splitting.token_alignment import SUBJECTS, TokenAlignment
from entails.tasks.splitting.verbs import VerbGroup, build_verb_group

_BREAKS = frozenset((",", "(", ":", "--", "—", "–"))
_VAGUE_QUANTIFIERS = frozenset(("some", "several", "many", "various", "certain"))
_ARTICLE = re.compile(r"\b([Aa]n?) (?=(\w+))")


class Triple(NamedTuple):
    texts: tuple[str, str, str]
    tokens: tuple[tuple[int, ...], ...]
    """Of the subject, the relation and the object. A supplied verb has no token."""


@dataclass(frozen=True, slots=True)
class Realization:
    text: str
    triple: Triple | None
    tokens: list[int]


def find_subject(alignment: TokenAlignment, clause: Node) -> Node:
    """Return the child of `clause` that is the grammatical subject, or else its first child."""
    parse, verb = alignment.parse, alignment.get_head_token(clause)
    for word in [] if verb is None else parse.children[verb]:
        if parse.deps[word] in SUBJECTS and parse.tags[word][0] != "W":
            own = set(parse.get_subtree(word))
            return next(
                (m for m in clause.children if alignment.get_head_token(m) in own), clause.children[0]
            )
    return clause.children[0]


def realize_verbatim(alignment: TokenAlignment, tree: Node) -> Realization:
    """Return the span of a conditional or a disjunction, which has no single subject."""
    phrase_tokens = alignment.get_phrase_tokens(tree)
    tokens = alignment.add_punctuation(
        set(range(min(phrase_tokens, default=0), max(phrase_tokens, default=-1) + 1))
    )
    return Realization(capitalize_sentence(render_phrase(alignment, tokens)), None, tokens)


class _Phrase(NamedTuple):
    node: Node
    tokens: list[int]


@dataclass(slots=True)
class _Layout:
    """The tokens of a clause in declarative order. A fronted phrase stays in front."""

    fronted: list[_Phrase]
    subject: list[int]
    verbs: VerbGroup
    rest: list[_Phrase]


def realize_atom(alignment: TokenAlignment, atom: Atom, subject: Node) -> Realization:
    clause = atom.tree
    subject = next((member for member in clause.children if member.start == subject.start), subject)
    layout = _build_layout(alignment, clause, subject)
    tokens = {*layout.subject, *layout.verbs.tokens, *layout.verbs.adverbs}
    tokens.update(token for phrase in (*layout.fronted, *layout.rest) for token in phrase.tokens)
    return Realization(
        _render_layout(alignment, layout), _build_triple(alignment, atom, layout), sorted(tokens)
    )


def _build_layout(alignment: TokenAlignment, clause: Node, subject: Node) -> _Layout:
    verbs = build_verb_group(alignment, clause, subject)
    layout = _Layout([], _list_subject_tokens(alignment, subject), verbs, [])
    members = [member for member in clause.children if member is not subject]
    if there := [word for word in verbs.tokens if alignment.parse.deps[word] == Dependency.EXPL]:
        members, layout.subject = [subject, *members], there
        verbs.tokens.remove(there[0])
    last_verb = max(verbs.tokens, default=-1)
    for member in members:
        tokens = _list_dependent_tokens(alignment, member, verbs)
        if not tokens:
            continue
        adverb = member.kind == NodeType.MODIFIER
        if adverb and _get_conjunct_head_offset(alignment, tokens[0]) in [other.start for other in members]:
            tokens.insert(0, tokens[0] - 1)  # "constantly and rapidly"
        movable = member.role not in (Role.OBJECT, Role.COMPLEMENT) and tokens == sorted(tokens)
        if movable and tokens[-1] < min([last_verb, *layout.subject]):
            layout.fronted.append(_Phrase(member, tokens))
        elif tokens[-1] < last_verb and (adverb or member.role in (Role.DEGREE, Role.MEASURE)):
            verbs.adverbs += tokens
        else:
            layout.rest.append(_Phrase(member, tokens))
    layout.fronted.sort(key=lambda phrase: phrase.tokens)
    layout.rest.sort(
        key=lambda phrase: (phrase.node.role != Role.OBJECT and min(phrase.tokens) < last_verb, phrase.tokens)
    )
    return layout


def _get_conjunct_head_offset(alignment: TokenAlignment, token: int) -> int | None:
    """Return the character offset of the word that `token` is coordinated with, or None."""
    parse = alignment.parse
    joined = parse.deps[token] == Dependency.CONJ and parse.tags[token - 1] == "CC"
    return parse.starts[parse.heads[token]] if joined else None


def _render_layout(alignment: TokenAlignment, layout: _Layout) -> str:
    verbs = layout.verbs
    pieces = [f"{render_phrase(alignment, tokens)}," for _, tokens in layout.fronted]
    pieces += [
        render_phrase(alignment, layout.subject) + _get_closing_comma(alignment, layout.subject),
        verbs.render_text(alignment),
    ]
    for index, (node, tokens) in enumerate(layout.rest):
        connective = alignment.parse.norms[tokens[0] - 1]
        if index and connective in (",", ":"):
            pieces[-1] += connective
        elif connective in ("and", "or") and node.kind == NodeType.OPAQUE:
            pieces.append(connective)
        pieces.append(
            render_phrase(alignment, tokens) if verbs.tokens else _add_article(alignment, node, tokens, verbs)
        )
    return capitalize_sentence(" ".join(pieces))


def _get_closing_comma(alignment: TokenAlignment, subject: list[int]) -> str:
    """Return the comma that closes a modifier of `subject` ("One camp, led by Mises"), or ""."""
    norms = alignment.parse.norms
    is_open = sum(norms[token] == "," for token in subject) % 2
    return "," if is_open and norms[subject[-1] + 1 :][:1] == [","] else ""


def _get_object_tokens(alignment: TokenAlignment, atom: Atom, layout: _Layout) -> set[int]:
    """Return the tokens of the focus, or else of the predicate adjective, participle or adverb."""
    verbs = layout.verbs.tokens
    if atom.focus is not None:
        return alignment.get_phrase_tokens(atom.focus)
    passive = len(verbs) > 1 and alignment.parse.tags[verbs[-1]] == "VBN" and not layout.rest
    if verbs and (passive or atom.tree.pos == "a"):
        return {verbs[-1], *(word for word in layout.verbs.adverbs if word > verbs[0])}
    return {
        token for _, tokens in layout.rest[-1:] for token in tokens if alignment.parse.tags[token] != "RP"
    }


def _build_triple(alignment: TokenAlignment, atom: Atom, layout: _Layout) -> Triple | None:
    """Return the triple whose object runs from the focus to the end. What precedes is the relation."""
    verbs, target, nodes = layout.verbs, _get_object_tokens(alignment, atom, layout), list_nodes(atom.tree)
    head = alignment.add_punctuation({*verbs.tokens, *verbs.adverbs})
    ordered = [*head, *_list_postverbal_tokens(alignment, layout, nodes)]
    object_indices = [index for index, token in enumerate(ordered) if token in target]
    # A triple cannot have an attribution or an opaque phrase after its object.
    excluded_nodes = [
        node for node in nodes if node.kind == NodeType.OPAQUE or node.role in CLASSES["hearsay"]
    ]
    excluded_tokens = {token for node in excluded_nodes for token in alignment.get_phrase_tokens(node)}
    if (
        not object_indices
        or not layout.subject
        or not excluded_tokens.isdisjoint(ordered[object_indices[-1] + 1 :])
    ):
        return None
    cut = object_indices[0]
    if cut and verbs.is_usable_in_triple:
        relation = alignment.render_tokens(ordered[:cut])
    elif cut < len(head):
        relation = verbs.render_text(alignment).removesuffix(alignment.render_tokens(head[cut:])).strip()
    else:
        relation = (
            f"{verbs.render_text(alignment)} {alignment.render_tokens(ordered[len(head) : cut])}".strip()
        )
    texts = alignment.render_tokens(layout.subject), relation, alignment.render_tokens(ordered[cut:])
    tokens = tuple(layout.subject), tuple(ordered[:cut]), tuple(ordered[cut:])
    return Triple(texts, tokens) if relation else None


def _list_postverbal_tokens(alignment: TokenAlignment, layout: _Layout, nodes: list[Node]) -> list[int]:
    """Return the tokens after the verb, with fronted phrases last and without parentheticals."""
    adverbs = [phrase for phrase in layout.fronted if phrase.node.kind == NodeType.MODIFIER]
    words = dict.fromkeys(t for phrase in (*adverbs, *layout.rest, *layout.fronted) for t in phrase.tokens)
    parentheticals = [
        alignment.add_punctuation(alignment.get_phrase_tokens(node))
        for node in nodes
        if _is_parenthetical(alignment, node)
    ]
    retained_tokens = [
        token for token in words if not any(token in parenthetical for parenthetical in parentheticals)
    ]
    while retained_tokens and alignment.parse.norms[retained_tokens[-1]] in _BREAKS:
        retained_tokens.pop()
    return retained_tokens


def _is_parenthetical(alignment: TokenAlignment, node: Node) -> bool:
    """Return True if `node` is delimited by punctuation and has no qualifier such as "unless"."""
    if node.kind != NodeType.OPAQUE and node.role not in (Role.PARENTHETICAL, Role.RELATIVE):
        return False
    norms, tokens = alignment.parse.norms, alignment.get_phrase_tokens(node)
    first, after = min(tokens, default=0), max(tokens, default=0) + 1
    opens_sentence = not first and norms[after : after + 1] == [","]
    is_delimited = opens_sentence or not _BREAKS.isdisjoint(norms[first - 1 : first + 1])
    return is_delimited and not has_qualifier([norms[token] for token in tokens])


def _list_subject_tokens(alignment: TokenAlignment, subject: Node) -> list[int]:
    """Return the tokens of `subject`, without a trailing "'s", a floating "all" or a preconjunct "both"."""
    parse, tokens = alignment.parse, alignment.add_punctuation(alignment.get_phrase_tokens(subject))
    others = alignment.list_later_conjuncts(alignment.get_head_token(subject) or 0)
    if len(tokens) > 1 and parse.norms[tokens[0]] == "both" and others and others[0] not in tokens:
        del tokens[0]
    if (
        tokens
        and subject.kind == NodeType.NAME
        and parse.norms[tokens[0]] == "the"
        and tokens[0] + 1 not in tokens
    ):
        tokens = tokens[1:] or tokens  # The article of "the god Hephaestus" belongs to the title.
    while len(tokens) > 1 and (parse.tags[tokens[-1]] == "POS" or parse.norms[tokens[-1]] in ("all", "both")):
        tokens.pop()
    return tokens


def _list_dependent_tokens(alignment: TokenAlignment, member: Node, verbs: VerbGroup) -> list[int]:
    """Return the tokens of `member` with its preposition, which may be that of "in which"."""
    parse, tokens = alignment.parse, alignment.get_phrase_tokens(member) - set(verbs.tokens)
    if member.role == Role.OBJECT or not verbs.tokens or not tokens:
        return alignment.add_punctuation(tokens)
    relative = next(
        (v for v in map(alignment.get_first_conjunct, verbs.tokens) if parse.deps[v] == Dependency.RELCL),
        None,
    )
    if relative is None or not tokens.isdisjoint(parse.get_subtree(relative)):
        return alignment.add_punctuation(
            tokens | alignment.get_preposition_tokens(member) - set(verbs.tokens)
        )
    stranded = [
        word
        for verb in verbs.tokens
        for word in parse.children[verb]
        if parse.deps[word] in (Dependency.PREP, Dependency.AGENT) and not alignment.has_node_in_subtree(word)
    ]
    # "The town where he lives" was most likely reached by its own preposition: "in the town".
    return [
        *(stranded[:1] or sorted(alignment.get_preposition_tokens(member))),
        *alignment.add_punctuation(tokens),
    ]


def _add_article(alignment: TokenAlignment, member: Node, tokens: list[int], verbs: VerbGroup) -> str:
    """Return the text of the predicate nominal `member`: "chemist" becomes "a chemist"."""
    parse, head = alignment.parse, alignment.get_head_token(member) or 0
    if member.kind == NodeType.NOUN and member.operator != "the" and parse.norms[tokens[0]] == "the":
        tokens = tokens[1:]  # One of "the basic structures" is a basic structure.
    elif member.form == "plural" and len(tokens) > 1 and parse.norms[tokens[0]] in _VAGUE_QUANTIFIERS:
        tokens = tokens[1:]  # The examples of "some organisms" are organisms.
    text = render_phrase(alignment, tokens)
    determined = any(
        parse.deps[token] in (Dependency.DET, Dependency.POSS, Dependency.NUMMOD)
        for token in tokens
        if token <= head
    )
    if member.kind != NodeType.NOUN or determined:
        return text
    if member.form == "plural":
        if verbs.generated[0] not in ("is", "was"):
            return text
        text = re.sub(rf"\b{re.escape(parse.norms[head])}\b", lambda _: parse.lemmas[head], text, count=1)
    return _ARTICLE.sub(_correct_article, f"a {text}", count=1)


def render_phrase(alignment: TokenAlignment, tokens: list[int]) -> str:
    """Return the text of `tokens`, without a sentence-initial capital and with a corrected article."""
    parse, text = alignment.parse, alignment.render_tokens(tokens)
    keeps_capital = parse.tags[0].startswith("NNP") or parse.norms[0] == "i" or not parse.words[0].istitle()
    if 0 in tokens and not keeps_capital:
        text = text.replace(parse.words[0], parse.norms[0], 1)
    cut = any(right != left + 1 and parse.norms[left] in ("a", "an") for left, right in pairwise(tokens))
    return _ARTICLE.sub(_correct_article, text) if cut else text


def _correct_article(match: re.Match[str]) -> str:
    return f"{match[1][0]}{choose_indefinite_article(match[2])[1:]} "


def capitalize_sentence(text: str) -> str:
    text = " ".join(text.split())
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
