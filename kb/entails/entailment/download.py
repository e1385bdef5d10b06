"""Fetch the pinned entailment classifiers, and convert each one once into the cache."""

import hashlib
import os
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from entails_api.errors import ModelUnavailable

DIRECTORY_VARIABLE = "ENTAILS_CLASSIFIERS"
CONVERSION_VERSION = 1
"""Part of a converted model's directory name. Raise it when `conversion` writes a different graph."""
TOKENIZER_FILE = "tokenizer.json"
GRAPH_FILE = "graph.onnx"
EMBEDDINGS_FILE = "embeddings.npy"
_FILES = ("config.json", "model.safetensors", TOKENIZER_FILE)


class ModelSpec(NamedTuple):
    repository: str
    revision: str
    digests: tuple[str, str, str]
    """The SHA-256 digest of each of `_FILES`."""
    converter: str = "entails.entailment.conversion"
    """The module whose `convert_model` writes the graph. It is imported only for a conversion."""


SMALL_MODEL = ModelSpec(
    "cross-encoder/nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    (
        "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
        "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
        "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
    ),
)
LARGE_MODEL = ModelSpec(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    (
        "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
        "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    ),
)
ANSWER_MODEL = ModelSpec(
    "deepset/tinyroberta-squad2",
    "12b287c9df677e28b07f0a023850dba68c997dbf",
    (
        "7ce4cd7a367750fda5a31ac623632463a07f853fc65b1079c27ff4e8bb52ad67",
        "39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80",
        "33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd",
    ),
    "entails.entailment.roberta",
)


def download_models(include_classifier: bool = True) -> list[Path]:
    """Fetch every model that is not yet on this machine, and return the directories of all."""
    from entails.evidence.encoder import download_encoder
    from entails.syntax.model import get_model_directory

    directories = (
        [get_model_directory(), download_encoder()] if include_classifier else [get_model_directory()]
    )
    return directories + [
        prepare_model(spec) for spec in (SMALL_MODEL, LARGE_MODEL, ANSWER_MODEL) if include_classifier
    ]


def prepare_model(spec: ModelSpec) -> Path:
    """Return the directory of the converted model. One process converts it while the others wait."""
    root = Path(os.environ.get(DIRECTORY_VARIABLE) or user_cache_path("entails") / "classifiers").expanduser()
    name = spec.repository.partition("/")[2]
    target = root / f"{name}-{spec.revision[:8]}-{CONVERSION_VERSION}"
    if target.is_dir():
        return target
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=root) as temporary_directory:
            if not target.is_dir():
                print(f"Fetching the model {spec.repository} (once) into {target}", file=sys.stderr)
                staging = Path(temporary_directory, name)
                staging.mkdir()
                _convert_into(spec, staging)
                staging.rename(target)
    except Exception as error:  # The errors of the hub's client have no common base class.
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise ModelUnavailable(
            f"cannot fetch the model {spec.repository} into {root} ({cause}): run `entails download` "
            f"on a machine with network access and set {DIRECTORY_VARIABLE} to a copy of its `classifiers` "
            "directory, or turn the classifier off with allow_learned=False or --no-learned"
        ) from error
    return target


def fetch_files(spec: ModelSpec) -> list[Path]:
    """Return the paths of the configuration, the weights and the tokenizer, after verifying their digests."""
    from huggingface_hub import hf_hub_download

    paths = [Path(hf_hub_download(spec.repository, name, revision=spec.revision)) for name in _FILES]
    for path, expected in zip(paths, spec.digests, strict=True):
        with path.open("rb") as file:
            if (digest := hashlib.file_digest(file, "sha256").hexdigest()) != expected:
                raise ValueError(f"{path} has SHA-256 {digest}, expected {expected}")
    return paths


def _convert_into(spec: ModelSpec, output_directory: Path) -> None:
    config_path, weights_path, tokenizer_path = fetch_files(spec)
    import_module(spec.converter).convert_model(config_path, weights_path, output_directory)
    shutil.copyfile(tokenizer_path, output_directory / TOKENIZER_FILE)
