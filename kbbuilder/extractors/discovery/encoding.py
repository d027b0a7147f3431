"""What a frozen transformer makes of each arc. A sentence is read once, however many arcs it has.

The middle layers keep what a word does in its sentence, where the last has blended it into the topic.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbbuilder.extractors import pretrained
from kbbuilder.extractors.discovery.candidates import Candidate
from kbbuilder.extractors.encoder.windows import Window, windows_of
from kbbuilder.records import Sentence

Vectors = NDArray[np.float32]
Pieces = tuple[int, ...]

_BATCH_PIECES = 2048
_FADE = 0.7
"""A piece counts this much less for each step that it stands from the nearer mention."""


class Encoded(NamedTuple):
    """Each is (arcs, width), with a row of zeros for an arc that lacks the part."""

    head: Vectors
    tail: Vectors
    path: Vectors
    """The words on the dependency path."""
    near: Vectors
    """The words around the mentions."""
    phrase: Vectors
    """The relation phrase, read with no sentence around it."""


def encode(model_name: str, candidates: Sequence[Candidate]) -> Encoded:
    wrapper, model = pretrained.load(model_name)
    tokenizer, depth = wrapper.backend_tokenizer, model.config.num_hidden_layers
    tokenizer.no_padding()
    tokenizer.no_truncation()
    parts = np.zeros((len(Encoded._fields), len(candidates), model.config.hidden_size), np.float32)

    phrases: dict[Pieces, list[int]] = defaultdict(list)
    for row, each in enumerate(candidates):
        if each.phrase:
            phrases[tuple(tokenizer.encode(each.phrase).ids)].append(row)
    for pieces, layers in _read(model, phrases):
        parts[-1, phrases[pieces]] = layers[-1].mean(axis=0)

    windows: dict[Pieces, list[tuple[list[int], Vectors]]] = defaultdict(list)
    for rows, window in _windows(tokenizer, candidates):
        windows[tuple(window.ids.tolist())].append((rows, _pools(window)))
    _, model = pretrained.load(model_name, num_hidden_layers=max(1, depth * 2 // 3))
    for pieces, layers in _read(model, windows):
        middle = layers[depth // 2 :].mean(axis=0)
        for rows, pools in windows[pieces]:
            parts[:-1, rows] = (pools @ middle).swapaxes(0, 1)
    return Encoded(*parts)


def _windows(tokenizer: Any, candidates: Sequence[Candidate]) -> Iterator[tuple[list[int], Window]]:
    sentences: dict[Sentence, list[int]] = defaultdict(list)
    for row, each in enumerate(candidates):
        sentences[each.arc.sentence].append(row)
    for sentence, rows in sentences.items():
        for window in windows_of(tokenizer, {}, sentence, [candidates[row].mentions for row in rows]):
            yield [rows[place] for place in window.places], window


def _pools(window: Window) -> Vectors:
    """(pairs, 4, pieces): the weights that average the head, the tail, the path and what is near."""
    inside = window.pools[:, :2].sum(axis=1) > 0
    places = np.arange(len(window.ids))
    fading = _FADE ** np.abs(places[:, None] - places)
    near = np.stack([fading[own].max(axis=0, initial=0) for own in inside]) * ~inside
    near[:, [0, -1]] = 0
    near /= np.maximum(near.sum(axis=1, keepdims=True), 1e-6)
    return np.concatenate([window.pools[:, :3], near[:, None]], axis=1, dtype=np.float32)


def _read(model: Any, texts: Iterable[Pieces]) -> Iterator[tuple[Pieces, Vectors]]:
    """Each text with its states, (1 + layers, pieces, width). A batch is of one length, so nothing is padded."""
    import torch

    model.to(pretrained.device())
    for length, run in groupby(sorted(texts, key=lambda pieces: (len(pieces), pieces)), key=len):
        alike, size = list(run), max(1, _BATCH_PIECES // length)
        for start in range(0, len(alike), size):
            batch = alike[start : start + size]
            with torch.inference_mode():
                states = model(torch.tensor(batch, device=model.device), output_hidden_states=True).hidden_states
            yield from zip(batch, torch.stack(states, dim=1).cpu().numpy(), strict=True)
