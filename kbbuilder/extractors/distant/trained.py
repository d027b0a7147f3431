"""Finds a model that was learnt from known facts, and which of its relations the config still declares."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from kbbuilder.config import Relation
from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors.distant.survey import HOW_TO_IMPORT
from kbbuilder.extractors.features import FEATURES_VERSION
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.refinement import Refiner
from kbbuilder.extractors.store import current_model
from kbbuilder.records import digest

_CONTENTS = "contents.json"
_OWN_FEATURES_VERSION = 1
"""Goes up when the features that distant supervision and universal schema add to the shared ones change."""
_FEATURES = FEATURES_VERSION, _OWN_FEATURES_VERSION


class _Contents(msgspec.Struct):
    features: tuple[int, int]
    relations: list[str]


def write_contents(folder: Path, relations: Iterable[str]) -> None:
    (folder / _CONTENTS).write_bytes(msgspec.json.encode(_Contents(_FEATURES, list(relations))))


@dataclass(frozen=True)
class Trained:
    folder: Path
    refiner: Refiner
    relations: Mapping[str, Relation]
    version: str

    @classmethod
    def find(cls, context: Context, name: str) -> Self:
        model = current_model(context.models, name)
        if model is None:
            raise IdleError(f"it learns from known facts; {HOW_TO_IMPORT}, then run `kbbuilder train`")
        try:
            contents = msgspec.json.decode((model.folder / _CONTENTS).read_bytes(), type=_Contents)
        except (OSError, msgspec.DecodeError) as error:
            raise ModelError(f"cannot read {model.folder}: {error}. Delete it and run `kbbuilder train`") from error
        if contents.features != _FEATURES:
            raise IdleError("its model is from another version of kbbuilder; run `kbbuilder train`")
        declared = context.config.relations
        relations = {each: declared[each] for each in contents.relations if each in declared}
        if not relations:
            raise IdleError("none of the relations that it learnt is declared any more; run `kbbuilder train`")
        meanings = {each: (relation.head, relation.tail, relation.symmetric) for each, relation in relations.items()}
        refiner = Refiner(model)
        return cls(model.folder, refiner, relations, digest(refiner.version, meanings))
