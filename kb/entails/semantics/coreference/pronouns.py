"""A pronoun's antecedent, after CogNIAC (Baldwin, 1997).

It is resolved only where one candidate is left, or where the document's topic goes on being the subject.
"""

from entails.semantics.coreference.document import MAX_SENTENCE_TOKENS, RECENCY_WINDOW, DiscourseState
from entails.semantics.coreference.mentions import (
    CLASSES,
    PERSON,
    PRONOUNS,
    SUBJECTS,
    Mention,
    MentionForm,
    select_unique,
)
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse
from entails.syntax.queries import find_child, has_child, is_verb

_DEFINITES = (MentionForm.NAME, MentionForm.DEFINITE)
_INDIVIDUALS = (*_DEFINITES, MentionForm.INDEFINITE)
_CLAUSES = (Dependency.CCOMP, Dependency.XCOMP, Dependency.ADVCL, Dependency.CSUBJ)


class PronounResolver:
    def __init__(self, document: DiscourseState, sentence_index: int, token: int) -> None:
        self.document, self.sentence_index, self.token = document, sentence_index, token
        self.parse = document.parses[sentence_index]
        self.word, self.dep = self.parse.norms[token], self.parse.deps[token]
        self.agreement_class = PRONOUNS[self.word]
        self.personal = self.agreement_class in PERSON
        self.subject = _find_governing_subject(self.parse, token)

    def find_antecedent(self) -> Mention | None:
        if self.agreement_class == "thing" and _is_pleonastic(self.parse, self.token):
            return None
        local_candidates = self._get_candidates(back=0)
        if self.word.endswith(("self", "selves")):
            candidate = None if self.subject is None else local_candidates.get(self.subject)
            return candidate if candidate and candidate.form is not MentionForm.GENERIC else None
        if self.subject is not None:
            if self.subject not in local_candidates and self._may_refer_to_subject(
                self.subject, local_candidates
            ):
                return None
            if self.subject in local_candidates and self._is_object():
                return self._resolve_disjoint_from_subject(local_candidates[self.subject], local_candidates)
        return (
            self._resolve_within_sentence(local_candidates)
            if local_candidates
            else self._resolve_cataphora() or self._resolve_in_previous_sentence()
        )

    def _get_candidates(self, back: int) -> dict[int, Mention]:
        """Return the mentions that agree with the pronoun, in the sentence at the given
        distance before it.
        """
        phrases = self.document.get_mentions(
            self.sentence_index - back, MAX_SENTENCE_TOKENS if back else self.token
        )
        return {
            token_index: candidate
            for token_index, candidate in phrases.items()
            if self.agreement_class in candidate.agreement_classes
        }

    def _is_object(self) -> bool:
        return self.dep in (Dependency.DOBJ, Dependency.DATIVE, Dependency.POBJ) or self.word in (
            "him",
            "them",
        )

    def _may_refer_to_subject(self, subject: int, local_candidates: dict[int, Mention]) -> bool:
        """Return True if a subject that does not agree with the pronoun still makes it ambiguous."""
        if (
            self.agreement_class == "plural"
            and self.document.get_mention(self.sentence_index, subject).agreement_classes & PERSON
        ):
            return True  # One person may be "they".
        # "A friend of Tom saw him" is unclear, though "Tom's dog saw him" is of Tom.
        inside = (
            token_index
            for token_index in self.parse.get_subtree(subject)
            if token_index in local_candidates and self.parse.deps[token_index] != Dependency.POSS
        )
        return self._is_object() and next(inside, None) is not None

    def _resolve_disjoint_from_subject(
        self, subject: Mention, local_candidates: dict[int, Mention]
    ) -> Mention | None:
        """The "him" of "Tom saw him" is not Tom. That of "Tom took it with him" may be."""
        if self.dep == Dependency.POBJ:
            return None
        competitors = [*local_candidates.values(), *self._get_candidates(back=1).values()]
        return select_unique(
            [candidate for candidate in competitors if candidate.key != subject.key], *_DEFINITES
        )

    def _resolve_within_sentence(self, local_candidates: dict[int, Mention]) -> Mention | None:
        """The antecedent in the pronoun's own sentence."""
        parse, head = self.parse, self.parse.heads[self.token]
        # Anywhere but in a clause of equal rank, "they" is each of the kind and not the kind.
        equal = (
            self.dep in SUBJECTS and parse.deps[head] == Dependency.CONJ and parse.heads[head] == parse.root
        )
        forms = (*_DEFINITES, MentionForm.GENERIC) if equal else _DEFINITES
        competitors = self._filter_salient(parse, local_candidates)
        first_verb = find_child(parse, parse.root, (Dependency.CCOMP,)) if self.dep in SUBJECTS else None
        if (
            first_verb is not None
            and first_verb < head == parse.root
            and has_child(parse, head, (Dependency.CONJ,))
        ):
            # In a list of clauses, "A does x, it does y, and …", the subject continues.
            first_subject = find_child(parse, first_verb, SUBJECTS)
            return select_unique(
                [m for token, m in local_candidates.items() if token == first_subject], *_DEFINITES
            )
        if self.subject is None or self.subject not in local_candidates:
            return (
                select_unique([*competitors, *self._get_candidates(back=1).values()], *forms)
                if self.personal
                else None
            )
        if self.dep == Dependency.POSS:
            own_object = (
                parse.deps[head] == Dependency.DOBJ and parse.heads[head] == parse.heads[self.subject]
            )
            competitors = (
                []
                if own_object
                else [
                    candidate
                    for token_index, candidate in local_candidates.items()
                    if token_index > self.subject
                ]
            )
        elif not equal:
            competitors += self._get_candidates(back=1).values()
        return select_unique([local_candidates[self.subject], *competitors], *forms)

    def _filter_salient(self, parse: Parse, candidates: dict[int, Mention]) -> list[Mention]:
        return [
            candidate
            for token_index, candidate in candidates.items()
            if self.personal or not _is_non_salient(parse, token_index)
        ]

    def _resolve_cataphora(self) -> Mention | None:
        """The Ann of "In her last year, Ann wrote a book", where nobody else has just been named."""
        subject = find_child(self.parse, self.parse.root, SUBJECTS)
        if not self.personal or subject is None or self.token >= self.parse.get_subtree(subject)[0]:
            return None
        if self._get_candidates(back=1):
            return None
        candidate = self.document.get_mention(self.sentence_index, subject)
        return (
            candidate
            if candidate.form is MentionForm.NAME and candidate.agreement_classes == {self.agreement_class}
            else None
        )

    def _resolve_in_previous_sentence(self) -> Mention | None:
        """The antecedent in the sentence before."""
        earlier = self._get_candidates(back=1)
        if self.dep in (Dependency.DOBJ, Dependency.DATIVE) and self.subject is not None:
            own = self.document.get_mention(self.sentence_index, self.subject).key
            earlier = {
                token_index: candidate for token_index, candidate in earlier.items() if candidate.key != own
            }
        if not earlier:
            return self._resolve_distant()
        before = self.document.parses[self.sentence_index - 1]
        subject = find_child(before, before.root, SUBJECTS)
        if subject is not None and subject not in earlier and self._is_main_subject():
            subject = find_child(before, subject, (Dependency.POSS,))  # "Her father was a miner. She ..."
        if subject is None or subject not in earlier:
            clear = self.personal or all(
                before.deps[token_index] == Dependency.DOBJ for token_index in earlier
            )
            return select_unique(list(earlier.values()), *_INDIVIDUALS) if clear else None
        topic, competitors = earlier[subject], self._filter_salient(before, earlier)
        if self._is_main_subject() and (self.document.is_title(topic) or before.norms[subject] in PRONOUNS):
            # The topic goes on as the subject, unless the sentence brought in a new thing as its object.
            strong = SUBJECTS if self.personal else (*SUBJECTS, "dobj")
            competitors = [
                candidate for token_index, candidate in earlier.items() if before.deps[token_index] in strong
            ]
        if self._is_main_subject() and self._is_established(topic, subject):
            # A noun with no determiner ("contains zinc") is less salient than an established topic.
            competitors = [
                m
                for m in competitors
                if m.form is not MentionForm.OTHER
                or has_child(m.parse, m.head, (Dependency.DET, Dependency.POSS, Dependency.NUMMOD))
            ]
        return select_unique([topic, *competitors], *_INDIVIDUALS, MentionForm.GENERIC)

    def _is_established(self, topic: Mention, token: int) -> bool:
        """Return True if the previous subject, at `token`, is "this …" or itself refers back."""
        is_demonstrative = (
            find_child(topic.parse, topic.head, (Dependency.DET,)) is not None
            and "this" in topic.parse.norms[: topic.head]
        )
        return not self.personal and (
            is_demonstrative or token in self.document.resolved[self.sentence_index - 1]
        )

    def _resolve_distant(self) -> Mention | None:
        """Return a person named within the recency window, or the title's referent."""
        recent = [
            candidate
            for back in range(2, RECENCY_WINDOW + 1)
            for candidate in self._get_candidates(back).values()
        ]
        if self.personal and recent:
            return select_unique(recent, MentionForm.NAME)
        title = self.document.title
        if title is None or self.agreement_class not in title.agreement_classes:
            return None
        opens_document = not self.sentence_index
        if self.personal:
            return (
                title
                if title.form is MentionForm.NAME and (opens_document or len(title.agreement_classes) == 1)
                else None
            )
        return title if opens_document and self._is_main_subject() else None

    def _is_main_subject(self) -> bool:
        """Return True if the pronoun is the main clause's subject or the subject's possessor."""
        phrase = self.parse.heads[self.token] if self.dep == Dependency.POSS else self.token
        return self.parse.deps[phrase] in SUBJECTS and self.parse.heads[phrase] == self.parse.root


def _is_pleonastic(parse: Parse, it: int) -> bool:
    """Whether "it" stands for nothing: "It is raining", "It is hard to say", "It was Ann who left"."""
    verb = parse.heads[it]
    if parse.deps[it] not in SUBJECTS:
        return parse.deps[it] == Dependency.DOBJ and has_child(
            parse, verb, (Dependency.CCOMP, Dependency.OPRD)
        )
    predicate = find_child(parse, verb, (Dependency.ACOMP, Dependency.ATTR))
    predicate_lemmas = [parse.lemmas[word] for word in (verb, predicate) if word is not None]
    if not is_verb(parse, verb) or not CLASSES["weather"].isdisjoint(predicate_lemmas):
        return True
    if parse.deps[it] == Dependency.NSUBJPASS:
        return has_child(parse, verb, (Dependency.CCOMP,))
    if parse.lemmas[verb] not in CLASSES["puts off its subject"]:
        return False
    if predicate is None:
        return has_child(parse, verb, _CLAUSES)
    cleft = {"a", "an"}.isdisjoint(parse.norms[verb:predicate]) and has_child(
        parse, predicate, (Dependency.RELCL,)
    )
    return cleft or has_child(parse, verb, _CLAUSES) or has_child(parse, predicate, _CLAUSES)


def _find_governing_subject(parse: Parse, token: int) -> int | None:
    """The nearest subject above and before a token."""
    word = token
    while word != parse.root:
        below, word = word, parse.heads[word]
        subject = find_child(parse, word, SUBJECTS)
        if subject is not None and subject != below and subject < token:
            return subject
    return None


def _is_non_salient(parse: Parse, head: int) -> bool:
    """Whether a phrase only gives a date, or is part of what the subject is said to be."""
    if parse.lemmas[head] in CLASSES["period"]:
        return True
    word = head
    while word != parse.root:
        word = parse.heads[word]
        if parse.deps[word] in (Dependency.ATTR, Dependency.APPOS):
            return True
    return False
