"""A document in parts, with its mentions and facts. Its parse is stored whole, so the last few are kept unpacked."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Annotated

from pydantic import BeforeValidator

from kbbuilder.errors import InputError
from kbbuilder.graph import Database, entities, explorer
from kbbuilder.outputs.report import views
from kbbuilder.outputs.report.views import View
from kbbuilder.records import Arc, Document, Mention, Parse, Sentence, arcs_of
from kbbuilder.records.display import shortened
from kbbuilder.records.passages import legible
from kbbuilder.records.review import Question
from kbbuilder.records.stored import Span
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.review.answers import alternatives, question_about
from kbbuilder.usecases.serving.pages import Count, cards, relatable, source_of

Place = Annotated[Span, BeforeValidator(lambda written: str(written).split(","))]
"""A mention's offsets, written as "start,end"."""

PART_CHARS = 8_000
KEPT_DOCUMENTS = 8


class _Text:
    def __init__(self, document: Document, parse: Parse) -> None:
        self.document, self._sentences = document, sorted(parse.sentences, key=lambda each: each.start)
        self._mentions = list({_span(each): each for each in reversed(parse.mentions) if each.entity}.values())[::-1]
        self.first_places = {each.entity: each.start for each in reversed(self._mentions)}
        self.cuts = [0]
        while len(document.text) - self.cuts[-1] > 1.5 * PART_CHARS:
            self.cuts.append(self._cut_after(self.cuts[-1] + PART_CHARS))
        self.cuts.append(len(document.text))

    def _cut_after(self, place: int) -> int:
        """At the end of a line if one is near, and never inside a sentence with mentions."""
        near = self.document.text[place : place + PART_CHARS // 4]
        gap = re.search(r"\n\s*", near) or re.search(r"\s+", near)
        place += gap.end() if gap else 0
        return max([place, *(each.end for each in self.sentence_at(place) if each.start < place)])

    def sentence_at(self, place: int) -> Sequence[Sentence]:
        """The last that starts at or before this place, if any does."""
        stop = bisect_right(self._sentences, place, key=lambda each: each.start)
        return self._sentences[max(0, stop - 1) : stop]

    def between(self, start: int, end: int) -> tuple[Sequence[Sentence], Sequence[Mention]]:
        sentences, mentions = (
            slice(*(bisect_left(own, place, key=lambda each: each.start) for place in (start, end)))
            for own in (self._sentences, self._mentions)
        )
        return self._sentences[sentences], self._mentions[mentions]

    def arcs(self, sentences: Sequence[Sentence]) -> Iterator[Arc]:
        return arcs_of(self.document.kb_id, Parse(tuple(sentences), ()))


class Reader:
    def __init__(self, database: Database, models: Callable[[], Models]) -> None:
        self._read, self._models = database.read, models
        self._unpacked = lru_cache(KEPT_DOCUMENTS)(self._unpack)

    def _unpack(self, kb_id: str, _revision: str) -> _Text | None:
        found = self._read(explorer.linked_parse, kb_id)
        return _Text(*found) if found else None

    def document(self, id: str, at: Count | None = None, entity: str | None = None) -> View | None:
        """The part that holds the offset `at`, or else the first mention of `entity`."""
        headings = self._read(explorer.headings, [id])
        if not (text := self._unpacked(id, headings[0].revision) if headings else None):
            return None
        at = text.first_places.get(entity) if at is None else at
        number = min(bisect_right(text.cuts, at or 0), len(text.cuts) - 1) - 1
        start, end = text.cuts[number : number + 2]
        sentences, mentions = text.between(start, end)
        index = {_span(each): place for place, each in enumerate(mentions)}
        arcs = {arc.kb_id: (index[_span(arc.head)], index[_span(arc.tail)]) for arc in text.arcs(sentences)}
        partners: dict[int, list[int]] = defaultdict(list)
        can_relate = relatable(self._models().config.relations.values())
        for one, other in arcs.values():
            if can_relate(mentions[one].type, mentions[other].type):
                partners[one].append(other)
                partners[other].append(one)
        marks: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for arc, fact in sorted(self._read(explorer.on_arcs, list(arcs)), key=lambda row: arcs[row[0]]):
            marks[fact].append(arcs[arc])
        found = self._read(cards, list(marks))
        stating = {mentions[one].start for fact in found if fact["support"] for one, _ in marks[fact["id"]]}
        known = self._read(entities.with_prefixes, {each.entity or "" for each in mentions})
        named = {each.kb_id: views.named(each.kb_id, each.name, each.type) for own in known.values() for each in own}
        edges = sorted({start, end, *(edge for each in sentences for edge in (each.start, min(each.end, end)))})
        return {
            "from": source_of(headings[0]),
            "page": number,
            "pages": len(text.cuts) - 1,
            "starts": {
                name: text.cuts[other]
                for name, other in (("previous", number - 1), ("next", number + 1))
                if 0 <= other < len(text.cuts) - 1
            },
            "blocks": [
                {
                    "parts": _parts(text, first, last, index),
                    "states": any(first <= place < last for place in stating),
                    "isTarget": at is not None and first <= at < last,
                }
                for first, last in pairwise(edges)
            ],
            "mentions": [
                {
                    "span": _span(each),
                    "entity": named.get(each.entity or "") or views.named(each.entity or "", each.text, each.type),
                    "isName": each.kind == "name",
                    "partners": partners[place],
                }
                for place, each in enumerate(mentions)
            ],
            "facts": [{"fact": fact, "marks": marks[fact["id"]]} for fact in found],
        }

    def question(self, document: str, head: Span, tail: Span, relation: str) -> Question:
        """Whether a document's sentence states the relation between the mentions at these offsets."""
        headings = self._read(explorer.headings, [document])
        if not (text := self._unpacked(document, headings[0].revision) if headings else None):
            raise InputError("that document is no longer in the knowledge base")
        for arc in text.arcs(text.sentence_at(head[0])):
            if {_span(arc.head), _span(arc.tail)} == {head, tail}:
                return self._read(question_about, arc, relation, head > tail, text.document.id)
        raise InputError("those are not two mentions that one sentence can relate; if the document has changed, reload")

    def relations(self, document: str, one: Place, other: Place) -> View:
        """What two mentions' types allow between them."""
        ends = sorted((one, other))
        asked = self.question(document, ends[0], ends[1], "")
        choices = []
        for each in alternatives(asked, self._models().config.relations):
            head, tail = (f"{start},{end}" for start, end in (ends[::-1] if each.reverse else ends))
            choices.append({"relation": each.relation, "reverse": each.reverse, "head": head, "tail": tail})
        names = [shortened(asked.head_entity or asked.head_text), shortened(asked.tail_entity or asked.tail_text)]
        return views.question(asked) | {"ends": names, "choices": choices}


def _span(mention: Mention) -> Span:
    return mention.start, mention.end


def _parts(text: _Text, start: int, end: int, index: dict[Span, int]) -> list[tuple[str, int | None]]:
    """The text cut at its mentions. Where they overlap, the shortest has the words."""
    owners: list[int | None] = [None] * (end - start)
    for each in sorted(text.between(start, end)[1], key=lambda each: each.start - each.end):
        first, last = each.start - start, min(each.end, end) - start
        owners[first:last] = [index[_span(each)]] * (last - first)
    words = legible(text.document.text[start:end].replace("\f", "\n"))
    runs = groupby(zip(words, owners, strict=True), key=lambda pair: pair[1])
    return [("".join(letter for letter, _ in run), owner) for owner, run in runs]
