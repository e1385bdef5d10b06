import pytest

from entails.lexicon.morphology import inflect, lemmatize


def parse_cases(by_tag):
    return [(tag, *pair.split("/")) for tag, pairs in by_tag.items() for pair in pairs.split()]


BOTH_WAYS = parse_cases(
    {
        "NNS": """leaf/leaves man/men glass/glasses species/species bus/buses house/houses tie/ties
            fly/flies tomato/tomatoes photo/photos shoe/shoes virus/viruses sheep/sheep mouse/mice
            person/people human/humans fireman/firemen woman/women analysis/analyses wumpus/wumpuses
            quoll/quolls wiki/wikis""",
        "VBZ": "be/is have/has go/goes use/uses die/dies try/tries watch/watches blorp/blorps",
        "VBD": """see/saw find/found fall/fell leave/left lay/laid hope/hoped hop/hopped tape/taped
            stare/stared star/starred prefer/preferred visit/visited need/needed put/put carry/carried
            tokenize/tokenized wug/wugged""",
        "VBN": "eat/eaten be/been write/written grind/ground",
        "VBG": "die/dying see/seeing sing/singing run/running make/making dye/dyeing google/googling",
        "JJR": "good/better big/bigger large/larger happy/happier cute/cuter",
        "JJS": "bad/worst thin/thinnest",
        "RBR": "well/better fast/faster",
    }
)


@pytest.mark.parametrize(("tag", "lemma", "form"), BOTH_WAYS)
def test_inflection_and_back(tag, lemma, form):
    assert inflect(lemma, tag) == form
    assert lemmatize(form, tag) == lemma


@pytest.mark.parametrize(
    ("tag", "lemma", "form"),
    parse_cases(
        {
            "NNS": "impus/impus physics/physics mother-in-law/mothers-in-law ex-wife/ex-wives s/s",
            "NN": "saw/saw glasses/glasses dog/dogs",
            "NNP": "jones/jones",
            "VB": "found/found saw/saw",
            "VBP": "be/are",
            "JJ": "better/better",
        }
    ),
)
def test_the_tag_decides_what_is_inflected(tag, lemma, form):
    assert lemmatize(form, tag) == lemma


def test_compounds_and_long_adjectives():
    assert inflect("give_up", "VBD") == "gave up"
    assert inflect("point_of_view", "NNS") == "points of view"
    assert inflect("polar_bear", "NNS") == "polar bears"
    assert inflect("beautiful", "JJR") == "more beautiful"


@pytest.mark.parametrize("tag", ["NNS", "NN", "VBD", "VBG", "JJR", "RBS", "."])
@pytest.mark.parametrize("word", ["", "-", "_", "犬", "a-" * 5000, "x" * 100_000], ids=lambda word: word[:4])
def test_what_is_no_word_is_left_alone(word, tag):
    assert lemmatize(word, tag) == word
    assert isinstance(inflect(word, tag), str)
