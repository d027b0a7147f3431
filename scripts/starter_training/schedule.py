"""The order in which the examples are learnt, in steps of two even halves."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from kbbuilder.starter.inputs import grouped
from starter_training.examples import Example

HALF_STEP_PIECES = 400
PART_WORDS = 300
"""A longer passage is learnt in parts."""
PLAIN_SKIPPED = 0.6
"""How often a sentence is left out that has no fact and at most one labelled mention. It teaches little."""
PUBLIC_UNTIL = 0.92
"""The public sets stop after this share of the training, so that the project's own labels have the last word."""


def schedule(
    examples: Sequence[Example], size: Callable[[Example], int], passes: Mapping[str, float], seed: int
) -> list[list[Example]]:
    """Half steps. `passes` says how often each source is learnt, and `size` counts word pieces."""
    chance, timed = random.Random(seed), []
    for example in examples:
        count = passes[example.source]
        for when in ((turn + chance.random()) / count for turn in range(math.ceil(count))):
            if when < 1:
                until = 1.0 if example.has_every_mention else PUBLIC_UNTIL
                timed += [(when * until + 0.02 * chance.random(), part) for part in _parts(example, chance)]
    timed.sort(key=lambda each: each[0])
    halves: list[list[Example]] = []
    waiting: list[tuple[int, Example]] = []
    for _, example in timed:
        waiting.append((size(example), example))
        if len(waiting) > 1 and sum(own for own, _ in waiting) >= 1.8 * HALF_STEP_PIECES:
            halves += _halved(waiting)
            waiting = []
    return halves


def _parts(example: Example, chance: random.Random) -> Iterator[Example]:
    lines = example.lines
    if example.source == "passages":
        labelled = (sum(bool(gold.entities) for gold in line.mentions.values()) for line in lines)
        lines = [
            line for line, count in zip(lines, labelled, strict=True) if count > 1 or chance.random() > PLAIN_SKIPPED
        ]
    elif not example.has_every_mention:
        lines = [line for line in lines if line.pairs]
    return (replace(example, lines=part) for part in grouped(lines, lambda line: len(line.offsets), PART_WORDS))


def _halved(sized: list[tuple[int, Example]]) -> list[list[Example]]:
    halves: list[list[Example]] = [[], []]
    totals = [0, 0]
    for size, example in sorted(sized, key=lambda each: -each[0]):
        lighter = totals.index(min(totals))
        halves[lighter].append(example)
        totals[lighter] += size
    return halves
