"""Made-up stories, whose facts are known because they are told from them. The starter has learnt from none.

They teach what real text has too little of: paths of the rarer relations, paths that lead nowhere, and contradictions.
"""

import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_TABLE = tomllib.loads(Path(__file__).with_name("stories.toml").read_text("utf-8"))
_SLOT = re.compile(r"\{(\w+)\}")

Fact = tuple[str, str, str]


class Story(NamedTuple):
    sentences: list[str]
    names: list[str]
    facts: set[Fact]
    """Those that it states, by the names of their entities."""
    mistakes: set[Fact]
    """Those that it states once, and contradicts more often."""


def stories(count: int, seed: int) -> Iterator[Story]:
    chance = random.Random(seed)
    return (_story(_TABLE["plots"][number % len(_TABLE["plots"])], chance) for number in range(count))


def _story(plot: dict[str, list[str]], chance: random.Random) -> Story:
    """A line of a plot is two entities and how they are joined. Each entity's name starts with what it is."""
    names: dict[str, str] = {}
    story = Story([], [], set(), set())
    lines = [(line, 1) for line in plot["lines"] if chance.random() < 0.8]
    lines += [(line, chance.randint(2, 4)) for line in plot.get("often", ())]
    lines += [(line, 1) for line in (*plot.get("once", ()), *plot.get("wrongly", ()))]
    for line, times in lines:
        head, wording, tail = line.split()
        for slot in (head, tail):
            while slot not in names:
                name = _name(slot.rstrip("0123456789"), chance)
                names |= {slot: name} if name not in names.values() else {}
        wordings = _TABLE["wordings"][wording]
        for each in chance.sample(wordings, min(times, len(wordings))):
            sentence = each.format(a=names[head], b=names[tail])
            story.sentences.append(sentence[0].upper() + sentence[1:])
        if not wording.startswith("no_"):
            fact = names[head], wording.partition("-")[0], names[tail]
            story.facts.add(fact)
            story.mistakes.update([fact] * (line in plot.get("wrongly", ())))
    if chance.random() < 0.5:
        chance.shuffle(story.sentences)
    story.names.extend(names.values())
    return story


def _name(sort: str, chance: random.Random) -> str:
    def filled(slot: re.Match[str]) -> str:
        if slot[1] == "word":
            return (chance.choice(_TABLE["starts"].split()) + chance.choice(_TABLE["endings"].split())).title()
        return str(chance.randint(1850, 1995)) if slot[1] == "year" else chance.choice(_TABLE[slot[1]].split())

    return _SLOT.sub(filled, chance.choice(_TABLE["names"][sort]))
