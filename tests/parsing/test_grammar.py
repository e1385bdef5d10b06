import gzip
import pickle
from math import exp

import pytest

from entails.syntax.grammar import Grammar, count_fragments, extract_fragments
from entails.syntax.parser import NeuralParser, parse_sentences
from entails.training.grammar import MissingRule, train_grammar
from entails.training.parser.treebank import LabelledSentence
from entails_api.errors import InvalidInput, ModelUnavailable

RARE_SENTENCE = "Yesterday, however, in Oslo, Ann quickly gave Tom a book at noon because he asked, and left."


def create_tree(annotated):
    """Build a tree from "tag/label/head" tokens."""
    tags, labels, heads = zip(*(token.split("/") for token in annotated.split()), strict=True)
    return LabelledSentence("", list(tags), list(tags), list(map(int, heads)), list(labels))


TRANSITIVE = create_tree("NNS/nsubj/1 VBP/ROOT/1 NN/dobj/1 ./punct/1")
INTRANSITIVE = create_tree("NNS/nsubj/1 VBP/ROOT/1")
DISAGREEING = create_tree("NN/nsubj/1 VBP/ROOT/1 NN/dobj/1")
TWO_SUBJECTS = create_tree("NNS/nsubj/2 NNS/nsubj/2 VBP/ROOT/2")


def compute_probability(grammar, tree):
    return exp(-sum(score.cost for score in grammar.score_tree(tree)))


def list_unseen_rules(grammar, tree):
    return [score.unseen_rule for score in grammar.score_tree(tree) if score.unseen_rule]


def test_fragments_keep_word_order_and_omit_punctuation():
    assert list(extract_fragments(TRANSITIVE)) == [
        ("nsubj", "NNS", "*", ""),
        ("ROOT", "VBP", "nsubj", "NNS", "*", "", "dobj", "NN"),
        ("dobj", "NN", "*", ""),
    ]


def test_probabilities_approach_relative_frequencies():
    grammar = Grammar(count_fragments([TRANSITIVE] * 750 + [INTRANSITIVE] * 250))
    assert compute_probability(grammar, TRANSITIVE) == pytest.approx(0.75, abs=0.01)
    assert compute_probability(grammar, INTRANSITIVE) == pytest.approx(0.25, abs=0.01)


def test_an_unseen_fragment_backs_off_to_its_rule_and_an_unseen_rule_to_bigrams():
    grammar = Grammar(count_fragments([TRANSITIVE] * 50))
    seen, unseen_fragment, unseen_rule = (
        compute_probability(grammar, tree) for tree in (TRANSITIVE, DISAGREEING, TWO_SUBJECTS)
    )
    assert seen > unseen_fragment > unseen_rule > 0
    assert list_unseen_rules(grammar, DISAGREEING) == []
    assert list_unseen_rules(grammar, TWO_SUBJECTS) == ["VBP -> nsubj nsubj *"]


def test_a_rule_that_occurs_once_is_pruned():
    grammar = Grammar(count_fragments([TRANSITIVE, TRANSITIVE, INTRANSITIVE]))
    assert (grammar.rule_count, grammar.pruned_rule_count) == (3, 1)
    assert list_unseen_rules(grammar, INTRANSITIVE) == ["VBP -> nsubj *"]


def test_an_ungrammatical_sentence_is_doubtful():
    grammatical, scrambled = parse_sentences(["The dog chased a cat.", "Of the chased and dog a the is by."])
    assert grammatical.confidence > 0.95
    assert not grammatical.is_doubtful
    assert grammatical.unseen_rules == ()
    assert scrambled.is_doubtful


def test_training_reports_the_rules_that_another_text_needs(tmp_path):
    corpus, other = tmp_path / "corpus.txt", tmp_path / "other.txt"
    corpus.write_text("Dogs chase cats.\nOwls eat mice.\n")
    other.write_text("Cats chase mice.\nBirds sing.\nMonkeys sleep.\n")
    report = train_grammar([corpus], tmp_path / "grammar.json.gz", [other])
    assert (report.sentence_count, report.rule_count, report.compared_sentence_count) == (2, 2, 3)
    assert report.missing_rules == [MissingRule("VBP -> nsubj *", 2, "Birds sing.")]


def test_a_trained_grammar_extends_the_packaged_one_and_changes_the_version(tmp_path):
    corpus, path = tmp_path / "corpus.txt", tmp_path / "grammar.json.gz"
    corpus.write_text(f"{RARE_SENTENCE}\n{RARE_SENTENCE.replace('book', 'pen')}\n")
    train_grammar([corpus], path)
    parser = pickle.loads(pickle.dumps(NeuralParser(path)))
    [before] = parse_sentences([RARE_SENTENCE])
    after, unrelated = parser.parse_sentences([RARE_SENTENCE, "Birds sing."])
    assert before.unseen_rules
    assert after.unseen_rules == unrelated.unseen_rules == ()
    assert after.confidence > before.confidence
    assert parser.version != NeuralParser().version


def test_training_refuses_an_empty_corpus_and_never_overwrites_its_input(tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("12345\n")
    with pytest.raises(InvalidInput, match="no English sentence"):
        train_grammar([corpus], tmp_path / "grammar.json.gz")
    with pytest.raises(InvalidInput, match="one of the input files"):
        train_grammar([corpus], corpus)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["12345\n"]


@pytest.mark.parametrize(
    "content",
    [b"text", gzip.compress(b"[1]"), gzip.compress(b'{"ROOT": 1}'), gzip.compress(b"{}")[:10] + b"\xff" * 9],
)
def test_a_damaged_grammar_file_is_reported(tmp_path, content):
    path = tmp_path / "grammar.json.gz"
    path.write_bytes(content)
    with pytest.raises(ModelUnavailable, match="cannot read a grammar"):
        NeuralParser(path).parse_sentences(["Birds sing."])


def test_a_missing_grammar_file_is_reported(tmp_path):
    with pytest.raises(ModelUnavailable, match="cannot read a grammar"):
        _ = NeuralParser(tmp_path / "missing.json.gz").version


def test_reranking_recovers_a_main_verb_that_was_tagged_as_a_participle():
    [parse] = parse_sentences(
        ["More than 530 people recovered from coronavirus in Uzbekistan before April 24, 2020."]
    )
    assert parse.repaired
    assert (parse.words[parse.root], parse.tags[parse.root]) == ("recovered", "VBD")
