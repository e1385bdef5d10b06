"""Random finite worlds, and a small grammar whose sentences each have a truth value in them.

The semantics is classical, with quantifiers in the order of their words, and owes nothing to the engine.
Sentences whose scope English leaves open ("Every dog does not swim") are not generated.
"""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from soundness.proof_replay import SearchedClaim, prove_claims

# Each noun with its parent in WordNet. "Wug" and "blicket" are not there, and so may be any things.
TAXONOMY = {"poodle": "dog", "dog": "mammal", "hamster": "mammal", "mammal": "animal", "parrot": "animal"}
NOUNS = (*TAXONOMY, "animal", "wug", "blicket")
NAMES = ("Rex", "Bella", "Otto")
ADJECTIVES = ("hungry", "wet", "brown")
INTRANSITIVE = ("swim", "sleep", "sing")
TRANSITIVE = {"chase": "chased", "admire": "admired"}
PREMISES, CLAIMS = 16, 50


class Determiner(NamedTuple):
    words: str
    plural: bool
    holds: Callable[[int, int], bool]
    """Given how many of the noun's things are in the predicate, and how many there are."""
    presupposes: bool = False
    """Asserting it implies that there are such things."""


SOME = Determiner("some", True, lambda n, _: n > 0)
EVERY = Determiner("every", False, lambda n, total: n == total, presupposes=True)
ALL = EVERY._replace(words="all", plural=True)
NO = Determiner("no", False, lambda n, _: n == 0, presupposes=True)
A, ANY = SOME._replace(words="a", plural=False), SOME._replace(words="any", plural=False)
PROPORTIONS = (
    Determiner("most", True, lambda n, total: 2 * n > total),
    Determiner("at least two", True, lambda n, _: n >= 2),
    Determiner("at least three", True, lambda n, _: n >= 3),
    Determiner("more than two", True, lambda n, _: n > 2),
    Determiner("at most two", True, lambda n, _: n <= 2),
    Determiner("fewer than two", True, lambda n, _: n < 2),
    Determiner("exactly one", False, lambda n, _: n == 1),
    Determiner("exactly two", True, lambda n, _: n == 2),
)
NOT_ALL = Determiner("not all", True, lambda n, total: n < total, presupposes=True)
SUBJECTS = (*[SOME, EVERY, ALL, NO] * 3, NOT_ALL, NO._replace(plural=True), *PROPORTIONS)
OBJECTS = (*[A, EVERY, NO._replace(presupposes=False)] * 4, *PROPORTIONS)


class World:
    """Individuals are numbers. Every noun of WordNet's has a member, and lies within its parent."""

    def __init__(self, rng):
        kinds = [*TAXONOMY, *rng.choices([*TAXONOMY, None], k=rng.randint(0, 3))]
        rng.shuffle(kinds)
        self.domain = frozenset(range(len(kinds)))
        self.named = dict(zip(NAMES, self.domain, strict=False))
        self.sets = {
            word: self._sample_subset(rng) for word in (*ADJECTIVES, *INTRANSITIVE, "wug", "blicket")
        }
        for individual, kind in enumerate(kinds):
            noun = kind
            while noun:
                self.sets[noun] = self.sets.get(noun, frozenset()) | {individual}
                noun = TAXONOMY.get(noun)
        self.objects = {verb: [self._sample_subset(rng) for _ in kinds] for verb in TRANSITIVE}
        # Sentences that share their few words bear on each other more often.
        self.nouns, self.names = rng.sample(NOUNS, 3), rng.sample(NAMES, 2)
        self.adjectives, self.verbs = rng.sample(ADJECTIVES, 2), rng.sample(INTRANSITIVE, 2)
        self.transitive = rng.sample(list(TRANSITIVE), rng.randint(1, 2))

    def _sample_subset(self, rng):
        density = rng.choice([0.1, 0.5, 0.9])
        return frozenset(individual for individual in self.domain if rng.random() < density)


class Phrase(NamedTuple):
    text: str
    value: object
    """A noun's or a predicate's set, a noun phrase's test of a set, or a sentence's truth."""
    felicitous: bool = True
    """What asserting it presupposes is so."""
    plural: bool = False


class Grammar:
    """Builds one sentence. Its choices are kept by place, so that forgetting a few gives a near neighbour."""

    def __init__(self, world, rng, choices):
        self.world, self.rng, self.choices = world, rng, choices

    def pick_option(self, choice_key, options):
        if self.choices.get(choice_key) not in options:
            self.choices[choice_key] = self.rng.choice(options)
        return self.choices[choice_key]

    def generate_sentence(self):
        form = self.pick_option(
            "form", ["clause"] * 14 + ["and", "or", "if", "if", "rule", "rule", "only", "not"]
        )
        phrase = (
            self._generate_rule()
            if form == "rule"
            else self._generate_only()
            if form == "only"
            else self._generate_compound(form)
        )
        return phrase._replace(text=f"{phrase.text[0].upper()}{phrase.text[1:]}.")

    def _generate_compound(self, form):
        first = self.generate_clause("first", 2 if form == "clause" else 0)
        if form == "clause":
            return first
        if form == "not":
            return Phrase(f"it is not true that {first.text}", not first.value, first.felicitous)
        second = self.generate_clause("second", 0)
        if form == "if":
            # Where the condition holds, the main clause is asserted, with all that it presupposes.
            felicitous = first.felicitous or not second.value
            return Phrase(f"if {second.text}, then {first.text}", first.value or not second.value, felicitous)
        if form == "or":
            return Phrase(f"{first.text}, or {second.text}", first.value or second.value)
        felicitous = first.felicitous and second.felicitous
        return Phrase(f"{first.text}, and {second.text}", first.value and second.value, felicitous)

    def _generate_rule(self):
        condition, result = (
            self.generate_predicate("if", False, 0),
            self.generate_predicate("first/does", False, 0),
        )
        holds, felicitous = condition.value <= result.value, result.felicitous or not condition.value
        return Phrase(f"if something {condition.text} then it {result.text}", holds, felicitous)

    def _generate_only(self):
        noun, does = (
            self.generate_noun("first/who", True, 0),
            self.generate_affirmative("first/does", True, 0),
        )
        return Phrase(f"only {noun.text} {does.text}", does.value <= noun.value, bool(does.value))

    def generate_clause(self, choice_key, depth):
        subject = self.generate_noun_phrase(f"{choice_key}/who", SUBJECTS, depth)
        deniable = subject.text.split()[0] in (*NAMES, "some", "most") and " and " not in subject.text
        build = self.generate_predicate if deniable else self.generate_affirmative
        does = build(f"{choice_key}/does", subject.plural, depth)
        if depth and (word := self.pick_option(f"{choice_key}/join", [""] * 8 + ["and", "or"])):
            does, other = (
                self.generate_affirmative(f"{choice_key}/{n}", subject.plural, 0) for n in ("does", "also")
            )
            members = does.value & other.value if word == "and" else does.value | other.value
            does = Phrase(f"{does.text} {word} {other.text}", members, does.felicitous and other.felicitous)
        return Phrase(
            f"{subject.text} {does.text}", subject.value(does.value), subject.felicitous and does.felicitous
        )

    def generate_noun_phrase(self, choice_key, determiners, depth):
        if self.pick_option(f"{choice_key}/named", [True, False, False]):
            name = self.pick_option(f"{choice_key}/name", self.world.names)
            return Phrase(name, lambda members: self.world.named[name] in members)
        determiner = self.pick_option(f"{choice_key}/determiner", determiners)
        noun = self.generate_noun(choice_key, determiner.plural, depth)
        return Phrase(
            _add_article(noun.text) if determiner is A else f"{determiner.words} {noun.text}",
            lambda members: determiner.holds(len(noun.value & members), len(noun.value)),
            bool(noun.value) or not determiner.presupposes,
            determiner.plural,
        )

    def generate_noun(self, choice_key, plural, depth):
        word = self.pick_option(f"{choice_key}/noun", self.world.nouns)
        text, members = word + "s" * plural, self.world.sets[word]
        if adjective := self.pick_option(f"{choice_key}/adjective", [*self.world.adjectives, *[""] * 6]):
            text, members = f"{adjective} {text}", members & self.world.sets[adjective]
        if depth and self.pick_option(f"{choice_key}/relative", [True, False, False, False]):
            does = self.generate_predicate(f"{choice_key}/that", plural, 0)
            text, members = f"{text} that {does.text}", members & does.value
        return Phrase(text, members)

    def generate_predicate(self, choice_key, plural, depth):
        if not self.pick_option(f"{choice_key}/denied", [True, False, False]):
            return self.generate_affirmative(choice_key, plural, depth)
        does = self.generate_affirmative(choice_key, True, depth, objects=(ANY, ANY, EVERY))
        if does.text.startswith("are "):
            does = self.generate_affirmative(choice_key, plural, depth, objects=(ANY, ANY, EVERY))
            text = does.text.replace(" ", " not ", 1)
        else:
            text = f"{'do' if plural else 'does'} not {does.text}"
        return Phrase(text, self.world.domain - does.value, does.felicitous)

    def generate_affirmative(self, choice_key, plural, depth, objects=OBJECTS):
        world, be, ending = self.world, "are" if plural else "is", "" if plural else "s"
        form = self.pick_option(
            f"{choice_key}/form", ["does", "does", "is", "is", "is a", "acts", "acts", "undergoes"]
        )
        if form == "does":
            verb = self.pick_option(f"{choice_key}/verb", world.verbs)
            return Phrase(verb + ending, world.sets[verb])
        if form == "is":
            adjective = self.pick_option(f"{choice_key}/adjective", world.adjectives)
            return Phrase(f"{be} {adjective}", world.sets[adjective])
        if form == "is a":
            noun = self.generate_noun(choice_key, plural, 0)
            return Phrase(f"{be} {noun.text if plural else _add_article(noun.text)}", noun.value)
        verb = self.pick_option(f"{choice_key}/verb", world.transitive)
        other, related = (
            self.generate_noun_phrase(f"{choice_key}/whom", objects, depth // 2),
            world.objects[verb],
        )
        if form == "acts":
            text, partners = f"{verb}{ending} {other.text}", related
        else:
            text = f"{be} {TRANSITIVE[verb]} by {other.text}"
            partners = [{y for y in world.domain if x in related[y]} for x in sorted(world.domain)]
        return Phrase(text, frozenset(x for x in world.domain if other.value(partners[x])), other.felicitous)


def _add_article(noun):
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


class Case(NamedTuple):
    seed: int
    truth: bool
    result: SearchedClaim

    @property
    def outcome(self):
        return self.result.outcome

    @property
    def decided(self):
        return self.outcome.verdict != "unknown"

    @property
    def wrong(self):
        return self.decided and self.outcome.verdict != str(self.truth).lower()

    def __str__(self):
        cited = " ".join(premise.text for proof in self.outcome.proofs for premise in proof.premises)
        return f"world {self.seed}: {cited} => {self.result.claim.text} {self.outcome.verdict}"


def generate_sentences(seed):
    """True premises about one world, and other sentences with their truth. Most are near a premise."""
    rng = random.Random(seed)
    world, premises, claims = World(rng), {}, {}

    def sample_neighbor(changes):
        choices = dict(rng.choice(list(premises.values()))) if premises and changes else {}
        for choice_key in rng.sample(sorted(choices), min(changes, len(choices))):
            del choices[choice_key]
        return Grammar(world, rng, choices).generate_sentence(), choices

    while len(premises) < PREMISES:
        sentence, choices = sample_neighbor(rng.choice([0, 4]))
        if sentence.value and sentence.felicitous:
            premises[sentence.text] = choices
    while len(claims) < CLAIMS:
        sentence, _ = sample_neighbor(rng.choice([0, 1, 1, 1, 2, 2, 2, 3]))
        if sentence.text not in premises:
            claims[sentence.text] = sentence.value
    return list(premises), claims


def generate_cases(seed) -> Iterator[Case]:
    """Load the premises of one world, and ask its claims strictly."""
    premises, claims = generate_sentences(seed)
    for result, truth in zip(prove_claims(premises, list(claims), strict=True), claims.values(), strict=True):
        yield Case(seed, truth, result)
