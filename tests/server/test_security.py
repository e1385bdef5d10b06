"""Safe defaults, tokens and TLS. No socket here is bound or connected anywhere but loopback."""

import asyncio
import socket

import pytest
import trustme

from entails_api.errors import InvalidInput, NotFound, PermissionDenied, Unauthenticated, Unavailable
from entails_client import connect, connect_async
from entails_server import Options, serve
from entails_server.access import Access
from servers import Server, wait_until

TLS = {"tls_cert": "cert.pem", "tls_key": "key.pem"}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "kb.invalid", "localhost.invalid"])
@pytest.mark.parametrize("protection", [{}, {"token": "secret"}, TLS, {"token": "", **TLS}])
def test_another_address_needs_a_token_and_tls(host, protection):
    with pytest.raises(InvalidInput, match=r"needs a token .* and TLS .* or --behind-proxy"):
        Options(host=host, **protection).check()


def test_what_is_allowed():
    assert Options().host == Options().metrics_host == "127.0.0.1"
    for host in ("localhost", "127.0.0.2", "::1", "[::1]"):
        Options(host=host).check()
    for protection in ({"behind_proxy": True}, {"token": "a", **TLS}, {"read_token_file": "a", **TLS}):
        Options(host="0.0.0.0", **protection).check()


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"workers": 0}, InvalidInput, "--workers"),
        ({"port": 70_000}, InvalidInput, "no port"),
        ({"read_only": True}, InvalidInput, "--kb"),
        ({"tls_cert": __file__}, InvalidInput, "both"),
        ({"tls_cert": __file__, "tls_key": __file__}, InvalidInput, "PEM"),
        ({"token_file": "no/such/file"}, NotFound, "cannot read"),
        ({"token": " "}, InvalidInput, "empty"),
    ],
)
def test_bad_options_start_nothing(options, kind, words):
    with pytest.raises(kind, match=words):
        serve(Options(**{"port": 0, **options}))


def test_an_empty_token_file_does_not_open_the_server(tmp_path):
    (tmp_path / "token").write_text("\n")
    with pytest.raises(InvalidInput, match="empty"):
        Access(Options(token_file=tmp_path / "token"))


def test_a_port_in_use_is_refused_even_if_its_holder_would_share(server_address):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as holder:
        taken = holder.getsockname()[1]
        ours = int(server_address.rpartition(":")[2])
        for ports in ({"port": taken}, {"port": ours}, {"http_port": taken}, {"metrics_port": taken}):
            with pytest.raises(Unavailable, match="the port is in use"):
                serve(Options(**{"port": 0, **ports}))


def test_a_directory_that_is_no_knowledge_base_is_rejected(tmp_path):
    with pytest.raises(NotFound, match=r"absent\.kb"):
        serve(Options(kb=tmp_path / "absent.kb", port=0, workers=1, read_only=True, allow_learned=False))
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def secrets_directory(tmp_path_factory):
    secrets_directory = tmp_path_factory.mktemp("secrets")
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(secrets_directory / "ca.pem")
    trustme.CA().cert_pem.write_to_path(secrets_directory / "other-ca.pem")
    certificate.cert_chain_pems[0].write_to_path(secrets_directory / "cert.pem")
    certificate.private_key_pem.write_to_path(secrets_directory / "key.pem")
    (secrets_directory / "tokens").write_bytes(
        b"\xef\xbb\xbfold-secret\r\nnew-secret\r\n"
    )  # As Notepad saves it.
    return secrets_directory


@pytest.fixture(scope="module")
def guarded(secrets_directory):
    files = {
        "tls_cert": secrets_directory / "cert.pem",
        "tls_key": secrets_directory / "key.pem",
        "token_file": secrets_directory / "tokens",
    }
    with Server(read_token="read-secret", log_text=True, allow_learned=False, **files) as server:
        yield server


@pytest.fixture
def bearing(guarded, secrets_directory):
    return lambda token: connect(guarded.address, token=token, ca_file=secrets_directory / "ca.pem")


@pytest.mark.parametrize("token", [None, "wrong", "old-secre", "old-secret new-secret"])
def test_no_call_passes_without_a_known_token(bearing, token):
    with bearing(token) as kb:
        for call in (kb.stats, lambda: kb.ask("Rex barks"), lambda: kb.add("Hi."), lambda: kb.load(__file__)):
            with pytest.raises(Unauthenticated):
                call()


def test_only_a_read_write_token_writes(bearing, guarded):
    for token in ("old-secret", "new-secret"):
        with bearing(token) as kb:
            assert kb.remove("notes") if kb.sources() else kb.add("Rex barks.", "notes")
    with bearing("read-secret") as kb:
        for write in (lambda: kb.add("Rex barks."), lambda: kb.remove("notes"), lambda: kb.load(__file__)):
            with pytest.raises(PermissionDenied, match="token is read-only"):
                write()
        assert kb.ask("Rex barks").verdict == "unknown"
    assert "secret" not in guarded.log.replace("secrets", "")


def test_a_refused_upload_says_why_although_it_is_still_being_sent(
    guarded, secrets_directory, bearing, tmp_path
):
    (tmp_path / "large.txt").write_bytes(b"\n" * 20_000_000)

    async def load():
        async with connect_async(
            guarded.address, token="read-secret", ca_file=secrets_directory / "ca.pem"
        ) as kb:
            await kb.load(tmp_path)

    with bearing("read-secret") as kb:
        for call in (lambda: kb.load(tmp_path), lambda: asyncio.run(load())) * 3:
            with pytest.raises(PermissionDenied, match="token is read-only"):
                call()


def test_the_log_has_users_text_when_asked_to(bearing, guarded):
    with bearing("read-secret") as kb:
        kb.ask("Zanzibar barks")
    wait_until(lambda: "Zanzibar barks" in guarded.get_events("call")[-1].get("request", ""))


def test_both_sides_insist_on_tls(guarded, secrets_directory):
    for manner in ({"tls": False}, {"ca_file": secrets_directory / "other-ca.pem"}):
        kb = connect(guarded.address, token="read-secret", retries=0, **manner)
        with kb, pytest.raises(Unavailable, match="TLS"):
            kb.stats()
