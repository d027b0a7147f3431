"""A document as the parser gets it: short, clean texts that know their way back."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kbbuilder.records import Document
from kbbuilder.text.gazetteer import Gazetteer
from kbbuilder.text.given import Given, tagged, unbroken
from kbbuilder.text.layout import passages
from kbbuilder.text.reading import Reader
from kbbuilder.text.segments import segments
from kbbuilder.text.view import Range, Ranges, View


class Piece(NamedTuple):
    """Usually one sentence, with single spaces and none at its ends. `given` and `doubts` count from its start."""

    text: str
    given: Sequence[Given]
    doubts: Sequence[int]
    """The only offsets at which a second sentence may start."""
    view: View
    offset: int
    """Where it starts in the view."""

    def source(self, start: int, end: int) -> Range:
        return self.view.source(self.offset + start, self.offset + end)

    def sources(self, starts: Sequence[int]) -> tuple[int, ...]:
        origins, offset = self.view.starts, self.offset
        return tuple([origins[offset + start] for start in starts])


def pieces(document: Document, gazetteer: Gazetteer) -> Iterator[Piece]:
    tags = tagged(document)
    tag_ranges = Ranges([(tag.start, tag.end) for tag in tags])
    whole = unbroken(document, tags)
    whole_ranges = Ranges(whole)
    reader = Reader(document.text, tag_ranges)
    for passage in passages(document, whole_ranges):
        view = reader.view(*passage)
        located = [(view.locate(*tags[index][:2]), tags[index]) for index in tag_ranges.touching(*passage)]
        given = [tag._replace(start=start, end=end) for (start, end), tag in located if start < end]
        kept = [view.locate(*whole[index]) for index in whole_ranges.touching(*passage)]
        taken = Ranges([(tag.start, tag.end) for tag in given])
        hits = [hit for hit in gazetteer.find(view.text) if not taken.touching(hit.start, hit.end)]
        given = sorted([*given, *hits], key=lambda mention: mention.start)
        kept_ranges = Ranges(kept)
        kept += [(hit.start, hit.end) for hit in hits if not kept_ranges.touching(hit.start, hit.end)]
        yield from _cut(view, given, Ranges(sorted(kept)))


def _cut(view: View, given: list[Given], kept: Ranges) -> Iterator[Piece]:
    ranges = Ranges([(mention.start, mention.end) for mention in given])
    for start, end, doubts in segments(view.text, kept):
        inside = [
            given[index]._replace(start=max(given[index].start, start) - start, end=min(given[index].end, end) - start)
            for index in ranges.touching(start, end)
        ]
        yield Piece(view.text[start:end], inside, [at - start for at in doubts], view, start)
