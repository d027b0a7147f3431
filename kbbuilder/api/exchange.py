"""The methods that hand the facts to files and other tools."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kbbuilder.api.folder import Folder, PathLike, listed
from kbbuilder.records.exports import ExportReport
from kbbuilder.usecases.transfer.export import export_facts
from kbbuilder.usecases.transfer.report import write_report


class Exchange(Folder):
    def export(
        self,
        path: PathLike,
        *,
        relation: str | Iterable[str] | None = None,
        min_confidence: float | None = None,
        max_evidence: int | None = None,
    ) -> ExportReport:
        """Write the facts, by default those that are believed, as .csv, .jsonl, .parquet, .graphml, .ttl or .nt."""
        relations = None if relation is None else listed(relation)
        return export_facts(self._connection, self._models, Path(path), relations, min_confidence, max_evidence)

    def report(self, path: PathLike = "report.html") -> ExportReport:
        """Write one HTML file that needs no network: main entities, evidence, quality, conflicts and refused inputs."""
        with self._pool() as pool:
            return write_report(self._connection, pool, Path(path))

    def py2neo(self) -> Any:
        """A `py2neo.Graph` on the same database, to use until this is closed. It needs the `py2neo` extra."""
        return self._connection.database().py2neo()
