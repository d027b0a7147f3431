"""Decoding token tags into chunks.

One decoder reads IOB1, IOB2, BILOU and BIOES without being told which it has, and mends what a tagger gets wrong:
an "I-" or "L-" that continues nothing starts a chunk, and a chunk that is never closed ends where it stops.
"""

from collections.abc import Iterable

from kbbuilder.errors import InputError
from kbbuilder.records.tokens import Chunk

_OUTSIDE = {"O", "", "-", "_"}
_OPENS, _CLOSES, _PREFIXES = set("BUS"), set("LEUS"), set("BILEUS")
_TYPES = {"PER": "PERSON", "ORGANIZATION": "ORG", "ORGANISATION": "ORG", "LOCATION": "LOC"}


def decode(labels: Iterable[str]) -> list[Chunk]:
    """The chunks of a sequence of tags, in order.

    >>> [tuple(chunk) for chunk in decode(["I-PER", "I-PER", "B-PER", "O", "U-ORG"])]
    [(0, 2, 'PERSON'), (2, 3, 'PERSON'), (4, 5, 'ORG')]
    """
    chunks: list[Chunk] = []
    is_open = False
    for index, label in enumerate(labels):
        if label in _OUTSIDE:
            is_open = False
            continue
        prefix, _, name = label.upper().partition("-")
        if prefix not in _PREFIXES:
            raise InputError(f'{label!r} is not a tag: expected "O", or B-, I-, L-, E-, U- or S- before a type')
        kind = entity_type(name)
        if is_open and prefix not in _OPENS and chunks[-1].type == kind:
            chunks[-1] = chunks[-1]._replace(stop=index + 1)
        else:
            chunks.append(Chunk(index, index + 1, kind))
        is_open = prefix not in _CLOSES
    return chunks


def entity_type(name: str) -> str:
    """Our spelling of a type that a tag set or a gazetteer uses."""
    name = name.strip().upper()
    return _TYPES.get(name, name)
