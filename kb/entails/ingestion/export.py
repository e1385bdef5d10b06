"""Write a store's sentences as the JSON Lines that load again."""

import gzip
import logging
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from entails.documents import export_format
from entails.storage.store import Store
from entails_api.errors import InvalidInput, StoreError

log = logging.getLogger(__name__)

_open_gzip = partial(gzip.GzipFile, mode="wb", compresslevel=4)


def export(store: Store, path: Path, *, overwrite: bool) -> int:
    """Write the active sources to `path` atomically, and return the number of sentences."""
    name = path.name.lower()
    if not name.removesuffix(".gz").endswith((".jsonl", ".ndjson")):
        raise InvalidInput(f"cannot export to {path}: end its name in .jsonl or .jsonl.gz, so that it loads")
    if not overwrite and os.path.lexists(path):
        raise InvalidInput(
            f"{path} already exists; choose another name, or export with `overwrite` (--force)"
        )
    if missing := [name for name, entry in store.get_catalog().live.items() if not entry.active]:
        log.warning("sources whose file is missing are not exported: %s", ", ".join(missing))
    temporary_path = path.with_name(f".{path.name}.new")
    try:
        with _open_gzip(temporary_path) if name.endswith(".gz") else temporary_path.open("wb") as file:
            count = _write_sentences(store, file)
        temporary_path.replace(path)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            temporary_path.unlink()
    return count


def _write_sentences(store: Store, file: IO[bytes] | gzip.GzipFile) -> int:
    count = document = 0
    for stored in store.iter_all_sentences():
        document += stored.position == 0
        file.write(export_format.encode_sentence(stored.premise, document, stored.paragraph, stored.is_added))
        count += 1
    return count
