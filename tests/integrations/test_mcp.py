"""The MCP server, through the official SDK's client."""

import asyncio
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from entails import KnowledgeBase
from entails.integrations.mcp_server import create_server


@pytest.fixture
def kb():
    with KnowledgeBase() as kb:
        kb.add("Otters eat crabs. Otters have no wings.", source="otters")
        yield kb


def call_tool(server, name, **arguments):
    async def call():
        async with Client(server) as client:
            return await client.call_tool(name, arguments)

    return asyncio.run(call())


def test_ask_cites_the_sentence(kb):
    answer = call_tool(create_server(kb), "ask", claim="Otters have wings.").structured_content
    assert answer["verdict"] == "false"
    assert answer["proofs"][0]["citations"] == [
        {"text": "Otters have no wings.", "source": "otters", "line": 1}
    ]


def test_check_with_passages_searches_only_those(kb):
    passages = [{"id": "p1", "text": "Seals bark.", "metadata": {"year": 2026}}]
    result = call_tool(
        create_server(kb), "check", text="Seals bark. Otters eat crabs. Any questions?", passages=passages
    ).structured_content
    assert [claim["status"] for claim in result["claims"]] == ["verified", "unsupported"]
    assert result["claims"][0]["proofs"][0]["citations"][0]["id"] == "p1"
    assert (result["passed"], result["non_claims"][0]["reason"]) == (False, "question")


def test_find_and_its_error_message(kb):
    result = call_tool(create_server(kb), "find", question="What do otters eat?").structured_content
    assert [answer["text"] for answer in result["answers"]] == ["crabs"]
    refused = call_tool(create_server(kb), "find", question="Do otters eat crabs?")
    assert refused.is_error and "use `ask`" in refused.content[0].text


def test_only_a_writable_server_writes(kb):
    assert call_tool(create_server(kb), "remove", source="otters").is_error
    server = create_server(kb, writable=True)
    call_tool(server, "add", text="Seals bark.", source="seals")
    call_tool(server, "remove", source="otters")
    assert call_tool(server, "sources").structured_content == {"sources": [{"name": "seals", "sentences": 1}]}


def test_the_command_serves_standard_input_and_output(tmp_path):
    with KnowledgeBase(tmp_path / "kb") as kb:
        kb.add("Otters eat crabs.")
    arguments = ["-m", "entails_cli", "mcp", "--kb", str(tmp_path / "kb")]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    assert call_tool(command, "ask", claim="Otters eat crustaceans.").structured_content["verdict"] == "true"
