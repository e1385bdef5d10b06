"""The JSON API of a real server, over TLS and with tokens."""

import json
import ssl
from http.client import HTTPConnection, HTTPSConnection
from typing import NamedTuple

import jsonschema
import pytest
import trustme

from cli.launching import CORPUS, run_server
from entails_api import limits
from servers import wait_until

WRITER, READER = "a-token-for-writers", "a-token-for-readers"
EXAMPLES = {
    "add": {"texts": ["Bees do not make honey."], "source": "rumours"},
    "ask": {"claim": "No carnivores eat animals"},
    "ask_many": {"claims": ["Birds fly", "Bees play chess"], "budget": 100, "min_confidence": 0.5},
    "check": {"text": "Birds fly. Penguins fly.", "sources": ["animals.txt"]},
    "find": {"question": "What do penguins eat?", "limit": 5},
    "choose": {"question": "What do owls hunt?", "options": ["mice", "whales"]},
    "conflicts": "source=rumours&exceptions=true&limit=3",
    "split": {"text": "Owls hunt mice. Birds fly.", "short": True},
    "analyze": {"sentence": "No cats bark"},
    "sources": "limit=1&offset=1",
    "stats": "",
    "access": "",
    "status": "",
    "deactivate": {"sources": ["rumours"]},
    "remove": {"source": "rumours"},
}


class Reply(NamedTuple):
    status: int
    headers: dict
    body: object


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    authority, pem = trustme.CA(), tmp_path_factory.mktemp("tls") / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    trust = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
    flags = ("--http", 0, "--tls-cert", pem, "--tls-key", pem, "--allowed-host", "kb.example", "--no-learned")

    def send_request(path, body=None, token=WRITER, **headers):
        """Every request goes to the test's own server, whatever its headers say."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        connection = HTTPSConnection(addresses["http"], context=trust, timeout=120)
        connection.request("GET" if body is None else "POST", path, data, headers)
        response = connection.getresponse()
        content = response.read()
        connection.close()
        is_json = response.headers["Content-Type"] == "application/json"
        return Reply(response.status, response.headers, json.loads(content) if is_json else content)

    with run_server(*flags, ENTAILS_TOKEN=WRITER, ENTAILS_READ_TOKEN=READER) as addresses:
        assert send_request("/v1/load?name=animals.txt", (CORPUS / "animals.txt").read_bytes()).status == 200
        yield send_request


def test_an_answer_cites_its_sentence(call):
    answer = call("/v1/ask", {"claim": "Penguins fly"}).body
    premise = answer["proofs"][0]["premises"][0]
    assert (answer["verdict"], premise["source"], premise["line"]) == ("false", "animals.txt", 5)


def test_a_body_saved_on_windows_is_read_and_a_form_is_refused(call):
    assert call("/v1/ask", '{"claim": "Birds fly"}'.encode("utf-8-sig")).body["verdict"] == "true"
    assert "`claim`" in call("/v1/ask", b"").body["message"]
    form = call("/v1/load?name=a.txt", b"--x\r\n", Content_Type="multipart/form-data; boundary=x")
    assert (form.status, "--data-binary" in form.body["message"]) == (400, True)


def test_options_reach_the_search(call):
    def get_verdict(claim, **fields):
        return call("/v1/ask", {"claim": claim, **fields}).body["verdict"]

    assert get_verdict("Sparrows fly") == get_verdict("Moles dig", premises=["Moles dig tunnels."]) == "true"
    assert get_verdict("Sparrows fly", strict=True) == get_verdict("Sparrows fly", sources=[]) == "unknown"


def test_every_operation_does_as_the_description_says(call):
    description = call("/openapi.json", token=None).body
    assert set(description["paths"]) == {f"/v1/{name}" for name in (*EXAMPLES, "load")}

    def validate_schema(value, part):
        schema = part["content"]["application/json"]["schema"]
        jsonschema.validate(value, schema | {"components": description["components"]})

    for name, example in EXAMPLES.items():
        (operation,) = description["paths"][f"/v1/{name}"].values()
        if isinstance(example, dict):
            validate_schema(example, operation["requestBody"])
            reply = call(f"/v1/{name}", example)
        else:
            described = {parameter["name"] for parameter in operation["parameters"]}
            assert {pair.partition("=")[0] for pair in example.split("&") if pair} <= described
            reply = call(f"/v1/{name}?{example}")
        assert reply.status == 200, (name, reply.body)
        assert reply.body, name
        validate_schema(reply.body, operation["responses"]["200"])


def test_check_takes_passages_and_gives_details(call):
    description = call("/openapi.json").body
    passage = {"id": 7, "text": "Moles dig tunnels.", "metadata": {"year": 2026}}
    request = {"text": "Moles dig. Moles sing. Why?", "premises": [passage], "where": {"year": [2026]}}
    details = call("/v1/check", request | {"details": True, "allow_learned": False}).body
    schema = description["paths"]["/v1/check"]["post"]["responses"]["200"]["content"]["application/json"]
    jsonschema.validate(details, schema["schema"] | {"components": description["components"]})
    assert [claim["status"] for claim in details["claims"]] == ["verified", "unsupported"]
    assert (details["summary"]["supported_share"], details["non_claims"][0]["text"]) == (0.5, "Why?")
    citation = details["claims"][0]["answer"]["proofs"][0]["premises"][0]
    assert (citation["record"], citation["metadata"], citation["origin"]) == ("7", {"year": 2026}, "passage")


def test_the_name_of_an_upload_is_never_opened(call):
    name = str(CORPUS / "otters.md")
    assert call(f"/v1/load?name={name}", iter([b"Moles dig ", b"tunnels.\n"])).body["sentences"] == 1
    assert call("/v1/ask", {"claim": "Otters eat crabs"}).body["verdict"] == "unknown"
    assert call("/v1/remove", {"source": name}).body["sentences"] == 1


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/v1/ask", {"claim": " "}, 400, "empty"),
        ("/v1/ask", {"claim": "birds " * 200}, 413, "limit"),
        ("/v1/ask", {"claim": 7}, 400, "$.claim"),
        ("/v1/ask", {"claim": "Birds fly", "strcit": True}, 400, "strcit"),
        ("/v1/ask", {"claim": "Birds fly", "budget": 10**30}, 400, "$.budget"),
        ("/v1/ask", {"claim": "Birds fly", "premises": [{"txet": "a"}]}, 400, "txet"),
        ("/v1/ask", b"{oops", 400, "malformed"),
        ("/v1/ask", b'{"claim": "\xff"}', 400, "UTF-8"),
        ("/v1/ask", None, 405, "Method"),
        ("/v1/conflicts?limit=-1", None, 400, "limit"),
        ("/v1/load", b"Birds fly.", 400, "name"),
        ("/v1/remove", {"source": "nothing"}, 404, "nothing"),
        ("/v1/nothing", None, 404, "openapi.json"),
        ("/../gateway.py", None, 404, "Not Found"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_requests_are_explained(call, path, body, status, words):
    reply = call(path, body)
    assert reply.status == status
    assert words in reply.body["message"]


def test_a_body_past_the_limit_is_refused_declared_or_not(call):
    assert call("/v1/check", b"", Content_Length=limits.REQUEST_BYTES + 1).status == 413
    assert call("/v1/check", iter([b" " * limits.REQUEST_BYTES, b" "])).body["error"] == "LimitExceeded"


def test_hanging_up_cancels_the_call(server):
    def count_cancelled():
        return server.get_metric("entails_calls_total", method="AskMany", code="CANCELLED")

    before, connection = count_cancelled(), HTTPConnection(server.http_address)
    claims = [f"Bee {number} plays chess" for number in range(limits.BATCH_CLAIMS)]
    connection.request("POST", "/v1/ask_many", json.dumps({"claims": claims}))
    wait_until(lambda: server.get_metric("entails_active_calls", pool="query"))
    connection.close()
    assert wait_until(lambda: count_cancelled() - before) == 1


def test_tokens(call):
    for token in (None, "a-wrong-token"):
        reply = call("/v1/stats", token=token)
        assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert call("/v1/access", token=READER).body == {"needs_token": True, "can_write": False}
    assert call("/v1/ask", {"claim": "Birds fly"}, READER).status == 200
    assert call("/v1/add", {"texts": ["Pigs fly."]}, READER).status == 403
    assert call("/v1/load?name=pigs.txt", b"Pigs fly.", READER).status == 403
    assert call("/v1/remove", {"source": "animals.txt"}, READER).status == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8080", "Origin": "https://localhost:8080"}, 200),
        ({"Host": "[::1]:8080"}, 200),
        ({"Host": "KB.example:8443"}, 200),
        ({"Origin": "https://kb.example"}, 200),
        ({"Host": "other.example", "Origin": "https://other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "127.0.0.1@other.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8080", "Origin": "https://localhost:3000"}, 403),
        ({"Sec_Fetch_Site": "cross-site"}, 403),
    ],
    ids=str,
)
def test_other_sites_can_neither_read_nor_write(call, headers, status):
    assert call("/v1/stats", **headers).status == status
    assert call("/v1/add", {"texts": ["Pigs fly."], "source": "pigs"}, **headers).status == status
    assert call("/v1/remove", {"source": "pigs"}).status == (200 if status == 200 else 404)


def test_the_page_needs_no_token_and_may_be_linked_to(call):
    page = call("/", token=None, Sec_Fetch_Site="cross-site")
    assert b"<title>entails</title>" in page.body
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    assert call("/main.js", token=None).headers["Content-Type"].startswith("text/javascript")
