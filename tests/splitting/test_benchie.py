import pytest

from entails import KnowledgeBase
from entails.tasks.evaluate.benchie import evaluate_benchie, read_gold, score_triples
from entails_api.errors import InvalidInput, NotFound

GOLD = """\
sent_id:1\tAnn owns a red bike and lives in Oslo .
1--> Cluster 1:
Ann --> owns --> [a] [red] bike
1--> Cluster 2:
Ann --> lives in --> Oslo
Ann --> lives --> in Oslo
"""


@pytest.fixture
def gold(tmp_path):
    path = tmp_path / "gold.txt"
    path.write_text(GOLD, encoding="utf-8")
    return path


def test_a_fact_counts_once_and_a_triple_with_a_foreign_word_not_at_all(gold):
    triples = [
        ("Ann", "owns", "bike"),
        ("Ann", "owns", "a red bike"),
        ("Ann", "owns", "Oslo"),
        ("Ann", "has", "a bike"),
    ]
    result = score_triples(read_gold(gold), [triples])
    assert (result.found, result.wrong, result.precision, result.recall, result.f1) == (1, 1, 0.5, 0.5, 0.5)


def test_a_knowledge_base_is_scored_by_its_triples(gold):
    with KnowledgeBase() as kb:
        assert evaluate_benchie(gold, kb).f1 == 1


def test_another_file_is_refused(tmp_path):
    with pytest.raises(NotFound):
        read_gold(tmp_path / "missing.txt")
    (tmp_path / "notes.txt").write_text("Dogs bark.")
    with pytest.raises(InvalidInput, match="no BenchIE gold file"):
        read_gold(tmp_path / "notes.txt")
