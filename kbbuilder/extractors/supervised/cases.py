"""What each relation is learnt from: the labels, and pairs that nobody judged but that are most likely negative.

People mostly label sentences that state a relation, while most pairs in a corpus state none. A model that has never
seen an ordinary pair fires on all of them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from kbbuilder.config import Relation
from kbbuilder.extractors.features import normalised_path
from kbbuilder.extractors.learning import Example, Material
from kbbuilder.records import Arc, pair_of

BESIDE_WEIGHT = 0.5
MAX_BESIDE = 100_000
NEGATIVES_PER_POSITIVE = 4
"""The corpus tops up the negatives to this weight."""
MIN_BACKGROUND = 1000
MAX_BACKGROUND = 10_000


class Case(NamedTuple):
    example: Example
    weight: float = 1.0


def cases_by_relation(material: Material, relations: Mapping[str, Relation]) -> dict[str, list[Case]]:
    """Of the relations that some label speaks of."""
    judged: dict[str, dict[tuple[str, bool], Example]] = defaultdict(dict)
    for example in material.labelled:
        judged[example.relation][example.arc.kb_id, example.inverse] = example
    for example in (*material.struck, *material.examples):
        if example.relation in judged:
            judged[example.relation].setdefault((example.arc.kb_id, example.inverse), example)
    beside = sorted(material.beside, key=lambda arc: arc.rank)[:MAX_BESIDE]
    corpus = sorted(material.arcs, key=lambda arc: arc.rank)
    return {
        name: _cases(name, relations[name], list(judged[name].values()), beside, corpus)
        for name in sorted(judged.keys() & relations.keys())
    }


def _cases(
    name: str, relation: Relation, judged: Sequence[Example], beside: Sequence[Arc], corpus: Sequence[Arc]
) -> list[Case]:
    cases = [Case(example) for example in judged]
    if relation.symmetric:
        cases += [Case(Example(each.arc, name, not each.inverse, each.holds)) for each in judged]
    positives = [case.example for case in cases if case.example.holds]
    pairs = {pair_of(*each.arc.pair) for each in positives if all(each.arc.pair)}
    wordings = {wording for each in positives for wording in _wordings(each.arc, each.inverse)} - {""}
    sentences = {each.arc.sentence.text for each in judged}

    def negatives(arcs: Iterator[Arc]) -> Iterator[Example]:
        """Leaves out whatever has the entities or the wording of a positive."""
        for arc in arcs:
            for inverse in (False, True) if pair_of(*arc.pair) not in pairs else ():
                head, tail = arc.arguments(inverse)
                if relation.accepts(head.type, tail.type) and wordings.isdisjoint(_wordings(arc, inverse)):
                    yield Example(arc, name, inverse, holds=False)

    cases += [Case(each, BESIDE_WEIGHT) for each in negatives(a for a in beside if a.sentence.text in sentences)]
    wanted = NEGATIVES_PER_POSITIVE * len(positives) - sum(case.weight for case in ordinary_negatives(cases))
    if wanted > 0:
        elsewhere = negatives(arc for arc in corpus if arc.sentence.text not in sentences)
        background = list(islice(elsewhere, min(MAX_BACKGROUND, max(MIN_BACKGROUND, int(wanted)))))
        cases += [Case(example, min(1.0, wanted / len(background))) for example in background]
    return cases


def _wordings(arc: Arc, inverse: bool) -> tuple[str, str]:
    """The path and, for where the parser goes wrong, the words between."""
    between = " ".join(arc.sentence.lemmas[arc.head.stop : arc.tail.first])
    return normalised_path(arc, inverse), f"{inverse} {between}"


def ordinary_negatives(cases: Sequence[Case]) -> list[Case]:
    """The negatives that are not just a positive read backwards."""
    positive = {case.example.arc.kb_id for case in cases if case.example.holds}
    return [case for case in cases if case.example.arc.kb_id not in positive]
