"""Locates spaCy's English model: a user-supplied directory, an installed package, or a cached download."""

import asyncio
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from entails_api.errors import ModelUnavailable

NAME = "en_core_web_md"
VERSION = "3.8.0"
SHA256 = "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"
VARIABLE = "ENTAILS_SPACY_MODEL"
DOWNLOAD_TIMEOUT_SECONDS = 600


def get_model_directory() -> Path:
    """Return the directory that contains the model's `config.cfg`, downloading the model if necessary."""
    if configured_path := os.environ.get(VARIABLE):
        if directory := _find_model_directory(Path(configured_path).expanduser()):
            return directory
        raise ModelUnavailable(
            f"{VARIABLE} names {configured_path}, which holds no spaCy model: point it at {NAME}"
        )
    installed = find_spec(NAME)
    if installed and installed.origin and (directory := _find_model_directory(Path(installed.origin).parent)):
        return directory
    cached = user_cache_path("entails") / f"{NAME}-{VERSION}"
    if not cached.is_dir():
        _fetch_model(cached)
    return cached


def _find_model_directory(directory: Path) -> Path | None:
    """Return the model directory in `directory`, which is the model itself or its Python package."""
    configs = [*directory.glob("config.cfg"), *directory.glob("*/config.cfg")]
    return configs[0].parent if configs else None


def _fetch_model(target: Path) -> None:
    """Download the model to `target` atomically. Concurrent callers wait on a file lock."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with (
            FileLock(f"{target}.lock"),
            tempfile.TemporaryDirectory(dir=target.parent) as temporary_directory,
        ):
            if target.is_dir():
                return
            print(
                f"Fetching the English model {NAME} (30 MB, once) into {target}", file=sys.stderr, flush=True
            )
            # In a thread of its own, since the caller's may already run an event loop.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _download_package(Path(temporary_directory))).result()
            Path(temporary_directory, "site-packages", NAME, target.name).rename(target)
    except Exception as error:  # rattler's errors have no base of their own
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise ModelUnavailable(
            f"cannot fetch the English model from conda-forge ({cause}): install the package {NAME} "
            f"{VERSION}, or set {VARIABLE} to a directory that contains it"
        ) from error


async def _download_package(directory: Path) -> None:
    from rattler import Client, Gateway, package_streaming

    async with asyncio.timeout(DOWNLOAD_TIMEOUT_SECONDS):
        gateway = Gateway(cache_dir=directory / "index")
        spec = f"spacy-model-{NAME} =={VERSION}"
        record_lists = await gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False)
        digest = bytes.fromhex(SHA256)
        urls = [record.url for records in record_lists for record in records if record.sha256 == digest]
        if not urls:
            raise LookupError("the channel lists no build with the pinned hash")
        received, _ = await package_streaming.download_and_extract(Client(), urls[0], directory, digest)
        if received != digest:
            raise ValueError("the download does not have the pinned hash")
