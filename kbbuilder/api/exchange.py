"""The methods that hand the facts to files and other tools."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kbbuilder.api.folder import Folder, PathLike, listed
from kbbuilder.graph import Login
from kbbuilder.records.exports import ExportReport
from kbbuilder.usecases.querying.schema import describe_schema
from kbbuilder.usecases.transfer.export import export_facts, facts_as_networkx
from kbbuilder.usecases.transfer.report import write_report

if TYPE_CHECKING:
    import networkx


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

    def networkx(
        self, *, relation: str | Iterable[str] | None = None, min_confidence: float | None = None
    ) -> "networkx.MultiDiGraph[str]":
        """The facts of `export` as edges between entities, both keyed by `kb_id`. It needs the `networkx` extra."""
        relations = None if relation is None else listed(relation)
        return facts_as_networkx(self._connection, self.config, relations, min_confidence)

    def cypher(
        self, query: str, parameters: Mapping[str, Any] | None = None, /, *, write: bool = False, **named: Any
    ) -> list[dict[str, Any]]:
        """The rows of a Cypher query, which can change the database only with `write=True`.

        Give its parameters by keyword, or as a mapping, in which even `write` is the name of a parameter.
        """
        return self._connection.database().cypher(query, {**(parameters or {}), **named}, write=write is True)

    def schema(self) -> str:
        """The entities and facts that the graph holds, described for a language model that is to write Cypher."""
        return describe_schema(self._connection.database(), self.config)

    @property
    def login(self) -> Login:
        """For other Neo4j clients. This starts the folder's own server, which then answers until this is closed."""
        return self._connection.database().login

    def py2neo(self) -> Any:
        """A `py2neo.Graph` on the same database, to use until this is closed. It needs the `py2neo` extra."""
        return self._connection.database().py2neo()
