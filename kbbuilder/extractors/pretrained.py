"""Loads a Hugging Face model. It reads only safetensors, runs none of the model's code, and downloads it only once.

A model is given as a folder, or as a name on Hugging Face with any `@revision`.
"""

import json
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from zlib import crc32

from kbbuilder.errors import IdleError, ModelError, install_advice
from kbbuilder.records import digest

log = logging.getLogger(__name__)

# PyTorch Geometric sets this off when it is imported, and a user can do nothing about it.
warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated", FutureWarning)

REVISIONS = {
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
NEURAL = ("torch", "transformers", "torch_geometric", "onnx")
_WEIGHTS, _SHARDS = "model.safetensors", "model.safetensors.index.json"


@dataclass(frozen=True)
class Role:
    """What a model is for: the setting that names it, what it must be, and the class of transformers that loads it."""

    setting: str
    kind: str
    loader: str


ENCODER = Role("training.encoder_model", "an encoder", "AutoModel")
ENTAILMENT = Role("training.entailment_model", "an NLI model", "AutoModelForSequenceClassification")


def has_neural() -> bool:
    return all(map(find_spec, NEURAL))


def require_neural(who: str) -> None:
    if not has_neural():
        raise IdleError(f"{who} needs the extra `neural`; {install_advice('neural')}")


def device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def identity(name: str) -> str:
    """A hash of a folder's weights, wherever it is, or else of the name and revision."""
    checksums = [crc32(file.read_bytes()) for file in sorted(Path(name).glob("*.safetensors"))]
    return digest(checksums or _pinned(name))


def commit_of(name: str, role: Role) -> str | None:
    """The exact revision that `load` takes, or None for a folder. A branch stays where it was when first downloaded."""
    place, revision = _pinned(name)
    if Path(place).is_dir() or re.fullmatch("[0-9a-f]{40}", revision or ""):
        return revision
    from huggingface_hub import hf_hub_download

    with _explained(name, role):
        config = _downloaded(place, revision, "config.json") or hf_hub_download(place, "config.json", revision=revision)
    return Path(config).parent.name


def load(name: str, role: Role = ENCODER, **options: Any) -> tuple[Any, Any]:
    """The tokenizer and the model, on the CPU. `options` replace settings of the model's config."""
    import transformers

    log.debug("Loading %s", name)
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    place, commit = _pinned(name)[0], commit_of(name, role)
    with _explained(name, role):
        is_here = commit is None or all(_downloaded(place, commit, file) for file in (_WEIGHTS, "tokenizer.json"))
        source: dict[str, Any] = {"revision": commit, "local_files_only": is_here}
        _refuse_pickles(place, source)
        tokenizer = transformers.AutoTokenizer.from_pretrained(place, trust_remote_code=False, **source)
        model = getattr(transformers, role.loader).from_pretrained(
            place, use_safetensors=True, trust_remote_code=False, **source, **options
        )
    return tokenizer, model.float().eval()


def _refuse_pickles(place: str, source: dict[str, Any]) -> None:
    """Whatever `use_safetensors` says, transformers opens the files that a config or an index of shards names."""
    from transformers import PretrainedConfig
    from transformers.utils.hub import cached_file

    named = [PretrainedConfig.get_config_dict(place, **source)[0].get("transformers_weights") or _WEIGHTS]
    optional = {"_raise_exceptions_for_missing_entries": False, "_raise_exceptions_for_connection_errors": False}
    if index := cached_file(place, _SHARDS, **source, **optional):
        named += json.loads(Path(index).read_bytes()).get("weight_map", {}).values()
    if others := [file for file in named if not file.endswith(".safetensors")]:
        raise ValueError(f"its weights are in {others[0]}.")


def _downloaded(place: str, revision: str | None, file: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(place, file, revision=revision)
    return found if isinstance(found, str) else None


@contextmanager
def _explained(name: str, role: Role) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(
            f"cannot load {role.setting} = {name!r}: {cause} It must be the name of {role.kind} on huggingface.co,"
            " which needs a network the first time, or a folder with one in safetensors format"
        ) from error


def _pinned(name: str) -> tuple[str, str | None]:
    if Path(name).is_dir():
        return name, None
    place, _, revision = name.partition("@")
    return place, revision or REVISIONS.get(place)
