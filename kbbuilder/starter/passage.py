"""One pass of the encoder over a few neighbouring sentences, and the mentions that it finds there."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbbuilder.starter import network
from kbbuilder.starter.chances import softmax
from kbbuilder.starter.inputs import Splitter, Words, starts_of
from kbbuilder.starter.outputs import NAME_TYPES, NAMING_FORMS, TAGGED_FORMS, TAGS

Floats = NDArray[np.float32]

_NEGLIGIBLE = 0.01
_NEVER_LAST = ("IN", "CC", "DT", "TO", "HYPH", ",", ":", "``", "-LRB-")


class Proposal(NamedTuple):
    """A mention that the tagger found, as a range of its sentence's words."""

    first: int
    stop: int
    form: str
    types: dict[str, float]
    """The chance of each type that it could have, if it is a name."""
    certainty: float
    """The chance that it starts and ends just there."""

    @property
    def type(self) -> str:
        return max(self.types, key=self.types.__getitem__)


@cache
def splitter() -> Splitter:
    return Splitter(network.tokenizer())


class Passage:
    def __init__(self, sentences: Sequence[Words]) -> None:
        self.sentences = sentences
        self.starts = starts_of(len(sentence.words) for sentence in sentences)
        parts = [network.run("encoder", **window._asdict()) for window in splitter().windows(sentences)]
        self.states, tags, types = map(np.concatenate, zip(*parts, strict=True))
        self._tags, self._types = softmax(tags), softmax(types)

    def proposals(self, sentence: int) -> list[Proposal]:
        words = slice(self.starts[sentence], self.starts[sentence + 1])
        tags, types = self._tags[words], self._types[words]
        return [
            Proposal(first, stop, TAGGED_FORMS[form], _by_type(types[first:stop].mean(axis=0)), certainty)
            for first, stop, form, certainty in _spans(_with_edges_kept(tags, self.sentences[sentence]))
        ]

    def states_of(self, sentence: int) -> Floats:
        return np.asarray(self.states[self.starts[sentence] : self.starts[sentence + 1]])


def fine_types(means: Floats) -> Floats:
    """For the mean states of mentions: unit vectors near the base encoder's for what each is, such as "airline"."""
    parts = np.array_split(means, len(means) // 128 + 1)
    weighed = (network.run("fine_types", states=part, weights=np.eye(len(part), dtype=np.float32)) for part in parts)
    return np.vstack([vectors for [vectors] in weighed])


def _by_type(chances: Floats) -> dict[str, float]:
    return {name: chance for name, chance in zip(NAME_TYPES, chances.tolist(), strict=True) if chance > _NEGLIGIBLE}


def _with_edges_kept(tags: Floats, sentence: Words) -> Floats:
    """A name goes on past a joining word or an opening mark, or else does not hold it. Each tag is guessed alone."""
    tags, (begins, inside) = tags.copy(), (TAGS.index("B-name"), TAGS.index("I-name"))
    for word in reversed(np.flatnonzero(tags.argmax(axis=1) == inside).tolist()):
        if sentence.tags[word] not in _NEVER_LAST or sentence.words[word][0].isupper():
            continue
        if word + 1 < len(tags) and tags[word + 1, begins] + tags[word + 1, inside] > 0.5:
            tags[word + 1, inside] += tags[word + 1, begins]
            tags[word + 1, begins] = 0
        else:
            tags[word, 0] += tags[word, inside]
            tags[word, inside] = 0
    return tags


def _spans(tags: Floats) -> Iterator[tuple[int, int, int, float]]:
    """Decodes IOB from the chances of O, then B and I for each form. An I that continues nothing opens a span."""
    begins, insides = tags[:, 1::2], tags[:, 2::2]
    either = begins + insides
    forms = np.where(either.max(axis=1) > tags[:, 0], either.argmax(axis=1), -1).tolist()
    first = 0
    for stop, form in enumerate(forms, 1):
        if stop < len(forms) and forms[stop] == form and insides[stop, form] >= begins[stop, form]:
            continue
        if form >= 0:
            yield first, stop, form, _certainty(begins, insides, first, stop, TAGGED_FORMS[form])
        first = stop


def _certainty(begins: Floats, insides: Floats, first: int, stop: int, form: str) -> float:
    """Of the edges alone. "Labour" is the party as a name or an adjective, and the pairs say if a noun is a class."""
    columns = [TAGGED_FORMS.index(each) for each in (NAMING_FORMS if form in NAMING_FORMS else [form])]
    opens, goes_on = (chances[first : stop + 1, columns].sum(axis=1).tolist() for chances in (begins, insides))
    size = stop - first
    whole = max(map(add, opens[:size], goes_on)) if form == "kind" else 1
    return float(max(0, min(opens[0], *goes_on[1:size], whole - sum(goes_on[size:]))) / whole)
