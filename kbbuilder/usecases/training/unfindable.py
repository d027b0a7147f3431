"""Why a declared relation can get no fact from any sentence, and what would change that."""

from collections.abc import Iterator
from functools import cached_property

from kbbuilder.config import Relation
from kbbuilder.errors import install_advice
from kbbuilder.extractors.methods import METHODS, SLOW
from kbbuilder.extractors.pretrained import has_neural
from kbbuilder.extractors.store import current_model
from kbbuilder.graph import Database, training, verdicts
from kbbuilder.records import CONCEPT, VALUES
from kbbuilder.runtime.coverage import voters
from kbbuilder.runtime.models import NER, TAGGER, Models
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.sources.entity_types import built_in_type
from kbbuilder.starter.outputs import NAME_TYPES
from kbbuilder.text.tagging.tagger import learnt_types
from kbbuilder.usecases.building.known_facts import pages
from kbbuilder.usecases.training.fitting import basis_of, last_outcome
from kbbuilder.usecases.training.training_data import TrainingData

_ALWAYS_FOUND = {*NAME_TYPES, *VALUES, "LAW", "LANGUAGE"}
_MATERIAL = {
    "templates": "templates",
    "seeds": "seeds",
    "examples": "examples",
    "labels": "labelled sentences",
    "known": "known facts",
}


def unfindable(database: Database, models: Models) -> dict[str, str]:
    """By relation: all that stands in its way."""
    covering, obstacles = voters(models.context, models.extractors), _Obstacles(database, models)
    found = {
        name: [*obstacles.of_types(relation), *([] if covering[name] else [obstacles.of_teaching(name, relation)])]
        for name, relation in models.config.relations.items()
    }
    return {name: " Also, ".join(f"{each}." for each in own) for name, own in found.items() if own}


class _Obstacles:
    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models, self._config = database, models, models.config
        self._data = TrainingData(database, WorkerPool(models, 1))

    def of_types(self, relation: Relation) -> Iterator[str]:
        """For a head or a tail that no mention can be."""
        missing = (types for types in (relation.head, relation.tail) if not any(map(self._is_given, types)))
        return map(self._about_type, dict.fromkeys(kind for types in missing for kind in types))

    def _is_given(self, kind: str) -> bool:
        if kind in _ALWAYS_FOUND or (kind == CONCEPT and self._config.text.concepts) or kind in self._learnt:
            return True
        is_listed = any(entry.type.upper() == kind for entry in self._models.gazetteer)
        return is_listed or self._database.read(training.has_type, kind)

    @cached_property
    def _learnt(self) -> set[str]:
        tagger = current_model(self._models.models_folder, TAGGER)
        return {each.name for each in (learnt_types(tagger.folder) if tagger else ())} & self._config.entities.keys()

    def _about_type(self, kind: str) -> str:
        if kind in self._config.entities:
            return f"the type {kind} is described but has not been learnt; run `kbbuilder train`"
        if kind == CONCEPT:
            return f"nothing gives the type {kind}; set concepts = true under [text]"
        if self._config.training.tagged_text and not current_model(self._models.models_folder, NER):
            return f"the type {kind} has not been learnt from training.tagged_text; run `kbbuilder train`"
        if (usual := built_in_type(kind, ())) != kind:
            return f"nothing gives the type {kind}; write {usual}, or describe your own under [entities.{kind}]"
        return (
            f"nothing gives the type {kind}; describe it under [entities.{kind}] and run `kbbuilder train`,"
            " or list its names in text.gazetteer"
        )

    def of_teaching(self, name: str, relation: Relation) -> str:
        """For a relation that no extractor votes on."""
        kinds = [kind for kind in _MATERIAL if self._has(name, relation, kind)]
        if not kinds:
            return "it has nothing to be found by; give it patterns, templates, seeds, examples, labels or known facts"
        if kinds == ["templates"] and not has_neural():
            return f"its templates need `kbbuilder train`, which needs the extra `neural`; {install_advice('neural')}"
        reasons = []
        for method in (each for each, own in METHODS.items() if each not in SLOW and {*own.needs} & {*kinds}):
            basis = basis_of(self._models, self._data, method)
            if not (outcome := basis and last_outcome(self._models.models_folder, method, basis)):
                return (
                    f"its {' and '.join(_MATERIAL[kind] for kind in kinds)} have not been learnt; run `kbbuilder train`"
                )
            reasons.append(outcome.lacking.get(name) or " ".join(outcome.lines).removeprefix(f"{name}: "))
        return f"`kbbuilder train` could not learn it: {next(filter(None, reasons), 'it has too little material')}"

    def _has(self, name: str, relation: Relation, kind: str) -> bool:
        if kind == "labels":
            return name in self._labelled
        return name in self._known if kind == "known" else bool(getattr(relation, kind))

    @cached_property
    def _labelled(self) -> set[str | None]:
        return {verdict.relation for verdict in self._database.read(verdicts.every)}

    @cached_property
    def _known(self) -> set[str]:
        return {row.relation for rows in pages(self._database) for row in rows}
