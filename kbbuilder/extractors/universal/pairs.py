"""A pair of entities as the weighted features that its vector is summed from. No pair has a vector of its own.

Known facts are never among them, so a relation's cell cannot be predicted from itself.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from kbbuilder.extractors.distant.instances import Instance
from kbbuilder.records import Neighbourhood, pair_of

Row = dict[str, float]

PATTERN = "pattern "
_WORDS = 2.0
_ENTITIES = 0.5
"""The length of each group of features, beside the patterns' 1."""


def pattern_of(instance: Instance) -> str:
    """As in "H nsubj< buy >dobj T". Empty if the path is too long to mean anything."""
    return _pattern(instance.arc.path, instance.inverse)


def patterns_of(instance: Instance, around: Neighbourhood) -> list[str]:
    """The pair's patterns, the arc's own among them."""
    return sorted({pattern for pattern, _ in _links(instance, around) if pattern})


def row_of(instance: Instance, around: Neighbourhood, hidden: str | None = None) -> Row:
    """With `hidden`, as if the pair had no sentence with that pattern: the input for predicting that pattern."""
    links = [(pattern, sentence) for pattern, sentence in _links(instance, around) if pattern != hidden]
    patterns = {pattern for pattern, _ in links if pattern}
    return {
        **bare_row(instance, around),
        **_group({PATTERN + pattern for pattern in patterns}, 1),
        **_group({f"path has {part}" for pattern in patterns for part in _parts(pattern)}, _WORDS),
        **_group({word for _, sentence in links for word in _words(sentence)}, _WORDS),
        **_group(instance.surroundings() if pattern_of(instance) != hidden else (), _WORDS),
    }


def bare_row(instance: Instance, around: Neighbourhood) -> Row:
    """What there is to go on without any sentence about the pair: what kind of things its entities are."""
    head, tail = instance.types
    row = dict.fromkeys([f"H is {head}", f"T is {tail}", f"types {head},{tail}"], 0.5)
    row |= dict.fromkeys(instance.classes(), 1.0)
    for slot, entity, other in zip("HT", instance.pair, instance.pair[::-1], strict=True):
        links = (link for link in around.incident.get(entity, ()) if link.path and other not in (link.head, link.tail))
        row |= _group({f"{slot} elsewhere {_pattern(link.path, link.head != entity)}" for link in links}, _ENTITIES)
    return row


def _links(instance: Instance, around: Neighbourhood) -> Iterator[tuple[str, str]]:
    """The pattern and the sentence of the arc and of those parallel to it."""
    yield pattern_of(instance), instance.arc.excerpt
    for link in around.parallel.get(pair_of(*instance.pair), ()):
        yield _pattern(link.path, link.head != instance.pair[0]), link.sentence


def _pattern(path: str, inverse: bool) -> str:
    return path and (f"T {path} H" if inverse else f"H {path} T")


def _parts(pattern: str) -> list[str]:
    """Its words, and the steps at both ends, which tell the direction."""
    steps = pattern.split()
    ends = [f"{steps[0]} {' '.join(steps[1:3])}", f"{steps[-1]} {' '.join(steps[-3:-1])}"]
    return [*steps[2:-1:2], *ends]


@lru_cache(maxsize=4096)
def _words(sentence: str) -> frozenset[str]:
    """Those in lower case, which leaves out names."""
    return frozenset(f"word {word}" for word in re.findall(r"[^\W\d_]{3,}", sentence) if word.islower())


def _group(features: Collection[str], length: float) -> Row:
    return dict.fromkeys(sorted(features), length / max(len(features), 1) ** 0.5)
