"""The starter GNN. It passes messages over steps, pairs of entities and entities, and reads each step both ways.

    x(step) = the starter's chances, and how the sentence puts the two mentions
    s(a, c) = pool{x(step) : step from a to c} + f(a, c)              parallel arcs
    e(a)    = pool{s(a, b) : b}                                       arcs that share an entity
    p(a, c) = pool{A s(a, b) * B s(b, c) : b}                         the steps of paths
    s(a, c) <- s(a, c) + g(s(a, c), s(c, a), e(a), e(c), p(a, c))     once in each round

The product along a path is the triangular update of Bergen et al. (2021), "Systematic Generalization with Edge
Transformers". Each route to a pair gets its own odds for each relation, and the pair has their sum. So the route that
is shown with a fact is the one that it rests on. The trap is to feed it labels. It is given none.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, relu
from torch_geometric.nn import MessagePassing

from kbbuilder.extractors.starter_gnn.traits import CODES
from kbbuilder.starter.outputs import RELATIONS

HIDDEN = 96
MESSAGE = 32
ROUNDS = 2
DROPOUT = 0.25
_PRIOR = -7.0


class Pool(MessagePassing):
    """Each receiver takes a weighted mean of its messages, which shrinks towards zero when they weigh little."""

    def __init__(self, width: int) -> None:
        super().__init__(aggr="sum")
        self.gate = nn.Linear(width, 1)

    def forward(self, messages: Tensor, receivers: Tensor, count: int) -> Tensor:
        edges = torch.stack([torch.arange(receivers.shape[0], device=receivers.device), receivers])
        sums = self.propagate(edges, messages=messages, size=(receivers.shape[0], count))
        return sums[:, 1:] / (sums[:, :1] + 0.5)

    def message(self, messages: Tensor) -> Tensor:
        weights = self.gate(messages).clamp(max=6).exp()
        return torch.cat([weights, weights * messages], 1)


class Ends(nn.Module):
    """What a pair takes from the states of its two entities."""

    def __init__(self) -> None:
        super().__init__()
        self.head, self.tail = nn.Linear(HIDDEN, HIDDEN), nn.Linear(HIDDEN, HIDDEN)

    def forward(self, entities: Tensor, ends: Tensor) -> Tensor:
        return self.head(entities).index_select(0, ends[:, 0]) + self.tail(entities).index_select(0, ends[:, 1])


class Round(nn.Module):
    def __init__(self, along_paths: bool) -> None:
        super().__init__()
        self.incident, self.at_entities, self.ends = nn.Linear(HIDDEN, HIDDEN), Pool(HIDDEN), Ends()
        self.mix, self.out = nn.Linear(2 * HIDDEN, HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        self.entity_norm, self.norm = nn.LayerNorm(HIDDEN), nn.LayerNorm(HIDDEN)
        self.along_paths = Pool(MESSAGE) if along_paths else None
        if along_paths:
            self.steps, self.arrived = nn.Linear(HIDDEN, 2 * MESSAGE), nn.Linear(MESSAGE, HIDDEN)

    def forward(
        self, pairs: Tensor, entities: Tensor, ends: Tensor, joined: Tensor, paths: Tensor
    ) -> tuple[Tensor, Tensor]:
        incident = relu(self.incident(pairs.index_select(0, joined)))
        gathered = self.at_entities(incident, ends[:, 0].index_select(0, joined), entities.shape[0])
        entities = self.entity_norm(entities + gathered)
        mixed = self.mix(torch.cat([pairs, _mirrored(pairs)], 1)) + self.ends(entities, ends)
        if self.along_paths:
            first, second = self.steps(pairs).chunk(2, 1)
            products = first.index_select(0, paths[:, 0]) * second.index_select(0, paths[:, 1])
            mixed = mixed + self.arrived(self.along_paths(products, paths[:, 2], pairs.shape[0]))
        return self.norm(pairs + self.out(relu(mixed))), entities


class Calibration(nn.Module):
    """Makes the odds mean what they say on text that the starter did not learn from.

    The places in an article about one thing mostly lie together, and those in a news story do not. So it is told how
    much the text looks like such an article. It has a slope and an offset for each kind of text and of route.
    """

    def __init__(self) -> None:
        super().__init__()
        self.slopes, self.offsets = nn.Parameter(torch.zeros(4, 1)), nn.Parameter(torch.zeros(4, 1))
        self.of_relations = nn.Parameter(torch.zeros(4, len(RELATIONS)))

    def forward(self, routes: Tensor, is_article: Tensor, is_path: Tensor) -> Tensor:
        texts = torch.cat([is_article, 1 - is_article], 1)
        kinds = torch.cat([texts * is_path, texts * (1 - is_path)], 1)
        return routes * (kinds @ self.slopes).exp() + kinds @ (self.offsets + self.of_relations)


class Network(nn.Module):
    def __init__(self, messages: bool = True) -> None:
        """Without `messages`, a pair is judged by its own steps and its two entities' traits, on the same routes."""
        super().__init__()
        self.messages = messages
        self.codes = nn.Embedding(CODES, HIDDEN)
        self.readings = nn.Linear(4 * len(RELATIONS), HIDDEN)
        self.parallel, self.ends, self.norm = Pool(HIDDEN), Ends(), nn.LayerNorm(HIDDEN)
        self.rounds = nn.ModuleList(Round(number > 0) for number in range(ROUNDS * messages))
        self.first, self.second, self.across, self.alone = (nn.Linear(HIDDEN, HIDDEN) for _ in range(4))
        self.holds = nn.Linear(HIDDEN, len(RELATIONS))
        self.rivalry, self.contradicts = nn.Linear(2 * HIDDEN, HIDDEN), nn.Linear(HIDDEN, 1)
        self.genre, self.calibration = nn.Linear(HIDDEN, 1), Calibration()
        nn.init.zeros_(self.codes.weight)
        nn.init.normal_(self.readings.weight, std=0.7)
        nn.init.constant_(self.holds.bias, _PRIOR)

    def forward(
        self,
        readings: Tensor,
        step_codes: Tensor,
        step_pairs: Tensor,
        entity_codes: Tensor,
        pair_codes: Tensor,
        ends: Tensor,
        joined: Tensor,
        paths: Tensor,
        own_pairs: Tensor,
        rivals: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Log-odds: of each relation by each route; that each rival's step is wrong; that a route is an article's."""
        steps = self.readings(torch.cat([readings, readings.sqrt()], 1)) + self._coded(step_codes)
        entities = self._dropped(self._coded(entity_codes))
        pairs = self.parallel(self._dropped(relu(steps)), step_pairs, ends.shape[0])
        pairs = self.norm(pairs + self.ends(entities, ends) + self._coded(pair_codes))
        before = pairs
        for layer in self.rounds:
            pairs, entities = layer(pairs, entities, ends, joined, paths)
        pairs = self._dropped(pairs + before)
        along = self.across(pairs).index_select(0, paths[:, 2])
        if self.messages:
            first, second = (
                self.first(pairs).index_select(0, paths[:, 0]),
                self.second(pairs).index_select(0, paths[:, 1]),
            )
            along = along + first + second
        routes = relu(torch.cat([along, self.alone(pairs.index_select(0, own_pairs))]))
        both = torch.cat([before.index_select(0, rivals[:, 0]), before.index_select(0, rivals[:, 1])], 1)
        owners = torch.cat([torch.minimum(paths[:, 0], paths[:, 1]), own_pairs])
        genres = self.genre(before).index_select(0, owners)
        is_path = torch.cat([torch.ones_like(paths[:, 0]), torch.zeros_like(own_pairs)]).float()[:, None]
        holds = self.calibration(self.holds(routes), genres.detach().sigmoid(), is_path)
        return holds, self.contradicts(relu(self.rivalry(both)))[:, 0], genres[:, 0]

    def _coded(self, codes: Tensor) -> Tensor:
        return self.codes(codes).sum(1)

    def _dropped(self, values: Tensor) -> Tensor:
        return dropout(values, DROPOUT, self.training)


def _mirrored(states: Tensor) -> Tensor:
    return states.view(-1, 2, HIDDEN).flip(1).flatten(0, 1)
