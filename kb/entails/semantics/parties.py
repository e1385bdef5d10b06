"""The parties of a document: the organization that says "we", and the readers whom it calls "you"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from entails.lexicon.names import get_gender
from entails.logic.algebra import map_clauses
from entails.logic.fact import Fact, Node, NodeType, get_widest_scope_argument, list_nodes
from entails.semantics.composition.conditionals import link_clauses
from entails.semantics.composition.names import is_place
from entails.semantics.rendering.surface_cues import CUES, count_uses, is_person_noun, is_plural, split_words
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse

_MIN_MENTION_COUNT = 2
"""How often the text must name an organization that neither the title nor a definition gives."""
_NAME = r"(?P<name>[A-Z][\w&'-]*(?: (?:& )?[A-Z][\w&'-]*){0,4})"
_SUFFIX = r"(?:,? (?:Inc|Ltd|LLC|GmbH|Co|Corp|plc)\.?)?"
_MEANS = r"""[^.]{0,60}?(?:means?|refers? to) (?:only )?"""
_WE_DEFINITIONS = (
    re.compile(rf"^We(?: are|['’]re) {_NAME}(?:[.,]|$)"),
    re.compile(rf"""["“](?i:we|us|(?:the )?company),?["”]{_MEANS}{_NAME}"""),
    re.compile(rf"""{_NAME}{_SUFFIX} \([^()]{{0,60}}?["“](?i:we|us|(?:the )?company),?["”]"""),
    re.compile(rf"^(?:Here at|At) {_NAME}{_SUFFIX}, we\b"),
)
_YOU_DEFINITION = re.compile(
    rf"""["“](?i:you),?["”]{_MEANS}(?:an?|the|any|each|every|all) """
    r"""(?P<noun>[a-z-]+(?: [a-z-]+)??)(?: of [^.,]+)?[.,;]?$"""
)
_QUOTED_TERM = re.compile(r"""["“](?i:the )?(\w+),?["”]""")
_ALIASES = {"we": "company", "you": "i"}
"""The word by which a claim refers to each party."""
_THEY = Node(NodeType.NAME, "they", text="they", pos="p", form="plural", operator="name")
_YOU = replace(_THEY, lemma="you", text="you")


class Party(NamedTuple):
    phrase: str
    """A noun phrase that the pronoun stands for."""
    sentence_index: int | None = None
    """The sentence that says so, or None if the title or the whole text implies it."""


def is_document_title(title: str) -> bool:
    """Return True if `title` names a kind of document ("Acme Staff Policy") and not its topic."""
    return not CUES["document noun"].isdisjoint(split_words(title))


def find_organization(parses: Sequence[Parse], title: str) -> Party | None:
    """Return the organization that a document defines as "we", or names in its title, or names most."""
    for index, parse in enumerate(parses):
        if "we" in parse.norms or '"' in parse.norms:
            for pattern in _WE_DEFINITIONS:
                if (match := pattern.search(parse.text)) and not is_place(match["name"].lower()):
                    return Party(match["name"], index)
    words = [word.removesuffix("'s").removesuffix("’s") for word in title.split()]
    is_branded = (
        len(words) > 2 and _may_be_organization(words[0]) and any("we" in parse.norms for parse in parses)
    )
    if not (is_document_title(title) or is_branded):
        return None
    counts = Counter(name for parse in parses for name in _list_bare_names(parse))
    prefixes = [" ".join(words[:end]) for end in range(len(words) - 1, 0, -1)]
    if (name := max(prefixes, key=counts.__getitem__, default="")) in counts:
        return Party(name)
    if not is_document_title(title):
        return None
    if name := _parse_title_name(words):
        return Party(name)
    frequent = [(name, count) for name, count in counts.most_common() if _may_be_organization(name)][:2]
    rival_count = frequent[1][1] if len(frequent) > 1 else 0
    return (
        Party(frequent[0][0])
        if frequent and frequent[0][1] >= max(_MIN_MENTION_COUNT, 2 * rival_count)
        else None
    )


def _list_bare_names(parse: Parse) -> Iterator[str]:
    for head, tag in enumerate(parse.tags):
        if tag.startswith("NNP") and parse.deps[head] in (
            Dependency.NSUBJ,
            Dependency.POSS,
            Dependency.POBJ,
            Dependency.DOBJ,
        ):
            first = head
            while first and parse.deps[first - 1] == Dependency.COMPOUND:
                first -= 1
            if all(
                parse.deps[child] not in (Dependency.DET, Dependency.POSS) for child in parse.children[head]
            ):
                yield " ".join(parse.words[first : head + 1])


def _parse_title_name(words: list[str]) -> str:
    """Return "Harbour Books" for "Harbour Books Staff Policy", and "" for "Remote Work Policy"."""
    if words[0] == "The":
        words = words[1:]
    end = next((n for n, word in enumerate(words) if word.lower() in CUES["title boundary"]), 0)
    is_coined = [
        not word.isupper() and not any(count_uses(word.lower(), pos) for pos in "nva") for word in words
    ]
    if not end:
        end = int(is_coined[0])
    elif end == 1 and not is_coined[0] and count_uses(words[0].lower(), "a"):  # "New Employee Guide"
        return ""
    name = words[:end]
    return (
        " ".join(name)
        if all(word[:1].isupper() or word == "&" for word in name) and "-" not in "".join(name)
        else ""
    )


def _may_be_organization(name: str) -> bool:
    words = name.lower().split()
    is_coined = not all(count_uses(word, "n") or count_uses(word, "a") for word in words)
    return is_coined and not (name.isupper() or is_place(name.lower()) or get_gender(words[0]))


def find_addressee(parses: Sequence[Parse], title: str) -> Party | None:
    """Return the people whom a document defines as "you", or whom its title addresses."""
    for index, parse in enumerate(parses):
        if '"' not in parse.norms or "you" not in parse.norms:
            continue
        if (match := _YOU_DEFINITION.search(parse.text)) and is_person_noun(match["noun"].split()[-1]):
            return Party(_convert_to_plural(match["noun"]), index)
        terms = [
            term.lower() for term in _QUOTED_TERM.findall(re.split(r" (?:means?|refers?) ", parse.text)[0])
        ]
        if "you" in terms and (
            noun := next(filter(is_person_noun, terms), None)
        ):  # '"User" and "you" mean …'
            return Party(_convert_to_plural(noun), index)
    words = split_words(title)
    if not is_document_title(title):
        return None
    if noun := next((word for word in words if word.removesuffix("s") in CUES["audience"]), None):
        return Party("employees" if noun == "staff" else _convert_to_plural(noun))
    return Party("users") if "terms" in words or "use" in words or "privacy" in words else None


def _convert_to_plural(noun: str) -> str:
    return noun if is_plural(noun.rpartition(" ")[2]) else f"{noun}s"


def add_party_aliases(fact: Fact) -> Fact:
    """Let a claim's "I" match the "you" of `fact`, and its "the company" match "we"."""

    def add_alias(node: Node) -> Node:
        if _is_pronoun(node, *_ALIASES):
            return replace(node, alias=_ALIASES[node.lemma])
        return replace(node, children=tuple(map(add_alias, node.children))) if node.children else node

    return replace(fact, tree=add_alias(fact.tree))


def substitute_organization(fact: Fact, name: Node) -> Fact | None:
    """Return `fact` with `name` for each "we", or None if it has none."""

    def substitute_name(node: Node) -> Node:
        if _is_pronoun(node, "we"):
            return replace(
                name,
                role=node.role,
                start=node.start,
                alias="we",
                children=node.children,
                operator=node.operator,
                dual=node.dual,
            )
        return replace(node, children=tuple(map(substitute_name, node.children)))

    if not any(_is_pronoun(node, "we") for node in list_nodes(fact.tree)):
        return None
    return _build_variant(fact, substitute_name(fact.tree), "we", name)


def substitute_addressee(fact: Fact, group: Node, *, include_reader_nouns: bool = False) -> Fact | None:
    """Return `fact` with `group` for the subject "you", and "they" for each other "you". None if it has none.

    With `include_reader_nouns`, an unmodified generic subject such as "employees" is replaced too.
    """
    replaced: list[Node] = []

    def substitute_they(node: Node) -> Node:
        if _is_pronoun(node, "you"):
            return replace(_THEY, role=node.role, start=node.start)
        return replace(node, children=tuple(map(substitute_they, node.children)))

    def substitute_subject(clause: Node) -> Node:
        if clause.kind == NodeType.SUBORDINATION and clause.lemma == "if" and not clause.negated:
            condition, main = clause.children
            return link_clauses(
                "if", substitute_they(condition), map_clauses(main, substitute_subject), bool(clause.form)
            )
        subject = get_widest_scope_argument(clause)
        if subject is None or subject.children:
            return clause
        is_reader = subject.operator == "generic" and subject.lemma in CUES["reader noun"]
        if not (_is_pronoun(subject, "you") or (include_reader_nouns and is_reader)):
            return clause
        replaced.append(subject)
        generic = replace(group, role=subject.role, start=subject.start, operator="generic")
        rest = [child for child in clause.children[1:] if (child.role, child.lemma) != ("for", group.lemma)]
        return replace(clause, children=(generic, *map(substitute_they, rest)))

    tree = map_clauses(fact.tree, substitute_subject)
    if not replaced:
        return None
    # No alias: a claim about "you" must not match a group, which a condition may have narrowed.
    return replace(
        _build_variant(fact, tree, replaced[0].text.lower(), group), origin=fact.origin or "addressee"
    )


def substitute_you(fact: Fact, group: Node) -> Fact | None:
    """Return `fact` with "you" for a subject that is the whole `group` of readers, or None if it has none."""
    nouns = CUES["workforce"] if group.lemma in CUES["workforce"] else {group.lemma}

    def substitute_pronouns(node: Node) -> Node:
        if _is_pronoun(node, "they") or node.alias == "they":
            return replace(_YOU, role=node.role, start=node.start)
        return replace(node, children=tuple(map(substitute_pronouns, node.children)))

    subject = get_widest_scope_argument(fact.tree)
    if subject is None or subject.lemma not in nouns or subject.children or group.children:
        return None
    if subject.operator != "generic" and not (subject.operator == "some" and subject.dual):
        return None
    you = replace(_YOU, role=subject.role, start=subject.start)
    tree = replace(fact.tree, children=(you, *map(substitute_pronouns, fact.tree.children[1:])))
    return replace(_build_variant(fact, tree, subject.text.lower(), _YOU), origin=fact.origin or "addressee")


def _is_pronoun(node: Node, *lemmas: str) -> bool:
    return node.pos == "p" and node.kind == NodeType.NAME and node.lemma in lemmas


def _build_variant(fact: Fact, tree: Node, word: str, referent: Node) -> Fact:
    resolutions = (*fact.resolutions, (word, referent.text))
    return replace(fact, tree=tree, default=True, resolutions=resolutions, text_hash="", template_hashes=())
