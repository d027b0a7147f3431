"""Vectors for phrases out of context, from all-MiniLM-L6-v2 as published. The starter's fine types lie in its space."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from kbbuilder.errors import ModelError
from kbbuilder.starter import network
from kbbuilder.starter.inputs import CLOSING, OPENING
from kbbuilder.starter.passage import Floats, splitter

FILE = "onnx/model_quantized.onnx"
REVISIONS = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}
MAX_PIECES = 64
BATCH = 64


class PhraseEncoder:
    """`model` is a folder, or a name on Hugging Face, which is downloaded once."""

    def __init__(self, model: str) -> None:
        self._model = model

    def __call__(self, phrases: Sequence[str]) -> Floats:
        """A unit vector for each. Phrases of one length are read together, so none is padded."""
        pieces = [_pieces(phrase) for phrase in phrases]
        vectors: dict[tuple[int, ...], Floats] = {}
        for _, group in groupby(sorted(sorted(set(pieces)), key=len), key=len):
            alike = list(group)
            for start in range(0, len(alike), BATCH):
                ids = np.array(batch := alike[start : start + BATCH], np.int64)
                inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
                vectors.update(zip(batch, unit_length(self._session.run(None, inputs)[0].mean(axis=1)), strict=True))
        return np.array([vectors[each] for each in pieces], np.float32).reshape(-1, network.WIDTH)

    @cached_property
    def _session(self) -> Any:
        try:
            return network.open_session(self._file().read_bytes())
        except Exception as error:  # Those of ONNX Runtime and of the HTTP client have no closer base in common.
            cause = str(error).partition("\n")[0]
            raise ModelError(
                f"cannot load training.phrase_model = {self._model!r}: {cause} It must be a copy of all-MiniLM-L6-v2"
                f" with the file {FILE}: a name on huggingface.co, which needs a network the first time, or a folder"
            ) from error

    def _file(self) -> Path:
        from huggingface_hub import hf_hub_download

        if Path(self._model).is_dir():
            return Path(self._model, FILE)
        return Path(hf_hub_download(self._model, FILE, revision=REVISIONS.get(self._model)))


def unit_length(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-6)))


def _pieces(phrase: str) -> tuple[int, ...]:
    return OPENING, *[piece for word in phrase.split() for piece in splitter().pieces(word)][:MAX_PIECES], CLOSING
