"""Mention detection: the noun phrases that can be antecedents, with their agreement classes."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from entails.lexicon.kinds import is_a
from entails.lexicon.names import get_gender, is_impersonal
from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.syntax.labels import Dependency
from entails.syntax.parse import Parse
from entails.syntax.queries import find_child, has_child, is_name, is_noun
from entails.syntax.word_classes import CLASSES as REPAIR_CLASSES
from entails.syntax.word_classes import get_most_frequent_sense, is_animate, is_known
from entails.tables import read_classes

CLASSES = read_classes("semantics/coreference")
PRONOUNS = {word: sort for sort in ("m", "f", "thing", "plural") for word in CLASSES[sort]}
PERSON = frozenset("mf")
THING = frozenset(("thing",))
PLURAL = frozenset(("plural",))
SUBJECTS = (Dependency.NSUBJ, Dependency.NSUBJPASS)

_NON_MENTION_DEPENDENCIES = frozenset(
    (
        Dependency.COMPOUND,
        Dependency.NMOD,
        Dependency.AMOD,
        Dependency.NPADVMOD,
        Dependency.APPOS,
        Dependency.ATTR,
        Dependency.OPRD,
    )
)


class MentionForm(Enum):
    NAME = auto()
    DEFINITE = auto()
    GENERIC = auto()
    """The bare subject of a main clause."""
    INDEFINITE = auto()
    """Someone or something that a main clause brings into a past event."""
    OTHER = auto()
    """It may be what a pronoun means, but cannot be put in the pronoun's place."""


@dataclass(frozen=True, slots=True)
class Mention:
    parse: Parse
    head: int
    sentence: int
    """Its sentence's number in the document; -1 for the title."""
    form: MentionForm
    agreement_classes: frozenset[str]
    """The sorts of pronoun that may stand for it."""
    key: str
    """The same for mentions of one thing."""


def find_mention_heads(parse: Parse) -> list[int]:
    """Return the indices of pronouns and of the heads of referring, non-predicative noun phrases."""
    return [
        token for token, norm in enumerate(parse.norms) if norm in PRONOUNS or _is_mention_head(parse, token)
    ]


def _is_mention_head(parse: Parse, token: int) -> bool:
    tag, dep = parse.tags[token], parse.deps[token]
    nominal = tag[0] == "N" or (dep in SUBJECTS and tag[0] != "W")
    return nominal and (dep not in _NON_MENTION_DEPENDENCIES or _is_existential_pivot(parse, token))


def build_mention(parse: Parse, head: int, sentence: int) -> Mention:
    word = parse.norms[head]
    if word in PRONOUNS:
        return Mention(parse, head, sentence, MentionForm.OTHER, frozenset((PRONOUNS[word],)), word)
    if is_name(parse, head):
        words = get_name_words(parse, head)
        form, key, agreement_classes = (
            MentionForm.NAME,
            " ".join(words),
            _get_name_agreement(parse, head, words),
        )
    else:
        form, key, agreement_classes = (
            _classify_form(parse, head),
            parse.lemmas[head],
            _get_noun_agreement(parse, head),
        )
    if has_child(parse, head, (Dependency.CONJ,)):
        form, agreement_classes = MentionForm.OTHER, agreement_classes | PLURAL
    return Mention(parse, head, sentence, form, agreement_classes, key)


def select_unique(candidates: list[Mention], *forms: MentionForm) -> Mention | None:
    """Return the candidate if all `candidates` corefer and each has one of `forms`, else None."""
    one = len({candidate.key for candidate in candidates}) == 1
    return candidates[0] if one and all(candidate.form in forms for candidate in candidates) else None


def get_name_words(parse: Parse, head: int) -> list[str]:
    """A name's words up to its head, in lower case."""
    first = head
    while first and is_name(parse, first - 1) and parse.deps[first - 1] == Dependency.COMPOUND:
        first -= 1
    return parse.norms[first : head + 1]


def is_location_or_time(parse: Parse, head: int) -> bool:
    if parse.deps[head] == Dependency.POBJ and parse.norms[parse.heads[head]] in CLASSES["locative"]:
        return True
    return _get_name_category("_".join(get_name_words(parse, head))) in (
        "noun.location",
        "noun.time",
        "noun.object",
    )


def is_full_name(parse: Parse, head: int, words: list[str]) -> bool:
    """Whether a name is a person's given name and surname."""
    if len(words) < 2 or is_impersonal(" ".join(words)) or has_child(parse, head, (Dependency.DET,)):
        return False
    if category := _get_name_category("_".join(words)):
        return category == "noun.person"
    is_out_of_vocabulary = not any(map(is_known, words)) and parse.words[head].istitle()
    return any(map(get_gender, words[:-1])) or (
        is_out_of_vocabulary and parse.deps[head] in (*SUBJECTS, Dependency.ROOT)
    )


def _is_existential_pivot(parse: Parse, token: int) -> bool:
    return parse.deps[token] == Dependency.ATTR and has_child(parse, parse.heads[token], (Dependency.EXPL,))


def _classify_form(parse: Parse, head: int) -> MentionForm:
    if not is_noun(parse, head) or parse.norms[head] in REPAIR_CLASSES["closed"]:
        return MentionForm.OTHER
    before = [parse.norms[below] for below in parse.children[head] if below < head]
    if not CLASSES["quantifier"].isdisjoint(before):
        return MentionForm.OTHER
    if "the" in before or before[:1] == ["this"]:
        return MentionForm.DEFINITE
    if before[:1] in (["a"], ["an"]):
        return MentionForm.INDEFINITE if _is_event_participant(parse, head) else MentionForm.OTHER
    bare = not has_child(
        parse,
        head,
        (Dependency.DET, Dependency.NUMMOD, Dependency.POSS, Dependency.PREDET, Dependency.ADVMOD),
    )
    main = parse.heads[head] == parse.root and parse.deps[head] in (*SUBJECTS, Dependency.ROOT)
    return MentionForm.GENERIC if bare and main else MentionForm.OTHER


def _is_event_participant(parse: Parse, head: int) -> bool:
    """Return True if the phrase at `head` is an argument of an asserted past event, and therefore exists."""
    verb = parse.heads[head]
    if verb != parse.root or parse.tags[verb] != "VBD" or parse.lemmas[verb] in CLASSES["intensional"]:
        return False
    return not has_child(parse, verb, (Dependency.NEG, Dependency.ADVCL, Dependency.ADVMOD)) and CLASSES[
        "quantifier"
    ].isdisjoint(parse.norms)


def _get_noun_agreement(parse: Parse, head: int) -> frozenset[str]:
    word, lemma = parse.norms[head], parse.lemmas[head]
    if word in CLASSES["anyone"]:
        return PERSON | PLURAL
    if word in CLASSES["anything"]:
        return THING
    if not is_noun(parse, head):
        return frozenset() if parse.tags[head] == "PRP" else THING | PLURAL
    if parse.tags[head] == "NNS":
        return PLURAL
    agreement_classes = _get_word_agreement(lemma)
    if agreement_classes == THING and is_animate(lemma):
        agreement_classes |= PERSON  # An animal may be "he" or "she".
    determiner = find_child(parse, head, (Dependency.DET,))
    # "Every employee" and "a visitor" may be "they".
    allows_singular_they = (
        agreement_classes == PERSON and determiner is not None and parse.norms[determiner] != "the"
    )
    return agreement_classes | PLURAL if allows_singular_they else agreement_classes


def _get_name_agreement(parse: Parse, head: int, words: list[str]) -> frozenset[str]:
    if has_child(parse, head, (Dependency.DET,)):  # "the Beatles", "the Queen", "the Thames"
        return PLURAL if parse.tags[head] == "NNPS" else _get_word_agreement(words[-1])
    if is_impersonal(" ".join(words)):
        return THING
    if sex := _get_lexical_gender(words[0]):
        return sex
    given = next(filter(None, map(get_gender, words[:-1] or words)), None)
    if is_location_or_time(parse, head) and not (given and parse.deps[head] != Dependency.POBJ):
        return THING
    if given:
        return PERSON if given == "x" else frozenset(given)
    if words[0] in CLASSES["honorific"] or (
        len(words) > 1 and _get_name_category("_".join(words)) == "noun.person"
    ):
        return PERSON
    return PLURAL | THING if parse.tags[head] == "NNPS" else PERSON | THING


def _get_word_agreement(noun: str) -> frozenset[str]:
    return _get_lexical_gender(noun) or (PERSON if is_person(noun) else THING)


def _get_lexical_gender(word: str) -> frozenset[str]:
    return frozenset(sex for sex, label in (("m", "male"), ("f", "female")) if word in CLASSES[label])


@lru_cache(CACHE_SIZE)
def is_person(noun: str) -> bool:
    sense = get_most_frequent_sense(noun)
    return sense is not None and is_a(sense, "person.n.01")


@lru_cache(CACHE_SIZE)
def _get_name_category(name: str) -> str:
    """Return the WordNet lexicographer class of `name`, or ""."""
    lexicon = wordnet()
    proper = (synset for synset in lexicon.synsets(name, "n") if lexicon.is_proper(name, synset))
    return next(map(lexicon.get_lexname, proper), "")
