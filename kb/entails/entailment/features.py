"""The features of a premise and claim pair that the gate reads beside the classifiers' logits.

Each describes how the two sentences differ. None describes the claim alone or the length of a text.
"""

from collections import defaultdict
from itertools import combinations, groupby

from entails.entailment.alignment import CUES, AnalyzedSentence, Link, PairAlignment, analyze_text
from entails.entailment.quantities import Comparison, compare_quantity
from entails.entailment.scope import compute_scope_features
from entails.evidence.linear import Features
from entails.evidence.words import Mutation
from entails.lexicon.wordnet import wordnet
from entails.logic.relations import Polarity
from entails.syntax.labels import SUBJECTS, Dependency

_MAX_COUNT = 3
_WORD_CLASSES = {"NN": "noun", "VB": "verb", "JJ": "modifier", "RB": "modifier"}
_AGENTS = frozenset([Dependency.NSUBJ, Dependency.AGENT])
_PATIENTS = frozenset([Dependency.DOBJ, Dependency.NSUBJPASS, Dependency.DATIVE])
_VALID_POLARITIES = {
    **dict.fromkeys(["deletion", "modifier deleted", "disjunct inserted", "premise narrower"], Polarity.UP),
    **dict.fromkeys(["insertion", "disjunct deleted", "premise broader"], Polarity.DOWN),
}
"""The polarity under which each edit of the premise preserves truth."""
_QUANTIFIER_CLASSES = ("universal", "exclusive", "proportional", "existential", "hedge")


def compute_pair_features(alignment: PairAlignment) -> Features:
    features: Features = defaultdict(float)
    for add_features in (
        _add_coverage,
        _add_names,
        _add_quantities,
        _add_edits,
        _add_roles,
        _add_function_words,
    ):
        add_features(alignment, features)
    features |= compute_scope_features(alignment)
    return {name: min(float(value), _MAX_COUNT) for name, value in features.items() if value}


def _add_coverage(alignment: PairAlignment, features: Features) -> None:
    claim = alignment.claim
    total_weight = sum(word.weight for word in claim.words.values())
    for index, word in claim.words.items():
        match = "context" if index in alignment.in_context else alignment.get_mutation(index).name.lower()
        features[f"share {match}"] += word.weight / total_weight
    for index in alignment.list_uncovered():
        features[f"uncovered {_WORD_CLASSES.get(claim.parse.tags[index][:2], 'other')}"] += 1
        path = [claim.parse.deps[token] for token in claim.list_ancestors(index)]
        features["uncovered in subject"] += 0.5 * (
            path[-2:-1] in ([Dependency.NSUBJ], [Dependency.NSUBJPASS])
        )
        features["uncovered in prepositional phrase"] += 0.5 * (Dependency.POBJ in path)
        is_unknown = not claim.words[index].senses and claim.words[index].vector is None
        features["unknown word missing"] += is_unknown and not claim.is_name(index)
        features["uncovered root"] += index == claim.find_main_verb()
        features["uncovered object"] += 0.5 * (Dependency.DOBJ in path[:2] or Dependency.ATTR in path[:2])
        features["uncovered without neighbour"] += (
            claim.words[index].weight * (index not in alignment.links) / 2
        )
    features["claim repeated"] = all(
        index in alignment.in_context or alignment.get_mutation(index) in (Mutation.EXACT, Mutation.SYNONYM)
        for index in claim.words
    )
    premise_tokens = [(sentence, token) for sentence in alignment.premises for token in sentence.words]
    aligned_count = sum(alignment.is_aligned(*pair) for pair in premise_tokens)
    features["premise covered"] = aligned_count / max(len(premise_tokens), 1)
    features["same content words"] = features["claim repeated"] and aligned_count == len(premise_tokens)
    aligned_ranks = [rank for rank, pair in enumerate(premise_tokens) if alignment.is_aligned(*pair)]
    if len(aligned_ranks) > 1:
        features["aligned span density"] = len(aligned_ranks) / (aligned_ranks[-1] - aligned_ranks[0] + 1)
    features["antonyms"] = sum(link.mutation is Mutation.ANTONYM for link in alignment.links.values())
    features["sentences joined"] = len(alignment.premises) - 1
    arcs = [
        (link, alignment.links[head])
        for index, link in alignment.links.items()
        if (head := _get_content_head(claim, index)) in alignment.links and head != index
    ]
    for link, head_link in arcs:
        if link.sentence is not head_link.sentence:
            features["arcs across sentences"] += 1 / len(arcs)
        elif _get_content_head(link.sentence, link.token) == head_link.token:
            features["arcs preserved"] += 1 / len(arcs)
        elif head_link.token not in link.sentence.list_ancestors(link.token):
            features["arcs broken"] += 1 / len(arcs)


def _get_content_head(sentence: AnalyzedSentence, index: int) -> int:
    path = sentence.list_ancestors(index)
    return next((token for token in path[1:] if token in sentence.words), path[-1])


def _add_names(alignment: PairAlignment, features: Features) -> None:
    claim, uncovered = alignment.claim, set(alignment.list_uncovered())
    premise_words = [word for sentence in alignment.premises for word in sentence.parse.words]
    premise_words += alignment.context.split()
    initials = "".join(word[0] for word in premise_words if word[:1].isupper())
    for is_name, group in groupby(range(len(claim.parse.words)), claim.is_name):
        tokens = [index for index in group if index in claim.words]
        if not (is_name and tokens):
            continue
        if len(tokens) == 1 and _is_other_name(alignment, tokens[0]):
            features["name missing"] += 1
            continue
        words = [claim.parse.words[index].replace(".", "") for index in tokens]
        acronym = "".join(word[0] for word in words)
        if (len(words) > 1 and acronym in premise_words) or (
            len(words[0]) > 1 and "".join(words) in initials
        ):
            continue
        if len(joined := "".join(words).lower()) > 4 and any(
            joined in word.lower() for word in premise_words
        ):
            continue  # The name is part of an address or a compound.
        missing = [index for index in tokens if index in uncovered]
        if len(missing) == len(tokens):
            is_term = all(_is_common_word(claim.parse.norms[index]) for index in tokens)
            features["term missing" if is_term else "name missing"] += 1
        elif missing:
            links = [alignment.links[index] for index in tokens if index in alignment.links]
            is_replaced = any(_has_unaligned_name_part(alignment, link) for link in links)
            features["name part replaced" if is_replaced else "name part missing"] += 1
        features["name inexact"] += any(
            link.sentence.parse.norms[link.token] != claim.parse.norms[index]
            for index in tokens
            if (link := alignment.links.get(index))
        )


def _is_common_word(word: str) -> bool:
    """Return True for a word of a capitalized term such as "Receiving Party", as against a proper name."""
    lexicon = wordnet()
    return any(
        lemma in lexicon.lemmas(synset) and not lexicon.is_instance(synset)
        for pos in "nvar"
        for lemma in [lexicon.lemma(word, pos)]
        for synset in lexicon.synsets(lemma, pos)[:1]
    )


def _is_other_name(alignment: PairAlignment, index: int) -> bool:
    """Return True if a subject's name is matched only as a seeming plural: "William" and "Williams"."""
    claim, link = alignment.claim.parse, alignment.links.get(index)
    if link is None or claim.deps[index] not in SUBJECTS or _is_common_word(claim.norms[index]):
        return False
    stated = link.sentence.parse
    shorter, longer = sorted((claim.norms[index], stated.norms[link.token]), key=len)
    return longer == f"{shorter}s" and claim.tags[index] == stated.tags[link.token] == "NNP"


def _has_unaligned_name_part(alignment: PairAlignment, link: Link) -> bool:
    return any(
        token in link.sentence.words
        and link.sentence.is_name(token)
        and not alignment.is_aligned(link.sentence, token)
        for token in (link.token - 1, link.token + 1)
    )


def _add_quantities(alignment: PairAlignment, features: Features) -> None:
    stated = [quantity for sentence in alignment.premises for quantity in sentence.quantities]
    if alignment.claim.quantities and any(character.isdigit() for character in alignment.context):
        stated += analyze_text(alignment.context).quantities
    for claimed in alignment.claim.quantities:
        kind = "number" if claimed.has_digits else "number word"
        kind = kind if claimed.relation in ("=", "limit") else "range"
        comparison = compare_quantity(claimed, stated)
        features[f"{kind} {comparison}"] += 1
        if comparison is Comparison.VIOLATED:
            features["limit changed"] += claimed.relation == "limit"
            if any((claimed.unit, claimed.relation) == (other.unit, other.relation) for other in stated):
                is_measure = claimed.unit in CUES["measure"] or claimed.relation == "limit" or claimed.is_year
                name = "measure changed" if is_measure else "count changed"
                features[name] = 1
                features[f"{name}, claim repeated"] = features["claim repeated"]


def _add_edits(alignment: PairAlignment, features: Features) -> None:
    """Count insertions, deletions and substitutions by the polarity of the position at which they occur."""
    claim = alignment.claim
    for index in claim.words:
        mutation = alignment.get_mutation(index)
        if mutation in (Mutation.BROADER, Mutation.NARROWER):
            _count_edit(features, f"premise {mutation.name.lower()}", claim, index)
        elif mutation <= Mutation.NEIGHBOUR and index not in alignment.in_context:
            head = _get_content_head(claim, index)
            if _is_substitution(alignment, index):
                _count_edit(features, "substitution", claim, index)
            elif head in alignment.links or head not in claim.words:
                operation = "disjunct inserted" if _is_disjunct(claim, index) else "insertion"
                _count_edit(features, operation, claim, head if head in claim.words else index)
    for sentence in alignment.premises:
        for token in sentence.words:
            head = _get_content_head(sentence, token)
            is_attached = alignment.is_aligned(sentence, head) or head not in sentence.words
            if is_attached and not alignment.is_aligned(sentence, token):
                is_modifier = sentence.parse.tags[head].startswith("NN")
                operation = "modifier deleted" if is_modifier else "deletion"
                operation = "disjunct deleted" if _is_disjunct(sentence, token) else operation
                operation = "nonrestrictive deleted" if sentence.is_nonrestrictive(token) else operation
                # Every long premise has many deletions. They matter where the claim is a near copy.
                weight = features["premise covered"] ** (1 if is_modifier else 2)
                _count_edit(features, operation, sentence, head if head in sentence.words else token, weight)


def _count_edit(
    features: Features, operation: str, sentence: AnalyzedSentence, index: int, weight: float = 1.0
) -> None:
    """A downward operator to the left is counted apart, because the polarity of a misparse is unreliable."""
    polarity = sentence.polarities[index]
    follows_operator = not CUES["downward"].isdisjoint(sentence.parse.norms[:index])
    suffix = " after operator" if follows_operator and polarity is not Polarity.DOWN else ""
    features[f"{operation} {polarity}{suffix}"] += weight
    is_valid = operation == "nonrestrictive deleted" or _VALID_POLARITIES.get(operation) is polarity
    features["valid edits" if is_valid else "invalid edits"] += weight
    features["valid edits after operator"] += weight * (is_valid and bool(suffix))


def _is_substitution(alignment: PairAlignment, index: int) -> bool:
    """Return True if an unaligned premise word has the head and the label of claim token `index`."""
    claim = alignment.claim
    head = claim.parse.lemmas[claim.parse.heads[index]]
    return index in alignment.links or any(
        sentence.parse.deps[token] == claim.parse.deps[index]
        and (sentence.parse.lemmas[sentence.parse.heads[token]] == head or index == claim.parse.root)
        and not alignment.is_aligned(sentence, token)
        for sentence in alignment.premises
        for token in sentence.words
    )


def _is_disjunct(sentence: AnalyzedSentence, index: int) -> bool:
    parse = sentence.parse
    first = parse.heads[index] if parse.deps[index] == Dependency.CONJ else index
    return any(parse.norms[child] == "or" for child in parse.children[first])


def _add_roles(alignment: PairAlignment, features: Features) -> None:
    claim = alignment.claim
    exact = {index: link for index, link in alignment.links.items() if link.mutation is Mutation.EXACT}
    for index, link in exact.items():
        (role, verb), (stated_role, stated_verb) = (
            _get_role(claim, index),
            _get_role(link.sentence, link.token),
        )
        if role and stated_role and verb in exact and exact[verb][:2] == (link.sentence, stated_verb):
            features["role kept" if role == stated_role else "role swapped"] += 1
        head, stated_head = claim.parse.heads[index], link.sentence.parse.heads[link.token]
        if claim.parse.deps[index] == link.sentence.parse.deps[link.token] == Dependency.POBJ:
            features["preposition changed"] += (
                claim.parse.norms[head] != link.sentence.parse.norms[stated_head]
            )
    pairs = [(a, b) for (_, a), (_, b) in combinations(sorted(exact.items()), 2) if a.sentence is b.sentence]
    features["order inverted"] = sum(a.token > b.token for a, b in pairs) / max(len(pairs), 1)


def _get_role(sentence: AnalyzedSentence, index: int) -> tuple[str, int]:
    """Return "agent", "patient" or "", whatever the voice, and the index of the verb."""
    parse = sentence.parse
    if parse.deps[parse.heads[index]] == Dependency.AGENT:
        index = parse.heads[index]
    label = parse.deps[index]
    return "agent" if label in _AGENTS else "patient" if label in _PATIENTS else "", parse.heads[index]


def _add_function_words(alignment: PairAlignment, features: Features) -> None:
    claim = alignment.claim
    for name in (*_QUANTIFIER_CLASSES, "negation"):
        is_stated = any(sentence.has_cue(name) for sentence in alignment.premises)
        if claim.has_cue(name) != is_stated:
            features[f"{name} {'dropped' if is_stated else 'added'}"] = 1
    features["negation in both"] = claim.has_cue("negation") and "negation added" not in features
    features["superlative added"] = any(
        claim.parse.tags[i] in ("JJS", "RBS") for i in alignment.list_uncovered()
    )
    for index, link in alignment.links.items():
        determiners = [
            {sentence.parse.norms[child] for child in sentence.list_children(token, Dependency.DET)}
            for sentence, token in ((claim, index), link[:2])
        ]
        features["determiner changed"] += 0.5 * (determiners[0] != determiners[1])
