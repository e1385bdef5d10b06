"""Chooses between proper and common noun tags where case is uninformative or the tagger ignored it."""

from functools import lru_cache
from typing import NamedTuple

from entails.lexicon.morphology import lemmatize
from entails.lexicon.names import get_gender
from entails.lexicon.wordnet import CACHE_SIZE, wordnet
from entails.syntax.labels import DETERMINERS
from entails.syntax.parse import Parse
from entails.syntax.queries import compute_lemma, find_child, find_tensed_verb, get_tag, has_child, is_name
from entails.syntax.word_classes import (
    CLASSES,
    get_most_frequent_sense,
    get_noun_tag,
    get_tag_cost,
    get_tag_costs,
    is_animate,
    is_known,
    is_only_a_name,
)

_NAME_MODIFIER_LABELS = ("compound", "nmod")


class _SenseTypes(NamedTuple):
    """Records which of the two noun types WordNet lists for a word."""

    common: bool
    proper: bool

    @property
    def only_proper(self) -> bool:
        return self.proper and not self.common


def retag_names(parse: Parse, is_cased: bool) -> None:
    """Retag the nouns of `parse` in place. `is_cased` is False if capitalization carries no information."""
    words, tags = parse.words, parse.tags
    first = next((token for token, word in enumerate(words) if word[0].isalnum() and tags[token] != "NFP"), 0)
    for token, tag in enumerate(tags):
        if not tag.startswith("NN"):
            continue
        word = words[token]
        has_informative_case = is_cased and (token != first or word.isupper())
        if (has_informative_case and word.islower() and not tag.startswith("NNP")) or not get_tag_costs(
            parse.norms[token]
        ):
            continue
        if has_informative_case:
            name = (
                _classify_senses(word).only_proper
                if word.islower()
                else not _is_capitalized_common_noun(parse, token)
            )
        else:
            name = _is_name(parse, token, is_cased)
        tags[token] = _choose_proper_tag(parse, token) if name else _choose_common_tag(parse, token)
    if len(words) > first + 1 and len(words[first + 1]) == 1 and tags[first : first + 2] == ["NN", "NNP"]:
        tags[first + 1] = "NN"  # "Vitamin C"


def _choose_proper_tag(parse: Parse, token: int) -> str:
    """A name with a plural suffix may be singular: "Leeds", unlike "the Alps"."""
    singular = is_only_a_name(parse.norms[token]) and not has_child(parse, token, DETERMINERS)
    return "NNPS" if parse.tags[token] == "NNPS" and not singular else "NNP"


def _choose_common_tag(parse: Parse, token: int) -> str:
    costs, tag = get_tag_costs(parse.norms[token]), parse.tags[token]
    if "NN" not in costs and "NNS" in costs:
        return "NNS"
    if "NNS" not in costs:
        return "JJ" if "NN" not in costs and "JJ" in costs and parse.deps[token] == "amod" else "NN"
    if agreement := {"VBZ": "NN", "VBP": "NNS"}.get(_get_finite_tag(parse, token)):
        # Agreement with a coordination does not determine a conjunct's number.
        return get_noun_tag(parse.norms[token]) if has_child(parse, token, ("conj",)) else agreement
    return "NNS" if tag.endswith("S") or (tag == "NNP" and costs["NNS"] < costs["NN"]) else "NN"


def _is_capitalized_common_noun(parse: Parse, token: int) -> bool:
    """Return True for a common noun that is always capitalized: "a Swede", "DNA"."""
    if _is_in_multiword_name(parse, token):
        return False
    lexicon = wordnet()
    lemma = lemmatize(parse.norms[token], "NNS")
    senses = lexicon.synsets(lemma, "n")
    determiner = find_child(parse, token, DETERMINERS)
    has_count_determiner = determiner is not None and parse.norms[determiner] in (
        "a",
        "an",
        "every",
        "each",
        "no",
        "any",
    )
    if not senses or lexicon.is_instance(senses[0]) or not lexicon.is_proper(lemma, senses[0]):
        return has_count_determiner
    if parse.words[token].rstrip("s").isupper():
        return lexicon.get_lexname(senses[0]) not in ("noun.group", "noun.location")
    return has_count_determiner or (
        is_animate(lemma) and lemma != parse.norms[token] and not get_gender(parse.norms[token])
    )


def _is_in_multiword_name(parse: Parse, token: int) -> bool:
    neighbors = [child for child in parse.children[token] if parse.deps[child] == "compound"]
    if parse.deps[token] in _NAME_MODIFIER_LABELS:
        neighbors.append(parse.heads[token])
    return any(parse.words[other][0].isupper() and is_name(parse, other) for other in neighbors)


def _is_name(parse: Parse, token: int, is_cased: bool) -> bool:
    """Return True if `token`, whose case is uninformative, is a name."""
    word = parse.norms[token]
    senses = _classify_senses(word)
    if is_cased and parse.words[token].islower():
        return senses.only_proper
    if _is_part_of_name(parse, token, is_cased):
        return True
    if not is_known(word):
        return bool(get_gender(word)) or _is_unlisted_name(parse, token, is_cased)
    if senses.only_proper:
        return not _is_capitalized_common_noun(parse, token)
    if not senses.common:  # WordNet has it, but as no noun.
        return bool(get_gender(word)) or (
            is_cased and parse.tags[token] == "NNP" and parse.deps[token] not in _NAME_MODIFIER_LABELS
        )
    if (
        has_child(parse, token, (*DETERMINERS, "amod", "compound"))
        or parse.deps[token] in _NAME_MODIFIER_LABELS
    ):
        return False
    predicate_evidence = _classify_by_predicate(parse, token)
    return _is_bare_name(parse, token, is_cased) if predicate_evidence is None else predicate_evidence


def _is_part_of_name(parse: Parse, token: int, is_cased: bool) -> bool:
    """Return True if `token` starts "Heat Wave Ltd" or, in uncased text, is part of "john smith"."""
    modifies = parse.deps[token] in _NAME_MODIFIER_LABELS
    if is_cased:
        following = parse.words[token + 1] if modifies and parse.heads[token] > token else ""
        before_capital = len(following) > 1 and following.istitle()
        return before_capital and (is_name(parse, token) or _is_in_multiword_name(parse, token))
    given = token if modifies else token - 1
    return (
        get_tag(parse, given) == "NNP"
        and parse.deps[given] == "compound"
        and bool(get_gender(parse.norms[given]))
    )


def _is_bare_name(parse: Parse, token: int, is_cased: bool) -> bool:
    """Return True if a bare homograph of a common noun is a name: "Apple" and "Iris", but not "Heat"."""
    word, finite_tag = parse.norms[token], _get_finite_tag(parse, token)
    given, brand = bool(get_gender(word)), word in CLASSES["brand"]
    if "NNS" in get_tag_costs(word) and (
        finite_tag == "VBP" or get_tag_cost(word, "NNS") < get_tag_cost(word, "NN")
    ):
        return (brand and finite_tag == "VBZ") or (given and finite_tag != "VBP")
    if brand:
        return is_cased or bool(finite_tag)
    lexicon = wordnet()
    sense = (lexicon.synsets(word, "n") or lexicon.synsets(lexicon.lemma(word, "n"), "n"))[0]
    is_tagged_as_name = is_name(parse, token)
    uncounted = (
        lexicon.get_lexname(get_most_frequent_sense(word) or sense).removeprefix("noun.")
        in CLASSES["uncounted"]
    )
    if given:
        return is_tagged_as_name or finite_tag == "VBD" or (not uncounted and (is_cased or bool(finite_tag)))
    if is_cased and finite_tag == "VBD" and is_animate(word) and _classify_senses(word).proper:
        return True  # "Smith signed": the common noun would need a determiner.
    if finite_tag and compute_lemma(parse, parse.heads[token]) in CLASSES["takes personal subject"]:
        return is_cased and not uncounted and not is_animate(word)
    # Generics are rarely in the past tense.
    return lexicon.is_instance(sense) or (
        is_tagged_as_name and finite_tag == "VBD" and (not uncounted or _classify_senses(word).proper)
    )


def _is_unlisted_name(parse: Parse, token: int, is_cased: bool) -> bool:
    """Return True if an out-of-vocabulary `token` has no determiner and is not plural."""
    finite_tag = _get_finite_tag(parse, token)
    if has_child(parse, token, DETERMINERS) or (
        finite_tag == "VBP" and not has_child(parse, token, ("conj",))
    ):
        return False
    if finite_tag != "VBZ" and "VBZ" in get_tag_costs(parse.norms[token]):  # It ends like a plural.
        return parse.tags[token] == "NNP" and finite_tag == "VBD"
    return is_cased or parse.tags[token] == "NNP" or finite_tag == "VBD"


@lru_cache(CACHE_SIZE)
def _classify_senses(word: str) -> _SenseTypes:
    lexicon = wordnet()
    proper = [
        lexicon.is_proper(lemma, synset)
        for lemma in {word, lexicon.lemma(word, "n")}
        for synset in lexicon.synsets(lemma, "n")
    ]
    return _SenseTypes(common=not all(proper), proper=any(proper))


def _get_finite_tag(parse: Parse, subject: int) -> str:
    """Return the tag of the verb that agrees with `subject`, or "" if it is not a subject."""
    if not parse.deps[subject].startswith("nsubj"):
        return ""
    return parse.tags[find_tensed_verb(parse, parse.heads[subject])]


def _classify_by_predicate(parse: Parse, token: int) -> bool | None:
    """In "X is a Y", return whether the sense of X below Y is a name, or None if X has no such sense."""
    kind = find_child(parse, parse.heads[token], ("attr",)) if parse.deps[token] == "nsubj" else None
    if kind is None or (get_gender(parse.norms[token]) and is_animate(parse.norms[kind])):
        return None
    lexicon = wordnet()
    kinds = lexicon.synsets(compute_lemma(parse, kind), "n")
    for synset in lexicon.synsets(parse.norms[token], "n"):
        if not lexicon.ancestors(synset).keys().isdisjoint(kinds):
            return lexicon.is_instance(synset)
    return None
