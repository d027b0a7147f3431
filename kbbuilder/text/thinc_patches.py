"""Faster forward passes for spaCy's networks. Only this and `recogniser` touch thinc's private parts.

Matrix products go through `products`. The token encoder, a third of a small pipeline's time, is replaced by one
that computes what MultiHashEmbed and MaxoutWindowEncoder do, from the same weights: a word's embedding does not depend
on its sentence, so it is remembered, and each convolution is a few array operations with nothing kept for training.

Under any versions but those in `TESTED`, a pipeline is left as spaCy loaded it.
"""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from importlib import metadata
from itertools import accumulate
from typing import Any, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps
from threadpoolctl import ThreadpoolController

from kbbuilder.text.products import Product, is_steady, tiled_product

TESTED = {"spacy": "3.8.", "thinc": "10.0."}
"""How the version of each must start. Change one only when tests/text/test_thinc_patches.py passes with the new."""
REMEMBERED = 40_000
_EPSILON = np.float32(1e-8)


class TiledOps(NumpyOps):  # type: ignore[misc]
    """Its products must run within `one_thread`."""

    def __init__(self) -> None:
        super().__init__()
        self._threads = ThreadpoolController().select(user_api="blas")
        self._is_steady: dict[tuple[int, ...], bool] = {}

    def one_thread(self) -> AbstractContextManager[object]:
        limited: AbstractContextManager[object] = self._threads.limit(limits=1)
        return limited

    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        if trans1 or not trans2:
            return super().gemm(x, y, out=out, trans1=trans1, trans2=trans2)
        if out is None:
            return np.ascontiguousarray(self.product(y)(x))
        out[:] = self.product(y)(x)
        return out

    def product(self, weights: Any) -> Product:
        """The function from `rows` to `rows @ weights.T`."""
        if weights.shape not in self._is_steady:
            with self.one_thread():
                self._is_steady[weights.shape] = is_steady(weights)
        if self._is_steady[weights.shape]:
            return tiled_product(weights)
        return lambda rows: NumpyOps.gemm(self, rows, weights, trans2=True)


def is_tested() -> bool:
    return all(metadata.version(name).startswith(start) for name, start in TESTED.items())


def patch(nlp: Language, ops: TiledOps) -> None:
    if is_tested():
        _use_tiled_products(nlp, ops)
        _use_fast_encoders(nlp, ops)


def _use_tiled_products(nlp: Language, ops: TiledOps) -> None:
    for _, component in nlp.pipeline:
        model = getattr(component, "model", None)
        for layer in model.walk() if isinstance(model, Model) else ():
            if type(layer.ops) is NumpyOps:
                layer.ops = ops


def _use_fast_encoders(nlp: Language, ops: TiledOps) -> None:
    for name, component in nlp.pipeline:
        settings = nlp.config["components"].get(name, {}).get("model") or {}
        if _is_plain(own := settings.get("tok2vec", settings)):
            for layer in cast(Any, component).model.walk():
                if layer.has_ref("embed") and layer.has_ref("encode") and layer.ops is ops:
                    layer._func = _Encoder(layer, own["embed"]["attrs"], ops)


def _is_plain(settings: Mapping[str, Any]) -> bool:
    embed, encode = settings.get("embed", {}), settings.get("encode", {})
    return (embed.get("@architectures"), embed.get("include_static_vectors")) == (
        "spacy.MultiHashEmbed.v2",
        False,
    ) and (encode.get("@architectures"), encode.get("window_size")) == ("spacy.MaxoutWindowEncoder.v2", 1)


class _Convolution:
    def __init__(self, maxout: Model[Any, Any], norm: Model[Any, Any], ops: TiledOps) -> None:
        weights: Any = maxout.get_param("W")
        self._width, self._pieces, _ = weights.shape
        self._product: Product = ops.product(weights.transpose(1, 0, 2).reshape(self._width * self._pieces, -1))
        self._bias = np.ascontiguousarray(maxout.get_param("b").T)
        self._scale, self._shift = norm.get_param("G"), norm.get_param("b")

    def add_to(self, states: Any) -> None:
        """`states` is (1 + tokens + 1, width), with zeros at both ends."""
        windows = np.lib.stride_tricks.sliding_window_view(states.ravel(), 3 * self._width)[:: self._width]
        products = self._product(windows)
        best = products[:, : self._width] + self._bias[0]
        for piece in range(1, self._pieces):
            np.maximum(best, products[:, piece * self._width : (piece + 1) * self._width] + self._bias[piece], out=best)
        best -= (np.einsum("ij->i", best) / self._width)[:, None]
        best *= ((np.einsum("ij,ij->i", best, best) / self._width + _EPSILON) ** -0.5)[:, None]
        best *= self._scale
        best += self._shift
        states[1:-1] += best


class _Encoder:
    def __init__(self, model: Model[Any, Any], attributes: Sequence[str], ops: TiledOps) -> None:
        layers = list(model.get_ref("encode").walk(order="dfs_pre"))
        maxouts, norms = ([layer for layer in layers if layer.name == name] for name in ("maxout", "layernorm"))
        self._convolutions = [_Convolution(*pair, ops) for pair in zip(maxouts, norms, strict=True)]
        self._embedders = [
            each.layers[0] for each in model.get_ref("embed").layers if each.name.startswith("with_array")
        ]
        self._attributes: list[int | str] = list(attributes)
        self._places: dict[bytes, int] = {}
        self._table = np.empty((0, maxouts[0].get_dim("nO")), np.float32)

    def __call__(self, model: Model[Any, Any], docs: Sequence[Doc], is_train: bool) -> tuple[list[Any], None]:
        """As in spaCy, documents stand apart by as many blank rows as there are convolutions."""
        gap, lengths = len(self._convolutions), [len(doc) for doc in docs]
        *starts, end = accumulate((length + gap for length in lengths), initial=1 + gap)
        states = np.zeros((end + 1, self._table.shape[1]), np.float32)
        rows = np.concatenate([np.arange(start, start + length) for start, length in zip(starts, lengths, strict=True)])
        states[rows] = self._embedded(np.concatenate([doc.to_array(self._attributes) for doc in docs]))
        for convolution in self._convolutions:
            convolution.add_to(states)
        return [states[start : start + length] for start, length in zip(starts, lengths, strict=True)], None

    def _embedded(self, features: Any) -> Any:
        keys = features.view(f"V{features.strides[0]}").ravel().tolist()
        if len(self._places) + len(keys) > len(self._table):
            self._places.clear()
            self._table = np.empty((REMEMBERED + len(keys), self._table.shape[1]), np.float32)
        if new := {key: row for row, key in enumerate(keys) if key not in self._places}:
            vectors, known = features[list(new.values())], len(self._places)
            for layer in self._embedders:
                vectors = layer.predict(vectors)
            self._table[known : known + len(new)] = vectors
            self._places.update(zip(new, range(known, known + len(new)), strict=True))
        return self._table[[self._places[key] for key in keys]]
