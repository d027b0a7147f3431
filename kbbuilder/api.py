"""`KnowledgeBase`: everything that kbbuilder does, for Python. Each command is a thin wrapper over one method."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, Self, TypeVar

from kbbuilder.config import Config, write_template
from kbbuilder.errors import InputError, KbError, UsageError
from kbbuilder.graph import Database, Login, decisions
from kbbuilder.graph.facts import Filter
from kbbuilder.records import Document, Refusal
from kbbuilder.records.discovery import Adoption, Cluster, PhrasedArc
from kbbuilder.records.display import Table
from kbbuilder.records.exported_lines import Written
from kbbuilder.records.exports import ExportReport
from kbbuilder.records.results import (
    BuildReport,
    EntitySummary,
    Explanation,
    ExtractReport,
    Fact,
    FoundMention,
    ImportReport,
    IngestReport,
    Prediction,
    Status,
    Suggestion,
)
from kbbuilder.records.review import SHEET_ROWS, Precision
from kbbuilder.records.runs import Plan, Run
from kbbuilder.records.search import SearchResult
from kbbuilder.records.stored import Decision
from kbbuilder.records.teaching import Evaluation, TrainReport
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.ray_cluster import check_address
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.runtime.run_log import Recording, last_runs
from kbbuilder.server import Address
from kbbuilder.sources import ReadOptions, read, read_merges
from kbbuilder.usecases.building import jobs
from kbbuilder.usecases.building.dry_run import plan_removal
from kbbuilder.usecases.building.predict import predict, predict_mentions
from kbbuilder.usecases.building.spool import temporary_space
from kbbuilder.usecases.discovery.adopt import adopt
from kbbuilder.usecases.discovery.discover import Discovery
from kbbuilder.usecases.querying import fact_lookup
from kbbuilder.usecases.querying.browse import BrowserLink, browser_link, save_browser_files
from kbbuilder.usecases.querying.entity_lookup import best_known
from kbbuilder.usecases.querying.multigraph import Multigraph
from kbbuilder.usecases.querying.search import search_text
from kbbuilder.usecases.review import entity_decisions
from kbbuilder.usecases.review.audit import Audit
from kbbuilder.usecases.review.session import Review, chosen_relations, start_review
from kbbuilder.usecases.review.suggestions import acceptable, suggest
from kbbuilder.usecases.status import build_report, status
from kbbuilder.usecases.training.evaluate import evaluate_file, evaluate_held_out
from kbbuilder.usecases.training.train import train
from kbbuilder.usecases.transfer import dump_and_load, importing
from kbbuilder.usecases.transfer.compact import compact
from kbbuilder.usecases.transfer.export import export_facts
from kbbuilder.usecases.transfer.labels_and_decisions import export_work
from kbbuilder.usecases.transfer.report import write_report
from kbbuilder.usecases.transfer.review_sheets import export_questions

T = TypeVar("T")
PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


class KnowledgeBase:
    """A folder with a config and trained models, and the graph that belongs to it.

    The graph is in the server that `login` or NEO4J_URI names, or else in the folder's own Neo4j, which starts at the
    first method that needs it and stops at `close`, at the end of a `with` block, or with the process.
    Changes to kbbuilder.toml and newly trained models are taken up at the next call. Every error is a `KbError`.
    """

    def __init__(
        self,
        folder: PathLike | None = None,
        *,
        login: Login | None = None,
        workers: int | None = None,
        ray: str | None = None,
    ) -> None:
        """`folder` defaults to KBBUILDER_KB, else ./kb. `workers` counts processes, by default one a core.

        With `ray`, a cluster's address, parsing and labelling run there, and `workers` counts its actors.
        """
        self.folder = Path(folder or os.environ.get("KBBUILDER_KB") or "kb").expanduser().resolve()
        if self.folder.is_file():
            raise UsageError(f"{self.folder} is a file; a knowledge base is a folder")
        if ray is not None:
            check_address(ray)
        self._workers, self._ray = workers, ray
        self._connection = Connection(self.folder, login)
        self._last_models: Models | None = None

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.folder)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @property
    def config(self) -> Config:
        return self._models.config

    @property
    def _models(self) -> Models:
        if self._last_models is None or not self._last_models.is_current():
            self._last_models = Models(self.folder)
        return self._last_models

    def _pool(self, stop: threading.Event | None = None) -> WorkerPool:
        return WorkerPool(self._models, self._workers, ray=self._ray, stop=stop)

    def _job_pool(self, command: str, stop: threading.Event | None = None) -> WorkerPool:
        """A job that fails this early, as on a mistake in the config, is in the history too."""
        try:
            return self._pool(stop)
        except KbError:
            with Recording(self._connection, command):
                raise

    def _claimed(self) -> Database:
        claim_graph(self._connection.database(), self._models)
        return self._connection.database()

    def take_over(self) -> None:
        """Make a graph that another folder built follow this folder's config and models, from the next `extract` on."""
        claim_graph(self._connection.database(), self._models, take_over=True)

    # Documents

    def build(
        self,
        paths: Paths,
        options: ReadOptions | None = None,
        *,
        sync: bool = False,
        stop: threading.Event | None = None,
    ) -> BuildReport:
        """`ingest`, then `extract`, then the counts and the best facts. Setting `stop` raises `StoppedError`."""
        pool = self._job_pool("build", stop)
        run, extracted = jobs.build(self._connection, pool, _listed(paths), options or ReadOptions(), sync)
        return build_report(self._connection.database(), pool.models, run, extracted)

    def ingest(
        self,
        paths: Paths,
        options: ReadOptions | None = None,
        *,
        sync: bool = False,
        stop: threading.Event | None = None,
    ) -> IngestReport:
        """Add or update the documents in these files and folders. An input that cannot be read is in `refused`.

        With `sync`, also remove the stored documents that these paths, or the feed in `options`, no longer hold.
        """
        return jobs.ingest_files(
            self._connection, self._job_pool("ingest", stop), _listed(paths), options or ReadOptions(), sync
        )

    def plan(self, paths: Paths, options: ReadOptions | None = None, *, sync: bool = False) -> Plan:
        """What `ingest` or `build` would add, update, move and remove. Nothing is changed."""
        return jobs.plan(self._connection, self._models, _listed(paths), options or ReadOptions(), sync)

    def plan_removal(self, targets: Paths, *, forget: bool = False) -> Plan:
        """What `remove` would take out. Nothing is changed."""
        return plan_removal(self._connection, self._models, _listed(targets), forget)

    def ingest_documents(self, documents: Iterable[Document]) -> IngestReport:
        """Add or update documents that are not in files, such as those from `Document.of_record`."""
        return jobs.ingest_documents(self._connection, self._job_pool("ingest"), documents)

    def remove(self, targets: Paths, *, forget: bool = False) -> int:
        """Take out documents by id, URL, file, folder or feed, or what an imported file gave. Returns how many went.

        `forget` also erases their reviewed sentences and their names in the history, even if they were removed earlier.
        """
        return jobs.take_out(self._connection, self._job_pool("remove"), _listed(targets), forget)

    # Extraction

    def extract(self, extractor: str | None = None, *, stop: threading.Event | None = None) -> ExtractReport:
        """Label the pending arcs and update the facts. With `extractor`, only that one votes."""
        return jobs.extract(self._connection, self._job_pool("extract", stop), extractor)

    def worker(
        self, extractor: str | None = None, *, interval: float = 5, stop: threading.Event | None = None
    ) -> ExtractReport:
        """`extract` every `interval` seconds, until `stop` is set."""
        return jobs.work(self._connection, self._job_pool("worker", stop), extractor, interval)

    def predict(
        self,
        paths: Paths,
        options: ReadOptions | None = None,
        *,
        min_confidence: float | None = None,
        on_refusal: Callable[[Refusal], None] | None = None,
    ) -> Iterator[Prediction]:
        """What the extractors find in these files, with no database. Without `on_refusal`, a refusal is an error."""
        documents = _documents_in(paths, options, on_refusal)
        return self.predict_documents(documents, min_confidence=min_confidence, on_refusal=on_refusal)

    def predict_documents(
        self,
        documents: Iterable[Document | str],
        min_confidence: float | None = None,
        *,
        on_refusal: Callable[[Refusal], None] | None = None,
    ) -> Iterator[Prediction]:
        """`predict` for documents or plain strings."""
        return self._predicted(lambda pool, texts: predict(pool, texts, min_confidence), documents, on_refusal)

    def predict_mentions(
        self, paths: Paths, options: ReadOptions | None = None, *, on_refusal: Callable[[Refusal], None] | None = None
    ) -> Iterator[FoundMention]:
        """Every mention in these files, in reading order, with its type and entity. It needs no database."""
        return self.mentions_in(_documents_in(paths, options, on_refusal), on_refusal=on_refusal)

    def mentions_in(
        self, documents: Iterable[Document | str], *, on_refusal: Callable[[Refusal], None] | None = None
    ) -> Iterator[FoundMention]:
        """`predict_mentions` for documents or plain strings."""
        return self._predicted(predict_mentions, documents, on_refusal)

    def _predicted(
        self,
        work: Callable[[WorkerPool, Iterable[Document]], Iterator[T | Refusal]],
        documents: Iterable[Document | str],
        on_refusal: Callable[[Refusal], None] | None,
    ) -> Iterator[T]:
        texts = [documents] if isinstance(documents, str) else documents
        records = (Document.of_text(text) if isinstance(text, str) else text for text in texts)
        with self._pool() as pool, temporary_space():
            for result in work(pool, records):
                if isinstance(result, Refusal):
                    (on_refusal or _raise)(result)
                else:
                    yield result

    # Questions

    def facts(
        self,
        *,
        relation: str | None = None,
        entity: str | None = None,
        min_confidence: float | None = None,
        conflicts: bool = False,
        limit: int | None = None,
        max_evidence: int | None = None,
        as_of: str | date | None = None,
        status: str | Iterable[str] = (),
        stated: bool = False,
        document: Paths = (),
        where: Mapping[str, Any] | None = None,
    ) -> Table[Fact]:
        """Facts, best first: by default those that are believed. `entity` is a name or an id, at either end.

        `as_of` leaves out what is known to have begun later or ended earlier, and `stated` what is inferred.
        `document` names documents as `remove` does, and `where` by their metadata, with a value or a list of choices
        for each key. Both keep the facts, and the evidence, that those documents give.
        """
        day, statuses = fact_lookup.checked_date(as_of), fact_lookup.checked_statuses(_listed(status))
        database = self._connection.database()
        wanted = Filter(
            0 if min_confidence is None and "doubtful" in statuses else min_confidence,
            fact_lookup.declared(self.config, relation),
            fact_lookup.entity_ids(database, entity),
            conflicts=conflicts,
            as_of=day,
            statuses=statuses or None,
            stated=stated,
        )
        within = fact_lookup.documents_within(database, _listed(document), where)
        return Table(fact_lookup.list_facts(database, wanted, limit, max_evidence, within))

    def timeline(self, entity: str, **filters: Any) -> Table[Fact]:
        """The facts about an entity in order of `date`, and then those without one. It takes the filters of `facts`."""
        return Table(fact_lookup.in_order_of_date(self.facts(entity=entity, **filters)))

    def explain(
        self, head: str, relation: str | None = None, tail: str | None = None, *, limit: int | None = None
    ) -> Table[Explanation]:
        """The sentences and votes behind a fact, given by its id or its parts, or behind all those about an entity."""
        return Table(fact_lookup.explain(self._connection.database(), self.config, head, relation, tail, limit))

    def search(self, text: str, limit: int = 20) -> SearchResult:
        """Up to `limit` each of the entities and sentences that hold every word. No character is an operator."""
        return search_text(self._connection.database(), text, limit)

    @property
    def graph(self) -> Multigraph:
        """The arcs as a multigraph: incident arcs, relation graphs, neighbours, neighbourhoods and PyG data."""
        return Multigraph(self._connection.database(), self.config)

    def status(self) -> Status:
        return status(self._connection.database(), self._models)

    def runs(self, limit: int = 20) -> Table[Run]:
        """The last runs of the commands that change the graph, newest first, with the facts gained and lost."""
        return Table(last_runs(self._connection.database(), limit, with_facts=True))

    # Files and other tools

    def export(
        self,
        path: PathLike,
        *,
        relation: str | Iterable[str] | None = None,
        min_confidence: float | None = None,
        max_evidence: int | None = None,
    ) -> ExportReport:
        """Write the facts, by default those that are believed, as .csv, .jsonl, .parquet, .graphml, .ttl or .nt."""
        relations = None if relation is None else _listed(relation)
        return export_facts(self._connection, self._models, Path(path), relations, min_confidence, max_evidence)

    def report(self, path: PathLike = "report.html") -> ExportReport:
        """Write one HTML file that needs no network: main entities, evidence, quality, conflicts and refused inputs."""
        with self._pool() as pool:
            return write_report(self._connection, pool, Path(path))

    def py2neo(self) -> Any:
        """A `py2neo.Graph` on the same database, to use until this is closed. It needs the `py2neo` extra."""
        return self._connection.database().py2neo()

    # Entities. A method that changes one refuses an ambiguous name, and takes its id.

    def find_entity(self, name: str) -> EntitySummary:
        """The best-known entity that answers to a name, which is the one that `facts` and `graph` take it for."""
        return best_known(self._connection.database(), name)

    def search_entities(self, text: str, limit: int = 20) -> Table[EntitySummary]:
        return Table(self._connection.database().read(entity_decisions.search, text, limit))

    def suggest_entities(self, limit: int = 50, *, min_score: float = 0) -> Table[Suggestion]:
        """Likely duplicates, and people with clashing birth dates. Nothing is changed."""
        return Table(suggest(self._connection.database(), self.config, limit, min_score))

    def accept_suggestions(self, suggestions: Iterable[Suggestion]) -> Table[Decision]:
        """Make the suggested merges in one step, but for those that another of them puts in doubt."""
        return self.merge_all(acceptable(suggestions))

    def merge_entities(self, entity: str, into: str) -> Decision:
        return self._decide(self._claimed().write(entity_decisions.merge, entity, into))

    def merge_all(self, merges: PathLike | Iterable[tuple[str, str]]) -> Table[Decision]:
        """Make all of these merges or none: pairs of an entity and the one that it joins, or a file of them."""
        if isinstance(merges, str | os.PathLike):
            pairs = read_merges(Path(merges))
        else:
            pairs = {f"pair {number}": pair for number, pair in enumerate(merges, 1)}
        return self._decide(Table(self._claimed().write(entity_decisions.merge_all, pairs)))

    def split_entity(self, entity: str, documents: Sequence[str], name: str | None = None) -> Decision:
        """Make the entity's mentions in these documents, given by id or path, an entity of their own."""
        return self._decide(self._claimed().write(entity_decisions.split, entity, _listed(documents), name))

    def rename_entity(self, entity: str, name: str) -> Decision:
        return self._decide(self._claimed().write(entity_decisions.rename, entity, name))

    def retype_entity(self, entity: str, type: str) -> Decision:
        """Read the entity's mentions as this type. It loses and gains the facts that depend on its type."""
        return self._decide(self._claimed().write(entity_decisions.retype, self.config, entity, type))

    def decisions(self) -> Table[Decision]:
        return Table(self._connection.database().read(decisions.every))

    def undo(self, decision: str) -> Decision:
        """Take back the decision with this `kb_id`."""
        return self._decide(self._claimed().write(entity_decisions.undo, decision))

    def _decide(self, decided: T) -> T:
        self.extract()
        return decided

    # Teaching

    def init(self) -> Path:
        """Write a kbbuilder.toml whose comments explain every setting, and return its path. Never overwrites one."""
        return write_template(self.folder)

    def import_file(self, path: PathLike) -> ImportReport:
        """Load known facts or labelled sentences, in place of what this file gave before.

        It also takes the answers in a review spreadsheet, and exported labels and decisions, which add to the others.
        """
        with Recording(self._connection, "import") as run, self._pool() as pool:
            return importing.import_file(self._connection, pool, run, Path(path))

    def import_relationships(self, type: str, relation: str | None = None, name_property: str = "name") -> ImportReport:
        """Take the database's own relationships of this type as known facts, by default of the relation so named."""
        database = self._connection.database()
        with Recording(self._connection, "import"):
            return importing.import_relationships(database, self._models, type, relation or type, name_property)

    def train(self, *, if_stale: bool = False, extractors: Iterable[str] | None = None) -> TrainReport:
        """Train every extractor that the material allows, or only these. `extract` then applies the new models.

        With `if_stale`, one is trained again only if its material changed, or a tenth of the documents did.
        """
        only = None if extractors is None else _listed(extractors)
        with Recording(self._connection, "train"), self._pool() as pool:
            return train(self._connection.database(), pool, if_stale, only)

    def evaluate(self, path: PathLike | None = None, *, min_confidence: float | None = None) -> Evaluation:
        """Precision, recall and F1 by relation and extractor. The models in use are left as they are.

        Without `path`, copies of them are trained on part of the imported labels and judged on the rest. With it,
        they are judged on that file's labelled sentences.
        """
        with self._pool() as pool:
            if path is None:
                return evaluate_held_out(self._connection.database(), pool, min_confidence)
            return evaluate_file(self._connection.database(), pool, Path(path), min_confidence)

    # Discovery

    def discover(self, clusters: int | None = None, *, limit: int | None = None, examples: int = 3) -> Table[Cluster]:
        """Cluster a sample of the arcs into relations, the largest first. By default their number is chosen."""
        return Table(Discovery(self._connection.database(), self._pool()).run(clusters, limit, examples))

    def last_discovery(self, *, limit: int | None = None, examples: int = 3) -> Table[Cluster]:
        """The clusters of the last `discover`, without the arcs that have since gone."""
        return Table(Discovery(self._connection.database(), self._pool()).last(limit, examples))

    def adopt(self, cluster: int, name: str | None = None, *, reverse: bool = False, extend: bool = False) -> Adoption:
        """Declare the cluster with this number in kbbuilder.toml or, with `extend`, add it to the relation `name`."""
        return adopt(Discovery(self._connection.database(), self._pool()), cluster, name, reverse, extend)

    def similar(self, arc: str, limit: int = 10) -> Table[PhrasedArc]:
        """The sampled arcs that are most like the one with this id."""
        return Table(Discovery(self._connection.database(), self._pool()).similar(arc, limit))

    # Review

    def review(self, relation: str | None = None, *, audit: bool = False) -> Review:
        """Questions to answer, the most telling first or, with `audit`, about facts drawn at random."""
        return start_review(self._connection, self._pool(), relation, audit)

    def export_questions(
        self, path: PathLike, *, relation: str | None = None, audit: bool = False, limit: int = SHEET_ROWS
    ) -> Written:
        """Write the questions of `review` as .xlsx or .csv. `import_file` takes the answers."""
        return export_questions(self._connection, self._pool(), Path(path), relation, audit, limit)

    def audit(self, relation: str | None = None) -> Table[Precision]:
        """Each relation's precision, from the answers to audits of the models in use."""
        return Table(
            Audit(self._connection.database(), self._models, chosen_relations(self._models, relation)).precisions()
        )

    def export_labels(self, path: PathLike) -> Written:
        """Write every answer and labelled sentence as .jsonl, for `import_file` in another knowledge base."""
        return export_work(self._connection, self.config, Path(path), with_labels=True, with_decisions=False)

    def export_decisions(self, path: PathLike) -> Written:
        """Write the decisions about entities as .jsonl, for `import_file` in another knowledge base."""
        return export_work(self._connection, self.config, Path(path), with_labels=False, with_decisions=True)

    def export_work(self, path: PathLike) -> Written:
        """`export_labels` and `export_decisions` in one file."""
        return export_work(self._connection, self.config, Path(path), with_labels=True, with_decisions=True)

    # The server

    @property
    def password_file(self) -> Path:
        """Where the password of the folder's own Neo4j is kept."""
        return self._connection.server.password_file

    def start_server(self) -> Address:
        """Start the folder's own Neo4j and leave it running until `stop_server`."""
        return self._connection.server.start()

    def stop_server(self) -> bool:
        """Returns whether it was running."""
        self.close()
        with self._connection.despite_config():
            return self._connection.server.stop()

    def compact(self) -> int:
        """Rewrite the folder's own Neo4j so that no removed text stays in its files. Returns their size in bytes."""
        return compact(self._connection, self.folder)

    def dump(self, path: PathLike) -> int:
        """Write the graph, config, gazetteer and models to one file and return its size. Neo4j stops meanwhile."""
        return dump_and_load.dump(self._connection, self.folder, Path(path).expanduser().resolve())

    def load(self, path: PathLike, *, force: bool = False) -> None:
        """Restore what `dump` wrote. Only with `force` does it replace a graph, a config or models."""
        dump_and_load.load(self._connection, self.folder, Path(path).expanduser(), force)

    def browse(self) -> BrowserLink:
        """Where Neo4j Browser shows the best facts. The folder's own server is left running for it."""
        return browser_link(self._connection)

    def save_browser_files(self, folder: PathLike) -> list[Path]:
        """Write the favourite queries, the style sheet and the guide, which the folder's own server loads by itself."""
        return save_browser_files(Path(folder))


def _listed(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def _documents_in(
    paths: Paths, options: ReadOptions | None, on_refusal: Callable[[Refusal], None] | None
) -> Iterator[Document]:
    for item in read(_listed(paths), options or ReadOptions()):
        if isinstance(item, Refusal):
            (on_refusal or _raise)(item)
        elif isinstance(item, Document):
            yield item


def _raise(refusal: Refusal) -> None:
    raise InputError(str(refusal))
