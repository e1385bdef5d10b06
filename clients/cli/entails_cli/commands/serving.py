"""The commands that run a server. The options of `serve` are the fields of `entails_server.Options`."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

import entails_server
from entails_api.errors import NotFound, Unavailable
from entails_cli.options import (
    FILE,
    Target,
    add_target_options,
    define_setting,
    grammar_option,
    json_option,
    kb_option,
    learned_option,
    model_option,
    ray_option,
    workers_option,
)
from entails_cli.output import to_single_line, write_json
from entails_server.options import LOG_LEVELS, Options

PORT = click.IntRange(0, 65535)


@click.command()
@kb_option
@define_setting("--create", is_flag=True, help="Create the knowledge base if it does not exist.")
@define_setting("--host", metavar="ADDRESS", help=f"Where to listen.  [default: {Options.host}]")
@define_setting(
    "--port", type=PORT, metavar="PORT", help=f"For gRPC; 0 picks a free one.  [default: {Options.port}]"
)
@define_setting(
    "--http", "http_port", type=PORT, metavar="PORT", help="Also serve the web page and JSON API."
)
@define_setting(
    "--allowed-host", "allowed_hosts", multiple=True, metavar="NAME", help="Of the web page. Repeats."
)
@define_setting("--metrics", "metrics_port", type=PORT, metavar="PORT", help="Also serve Prometheus metrics.")
@define_setting("--metrics-host", metavar="ADDRESS", help="Where metrics listen.")
@workers_option
@ray_option
@define_setting(
    "--queue", type=click.IntRange(1), metavar="N", help="Calls that may wait before more are refused."
)
@define_setting(
    "--drain", type=click.FloatRange(0), metavar="SECONDS", help="For calls to finish on SIGTERM."
)
@define_setting("--read-only", is_flag=True, help="Refuse every write.")
@model_option
@grammar_option
@learned_option
@define_setting("--token-file", type=FILE, help="A token to read and write; or set ENTAILS_TOKEN.")
@define_setting("--read-token-file", type=FILE, help="A token to read only; or set ENTAILS_READ_TOKEN.")
@define_setting("--tls-cert", type=FILE, help="The certificate chain, in PEM.")
@define_setting("--tls-key", type=FILE, help="Its private key, in PEM.")
@define_setting("--behind-proxy", is_flag=True, help="A proxy provides TLS and checks tokens.")
@define_setting("--log-level", type=click.Choice(LOG_LEVELS))
@define_setting("--log-text", is_flag=True, help="Let logs hold users' text.")
@json_option
def serve(kb: Path | None, create: bool, ray: str | None, as_json: bool, **settings: Any) -> None:
    """Serve a knowledge base over gRPC, and as a web page.

    Without --kb it starts empty, and what is added goes when it stops. Any address but loopback needs a
    token and TLS, or --behind-proxy. Each option has a variable: --read-only is ENTAILS_READ_ONLY.
    """
    if kb and not create and not kb.expanduser().exists():
        raise NotFound(f"no knowledge base at {kb}; load one there, or give --create to start it empty")
    if ray:
        os.environ["ENTAILS_RAY"] = ray  # The server's processes all look for the cluster there.
    options = Options(
        kb=kb,
        token=os.environ.get("ENTAILS_TOKEN") or None,
        read_token=os.environ.get("ENTAILS_READ_TOKEN") or None,
        **{name: value for name, value in settings.items() if value is not None},
    )

    def print_addresses(addresses: entails_server.Addresses) -> None:
        if as_json:
            write_json({"grpc": addresses.grpc, "http": addresses.http, "metrics": addresses.metrics})
            return
        lines = [f"Serving {kb or 'a temporary knowledge base'} on {addresses.grpc} (gRPC)"]
        if addresses.http:
            lines.append(f"Page and JSON API: {'https' if options.tls_cert else 'http'}://{addresses.http}/")
        if addresses.metrics:
            lines.append(f"Metrics: http://{addresses.metrics}/metrics")
        print(*map(to_single_line, lines), sep="\n", flush=True)

    entails_server.serve(options, ready=print_addresses)


@click.command()
@click.option("--writable", is_flag=True, help="Also offer the tools that change the knowledge base.")
@add_target_options
def mcp(writable: bool, target: Target) -> None:
    """Serve the Model Context Protocol on standard I/O.

    Without --kb or --server, the tools reason from the passages of each call alone.
    """
    if find_spec("mcp") is None:
        raise Unavailable("`entails mcp` needs the package mcp: install entails with the extra [mcp]")
    from entails.integrations.mcp_server import serve_stdio

    with target.open_reasoner(optional=True) as reasoner:
        serve_stdio(reasoner, writable=writable)
