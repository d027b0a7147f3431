"""A subgraph as tensors. Nothing here names an entity, so the network works on entities that it has never seen."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any
from zlib import crc32

import numpy as np
import torch
from numpy.typing import NDArray
from torch_geometric.data import Data

from kbbuilder.extractors.gnn.subgraph import Subgraph, place_of
from kbbuilder.extractors.gnn.vectors import Reader
from kbbuilder.records import Link

TRAITS = 256
PAIR_TRAITS = 20
"""Rows in the tables of small facts about entities and pairs, such as a type or a count."""
_WORD = re.compile(r"\w+|[^\w\s]")
_STEM = re.compile(r"\b[^\Wa-z]\w{3}")
_NEAR = 6


class Inputs(Data):  # type: ignore[misc]
    """vectors (links, pools, width); cues, with cue_counts (links,); foreign (links,); traits (entities, 3);
    ends (pairs, 2); pair_traits (pairs, 3); pair_of_reading (2 links,); joined (pairs with a link,); paths (paths, 3).
    """

    def __inc__(self, key: str, *_: Any) -> int:
        """What an index is shifted by in a batch."""
        if key == "ends":
            return len(self.traits)
        return len(self.ends) if key in ("pair_of_reading", "joined", "paths") else 0


def inputs_of(graph: Subgraph, reader: Reader) -> Inputs:
    cues = [_hashed(_cues(link)) for link in graph.links]
    entity_traits, pair_traits = _traits(graph)
    return Inputs(
        num_nodes=len(graph.pairs),
        vectors=torch.from_numpy(reader.vectors(graph.links)),
        cues=torch.tensor([cue for own in cues for cue in own]),
        cue_counts=torch.tensor(list(map(len, cues))),
        foreign=(torch.arange(len(graph.links)) >= len(graph.arcs)).long(),
        traits=torch.tensor(entity_traits) % TRAITS,
        pair_traits=torch.from_numpy(pair_traits),
        ends=torch.tensor(graph.pairs),
        pair_of_reading=torch.tensor(graph.pair_of_reading),
        joined=torch.arange(graph.joined),
        paths=torch.from_numpy(np.array(graph.paths, np.int64).reshape(-1, 3)),
    )


def _cues(link: Link) -> Iterator[str]:
    """The dependency path, and the words beside the mentions."""
    start, end, second_start, second_end = link.places
    text = link.sentence.lower()
    before, between, after = (_WORD.findall(part) for part in (text[:start], text[end:second_start], text[second_end:]))
    steps = link.path.split()
    yield from (f"types {link.types}", f"gap {len(between).bit_length()}", f"steps {len(steps) // 2}")
    yield from (f"step {step}" for step in steps)
    yield from (f"steps {two}" for two in pairwise(["first", *steps, "second"]))
    yield from (f"before {before[-1:]}", f"next {between[:1]}", f"last {between[-1:]}", f"after {after[:1]}")
    yield from (f"last two {between[-2:]}", f"between {between if len(between) < 4 else ''}")
    yield from (f"near {word}" for word in between[-_NEAR:])


def _traits(graph: Subgraph) -> tuple[list[list[int]], NDArray[np.int64]]:
    """Of an entity: its type, how often the stretch names it, and how early.

    Of a pair: its number of links, how far apart the stretch first names the two, and what their names share.
    """
    sentences = {place: number for number, place in enumerate(dict.fromkeys(map(place_of, graph.arcs)))}
    numbers = {entity: number for number, entity in enumerate(graph.entities)}
    named = np.zeros((len(numbers), len(sentences)), np.bool_)
    for arc in graph.arcs:
        named[[numbers[entity] for entity in arc.pair], sentences[place_of(arc)]] = True
    counts, firsts = named.sum(axis=1), np.where(named.any(axis=1), named.argmax(axis=1), -1)
    entities = [
        _hashed([kind, f"named {min(count, 5)}", "first of all" if number == 0 else f"first {min(first, 4)}"])
        for number, (kind, count, first) in enumerate(zip(graph.types, counts.tolist(), firsts.tolist(), strict=True))
    ]
    stems: list[set[str]] = [set() for _ in numbers]
    for link in graph.links:
        for entity, start, end in ((link.head, *link.places[:2]), (link.tail, *link.places[2:])):
            stems[numbers[entity]].update(_STEM.findall(link.sentence[start:end]))
    heads, tails = np.array(graph.pairs).T
    links = np.minimum(np.bincount(graph.pair_of_reading, minlength=len(heads)), 4)
    apart = np.where((firsts[heads] < 0) | (firsts[tails] < 0), 9, np.clip(firsts[tails] - firsts[heads], -4, 4) + 4)
    shared = np.array([_likeness(stems[head], stems[tail]) for head, tail in graph.pairs])
    return entities, np.stack([apart, 10 + links, 15 + shared], axis=1)


def _likeness(head: set[str], tail: set[str]) -> int:
    """0 if the names share no stem. Otherwise it also tells which is part of the other."""
    return 0 if head.isdisjoint(tail) else 1 + (head <= tail) + 2 * (tail <= head)


def _hashed(features: Iterable[str]) -> list[int]:
    return [crc32(feature.encode(errors="replace")) for feature in features]
