"""Trains the starter GNN, on a GPU if there is one."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch_geometric.utils import scatter

from gnn_training.lessons import Lesson
from gnn_training.network import Network
from kbbuilder.extractors.pretrained import device
from kbbuilder.extractors.starter_gnn.voting import LOG_ODDS

BATCH_ROUTES = 6000
BATCH_GRAPHS = 48
AVERAGING = 0.99
"""The model that is kept is a moving average of the weights."""
GENRE_WEIGHT = 0.15
UNLABELLED = 0.7
"""In log-odds: what is added back for articles, since Re-DocRED's labels miss true facts."""
_OF_PAIRS = ("step_pairs", "joined", "paths", "own_pairs", "rivals")


def fit(network: Network, lessons: Sequence[Lesson], epochs: int, rate: float, hidden: float, seed: int) -> Network:
    """`hidden` is the share of the steps whose readings are hidden, as if the starter had missed them."""
    chance, network = random.Random(seed), network.to(device()).train()
    weights = [each for name, each in network.named_parameters() if not name.startswith("calibration")]
    optimiser = torch.optim.AdamW(weights, rate, betas=(0.9, 0.98), weight_decay=0.1, fused=True)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGING))
    batches = [batch for _ in range(epochs) for batch in _batches(chance.sample(lessons, len(lessons)))]
    for number, batch in enumerate(batches, 1):
        optimiser.param_groups[0]["lr"] = rate * min(number / 30, 1, 2.05 - 2 * number / len(batches))
        network.zero_grad()
        (_loss(network, batch, hidden) / 100).backward()
        torch.nn.utils.clip_grad_norm_(weights, 2.0, foreach=True)
        optimiser.step()
        average.update_parameters(network)
    return average.module.cpu().eval()


def calibrate(network: Network, lessons: Sequence[Lesson]) -> None:
    """Fits the calibration alone. A relation's own offsets stray little unless many facts move them."""
    network.to(device())
    inputs, calibration, given = _joined(lessons), network.calibration, []
    with calibration.register_forward_pre_hook(lambda _, arguments: given.extend(arguments)), torch.no_grad():
        network(**inputs)
    optimiser = torch.optim.LBFGS(calibration.parameters(), max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = _loss_on_routes(calibration(*given), inputs, lessons) + calibration.of_relations.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    calibration.offsets.data[:2] += UNLABELLED
    network.cpu()


def _batches(lessons: Sequence[Lesson]) -> Iterator[list[Lesson]]:
    batch, routes = [], 0
    for lesson in lessons:
        batch.append(lesson)
        routes += len(lesson.graph.route_pairs)
        if routes >= BATCH_ROUTES or len(batch) == BATCH_GRAPHS:
            yield batch
            batch, routes = [], 0
    yield from filter(None, [batch])


def _joined(batch: Sequence[Lesson]) -> dict[str, Tensor]:
    """The graphs as one, with their numbers of pairs and of entities shifted."""
    graphs = [lesson.graph for lesson in batch]
    shifts = dict.fromkeys(_OF_PAIRS, np.cumsum([0, *(len(graph.fitting) for graph in graphs)]))
    shifts["ends"] = np.cumsum([0, *(len(graph.entities) for graph in graphs)])
    return {
        name: _tensor(
            [
                each.inputs[name] + shifts[name][at] if name in shifts else each.inputs[name]
                for at, each in enumerate(graphs)
            ]
        )
        for name in graphs[0].inputs
    }


def _tensor(parts: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(parts)).to(device())


def _loss(network: Network, batch: Sequence[Lesson], hidden: float) -> Tensor:
    inputs = _joined(batch)
    draws = torch.rand(len(inputs["readings"]) // 2, 1, device=device()).repeat_interleave(2, 0)
    routes, contradictions, genres = network(**inputs | {"readings": inputs["readings"] * (draws >= hidden)})
    wrong = _tensor([each.wrong for each in batch]).float()
    is_article = _tensor([np.full(len(each.answers), each.is_article) for each in batch])[_pairs_of_routes(inputs)]
    own = slice(len(inputs["paths"]), None)
    return (
        _loss_on_routes(routes, inputs, batch)
        + binary_cross_entropy_with_logits(contradictions, wrong, reduction="sum")
        + GENRE_WEIGHT * binary_cross_entropy_with_logits(genres[own], is_article[own].float(), reduction="sum")
    )


def _loss_on_routes(routes: Tensor, inputs: dict[str, Tensor], batch: Sequence[Lesson]) -> Tensor:
    answers, asked = _tensor([each.answers for each in batch]), _tensor([each.asked for each in batch])
    odds = scatter(routes.clamp(*LOG_ODDS).exp(), _pairs_of_routes(inputs), dim_size=len(answers))[asked]
    follows, judged = _tensor([each.route_answers for each in batch]), _tensor([each.routes_asked for each in batch])
    # The batch has all its paths first, and each lesson its own.
    is_path = _tensor([np.arange(len(each.routes_asked)) < len(each.graph.inputs["paths"]) for each in batch])
    paths, follows, judged = routes[: len(inputs["paths"])], follows[is_path], judged[is_path]
    on_paths = binary_cross_entropy_with_logits(paths[judged], follows[judged].float(), reduction="sum")
    return (odds.log1p() - answers[asked] * odds.log()).sum() + on_paths


def _pairs_of_routes(inputs: dict[str, Tensor]) -> Tensor:
    return torch.cat([inputs["paths"][:, 2], inputs["own_pairs"]])
