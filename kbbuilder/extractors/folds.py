"""Splits labelled examples so that no document and no pair of entities is on both sides.

Documents are dealt out by hash. Whatever shares a pair with a held-out example is then left out of the training side:
keeping all such documents together would chain most of a corpus into one group.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from kbbuilder.extractors.learning import Example
from kbbuilder.records import Arc, digest, pair_of


@dataclass(frozen=True)
class Fold:
    held_out: Sequence[Example]
    documents: frozenset[str]
    sentences: frozenset[str]
    pairs: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, held_out: Sequence[Example]) -> "Fold":
        arcs = distinct_arcs(held_out)
        pairs = frozenset(filter(None, map(_pair, arcs)))
        return cls(held_out, frozenset(a.document for a in arcs), frozenset(a.sentence.text for a in arcs), pairs)

    def allows(self, arc: Arc) -> bool:
        """Whether a model that is judged on this fold may learn from the arc."""
        return not (arc.document in self.documents or arc.sentence.text in self.sentences or _pair(arc) in self.pairs)


def folds(examples: Sequence[Example], count: int, enough: int, seed: int) -> Iterator[Fold]:
    """Up to `count` folds, with the positives spread evenly. Stops once `enough` positives have been held out."""
    positive = {example.arc.document for example in examples if example.holds}
    documents = sorted({each.arc.document for each in examples}, key=lambda id: (id not in positive, digest(seed, id)))
    places = {document: place % count for place, document in enumerate(documents)}
    for number in range(min(count, len(documents))):
        fold = Fold.of([example for example in examples if places[example.arc.document] == number])
        yield fold
        enough -= sum(example.holds for example in fold.held_out)
        if enough <= 0:
            return


def distinct_arcs(examples: Iterable[Example]) -> list[Arc]:
    return list({example.arc.kb_id: example.arc for example in examples}.values())


def _pair(arc: Arc) -> tuple[str, str] | None:
    """An unresolved pronoun could be anyone, so it is in no pair. Other unresolved mentions go by their words."""
    if any(mention.kind == "pronoun" and not mention.entity for mention in (arc.head, arc.tail)):
        return None
    return pair_of(arc.head.entity or arc.head.text.casefold(), arc.tail.entity or arc.tail.text.casefold())
