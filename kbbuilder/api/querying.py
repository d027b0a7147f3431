"""The methods that ask what the knowledge base holds."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from kbbuilder.api.folder import Folder, Paths, listed
from kbbuilder.graph.facts import Filter
from kbbuilder.records.answers import Answer
from kbbuilder.records.display import Table
from kbbuilder.records.results import (
    Explanation,
    Fact,
    Status,
)
from kbbuilder.records.runs import Run
from kbbuilder.records.search import SearchResult
from kbbuilder.runtime.run_log import last_runs
from kbbuilder.usecases.querying import fact_lookup
from kbbuilder.usecases.querying.asking import ask
from kbbuilder.usecases.querying.multigraph import Multigraph
from kbbuilder.usecases.querying.search import search_text
from kbbuilder.usecases.status import status


class Querying(Folder):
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
        day, statuses = fact_lookup.checked_date(as_of), fact_lookup.checked_statuses(listed(status))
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
        within = fact_lookup.documents_within(database, listed(document), where)
        return Table(fact_lookup.list_facts(database, wanted, limit, max_evidence, within))

    def timeline(self, entity: str, **filters: Any) -> Table[Fact]:
        """The facts about an entity in order of `date`, and then those without one. It takes the filters of `facts`."""
        return Table(fact_lookup.in_order_of_date(self.facts(entity=entity, **filters)))

    def explain(
        self, head: str, relation: str | None = None, tail: str | None = None, *, limit: int | None = None
    ) -> Table[Explanation]:
        """The sentences and votes behind a fact, given by its id or its parts, or behind all those about an entity."""
        return Table(fact_lookup.explain(self._connection.database(), self.config, head, relation, tail, limit))

    def ask(self, question: str, limit: int = 8) -> Answer:
        """The facts that answer a question in plain English, and up to `limit` passages that bear on it."""
        return ask(self._connection.database(), self.config, question, limit)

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
