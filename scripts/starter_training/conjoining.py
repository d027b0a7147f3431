"""Joins two minimal pairs into one sentence, which teaches that a clause says nothing of the names in the next."""

import random
from collections.abc import Iterator, Sequence

from bench.datasets.model_labelled import STATED, Entity, Passage, Span
from msgspec.structs import replace

COUNT = 1000
MAX_WORDS = 12
JOINTS = (" and ", " and ", ", and ", ", and ", ", while ", "; ", ", but ")


def conjoined(lines: Sequence[Passage]) -> Iterator[Passage]:
    """Half of them join two lines with the same relation, which are the easiest to mix up."""
    chance, plain = random.Random(0), list(filter(_is_plain, lines))
    for turn in range(COUNT):
        one = chance.choice(plain)
        alike = [each for each in plain if each.facts[0].relation == one.facts[0].relation] if turn % 2 else plain
        other = chance.choice(alike)
        if _names(one).isdisjoint(_names(other)):
            yield _joined(one, chance.choice(JOINTS), other)


def _is_plain(line: Passage) -> bool:
    """A short statement that opens with a name and takes no clause after it into its scope."""
    words = line.text.split()
    is_short = len(line.sentences) == 1 and len(words) <= MAX_WORDS and words[-1].endswith(".") and "that" not in words
    spans = [span for entity in line.entities for span in entity.mentions]
    opens_with_name = any(start == 0 for entity in line.entities for start, _ in entity.names)
    is_stated = bool(line.facts) and all(fact.status in STATED for fact in line.facts)
    is_mixed_case = not (line.text.isupper() or line.text.islower())
    return is_short and opens_with_name and is_stated and is_mixed_case and max(spans)[1] < len(line.text)


def _names(line: Passage) -> set[str]:
    return {line.text[slice(*span)] for entity in line.entities for span in entity.names}


def _joined(one: Passage, joint: str, other: Passage) -> Passage:
    opening, known = one.text[:-1] + joint, len(one.entities)

    def moved(spans: list[Span]) -> list[Span]:
        return [(start + len(opening), end + len(opening)) for start, end in spans]

    entities = [
        Entity(each.type, each.fine_type, moved(each.names), moved(each.adjectives), moved(each.references))
        for each in other.entities
    ]
    facts = [
        replace(
            fact,
            head=fact.head + known,
            tail=fact.tail + known,
            qualifiers={key: moved([span])[0] for key, span in fact.qualifiers.items()},
        )
        for fact in other.facts
    ]
    text = opening + other.text
    return replace(
        one, text=text, sentences=[(0, len(text))], entities=one.entities + entities, facts=one.facts + facts
    )
