"""Fine-tunes the network, on a GPU where there is one. The same drills, seed and machine give the same weights."""

import logging
import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from kbbuilder.extractors import pretrained
from kbbuilder.extractors.encoder.export import export, round_pieces
from kbbuilder.extractors.encoder.model import Description
from kbbuilder.extractors.encoder.network import Network
from kbbuilder.extractors.encoder.windows import Pair, Window, marks_of, windows_of
from kbbuilder.records import Sentence

log = logging.getLogger(__name__)

BODY_RATE = 1.5e-4
HEAD_RATE = 1e-3
MARKS_RATE = 4e-4
WARM_UP = 0.08
BATCH_PIECES = 420
MASKED = 0.05
MASKED_IN_ARGUMENTS = 0.08
"""Hiding some pieces makes the network read the sentence rather than remember its names."""
SMOOTHING = 0.02


class Drill(NamedTuple):
    """A sentence and what is known of some of its pairs."""

    sentence: Sentence
    pairs: Sequence[Pair]
    targets: NDArray[np.float32]
    """(pairs, labels), from 0 to 1."""
    weights: NDArray[np.float32]
    """(pairs, labels). 0 where nothing is known."""
    chance: float = 1.0
    """Of being read in each epoch."""


Item = tuple[Window, Drill]


def fit(base: str, drills: Sequence[Drill], labels: Sequence[str], epochs: int, seed: int, folder: Path) -> None:
    """Write the fine-tuned model into the folder."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        wrapper, body = pretrained.load(base)
        tokenizer = wrapper.backend_tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        seen = {mark for drill in drills for own in marks_of(drill.sentence) for mark in own}
        description = Description(tuple(labels), {mark: n for n, mark in enumerate(sorted(seen - {""}), 1)})
        items = [
            (window, drill)
            for drill in drills
            for window in windows_of(tokenizer, description.marks, drill.sentence, drill.pairs)
        ]
        network = Network(body, len(description.marks), len(labels))
        round_pieces(network)
        mask = wrapper.mask_token_id if wrapper.mask_token_id is not None else wrapper.unk_token_id
        _train(network.to(pretrained.device()), items, mask, epochs, random.Random(seed))
    export(network.cpu().eval(), tokenizer, description, items[0][0], folder)


def _train(network: Network, items: Sequence[Item], mask: int, epochs: int, chance: random.Random) -> None:
    plan = [list(_batches(items, chance)) for _ in range(epochs)]
    steps = sum(map(len, plan))
    parts = ((network.body, BODY_RATE), (network.head, HEAD_RATE), (network.marks, MARKS_RATE))
    groups = [
        {"params": [each for each in part.parameters() if each.requires_grad], "lr": rate} for part, rate in parts
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
    rising = math.ceil(WARM_UP * steps)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / rising, (steps - n) / steps))
    # The body's own dropout would take a fifth of the time. Its inputs and outputs are dropped out instead.
    network.train().body.eval()
    for epoch, batches in enumerate(plan, 1):
        total = 0.0
        for batch in batches:
            loss = _loss(network, batch, mask)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            schedule.step()
            total += loss.item()
        log.info("Encoder: epoch %d of %d, loss %.3f", epoch, epochs, total / max(1, len(batches)))


def _batches(items: Sequence[Item], chance: random.Random) -> Iterator[list[Item]]:
    """Of nearly one length each, so that little time goes on padding."""
    drawn = [item for item in items if chance.random() < item[1].chance]
    batches: list[list[Item]] = [[]]
    for item in sorted(drawn, key=lambda item: len(item[0].ids) + 2 * chance.random()):
        if batches[-1] and (len(batches[-1]) + 1) * len(item[0].ids) > BATCH_PIECES:
            batches.append([])
        batches[-1].append(item)
    chance.shuffle(batches)
    return filter(None, batches)


def _loss(network: Network, batch: Sequence[Item], mask: int) -> Any:
    def tensor(array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(array).to(network.marks.weight.device)

    def padded(arrays: Iterator[NDArray[Any]]) -> torch.Tensor:
        return pad_sequence(list(map(tensor, arrays)), batch_first=True)

    windows = [window for window, _ in batch]
    ids, marks = padded(each.ids for each in windows), padded(each.marks for each in windows)
    arguments = padded(each.pools[:, :2].sum(axis=(0, 1)) > 0 for each in windows)
    hidden = torch.rand_like(ids, dtype=torch.float32) < torch.where(arguments, MASKED_IN_ARGUMENTS, MASKED)
    present = padded(np.ones_like(each.ids) for each in windows)
    states = network.read(ids.masked_fill(hidden & (marks[:, :, 1] > 0), mask), marks, present)
    pooled = [
        network.head.pool(own[: len(window.ids)], tensor(window.pools))
        for own, window in zip(states.unbind(), windows, strict=True)
    ]
    logits = network.head(torch.cat(pooled), tensor(np.concatenate([each.shapes for each in windows])))
    targets = tensor(np.concatenate([drill.targets[window.places] for window, drill in batch]))
    weights = tensor(np.concatenate([drill.weights[window.places] for window, drill in batch]))
    loss = torch.nn.functional.binary_cross_entropy_with_logits
    return loss(logits, targets * (1 - SMOOTHING), weights, reduction="sum") / len(batch)
