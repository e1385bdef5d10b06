"""Generates candidate triples from the paths of a dependency parse.

A path runs from a verb to a phrase under it. The words along the path are the relation, and the phrase is the
object. Every plausible boundary is proposed: the ranker chooses among them, and the round-trip check rejects
those that the sentence does not entail.
"""

from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cache
from itertools import product

from entails.generation.realizer import inflect_finite_verb
from entails.generation.statements import FINITE_TAGS
from entails.syntax.labels import AUXILIARIES, Dependency
from entails.syntax.queries import find_child, find_left_edge, get_norm, has_child, is_verb
from entails.tasks.splitting.linearization import Realization, Triple, capitalize_sentence, render_phrase
from entails.tasks.splitting.token_alignment import TokenAlignment

MAX_PATH_LENGTH = 5
MAX_SENTENCE_TOKENS = 120
"""A longer sentence has no path candidates. This bounds the depth of recursion."""

_D = Dependency
_SUBJECTS = frozenset((_D.NSUBJ, _D.NSUBJPASS, _D.CSUBJ, _D.EXPL))
_COMPLEMENTS = frozenset((_D.DOBJ, _D.ATTR, _D.ACOMP, _D.OPRD, _D.DATIVE, _D.XCOMP))
_PATH_LABELS = _COMPLEMENTS | {_D.PREP, _D.AGENT, _D.POBJ, _D.PCOMP, _D.NPADVMOD, _D.ACL, _D.ADVCL, _D.CCOMP}
_DETACHED = frozenset((_D.CONJ, _D.CC, _D.PRECONJ, _D.PUNCT, _D.PARATAXIS, _D.MARK))
_DELIMITERS = frozenset((",", "(", ":", ";", "--", "—"))


class Extent(StrEnum):
    """How much of what follows the head of a phrase is kept."""

    HEAD = auto()
    GENITIVE = auto()
    RESTRICTIVE = auto()


def generate_path_realizations(alignment: TokenAlignment) -> Iterator[Realization]:
    """Yield the candidates of every verb that has a subject, without duplicates."""
    if len(alignment.parse.words) > MAX_SENTENCE_TOKENS:
        return
    generator, seen = _PathGenerator(alignment), set()
    for verb in range(len(alignment.parse.words)):
        if is_verb(alignment.parse, verb) and alignment.parse.deps[verb] not in AUXILIARIES:
            for realization in generator.generate_realizations(verb):
                if realization.triple not in seen:
                    seen.add(realization.triple)
                    yield realization


class _PathGenerator:
    def __init__(self, alignment: TokenAlignment) -> None:
        self._alignment, self._parse = alignment, alignment.parse
        self._collect_phrase = cache(self._compute_phrase)

    def generate_realizations(self, verb: int) -> Iterator[Realization]:
        first_subject = self._find_subject(verb)
        if first_subject is None:
            return
        group = self._collect_verb_group(verb)
        subjects = {
            tuple(self._collect_phrase(head, extent)): head
            for head, extent in product(self._list_conjuncts(first_subject), Extent)
        }
        for (relation, target), extent in product(self._generate_paths(verb, 0), Extent):
            object_tokens = self._collect_phrase(target, extent)
            for subject, head in subjects.items():
                if {*subject}.isdisjoint((*group, *relation, *object_tokens)):
                    yield self._realize_path(head, list(subject), group, relation, object_tokens)

    def _find_subject(self, verb: int) -> int | None:
        """Return the subject of `verb`, the one it shares with a conjunct, or the noun that it modifies."""
        parse = self._parse
        while (subject := find_child(parse, verb, _SUBJECTS)) is None and parse.deps[verb] == _D.CONJ:
            verb = parse.heads[verb]
        if subject is not None and not parse.tags[subject].startswith("W"):
            return subject
        is_participle = parse.tags[verb] in ("VBN", "VBG") and not has_child(parse, verb, AUXILIARIES)
        if parse.deps[verb] == _D.RELCL or (is_participle and parse.deps[verb] == _D.ACL):
            noun = parse.heads[verb]
            is_ambiguous = is_participle and self._is_delimited(verb) and parse.deps[noun] not in _SUBJECTS
            is_subject = (subject is not None or is_participle) and parse.deps[noun] != _D.APPOS
            return noun if is_subject and not is_ambiguous else None
        is_adverbial = is_participle and parse.deps[verb] == _D.ADVCL
        return find_child(parse, parse.heads[verb], _SUBJECTS) if is_adverbial else None

    def _collect_verb_group(self, verb: int) -> list[int]:
        """Return `verb` with its auxiliaries, negation, particle and preceding adverbs."""
        parse, tokens = self._parse, {verb}
        for child in parse.children[verb]:
            label = parse.deps[child]
            is_medial = child < verb and self._find_subject_boundary(verb) < child
            if label in (*AUXILIARIES, _D.NEG, _D.PRT) or (label == _D.ADVMOD and is_medial):
                tokens.update(parse.get_subtree(child))
        is_tensed = any(parse.tags[token] in FINITE_TAGS for token in tokens)
        if parse.deps[verb] == _D.CONJ and not is_tensed and not has_child(parse, verb, AUXILIARIES):
            first = self._alignment.get_first_conjunct(verb)
            tokens.update(c for c in parse.children[first] if parse.deps[c] in (*AUXILIARIES, _D.NEG))
        return sorted(tokens)

    def _find_subject_boundary(self, verb: int) -> int:
        subject = find_child(self._parse, verb, _SUBJECTS)
        return -1 if subject is None else subject

    def _list_conjuncts(self, token: int) -> list[int]:
        return [token, *self._alignment.list_later_conjuncts(token)]

    def _generate_paths(self, head: int, length: int) -> Iterator[tuple[list[int], int]]:
        """Yield each phrase under `head`, after the words that lead from `head` to it."""
        parse = self._parse
        children = [child for child in parse.children[head] if self._is_on_path(head, child)]
        children.sort(key=lambda child: child < head)  # A fronted phrase goes last.
        for index, child in enumerate(children if length < MAX_PATH_LENGTH else ()):
            contexts = self._list_contexts(children[:index])
            for conjunct in self._list_conjuncts(child):
                for relation, target in self._generate_own_paths(conjunct, length):
                    yield from (([*context, *relation], target) for context in contexts)

    def _generate_own_paths(self, token: int, length: int) -> Iterator[tuple[list[int], int]]:
        parse = self._parse
        is_clause = has_child(parse, token, _SUBJECTS) and parse.deps[token] == _D.CCOMP
        if is_clause or not (is_verb(parse, token) or parse.tags[token] in ("IN", "TO")):
            yield [], token
        if not is_clause or parse.tags[token] == "VB":
            own = self._collect_phrase(token, Extent.HEAD)
            for relation, target in self._generate_paths(token, length + 1):
                yield [*own, *relation], target

    def _is_on_path(self, head: int, child: int) -> bool:
        parse = self._parse
        label = parse.deps[child]
        if label == _D.ADVCL:  # Only an infinitive of purpose continues the relation.
            is_infinitive = parse.tags[child] == "VB" and not has_child(parse, child, _SUBJECTS)
            return child > head and is_infinitive and not self._is_delimited(child)
        if child < head:
            return is_verb(parse, head) and label in (_D.PREP, _D.NPADVMOD, _D.CCOMP)
        return label in _PATH_LABELS and (
            (is_verb(parse, head) and label in (_D.PREP, _D.CCOMP)) or not self._is_delimited(child)
        )

    def _list_contexts(self, siblings: list[int]) -> list[tuple[int, ...]]:
        """Return the ways to keep the preceding `siblings`: the complements, the first, or all."""
        complements = [sibling for sibling in siblings if self._parse.deps[sibling] in _COMPLEMENTS]
        contexts: set[tuple[int, ...]] = set()
        for retained, extent in product(
            (complements, siblings[:1], siblings), (Extent.GENITIVE, Extent.RESTRICTIVE)
        ):
            if retained and retained[0] in complements:
                heads = [[conjunct, *retained[1:]] for conjunct in self._list_conjuncts(retained[0])]
            else:
                heads = [retained]
            contexts.update(
                tuple(t for head in row for t in self._collect_phrase(head, extent)) for row in heads
            )
        return sorted(contexts)

    def _compute_phrase(self, head: int, extent: Extent) -> list[int]:
        """Return the tokens of the phrase of `head`, without its conjuncts and nonrestrictive modifiers."""
        parse, tokens = self._parse, {head}
        is_nominal = not is_verb(parse, head) and parse.tags[head] not in ("IN", "TO")
        if parse.deps[head] == _D.CCOMP and parse.tags[head] != "VB":
            extent = Extent.RESTRICTIVE
        for child in parse.children[head]:
            label = parse.deps[child]
            if label in _DETACHED or (child > head and self._is_delimited(child)):
                continue
            if child < head or label not in (*_PATH_LABELS, _D.RELCL, _D.ADVMOD):
                tokens.update(parse.get_subtree(child))
            elif extent is Extent.RESTRICTIVE or (
                extent is Extent.GENITIVE and (parse.norms[child] == "of" or not is_nominal)
            ):
                for conjunct in self._list_conjuncts(child):
                    tokens.update(self._collect_phrase(conjunct, extent))
                    tokens.update(c for c in parse.children[conjunct] if parse.deps[c] in (_D.CC, _D.MARK))
        if is_nominal and parse.deps[head] == _D.CONJ and not has_child(parse, head, (_D.DET, _D.POSS)):
            shared = find_child(parse, self._alignment.get_first_conjunct(head), (_D.DET, _D.POSS))
            tokens.update(
                parse.get_subtree(shared) if shared is not None and parse.tags[head] != "NNP" else ()
            )
        return self._alignment.add_punctuation(tokens) or [head]

    def _is_delimited(self, token: int) -> bool:
        first = find_left_edge(self._parse, token)
        return not _DELIMITERS.isdisjoint((get_norm(self._parse, first - 1), self._parse.norms[first]))

    def _realize_path(
        self, head: int, subject: list[int], group: list[int], relation: list[int], object_tokens: list[int]
    ) -> Realization:
        alignment = self._alignment
        parts = subject, [*group, *relation], object_tokens
        rest = render_phrase(alignment, [*relation, *object_tokens])
        text = f"{render_phrase(alignment, subject)} {self._render_verb_group(head, group)} {rest}"
        texts = (
            alignment.render_tokens(subject),
            alignment.render_tokens(parts[1]),
            alignment.render_tokens(parts[2]),
        )
        tokens = sorted({*subject, *parts[1], *object_tokens})
        return Realization(capitalize_sentence(text), Triple(texts, tuple(map(tuple, parts))), tokens)

    def _render_verb_group(self, subject: int, group: list[int]) -> str:
        """Return the text of `group`, made finite and put in agreement with the noun `subject`."""
        parse = self._parse
        words = [parse.norms[token] for token in group]
        index = next(index for index, token in enumerate(group) if is_verb(parse, token))
        tag, lemma = parse.tags[group[index]], parse.lemmas[group[index]]
        is_plural = parse.tags[subject] in ("NNS", "NNPS") or parse.norms[subject] in ("we", "you", "they")
        is_past = any(parse.tags[token] == "VBD" for token in (parse.root, *parse.children[parse.root]))
        is_distributed = parse.deps[subject] == _D.CONJ or has_child(parse, subject, (_D.CONJ,))
        if tag == "VBN":
            words.insert(
                0, inflect_finite_verb("be", parse.norms[subject], is_past=is_past, is_plural=is_plural)
            )
        elif tag == "VBG" or (is_distributed and tag in ("VBP", "VBD")):
            is_past = is_past if tag == "VBG" else tag == "VBD"
            words[index] = inflect_finite_verb(
                lemma, parse.norms[subject], is_past=is_past, is_plural=is_plural
            )
        return " ".join(words)
