"""Puts written lines into one case, as headlines, forms and transcripts have their text."""

import random
from collections.abc import Iterator, Sequence

from bench.datasets.model_labelled import Passage
from msgspec.structs import replace

COUNT = 800
MAX_CHARS = 130


def recased(lines: Sequence[Passage]) -> Iterator[Passage]:
    """One in four is in lower case. Outside ASCII, a change of case can move the offsets."""
    short = [line for line in lines if line.text.isascii() and len(line.text) <= MAX_CHARS]
    for turn, line in enumerate(random.Random(0).sample(short, COUNT)):
        yield replace(line, text=line.text.upper() if turn % 4 else line.text.lower())
