"""Turns a trained network into a small ONNX file that needs neither torch nor the base model.

The transformer's products run in integers. Its weights keep six bits: eight would overflow on processors without
VNNI, and give other answers there. The head runs in floats, so that a pair's score does not depend on the others.
"""

import io
import warnings
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.quant_utils import add_pre_process_metadata

from kbbuilder.errors import ModelError
from kbbuilder.extractors.encoder.model import DESCRIPTION_FILE, INPUTS, NETWORK_FILE, TOKENIZER_FILE, Description
from kbbuilder.extractors.encoder.network import Network
from kbbuilder.extractors.encoder.windows import Window

PIECE_LEVELS = 7
"""The table of word pieces is rounded to four bits before training, so the layers learn to read it so."""
_BODY_LEVELS = 32
_LEVELS = 63
_WORTH_ROUNDING = 10_000
_AXES = {"ids": {0: "pieces"}, "marks": {0: "pieces"}, "pools": {0: "pairs", 2: "pieces"}, "shapes": {0: "pairs"}}


def round_pieces(network: Network) -> None:
    _round(network.pieces.weight, PIECE_LEVELS)


def _round(weights: torch.Tensor, levels: int) -> None:
    weights.detach().copy_(torch.from_numpy(np.multiply(*_rounded(weights.detach().numpy(), levels))))


def export(network: Network, tokenizer: Any, description: Description, example: Window, folder: Path) -> None:
    for layer in network.body.modules():
        if isinstance(layer, torch.nn.Linear):
            _round(layer.weight, _BODY_LEVELS)
    model = _traced(network, example)
    model = quantised(model, nodes_to_quantize=nodes_under(model, "/body/"))
    _store_rounded(model.graph, tuple(network.pieces.weight.shape))
    # Rounded weights never repeat themselves, so looking for matches only makes the file larger.
    packer = zlib.compressobj(wbits=31, strategy=zlib.Z_HUFFMAN_ONLY)
    (folder / NETWORK_FILE).write_bytes(packer.compress(model.SerializeToString()) + packer.flush())
    (folder / TOKENIZER_FILE).write_bytes(zlib.compress(tokenizer.to_str().encode(), wbits=31))
    (folder / DESCRIPTION_FILE).write_bytes(msgspec.json.encode(description))


def _traced(network: Network, example: Window) -> onnx.ModelProto:
    file: Any = io.BytesIO()
    inputs = tuple(torch.from_numpy(getattr(example, name)) for name in INPUTS)
    with warnings.catch_warnings(action="ignore"):
        try:
            torch.onnx.export(
                network, inputs, file, input_names=[*INPUTS], dynamic_axes=_AXES, opset_version=17, dynamo=False
            )
        except RuntimeError as error:
            raise ModelError(f"training.encoder_model cannot be turned into ONNX: {error}") from error
    return onnx.load_from_string(file.getvalue())


def nodes_under(model: onnx.ModelProto, prefix: str) -> list[str]:
    return [node.name for node in model.graph.node if node.name.startswith(prefix)]


def quantised(model: onnx.ModelProto, **nodes: list[str]) -> onnx.ModelProto:
    """With its products in integers. `nodes` is ONNX Runtime's `nodes_to_quantize` or `nodes_to_exclude`."""
    add_pre_process_metadata(model)
    with TemporaryDirectory() as scratch:
        quantize_dynamic(
            model,
            Path(scratch, "model.onnx"),
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            **nodes,
        )
        return onnx.load(Path(scratch, "model.onnx"))


def _store_rounded(graph: onnx.GraphProto, pieces_shape: tuple[int, ...]) -> None:
    """Keep the remaining matrices as bytes and a scale for each row. They become floats again when the file loads."""
    for tensor in list(graph.initializer):
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.dtype == np.float32 and weights.ndim == 2 and weights.size >= _WORTH_ROUNDING:
            levels, scales = _rounded(weights, PIECE_LEVELS if weights.shape == pieces_shape else _LEVELS)
            tensor.CopyFrom(numpy_helper.from_array(levels, f"{name}.levels"))
            graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
            graph.node.insert(0, helper.make_node("Mul", [f"{name}.floats", f"{name}.scales"], [name]))
            cast = helper.make_node("Cast", [f"{name}.levels"], [f"{name}.floats"], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)


def _rounded(weights: NDArray[Any], levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(weights).max(axis=1, keepdims=True), np.float32(1e-12)) / np.float32(levels)
    return np.rint(weights / scales).astype(np.int8), scales
