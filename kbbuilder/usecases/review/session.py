"""A sitting of review. Each answer is committed, and the facts follow it, before the next question."""

import logging
from collections.abc import Iterator, Sequence
from typing import Protocol

from msgspec.structs import replace

from kbbuilder.errors import UsageError
from kbbuilder.graph import Database, verdicts
from kbbuilder.records.review import Answer, Choice, Question
from kbbuilder.records.stored import Verdict
from kbbuilder.usecases import jobs
from kbbuilder.usecases.crew import Crew
from kbbuilder.usecases.extract import Extraction
from kbbuilder.usecases.progress import plural
from kbbuilder.usecases.queries import count_pending, declared
from kbbuilder.usecases.review.answers import Receipt, alternatives, question_about, record, verdicts_of
from kbbuilder.usecases.review.audit import Audit, Draw
from kbbuilder.usecases.review.pool import Pool
from kbbuilder.usecases.review.queue import Queue
from kbbuilder.usecases.site import Site, claim_graph
from kbbuilder.usecases.toolkit import Toolkit

log = logging.getLogger(__name__)


class Order(Protocol):
    def peek(self) -> Question | None: ...

    def advance(self, verdicts: Sequence[Verdict] = ()) -> None: ...

    def back(self) -> None: ...


class Review:
    """Iterating gives one question after another. One that gets no `answer` before the next is skipped."""

    def __init__(self, database: Database, toolkit: Toolkit, order: Order) -> None:
        self._database, self._order = database, order
        self._crew, self._relations = Crew(toolkit, 1), toolkit.config.relations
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
        self._crew.refresh()
        Extraction(self._database, self._crew).relabel(documents)


class _Teaching:
    """The queue's candidates as questions."""

    def __init__(self, database: Database, toolkit: Toolkit, relations: Sequence[str]) -> None:
        pool = Pool(database, toolkit, relations)
        self._queue, self._documents = Queue(toolkit.config, pool.candidates()), pool.documents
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


def start_review(site: Site, crew: Crew, relation: str | None, audit: bool) -> Review:
    """An audit is of the facts that the models in use believe, so it first does whatever is pending."""
    database, toolkit = site.database(), crew.toolkit
    relations = chosen_relations(toolkit, relation)
    claim_graph(database, toolkit)
    waiting = count_pending(database, toolkit)
    if audit:
        if waiting:
            jobs.extract(site, crew, None)
        return Review(database, crew.toolkit, Draw(Audit(database, crew.toolkit, relations)))
    if waiting:
        message = "Pending: %s. Their votes are out of date, and answers may not reach their facts, until `%s`"
        log.warning(message, plural(waiting, "document"), "kbbuilder extract")
    return Review(database, toolkit, _Teaching(database, toolkit, relations))


def chosen_relations(toolkit: Toolkit, relation: str | None) -> list[str]:
    name = declared(toolkit.config, relation)
    return sorted(toolkit.config.relations) if name is None else [name]
