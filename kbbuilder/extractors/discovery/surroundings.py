"""Which of the arcs at hand are each other's neighbours, by the graph's own capped samples."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kbbuilder.extractors.discovery.candidates import Candidate
from kbbuilder.records import Link, pair_of
from kbbuilder.records.arcs import neighbourhood_of


class Surroundings(NamedTuple):
    """The rows of one arc's neighbours. It is not among them."""

    same_head: list[int]
    same_tail: list[int]
    parallel: list[int]
    """Those with its head and its tail, in other sentences."""
    adjacent: list[int]
    """Those that share just one entity with it, or that join the same two the other way round."""


def surroundings_of(candidates: Sequence[Candidate]) -> list[Surroundings]:
    around = neighbourhood_of(each.arc for each in candidates)
    rows = {each.arc.kb_id: row for row, each in enumerate(candidates)}
    pairs = [each.pair for each in candidates]
    sentences = [each.arc.sentence.key for each in candidates]

    def others(row: int, links: Iterable[Link]) -> list[int]:
        return sorted({rows[link.kb_id] for link in links} - {row})

    found = []
    for row, (head, tail) in enumerate(pairs):
        at_head, at_tail = others(row, around.incident[head]), others(row, around.incident[tail])
        between = others(row, around.parallel[pair_of(head, tail)])
        found.append(
            Surroundings(
                same_head=[other for other in at_head if pairs[other][0] == head],
                same_tail=[other for other in at_tail if pairs[other][1] == tail],
                parallel=[
                    other for other in between if pairs[other] == pairs[row] and sentences[other] != sentences[row]
                ],
                adjacent=sorted({other for other in (*at_head, *at_tail, *between) if pairs[other] != pairs[row]}),
            )
        )
    return found
