"""Faster matrix products for spaCy's networks, with each row's result still independent of the batch.

NumPy's BLAS is well over twice as fast as the one that thinc brings, but it rounds a row differently as the number of
rows changes, and one flipped bit can flip a parse. So it only ever multiplies tiles of one height, on one thread,
and only after a trial has shown that a row's place in the tile makes no difference.
"""

from typing import Any

import numpy as np
from spacy.language import Language
from thinc.api import Model, NumpyOps
from threadpoolctl import ThreadpoolController

TILE_ROWS = 96
"""A multiple of the register blocks that BLAS kernels use, so that no row falls in a ragged edge."""
TILE_COLUMNS = 288
MARGIN = 8
"""Blank columns on each side of a tile. Some kernels sum the outermost ones in an order that varies by row."""


class TiledOps(NumpyOps):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._threads = ThreadpoolController().select(user_api="blas")
        self._is_steady: dict[tuple[int, ...], bool] = {}

    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        with self._threads.limit(limits=1):
            if y.shape not in self._is_steady and trans2:
                self._is_steady[y.shape] = _is_steady(y)
            if trans1 or not trans2 or not self._is_steady[y.shape]:
                return super().gemm(x, y, out=out, trans1=trans1, trans2=trans2)
            return _tiled(x, y, out)


def use_tiled_products(nlp: Language) -> None:
    ops = TiledOps()
    for _, component in nlp.pipeline:
        model = getattr(component, "model", None)
        for layer in model.walk() if isinstance(model, Model) else ():
            if type(layer.ops) is NumpyOps:
                layer.ops = ops


def _tiled(rows: Any, weights: Any, out: Any = None) -> Any:
    """`rows @ weights.T`."""
    count, width = rows.shape
    if out is None:
        out = np.empty((count, len(weights)), dtype=np.float32)
    rows = np.ascontiguousarray(rows)
    last = np.zeros((TILE_ROWS, width), dtype=np.float32)
    last[: count % TILE_ROWS] = rows[count - count % TILE_ROWS :]
    for first in range(0, len(weights), TILE_COLUMNS):
        block = weights[first : first + TILE_COLUMNS]
        columns = np.zeros((width, len(block) + -len(block) % MARGIN + 2 * MARGIN), dtype=np.float32)
        inner = slice(MARGIN, MARGIN + len(block))
        columns[:, inner] = block.T
        for start in range(0, count, TILE_ROWS):
            tile = rows[start : start + TILE_ROWS] if start + TILE_ROWS <= count else last
            out[start : start + TILE_ROWS, first : first + TILE_COLUMNS] = (tile @ columns)[: count - start, inner]
    return out


def _is_steady(weights: Any) -> bool:
    """Whether this machine gives a row the same result at every place in a tile."""
    row = np.random.default_rng(0).standard_normal(weights.shape[1], dtype=np.float32)
    results = _tiled(np.tile(row, (TILE_ROWS + 1, 1)), weights)
    return bool((results == results[0]).all())
