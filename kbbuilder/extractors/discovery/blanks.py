"""Matching the Blanks (Soares et al., 2019), with a linear head over frozen vectors that leave both mentions out.

Parallel arcs are taken to state the same relation, and adjacent arcs different ones. With f the head and unit length,

    loss = sum over parallel (a, b) of -log softmax(f(a) . f(c) / T)[b], for c among b, a's adjacent arcs and the batch
           + PRIOR * |head - identity|^2

The adjacent arcs are what stops the head from learning the topic, which parallel arcs also share. The prior does not
grow with the pairs, so a graph with few of them changes little.
"""

from collections.abc import Sequence

import numpy as np

from kbbuilder.extractors.discovery.encoding import Vectors
from kbbuilder.extractors.discovery.surroundings import Surroundings

_TEMPERATURE = 0.2
_PRIOR = 20.0
_STEPS = 60
_BATCH = 256
_RATE = 0.01


def matched(wordings: Vectors, surroundings: Sequence[Surroundings], seed: int) -> Vectors:
    """The wordings, (arcs, width), through a head that is trained on them. Each keeps its length."""
    import torch
    from torch.nn.functional import cross_entropy, normalize

    anchors = [row for row, around in enumerate(surroundings) if around.parallel]
    if not anchors:
        return wordings
    pairs = np.array([min([row, *around.parallel]) for row, around in enumerate(surroundings)])
    random = np.random.default_rng(seed)
    frozen = torch.from_numpy(wordings)
    identity = torch.eye(wordings.shape[1])
    head = identity.clone().requires_grad_()
    optimiser = torch.optim.Adam([head], lr=_RATE)
    for _ in range(_STEPS):
        batch = random.permutation(anchors)[:_BATCH]
        arounds = [surroundings[row] for row in batch]
        draws = random.integers(1 << 30, size=len(batch))
        partners = [around.parallel[draw % len(around.parallel)] for around, draw in zip(arounds, draws, strict=True)]
        rivals = [
            around.adjacent[draw % len(around.adjacent)] if around.adjacent else draw % len(wordings)
            for around, draw in zip(arounds, draws, strict=True)
        ]
        columns = np.array([*partners, *rivals])
        own = pairs[batch, None] == pairs[columns]
        np.fill_diagonal(own, False)
        scores = normalize(frozen[batch] @ head) @ normalize(frozen[columns] @ head).T / _TEMPERATURE
        loss = cross_entropy(scores.masked_fill(torch.from_numpy(own), -torch.inf), torch.arange(len(batch)))
        optimiser.zero_grad()
        (loss + _PRIOR / len(anchors) * (head - identity).square().sum()).backward()
        optimiser.step()
    trained: Vectors = (normalize(frozen @ head) * frozen.norm(dim=1, keepdim=True)).detach().numpy()
    return trained
