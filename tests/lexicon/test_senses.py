import gzip
import json
import random

import pytest

from entails.lexicon.arrays import load_arrays
from entails.lexicon.homonyms import select_candidate_senses
from entails.lexicon.kinds import is_a
from entails.lexicon.sense_model import SenseModel, build_batch, get_word_senses
from entails.lexicon.senses import MAX_PENALTY, MAX_SENSES, disambiguate, prior
from entails.lexicon.wordnet import wordnet
from entails.semantics.sense_features import extract_syntactic_context
from entails.semantics.senses import annotate_senses, disambiguate_tokens
from entails.syntax.parser import parse_sentences
from entails.tables import read_table
from entails.training import senses as training


def get_marked_senses(sentence):
    """The senses of the starred word among a sentence's lemmas. Nouns need no part of speech."""
    tokens = sentence.split()
    words = [(*token.strip("*").split("/"), "n")[:2] for token in tokens]
    return disambiguate(words)[[token[0] for token in tokens].index("*")]


@pytest.mark.parametrize(
    ("sentence", "expected", "excluded"),
    [
        ("*bank approve/v loan", "financial_institution.n.01", "slope.n.01"),
        ("sit/v *bank river", "slope.n.01", "financial_institution.n.01"),
        ("*crane lift/v steel beam", "device.n.01", "bird.n.01"),
        ("*crane build/v nest marsh", "bird.n.01", "device.n.01"),
        ("own/v *dog", "animal.n.01", "sausage.n.01"),
        ("cat eat/v *mouse", "rodent.n.01", "device.n.01"),
        ("computer have/v keyboard *mouse", "device.n.01", "person.n.01"),
        ("*bat eat/v insect", "mammal.n.01", "act.n.02"),
        ("player hit/v ball *bat", "artifact.n.01", "mammal.n.01"),
        ("*plant manufacture/v car", "artifact.n.01", "organism.n.01"),
        ("*plant grow/v soil", "organism.n.01", "artifact.n.01"),
        ("*tiger chase/v man", "animal.n.01", "person.n.01"),
        ("eat/v fry/v *chicken dinner", "meat.n.01", "person.n.01"),
        ("elephant have/v long/a *trunk", "body_part.n.01", "artifact.n.01"),
    ],
)
def test_the_sentence_decides(sentence, expected, excluded):
    senses = get_marked_senses(sentence)
    assert is_a(senses[0][0], expected)
    assert not any(is_a(synset, excluded) for synset, _ in select_candidate_senses(senses))


@pytest.mark.parametrize(
    ("word", "kind"),
    [
        ("plant", "organism.n.01"),
        ("star", "celestial_body.n.01"),
        ("table", "furniture.n.01"),
        *((word, "animal.n.01") for word in ["tiger", "bat", "mouse", "chicken", "fish", "whale", "turtle"]),
    ],
)
def test_the_everyday_sense_leads_where_nothing_else_is_known(word, kind):
    assert is_a(prior(word, "n")[0][0], kind)
    assert is_a(get_marked_senses(f"wumpus like/v *{word}")[0][0], kind)


def test_a_word_is_no_evidence_for_itself():
    assert disambiguate([("bat", "n")] * 3) == disambiguate([("bat", "n")]) * 3


def test_words_that_wordnet_lacks():
    assert disambiguate([]) == []
    assert disambiguate([("wumpus", "n"), ("blorp", "v")]) == [(), ()]
    assert prior("wumpus", "n") == ()


@pytest.mark.parametrize("length", [1, 2, 10, 64, 65, 1000])
def test_any_sentence_gets_a_few_ranked_senses_for_each_word(length):
    lexicon = wordnet()
    synsets = random.Random(length).choices(range(len(lexicon)), k=length)
    words = [(lexicon.lemmas(synset)[0], lexicon.get_pos(synset)) for synset in synsets]
    for word, senses in zip(words, disambiguate(words), strict=True):
        penalties = [penalty for _, penalty in senses]
        assert 1 <= len(senses) <= MAX_SENSES
        assert penalties == sorted(penalties)
        assert penalties[0] == 0 <= penalties[-1] <= MAX_PENALTY
        assert dict(senses).keys() <= dict(prior(*word)).keys() == set(lexicon.synsets(*word))


def test_the_everyday_table_names_the_senses_that_it_means():
    lexicon = wordnet()
    for pos, lemma, numbers, reminders in read_table("lexicon/everyday"):
        for number, reminder in zip(numbers.split(), reminders.split(", "), strict=True):
            synset = lexicon.synset(f"{lemma}.{pos}.{number}")
            above = lexicon.related(synset, "hypernym") or lexicon.related(synset, "similar") or [synset]
            assert reminder in [lexicon.lemmas(parent)[0] for parent in above], lemma


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She ran to the station.", "verb.motion"),
        ("She runs a company.", "verb.social"),
        ("He left the room.", "verb.motion"),
        ("He asked whether it rained.", "verb.communication"),
    ],
)
def test_collocations_and_arguments_select_the_sense_of_a_verb(sentence, expected):
    [parse] = parse_sentences([sentence])
    assert wordnet().get_lexname(disambiguate_tokens(parse)[1][0][0]) == expected


def test_the_training_command_writes_a_model_that_learned_its_corpus(tmp_path, monkeypatch):
    def tag_sentence(adjective, key):
        return [["The", "DT", None], [adjective, "JJ", None], ["bank", "NN", key], ["is", "VB", None]]

    keys = {"red": "bank%1:17:01::", "blue": "bank%1:14:00::"}
    records = [
        {"document": f"d{n}", "tokens": tag_sentence(*pair)} for n in range(100) for pair in keys.items()
    ]
    (tmp_path / "semcor.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    instances = {f"s{n}": pair for n, pair in enumerate([*keys.items()] * 10)}
    xml = "".join(
        f'<sentence><wf>The</wf><wf>{word}</wf><instance id="{name}">bank</instance><wf>is</wf></sentence>'
        for name, (word, _) in instances.items()
    )
    (tmp_path / "a.data.xml").write_text(f"<corpus>{xml}</corpus>")
    (tmp_path / "a.gold.key.txt").write_text(
        "\n".join(f"{name} {key}" for name, (_, key) in instances.items())
    )
    arguments = [tmp_path / "semcor.jsonl.gz", tmp_path, "--output-directory", tmp_path]
    monkeypatch.setattr("sys.argv", ["senses", *map(str, arguments)])
    training.main()

    model = SenseModel.from_arrays(load_arrays("senses", tmp_path))
    for adjective, expected in keys.items():
        words = [get_word_senses(adjective, "a"), get_word_senses("bank", "n")]
        syntax = extract_syntactic_context([(parse_sentences([f"The {adjective} bank is"])[0], [2])])
        best = words[1].synsets[model.score_senses(build_batch([(words, [1])], syntax)).argmax()]
        assert wordnet().sense_key("bank", "n", best) == expected


def test_a_batch_has_the_senses_of_single_sentences():
    texts = ["The bank raised its rates.", "", "Bats fly.", "Paris.", "She sat on the bank of the river."]
    parses = parse_sentences(texts)
    annotate_senses(parses)
    assert [parse.senses for parse in parses] == list(map(disambiguate_tokens, parse_sentences(texts)))
    assert parses[0].senses[1][0] != parses[-1].senses[4][0]
