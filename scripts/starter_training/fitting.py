"""Fits the network. A step's halves run in a thread each, which suits a few cores better than splitting products."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from starter_training.batches import Batcher
from starter_training.examples import MASKED, Example
from starter_training.network import Starter
from starter_training.schedule import HALF_STEP_PIECES

BODY_RATE, MARK_RATE, HEAD_RATE = 2e-4, 4e-4, 1.2e-3
WARM_UP_STEPS = 100
CHECKPOINT_STEPS = 100
SHARES = {
    "tags": 0.8,
    "types": 0.15,
    "fine": 0.05,
    "relations": 1.0,
    "status": 0.4,
    "statuses": 0.8,
    "qualifiers": 0.3,
    "links": 0.4,
}
FINE_TYPE_SHARPNESS = 20


def losses(network: Starter, batch: Mapping[str, Any], fine_types: Tensor) -> dict[str, Tensor]:
    """Each is a sum, so that every label counts alike in whichever batch it falls."""
    states, tags, types = network.encoder(batch["ids"], batch["marks"], batch["edges"], batch["sizes"])
    mentions = network.mentions(states, batch["words"], batch["weights"], batch["forms"])
    fine = FINE_TYPE_SHARPNESS * network.fine_types(states, batch["weights"]) @ fine_types.T
    found = {
        "tags": cross_entropy(tags, batch["tags"], reduction="sum"),
        "types": cross_entropy(types, batch["types"], reduction="sum"),
        "fine": cross_entropy(fine, batch["fine_types"], reduction="sum"),
    }
    if "pairs" in batch:
        hidden, relations, status = network.pairs(states, mentions, batch["pairs"], batch["regions"], batch["shapes"])
        weights = (batch["relations"] != MASKED) * batch["pair_weights"][:, None]
        targets = batch["relations"].clamp(min=0)
        found["relations"] = binary_cross_entropy_with_logits(relations, targets, weights, reduction="sum")
        found["status"] = cross_entropy(status, batch["status"], reduction="sum")
    if (rows := batch.get("detailed")) is not None:
        own = hidden[rows], status[rows], batch["regions"][rows]
        statuses, qualifiers = network.details(states, *own, batch["asked"])
        found["statuses"] = cross_entropy(statuses, batch["statuses"], reduction="sum")
        found["qualifiers"] = cross_entropy(qualifiers.flatten(0, 1), batch["qualifiers"].flatten(), reduction="sum")
    if "links" in batch:
        odds = network.references(mentions, batch["links"], batch["link_shapes"]).clamp(-30, 30).exp()
        owners = batch["link_owners"]
        empty = odds.new_zeros(int(owners[-1]) + 1)
        total, right = empty.index_add(0, owners, odds), empty.index_add(0, owners, odds * batch["link_is_right"])
        found["links"] = (total.log1p() - (right + (right == 0)).log()).sum()
    return found


def fit(
    network: Starter,
    batcher: Batcher,
    halves: Sequence[list[Example]],
    fine_types: Tensor,
    checkpoint: Path,
    rate: float,
) -> None:
    """Goes on from the checkpoint, if there is one. `rate` scales the learning rates."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    fine_types = fine_types.to(device)
    named = {name: each for name, each in network.named_parameters() if each.requires_grad}
    rates = {name: rate * _rate_of(name) for name in named}
    groups = [
        {"params": [named[name] for name in named if rates[name] == own], "peak": own}
        for own in sorted({*rates.values()})
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    parameters, steps, done = list(named.values()), len(halves) // 2, 0
    if checkpoint.exists():
        saved = load_file(checkpoint)
        done = int(saved.pop("step"))
        network.load_state_dict(saved)

    def gradients(half: int) -> tuple[Sequence[Tensor], dict[str, float]]:
        batch = batcher.batch(halves[half], half)
        batch |= {name: torch.from_numpy(own).to(device) for name, own in batch.items() if name != "sizes"}
        found = losses(network, batch, fine_types)
        total = sum(SHARES[name] * loss for name, loss in found.items()) / HALF_STEP_PIECES
        grads = torch.autograd.grad(total, parameters, materialize_grads=True)
        return grads, {name: loss.item() for name, loss in found.items()}

    torch.set_num_threads(1)
    totals, started = Counter[str](), time.monotonic()
    with ThreadPoolExecutor(2) as threads:
        for step in range(done, steps):
            (one, first), (other, second) = threads.map(gradients, (2 * step, 2 * step + 1))
            torch._foreach_add_(one, other)
            for parameter, gradient in zip(parameters, one, strict=True):
                parameter.grad = gradient
            torch.nn.utils.clip_grad_norm_(parameters, 2.0, foreach=True)
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min((step - done + 1) / WARM_UP_STEPS, 1, 1.3 * (1 - step / steps))
            optimiser.step()
            totals.update(first)
            totals.update(second)
            if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == steps:
                save_file(network.state_dict() | {"step": torch.tensor(step + 1)}, checkpoint)
                means = " ".join(f"{name} {total / CHECKPOINT_STEPS:.1f}" for name, total in sorted(totals.items()))
                print(f"step {step + 1} of {steps}, {time.monotonic() - started:.0f} s: {means}", flush=True)
                totals.clear()
    network.cpu().eval()


def _rate_of(name: str) -> float:
    if name.startswith(("encoder.layers", "encoder.norm")):
        return BODY_RATE
    return MARK_RATE if name.startswith("encoder.marks") else HEAD_RATE
