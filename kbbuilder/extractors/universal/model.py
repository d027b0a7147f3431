"""The trained factors, which score pairs with numpy alone."""

import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from zlib import crc32

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit

from kbbuilder.errors import ModelError
from kbbuilder.extractors.distant.trained import write_contents
from kbbuilder.extractors.universal.pairs import Row

_ARRAYS, _PATTERNS = "factors.npz", "patterns.json"


class Patterns(msgspec.Struct, frozen=True):
    """What is known of a relation's patterns."""

    stating: frozenset[str]
    misleading: frozenset[str]
    """They go with the relation, but belong to another or contradict its table."""


@dataclass(frozen=True, eq=False)
class Factors:
    relations: dict[str, Patterns]
    hashes: NDArray[np.uint32]
    """(features,), ascending."""
    embeddings: NDArray[np.float16]
    """(features, dimensions)"""
    columns: NDArray[np.float32]
    """(relations, dimensions), scaled so that with `bias` a score is a calibrated probability."""
    bias: NDArray[np.float32]

    def score(self, rows: Sequence[Row]) -> NDArray[np.float64]:
        """Probabilities, (rows, relations). A row's do not depend on the other rows."""
        found = hashes_of(feature for row in rows for feature in row)
        places = np.searchsorted(self.hashes, found).clip(max=len(self.hashes) - 1)
        values = np.array([value for row in rows for value in row.values()]) * (self.hashes[places] == found)
        ends = np.cumsum([0, *map(len, rows)])
        pairs = csr_matrix((values, places, ends), (len(rows), len(self.hashes))) @ self.embeddings.astype(np.float64)
        return np.asarray(expit(np.einsum("pd,rd->pr", pairs, self.columns) + self.bias))

    def save(self, folder: Path) -> None:
        arrays = self.hashes, self.embeddings, self.columns, self.bias
        np.savez_compressed(folder / _ARRAYS, *arrays)
        (folder / _PATTERNS).write_bytes(msgspec.json.encode(list(self.relations.items()), order="deterministic"))
        write_contents(folder, self.relations)

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            relations = msgspec.json.decode((folder / _PATTERNS).read_bytes(), type=list[tuple[str, Patterns]])
            with np.load(folder / _ARRAYS, allow_pickle=False) as arrays:
                return cls(dict(relations), *(arrays[f"arr_{place}"] for place in range(4)))
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, msgspec.DecodeError) as error:
            raise ModelError(f"cannot read {folder}: {error}. Delete it and run `kbbuilder train`") from error


def hashes_of(features: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([crc32(feature.encode(errors="replace")) for feature in features], np.uint32)
