"""The methods that correct entities and review facts. One that changes an entity refuses an ambiguous name."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from kbbuilder.api.building import Building
from kbbuilder.api.folder import PathLike, listed
from kbbuilder.graph import decisions
from kbbuilder.records.display import Table
from kbbuilder.records.exported_lines import Written
from kbbuilder.records.results import (
    EntitySummary,
    Suggestion,
)
from kbbuilder.records.review import SHEET_ROWS, Precision
from kbbuilder.records.stored import Decision
from kbbuilder.sources import read_merges
from kbbuilder.usecases.querying.entity_lookup import best_known
from kbbuilder.usecases.querying.pending import count_pending
from kbbuilder.usecases.review import entity_decisions
from kbbuilder.usecases.review.audit import Audit
from kbbuilder.usecases.review.fact_names import fact_id
from kbbuilder.usecases.review.fact_verdicts import judge
from kbbuilder.usecases.review.session import Review, chosen_relations, start_review
from kbbuilder.usecases.review.suggestions import acceptable, suggest
from kbbuilder.usecases.transfer.labels_and_decisions import export_work
from kbbuilder.usecases.transfer.review_sheets import export_questions

T = TypeVar("T")


class Correcting(Building):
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
        return self._decide(self._claimed().write(entity_decisions.split, entity, listed(documents), name))

    def rename_entity(self, entity: str, name: str) -> Decision:
        return self._decide(self._claimed().write(entity_decisions.rename, entity, name))

    def retype_entity(self, entity: str, type: str) -> Decision:
        """Read the entity's mentions as this type. It loses and gains the facts that depend on its type."""
        return self._decide(self._claimed().write(entity_decisions.retype, self.config, entity, type))

    def confirm(
        self, head: str, relation: str | None = None, tail: str | None = None, *, undo: bool = False
    ) -> Decision:
        """Vouch for a fact, believed or doubtful, given by its id or its parts. `undo` takes a verdict on it back."""
        return self._judge(head, relation, tail, None if undo else True)

    def reject(
        self, head: str, relation: str | None = None, tail: str | None = None, *, undo: bool = False
    ) -> Decision:
        """Remove a fact, whichever sentences state it or lead to it, now or later. It is given as to `confirm`."""
        return self._judge(head, relation, tail, None if undo else False)

    def _judge(self, head: str, relation: str | None, tail: str | None, holds: bool | None) -> Decision:
        """What other documents inferred from it follows too or, if work was pending already, along with that."""
        database = self._connection.database()
        fact, was_pending = (
            database.read(fact_id, self.config, head, relation, tail),
            count_pending(database, self._models),
        )
        with self._pool() as pool:
            decision = judge(self._connection, pool, fact, holds)
        return self._decide(decision) if not was_pending and count_pending(database, self._models) else decision

    def decisions(self) -> Table[Decision]:
        return Table(self._connection.database().read(decisions.every))

    def undo(self, decision: str) -> Decision:
        """Take back the decision with this `kb_id`."""
        return self._decide(self._claimed().write(entity_decisions.undo, decision))

    def _decide(self, decided: T) -> T:
        self.extract()
        return decided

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
