"""Factorises the matrix of pairs by patterns and relations (Riedel et al., 2013), with no parameters for a pair.

    pair   = sum over its features of value * embedding          (pairs, features) @ (features, DIMENSIONS)
    P(cell) = sigmoid(pair . column)

A pattern's column is its own embedding, so patterns that share pairs lie together, and with the relations of those
pairs. Only filled cells are observed: negatives are sampled. The trap is a cell among its own inputs, so a pattern's
cell comes with a row from which that pattern's sentences are missing.

A step multiplies a few hundred short vectors, too little for a GPU, so it runs on one core and is reproducible.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from torch.nn.functional import embedding_bag, softplus

from kbbuilder.extractors.universal.matrix import Column, PatternCells

DIMENSIONS = 16
_BATCH = 32
_NEGATIVES = 4
_MIN_STEPS, _MAX_STEPS = 60, 600
_EPOCHS = 12
_RATE = 0.01
_DECAY = 0.1
_DROPOUT = 0.3
_PATTERN_WEIGHT = 0.5


def factorise(
    pairs: csr_matrix, relations: Sequence[Column], patterns: PatternCells, seed: Sequence[int]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The features' embeddings (features, DIMENSIONS) and the relations' (relations, DIMENSIONS)."""
    random = np.random.default_rng(seed)

    def parameter(count: int, spread: float) -> torch.Tensor:
        return torch.tensor(random.normal(0, spread, (count, DIMENSIONS)), dtype=torch.float32, requires_grad=True)

    embeddings, columns = parameter(pairs.shape[1], 0.01), parameter(len(relations), 0.3)
    optimiser = torch.optim.AdamW([embeddings, columns], _RATE, eps=1e-4, weight_decay=_DECAY, fused=True)

    def vectors(rows: csr_matrix) -> torch.Tensor:
        values = rows.data * (random.random(rows.nnz) >= _DROPOUT) / (1 - _DROPOUT)
        features, starts = (torch.tensor(each, dtype=torch.long) for each in (rows.indices, rows.indptr[:-1]))
        weights = torch.tensor(values, dtype=torch.float32)
        return embedding_bag(features, embeddings, starts, mode="sum", per_sample_weights=weights)

    def relation_loss() -> torch.Tensor:
        filled = [each.filled.draw(random, _BATCH) for each in relations]
        empty = [each.empty.draw(random, _BATCH * _NEGATIVES) for each in relations]
        drawn = vectors(pairs[np.hstack([filled, empty]).ravel()]).view(len(relations), -1, DIMENSIONS)
        logits = (drawn * columns[:, None]).sum(-1)
        return (softplus(-logits[:, :_BATCH]).sum() + softplus(logits[:, _BATCH:]).sum()) / (_BATCH * len(relations))

    def pattern_loss() -> torch.Tensor:
        cells = random.integers(len(patterns.columns), size=_BATCH * _NEGATIVES)
        wanted = torch.tensor(patterns.columns[cells])
        # Every other cell's pattern is a sampled negative, so a pattern is drawn as often as it occurs.
        logits = vectors(patterns.rows[cells]) @ embeddings[wanted].T
        others = wanted[:, None] != wanted[None]
        return softplus(-logits.diagonal()).mean() + (softplus(logits) * others).mean()

    most = max(len(each.filled.rows) for each in relations)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        for _ in range(min(_MIN_STEPS + _EPOCHS * most // _BATCH, _MAX_STEPS)):
            loss = relation_loss() + (_PATTERN_WEIGHT * pattern_loss() if len(patterns.columns) else 0)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    finally:
        torch.set_num_threads(threads)
    return embeddings.detach().numpy(), columns.detach().numpy()
