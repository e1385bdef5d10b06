"""The features and vetoes of a premise and claim pair, apart from the classifiers."""

import pytest

from entails.entailment.alignment import PairAlignment, analyze_text
from entails.entailment.features import compute_pair_features
from entails.entailment.quantities import compare_quantity
from entails.entailment.vetoes import list_vetoes
from entails_api.results import Verdict


def compute_features(premise, claim, context=""):
    return compute_pair_features(PairAlignment(analyze_text(claim), [analyze_text(premise)], context))


@pytest.mark.parametrize(
    ("premise", "claim", "expected"),
    [
        ("It sold 24 million copies.", "It sold more than 23 million copies.", "satisfied"),
        ("It sold 24 million copies.", "It sold fewer than 23 million copies.", "violated"),
        ("It opened in 2008.", "It opened before 2010.", "satisfied"),
        ("It opened in 2012.", "It opened before 2010.", "violated"),
        ("It opened in 1984.", "It opened in the 1980s.", "satisfied"),
        ("We refund up to $200.", "We refund up to $500.", "violated"),
        ("It costs 200 dollars.", "It costs $200.", "equal"),
        ("It has 1,204 rooms.", "It has 1,200 rooms.", "near"),
        ("It has over 100 rooms.", "It has over 200 rooms.", "overlapping"),
        ("It has 12 cats and many more animals, such as 30 dogs.", "It has 30 cats.", "misplaced"),
        ("She was born on March 11, 1969.", "She was born before January 1970.", "satisfied"),
        ("He signed on 6 August.", "He signed after August 7, 2018.", "violated"),
        ("He signed on 6 August 2018.", "He signed on August 6, 2018.", "equal"),
        ("He signed on 6 August 2018.", "He signed in 2018.", "equal"),
        ("It earned $336.5million.", "It earned more than $336 million.", "satisfied"),
        ("It has rooms.", "It has 12 rooms.", "absent"),
    ],
)
def test_quantity_comparison(premise, claim, expected):
    [claimed] = analyze_text(claim).quantities
    assert compare_quantity(claimed, analyze_text(premise).quantities) == expected


@pytest.mark.parametrize(
    ("premise", "claim", "expected"),
    [
        ("Ann hopes to buy a farm.", "Ann bought a farm.", ["inside attitude"]),
        ("Ann believes that the farm is large.", "The farm is big.", ["inside attitude"]),
        ("If it rains, the match moves indoors.", "The match moves indoors.", ["condition dropped"]),
        ("If the river floods, we leave.", "The river floods.", ["inside condition"]),
        ("Ann bought a farm.", "Ann bought a farm in Kenya.", ["name missing"]),
        ("All temporary staff members wear badges.", "All members wear badges.", ["restrictor dropped"]),
        ("Visitors with children park for free.", "Visitors park for free.", ["restrictor dropped"]),
        ("Visitors with children park for free.", "Some visitors park for free.", []),
        ("The clerk allegedly stole a pen.", "The clerk took a pen.", ["hedge on predicate dropped"]),
        ("Staff are encouraged to cycle to work.", "Staff must cycle to work.", ["option made a duty"]),
        ("The new fan is quieter than the old one.", "The new fan is quiet.", ["comparative made absolute"]),
        ("He was born in Paris.", "Salt was born in Paris.", ["pronoun given another referent"]),
        ("Williams can swim.", "William can swim.", ["name missing"]),
        ("Ann managed to buy a farm.", "Ann bought a farm.", []),
        ("If it rains, the match moves indoors.", "The match is indoors if it rains.", []),
        ("The World Health Organization met.", "The WHO met.", []),
    ],
)
def test_vetoes(premise, claim, expected):
    assert list_vetoes(compute_features(premise, claim), Verdict.TRUE) == expected


def test_a_word_outside_the_lexicon_must_be_in_the_premise():
    premise = "The patient takes velmarine daily."
    vetoes = list_vetoes(compute_features(premise, "The patient takes veltrazine."), Verdict.TRUE)
    assert vetoes == ["unknown word missing"]
    assert not list_vetoes(compute_features(premise, "The patient takes velmarine."), Verdict.TRUE)


def test_a_bare_noun_does_not_replace_a_named_subject():
    premise = "In 1950, Keller sold a farm."
    assert "named subject replaced" in list_vetoes(
        compute_features(premise, "Copper sold a farm."), Verdict.TRUE
    )
    assert "named subject replaced" not in compute_features(premise, "The man sold a farm.")


def test_context_supplies_a_name():
    assert "name missing" not in compute_features("The farm is large.", "The farm in Kenya is big.", "Kenya.")


def test_roles_are_compared_whatever_the_voice():
    assert "role swapped" in compute_features("The dog chased the fox.", "The fox chased the dog.")
    assert "role swapped" not in compute_features("The dog chased the fox.", "The fox was chased by the dog.")


def test_an_edit_is_counted_by_its_polarity():
    assert "modifier deleted up" in compute_features("Ann owns a red car.", "Ann owns a car.")
    assert "modifier deleted down" in compute_features(
        "Ann does not own a red car.", "Ann does not own a car."
    )


@pytest.mark.parametrize(
    ("premise", "claim", "expected"),
    [
        ("Guests may use the pool.", "Guests are allowed to use the pool.", "force equal"),
        ("Guests must not use the pool.", "Guests cannot use the pool.", "force equal"),
        ("Guests must wear a cap.", "Guests do not have to wear a cap.", "force opposed"),
        ("Guests are not required to wear a cap.", "Guests must not wear a cap.", "force changed"),
        ("The gift is irrevocable.", "The gift can be revoked.", "antonyms"),
        ("Diving is prohibited.", "Diving is permitted.", "antonyms"),
        ("We refund up to $200.", "We refund up to $500.", "measure changed"),
        ("The nurse called an ambulance.", "Nurses call ambulances.", "subject generalized"),
    ],
)
def test_a_difference_has_its_feature(premise, claim, expected):
    assert expected in compute_features(premise, claim)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Peru is not a poet.", "Peru is a poet."),
        ("It won't rain.", "It will rain."),
        ("No cat sings.", None),
    ],
)
def test_the_affirmative_of_a_claim(claim, expected):
    assert analyze_text(claim).affirmative_text == expected
