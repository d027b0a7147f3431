"""Mentions that arrive with a document, as tags."""

from collections.abc import Iterator
from typing import NamedTuple

from kbbuilder.records import Document, Entity, Tag, entity_id
from kbbuilder.text.iob import decode
from kbbuilder.text.view import Range

MAX_PAIR_CHARS = 2000


class Given(NamedTuple):
    """A mention that the user vouches for, by a tag or by their gazetteer."""

    start: int
    end: int
    type: str
    """Empty to leave it to the pipeline."""
    external_id: str | None = None
    entity: Entity | None = None

    def entity_as(self, name: str, kind: str) -> Entity | None:
        """Its entity, now that the mention has been read and typed."""
        if self.entity or self.external_id is None:
            return self.entity
        return Entity(entity_id(f"id:{self.external_id}", "given"), name, kind, external_id=self.external_id)


def tagged(document: Document) -> list[Given]:
    """The mentions in a document's tags, in order. Of two that overlap, the earlier and then the longer is kept."""
    mentions: list[Given] = []
    for run in _runs(document):
        for first, stop, kind in decode(tag.label for tag in run):
            start, end = run[first].start, run[stop - 1].end
            if (not mentions or mentions[-1].end <= start) and document.text[start:end].strip():
                mentions.append(Given(start, min(end, len(document.text)), kind, run[first].entity))
    return mentions


def unbroken(document: Document, mentions: list[Given]) -> list[Range]:
    """What must stay within one sentence: each mention or, in an example with just two, the stretch that holds both."""
    is_pair = len(mentions) == len(document.tags) == 2 and all(tag.label.startswith("U-") for tag in document.tags)
    if is_pair and mentions[1].end - mentions[0].start <= MAX_PAIR_CHARS:
        return [(mentions[0].start, mentions[1].end)]
    return [(mention.start, mention.end) for mention in mentions]


def _runs(document: Document) -> Iterator[list[Tag]]:
    """Runs of tags that one mention could span."""
    run: list[Tag] = []
    begun = False
    for tag in sorted(document.tags, key=lambda tag: (tag.start, -tag.end)):
        if run:
            gap = document.text[run[-1].end : tag.start]
            # In IOB1 nothing but the line end parts a name that closes one sentence from a name that opens the next.
            new_line = gap.count("\n") > begun
            if gap.strip() or new_line or tag.entity not in (None, run[-1].entity):
                yield run
                run = []
        begun = tag.label.startswith("B-") or (begun and tag.label.startswith("I-"))
        run.append(tag)
    yield run
