"""The last evaluation is kept for the report to plot, until the models or the labels change."""

import logging

import msgspec

from kbbuilder.errors import OutputError
from kbbuilder.graph import Database, verdicts
from kbbuilder.outputs import replacing
from kbbuilder.records import digest
from kbbuilder.records.report import Quality
from kbbuilder.records.teaching import Evaluation
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.portable_files import EVALUATION

log = logging.getLogger(__name__)


class _Kept(msgspec.Struct, frozen=True):
    basis: str
    quality: Quality


def basis_now(database: Database, models: Models) -> str:
    return digest(models.stamp(), database.read(verdicts.version))


def keep(models: Models, basis: str, evaluation: Evaluation, labels_file: str = "") -> Evaluation:
    """A folder that cannot be written costs only the keeping."""
    quality = Quality("file" if labels_file else "cross-validated", evaluation, labels_file)
    try:
        with replacing(models.folder / EVALUATION) as file:
            file.write(msgspec.json.encode(_Kept(basis, quality)))
    except OutputError as error:
        log.info("A report will not show this evaluation: %s", error)
    return evaluation


def last_evaluation(database: Database, models: Models) -> Quality | None:
    try:
        kept = msgspec.json.decode((models.folder / EVALUATION).read_bytes(), type=_Kept)
    except (OSError, msgspec.DecodeError):
        return None
    return kept.quality if kept.basis == basis_now(database, models) else None
