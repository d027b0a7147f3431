"""Gives each arc a vector of unit length, such that arcs of one relation lie close together.

The weights and sizes were chosen on relations from the training parts of Re-DocRED and KnowledgeNet.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from kbbuilder.extractors.discovery.blanks import matched
from kbbuilder.extractors.discovery.candidates import Candidate
from kbbuilder.extractors.discovery.encoding import Encoded, Vectors
from kbbuilder.extractors.discovery.surroundings import Surroundings
from kbbuilder.extractors.discovery.transport import clouds_of, quantiles_of
from kbbuilder.extractors.patterns.descriptions import PLACES

_WEIGHTS = {"head": 0.6, "tail": 1.1, "types": 0.3, "path": 1.0, "near": 0.8, "phrase": 1.1}
_FAMILIES = {"PERSON": 1, "ORG": 2, "NORP": 3, "DATE": 4} | dict.fromkeys(PLACES, 5)
_WIDTH = 64
_NEAREST = 10
_ROUNDS = 8
_KEPT = 0.15
"""The share of its own vector that an arc takes back in each round of diffusion."""
_FROM_GRAPH = 0.5
"""The share that it then takes from its two clouds, of which it is a part."""
_BLOCK = 512


def embed(
    candidates: Sequence[Candidate], encoded: Encoded, surroundings: Sequence[Surroundings] | None, seed: int
) -> Vectors:
    """Without `surroundings` the graph is not used, and the vectors rest on the sentences alone."""

    def weighted(*names: str) -> list[Vectors]:
        return [_WEIGHTS[name] * centred(getattr(encoded, name)) for name in names]

    families = np.array([[_FAMILIES.get(mention.type, 0) for mention in each.mentions] for each in candidates])
    types = [_WEIGHTS["types"] * centred(np.eye(6, dtype=np.float32)[column]) for column in families.T]
    wordings = _reduced(weighted("path", "near", "phrase"), 2 * _WIDTH, seed)
    if surroundings:
        wordings = matched(wordings, surroundings, seed)
    vectors = normalize(_reduced([wordings, *weighted("head", "tail"), *types], _WIDTH, seed))
    if not surroundings:
        return _diffused(vectors, None)
    phrases = centred(encoded.phrase)
    at_heads = clouds_of([around.same_head for around in surroundings], phrases)
    at_tails = clouds_of([around.same_tail for around in surroundings], phrases)
    placed = _reduced([vectors, quantiles_of(at_heads, vectors), quantiles_of(at_tails, vectors)], _WIDTH, seed)
    return _diffused(normalize(placed), (at_heads + at_tails) / 2)


def centred(part: Vectors) -> Vectors:
    """The direction in which each row departs from the mean. A row of zeros stays so."""
    present = part.any(axis=1, keepdims=True)
    departures = (part - part.sum(axis=0) / max(1, int(present.sum()))) * present
    directions: Vectors = departures / np.maximum(np.linalg.norm(departures, axis=1, keepdims=True), 1e-2)
    return directions


def _reduced(parts: Sequence[Vectors], width: int, seed: int) -> Vectors:
    """The parts side by side, on their principal axes."""
    joined = np.hstack(parts)
    left, scales, _ = randomized_svd(joined - joined.mean(axis=0), width, n_iter=2, random_state=seed)
    return np.ascontiguousarray(left * scales, np.float32)


def _diffused(vectors: Vectors, clouds: csr_array | None) -> Vectors:
    """Draws each arc towards those that read most like it, so that wordings join through the ones between them."""
    size = len(vectors)
    nearest = min(_NEAREST, size // _NEAREST)
    if not nearest:
        return vectors
    blocks = (vectors[start : start + _BLOCK] @ vectors.T for start in range(0, size, _BLOCK))
    columns = np.concatenate([block.argpartition(-nearest - 1)[:, -nearest - 1 :].ravel() for block in blocks])
    links = csr_array(
        (np.ones(len(columns), np.float32), (np.repeat(np.arange(size), nearest + 1), columns)), (size, size)
    )
    walk = normalize(links + links.T, "l1")
    spread = vectors
    for _ in range(_ROUNDS):
        spread = _KEPT * vectors + (1 - _KEPT) * (walk @ spread)
        if clouds is not None:
            spread += _FROM_GRAPH * (clouds @ spread - spread)
    return centred(spread)
