"""The changes that the explorer makes. Each is the decision of a command, and comes with the step that reverses it."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from kbbuilder.errors import InputError
from kbbuilder.graph import Transaction, decisions, entities, explorer, facts, pending, verdicts
from kbbuilder.graph.transaction import NO_LIMIT
from kbbuilder.outputs.report.views import in_words
from kbbuilder.records.review import Answer
from kbbuilder.records.stamps import ARCS, LABELS, Stamp, extractors_in
from kbbuilder.records.stored import Decision, Verdict
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.review import answers, entity_decisions, fact_verdicts
from kbbuilder.usecases.serving.follow_up import FollowUp, Sizes
from kbbuilder.usecases.serving.reader import Place, Reader


class Done(NamedTuple):
    summary: str
    reverse: Callable[[], "Done"]
    entity: str | None = None
    """The entity to show next."""


class Corrections:
    def __init__(self, models: Callable[[], Models], reader: Reader, follow_up: FollowUp) -> None:
        self._models, self._reader, self._write = models, reader, follow_up.write

    def judge(self, fact: str, holds: bool | None) -> Done:
        """None takes the verdict back."""
        verb = "Took back the verdict" if holds is None else "Confirmed" if holds else "Rejected"

        def change(tx: Transaction) -> tuple[Done, Sizes]:
            before, found = fact_verdicts.verdicts_on(tx, [fact]).get(fact), facts.read(tx, [fact], 0)
            claim = "".join(f": {each.head} {in_words(each.relation)} {each.tail}" for each in found)
            return Done(verb + claim, partial(self.judge, fact, before)), fact_verdicts.record(tx, fact, holds)[1]

        return self._write(change)

    def label(self, document: str, head: Place, tail: Place, relation: str, holds: bool) -> Done:
        """Answer, as in a review, whether the sentence with these two mentions states the relation."""
        relations, asked = self._models().config.relations, self._reader.question(document, head, tail, relation)
        said = answers.verdicts_of(asked, Answer("accept" if holds else "reject"), relations)
        if holds and not relations[relation].accepts(asked.head_type, asked.tail_type):
            types = f"a head of type {asked.head_type} and a tail of type {asked.tail_type}"
            raise InputError(f"the relation {relation} is not declared for {types}")
        claim = f"{asked.head_entity or asked.head_text} {in_words(relation)} {asked.tail_entity or asked.tail_text}"
        summary = f"Added: {claim}" if holds else f"Rejected one sentence of: {claim}"
        return self._exchange(summary, lambda tx: answers.changes(tx, [said]), [document])

    def withdraw(self, answer: str) -> Done:
        """Take back the whole answer that the verdict with this id is part of."""

        def changes(tx: Transaction) -> tuple[list[Verdict], list[Verdict]]:
            for own in explorer.answers(tx, answer, 1):
                if own.kb_id == answer:
                    near = verdicts.on_sentences(tx, [own.sentence])
                    return [own, *(each for each in near if own.question and each.question == own.question)], []
            raise InputError("that answer was taken back already")

        return self._exchange("Took back the answer", changes, ())

    def _exchange(
        self,
        summary: str,
        changes: Callable[[Transaction], tuple[list[Verdict], list[Verdict]]],
        documents: Collection[str],
    ) -> Done:
        """`documents` are labelled too, in case no run has yet indexed their sentences."""

        def exchange(tx: Transaction) -> tuple[Done, Sizes]:
            gone, come = changes(tx)
            named = {each.kb_id: each.chars for each in explorer.headings(tx, documents)}
            done = Done(summary, partial(self._exchange, summary, lambda _: (come, gone), documents))
            return done, verdicts.exchange(tx, gone, come) | named

        return self._write(exchange)

    def merge(self, entity: str, into: str) -> Done:
        return self._decide(lambda tx: entity_decisions.merge(tx, entity, into))

    def split(self, entity: str, documents: list[str], name: str | None = None) -> Done:
        return self._decide(lambda tx: entity_decisions.split(tx, entity, documents, name))

    def rename(self, entity: str, name: str) -> Done:
        return self._decide(lambda tx: entity_decisions.rename(tx, entity, name))

    def retype(self, entity: str, type: str) -> Done:
        return self._decide(lambda tx: entity_decisions.retype(tx, self._models().config, entity, type))

    def revoke(self, decision: str) -> Done:
        done = self._decide(lambda tx: entity_decisions.undo(tx, decision))
        return done._replace(summary=f"Undone: {done.summary}")

    def _decide(self, decide: Callable[[Transaction], Decision]) -> Done:
        """One step may make several decisions or replace one, as a second rename does, so all are compared."""

        def change(tx: Transaction) -> tuple[Done, Sizes]:
            before = {*decisions.every(tx)}
            made = decide(tx)
            after = {*decisions.every(tx)}
            reverse = partial(self._decide, partial(_restore, gone=before - after, come=after - before, main=made))
            shown = made.into if made.into and made in after else made.entity
            done = Done(made.summary[0].upper() + made.summary[1:], reverse, shown)
            return done, pending.find(tx, _is_touched, NO_LIMIT)

        return self._write(change)


def _is_touched(stamp: Stamp) -> bool:
    """A decision takes away a document's arcs, or its labels but not its votes. A build leaves neither state."""
    return ARCS not in stamp or (LABELS not in stamp and bool(extractors_in(stamp)))


def _restore(tx: Transaction, gone: Collection[Decision], come: Collection[Decision], main: Decision) -> Decision:
    if not {*come} <= {*decisions.every(tx)}:
        raise InputError("that decision has been changed since; look under Changes")
    for each in come:
        entity_decisions.undo(tx, each.kb_id)
    for each in gone:
        if decisions.is_circular(tx, each):
            raise InputError(f"the entities have since been merged the other way, so kbbuilder cannot {each.summary}")
        decisions.record(tx, each)
        entities.rename(tx, each.entity)
    return main
