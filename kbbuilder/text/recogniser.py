"""spaCy's greedy entity recogniser, from the same weights, in a few array operations for a whole batch.

spaCy steps through the tokens, and asks of every move whether it is allowed. But outside an entity its choice depends
on the token alone, so all those choices are made at once. Each entity that could begin is then grown a token at a time,
and those that begin inside an earlier one are dropped.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import IS_SPACE, SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from kbbuilder.records.tokens import Chunk
from kbbuilder.text.iob import entity_type

_PLAIN = {
    "@architectures": "spacy.TransitionBasedParser.v2",
    "state_type": "ner",
    "extra_state_tokens": False,
    "maxout_pieces": 2,
    "use_upper": True,
}
_BEFORE = ("tok2vec", "tagger", "morphologizer", "parser", "lemmatizer", "trainable_lemmatizer")
"""Components that mark no entities."""


def ends_with_plain_recogniser(nlp: Language) -> bool:
    *others, last = (nlp.config["components"][name] for name in nlp.pipe_names)
    return (
        last.get("factory") == "ner"
        and _PLAIN.items() <= last["model"].items()
        and not nlp.pipeline[-1][1].model.attrs["unseen_classes"]  # type: ignore[attr-defined]
        and all(each.get("factory") in _BEFORE for each in others)
    )


class Recogniser:
    def __init__(self, component: Any) -> None:
        self._encoder, self._lower, self._upper = component.model.layers
        moves = [component.moves.get_class_name(at).partition("-")[::2] for at in range(component.moves.n_moves)]
        numbers = {move: number for number, move in enumerate(moves)}
        self._types = [entity_type(label) for _, label in moves]
        self._is_out, self._begins, self._is_unit = (
            np.array([own == action and (own == "O" or label != "") for own, label in moves]) for action in "OBU"
        )
        self._in, self._last = (np.array([numbers.get((action, label), 0) for _, label in moves]) for action in "IL")

    def __call__(self, docs: Sequence[Doc]) -> list[list[Chunk]]:
        """The entities of each document, whose sentences are marked."""
        starts = np.cumsum([0, *map(len, docs)])
        is_space, opens = (np.concatenate([doc.to_array([IS_SPACE, SENT_START]) for doc in docs]) == 1).T
        closes = np.roll(opens, -1)
        features = self._lower.predict(self._encoder.predict(docs))
        absent, features = features[0], features[1:]
        scores = self._upper.predict(self._hidden(features[:, 0], absent[1], absent[2]))
        is_allowed = self._is_out | (~is_space[:, None] & (self._is_unit | (self._begins & ~closes[:, None])))
        moves = np.where(is_allowed, scores, -np.inf).argmax(axis=1)
        firsts = np.flatnonzero(~self._is_out[moves])
        moves = moves[firsts]
        stops = self._lasts(features, firsts, moves, closes) + 1
        owners = starts.searchsorted(firsts, side="right") - 1
        found: list[list[Chunk]] = [[] for _ in docs]
        for owner, first, stop, move in np.c_[owners, firsts - starts[owners], stops - starts[owners], moves].tolist():
            if not found[owner] or found[owner][-1].stop <= first:
                found[owner].append(Chunk(first, stop, self._types[move]))
        return found

    def _lasts(self, features: Any, firsts: Any, moves: Any, closes: Any) -> Any:
        """Inside an entity, the choice is between going on and ending it, which the end of a sentence forces."""
        weights, bias = self._upper.get_param("W"), self._upper.get_param("b")
        lasts, growing = firsts.copy(), np.flatnonzero(self._begins[moves])
        while len(growing):
            lasts[growing] += 1
            at, inside, last = lasts[growing], self._in[moves[growing]], self._last[moves[growing]]
            hidden = self._hidden(features[at, 0], features[firsts[growing], 1], features[at - 1, 2])
            goes_on = (hidden * (weights[inside] - weights[last])).sum(axis=1) > bias[last] - bias[inside]
            growing = growing[goes_on & ~closes[at]]
        return lasts

    def _hidden(self, token: Any, first: Any, previous: Any) -> Any:
        pieces = token + first + previous + self._lower.get_param("b")
        return np.maximum(pieces[:, :, 0], pieces[:, :, 1])
