"""A faster forward pass for the token encoder of spaCy's small pipelines, which is a third of their time.

It computes what MultiHashEmbed and MaxoutWindowEncoder do, from the same weights. A word's embedding does not depend on
its sentence, so it is remembered; and each convolution is a handful of array operations with nothing kept for training.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from kbbuilder.text.products import Product, TiledOps

REMEMBERED = 40_000
_EPSILON = np.float32(1e-8)


def use_fast_encoders(nlp: Language, ops: TiledOps) -> None:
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
