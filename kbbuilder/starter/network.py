"""The shipped graphs in ONNX Runtime, on one thread.

Integer products take their scale from all that they are given, so each window is run alone: only then does it get the
same answer whatever else is being read.
"""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from kbbuilder.errors import ModelError
from kbbuilder.records import digest

WEIGHTS = Path(__file__).with_name("weights")
GRAPHS = ("encoder", "mentions", "fine_types", "pairs", "details", "references")
TOKENIZER = "tokenizer.json"
WIDTH = 384
"""Of a word's state."""


@cache
def starter_version() -> str:
    """Changes with the weights, and with ONNX Runtime, whose releases round differently. Nothing is loaded."""
    files = map(_readable, (TOKENIZER, *(f"{graph}.onnx" for graph in GRAPHS)))
    hashes = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    return digest(hashes, version("onnxruntime"), length=12)


@cache
def tokenizer() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_buffer(_readable(TOKENIZER).read_bytes())


def run(graph: str, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
    """The outputs of one of the graphs. scripts/starter_training/network.py defines them."""
    outputs: list[NDArray[Any]] = _session(graph).run(None, inputs)
    return outputs


@cache
def _session(graph: str) -> Any:
    return open_session(_readable(f"{graph}.onnx"))  # Given bytes, it would keep them beside its own copy.


def open_session(model: bytes | Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # It plans for each new shape, and windows seldom repeat one.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _readable(name: str) -> Path:
    try:
        with (WEIGHTS / name).open("rb"):
            return WEIGHTS / name
    except OSError as error:
        raise ModelError(f"cannot read the starter model ({error}); install kbbuilder again") from error
