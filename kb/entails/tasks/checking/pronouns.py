"""Finds the noun phrase that replaces a pronoun, so that a claim can be read without its neighbours."""

from collections.abc import Sequence

from entails.semantics.coreference import resolve_referents
from entails.semantics.coreference.mentions import PERSON, PRONOUNS, MentionForm, build_mention
from entails.syntax.parse import Parse, Referent
from entails.syntax.queries import find_child
from entails.tasks.checking.clauses import SUBJECT_LABELS

MAX_PHRASE_TOKENS = 14
TOPIC_WINDOW = 2
"""The number of earlier sentences in which an unresolved "he" or "she" looks for a subject."""
_EXTRAPOSING_VERBS = frozenset(["be", "seem", "appear", "take", "help", "depend", "turn"])


def find_referents(parses: Sequence[Parse]) -> list[dict[int, Referent]]:
    """Return the referents in each of `parses`, by token index.

    Where coreference resolution abstains, a subject pronoun continues the most recent subject that agrees
    with it, as it nearly always does in an expository answer.
    """
    referents = [dict(resolved) for resolved in resolve_referents(parses)]
    topics: list[Referent | None] = []
    for index, parse in enumerate(parses):
        subject = _get_main_subject(parse)
        pronoun = None if subject is None else _find_topic_pronoun(parse, subject)
        if pronoun is not None and pronoun not in referents[index]:
            window = TOPIC_WINDOW if PRONOUNS[parse.norms[pronoun]] in PERSON else 1
            recent = filter(None, reversed(topics[-window:]))
            if topic := next((topic for topic in recent if _is_agreeing(topic, parse.norms[pronoun])), None):
                referents[index][pronoun] = topic
        if (
            subject is None
            or sum(
                label in SUBJECT_LABELS and _is_main_clause(parse, parse.heads[token])
                for token, label in enumerate(parse.deps)
            )
            > 1
        ):
            topics.append(None)
        else:
            topics.append(referents[index].get(subject) or Referent(parse, subject, 1))
    return referents


def render_referent(referent: Referent, parse: Parse, token: int) -> str | None:
    """Return the phrase of `referent` in the case of the pronoun at `token`, or None if it is too long."""
    source, head = referent.parse, referent.head
    tokens = source.get_subtree(head)
    # A comma or a bracket after the head opens a non-restrictive modifier.
    has_conjuncts = any(source.deps[child] == "conj" for child in source.children[head])
    openers = ("(", "—", "–") if has_conjuncts else ("(", "—", "–", ",")
    last = next(
        (index - 1 for index in tokens if index > head and source.norms[index] in openers), tokens[-1]
    )
    if last - tokens[0] >= MAX_PHRASE_TOKENS:
        return None
    first = tokens[0]
    phrase = source.text[source.starts[first] : source.starts[last] + len(source.words[last])].rstrip(",")
    if source.norms[first] in ("a", "an") and source.tags[source.root] == "VBD":
        phrase = "the" + phrase[len(source.words[first]) :]
    elif source.words[first].istitle() and not source.tags[first].startswith("NNP") and first == 0:
        phrase = phrase[0].lower() + phrase[1:]
    if parse.tags[token] == "PRP$":
        return phrase + ("'" if phrase.endswith("s") and source.tags[last].endswith("S") else "'s")
    return phrase


def _is_main_clause(parse: Parse, verb: int) -> bool:
    return verb == parse.root or (parse.deps[verb] == "conj" and parse.heads[verb] == parse.root)


def _get_main_subject(parse: Parse) -> int | None:
    return find_child(parse, parse.root, SUBJECT_LABELS) if parse.words else None


def _find_topic_pronoun(parse: Parse, subject: int) -> int | None:
    """Return the main clause's subject or its possessor, if that is a referring third-person pronoun."""
    first = parse.get_subtree(subject)[0]
    if parse.norms[first] not in PRONOUNS or any(
        parse.tags[index].startswith("NN") for index in range(first)
    ):
        return None
    labels = {parse.deps[child] for child in parse.children[parse.root]}
    may_be_expletive = parse.lemmas[parse.root] in _EXTRAPOSING_VERBS or parse.deps[subject] == "nsubjpass"
    if parse.norms[first] == "it" and may_be_expletive and not labels.isdisjoint(("ccomp", "xcomp", "advcl")):
        return None
    return first


def _is_agreeing(topic: Referent, pronoun: str) -> bool:
    parse, head = topic.parse, topic.head
    if not parse.tags[head].startswith("NN"):
        return False
    mention = build_mention(parse, head, 0)
    # "No otters fly. They ..." does not mean "No otters ...".
    is_quantified = mention.form is MentionForm.OTHER and parse.norms[parse.get_subtree(head)[0]] not in (
        "a",
        "an",
        "the",
        "this",
        "these",
    )
    return PRONOUNS[pronoun] in mention.agreement_classes and not is_quantified
