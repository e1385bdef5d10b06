"""`KnowledgeBase` passes its components to ingestion and to the search."""

from entails import KnowledgeBase
from entails.inference.edges.sources import Edge
from entails.inference.mutations import Mutation
from entails.logic.relations import Polarity
from entails.syntax.parser import NeuralParser


class RecordingParser:
    version = "recording"

    def __init__(self):
        self.sentences = []

    def parse_sentences(self, sentences):
        self.sentences += sentences
        return NeuralParser().parse_sentences(sentences)


class ProductEdges:
    def expand_query(self, word, polarity):
        return ["widget"] if (word.lemma, polarity) == ("lamp", Polarity.UP) else []

    def find_edge(self, narrow, wide, is_claim_narrow):
        return Edge(Mutation.HYPERNYM) if (narrow.lemma, wide.lemma) == ("widget", "lamp") else None


def test_the_parser_reads_text_and_claims_and_is_part_of_the_reader_version(tmp_path):
    parser = RecordingParser()
    with KnowledgeBase(tmp_path, parser=parser) as kb:
        kb.add("Birds fly.")
        kb.ask("Cats purr.", "Dogs bark.", allow_learned=False)
    assert {"Birds fly.", "Cats purr.", "Dogs bark."} <= set(parser.sentences)
    with KnowledgeBase(tmp_path) as kb:
        assert kb.is_outdated()


def test_choose_and_conflicts_use_the_parser():
    parser = RecordingParser()
    with KnowledgeBase(parser=parser) as kb:
        kb.add(["The museum opens at dawn on 3 holidays.", "The museum will open on 5 holidays."])
        parser.sentences.clear()
        kb.conflicts()
        assert "The museum will open on 5 holidays." in parser.sentences
        kb.choose("What do bees make?", ["milk", "honey"], allow_learned=False)
        assert {"What do bees make?", "Bees make honey."} <= set(parser.sentences)


def test_an_edge_source_extends_the_search():
    verdicts = [
        KnowledgeBase(edge_sources=sources)
        .ask("Tom sold a lamp.", "Tom sold a widget.", allow_learned=False)
        .verdict
        for sources in ([], [ProductEdges()])
    ]
    assert verdicts == ["unknown", "true"]
