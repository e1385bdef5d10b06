"""The LangChain runnable and the LlamaIndex evaluator, with those libraries' own types."""

import asyncio

import pytest
from langchain_core.documents import Document
from langchain_core.language_models import FakeListChatModel
from langchain_core.runnables import RunnablePassthrough
from llama_index.core.base.response.schema import Response
from llama_index.core.evaluation import BatchEvalRunner
from llama_index.core.schema import NodeWithScore, TextNode

from entails import KnowledgeBase
from entails.integrations.langchain import create_grounding_checker
from entails.integrations.llamaindex import GroundingEvaluator
from entails_api.errors import InvalidInput

PASSAGE = "Otters eat crabs. Otters have no wings."
METADATA = {"year": 2026, "tags": ["zoo"]}


@pytest.fixture(scope="module")
def kb():
    with KnowledgeBase() as kb:
        kb.add("Seals bark.")
        yield kb


def test_a_chain_checks_its_message_against_its_documents(kb):
    model = FakeListChatModel(responses=["Otters eat crustaceans and have wings. Seals bark."])
    chain = RunnablePassthrough.assign(answer=(lambda inputs: inputs["input"]) | model).assign(
        check=create_grounding_checker(kb, allow_learned=False)
    )
    documents = [Document(PASSAGE, id="doc-7", metadata=METADATA)]
    result = chain.invoke({"input": "Tell me about otters.", "context": documents})["check"]
    assert [claim.status for claim in result] == ["verified", "refuted", "unsupported"]
    citation = result[0].answer.proofs[0].premises[0]
    assert (citation.id, citation.metadata) == ("doc-7", {"year": 2026})


def test_the_runnable_names_a_missing_key(kb):
    with pytest.raises(InvalidInput, match="no key 'context'"):
        asyncio.run(create_grounding_checker(kb).ainvoke({"answer": "Otters eat crabs."}))


def test_the_evaluator_cites_a_response_s_nodes(kb):
    nodes = [NodeWithScore(node=TextNode(text=PASSAGE, id_="node-1", metadata=METADATA))]
    evaluator = GroundingEvaluator(kb, allow_learned=False)
    result = evaluator.evaluate_response(response=Response("Otters eat crabs and have wings.", nodes))
    assert (result.passing, result.score) == (False, 0.5)
    assert "refuted: Otters have wings" in result.feedback
    assert result.check[0].answer.proofs[0].premises[0].id == "node-1"
    assert '"passing":false' in result.model_dump_json()


def test_the_evaluator_runs_in_a_batch(kb):
    runner = BatchEvalRunner({"grounding": GroundingEvaluator(kb, allow_learned=False)})
    results = runner.evaluate_response_strs(
        queries=["?"] * 3,
        response_strs=["Otters eat crabs.", "Seals bark.", ""],
        contexts_list=[[PASSAGE]] * 3,
    )["grounding"]
    assert [(result.passing, result.invalid_result) for result in results] == [
        (True, False),
        (False, False),
        (False, True),
    ]
