import pytest

from entails import KnowledgeBase
from entails.semantics.reader import read_sentences
from entails.tasks.split import split
from entails.tasks.splitting.parse_error_filters import is_truncated
from entails.tasks.splitting.token_alignment import TokenAlignment
from entails_api.errors import InvalidInput, LimitExceeded

SENTENCES = {
    "Born in Hawaii, Obama attended Columbia.": ["Obama attended Columbia", "Obama was born in Hawaii"],
    "Hanna Wolska, a Polish chemist who discovered a dye, won two medals.": [
        "Hanna Wolska won two medals",
        "Hanna Wolska was a Polish chemist",
        "Hanna Wolska discovered a dye",
    ],
    "Ana and Raj washed the plates and the cups.": [
        "Ana washed the plates",
        "Ana washed the cups",
        "Raj washed the plates",
        "Raj washed the cups",
    ],
    "Lena managed to open the gate.": ["Lena managed to open the gate", "Lena opened the gate"],
    "Lena failed to open the gate.": ["Lena failed to open the gate", "Lena did not open the gate"],
    "Neither owls nor bats eat hay.": ["Owls do not eat hay", "Bats do not eat hay"],
    "Ann is a pilot and lives in Oslo.": ["Ann is a pilot", "Ann lives in Oslo"],
    "The bridge was opened in Porto in 1886.": [
        "The bridge was opened in Porto",
        "The bridge was opened in 1886",
    ],
    "The road closed because the river rose.": ["The road closed", "The river rose"],
    "Omar claims that the shop sells bread.": ["Omar claims that the shop sells bread"],
    "If the river floods, the road closes.": ["If the river floods, the road closes"],
    "Paul bought a bike or a scooter.": ["Paul bought a bike or a scooter"],
    "Animals that live in caves have poor eyesight.": ["Animals that live in caves have poor eyesight"],
    "Nobody entered the building without a badge.": ["Nobody entered the building without a badge"],
    "Tom did not eat fish on Friday.": ["Tom did not eat fish on Friday"],
}


def split_texts(sentence, **options):
    return [clause.text for clause in split(sentence, **options)]


def split_triples(sentence):
    return [clause.triple for clause in split(sentence)]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_a_sentence_yields_the_clauses_that_it_entails_and_no_others(sentence):
    assert sorted(split_texts(sentence)) == sorted(SENTENCES[sentence])


@pytest.mark.parametrize(
    ("sentence", "clause"),
    [
        ("Metals such as tin conduct heat.", "Tin conducts heat"),
        ("A medal went to chemist Hanna Wolska.", "Hanna Wolska was a chemist"),
        ("The band played at such venues as Usher Hall and Caird Hall.", "The band played at Caird Hall"),
        ("Metals such as tin conduct heat.", "Tin is a metal"),
        ("Oslo (the capital) lies on a fjord.", "Oslo is the capital"),
        ("Nora's dog barked.", "Nora had a dog"),
        ("The vet examined and treated the foal.", "The vet examined the foal"),
        ("Oslo (the capital) lies on a fjord.", "Oslo lies on a fjord"),
        ("The embryo forms the basic organs, including the heart.", "The heart is a basic organ"),
        ("One team, led by Ann, rejects the plan.", "One team, led by Ann, rejects the plan"),
        ("Iron(II) oxide is a powder used in cosmetics.", "Iron(II) oxide is a powder"),
        ("Some animals, such as owls, hunt mice.", "Owls are animals"),
        ("Ann wrote a book on the god Hephaestus.", "Hephaestus was a god"),
        ("Raj read the book that Ann wrote.", "Ann wrote the book"),
    ],
)
def test_a_construction_yields_its_clause(sentence, clause):
    assert clause in split_texts(sentence)


@pytest.mark.parametrize(
    ("sentence", "clause"),
    [
        ("The main threats are fire and drought.", "The main threats are fire"),
        ("The product is called acetyl CoA by chemists.", "CoA is an acetyl"),
        ("Frogs live in ponds, including the bullfrog.", "Frogs live in the bullfrog"),
        ("The size and shape of cells matter to doctors.", "The shape matters to doctors"),
        ("Knowing the risks, the plan changed.", "The plan knew the risks"),
        ("The remains were turned into fuels such as coal or oil.", "The remains were turned into coal"),
        ("Each field is small in size and divided into plots by hedges.", "Each field divided into plots"),
        ("In 2011, reserves were put at ten million dollars.", "In 2011, reserves were put"),
        ("The largest of the lakes are Lake Erie and Lake Huron.", "The largest of the lakes are Lake Erie"),
        ("The set is comprised of a cup and a plate.", "The set is comprised of a cup"),
        ("The windows gave the crew a wide view.", "The windows gave a wide view"),
        ("Ann corresponded with Raj until 1990.", "Ann corresponded until 1990"),
        ("The Greeks associated Apollo with the sun.", "The Greeks associated Apollo"),
        ("In 1800, art came to be seen as a gift.", "In 1800, art came"),
    ],
)
def test_clauses_from_parse_errors_or_invalid_deletions_are_omitted(sentence, clause):
    assert clause not in split_texts(sentence)


def test_a_preposition_of_three_words_is_never_cut():
    [reading] = read_sentences(["Ann wrote in response to Raj."])
    surface = TokenAlignment(reading.parse, [reading.tree])
    wordings = {"Ann wrote": [0, 1], "Ann wrote in response": [0, 1, 2, 3], "Ann wrote to Raj": [0, 1, 4, 5]}
    assert [text for text, tokens in wordings.items() if not is_truncated(tokens, surface)] == ["Ann wrote"]


def test_a_compound_with_a_dash_is_never_cut():
    [reading] = read_sentences(["Ann won the Oslo–Bergen race."])
    assert is_truncated([0, 1, 2, 3], TokenAlignment(reading.parse, [reading.tree]))


def test_every_clause_is_proved_by_its_own_sentence():
    with KnowledgeBase() as kb:
        for sentence in [
            *SENTENCES,
        ]:
            answers = kb.ask_many(split_texts(sentence, short=True), premises=[sentence], allow_learned=False)
            assert {answer.verdict for answer in answers} == {"true"}


def test_short_forms_come_only_on_request():
    sentence = "Anchovies were an ideal topping for Italian sailors."
    assert "Anchovies were a topping" not in split_texts(sentence)
    assert "Anchovies were a topping" in split_texts(sentence, short=True)


def test_a_short_form_is_entailed_by_its_sentence():
    assert "No cats eat fish" not in split_texts("No black cats eat raw fish.", short=True)
    assert "Victor carried a passport" not in split_texts("Victor carried a fake passport.", short=True)


def test_a_triple_is_in_the_words_of_its_sentence():
    assert split_triples("Obama was born in Hawaii.") == [("Obama", "was born in", "Hawaii")]
    assert split_triples("The sky is blue.") == [("The sky", "is", "blue")]
    assert split_triples("Dogs bark.") == [None]


def test_a_preposition_is_all_in_the_relation():
    assert split_triples("Ann was born in Austin, Texas.") == [("Ann", "was born in", "Austin, Texas")]
    assert split_triples("Cells move in response to light.") == [("Cells", "move in response to", "light")]


@pytest.mark.parametrize(
    "text", ["", "Did the pilot land?", "Close the valve.", "| Name | Age |", "Le chat est là."]
)
def test_what_asserts_nothing_yields_nothing(text):
    assert split(text) == []


# What users of other Open IE systems report.


@pytest.mark.parametrize(
    "text",
    [
        "It is.",
        "He said: \"'(",
        "A and and or, but.",
        "She is, was, and will be.",
        "( ) [ ] is.",
        "x\0y is a z.",
    ],
)
def test_no_sentence_crashes(text):
    assert all(text[clause.start : clause.end] for clause in split(text, short=True))


def test_coordinated_verbs_and_of_phrases_are_kept():
    clause_texts = split_texts("The vet packed a box of bandages, drove north and treated a foal.")
    assert {"The vet packed a box of bandages", "The vet drove north", "The vet treated a foal"} <= set(
        clause_texts
    )


def test_capitals_yield_triples():
    assert split_triples("ALL DRIVERS CARRY PERMITS") == [("ALL DRIVERS", "CARRY", "PERMITS")]


def test_negation_is_kept():
    assert split_triples("Penguins do not eat seeds.") == [("Penguins", "do not eat", "seeds")]


def test_a_clause_leads_back_to_its_sentence():
    text = "Dogs bark.  Born in Hawaii, Obama attended Columbia."
    clause = next(clause for clause in split(text) if clause.text == "Obama attended Columbia")
    assert clause.sentence == "Born in Hawaii, Obama attended Columbia."
    assert text[clause.start : clause.end] == "Obama attended Columbia"
    assert 0 < clause.confidence <= 1


def test_a_run_on_sentence_yields_a_bounded_number_of_clauses():
    def run_on(verbs):
        return (
            "Ann and Raj " + ", ".join(f"sold cups and plates in Oslo on day {n}" for n in range(verbs)) + "."
        )

    assert 0 < len(split(run_on(15))) <= 2 * 48
    assert len(split(run_on(110))) <= 2 * 48


def test_text_past_a_limit_is_refused():
    with pytest.raises(LimitExceeded, match="sentence is longer"):
        split("cats and dogs and " * 500)
    with pytest.raises(LimitExceeded, match="the text has"):
        split("Dogs bark. " * 100_000)
    with pytest.raises(InvalidInput, match="must be a string"):
        split(b"Dogs bark.")
