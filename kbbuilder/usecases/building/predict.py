"""What the extractors find in some documents, with no database. A document is its own whole neighbourhood."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TypeVar

from kbbuilder.english.steps import steps_among
from kbbuilder.records import Arc, Document, Entity, Label, Mention, Neighbourhood, Refusal, arcs_of
from kbbuilder.records.pruning import stored_neighbourhood
from kbbuilder.records.results import Argument, FoundMention, Prediction
from kbbuilder.records.stored import Ballot, Parsed
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool.worker_pool import WORTH_PROCESSES, WorkerPool, batched, one_by_one
from kbbuilder.usecases.building.labelling import conclude
from kbbuilder.usecases.building.parsing import parse_new, unchecked_facts

T = TypeVar("T")


def predict(
    pool: WorkerPool, documents: Iterable[Document], min_confidence: float | None
) -> Iterator[Prediction | Refusal]:
    threshold = pool.models.config.min_confidence if min_confidence is None else min_confidence
    yield from unchecked_facts(pool.models)
    results = _mapped(pool, _predict, documents)
    yield from (result for result in results if isinstance(result, Refusal) or result.confidence >= threshold)


def predict_mentions(pool: WorkerPool, documents: Iterable[Document]) -> Iterator[FoundMention | Refusal]:
    return _mapped(pool, _mentions, documents)


def _mapped(
    pool: WorkerPool, work: Callable[[Models, Sequence[Document]], list[T | Refusal]], documents: Iterable[Document]
) -> Iterator[T | Refusal]:
    batches = batched(documents, lambda document: len(document.text))
    ahead: list[list[Document]] = []
    chars = 0
    while chars < WORTH_PROCESSES and (batch := next(batches, None)):
        ahead.append(batch)
        chars += sum(len(document.text) for document in batch)
    for _, results in pool.map(work, chain(ahead, batches), chars, one_by_one):
        yield from results


def _mentions(models: Models, documents: Sequence[Document]) -> list[FoundMention | Refusal]:
    found: list[FoundMention | Refusal] = []
    for each in parse_new(models, documents):
        if isinstance(each, Refusal):
            found.append(each)
            continue
        document, names = each.document, {entity.kb_id: entity.name for entity in each.parse.entities}
        for mention in each.parse.mentions:
            start, end, name = mention.start, mention.end, names.get(mention.entity or "")
            found.append(
                FoundMention(document.id, document.text[start:end], start, end, mention.type, name, mention.entity)
            )
    return found


def _predict(models: Models, documents: Sequence[Document]) -> list[Prediction | Refusal]:
    results = parse_new(models, documents)
    # The inputs can hold two versions of one document, and their arcs must not share ids.
    parsed = {each.document.kb_id + each.document.version: each for each in results if isinstance(each, Parsed)}
    arcs = [list(arcs_of(key, each.parse, unresolved=True)) for key, each in parsed.items()]
    ballots: dict[str, list[Ballot]] = defaultdict(list)
    for name, extractor in models.extractors.items():
        for group in arcs if extractor.reads_neighbours else [list(chain(*arcs))]:
            around = stored_neighbourhood(group) if extractor.reads_neighbours else Neighbourhood()
            for ballot in models.vote(name, group, around) if group else ():
                ballots[ballot.vote.arc].append(ballot)
    found: list[Prediction | Refusal] = [result for result in results if isinstance(result, Refusal)]
    for each, own in zip(parsed.values(), arcs, strict=True):
        entities = {entity.kb_id: entity for entity in each.parse.entities}
        dates = each.parse.dates()
        by_id = {arc.kb_id: arc for arc in own}
        cast = {arc: ballots[arc] for arc in by_id if arc in ballots}
        labels = conclude(models, own, cast, dates, steps_among(own, dates), {}).labels
        found += [_prediction(each.document, by_id, label, entities) for label in labels]
    return found


def _prediction(
    document: Document, arcs: Mapping[str, Arc], label: Label, entities: Mapping[str, Entity]
) -> Prediction:
    def argument(mention: Mention) -> Argument:
        name = entities[mention.entity].name if mention.entity else None
        text = document.text[mention.start : mention.end]
        return Argument(text, mention.start, mention.end, name, mention.entity, mention.type)

    arc = arcs[label.arc]
    mentions, sentence = arc.arguments(label.inverse), arc.excerpt
    if label.via:
        path = sorted((arcs[each] for each in (label.arc, label.via.arc) if each), key=lambda step: step.head.start)
        named = {mention.entity: mention for step in path for mention in (step.head, step.tail)}
        mentions = named[label.via.head], named[label.via.tail]
        sentence = " … ".join(dict.fromkeys(step.excerpt for step in path))
    head, tail = map(argument, mentions)
    confidence, said = round(label.confidence, 4), label.qualifiers
    return Prediction(
        document.id,
        label.relation,
        confidence,
        head,
        tail,
        sentence,
        label.former,
        label.title,
        label.inferred,
        said.valid_from,
        said.valid_to,
        said.amount,
        said.share,
    )
