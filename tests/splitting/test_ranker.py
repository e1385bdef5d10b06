"""Path candidates, and the training of the model that ranks them."""

import msgspec

from entails.syntax.parser import NeuralParser
from entails.tasks.split import read_assertions, split
from entails.tasks.splitting.candidates import collect_candidates
from entails.tasks.splitting.ranker import Ranker, load_ranker
from entails.training import triples as training
from entails.training.prepositions import estimate_governed_prepositions


def rank_triples(sentence, ranker):
    candidates = collect_candidates(read_assertions([sentence], NeuralParser())[0]).triples
    return {
        candidate.triple.texts: ranker.predict_probability(candidate.features) for candidate in candidates
    }


def test_a_complete_triple_outranks_one_that_omits_a_complement():
    probabilities = rank_triples("The owner of the farm sold a box of apples in Oslo.", load_ranker())
    complete = probabilities["The owner of the farm", "sold a box of apples in", "Oslo"]
    assert complete > probabilities["The owner", "sold a box of apples in", "Oslo"]


def test_the_training_command_learns_the_boundaries_of_its_data(tmp_path, monkeypatch):
    names = ["Ann", "Tom", "Mary", "Paul", "John", "Susan", "Peter", "Laura"]
    sentences = {f"{name} sold a box of apples .": name for name in names}
    benchie = "".join(
        f"sent_id:{index}\t{text}\n{index}--> Cluster 1:\n{name} --> sold a box of --> apples\n"
        for index, (text, name) in enumerate(sentences.items())
    )
    (tmp_path / "benchie.txt").write_text(benchie)
    (tmp_path / "carb.tsv").write_text("Ann owns a farm .\towns\tAnn\ta farm\n")
    paths = [tmp_path / "benchie.txt", tmp_path / "carb.tsv", "--output-file", tmp_path / "ranker.json"]
    monkeypatch.setattr("sys.argv", ["triples", *map(str, paths)])
    training.main()

    ranker = msgspec.json.decode((tmp_path / "ranker.json").read_bytes(), type=Ranker)
    probabilities = rank_triples("Raj bought a bag of pears.", ranker)
    assert max(probabilities, key=probabilities.get) == ("Raj", "bought a bag of", "pears")


def test_an_idiom_keeps_its_preposition():
    assert [clause.text for clause in split("The endoderm gives rise to the gut.")] == [
        "The endoderm gives rise to the gut"
    ]


def test_a_doubtful_parse_yields_no_clause():
    sentence = "Of by the dogs the chase under of cats eats which were."
    assert NeuralParser().parse_sentences([sentence])[0].is_doubtful
    assert split(sentence) == []


def test_a_preposition_is_governed_if_it_usually_follows_its_verb():
    sentences = ["Ann relies on Tom.", "Ann sleeps in Oslo."] * 3 + ["Ann sleeps on a bed."]
    assert estimate_governed_prepositions(NeuralParser().parse_sentences(sentences)) == {
        "on": ["rely intransitive"]
    }
