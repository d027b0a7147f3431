"""Reads exported graphs back into the network, so that training can go on from the shipped weights."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import numpy_helper

from kbbuilder.starter.network import GRAPHS
from starter_training.network import Starter


def restore(network: Starter, folder: Path) -> None:
    """The tables of word pieces and positions were never trained, so they stay the base encoder's, unrounded."""
    for name in GRAPHS:
        module, stored = getattr(network, name), dict(_weights(onnx.load(folder / f"{name}.onnx").graph))
        for own, parameter in module.named_parameters():
            if parameter.requires_grad:
                parameter.data = torch.tensor(np.ascontiguousarray(stored[own]))


def _weights(graph: onnx.GraphProto) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """By torch's names. The exporter renames an integer matrix, so that is named after the module that uses it."""
    arrays = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
    yield from ((name.removesuffix(".1"), array) for name, array in arrays.items())
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            stem, module = node.input[1].removesuffix("_quantized"), ".".join(node.name.split("/")[1:-1])
            levels = arrays[node.input[1]].astype(np.float32) - arrays[f"{stem}_zero_point"]
            yield f"{module}.weight", (levels * arrays[f"{stem}_scale"]).T
