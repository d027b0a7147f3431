"""Estimates each relation's precision from facts drawn at random.

The facts are those that are believed, that a sentence states, and that nobody has checked. They are drawn in the order
of their ids, which are hashes. The count is of the answers, not of the graph, so a rejected fact counts after it has
gone. Answers train the next models, so they count only for the models that believed the fact.
"""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from kbbuilder.graph import Database, documents, review, verdicts
from kbbuilder.records import digest
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.intervals import wilson
from kbbuilder.records.review import Precision, Question
from kbbuilder.records.stored import Verdict
from kbbuilder.records.wording import text_key
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.review.answers import question_about

MAX_DRAWN = 10_000
"""For each relation, in one sitting."""


class Audit:
    def __init__(self, database: Database, models: Models, relations: Collection[str]) -> None:
        self._database, self._relations = database, models.config.relations
        self._models = digest(models.stamp())
        answers = [each for each in database.read(verdicts.audited, self._models) if each.relation in relations]
        held = database.read(verdicts.held, [each.sentence for each in answers])
        self._answers = {
            name: [each for each in answers if each.relation == name and text_key(each.sentence) in held]
            for name in sorted(relations)
        }
        reach = {name: max(_facts(own), default="") for name, own in self._answers.items()}
        audited = [fact for own in self._answers.values() for fact in _facts(own)]
        self._unchecked = database.read(review.unchecked_facts, reach, audited, MAX_DRAWN)

    def precisions(self) -> list[Precision]:
        """Of the relations that have answers, or facts to draw."""
        found = []
        for name, own in self._answers.items():
            right, left = sum(each.holds for each in own), self._unchecked[name]
            if own or left.facts:
                share = round(right / len(own), 4) if own else None
                interval = wilson(right, len(own))
                found.append(Precision(name, share, *interval, right, len(own), left.passed_over, left.facts))
        return found

    def draw(self) -> list[tuple[str, str]]:
        """Relations and ids of facts. The next is always of the relation with the fewest answers."""
        turns = (
            (turn, name, fact)
            for name, own in self._answers.items()
            for turn, fact in enumerate(self._unchecked[name].first, len(own))
        )
        return [(name, fact) for _, name, fact in sorted(turns)]

    def question(self, relation: str, fact: str) -> Question | None:
        """About the sentence that the fact shows. None if the fact has gone since it was drawn."""
        if found := self._database.read(review.best_statement, fact):
            kb_id, inverse = found[0], found[1] and not self._relations[relation].symmetric
            for stored in self._database.read(documents.with_arcs, [kb_id[:ID_LENGTH]]):
                for arc in (arc for arc in stored.arcs if arc.kb_id == kb_id):
                    asked = self._database.read(question_about, arc, relation, inverse, stored.document.id)
                    return replace(asked, audited_fact=fact, audited_models=self._models)
        return None


def _facts(answers: Iterable[Verdict]) -> list[str]:
    return [each.audited_fact for each in answers if each.audited_fact]


class Draw:
    """An audit's questions in turn."""

    def __init__(self, audit: Audit) -> None:
        self._audit, self._left = audit, iter(audit.draw())
        self._questions: list[Question] = []
        self._place = 0

    def peek(self) -> Question | None:
        while self._place == len(self._questions):
            if not (drawn := next(self._left, None)):
                return None
            if question := self._audit.question(*drawn):
                self._questions.append(question)
        return self._questions[self._place]

    def advance(self, verdicts: Sequence[Verdict] = ()) -> None:
        self._place += 1

    def back(self) -> None:
        self._place -= 1
