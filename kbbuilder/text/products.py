"""Faster matrix products for spaCy's networks, with each row's result still independent of the batch.

NumPy's BLAS is well over twice as fast as the one that thinc brings, but it rounds a row differently as the number of
rows changes, and one flipped bit can flip a parse. So it only ever multiplies tiles of one height, on one thread,
and only after a trial has shown that a row's place in the tile makes no difference.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

TILE_ROWS = 192
"""A multiple of the register blocks that BLAS kernels use, so that no row falls in a ragged edge."""
TILE_COLUMNS = 288
MARGIN = 8
"""Blank columns on each side of a tile. Some kernels sum the outermost ones in an order that varies by row."""

Product = Callable[[Any], Any]


def tiled_product(weights: Any) -> Product:
    """The function from `rows` to `rows @ weights.T`."""
    return partial(_tiled, _blocks(weights))


def _blocks(weights: Any) -> list[tuple[Any, slice]]:
    """The weights as blocks of columns with blank margins, and where in each the real ones are."""
    blocks = []
    for first in range(0, len(weights), TILE_COLUMNS):
        block = weights[first : first + TILE_COLUMNS]
        columns = np.zeros((block.shape[1], len(block) + -len(block) % MARGIN + 2 * MARGIN), dtype=np.float32)
        inner = slice(MARGIN, MARGIN + len(block))
        columns[:, inner] = block.T
        blocks.append((columns, inner))
    return blocks


def _tiled(blocks: list[tuple[Any, slice]], rows: Any) -> Any:
    count, width = rows.shape
    padded = np.empty((count + -count % TILE_ROWS, width), dtype=np.float32)
    padded[:count], padded[count:] = rows, 0
    tiles = padded.reshape(-1, TILE_ROWS, width)
    parts = [(tiles @ columns).reshape(-1, columns.shape[1])[:count, inner] for columns, inner in blocks]
    return parts[0] if len(parts) == 1 else np.hstack(parts)


def is_steady(weights: Any) -> bool:
    """Whether this machine gives a row the same result at every place in a tile."""
    row = np.random.default_rng(0).standard_normal(weights.shape[1], dtype=np.float32)
    results = _tiled(_blocks(weights), np.tile(row, (TILE_ROWS + 1, 1)))
    return bool((results == results[0]).all())
