"""Loads the transformer that `training.encoder_model` names. It reads only safetensors, and runs no code."""

import logging
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from zlib import crc32

from kbbuilder.errors import IdleError, ModelError
from kbbuilder.records import digest

log = logging.getLogger(__name__)

# PyTorch Geometric sets this off when it is imported, and a user can do nothing about it.
warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated", FutureWarning)

REVISIONS = {"sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"}
NEURAL = ("torch", "transformers", "torch_geometric", "onnx")


def has_neural() -> bool:
    return all(map(find_spec, NEURAL))


def require_neural(who: str) -> None:
    if not has_neural():
        raise IdleError(f"{who} needs the extra `neural`; run `pip install 'kbbuilder[neural]'`")


def device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def identity(name: str) -> str:
    """A hash of a folder's weights, wherever it is, or else of the name and revision."""
    checksums = [crc32(file.read_bytes()) for file in sorted(Path(name).glob("*.safetensors"))]
    return digest(checksums or _pinned(name))


def load(name: str, **options: Any) -> tuple[Any, Any]:
    """The tokenizer and the model, on the CPU. `name` is a folder, or a name on Hugging Face with any `@revision`."""
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging as transformers_logging

    log.debug("Loading %s", name)
    transformers_logging.disable_progress_bar()
    transformers_logging.set_verbosity_error()
    place, revision = _pinned(name)
    try:
        tokenizer = AutoTokenizer.from_pretrained(place, revision=revision, trust_remote_code=False)
        model = AutoModel.from_pretrained(
            place, revision=revision, use_safetensors=True, trust_remote_code=False, **options
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(
            f"cannot load training.encoder_model = {name!r}: {cause} It must be the name of an encoder on"
            " huggingface.co, which needs a network the first time, or a folder with one in safetensors format"
        ) from error
    return tokenizer, model.float().eval()


def _pinned(name: str) -> tuple[str, str | None]:
    if Path(name).is_dir():
        return name, None
    place, _, revision = name.partition("@")
    return place, revision or REVISIONS.get(place)
