"""The review queue in the explorer. There is one sitting, which a reload or a second tab goes on with."""

import threading
from collections.abc import Callable
from typing import Literal

from kbbuilder.outputs.report import views
from kbbuilder.records.display import chance
from kbbuilder.records.review import Choice, subject_of
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.usecases.review.session import Review, start_review
from kbbuilder.usecases.serving.follow_up import FollowUp


class Questions:
    def __init__(self, connection: Connection, models: Callable[[], Models], follow_up: FollowUp) -> None:
        self._connection, self._models, self._changing = connection, models, follow_up.changing
        self._lock = threading.Lock()
        self._review: Review | None = None
        self._begun_with: tuple[str | None, Models] | None = None
        self._steps = 0

    def review(
        self,
        about: str | None = None,
        question: str | None = None,
        choice: Choice | Literal["skip", "undo", "restart"] | None = None,
        relation: str | None = None,
        reverse: bool = False,
    ) -> views.View:
        """The next question on the relation `about`. An answer counts only if `question` is still the one asked."""
        with self._lock:
            models = self._models()
            if not self._review or choice == "restart" or self._begun_with != (about, models):
                self._review = start_review(self._connection, WorkerPool(models, 1), about, audit=False)
                self._begun_with, self._steps = (about, models), 0
            review = self._review
            if choice == "undo":
                with self._changing():
                    self._steps -= review.undo()
            elif choice and choice != "restart" and review.question and subject_of(review.question) == question:
                if choice == "skip":
                    review.skip()
                else:
                    with self._changing():
                        review.answer(choice, relation, reverse=reverse)
                self._steps += 1
            return {"question": _asked(review, models), "answered": review.answered, "canUndo": self._steps > 0}


def _asked(review: Review, models: Models) -> views.View | None:
    if not (asked := review.question):
        return None
    declared = models.config.relations[asked.relation]
    return views.question(asked) | {
        "key": subject_of(asked),
        "source": views.source(asked.document, None, None, None, None),
        "confidence": asked.confidence and chance(asked.confidence),
        "isReversible": not declared.symmetric and declared.accepts(asked.tail_type, asked.head_type),
        "alternatives": [{"relation": each.relation, "reverse": each.reverse} for each in review.alternatives()],
    }
