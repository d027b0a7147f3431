"""A document as the parser gets it: short, clean texts that know their way back."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kbbuilder.records import Document
from kbbuilder.text.gazetteer import Gazetteer
from kbbuilder.text.given import Given, tagged, unbroken
from kbbuilder.text.layout import passages
from kbbuilder.text.lists import MAX_NESTING, POINTS_AHEAD
from kbbuilder.text.reading import Reader
from kbbuilder.text.segments import segments
from kbbuilder.text.view import Range, Ranges, View

LEADING_SENTENCES = 3
MAX_LEAD_IN_CHARS = 1000


class Piece(NamedTuple):
    """Usually one sentence, with single spaces and none at its ends. `given` and `doubts` count from its start."""

    text: str
    given: Sequence[Given]
    doubts: Sequence[int]
    """The only offsets at which a second sentence may start."""
    view: View
    offset: int
    """Where it starts in the view."""
    lead_ins: tuple["Piece", ...] = ()
    """What may lead into it: the sentences just before each list that it is in, and its own words before a colon."""
    continues: "Piece | None" = None
    """If it opens an item of a list: the words just before that list, unless they are a whole statement."""

    def source(self, start: int, end: int) -> Range:
        return self.view.source(self.offset + start, self.offset + end)

    def sources(self, starts: Sequence[int]) -> tuple[int, ...]:
        origins, offset = self.view.starts, self.offset
        return tuple([origins[offset + start] for start in starts])


def pieces(
    document: Document, gazetteer: Gazetteer, is_common_word: Callable[[str], bool] = lambda word: True
) -> Iterator[Piece]:
    """`is_common_word` is a dictionary, which tells a heading from the first word of a name."""
    tags = tagged(document)
    tag_ranges = Ranges([(tag.start, tag.end) for tag in tags])
    whole = unbroken(document, tags)
    whole_ranges = Ranges(whole)
    reader = Reader(document.text, tag_ranges)

    @lru_cache(maxsize=2 * MAX_NESTING)
    def closing(paragraph: Range) -> list[Piece]:
        view = reader.view(*paragraph)
        hits = list(gazetteer.find(view.text))
        last = list(_cut(view, hits, Ranges([hit[:2] for hit in hits])))[-LEADING_SENTENCES:]
        return [piece for piece in last if len(piece.text) <= MAX_LEAD_IN_CHARS]

    for start, end, before in passages(document, whole_ranges, is_common_word):
        passage = start, end
        view = reader.view(*passage)
        located = [(view.locate(*tags[index][:2]), tags[index]) for index in tag_ranges.touching(*passage)]
        given = [tag._replace(start=start, end=end) for (start, end), tag in located if start < end]
        kept = [view.locate(*whole[index]) for index in whole_ranges.touching(*passage)]
        taken = Ranges([(tag.start, tag.end) for tag in given])
        hits = [hit for hit in gazetteer.find(view.text) if not taken.touching(hit.start, hit.end)]
        given = sorted([*given, *hits], key=lambda mention: mention.start)
        kept_ranges = Ranges(kept)
        kept += [(hit.start, hit.end) for hit in hits if not kept_ranges.touching(hit.start, hit.end)]
        lead_ins = tuple(piece for paragraph in before for piece in closing(paragraph))
        continues = next(filter(_is_open, closing(before[-1])[-1:]), None) if before and not tags else None
        for piece in _cut(view, given, Ranges(sorted(kept))):
            opening, colon, _ = piece.text[:MAX_LEAD_IN_CHARS].partition(": ")
            if colon and POINTS_AHEAD.search(opening):
                lead_ins = (*lead_ins[:MAX_NESTING], Piece(f"{opening}:", (), (), view, piece.offset))
            yield piece._replace(lead_ins=lead_ins, continues=continues) if lead_ins else piece
            continues = None


def _is_open(lead_in: Piece) -> bool:
    return lead_in.text.endswith("...") or lead_in.text[-1] not in ".!?" or bool(POINTS_AHEAD.search(lead_in.text))


def _cut(view: View, given: list[Given], kept: Ranges) -> Iterator[Piece]:
    ranges = Ranges([(mention.start, mention.end) for mention in given])
    for start, end, doubts in segments(view.text, kept):
        inside = [
            given[index]._replace(start=max(given[index].start, start) - start, end=min(given[index].end, end) - start)
            for index in ranges.touching(start, end)
        ]
        yield Piece(view.text[start:end], inside, [at - start for at in doubts], view, start)
