"""Analyze: the polarity and sense of each word of a sentence, its predicates, its facts and its parse."""

from entails.generation import realizer
from entails.inference.polarity_marking import derive_polarities
from entails.lexicon.entries import Entry, find_entries
from entails.lexicon.senses import compute_best_probability, prior
from entails.lexicon.wordnet import wordnet
from entails.semantics.reader import get_skip_reason, read_claims
from entails.semantics.senses import disambiguate_entries
from entails.syntax.labels import AUXILIARIES, Dependency
from entails.syntax.parse import Parse
from entails.syntax.parser import DEFAULT_PARSER, Parser
from entails.syntax.queries import find_child, has_child
from entails.tasks.semantic_roles import label_predicates
from entails_api.limits import check_claim
from entails_api.results import Analysis, Operator, Word


def analyze(sentence: str, parser: Parser = DEFAULT_PARSER) -> Analysis:
    check_claim(sentence)
    analysis = read_claims([sentence], parser=parser)[0]
    parse = analysis.parse
    senses, words = _choose_senses(parse), []
    for token, derivation in enumerate(derive_polarities(analysis)):
        text, start = parse.words[token], parse.starts[token]
        sense_key, probability = senses.get(token, (None, 0.0))
        words.append(
            Word(
                text,
                parse.lemmas[token],
                parse.tags[token],
                derivation.polarity.value,
                sense_key,
                start,
                start + len(text),
                tuple(Operator(operator, effect.value) for operator, effect in derivation.operators),
                probability,
            )
        )
    facts = () if get_skip_reason(parse) else analysis.facts
    return Analysis(
        sentence,
        tuple(words),
        tuple(realizer.realize_sentence(fact.tree) for fact in facts),
        label_predicates(analysis),
        parse.confidence,
        parse.unseen_rules,
    )


def _choose_senses(parse: Parse) -> dict[int, tuple[str, float]]:
    """Return the best sense key and its probability by token. Each word of a compound has the compound's."""
    entries = [
        _attach_particle(parse, entry)
        for entry in find_entries(parse.norms, parse.lemmas, parse.tags)
        if entry.lemma not in ("be", "have", "do", "not")
        or parse.deps[entry.head] not in (*AUXILIARIES, Dependency.NEG)
    ]
    chosen = {}
    for (lemma, pos, tokens), senses in zip(entries, disambiguate_entries(parse, entries), strict=True):
        if len(tokens) == 1 and parse.tags[tokens[0]] == "NNP":
            # "Apple" is not the noun that it spells, but "the Commission" is.
            is_description = has_child(parse, tokens[0], (Dependency.DET,))
            proper_senses = tuple(s for s in prior(lemma, pos) if wordnet().is_proper(lemma, s[0]))
            senses = proper_senses or (senses if is_description else ())
        if senses:
            best = wordnet().sense_key(lemma, pos, senses[0][0]), round(compute_best_probability(senses), 3)
            chosen.update(dict.fromkeys(tokens, best))
    return chosen


def _attach_particle(parse: Parse, entry: Entry) -> Entry:
    """Return the phrasal verb that `entry` forms with a separated particle ("pull us out"), or `entry`."""
    particle = find_child(parse, entry.head, (Dependency.PRT,))
    lemma = "" if particle is None else f"{entry.lemma}_{parse.norms[particle]}"
    return entry._replace(lemma=lemma) if entry.pos == "v" and wordnet().synsets(lemma, "v") else entry
