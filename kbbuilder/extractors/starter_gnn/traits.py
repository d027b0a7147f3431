"""Small facts about steps, entities and pairs, as rows of the network's table. No name is among them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from kbbuilder.english.well_known import rank_of
from kbbuilder.records import DATE, KIND, ROLE, Arc, Mention, Sentence
from kbbuilder.records.steps import Step

CODES = 2048
"""Rows in the table. The first `_OF_PAIRS` are numbered, and the others are found by a hash."""
_OF_PAIRS = 16
_OPENING = 4

Ints = NDArray[np.int64]


def of_step(step: Step, arc: Arc | None) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Forwards and backwards. How the sentence puts the two mentions is known only of the document's own."""
    common = _hashed(f"former {step.tenure.former}", f"support {step.support} {arc is None}")
    if arc is None:
        return (common + _hashed(*["foreign"] * 5),) * 2
    sentence = arc.sentence
    between = sentence.words[arc.head.stop : arc.tail.first]
    gap = (
        between if len(between) < 2 and sentence.tags[arc.head.stop] not in ("NN", "JJ") else len(between).bit_length()
    )
    first, second = ((_form(each), sentence.deps[each.root], _preposition(arc, each)) for each in (arc.head, arc.tail))
    along, against = common + _of_way(False, gap, first, second), common + _of_way(True, gap, second, first)
    return (along, against) if step.head == arc.head.entity else (against, along)


@lru_cache(maxsize=1 << 14)
def _of_way(inverse: bool, gap: object, head: tuple[str, str, str], tail: tuple[str, str, str]) -> tuple[int, ...]:
    """An end is its form, its dependency and its preposition."""
    return _hashed(
        f"gap {inverse} {gap}",
        f"head {head[0]} {head[1]}",
        f"tail {tail[0]} {tail[1]}",
        f"head after {head[2]}",
        f"tail after {tail[2]}",
    )


def _form(mention: Mention) -> str:
    return "adjective" if mention.type == "NORP" else mention.kind


def _preposition(arc: Arc, mention: Mention) -> str:
    above = arc.sentence.heads[mention.root]
    return arc.sentence.lemmas[above] if arc.sentence.tags[above] in ("IN", "TO") else ""


class Traits:
    """What a stretch tells of its entities."""

    def __init__(self, stretch: Sequence[Arc]) -> None:
        sentences = {arc.sentence.start: arc.sentence for arc in stretch}
        self._counts = Counter[str]()
        self._firsts: dict[str, int] = {}
        self._stems: dict[str, set[str]] = defaultdict(set)
        self._described = {
            end.entity
            for arc in stretch
            for end, other in (arc.arguments(False), arc.arguments(True))
            if other.type in (ROLE, KIND)
            and any(s.head == end.root and s.tail == other.root for s in arc.sentence.scores)
        }
        self._sentences = len(sentences)
        self._genre = _genre(list(sentences.values()))
        self._topic = ""
        for number, sentence in enumerate(sentences.values()):
            for mention in sentence.mentions:
                if mention.entity and mention.type not in (ROLE, KIND):
                    self._topic = self._topic or mention.entity
                    self._counts[mention.entity] += 1
                    self._firsts.setdefault(mention.entity, number)
                    if mention.kind == "name":
                        self._stems[mention.entity].update(word[:5] for word in mention.text.split() if word.istitle())

    def of_entity(self, entity: str, kind: str) -> tuple[int, ...]:
        count = self._counts[entity]
        return _hashed(
            *self._genre,
            kind,
            f"rank {rank_of(entity, kind)}",
            f"named {min(count, 3)}",
            f"share {min(4 * count // self._sentences, 4)} of {min(self._sentences, 3)}",
            f"first {min(self._firsts.get(entity, -1), 3)}",
            f"topic {entity == self._topic} {entity in self._described}",
        )

    def of_pairs(self, entities: Sequence[str], ends: Ints) -> Ints:
        """How far apart the two are first named, and what their names share."""
        firsts = np.array([self._firsts.get(entity, -1) for entity in entities])[ends]
        apart = np.where(firsts.min(axis=1) < 0, 9, np.clip(firsts[:, 1] - firsts[:, 0], -4, 4) + 4)
        stems = [self._stems[entity] for entity in entities]
        return np.column_stack([apart, 10 + _likeness(stems)[ends[:, 0], ends[:, 1]]])


def _genre(sentences: Sequence[Sentence]) -> list[str]:
    """What shows the kind of text: its first main verbs, how it opens, its dates, its quotations and its pronouns."""
    verbs = [each.lemmas[each.lineage(0)[-1]] for each in sentences]
    dates = [mention.text for each in sentences for mention in each.mentions if mention.type == DATE]
    tags = {tag for each in sentences for tag in each.tags}
    return [
        *(f"verb {at == 0} {verbs[at : at + 1]}" for at in range(_OPENING)),
        f"most often {Counter(verbs).most_common(1)[0][0] if len(verbs) > 2 else ''}",
        f"opens {sentences[0].tags[:2]}",
        f"dates {any(map(str.isalpha, dates))} {any(map(str.isdigit, dates))}",
        f"has {[tag in tags for tag in ('``', 'MD', '-LRB-')]}",
    ]


def _likeness(stems: Sequence[set[str]]) -> Ints:
    """For each two names: 0 if they share no stem. Otherwise it also tells which is part of the other."""
    holders = defaultdict(list)
    for number, own in enumerate(stems):
        for stem in own:
            holders[stem].append(number)
    found = np.zeros((len(stems), len(stems)), np.int64)
    for head, tail in (pair for own in holders.values() for pair in permutations(own, 2)):
        found[head, tail] = 1 + (stems[head] <= stems[tail]) + 2 * (stems[tail] <= stems[head])
    return found


def _hashed(*traits: str) -> tuple[int, ...]:
    return tuple(map(_row, traits))


@lru_cache(maxsize=1 << 14)
def _row(trait: str) -> int:
    return _OF_PAIRS + crc32(trait.encode(errors="replace")) % (CODES - _OF_PAIRS)
