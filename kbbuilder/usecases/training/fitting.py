"""Runs one learner and publishes its model, or retires the old one, and remembers what each attempt was made from."""

import logging
from collections.abc import Callable, Collection, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from kbbuilder.atomic import atomic_write
from kbbuilder.errors import IdleError, KbError
from kbbuilder.extractors.features import FEATURES_VERSION
from kbbuilder.extractors.learning import Summary
from kbbuilder.extractors.methods import METHODS
from kbbuilder.extractors.pretrained import has_neural
from kbbuilder.extractors.registry import LEARNERS
from kbbuilder.extractors.store import current_model, publish_model, retire_model
from kbbuilder.records import digest
from kbbuilder.records.teaching import Outcome
from kbbuilder.runtime.coverage import meaning_of
from kbbuilder.runtime.models import Models
from kbbuilder.starter.network import starter_version
from kbbuilder.usecases.training.training_data import DataSource

log = logging.getLogger(__name__)

NOTABLE_CHANGE = 0.1
"""The share of the documents that must have come, gone or changed for a model of the corpus to be stale."""
_ATTEMPT = "attempt.json"


class Basis(msgspec.Struct, frozen=True):
    """What a model is made from."""

    material: str
    corpus: tuple[str, ...] = ()

    def is_like(self, other: "Basis") -> bool:
        return self.material == other.material and _unlikeness(self.corpus, other.corpus) <= NOTABLE_CHANGE


class _Attempt(msgspec.Struct, frozen=True):
    basis: Basis
    outcome: Outcome
    neural: bool


def training_lock(models_folder: Path) -> FileLock:
    """Held for a whole run, so that the models on disk always come from one reading of the material."""
    models_folder.mkdir(parents=True, exist_ok=True)
    return FileLock(models_folder / ".training.lock")


def learn(models: Models, source: DataSource, name: str, *, if_stale: bool, quiet: bool = False) -> Outcome:
    basis = basis_of(models, source, name)
    if basis is None:
        return retire(models.models_folder, name, METHODS[name].advice)
    if if_stale and (outcome := last_outcome(models.models_folder, name, basis)):
        return outcome
    material = source.material(METHODS[name].reads)
    log.log(logging.DEBUG if quiet else logging.INFO, "Training %s", name)
    return fit_and_publish(models, name, basis, partial(LEARNERS[name], models.context, material))


def basis_of(models: Models, source: DataSource, name: str) -> Basis | None:
    """None if the method has no material."""
    method, config = METHODS[name], models.config
    if not any(map(source.fingerprint, method.needs)):
        return None
    material = digest(
        [source.fingerprint(kind) for kind in method.reads],
        {name: meaning_of(relation) for name, relation in config.relations.items()},
        config.training.model_dump(),
        method.settings(config),
        [models.analysis_version, FEATURES_VERSION, version("kbbuilder")],
    )
    return Basis(material, source.sketch if "corpus" in method.reads else ())


def last_outcome(models_folder: Path, name: str, basis: Basis) -> Outcome | None:
    """What came of the last attempt, if another on this basis would come to much the same."""
    attempt, model = _last_attempt(models_folder, name), current_model(models_folder, name)
    if not attempt or not attempt.basis.is_like(basis) or attempt.outcome.version != (model and model.version):
        return None
    if model:
        return msgspec.structs.replace(attempt.outcome, state="current", lines=())
    return msgspec.structs.replace(attempt.outcome, state="idle") if attempt.neural == has_neural() else None


def fit_and_publish(models: Models, name: str, basis: Basis, learn: Callable[[Path], Summary]) -> Outcome:
    """A method that fails leaves the model in use as it was."""
    models_folder = models.models_folder
    summaries: list[Summary] = []
    notes: dict[str, Any] = {"starter": starter_version()}

    def write(folder: Path) -> None:
        summaries.append(learn(folder))
        notes["relations"] = {each: meaning_of(models.config.relations[each]) for each in summaries[0].relations}

    try:
        model = publish_model(models_folder, name, write, notes)
        relations, lines, lacking = tuple(summaries[0].relations), tuple(summaries[0].lines), dict(summaries[0].lacking)
        outcome = Outcome(name, "trained", model.version, relations, lines, lacking)
    except IdleError as reason:
        before = _last_attempt(models_folder, name)
        lost_torch = before and before.neural and not has_neural()
        if before and lost_torch and before.basis.material == basis.material and current_model(models_folder, name):
            # The model was trained where torch is installed, and it votes without.
            return msgspec.structs.replace(before.outcome, state="current", lines=(f"not trained again: {reason}",))
        outcome = retire(models_folder, name, str(reason))
    except KbError as error:
        return Outcome(name, "failed", lines=(str(error),))
    with atomic_write(models_folder / name / _ATTEMPT) as file:
        # A model's lines quote the documents, and are not shown again.
        kept = msgspec.structs.replace(outcome, lines=()) if outcome.version else outcome
        file.write(msgspec.json.encode(_Attempt(basis, kept, has_neural())))
    return outcome


def retire(models_folder: Path, name: str, reason: str) -> Outcome:
    had_one = current_model(models_folder, name) is not None
    retire_model(models_folder, name)
    return Outcome(name, "retired" if had_one else "idle", lines=(reason,))


def _last_attempt(models_folder: Path, name: str) -> _Attempt | None:
    try:
        return msgspec.json.decode((models_folder / name / _ATTEMPT).read_bytes(), type=_Attempt)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def _unlikeness(one: Collection[str], other: Sequence[str]) -> float:
    return 1 - len({*one} & {*other}) / max(len(one), len(other)) if one or other else 0.0
