import pytest

from entails.semantics.coreference import resolve_referents
from entails.syntax.parser import parse_sentences


def list_resolutions(text, title=""):
    """Each resolved word with the head of its referent, for sentences that are set apart by " | "."""
    parses = parse_sentences(text.split(" | "))
    return [
        f"{sentence.words[token]}={referent.parse.words[referent.head]}"
        for sentence, found in zip(parses, resolve_referents(parses, title), strict=True)
        for token, referent in found.items()
    ]


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("Nora keeps bees and she sells honey.", "", "she=Nora"),
        ("Marie Curie was a chemist. | She won two prizes.", "", "She=Curie"),
        ("Ann met Tom. | He sold his bike. | She bought it.", "", "He=Tom his=Tom She=Ann"),
        ("Obama was born in Hawaii. | He attended Harvard.", "", "He=Obama"),
        ("Smith attended a meeting. | She chaired it.", "", "She=Smith it=meeting"),
        ("Tom hurt himself.", "", "himself=Tom"),
        ("In her last year, Ann wrote a book.", "", "her=Ann"),
        ("Bees make honey. | They live in hives. | Their wings are thin.", "", "They=Bees Their=Bees"),
        ("Otters are mammals. | They eat crabs.", "", "They=Otters"),
        ("The heart has four chambers. | It pumps blood.", "", "It=heart"),
        ("Holden is a carmaker in Australia. | It was founded in 1856.", "", "It=Holden"),
        ("She won two prizes.", "Marie Curie", "She=Curie"),
        ("The company was founded in 1856.", "Holden", "company=Holden"),
        ("The company makes phones.", "Apple", "company=Apple"),
        ("The drug relieves pain.", "Aspirin", "drug=Aspirin"),
        ("The drug lowers blood pressure.", "Zorvex", "drug=Zorvex"),
        ("The city lies on the Seine.", "Paris", "city=Paris"),
        ("Acme is a manufacturer. | The company's anvils are heavy.", "", "company=Acme"),
        ("Zenith Corp. opened in 1920. | The firm sells radios.", "", "firm=Corp."),
        ("Nadia Okafor is a pilot. | Okafor lives in Lagos.", "", "Okafor=Okafor"),
    ],
)
def test_a_clear_referent_is_found(text, title, expected):
    assert list_resolutions(text, title) == expected.split()


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Tom met Paul. | He smiled.", ""),
        ("Tom saw him.", ""),
        ("A group of Romans surrounded him.", ""),
        ("The men wanted a boat. | It had to be fast.", ""),
        ("Ann is a pilot. | He is tall.", ""),
        ("The cat ate a mouse. | It was small.", ""),
        ("The liver makes bile. | It is stored in the gallbladder.", ""),
        ("Owls hunt mice. | They have long tails.", ""),
        ("Some birds swim. | They have webbed feet.", ""),
        ("The bridge is old. | It is raining.", ""),
        ("The bridge is old. | It is hard to say why.", ""),
        ("The bridge is old. | It is said that trolls exist.", ""),
        ("The dog is big. | If something is red then it is round.", ""),
        ("Cats are small. | If someone is kind then they are nice.", ""),
        ("Employees get a bonus unless they are late.", ""),
        ("Tom is here. | Every boy loves his mother.", ""),
        ("Ana and Raj left. | They were tired.", ""),
        ("The company was founded in 1976.", "Steve Jobs"),
        ("The company was founded in 1976.", "Paris"),
        ("The company sells fur.", "Otter"),
        ("The company pays for travel.", "Employee handbook"),
        ("Holden bought a company. | The company made saddles.", "Holden"),
        ("Zorp is a video game. | The company went bankrupt.", "Zorp"),
        ("Norvik Group bought the company.", ""),
        ("Morgan Stanley grew. | Stanley smiled.", ""),
        ("The parent company is American.", "Holden"),
        ("Nadia Okafor met Peter Okafor. | Okafor smiled.", ""),
        ("George Washington was a general. | Congress meets in Washington.", ""),
    ],
)
def test_a_doubtful_one_is_left(text, title):
    assert list_resolutions(text, title) == []


def test_a_referent_says_how_far_back_it_was_named():
    parses = parse_sentences(["Ann is a pilot.", "She flies jets.", "She lives in Oslo."])
    [referent] = resolve_referents(parses)[2].values()
    assert (referent.parse, referent.distance) == (parses[0], 2)


def test_a_title_is_a_parse_of_its_own():
    [referent] = resolve_referents(parse_sentences(["The company builds cars."]), "General Motors (company)")[
        0
    ].values()
    assert (referent.parse.words, referent.distance) == (["General", "Motors"], 0)
