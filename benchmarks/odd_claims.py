"""Wrong verdicts on deliberately odd claims, such as "Metals speak", against a large knowledge base.

    python benchmarks/odd_claims.py KNOWLEDGE_BASE [--no-learned] [--seed N]

The 500 claims fill templates from word lists, so that each label holds by construction (model-labelled).
`unknown` is never wrong. Another `--seed` draws other claims from the same lists.
"""

import argparse
import random
from collections import Counter
from itertools import product
from pathlib import Path
from string import Formatter

from entails import KnowledgeBase

CLAIMS_PER_TEMPLATE = 20
WORD_LISTS = {
    name: words.split(", ")
    for name, words in {
        "things": "minerals, spoons, glaciers, bricks, triangles, carpets, deserts, acids, ladders, comets, "
        "alloys, islands, pebbles, vowels, tunnels, crystals",
        "human_action": "vote, write novels, pay taxes, speak French, marry, study law, drink wine, pray, "
        "play chess, own land, tell lies, attend school",
        "animals": "sparrows, lobsters, camels, frogs, beetles, salmon, otters, snails, goats, spiders",
        "civic_action": "vote, write novels, pay taxes, publish books, study law, drive trucks, print money",
        "person": "Aristotle, Abraham Lincoln, Isaac Newton, Alexander the Great, Mozart, Charles Darwin, "
        "Augustus, Jane Austen, Archimedes, Napoleon, Shakespeare, Galileo",
        "modern_deed": "invented the smartphone, walked on the Moon, directed a film, flew a helicopter, "
        "won a Nobel Prize, founded Microsoft, played video games, used the Internet",
        "modern_infinitive": "invent the smartphone, walk on the Moon, direct a film, win a Nobel Prize",
        "country": "Angola, Albania, Argentina, Austria, Algeria, Belgium, Brazil, Canada, Egypt, Japan",
        "nonplace": "a mammal, a poet, a vegetable, a chemical element, a guitar, a planet, a disease",
        "nonperson": "a river, a country, a metal, a reptile, a city, a programming language, a volcano",
        "biography": "was born in Paris, died of cancer, married a painter, studied at Oxford, had a wife",
        "concept": "algebra, democracy, anarchism, grammar, gravity, inflation, geometry, poverty, jazz",
        "physical": "has feathers, lays eggs, is made of copper, eats fish, weighs 5 kilograms, is edible",
        "element": "aluminium, argon, copper, helium, iron, carbon, sodium, gold, oxygen, zinc",
        "far_place": "on Mars, on the Moon, on Jupiter, on Venus, on Neptune",
        "institution": "Parliament meets, Football is played, Wheat is grown, Elections are held, "
        "English is spoken, Trains run, Taxes are collected",
        "city": "Amsterdam, Athens, Berlin, Cairo, Dublin, Lisbon, Madrid, Oslo, Vienna",
        "other_country": "Peru, Kenya, Vietnam, Mongolia, Chile, Nepal",
        "future_year": "2950, 3020, 4100",
    }.items()
}
FALSE_TEMPLATES = (
    "{things} {human_action}",
    "Some {things} {human_action}",
    "All {things} {human_action}",
    "{things} can {human_action}",
    "{animals} {civic_action}",
    "{animals} are {things}",
    "{things} are {animals}",
    "{things} eat {animals}",
    "{person} {modern_deed}",
    "{person} is {nonperson}",
    "{person} was born in {future_year}",
    "{person} lived {far_place}",
    "{country} is {nonplace}",
    "{country} {biography}",
    "{country} is located {far_place}",
    "{concept} {physical}",
    "{concept} is {nonperson}",
    "{element} {biography}",
    "{institution} {far_place}",
    "{city} is the capital of {other_country}",
    "{city} is in northern {other_country}",
)
TRUE_TEMPLATES = (
    "{things} do not {human_action}",
    "No {animals} {civic_action}",
    "{person} did not {modern_infinitive}",
    "{country} is not {nonplace}",
)


def generate_claims(seed: int) -> dict[str, bool]:
    """Return `CLAIMS_PER_TEMPLATE` claims for each template, with their truth values."""
    rng, claims = random.Random(seed), {}
    for template in (*FALSE_TEMPLATES, *TRUE_TEMPLATES):
        fields = [field for _, field, _, _ in Formatter().parse(template) if field]
        for words in rng.sample(list(product(*(WORD_LISTS[field] for field in fields))), CLAIMS_PER_TEMPLATE):
            text = template.format_map(dict(zip(fields, words, strict=True)))
            claims[text[0].upper() + text[1:]] = template in TRUE_TEMPLATES
    return claims


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kb", type=Path, help="the directory of a loaded knowledge base")
    parser.add_argument("--no-learned", action="store_true", help="ask with allow_learned=False")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not arguments.kb.is_dir():
        parser.error(f"there is no knowledge base at {arguments.kb}")
    claims = generate_claims(arguments.seed)
    with KnowledgeBase(arguments.kb) as kb:
        answers = kb.ask_many(list(claims), allow_learned=not arguments.no_learned)
    wrong_answers = [
        answer
        for answer, is_true in zip(answers, claims.values(), strict=True)
        if answer.verdict not in ("unknown", "true" if is_true else "false")
    ]
    for answer in wrong_answers:
        citations = " ".join(premise.text for proof in answer.proofs for premise in proof.premises)
        print(f"{answer.verdict} ({answer.proofs[0].basis}): {answer.claim} <= {citations or 'WordNet'}")
    verdict_counts = Counter(answer.verdict.value for answer in answers)
    print(f"{len(wrong_answers)} wrong verdicts in {len(claims)} claims; verdicts: {dict(verdict_counts)}")


if __name__ == "__main__":
    main()
