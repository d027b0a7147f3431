"""A sitting of review. Each answer is committed, and the facts follow it, before the next question."""

import logging
from collections.abc import Iterator, Sequence
from typing import Protocol

from msgspec.structs import replace

from kbbuilder.errors import UsageError
from kbbuilder.graph import Database, verdicts
from kbbuilder.records.review import Answer, Choice, Question
from kbbuilder.records.stored import Verdict
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.runtime.progress import plural
from kbbuilder.usecases.building import jobs
from kbbuilder.usecases.building.extract import Extraction
from kbbuilder.usecases.querying.fact_lookup import declared
from kbbuilder.usecases.querying.pending import count_pending
from kbbuilder.usecases.review.answers import Receipt, alternatives, question_about, record, verdicts_of
from kbbuilder.usecases.review.audit import Audit, Draw
from kbbuilder.usecases.review.candidate_sample import CandidateSample
from kbbuilder.usecases.review.queue import Queue

log = logging.getLogger(__name__)


class Order(Protocol):
    def peek(self) -> Question | None: ...

    def advance(self, verdicts: Sequence[Verdict] = ()) -> None: ...

    def back(self) -> None: ...


class Review:
    """Iterating gives one question after another. One that gets no `answer` before the next is skipped."""

    def __init__(self, database: Database, models: Models, order: Order) -> None:
        self._database, self._order = database, order
        self._pool, self._relations = WorkerPool(models, 1), models.config.relations
        self._steps: list[Receipt | None] = []

    def __iter__(self) -> Iterator[Question]:
        while question := self.question:
            steps = len(self._steps)
            yield question
            if len(self._steps) == steps and self.question == question:
                self.skip()

    @property
    def question(self) -> Question | None:
        """What is asked now, or None when nothing is left."""
        return self._order.peek()

    @property
    def answered(self) -> int:
        return sum(step is not None for step in self._steps)

    def alternatives(self) -> list[Answer]:
        """What the question could be relabelled as."""
        return alternatives(self._asked(), self._relations)

    def answer(self, choice: Choice, relation: str | None = None, *, reverse: bool = False) -> None:
        """The choice "relabel" takes the right `relation`, and `reverse` if it reads from the tail to the head."""
        said = verdicts_of(self._asked(), Answer(choice, relation, reverse), self._relations)
        receipt = self._database.write(record, [said])
        self._steps.append(receipt)
        self._order.advance(said)
        self._relabel(receipt.documents)

    def skip(self) -> None:
        self._asked()
        self._steps.append(None)
        self._order.advance()

    def undo(self) -> bool:
        """Take back the last answer or skip, and ask that question again. Returns whether there was one."""
        if not self._steps:
            return False
        receipt = self._steps[-1]
        documents = self._database.write(verdicts.exchange, receipt.come, receipt.gone) if receipt else {}
        self._steps.pop()
        self._order.back()
        self._relabel(documents)
        return True

    def _asked(self) -> Question:
        if question := self.question:
            return question
        raise UsageError("there is no question left to answer")

    def _relabel(self, documents: dict[str, int]) -> None:
        self._pool.refresh()
        Extraction(self._database, self._pool).relabel(documents)


class _Teaching:
    """The queue's candidates as questions."""

    def __init__(self, database: Database, models: Models, relations: Sequence[str]) -> None:
        sample = CandidateSample(database, models, relations)
        self._queue, self._documents = Queue(models.config, sample.candidates()), sample.documents
        self._database = database
        self._question: Question | None = None

    def peek(self) -> Question | None:
        if self._question is None and (found := self._queue.peek()):
            document = self._documents[found.arc.document]
            question = self._database.read(question_about, found.arc, found.relation, found.inverse, document)
            self._question = replace(question, confidence=found.confidence and round(found.confidence, 4))
        return self._question

    def advance(self, verdicts: Sequence[Verdict] = ()) -> None:
        self._queue.advance(verdicts)
        self._question = None

    def back(self) -> None:
        self._queue.back()
        self._question = None


def start_review(connection: Connection, pool: WorkerPool, relation: str | None, audit: bool) -> Review:
    """An audit is of the facts that the models in use believe, so it first does whatever is pending."""
    database, models = connection.database(), pool.models
    relations = chosen_relations(models, relation)
    claim_graph(database, models)
    waiting = count_pending(database, models)
    if audit:
        if waiting:
            jobs.extract(connection, pool, None)
        return Review(database, pool.models, Draw(Audit(database, pool.models, relations)))
    if waiting:
        message = "Pending: %s. Their votes are out of date, and answers may not reach their facts, until `%s`"
        log.warning(message, plural(waiting, "document"), "kbbuilder extract")
    return Review(database, models, _Teaching(database, models, relations))


def chosen_relations(models: Models, relation: str | None) -> list[str]:
    name = declared(models.config, relation)
    return sorted(models.config.relations) if name is None else [name]
