"""The fast model of one relation: a linear model of the wording, and weights for the terms that fill its slots.

The teacher sees stand-ins, so it says nothing of which terms make likely arguments. The corpus does.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import msgspec
from scipy.special import expit, logit

from kbbuilder.errors import ModelError
from kbbuilder.extractors.cotraining import lift, weight_of
from kbbuilder.extractors.features import pair_features, wording_of
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.readings import Reading
from kbbuilder.extractors.starter_view import starter_features

_FREEDOM = 160
"""Over the number of labels, the inverse of the penalty: the fewer they are, the more each is taken at its word."""
_LEAST_FREEDOM = 0.4
_VAGUENESS = 0.25
_TERMS = 0.7
_STRUCK = -99.0


@dataclass(frozen=True)
class Description:
    wording: list[str]
    terms: list[str]
    vagueness: int
    key: str
    """Its wording, as a negative example strikes it."""

    @classmethod
    def of(cls, reading: Reading) -> Self:
        """The teacher sees little but the path, so that counts twice and the arguments' own words not at all."""
        found = pair_features(reading.structure, reading.head, reading.tail)
        wording = [each for each in found if not each.startswith(("H word ", "T word "))]
        wording += [each for each in found if each.startswith(("path ", "via "))]
        wording += starter_features(*reading.mentions)
        slots = ("H", reading.head), ("T", reading.tail)
        terms = [f"{slot}={reading.structure.lemmas[each.root]}" for slot, each in slots if each.kind == "concept"]
        return cls(wording, terms, reading.vagueness, wording_of(*reading.asked))


@dataclass(frozen=True)
class Student:
    model: LinearModel
    terms: dict[str, float] = field(default_factory=dict)

    @classmethod
    def fit(cls, relation: str, asked: Sequence[Description], chances: Sequence[float]) -> Self:
        """Each is a yes and a no, weighed by its chance. An empty row is a no: what is unlike anything is unlikely."""
        rows = [each.wording for each in asked]
        targets = [1] * len(rows) + [0] * (len(rows) + 1)
        weights = [[each] for each in (*chances, *(1 - chance for chance in chances), 1.0)]
        freedom = max(_FREEDOM / len(rows), _LEAST_FREEDOM)
        return cls(LinearModel.fit([*rows, *rows, []], [relation], targets, weights, inverse_penalty=freedom))

    @property
    def relation(self) -> str:
        return self.model.labels[0]

    def with_terms_of(self, corpus: Sequence[Description]) -> Self:
        return type(self)(self.model, lift([each.terms for each in corpus], self.score(corpus)))

    def without(self, wordings: Iterable[str]) -> Self:
        return type(self)(self.model, self.terms | dict.fromkeys(sorted(wordings), _STRUCK))

    def score(self, readings: Sequence[Description]) -> list[float]:
        odds = logit(self.model.score([each.wording for each in readings])[:, 0])
        shifts = [
            _TERMS * weight_of([*each.terms, each.key], self.terms) - _VAGUENESS * each.vagueness for each in readings
        ]
        return [float(each) for each in expit(odds + shifts)]

    def reason(self, reading: Description) -> str:
        return self.model.reason(reading.wording, self.relation)

    def save(self, file: Path) -> None:
        """`file` ends in .npz, and gets a .json beside it."""
        self.model.save(file)
        file.with_suffix(".json").write_bytes(msgspec.json.encode(self.terms))

    @classmethod
    def load(cls, file: Path) -> Self:
        terms = file.with_suffix(".json")
        try:
            return cls(LinearModel.load(file), msgspec.json.decode(terms.read_bytes(), type=dict[str, float]))
        except (OSError, msgspec.DecodeError) as error:
            raise ModelError(f"cannot read {terms}: {error}. Run `kbbuilder train`") from error
