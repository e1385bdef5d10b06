"""The guided search finds the cheapest proof that a blind one does, whatever the mutations cost.

The blind search knows no index and no alignment. It applies every single mutation that a small vocabulary
allows, until it meets a premise.
"""

import random
from functools import cache
from typing import NamedTuple

import pytest

from entails import KnowledgeBase
from entails.inference.costs import INITIAL_WEIGHTS, Costs
from entails.inference.prover import prove_claim
from entails.inference.uniform_cost import search_uniform_cost
from entails.lexicon.senses import prior
from entails.lexicon.wordnet import wordnet
from entails.semantics.reader import read_claims

NOUNS = ("poodle", "hamster", "rodent", "mammal", "animal")
ADJECTIVES = ("hungry", "wet")
UP, DOWN, FLAT = "up", "down", "flat"
# The polarity of the noun and of the predicate, and the determiners that imply this one, by their mutation.
DETERMINERS = {
    "some": (
        UP,
        UP,
        {"most": "quantifier", "at least two": "quantifier", "at least three": "quantifier", "all": "import"},
    ),
    "at least two": (UP, UP, {"at least three": "number"}),
    "at least three": (UP, UP, {}),
    "most": (FLAT, UP, {"all": "import"}),
    "all": (DOWN, UP, {}),
    "at most three": (DOWN, DOWN, {"at most two": "number", "no": "quantifier"}),
    "at most two": (DOWN, DOWN, {"no": "quantifier"}),
    "no": (DOWN, DOWN, {}),
}


class Phrase(NamedTuple):
    noun: str
    adjectives: frozenset

    def __str__(self):
        return " ".join([*sorted(self.adjectives), self.noun])


class Template(NamedTuple):
    text: str
    is_object_in_subject: bool = False
    """The object is in a relative clause, so it has the polarity of the subject's noun."""
    is_object_negated: bool = False
    determiners: tuple = tuple(DETERMINERS)


TEMPLATES = {
    "transitive": Template("{determiner} {subject}s admire {article} {object}."),
    "preposition": Template("{determiner} {subject}s slept near {article} {object}."),
    "relative clause": Template(
        "{determiner} {subject}s that admire {article} {object} can swim.", is_object_in_subject=True
    ),
    "negation": Template(
        "{determiner} {subject}s do not admire any {object}.",
        is_object_negated=True,
        determiners=("some", "at least two", "at least three", "most"),
    ),
}


class Sentence(NamedTuple):
    template: Template
    determiner: str
    subject: Phrase
    object: Phrase

    def __str__(self):
        article = "an" if str(self.object)[0] in "aeiou" else "a"
        return self.template.text.format(article=article, **self._asdict()).capitalize()


@cache
def compute_hypernym_distance(narrow, wide):
    """Return the log ratio of two nouns' frequencies, if the second lies above the first."""
    lexicon = wordnet()
    low, high = (prior(noun, "n")[0][0] for noun in (narrow, wide))
    if low != high and high in lexicon.ancestors(low):
        return max(lexicon.log_frequency(high) - lexicon.log_frequency(low), 0.5)
    return None


def generate_phrase_mutations(phrase, polarity):
    """Yield the name, the distance and the resulting phrase of each mutation that strengthens a sentence."""
    if polarity == FLAT:
        return
    for noun in NOUNS:
        if (
            hop := compute_hypernym_distance(noun, phrase.noun)
            if polarity == UP
            else compute_hypernym_distance(phrase.noun, noun)
        ):
            yield "hypernym", hop, phrase._replace(noun=noun)
    for adjective in ADJECTIVES:
        if (adjective in phrase.adjectives) == (polarity == DOWN):
            yield "modifier", 1, phrase._replace(adjectives=phrase.adjectives ^ {adjective})


def compute_blind_cost(premises, claim, costs):
    seen = set()

    def generate_successors(state):
        if state in seen:
            return
        seen.add(state)
        sentence, imported = state
        restrictor, scope, stronger = DETERMINERS[sentence.determiner]
        for determiner, mutation in stronger.items():
            following = sentence._replace(determiner=determiner), mutation == "import"
            yield costs.table[mutation, False, True], following
        # "All" implies that its own subject exists, so after that step the subject must be the premise's.
        polarities = {"subject": FLAT if imported else restrictor, "object": scope}
        if sentence.template.is_object_in_subject:
            polarities["object"] = polarities["subject"]
        elif sentence.template.is_object_negated:
            polarities["object"] = DOWN
        for field, polarity in polarities.items():
            for mutation, hop, phrase in generate_phrase_mutations(getattr(sentence, field), polarity):
                following = sentence._replace(**{field: phrase}), imported
                yield costs.table[mutation, polarity == DOWN, True] * hop, following

    found = search_uniform_cost(
        [(0.0, (claim, False))], generate_successors, lambda s: s[0] in premises, costs.threshold
    )
    return next((cost for cost, _ in found), None)


def sample_sentence(rng, template):
    def sample_phrase():
        return Phrase(rng.choice(NOUNS), frozenset(word for word in ADJECTIVES if rng.random() < 0.25))

    return Sentence(template, rng.choice(template.determiners), sample_phrase(), sample_phrase())


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_guided_and_blind_search_agree_on_the_cheapest_cost(template, seed):
    rng = random.Random(seed)
    costs = Costs({name: weight * rng.uniform(0.2, 5) for name, weight in INITIAL_WEIGHTS.items()})
    premises = dict.fromkeys(sample_sentence(rng, template) for _ in range(50))
    claims = [sample_sentence(rng, template) for _ in range(30)]
    expected = {str(claim): compute_blind_cost(premises, claim, costs) for claim in claims}
    found = {}
    with KnowledgeBase() as kb:
        kb.add([str(premise) for premise in premises])
        with kb.view() as stored:
            for text, reading in zip(expected, read_claims(list(expected)), strict=True):
                proof = prove_claim(stored, reading, costs, strict=True).support
                found[text] = proof and proof.cost
    assert found == pytest.approx(expected)
    assert 5 <= sum(map(bool, expected.values())) < len(expected)
