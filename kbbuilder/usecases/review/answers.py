"""Turns an answer into verdicts, and stores them in place of the earlier answer to the same question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kbbuilder.config import Relation
from kbbuilder.errors import InputError
from kbbuilder.graph import Transaction, entities, verdicts
from kbbuilder.records import Arc
from kbbuilder.records.review import REVIEW, Answer, Question, subject_of
from kbbuilder.records.stored import Verdict
from kbbuilder.records.wording import text_key


class Receipt(NamedTuple):
    gone: list[Verdict]
    come: list[Verdict]
    documents: dict[str, int]
    """Those whose labels are now pending, with their lengths."""


def question_about(tx: Transaction, arc: Arc, relation: str, inverse: bool, document: str) -> Question:
    names = {each.kb_id: each.name for own in entities.with_prefixes(tx, arc.pair).values() for each in own}
    head, tail = (names.get(mention.entity or "") for mention in arc.arguments(inverse))
    return replace(Question.about(arc, relation, inverse, document), head_entity=head, tail_entity=tail)


def alternatives(question: Question, relations: Mapping[str, Relation]) -> list[Answer]:
    """Each other relation, in each direction, that the two mentions' types allow."""
    return [
        Answer("relabel", name, reverse)
        for name, relation in sorted(relations.items())
        for reverse in _directions(question, relation)
        if name != question.relation
    ]


def _directions(question: Question, relation: Relation) -> list[bool]:
    """Whether each goes against the question's. A symmetric relation is always given in reading order."""
    types = question.head_type, question.tail_type
    ways = [question.head > question.tail] if relation.symmetric else [False, True]
    return [reverse for reverse in ways if relation.accepts(*(types[::-1] if reverse else types))]


def verdicts_of(question: Question, answer: Answer, relations: Mapping[str, Relation]) -> list[Verdict]:
    """The first is on what was asked. Raises `InputError` for an answer that the relations' declarations rule out."""
    if unknown := [name for name in (question.relation, answer.relation) if name and name not in relations]:
        raise InputError(f"there is no relation {unknown[0]!r}; the relations are {', '.join(sorted(relations))}")
    asked = subject_of(question)

    def verdict(name: str, reverse: bool, holds: bool) -> Verdict:
        ends = [(question.head, question.head_type), (question.tail, question.tail_type)]
        (head, head_type), (tail, tail_type) = ends[::-1] if reverse else ends
        said = Verdict(question.sentence, head, tail, name, holds, (), head_type, tail_type, question.document)
        return replace(said, source=REVIEW, question=asked)

    def chosen(name: str, reverse: bool) -> Verdict:
        ways = _directions(question, relations[name])
        if not ways or (reverse not in ways and not relations[name].symmetric):
            head, tail = (question.head_type, question.tail_type)[:: -1 if reverse else 1]
            raise InputError(f"{name} is not declared for a head of type {head} and a tail of type {tail}")
        return verdict(name, reverse if reverse in ways else ways[0], True)

    others: list[Verdict] = []
    if answer.choice == "reverse":
        others = [chosen(question.relation, True)]
    elif answer.choice == "relabel":
        if answer.relation is None:
            raise InputError("to relabel, name a relation")
        others = [chosen(answer.relation, answer.reverse)]
    elif answer.choice == "none":
        others = [verdict(name, way, False) for name in relations for way in _directions(question, relations[name])]
    elif answer.choice not in ("accept", "reject"):
        raise InputError(f"there is no answer {answer.choice!r}; choose accept, reject, reverse, relabel or none")
    holds = answer.choice == "accept" or any(each.holds and subject_of(each) == asked for each in others)
    own = verdict(question.relation, False, holds)
    own = replace(own, audited_fact=question.audited_fact, audited_models=question.audited_models)
    return [own, *(each for each in others if subject_of(each) != asked)]


def record(tx: Transaction, answers: Iterable[Sequence[Verdict]]) -> Receipt:
    """Store these answers, each given as its verdicts."""
    gone, come = changes(tx, list(answers))
    return Receipt(gone, come, verdicts.exchange(tx, gone, come))


def changes(tx: Transaction, answers: Sequence[Sequence[Verdict]]) -> tuple[list[Verdict], list[Verdict]]:
    """The verdicts that go and that come. An answer displaces what was said to its question, or on its subjects.

    What was once drawn at random stays in its audit, whichever way it is answered again.
    """
    stored = [each for each in verdicts.on_sentences(tx, (own[0].sentence for own in answers)) if each.source == REVIEW]
    standing: dict[str, dict[str, Verdict]] = defaultdict(dict)
    for each in stored:
        standing[text_key(each.sentence)][subject_of(each)] = each
    for own in answers:
        key = text_key(own[0].sentence)
        before = standing[key]
        standing[key] = {subject: each for subject, each in before.items() if each.question != own[0].question}
        for each in own:
            if (old := before.get(subject_of(each))) and old.audited_fact and not each.audited_fact:
                each = replace(each, audited_fact=old.audited_fact, audited_models=old.audited_models)
                each = replace(each, question=old.question)
            standing[key][subject_of(each)] = each
    now = {each for own in standing.values() for each in own.values()}
    return list({*stored} - now), list(now - {*stored})
