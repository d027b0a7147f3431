"""Classes of similar words, so that a sentence about a hammer teaches something about a chisel.

They are clusters of a spaCy pipeline's word vectors. A model keeps only the classes, so voting needs no vectors.
"""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

MAX_VECTORS = 40_000
"""spaCy lists the commonest words first."""
DIMENSIONS = 64
LEVELS = ((64, 2), (400, 5))
"""How many clusters each level has, and to how many of them a word belongs."""


@dataclass(frozen=True, eq=False)
class WordClasses:
    hashes: NDArray[np.uint32]
    """(words,), ascending."""
    rows: NDArray[np.uint16]
    """(words,), each a row of `classes`."""
    classes: NDArray[np.uint16]

    def of(self, word: str) -> list[int]:
        key = np.uint32(_hash(word))
        place = int(self.hashes.searchsorted(key))
        known = place < len(self.hashes) and self.hashes[place] == key
        return list(self.classes[self.rows[place]].tolist()) if known else []

    def save(self, file: Path) -> None:
        np.savez_compressed(file, hashes=self.hashes, rows=self.rows, classes=self.classes)

    @classmethod
    def load(cls, file: Path) -> Self:
        with np.load(file, allow_pickle=False) as arrays:
            return cls(arrays["hashes"], arrays["rows"], arrays["classes"])


@lru_cache(maxsize=1)
def word_classes(vocabulary: Path | None) -> WordClasses:
    """From the `vocab` folder of a spaCy pipeline. Without one, no word is in any class."""
    rows = _rows(vocabulary) if vocabulary else {}
    hashes = sorted(rows)
    classes = _cluster(np.load(vocabulary / "vectors")[:MAX_VECTORS]) if vocabulary and rows else np.zeros((0, 0))
    return WordClasses(
        np.array(hashes, np.uint32), np.array([rows[each] for each in hashes], np.uint16), classes.astype(np.uint16)
    )


def _rows(vocabulary: Path) -> dict[int, int]:
    from spacy.strings import get_string_id
    from srsly import read_msgpack

    by_key = read_msgpack(vocabulary / "key2row")
    words = (
        word for word in json.loads((vocabulary / "strings.json").read_bytes()) if word.isalpha() and word.islower()
    )
    return {_hash(word): row for word in words if (row := by_key.get(get_string_id(word), MAX_VECTORS)) < MAX_VECTORS}


def _cluster(vectors: NDArray[np.float32]) -> NDArray[np.intp]:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import normalize
    from threadpoolctl import threadpool_limits

    columns, first = [], 0
    # With several threads, sums are taken in an order that varies from run to run.
    with threadpool_limits(1):
        axes = PCA(min(DIMENSIONS, *vectors.shape), svd_solver="covariance_eigh")
        points = normalize(axes.fit_transform(normalize(vectors)))
        for count, memberships in LEVELS:
            clusters = KMeans(min(count, len(points)), init="random", n_init=1, max_iter=15, random_state=0)
            likeness = points @ normalize(clusters.fit(points).cluster_centers_).T
            columns.append(first + np.argsort(-likeness, axis=1, kind="stable")[:, :memberships])
            first += count
    return np.hstack(columns)


def _hash(word: str) -> int:
    return crc32(word.encode(errors="replace"))
