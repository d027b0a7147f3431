"""Compares neighbourhoods by optimal transport, with no training: a Weisfeiler-Leman step, after Simon (2022).

The arcs at an entity are a cloud of vectors, and two arcs are alike as far as one's clouds are cheap to move onto
the other's. On a line the cheapest plan matches quantile to quantile. So with the axes as slices, the Euclidean
distance between two clouds' quantiles approximates their sliced Wasserstein distance: each cloud is described once,
and no pair of arcs needs a plan of its own.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from kbbuilder.extractors.discovery.encoding import Vectors

QUANTILES = 4


def clouds_of(neighbours: Sequence[Sequence[int]], phrases: Vectors) -> csr_array:
    """(arcs, arcs): each row shares a mass of one among an arc and its neighbours. `phrases` have unit length or none.

    Where both arcs have a phrase, a neighbour counts only as far as the two agree. Otherwise all that is said of a
    hub would look alike.
    """
    phrased = np.abs(phrases).sum(axis=1) > 0
    columns, masses = [], []
    for row, others in enumerate(neighbours):
        own = [row, *others]
        mass = np.where(phrased[own] & phrased[row], (phrases[own] @ phrases[row]).clip(0) ** 2, 1)
        mass[0] = 1
        columns += own
        masses += (mass / mass.sum()).tolist()
    starts = np.cumsum([0, *(1 + len(others) for others in neighbours)])
    return csr_array((np.array(masses, np.float32), columns, starts), (len(neighbours), len(neighbours)))


def quantiles_of(clouds: csr_array, vectors: Vectors) -> Vectors:
    """(arcs, QUANTILES * width), scaled so that clouds of one point are as far apart as those points."""
    levels = (np.arange(QUANTILES) + 0.5) / QUANTILES
    found: Vectors = np.repeat(vectors[:, None], QUANTILES, axis=1)
    for row, (start, stop) in enumerate(pairwise(clouds.indptr)):
        if stop - start > 1:
            points = vectors[clouds.indices[start:stop]]
            order = points.argsort(axis=0, kind="stable")
            below = (clouds.data[start:stop][order].cumsum(axis=0) < levels[:, None, None]).sum(axis=1)
            found[row] = np.take_along_axis(np.take_along_axis(points, order, axis=0), below, axis=0)
    return found.reshape(len(vectors), -1) / np.float32(QUANTILES**0.5)
