"""Message passing over arcs, pairs of entities and entities, with every arc read in both directions.

    x(arc)  = the arc's sentence vectors and cues
    s(a, c) = attend{x(arc) : arc from a to c} + f(a, c)          parallel arcs
    e(a)    = attend{s(a, b) : b}                                 arcs that share an entity
    p(a, c) = attend{A s(a, b) * B s(b, c) : b}                   two-step paths
    s(a, c) <- s(a, c) + g(s(a, c), s(c, a), e(a), e(c), p(a, c)) once in each round

The product along a path is the triangular update of Bergen et al. (2021), "Systematic Generalization with Edge
Transformers". The trap is to feed it labels: the label of a parallel or a mirror arc is the answer. It is given none.
"""

from copy import copy
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import gelu
from torch_geometric.nn import MessagePassing
from torch_geometric.utils import scatter, softmax

from kbbuilder.extractors.gnn.inputs import PAIR_TRAITS, TRAITS, Inputs
from kbbuilder.extractors.gnn.vectors import POOLS, one_thread

HIDDEN = 128
HEADS = 4
CUES = 4096
CUE_WIDTH = 24
INPUT_DROPOUT = 0.4
DROPOUT = 0.2
BLINDED = 0.15
"""The share of whole vectors hidden in training, so that the network cannot lean on one name."""
_PRIOR = -5.0


class Outputs(NamedTuple):
    pairs: Tensor
    """(pairs, relations): the log-odds that the relation holds."""
    readings: Tensor
    """(2 links, relations): that the sentence states it."""
    reading_weights: Tensor
    path_weights: Tensor
    """How much each reading and each path counted for its pair."""


class Attend(MessagePassing):  # type: ignore[misc]
    """Each receiver takes a mean of its messages, weighted by several heads."""

    def __init__(self) -> None:
        super().__init__(aggr="sum")
        self.gate = nn.Linear(HIDDEN, HEADS)

    def forward(self, messages: Tensor, receivers: Tensor, count: int) -> tuple[Tensor, Tensor]:
        weights = softmax(self.gate(messages), receivers, num_nodes=count)
        edges = torch.stack([torch.arange(len(receivers), device=receivers.device), receivers])
        means = self.propagate(edges, messages=messages, weights=weights, size=(len(receivers), count))
        return means, weights.detach().mean(1)

    def message(self, messages: Tensor, weights: Tensor) -> Tensor:
        return (messages.reshape(-1, HEADS, HIDDEN // HEADS) * weights[:, :, None]).flatten(1)


class Ends(nn.Module):
    """What a pair takes from the states of its two entities."""

    def __init__(self) -> None:
        super().__init__()
        self.head, self.tail = nn.Linear(HIDDEN, 2 * HIDDEN), nn.Linear(HIDDEN, 2 * HIDDEN)

    def forward(self, entities: Tensor, ends: Tensor) -> Tensor:
        head, head_factor = self.head(entities).index_select(0, ends[:, 0]).chunk(2, 1)
        tail, tail_factor = self.tail(entities).index_select(0, ends[:, 1]).chunk(2, 1)
        return torch.addcmul(head + tail, head_factor, tail_factor)


class Round(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.send = nn.Linear(HIDDEN, 3 * HIDDEN)
        self.at_entities, self.along_paths, self.ends = Attend(), Attend(), Ends()
        self.mix, self.out = nn.Linear(3 * HIDDEN, HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        self.entity_norm, self.norm = nn.LayerNorm(HIDDEN), nn.LayerNorm(HIDDEN)

    def forward(self, pairs: Tensor, entities: Tensor, data: Inputs) -> tuple[Tensor, Tensor, Tensor]:
        first, second, incident = self.send(pairs.index_select(0, data.joined)).chunk(3, 1)
        gathered, _ = self.at_entities(gelu(incident), data.ends[data.joined, 0], len(entities))
        entities = self.entity_norm(entities + gathered)
        steps = torch.searchsorted(data.joined, data.paths[:, :2].contiguous())
        products = first.index_select(0, steps[:, 0]) * second.index_select(0, steps[:, 1])
        paths, weights = self.along_paths(products, data.paths[:, 2], len(pairs))
        mixed = self.mix(torch.cat([pairs, _mirrored(pairs), paths], 1)) + self.ends(entities, data.ends)
        return self.norm(pairs + self.out(gelu(mixed))), entities, weights


class Network(nn.Module):
    centre: Tensor

    def __init__(self, width: int, relations: int, rounds: int) -> None:
        """With no rounds, a pair is judged by its own sentences and its two entities' mentions."""
        super().__init__()
        self.register_buffer("centre", torch.zeros(POOLS, width))
        self.mention, self.context = nn.Linear(width, HIDDEN), nn.Linear((POOLS - 2) * width + CUE_WIDTH, HIDDEN)
        self.cues = nn.EmbeddingBag(CUES, CUE_WIDTH, mode="sum")
        self.traits, self.pair_traits = nn.Embedding(TRAITS, HIDDEN), nn.Embedding(PAIR_TRAITS, HIDDEN)
        self.foreign = nn.Embedding(2, HIDDEN)
        self.directed, self.arguments = nn.Linear(HIDDEN, 2 * HIDDEN), nn.Linear(2 * HIDDEN, HIDDEN)
        self.reading = nn.Linear(HIDDEN, HIDDEN)
        self.parallel, self.ends = Attend(), Ends()
        self.entity_norm, self.norm = nn.LayerNorm(HIDDEN), nn.LayerNorm(HIDDEN)
        self.rounds = nn.ModuleList(Round() for _ in range(rounds))
        self.last = nn.Linear(HIDDEN, HIDDEN)
        self.holds, self.states = nn.Linear(HIDDEN, relations), nn.Linear(2 * HIDDEN, relations)
        for table in (self.cues, self.traits, self.pair_traits, self.foreign):
            nn.init.zeros_(table.weight)
        for layer in (self.holds, self.states):
            nn.init.constant_(layer.bias, _PRIOR)

    def forward(self, data: Inputs) -> Outputs:
        vectors = self._dropped(data.vectors.float() - self.centre, INPUT_DROPOUT)
        vectors = vectors * self._dropped(vectors.new_ones(len(vectors), POOLS, 1), BLINDED)
        cues = self.cues(data.cues % CUES, data.cue_counts.cumsum(0) - data.cue_counts)
        context = self.context(torch.cat([vectors[:, 2:].flatten(1), self._dropped(cues, INPUT_DROPOUT)], 1))
        mentions = self.mention(vectors[:, :2]).flatten(0, 1)
        readings = self.directed(gelu(context + self.foreign(data.foreign))).view(-1, HIDDEN)
        readings = gelu(readings + self.arguments(torch.cat([mentions, _mirrored(mentions)], 1)))
        readings = self._dropped(readings, DROPOUT)
        entities = scatter(mentions, data.ends[data.pair_of_reading, 0], dim_size=len(data.traits), reduce="mean")
        entities = self._dropped(self.entity_norm(entities + self.traits(data.traits).sum(1)), DROPOUT)
        pairs, reading_weights = self.parallel(self.reading(readings), data.pair_of_reading, len(data.ends))
        pairs = self.norm(pairs + self.ends(entities, data.ends) + self.pair_traits(data.pair_traits).sum(1))
        path_weights = pairs.new_ones(len(data.paths))
        for layer in self.rounds:
            pairs, entities, path_weights = layer(pairs, entities, data)
        pairs = self._dropped(gelu(self.last(pairs)), DROPOUT)
        stated = self.states(torch.cat([readings, pairs.index_select(0, data.pair_of_reading)], 1))
        return Outputs(self.holds(pairs), stated, reading_weights, path_weights)

    def read(self, data: Inputs) -> list[NDArray[np.float64]]:
        """The log-odds of the pairs and then the readings; the readings' weights; the paths' weights."""
        with torch.inference_mode(), one_thread():
            pairs, readings, *weights = self(copy(data).to(self.centre.device))
        return [each.double().cpu().numpy() for each in (torch.cat([pairs, readings]), *weights)]

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        return nn.functional.dropout(values, share, self.training)


def _mirrored(states: Tensor) -> Tensor:
    return states.view(-1, 2, HIDDEN).flip(1).flatten(0, 1)
