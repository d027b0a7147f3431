"""How well the three modelling assumptions hold for each relation, judged by the labels that the graph believes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean

from kbbuilder.config import Config
from kbbuilder.graph import Database, multigraph
from kbbuilder.graph.neighbours import Pair
from kbbuilder.records import digest
from kbbuilder.records.teaching import Assumptions

MAX_FACTS = 10_000
SAMPLED_FACTS = 500
SAMPLED_ARCS = 32


def measure_assumptions(database: Database, config: Config) -> tuple[Assumptions, ...]:
    """One for each relation that labels an arc."""
    found = []
    for name, relation in sorted(config.relations.items()):
        if pairs := database.read(multigraph.labelled_pairs, name, MAX_FACTS):
            some = sorted(pairs, key=digest)[:SAMPLED_FACTS]
            parallel = database.read(multigraph.parallel_labels, name, relation.symmetric, some, SAMPLED_ARCS + 1)
            agreements = [share for share in map(agreement, parallel) if share is not None]
            adjacency = round(fmean(agreements), 4) if agreements else None
            links = pairs + [(tail, head) for head, tail in pairs if relation.symmetric]
            shares = round(one_to_one(links), 4), round(biclique(links), 4)
            found.append(Assumptions(name, len(pairs), adjacency, len(agreements), *shares))
    return tuple(found)


def agreement(states: Sequence[bool]) -> float | None:
    """Given one arc that states a fact, the share of the arcs parallel to it that do. None if there is no such pair.

    More than `SAMPLED_ARCS` are a sample, in which that one arc need not be.

    >>> agreement([True, True, False]), agreement([True]), agreement([False, False]), agreement([False] * 33)
    (0.5, None, None, 0.0)
    """
    if len(states) > SAMPLED_ARCS:
        return fmean(states)
    return (sum(states) - 1) / (len(states) - 1) if any(states) and len(states) > 1 else None


def one_to_one(links: Sequence[Pair]) -> float:
    """The share of links whose head has no other tail, and whose tail no other head.

    >>> one_to_one([("a", "x"), ("b", "x"), ("c", "y"), ("y", "z")])
    0.5
    """
    heads, tails = _uses(links)
    return fmean(heads[head] == tails[tail] == 1 for head, tail in links)


def biclique(links: Sequence[Pair]) -> float:
    """The share of the pairs of a head and a different tail that are linked.

    >>> biclique([("a", "x"), ("b", "x"), ("b", "y")]), biclique([("a", "b"), ("b", "a")])
    (0.75, 1.0)
    """
    heads, tails = _uses(links)
    return len(links) / (len(heads) * len(tails) - len(heads.keys() & tails.keys()))


def _uses(links: Sequence[Pair]) -> Iterable[Counter[str]]:
    return map(Counter, zip(*links, strict=True))
