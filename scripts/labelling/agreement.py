"""How far two labellings of the same passages agree, as F1 of one against the other."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bench.datasets.implications import SYMMETRIC
from bench.datasets.model_labelled import STATED, Entity, Passage

from labelling.schema import QUOTED


def _first(entity: Entity, other: Passage) -> int:
    """Where an entity is first named, by the earlier of two labellings' offsets where their mentions overlap."""
    spans = [*entity.names, *entity.adjectives]
    for twin in other.entities:
        theirs = [*twin.names, *twin.adjectives]
        if any(start < b and a < end for start, end in spans for a, b in theirs):
            return min([*spans, *theirs])[0]
    return min(spans)[0]


def _claims(passage: Passage, other: Passage) -> dict[str, set[tuple[object, ...]]]:
    first = [_first(entity, other) for entity in passage.entities]
    named = [(at, entity) for at, entity in zip(first, passage.entities, strict=True) if entity.type not in QUOTED]

    def facts(*statuses: str) -> set[tuple[object, ...]]:
        return {
            (fact.relation, *(sorted if fact.relation in SYMMETRIC else list)((first[fact.head], first[fact.tail])))
            for fact in passage.facts
            if fact.status in statuses
        }

    return {
        "names": {(span, entity.type) for _, entity in named for span in (*entity.names, *entity.adjectives)},
        "references": {(span[1], at) for at, entity in named for span in entity.references},
        "facts": facts(*STATED),
        "maybe": facts("maybe"),
    }


def agreement(ones: Sequence[Passage], others: Sequence[Passage]) -> dict[str, float]:
    """Over exact names with their types, references, and stated facts that neither marks as `maybe`."""
    both, total = Counter[str](), Counter[str]()
    for one, other in _twins(ones, others):
        mine, theirs = _claims(one, other), _claims(other, one)
        doubtful = mine.pop("maybe") | theirs.pop("maybe")
        for kind in mine:
            both[kind] += len(mine[kind] & theirs[kind] - doubtful)
            total[kind] += len(mine[kind] - doubtful) + len(theirs[kind] - doubtful)
    return {kind: round(2 * both[kind] / total[kind], 3) for kind in total if total[kind]}


def _twins(ones: Sequence[Passage], others: Sequence[Passage]) -> Iterator[tuple[Passage, Passage]]:
    by_key = {passage.key: passage for passage in others}
    return ((one, by_key[one.key]) for one in ones if one.key in by_key)
