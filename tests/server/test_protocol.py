"""The service as a client in another language sees it: plain gRPC, with none of the Python client's help."""

import json
from http.client import HTTPConnection
from queue import SimpleQueue

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from entails_api import limits
from entails_api.errors import NotFound
from entails_api.rpcs import RPCS, SERVICE
from entails_api.v1 import reasoner_pb2 as pb
from servers import wait_until


@pytest.fixture
def channel(client, server_address):
    with grpc.insecure_channel(server_address, [("grpc.enable_http_proxy", 0)]) as opened:
        yield opened


@pytest.fixture
def call(channel):
    def call(name, **fields):
        rpc = RPCS[name]
        return rpc.response.FromString(
            channel.unary_unary(rpc.path)(rpc.request(**fields).SerializeToString())
        )

    return call


def load(channel, *chunks):
    method = channel.stream_stream(
        RPCS["Load"].path, pb.LoadRequest.SerializeToString, pb.LoadResponse.FromString
    )
    return [reply for reply in method(pb.LoadRequest(**chunk) for chunk in chunks) if reply.acknowledged]


@pytest.mark.parametrize("service", ["", SERVICE.full_name])
def test_health(channel, service):
    reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service))
    assert reply.status == reply.SERVING


def test_reflection_describes_every_method(channel):
    database = ProtoReflectionDescriptorDatabase(channel)
    assert {SERVICE.full_name, "grpc.health.v1.Health"} <= set(database.get_services())
    described = database.FindFileContainingSymbol(SERVICE.full_name)
    assert [method.name for method in described.service[0].method] == list(RPCS)


@pytest.mark.parametrize(
    ("name", "fields", "kind"),
    [
        ("Ask", {}, "InvalidInput"),
        ("Ask", {"claim": "a" * (limits.CLAIM_CHARACTERS + 1)}, "LimitExceeded"),
        ("Ask", {"claim": "Rex barks", "options": {"budget": limits.MAX_BUDGET + 1}}, "LimitExceeded"),
        ("Ask", {"claim": "Rex barks", "scope": {"sources": ["a"], "premises_only": True}}, "InvalidInput"),
        ("AskMany", {"claims": ["Rex barks"] * (limits.BATCH_CLAIMS + 1)}, "LimitExceeded"),
        ("Check", {"text": "Rex barks.", "where": "year=2026"}, "InvalidInput"),
        ("Ask", {"claim": "Rex barks", "scope": {"passages": [{"metadata": "[]"}]}}, "InvalidInput"),
        ("ListSources", {"page_size": -1}, "InvalidInput"),
    ],
)
def test_the_server_enforces_the_limits_itself(call, name, fields, kind):
    with pytest.raises(grpc.RpcError) as raised:
        call(name, **fields)
    assert raised.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert ("entails-error", kind) in raised.value.trailing_metadata()


def test_a_garbled_message_is_invalid(channel):
    with pytest.raises(grpc.RpcError) as raised:
        channel.unary_unary(RPCS["Ask"].path)(b"\xff\xff\xff")
    assert raised.value.code() == grpc.StatusCode.INVALID_ARGUMENT


def test_an_error_that_quotes_a_long_name_keeps_its_class(client):
    with pytest.raises(NotFound):
        client.remove("🦦" * 20_000)


def test_a_write_with_a_known_id_is_not_done_again(call, client):
    added = [call("Add", texts=["Rex barks."], request_id="one") for _ in range(2)]
    assert added[0] == added[1]
    assert client.stats().sentences == 1
    removed = [call("Remove", source="added", request_id="two") for _ in range(2)]
    assert removed[0] == removed[1]
    call("Add", texts=["Rex barks."], request_id="one")
    assert client.stats().sentences == 0


def test_pages_of_sources_miss_nothing_when_a_write_falls_between(call, client):
    for name in "dbca":
        client.add("Rex barks.", name)
    first = call("ListSources", page_size=2)
    client.remove("a")
    second = call("ListSources", page_size=2, page_token=first.next_page_token)
    assert [source.name for source in (*first.sources, *second.sources)] == list("abcd")
    assert not second.next_page_token


def test_a_name_is_a_label_and_never_a_path(channel, call, client, tmp_path):
    file = tmp_path / "private.txt"
    file.write_text("Tom purrs.\n")
    load(channel, {"name": str(file), "data": b"Rex barks.\n", "last": True})
    scope = {"files": [{"name": str(file)}], "premises": [str(file)]}
    assert not call("Ask", claim="Tom purrs", scope=scope).answer.proofs
    assert client.ask("Rex barks").proofs[0].premises[0].source == str(file)
    assert file.read_text() == "Tom purrs.\n"


def test_only_whole_files_are_loaded_and_acknowledged(channel, client):
    responses = load(
        channel,
        {"name": "dropped.txt", "data": b"Tom purrs.\n"},
        {"name": "whole.txt", "data": b"Rex ba"},
        {"name": "whole.txt", "data": b"rks.\n", "last": True},
        {"name": "cut.txt", "data": b"Polly talks.\n"},
    )
    assert [item.acknowledged for item in responses] == [1]
    assert [(source.name, source.sentences) for source in client.sources()] == [("whole.txt", 1)]
    assert client.ask("Rex barks").verdict == "true"


def test_the_later_version_of_a_file_in_one_stream_wins(channel, client):
    versions = [{"name": "notes.txt", "data": text, "last": True} for text in (b"Tom purrs.", b"Rex barks.")]
    assert [item.acknowledged for item in load(channel, *versions)] == [1, 1]
    assert [answer.verdict for answer in client.ask_many(["Tom purrs", "Rex barks"])] == ["unknown", "true"]


def test_calls_are_counted_and_logged_without_users_text(server, client):
    failures = server.get_metric("entails_calls_total", method="Remove", code="NOT_FOUND")
    timed = server.get_metric("entails_call_seconds_count", method="Remove")
    client.add("Zanzibar barks.", "zanzibar")
    client.ask("Zanzibar barks")
    with pytest.raises(NotFound):
        client.remove("zanzibar too")
    wait_until(lambda: server.get_events("call")[-1]["code"] == "NOT_FOUND")
    assert server.get_metric("entails_calls_total", method="Remove", code="NOT_FOUND") == failures + 1
    assert server.get_metric("entails_call_seconds_count", method="Remove") > timed
    assert server.get_metric("entails_workers", pool="query") == 2
    assert [entry["method"] for entry in server.get_events("call")[-3:]] == ["Add", "Ask", "Remove"]
    assert "zanzibar" not in server.log.lower()
    assert {"time", "level", "event"} <= json.loads(server.log.splitlines()[-1]).keys()


def test_an_invalid_claim_of_a_batch_gets_an_error(call):
    answers = call("AskMany", claims=["", "Rex barks"], scope={"premises": ["Rex barks."]}).answers
    assert [(answer.error, len(answer.proofs)) for answer in answers] == [("the claim is empty", 0), ("", 1)]


def test_check_returns_its_summary(call):
    summary = call(
        "Check", text="Rex barks. Tom purrs.", scope={"passages": [{"text": "Rex barks."}]}
    ).summary
    assert (summary.supported_share, summary.passed) == (0.5, False)


def test_a_load_that_sets_source_rejects_a_second_file(channel, client):
    files = [{"name": name, "data": b"Rex barks.", "last": True, "options": {"source": "a"}} for name in "bc"]
    with pytest.raises(grpc.RpcError, match="exactly one file"):
        load(channel, *files)
    assert client.sources() == []


def test_an_aborted_upload_is_not_logged_as_an_error(server, channel, client):
    def count_loads():
        return server.get_metric("entails_calls_total", method="Load")

    def wait_for_abort(abort_upload):
        wait_until(lambda: server.get_metric("entails_active_calls", pool="write"))
        load_count = count_loads()
        abort_upload()
        wait_until(lambda: count_loads() > load_count)

    fault_count = len(server.get_events("fault"))
    connection = HTTPConnection(server.http_address)
    connection.request("POST", "/v1/load?name=cut.txt", b"Rex barks.\n", {"Content-Length": "1000"})
    wait_for_abort(connection.close)

    requests = SimpleQueue()
    requests.put(pb.LoadRequest(name="cut.txt", data=b"Rex barks.\n").SerializeToString())
    wait_for_abort(channel.stream_stream(RPCS["Load"].path)(iter(requests.get, None)).cancel)
    requests.put(None)

    assert len(server.get_events("fault")) == fault_count
    assert "Traceback" not in server.log
    assert client.sources() == []
