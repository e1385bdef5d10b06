"""Features of the operators that govern the part of a premise which a claim repeats."""

from collections import defaultdict
from collections.abc import Iterable

from entails.entailment.alignment import CUES, AnalyzedSentence, Link, PairAlignment
from entails.entailment.modality import (
    Force,
    Modality,
    compare_forces,
    get_force,
    get_modality,
    is_clause_negated,
)
from entails.evidence.linear import Features
from entails.evidence.words import Mutation, extract_content_words
from entails.logic.operators import SIGNATURES
from entails.syntax.labels import DETERMINERS, SUBJECTS, Dependency

_COMPLEMENTS = {Dependency.CCOMP: "that", Dependency.XCOMP: "to"}
_PREDICATES = (Dependency.ACOMP, Dependency.ATTR, Dependency.XCOMP, Dependency.DOBJ)
_RESTRICTORS = (
    Dependency.AMOD,
    Dependency.NMOD,
    Dependency.COMPOUND,
    Dependency.RELCL,
    Dependency.ACL,
    Dependency.PREP,
)
_MIN_CONDITION_COVERAGE = 0.5


def compute_scope_features(alignment: PairAlignment) -> Features:
    features: Features = defaultdict(float)
    claim, anchor = alignment.claim, _find_anchor(alignment)
    if anchor is None:
        return {"predicate unaligned": 1.0}
    sentence, parse = anchor.sentence, anchor.sentence.parse
    path = sentence.list_ancestors(anchor.token)
    verbs = [token for token in path if parse.tags[token].startswith("VB")] or path[-1:]
    for token in path[:-1]:
        if embedding := _classify_embedding(alignment, sentence, token):
            features[embedding] = 1
    for verb in verbs[:2]:
        for child in parse.children[verb]:
            if child not in path and (restriction := _classify_restriction(alignment, sentence, child)):
                features[restriction] = 1
    features["restrictor dropped"] = _drops_restrictor(alignment)
    features["subject generalized"] = _generalizes_subject(alignment)
    features["hedge on predicate dropped"] = not claim.has_cue("hedge") and any(
        parse.norms[child] in CUES["unverified"] for token in path for child in parse.children[token]
    )
    features["negation of aligned word differs"] = _negates_aligned_word(alignment) != claim.has_cue(
        "negation"
    )
    features["exception dropped"] = sentence.has_cue("exception") and not claim.has_cue("exception")
    features["condition added"] = claim.has_cue("condition") and not sentence.has_cue("condition")
    features["predicate negation differs"] = is_clause_negated(sentence, verbs[0]) != is_clause_negated(
        claim, claim.find_main_verb()
    )
    oppositions = (
        features["negation of aligned word differs"],
        _has_negative_predicate(sentence, path) != _has_negative_predicate(claim, claim.words),
        any(link.mutation is Mutation.ANTONYM for link in alignment.links.values()),
    )
    features["sign differs"], features["oppositions cancel"] = sum(oppositions) % 2, sum(oppositions) == 2
    stated_force, claimed_force = get_force(sentence, verbs[0]), get_force(claim, claim.find_main_verb())
    if stated_force and claimed_force:
        features[f"force {compare_forces(stated_force, claimed_force)}"] = 1
    stated, claimed = get_modality(sentence, verbs[0]), get_modality(claim, claim.find_main_verb())
    if stated != claimed and "force equal" not in features:
        features[f"{stated} stated"] = features[f"{claimed} claimed"] = 1
    is_optional = stated is Modality.POSSIBILITY or any(
        parse.lemmas[token] in CUES["option"] and not alignment.is_aligned(sentence, token) for token in path
    )
    features["option made a duty"] = (
        claimed_force is Force.REQUIRED and is_optional and CUES["requirement"].isdisjoint(parse.lemmas)
    )
    features["comparative made absolute"] = any(
        (claim.parse.tags[index], link.sentence.parse.tags[link.token]) == ("JJ", "JJR")
        and link.mutation is Mutation.EXACT
        and claim.parse.deps[index] == Dependency.ACOMP
        and "than" not in claim.parse.norms
        for index, link in alignment.links.items()
    )
    features["subject is oblique in premise"] = _has_oblique_subject(alignment)
    if _has_unmatched_subject(alignment):
        features["subject unmatched"] = 1
        subjects = sentence.list_subjects()
        features["pronoun given another referent"] = any(
            parse.norms[index] in ("he", "she") for index in subjects
        )
        features["named subject replaced"] = any(map(sentence.is_name, subjects)) and any(
            claim.parse.tags[index] == "NN" and not claim.parse.children[index]
            for index in claim.list_subjects()
        )
        features["denial of another subject"] = claim.has_cue("negation")
    features["tense differs"] = _is_past(sentence, verbs[0]) != _is_past(claim, claim.parse.root)
    return features


def _find_anchor(alignment: PairAlignment) -> Link | None:
    """Return the link of the claim's verb or, if that has none, of the word that completes the verb."""
    claim = alignment.claim
    root = claim.find_main_verb()
    candidates = [root, *claim.list_children(root, *_PREDICATES), *(i for i in claim.words if i > root)]
    return next(
        (alignment.links[i] for i in candidates if alignment.get_mutation(i) > Mutation.NEIGHBOUR), None
    )


def _negates_aligned_word(alignment: PairAlignment) -> bool:
    """Return True if a negation of the premise governs most of the words that the claim repeats from it."""
    for sentence in alignment.premises:
        parse = sentence.parse
        aligned = {link.token for link in alignment.links.values() if link.sentence is sentence}
        for token, norm in enumerate(parse.norms):
            if norm in ("non", "without"):  # These negate the next content word alone.
                if next((index for index in sentence.words if index > token), None) in aligned:
                    return True
            elif norm in CUES["negation"]:
                path = sentence.list_ancestors(token)
                clause = next((index for index in path[1:] if parse.tags[index].startswith("VB")), path[-1])
                governed = aligned.intersection(parse.get_subtree(clause))
                if 2 * len(governed) > len(alignment.links) and any(index > token for index in governed):
                    return True
    return False


def _has_negative_predicate(sentence: AnalyzedSentence, tokens: Iterable[int]) -> bool:
    """Return True if one of `tokens`, or its adjectival complement, is a word such as "prohibited"."""
    return any(
        sentence.parse.lemmas[index] in CUES["negative predicate"]
        for token in tokens
        for index in (token, *sentence.list_children(token, Dependency.ACOMP))
    )


def _has_oblique_subject(alignment: PairAlignment) -> bool:
    """Return True if the claim's subject is aligned with a modifier or a preposition's object."""
    link = _find_subject_link(alignment)
    if link is None:
        return False
    labels = [link.sentence.parse.deps[token] for token in link.sentence.list_ancestors(link.token)]
    label = next((label for label in labels if label != Dependency.CONJ), None)
    return label in (Dependency.POBJ, Dependency.COMPOUND, Dependency.POSS) and Dependency.AGENT not in labels


def _has_unmatched_subject(alignment: PairAlignment) -> bool:
    """Return True if neither the passage nor its context has any content word of the claim's subject."""
    claim = alignment.claim
    subjects = claim.list_subjects()
    words = {
        index for subject in subjects for index in claim.parse.get_subtree(subject) if index in claim.words
    }
    return bool(words) and words.issubset(alignment.list_uncovered())


def _find_subject_link(alignment: PairAlignment) -> Link | None:
    subjects = alignment.claim.list_subjects()
    return alignment.links.get(subjects[0]) if subjects else None


def _has_general_subject(claim: AnalyzedSentence) -> bool:
    return any(_is_general(claim, subject) for subject in claim.list_subjects()[:1])


def _generalizes_subject(alignment: PairAlignment) -> bool:
    """Return True if the claim says of a kind what the premise tells of some members in the past."""
    link = _find_subject_link(alignment)
    return (
        link is not None
        and _has_general_subject(alignment.claim)
        and not _is_general(link.sentence, link.token)
        and _is_past(link.sentence, link.sentence.parse.heads[link.token])
    )


def _drops_restrictor(alignment: PairAlignment) -> bool:
    """Return True if the claim widens the subject of a rule: "employees" for "all temporary employees"."""
    link = _find_subject_link(alignment)
    if link is None or link.mutation is not Mutation.EXACT or not _has_general_subject(alignment.claim):
        return False
    sentence, parse = link.sentence, link.sentence.parse
    if parse.deps[link.token] not in SUBJECTS or not _is_general(sentence, link.token):
        return False
    repeated = _list_repeated_lemmas(alignment, sentence)
    repeated |= {lemma for word in extract_content_words(alignment.context) for lemma in word.lemmas}
    for modifier in sentence.list_children(link.token, *_RESTRICTORS):
        lemmas, _ = _partition_lemmas(sentence, modifier)
        is_set_off = parse.norms[parse.get_subtree(modifier)[0] - 1] in (",", "(") and modifier > link.token
        if lemmas and not is_set_off and repeated.isdisjoint(lemmas):
            return True
    return False


def _is_general(sentence: AnalyzedSentence, noun: int) -> bool:
    """Return True if the subject `noun` is universal, or is a bare plural that is not told in the past."""
    parse = sentence.parse
    determiners = {parse.norms[child] for child in sentence.list_children(noun, *DETERMINERS)}
    if determiners:
        return not determiners.isdisjoint(CUES["downward"])
    is_partial = any(parse.norms[child] in CUES["proportional"] for child in parse.children[noun])
    return parse.tags[noun] == "NNS" and not is_partial and not _is_past(sentence, parse.heads[noun])


def _classify_embedding(alignment: PairAlignment, sentence: AnalyzedSentence, token: int) -> str:
    """Return the kind of clause that `token` heads, if the claim omits the word that governs it."""
    parse, claim = sentence.parse, alignment.claim
    head = parse.heads[token]
    if _get_marker(sentence, token) in CUES["strict condition"] | {"whether"}:
        spans_both = _partition_lemmas(sentence, token)[1] & _list_repeated_lemmas(alignment, sentence)
        is_rule = spans_both or get_modality(claim, claim.find_main_verb()) is not Modality.FACT
        return "" if claim.has_cue("condition") else "condition restated" if is_rule else "inside condition"
    if parse.deps[token] == Dependency.CONJ or sentence.list_children(token, Dependency.CONJ):
        first = head if parse.deps[token] == Dependency.CONJ else token
        if "or" not in claim.parse.norms and any(
            parse.norms[child] == "or" for child in parse.children[first]
        ):
            return "inside disjunction"
    complement = (
        _COMPLEMENTS.get(Dependency(parse.deps[token])) if parse.deps[token] in _COMPLEMENTS else None
    )
    if complement is None or alignment.is_aligned(sentence, head):
        return ""
    if head in sentence.modal_predicates and get_force(claim, claim.find_main_verb()):
        return ""
    if parse.lemmas[head] in CUES["speech"]:
        return "reported" if head < token else "attributed afterwards"
    if parse.lemmas[head] in CUES["attitude"]:
        is_hedged = claim.has_cue("possibility") or not CUES["attitude"].isdisjoint(claim.parse.lemmas)
        return "attitude restated" if is_hedged else "inside attitude"
    signature = SIGNATURES.get((parse.lemmas[head], complement))
    if signature is None:
        return "complement of unlisted verb"
    sign = signature.denied if sentence.is_negated(head) else signature.affirmed
    return {"+": "complement implied", "-": "complement denied"}.get(sign, f"open {complement} complement")


def _get_marker(sentence: AnalyzedSentence, token: int) -> str:
    """Return the word that opens the clause of `token`, or "" if `token` heads no subordinate clause."""
    if sentence.parse.deps[token] not in (Dependency.ADVCL, Dependency.CCOMP, Dependency.PREP):
        return ""
    words = [sentence.parse.norms[index] for index in sentence.parse.get_subtree(token)[:3]]
    words = [word for word in words if word not in ("only", ",", "but")]
    return words[0] if words else ""


def _classify_restriction(alignment: PairAlignment, sentence: AnalyzedSentence, token: int) -> str:
    """Return the kind of restriction that `token` heads, if the claim does not repeat most of its words."""
    marker = _get_marker(sentence, token)
    inside, _ = _partition_lemmas(sentence, token)
    if not marker or not inside or sentence.is_nonrestrictive(token):
        return ""
    repeated_count = len(inside & _list_repeated_lemmas(alignment, sentence))
    if repeated_count >= _MIN_CONDITION_COVERAGE * len(inside):
        return ""
    if marker in CUES["strict condition"]:
        is_qualified = alignment.claim.has_cue("condition") or alignment.claim.has_cue("existential")
        return "condition changed" if is_qualified or repeated_count else "condition dropped"
    if repeated_count:
        return ""
    if marker in CUES["condition"]:
        return "temporal condition dropped"
    is_rule = get_modality(sentence, sentence.parse.heads[token]) is not Modality.FACT
    return "adjunct of rule dropped" if is_rule else ""


def _partition_lemmas(sentence: AnalyzedSentence, token: int) -> tuple[set[str], set[str]]:
    """Return the content lemmas that occur only below `token`, and those that occur only elsewhere."""
    subtree = set(sentence.parse.get_subtree(token))
    lemmas = {index: sentence.parse.lemmas[index] for index in sentence.words}
    inside = {lemma for index, lemma in lemmas.items() if index in subtree}
    outside = {lemma for index, lemma in lemmas.items() if index not in subtree}
    return inside - outside - CUES["condition"], outside - inside


def _list_repeated_lemmas(alignment: PairAlignment, sentence: AnalyzedSentence) -> set[str]:
    """Return the lemmas of `sentence` that the claim repeats or paraphrases."""
    return {
        sentence.parse.lemmas[token]
        for token, word in sentence.words.items()
        if any(own.match_word(word)[0] > Mutation.NEIGHBOUR for own in alignment.claim.words.values())
    }


def _is_past(sentence: AnalyzedSentence, verb: int) -> bool:
    group = [verb, *sentence.list_children(verb, Dependency.AUX, Dependency.AUXPASS)]
    return any(sentence.parse.tags[token] == "VBD" for token in group)
