"""An edge source that is passed to the prover supplies both candidates and steps."""

from entails import KnowledgeBase
from entails.inference.costs import Costs
from entails.inference.edges.sources import DEFAULT_EDGE_SOURCES, Edge
from entails.inference.mutations import Mutation
from entails.inference.prover import prove_claim
from entails.logic.relations import Polarity
from entails.semantics.reader import read_claims


class WugEdges:
    """Every wug is a blicket."""

    def expand_query(self, word, polarity):
        return {("blicket", Polarity.UP): ["wug"], ("wug", Polarity.DOWN): ["blicket"]}.get(
            (word.lemma, polarity), []
        )

    def find_edge(self, narrow, wide, is_claim_narrow):
        return Edge(Mutation.COMMON_KNOWLEDGE) if (narrow.lemma, wide.lemma) == ("wug", "blicket") else None


def test_a_new_source_gives_new_proofs_in_both_polarities():
    claims = read_claims(["Ann owns a blicket.", "Tom owns a wug."])
    with KnowledgeBase() as kb:
        kb.add(["Ann owns a wug.", "Tom owns no blicket."])
        with kb.view() as index:
            verdicts = [
                [prove_claim(index, claim, Costs(), edge_sources=sources).verdict for claim in claims]
                for sources in (DEFAULT_EDGE_SOURCES, (*DEFAULT_EDGE_SOURCES, WugEdges()))
            ]
    assert verdicts == [["unknown", "unknown"], ["true", "false"]]
