"""The fast tagger: two linear layers over the states that the starter makes anyway.

One gives each unit a type or O, from its state and its word pieces. The other chooses between B and I.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self
from zipfile import BadZipFile

import msgspec
import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from kbbuilder.errors import ModelError
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.starter import network
from kbbuilder.starter.passage import Floats, splitter
from kbbuilder.text.gazetteer import Gazetteer
from kbbuilder.text.linking.keys import term_key
from kbbuilder.text.tagging.phrases import unit_length
from kbbuilder.text.tagging.units import Run, Units

MIN_CHANCE = 0.4
"""That a unit has some type, for it to be tagged."""
MIN_CHANCE_OF_ADJECTIVE = 0.8
"""For a mention that ends in an adjective, as "acute" would in "acute and chronic pain"."""
MAX_PREFIX = 5
"""So many letters before a hyphen belong to the mention after it: D-penicillamine, beta-carboline."""
BIAS_WEIGHT = 0.5
_WEIGHTS, _TYPES = "tagger.npz", "types.json"


class LearntType(msgspec.Struct, frozen=True):
    name: str
    examples: tuple[str, ...]
    negative_examples: tuple[str, ...]
    supertype: str | None = None
    """The starter's type for most of its names, as PERSON is for POLITICIAN."""


class Weights(NamedTuple):
    centre: Floats
    """The mean state of the sample."""
    states: Floats
    """(features, types + 1)"""
    pieces: Floats
    """(word pieces, types + 1)"""
    joins: Floats
    """(features of two neighbours, 2), for B and I."""


class Found(NamedTuple):
    run: Run
    type: str
    chance: float
    name: str
    """Its own words or, for an acronym, those that it stands for."""


class Tagger:
    def __init__(self, types: Sequence[LearntType], weights: Weights) -> None:
        self.types, self.weights = {each.name: each for each in types}, weights
        self.accepted = {term_key(name): each.name for each in types for name in each.examples}
        self.rejected = {(term_key(name), each.name) for each in types for name in each.negative_examples}

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            with np.load(folder / _WEIGHTS, allow_pickle=False) as arrays:
                weights = Weights(*(arrays[name] for name in Weights._fields))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise _damaged(folder, error) from error
        return cls(learnt_types(folder), weights)

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / _WEIGHTS, **self.weights._asdict())
        (folder / _TYPES).write_bytes(msgspec.json.encode(list(self.types.values())))

    @cached_property
    def examples(self) -> Gazetteer:
        named = ((name, each.name) for each in self.types.values() for name in each.examples)
        return Gazetteer([GazetteerEntry(term_key(name), name, kind) for name, kind in named])


def learnt_types(folder: Path) -> list[LearntType]:
    try:
        return msgspec.json.decode((folder / _TYPES).read_bytes(), type=list[LearntType])
    except (OSError, msgspec.DecodeError) as error:
        raise _damaged(folder, error) from error


def _damaged(folder: Path, error: Exception) -> ModelError:
    return ModelError(f"cannot read the model in {folder}: {error}. Delete {folder.parent} and run `kbbuilder train`")


class DocumentTagger:
    """Is given the sentences of one document in order. A word leans to the type that it has had there before."""

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger
        self._names = list(tagger.types)
        self._before: dict[str, tuple[Floats, int]] = {}
        self._acronyms: dict[str, Found | None] = {}

    def tag(self, units: Units) -> list[Found]:
        """In reading order."""
        weights, features = self.tagger.weights, state_features(units, self.tagger.weights.centre)
        chances = softmax(features @ weights.states + piece_features([units]) @ weights.pieces, axis=1)
        for unit, text in enumerate(map(str.lower, units.texts)):
            total, count = self._before.get(text, (0 * chances[unit], 0))
            self._before[text] = total, count = total + chances[unit], count + 1
            chances[unit] = (chances[unit] + total / count) / 2
        continues = (join_features(features) @ weights.joins).argmax(axis=1).tolist()
        tagged = (self._found(units, run, chances) for run in _with_prefixes(units, _runs(units, chances, continues)))
        found = {each.run: each for each in tagged if each}
        found = self._with_acronyms(units, self._with_examples(units, found))
        return [
            each for _, each in sorted(found.items()) if (term_key(each.name), each.type) not in self.tagger.rejected
        ]

    def _found(self, units: Units, run: Run, chances: Floats) -> Found | None:
        name, own = units.name(run), chances[slice(*run), :-1].mean(axis=0)
        if name and name.form == "adjective":
            return None
        if _ends_in_adjective(units, run) and own.sum() < MIN_CHANCE_OF_ADJECTIVE:
            return None
        return Found(run, self._names[own.argmax()], float(own.max()), units.text(run))

    def _with_examples(self, units: Units, found: Mapping[Run, Found]) -> dict[Run, Found]:
        """An example has its type, unless it is only part of a longer mention or is used as a verb."""
        kept = {
            run: each._replace(type=kind, chance=1) if (kind := self.tagger.accepted.get(term_key(each.name))) else each
            for run, each in found.items()
        }
        origin = units.tokens.starts[0]
        for start, end, _, key, _ in self.tagger.examples.find(units.text((0, len(units)))):
            run = units.covering(origin + start, origin + end)
            is_verb = units.tokens.tags[units.edges[run[1]] - 1] in ("VB", "VBP", "VBZ", "VBD", "MD")
            touched = [other for other in kept if other[0] < run[1] and run[0] < other[1]]
            is_inside = any(first <= run[0] and run[1] <= stop for first, stop in touched)
            if len(units.text(run)) == end - start and not is_verb and not is_inside:
                kept = {other: each for other, each in kept.items() if other not in touched}
                kept[run] = Found(run, self.tagger.accepted[key or ""], 1, units.text(run))
        return kept

    def _with_acronyms(self, units: Units, found: dict[Run, Found]) -> dict[Run, Found]:
        """Once it is spelt out, an acronym is what its long form is: a mention, or nothing."""
        ending = {run[1]: each for run, each in found.items()}
        self._acronyms |= {units.texts[unit]: ending.get(unit - 1) for unit in units.defined_acronyms()}
        inside = {unit for first, stop in found if stop - first > 1 for unit in range(first, stop)}
        for unit, text in enumerate(units.texts):
            if text in self._acronyms and unit not in inside:
                if long_form := self._acronyms[text]:
                    found[unit, unit + 1] = long_form._replace(run=(unit, unit + 1))
                elif term_key(text) not in self.tagger.accepted:
                    found.pop((unit, unit + 1), None)
        return found


def _runs(units: Units, chances: Floats, continues: Sequence[int]) -> Iterator[Run]:
    """Decodes the tags. `continues` says of each unit but the first whether its tag is I. No run ends in a mark."""
    is_typed = (chances[:, -1] < 1 - MIN_CHANCE).tolist()
    first = 0
    for stop in range(1, len(units) + 1):
        if stop < len(units) and is_typed[first] and is_typed[stop] and continues[stop - 1]:
            continue
        words = [unit for unit in range(first, stop) if is_typed[unit] and any(map(str.isalnum, units.texts[unit]))]
        if words and any(map(str.isalpha, units.text(run := (words[0], words[-1] + 1)))):
            yield run
        first = stop


def _with_prefixes(units: Units, runs: Iterable[Run]) -> list[Run]:
    """A name takes none, since "pro-Marsh" is not Marsh's name."""
    longer: list[Run] = []
    for first, stop in runs:
        prefix = first - 2
        is_joined = prefix >= 0 and units.tokens.joins(units.edges[first] - 1)
        if is_joined and len(units.texts[prefix]) <= MAX_PREFIX and not (units.names[prefix] or units.names[first]):
            first = longer.pop()[0] if longer and longer[-1][1] > prefix else prefix
        longer.append((first, stop))
    return longer


def _ends_in_adjective(units: Units, run: Run) -> bool:
    tokens, last = units.tokens, units.span(run)[1] - 1
    is_adjective = tokens.tags[last].startswith("JJ") and tokens.deps[last] in ("amod", "conj", "acomp")
    return is_adjective and not (units.names[run[1] - 1] or tokens.joins(last + 1))


def state_features(units: Units, centre: Floats) -> Floats:
    """A name has its state twice, so that names can have weights of their own."""
    states = np.pad(unit_length(units.states - centre), ((0, 0), (0, 1)), constant_values=BIAS_WEIGHT)
    return np.hstack([states, states * np.array([[name is not None] for name in units.names])])


def join_features(features: Floats) -> Floats:
    return np.hstack([features[:-1], features[1:]])


def piece_features(sentences: Sequence[Units]) -> csr_array:
    pieces = splitter().pieces
    rows = [[each for word in text.split() for each in pieces(word)] for units in sentences for text in units.texts]
    sizes = np.array(list(map(len, rows)))
    values = (1 / np.sqrt(sizes.clip(1))).astype(np.float32).repeat(sizes)
    columns = [each for row in rows for each in row]
    return csr_array((values, columns, [0, *sizes.cumsum()]), (len(rows), network.tokenizer().get_vocab_size()))
