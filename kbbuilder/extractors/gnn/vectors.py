"""Sentence vectors for arcs, from the pretrained transformer as it stands.

Each sentence is read alone and on the CPU, so its vectors do not depend on what is read with it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
import torch
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from kbbuilder.extractors import pretrained
from kbbuilder.records import Link

POOLS = 5
"""The first mention, the second, the words between, those just before the second, and those that both attend to."""
_BEFORE = 4
_MAX_PIECES = 256
_REMEMBERED = 8192
"""Sentences, at about 30 kB each. Those in a hub's sample are asked for again and again."""


_THREADS = ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums come out differently on another number of threads, and a vote may not depend on that."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with _THREADS.limit(limits=1, user_api="blas"):
            yield
    finally:
        torch.set_num_threads(before)


class Reader:
    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = pretrained.load(name, attn_implementation="eager")
        self.width: int = self._model.config.hidden_size
        self._read = lru_cache(_REMEMBERED)(self._read_anew)

    def vectors(self, links: Sequence[Link]) -> NDArray[np.float16]:
        """(links, POOLS, width)"""
        rows: dict[str, list[int]] = defaultdict(list)
        for row, link in enumerate(links):
            rows[link.sentence].append(row)
        vectors = np.empty((len(links), POOLS, self.width), np.float16)
        with one_thread():
            for sentence, own in rows.items():
                vectors[own] = self._pooled(sentence, np.array([links[row].places for row in own]))
        return vectors

    def _pooled(self, sentence: str, places: NDArray[np.int64]) -> NDArray[np.float32]:
        offsets, states, attention = self._read(sentence)
        starts, ends = offsets.T

        def within(start: int, end: int) -> NDArray[np.bool_]:
            return np.asarray((ends > places[:, start, None]) & (starts < places[:, end, None]))

        first, second = within(0, 1), within(2, 3)
        ahead = second.argmax(axis=1)[:, None] - np.arange(len(starts))
        shared = (first.astype(np.float32) @ attention) * (second.astype(np.float32) @ attention) * ~(first | second)
        pools = np.stack([first, second, within(1, 2), (ahead > 0) & (ahead <= _BEFORE), shared], axis=1)
        pools *= ends > 0
        pools /= pools.sum(axis=2, keepdims=True) + 1e-12
        return np.asarray(pools @ states.astype(np.float32))

    def _read_anew(self, sentence: str) -> tuple[NDArray[np.int32], NDArray[np.float16], NDArray[np.float32]]:
        """Each piece's offsets, its mean state over the layers, and its mean attention over the upper ones."""
        encoded = self._tokenizer(sentence, truncation=True, max_length=_MAX_PIECES, return_offsets_mapping=True)
        ids = torch.tensor([encoded["input_ids"]])
        with torch.inference_mode():
            output = self._model(ids, output_hidden_states=True, output_attentions=True)
            states = torch.nn.functional.layer_norm(torch.cat(output.hidden_states[1:]), [self.width]).mean(0)
            attention = torch.cat(output.attentions[len(output.attentions) // 2 :]).mean((0, 1))
        return np.array(encoded["offset_mapping"], np.int32), states.half().numpy(), attention.numpy()


def reader(name: str) -> Reader:
    return _reader(name, pretrained.identity(name))


@lru_cache(maxsize=1)
def _reader(name: str, identity: str) -> Reader:
    return Reader(name)
