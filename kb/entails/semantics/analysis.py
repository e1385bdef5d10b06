"""The logical form and the facts of one parsed sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from msgspec.structs import replace

from entails.lexicon.wordnet import wordnet
from entails.logic.algebra import list_clauses, make_junction
from entails.logic.fact import Fact, Node, NodeType, list_nodes
from entails.semantics.composition.composer import Composer
from entails.semantics.composition.condition_guard import enforce_conditions
from entails.semantics.composition.exceptions import apply_exceptions
from entails.semantics.composition.state import CompositionState
from entails.semantics.extraction.clauses import extract_facts
from entails.semantics.paraphrase_templates import compute_premise_digests
from entails.semantics.word_classes import GRAMMAR
from entails.syntax.labels import SUBJECTS, Dependency
from entails.syntax.parse import Parse, Referent
from entails.syntax.prose import get_non_prose_reason

MAX_DEPTH = 40
"""A parse that nests deeper is kept as words alone."""

_MAX_PREAMBLE_LENGTH = 6
_AFTER_IMPERATIVE = frozenset(["DT", "PRP", "PRP$", "RP", "RB", "IN", "TO", "."])
_IGNORED_PUNCTUATION = frozenset([".", "!", "?", ";", '"'])


@dataclass(frozen=True, slots=True)
class SentenceAnalysis:
    parse: Parse
    tree: Node
    """All that the sentence says."""
    facts: tuple[Fact, ...]
    skipped: str
    """Why the sentence asserts nothing, if it does not."""
    text_hash: str
    predicate: Node | None = None
    """The verb phrase that the next sentence may leave to be understood."""
    source_text: str | None = None
    """The text as given, if the parse is of a rendering of it."""
    is_directive: bool = False
    """The text is an imperative, which was read as "You must …"."""
    is_prose: bool = True
    """The statement is asserted English text, which a classifier may read even if it has no facts."""

    @property
    def text(self) -> str:
        """The claim or sentence as given."""
        return self.parse.text if self.source_text is None else self.source_text

    @property
    def statement(self) -> str:
        """The text as a declarative sentence: a question, an imperative or a table cell is rewritten."""
        return self.parse.text


def find_main_verb(parsed: Parse) -> int:
    """The root, or the verb that follows a preamble such as "Note that"."""
    opening = parsed.norms[:_MAX_PREAMBLE_LENGTH]
    that = opening.index("that") if "that" in opening else 0
    if not that or " ".join(opening[: that + 1]) not in GRAMMAR["preamble"]:
        return parsed.root
    verb = parsed.heads[that]
    rest = {token for token in range(that, len(parsed.norms)) if parsed.deps[token] != Dependency.PUNCT}
    return verb if verb > that and rest <= set(parsed.get_subtree(verb)) else parsed.root


def analyze_parse(
    parsed: Parse,
    referents: Mapping[int, Referent],
    predicate: Node | None = None,
    exceptions: Sequence[Node] = (),
) -> SentenceAnalysis:
    text_hash = hash_words(parsed)
    unread = Node(NodeType.OPAQUE, text_hash, text=parsed.text, start=0)
    if not parsed.words or _compute_depth(parsed) > MAX_DEPTH:
        return SentenceAnalysis(parsed, unread, (Fact(unread, text_hash=text_hash),), "", text_hash)
    state = Composer(parsed, referents)
    state.last_predicate = predicate
    main = enforce_conditions(state, state.compose_statement(find_main_verb(parsed)))
    if main.kind == NodeType.OPAQUE or not all(map(_has_subject, list_clauses(main))):
        main, state.side_assertions, state.last_predicate = unread, [], None
    elif exceptions:
        main = apply_exceptions(main, exceptions)
    side_facts = state.side_assertions
    facts = [_add_antecedents(fact, state) for fact in extract_facts([Fact(main), *side_facts])]
    if parsed.is_doubtful:
        facts = [replace(fact, default=True) for fact in facts]
    if state.has_ellipsis and predicate is not None:
        facts = [replace(fact, antecedents=tuple(sorted({1, *fact.antecedents}))) for fact in facts]
    facts[0] = replace(
        facts[0], text_hash=text_hash, template_hashes=() if exceptions else compute_premise_digests(parsed)
    )
    tree = make_junction(NodeType.AND, [main, *[fact.tree for fact in side_facts]])
    return SentenceAnalysis(parsed, tree, tuple(facts), "", text_hash, state.last_predicate)


def hash_words(parsed: Parse) -> str:
    words = " ".join(norm for norm in parsed.norms if norm not in _IGNORED_PUNCTUATION)
    return blake2b(words.encode(errors="replace"), digest_size=8).hexdigest()


def _compute_depth(parsed: Parse) -> int:
    if len(parsed.words) <= MAX_DEPTH:
        return len(parsed.words)
    # The members of a list are chained by `conj` arcs, and are composed without recursion.
    depths = {parsed.root: 1}
    for token in (pending := [parsed.root]):
        for child in parsed.children[token]:
            depths[child] = depths[token] + (parsed.deps[child] != Dependency.CONJ)
            pending.append(child)
    return max(depths.values())


def _has_subject(tree: Node) -> bool:
    """Whether a clause has a subject."""
    if tree.kind == NodeType.SUBORDINATION:
        return len(tree.children) == 2 and all(map(_has_subject, list_clauses(tree.children[1])))
    return not tree.children or tree.children[0].kind != NodeType.GAP


def _add_antecedents(fact: Fact, state: CompositionState) -> Fact:
    if not state.resolved:
        return fact
    starts = dict.fromkeys(node.start for node in list_nodes(fact.tree))
    found = [state.resolved[start] for start in starts if start in state.resolved]
    return replace(
        fact,
        antecedents=tuple(sorted({referent.distance for referent, _ in found if referent.distance})),
        resolutions=tuple((node.determiner, node.text) for _, node in found),
    )


def read_parse(
    parsed: Parse, referents: Mapping[int, Referent], predicate: Node | None = None
) -> SentenceAnalysis:
    if reason := get_skip_reason(parsed):
        return build_skipped_analysis(parsed, reason)
    return analyze_parse(parsed, referents, predicate)


def build_skipped_analysis(parsed: Parse, reason: str) -> SentenceAnalysis:
    tree = Node(NodeType.OPAQUE, "", text=parsed.text)
    return SentenceAnalysis(parsed, tree, (), reason, "", is_prose=reason == "heading")


def get_skip_reason(parsed: Parse) -> str:
    if not parsed.words:
        return "no words"
    if "?" in parsed.norms[-2:]:
        return "a question"
    reason = get_non_prose_reason(parsed)
    if reason and not (reason == "heading" and _may_hide_a_verb(parsed)):
        return reason
    return "an order" if _is_imperative(parsed) else ""


def _may_hide_a_verb(parsed: Parse) -> bool:
    """A sentence whose verb the parser missed is no heading, and must still prove its own wording."""
    if parsed.text.lstrip()[0] in "#=":
        return False
    for token in range(1, len(parsed.words) - 1):
        is_numbered = token > 1 and parsed.tags[token - 1] == "CD"  # "Pump 7 leaks."
        word, before = parsed.words[token], parsed.tags[token - 1 - is_numbered]
        lemma = wordnet().lemma(word, "v")
        agrees = before == "NNS" or (before in ("NN", "NNP") and lemma != word)
        if agrees and word.islower() and not word.endswith("ing") and wordnet().synsets(lemma, "v"):
            return True
    return False


def _is_imperative(parsed: Parse) -> bool:
    root = parsed.root
    deps = [parsed.deps[token] for token in parsed.children[root]]
    if parsed.tags[root] != "VB" or any(dep in SUBJECTS for dep in deps) or find_main_verb(parsed) != root:
        return False
    # A statement's first noun may be mistaken for a verb, so the next word must bear an order out.
    return root > 0 or not _AFTER_IMPERATIVE.isdisjoint(parsed.tags[1:2])
