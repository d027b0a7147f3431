"""Writes the network as an ONNX graph that needs no torch, and reads its weights back."""

import warnings
from pathlib import Path

import onnx
import torch

from kbbuilder.extractors.starter_gnn.subgraph import Subgraph

from .network import Network


def tensors(graph: Subgraph) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in graph.inputs.items()}


def export(network: Network, sample: Subgraph, file: Path) -> None:
    """`sample` is any subgraph with a path and a rival."""
    inputs = tensors(sample)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (*inputs.values(),),
            file,
            input_names=[*inputs],
            dynamic_axes={name: [0] for name in inputs},
            opset_version=17,
            dynamo=False,
            do_constant_folding=False,
        )


def restored(file: Path) -> Network:
    arrays = {each.name: onnx.numpy_helper.to_array(each) for each in onnx.load(file).graph.initializer}
    network = Network()
    network.load_state_dict({name: torch.tensor(arrays[name]) for name in network.state_dict()})
    return network.eval()
