"""Trains the network, on a GPU where there is one.

Some documents are held out at first. The network is calibrated and judged on them, and then learns from them too.
"""

import logging
import math
import random
from collections.abc import Iterator, Sequence

import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch_geometric.data import Batch

from kbbuilder.extractors import pretrained
from kbbuilder.extractors.gnn.calibration import Odds, Trial
from kbbuilder.extractors.gnn.inputs import Inputs, inputs_of
from kbbuilder.extractors.gnn.network import Network
from kbbuilder.extractors.gnn.subgraph import Subgraph
from kbbuilder.extractors.gnn.targets import POSITIVE_WEIGHT, Syllabus, Targets
from kbbuilder.extractors.gnn.vectors import Reader
from kbbuilder.extractors.gnn.words import fit_words, word_odds
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.records import pair_of

log = logging.getLogger(__name__)

EPOCHS = 18
LAST_EPOCHS = 6
"""These include the held-out documents."""
RATE = 3e-3
AVERAGING = 0.99
"""The model that is kept is a moving average of the weights."""
BATCH_ROWS = 1200
BATCH_GRAPHS = 16
MIN_BATCHES = 12

Item = tuple[Inputs, Targets]


def fit(
    taught: Sequence[Subgraph], held_out: Sequence[Subgraph], syllabus: Syllabus, reader: Reader, rounds: int, seed: int
) -> tuple[Network, LinearModel, Trial]:
    """The network, the word model, and how they did on the held-out subgraphs before they learnt from them."""
    first, later = [inputs_of(graph, reader) for graph in taught], [inputs_of(graph, reader) for graph in held_out]
    hidden = {pair_of(*graph.ends(pair)) for graph in held_out for pair in graph.asked()}
    labels = list(syllabus.relations)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = Network(reader.width, len(labels), rounds)
        network.centre += torch.stack([each.vectors.float().mean(0) for each in first]).mean(0)
        trainer = _Trainer(network.to(pretrained.device()), random.Random(seed))
        targets = [syllabus.targets(graph, hidden) for graph in taught]
        trainer.run([*zip(first, targets, strict=True)], EPOCHS - LAST_EPOCHS)
        words = fit_words(taught, targets, labels)
        trial = Trial.of(
            (Odds.of(graph, trainer.averaged.read(inputs)[0], word_odds(words, graph)), syllabus.targets(graph))
            for graph, inputs in zip(held_out, later, strict=True)
        )
        targets = [syllabus.targets(graph) for graph in (*taught, *held_out)]
        trainer.run([*zip(first + later, targets, strict=True)], LAST_EPOCHS)
    return trainer.averaged.cpu(), fit_words([*taught, *held_out], targets, labels), trial


class _Trainer:
    def __init__(self, network: Network, chance: random.Random) -> None:
        self._network, self._chance, self._epoch = network, chance, 0
        self._optimiser = torch.optim.AdamW(
            network.parameters(), RATE, betas=(0.9, 0.98), weight_decay=0.15, fused=True
        )
        self._average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGING))

    @property
    def averaged(self) -> Network:
        network: Network = self._average.module  # type: ignore[assignment]
        return network.eval()

    def run(self, items: Sequence[Item], epochs: int) -> None:
        items = [item for item in items if item[1].weights.any()]
        for _ in range(epochs):
            batches = list(_batches(self._chance.sample(items, len(items))))
            for number, batch in enumerate(batches, 1):
                done = self._epoch + number / len(batches)
                self._optimiser.param_groups[0]["lr"] = RATE * min(done, 1, 2.1 - 2 * done / EPOCHS)
                self._step(batch)
            self._epoch += 1
            if self._epoch % LAST_EPOCHS == 0:
                log.info("GNN: epoch %d of %d", self._epoch, EPOCHS)

    def _step(self, batch: Sequence[Item]) -> None:
        loss = torch.nn.functional.binary_cross_entropy_with_logits
        self._optimiser.zero_grad()
        heads = [head for head in _heads(self._network, batch) if head[2].any()]
        lift = heads[0][0].new_tensor(POSITIVE_WEIGHT)
        torch.stack([loss(*head, reduction="sum", pos_weight=lift) for head in heads]).sum().div(len(batch)).backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 5.0, foreach=True)
        self._optimiser.step()
        self._average.update_parameters(self._network)


def _batches(items: Sequence[Item]) -> Iterator[list[Item]]:
    most = min(BATCH_GRAPHS, math.ceil(len(items) / MIN_BATCHES))
    batch: list[Item] = []
    for item in items:
        batch.append(item)
        if len(batch) == most or sum(len(targets.answers) for _, targets in batch) >= BATCH_ROWS:
            yield batch
            batch = []
    if batch:
        yield batch


def _heads(network: Network, batch: Sequence[Item]) -> Iterator[tuple[torch.Tensor, torch.Tensor, torch.Tensor]]:
    """The logits, answers and weights of the pairs, then of the readings."""
    device = network.centre.device
    outputs = network(Batch.from_data_list([inputs for inputs, _ in batch]).to(device))
    for part, logits in enumerate((outputs.pairs, outputs.readings)):
        answers = [torch.from_numpy(own.answers).tensor_split([len(inputs.ends)])[part] for inputs, own in batch]
        weights = [torch.from_numpy(own.weights).tensor_split([len(inputs.ends)])[part] for inputs, own in batch]
        yield logits, torch.cat(answers).to(logits), torch.cat(weights).to(logits)
