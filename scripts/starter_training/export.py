"""Writes the network as ONNX graphs that need neither torch nor the base model.

The transformer's products run in integers. Its weights keep seven bits: eight would overflow on processors without
VNNI, and give other answers there. The heads run in floats.
"""

import io
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from kbbuilder.extractors.encoder.export import nodes_under, quantised
from starter_training.network import Starter


def export(network: Starter, tokenizer: Any, batch: Mapping[str, Any], folder: Path) -> None:
    """`batch` is any with one window, some facts and some references."""
    given = {name: torch.from_numpy(own) for name, own in batch.items() if name != "sizes"}
    with torch.no_grad():
        given["states"] = network.encoder(given["ids"], given["marks"], given["edges"])[0]
        given["mentions"] = network.mentions(*(given[name] for name in ("states", "words", "weights", "forms")))
        given["hidden"], _, given["status"] = network.pairs(
            *(given[name] for name in ("states", "mentions", "pairs", "regions", "shapes"))
        )
    given["asked"] = given["pairs"].new_zeros(len(given["pairs"]))
    graphs = {
        "encoder": "ids marks edges",
        "mentions": "states words weights forms",
        "fine_types": "states weights",
        "pairs": "states mentions pairs regions shapes",
        "details": "states hidden status regions asked",
        "references": "mentions links link_shapes",
    }
    for name, inputs in graphs.items():
        model = _traced(getattr(network, name), {each: given[each] for each in inputs.split()})
        if name == "encoder":
            model = quantised(model, nodes_to_exclude=nodes_under(model, "/tags/"))
            _store_as_bytes(model.graph, "pieces.weight")
        onnx.save(model, folder / f"{name}.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def _traced(module: torch.nn.Module, inputs: Mapping[str, torch.Tensor]) -> onnx.ModelProto:
    axes = {name: [0, 1] if name in ("weights", "regions") else [0] for name in inputs}
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module, (*inputs.values(),), file, input_names=[*inputs], dynamic_axes=axes, opset_version=17, dynamo=False
        )
    return onnx.load_from_string(file.getvalue())


def _store_as_bytes(graph: onnx.GraphProto, table: str) -> None:
    """Keep an embedding table as bytes and a scale for each row. Only the rows that are looked up become floats."""
    tensor = next(each for each in graph.initializer if each.name == table)
    weights = numpy_helper.to_array(tensor)
    scales = np.abs(weights).max(axis=1, keepdims=True) / np.float32(127)
    tensor.CopyFrom(numpy_helper.from_array(np.rint(weights / scales).astype(np.int8), table))
    graph.initializer.append(numpy_helper.from_array(scales, "scales"))
    at, lookup = next((at, node) for at, node in enumerate(graph.node) if table in node.input)
    rows, lookup.output[0] = lookup.output[0], "row_bytes"
    graph.node.insert(at + 1, helper.make_node("Mul", ["row_floats", "row_scales"], [rows]))
    graph.node.insert(at + 1, helper.make_node("Gather", ["scales", lookup.input[1]], ["row_scales"]))
    graph.node.insert(at + 1, helper.make_node("Cast", ["row_bytes"], ["row_floats"], to=onnx.TensorProto.FLOAT))
