"""The last discovery, as a file. It holds ids, hashes and numbers but no words, so a removed document leaves none."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from kbbuilder.atomic import atomic_write
from kbbuilder.errors import ModelError
from kbbuilder.extractors.discovery.candidates import Candidate

FILE = "discovery.msgpack"


class Saved(msgspec.Struct, frozen=True):
    arcs: list[str]
    sentences: list[str]
    """The key of each arc's sentence. An edit can put another sentence at the same offsets."""
    packed: bytes
    clusters: list[tuple[list[int], int]]
    """From cluster 1 on: its rows, the most typical first, and how many of those are its core."""
    builtins: dict[int, str] = {}
    """By row: the built-in relation that an arc was read as."""
    format: Literal[1] = 1

    @classmethod
    def of(
        cls, sample: Sequence[Candidate], vectors: NDArray[np.float32], clusters: Sequence[tuple[list[int], int]]
    ) -> Self:
        ids, keys = [each.arc.kb_id for each in sample], [each.arc.sentence.key for each in sample]
        builtins = {row: each.builtin for row, each in enumerate(sample) if each.builtin}
        return cls(ids, keys, vectors.astype("<f2").tobytes(), list(clusters), builtins)

    @property
    def vectors(self) -> NDArray[np.float32]:
        return np.frombuffer(self.packed, "<f2").reshape(len(self.arcs), -1).astype(np.float32)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(folder / FILE) as file:
            file.write(msgspec.msgpack.encode(self))

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        try:
            return msgspec.msgpack.decode((folder / FILE).read_bytes(), type=cls)
        except FileNotFoundError:
            return None
        except (OSError, msgspec.DecodeError) as error:
            raise ModelError(f"cannot read {folder / FILE}: {error}. Run `kbbuilder discover` again") from error
