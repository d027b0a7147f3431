"""Turns marked sentences into arcs, and verdicts into all that they say for and against.

A model meets the pipeline's own mentions when it votes, so it learns from those wherever they overlap the marked
spans. Only where they do not is the sentence parsed again with the spans given as tags.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from kbbuilder.config import Relation
from kbbuilder.extractors.learning import Example
from kbbuilder.records import Arc, Document, Mention, Parse, Sentence, Tag, arc_between, arcs_of, digest
from kbbuilder.records.stored import Parsed, Span, Verdict
from kbbuilder.runtime.pool.worker_pool import WorkerPool, batched
from kbbuilder.usecases.building.parsing import parse

MAX_BESIDE = 60
"""Unjudged arcs kept of one sentence."""
_MARK = re.compile(r"\{(head|tail):([^{}]*)\}")

Reading = tuple[Arc, bool]
"""An arc, and whether the relation's head is its second mention."""


@dataclass(frozen=True)
class Examples:
    judged: Sequence[Example] = ()
    beside: Sequence[Arc] = ()
    """The other arcs of the same sentences."""
    lost: Sequence[Verdict] = ()
    """Those whose two spans could not be made two mentions of one sentence."""


def verdict_of(example: str, relation: str) -> Verdict:
    """
    >>> verdict = verdict_of("{tail:Apple} buys from {head:Foxconn}.", "supplies")
    >>> verdict.sentence, verdict.head, verdict.tail
    ('Apple buys from Foxconn.', (16, 23), (0, 5))
    """
    spans = {"head": (0, 0), "tail": (0, 0)}
    removed = 0
    for mark in _MARK.finditer(example):
        spans[mark[1]] = (mark.start() - removed, mark.start() - removed + len(mark[2]))
        removed += len(mark[0]) - len(mark[2])
    return Verdict(_MARK.sub(r"\2", example), spans["head"], spans["tail"], relation)


def examples_from(pool: WorkerPool, verdicts: Iterable[Verdict]) -> Examples:
    """In an order that depends on the sentences alone. Verdicts on relations that are not declared are ignored."""
    relations = pool.models.config.relations
    usable = [each for each in verdicts if each.relation is None or each.relation in relations]
    return examples_of(usable, *_locate(pool, usable), relations)


def examples_of(
    verdicts: Sequence[Verdict],
    readings: Mapping[Verdict, Reading],
    others: Mapping[str, Arc],
    relations: Mapping[str, Relation],
) -> Examples:
    """From the arc of each verdict that has one, and all the arcs of those arcs' sentences by id."""
    one_by_one = {verdict.source for verdict in verdicts if verdict.relation and not verdict.holds}
    said: dict[tuple[str, str, bool], tuple[int, Example]] = {}
    for verdict, (arc, inverse) in readings.items():
        for rank, example in _implied(verdict, arc, inverse, relations, verdict.source not in one_by_one):
            key = (arc.kb_id, example.relation, example.inverse)
            if key not in said or rank > said[key][0]:
                said[key] = rank, example
    judged = [said[key][1] for key in sorted(said)]
    taken = {example.arc.kb_id for example in judged}
    beside = [others[kb_id] for kb_id in sorted(others) if kb_id not in taken]
    return Examples(judged, beside, [verdict for verdict in verdicts if verdict not in readings])


def _implied(
    verdict: Verdict, arc: Arc, inverse: bool, relations: Mapping[str, Relation], exclusive: bool
) -> Iterator[tuple[int, Example]]:
    """Each with its rank: a rejection outranks an acceptance, and that outranks what another verdict only implies.

    Choosing one relation denies the others only if `exclusive`. A source that also rejects single relations was
    checked one relation at a time, and a founder may well be the chief executive too.
    """

    def examples(name: str, directions: Iterable[bool], holds: bool) -> Iterator[Example]:
        for direction in directions:
            head, tail = arc.arguments(direction)
            if holds or relations[name].accepts(head.type, tail.type):
                yield Example(arc, name, direction and not relations[name].symmetric, holds)

    among = [name for name in verdict.among if name in relations and name != verdict.relation]
    if verdict.relation is None:
        yield from ((2, each) for name in among for each in examples(name, (False, True), False))
    elif not verdict.holds:
        yield from ((2, each) for each in examples(verdict.relation, [inverse], False))
    else:
        yield from ((1, each) for each in examples(verdict.relation, [inverse], True))
        for name in [verdict.relation, *among] if exclusive else [verdict.relation]:
            yield from ((0, each) for each in examples(name, (False, True), False))


def _locate(pool: WorkerPool, verdicts: Sequence[Verdict]) -> tuple[dict[Verdict, Reading], dict[str, Arc]]:
    """Each verdict's arc, and all the arcs of those arcs' sentences."""
    relations = pool.models.config.relations
    readings: dict[Verdict, Reading] = {}
    others: dict[str, Arc] = {}
    groups: dict[str, str] = {}
    for verdict in sorted(verdicts, key=lambda each: each.document or "", reverse=True):
        groups.setdefault(verdict.sentence, digest("labelled", verdict.document or verdict.sentence))
    for tagging in (_untagged, _as_marked, _as_declared):
        waiting: dict[Document, list[Verdict]] = defaultdict(list)
        for verdict in verdicts:
            if verdict not in readings:
                tags = tagging(verdict, relations.get(verdict.relation or ""))
                waiting[Document.of_text(verdict.sentence, tags)].append(verdict)
        for parsed in _parses(pool, list(waiting)):
            group = groups[parsed.document.text]
            sentences = set()
            for verdict in waiting[parsed.document]:
                reading = _reading(verdict, parsed, group)
                if reading and (tagging is _as_declared or _fits(verdict, reading, relations)):
                    readings[verdict] = reading
                    sentences.add(reading[0].sentence)
            for sentence in sentences if tagging is _untagged else ():
                arcs = arcs_of(group + parsed.document.kb_id, Parse((sentence,), ()), unresolved=True)
                for arc in sorted(arcs, key=lambda arc: arc.rank)[:MAX_BESIDE]:
                    others[arc.kb_id] = replace(arc, document=group)
    return readings, others


def _untagged(verdict: Verdict, relation: Relation | None) -> tuple[Tag, ...]:
    return ()


def _as_marked(verdict: Verdict, relation: Relation | None) -> tuple[Tag, ...]:
    return _tags(verdict, verdict.head_type, verdict.tail_type)


def _as_declared(verdict: Verdict, relation: Relation | None) -> tuple[Tag, ...]:
    head, tail = (next(iter(types), None) for types in ((relation.head, relation.tail) if relation else ((), ())))
    return _tags(verdict, verdict.head_type or head, verdict.tail_type or tail)


def _tags(verdict: Verdict, head_type: str | None, tail_type: str | None) -> tuple[Tag, ...]:
    tags = Tag(*verdict.head, f"U-{head_type or ''}"), Tag(*verdict.tail, f"U-{tail_type or ''}")
    return tags if verdict.head <= verdict.tail else tags[::-1]


def _parses(pool: WorkerPool, documents: Sequence[Document]) -> Iterator[Parsed]:
    chars = sum(len(document.text) for document in documents)
    for _, results in pool.map(parse, batched(documents, lambda document: len(document.text)), chars):
        yield from (result for result in results if isinstance(result, Parsed))


def _reading(verdict: Verdict, parsed: Parsed, group: str) -> Reading | None:
    for sentence in parsed.parse.sentences:
        head, tail = _mention_at(verdict.head, sentence), _mention_at(verdict.tail, sentence)
        if head and tail and (head.end <= tail.start or tail.end <= head.start):
            inverse = tail.start < head.start
            first, second = (tail, head) if inverse else (head, tail)
            return replace(arc_between(group + parsed.document.kb_id, sentence, first, second), document=group), inverse
    return None


def _mention_at(span: Span, sentence: Sentence) -> Mention | None:
    """Of the mentions whose main word is in the span, the one that overlaps it most."""
    start, end = span

    def overlap(mention: Mention) -> float:
        return (min(end, mention.end) - max(start, mention.start)) / (max(end, mention.end) - min(start, mention.start))

    inside = (each for each in sentence.mentions if start <= sentence.starts[each.root] < end or overlap(each) >= 0.5)
    return max(inside, key=overlap, default=None)


def _fits(verdict: Verdict, reading: Reading, relations: Mapping[str, Relation]) -> bool:
    head, tail = reading[0].arguments(reading[1])
    if verdict.head_type not in (None, head.type) or verdict.tail_type not in (None, tail.type):
        return False
    return not (verdict.relation and verdict.holds) or relations[verdict.relation or ""].accepts(head.type, tail.type)
