"""From documents to parses.

A document is read as passages, a passage is cut into segments, and segments of any documents are parsed together in
batches of bounded size. So memory depends on the size of the result alone, and a parse on its own document alone.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from kbbuilder.config import TextSettings
from kbbuilder.english.casing import lowered, recased
from kbbuilder.english.lexicon import FUNCTION_WORDS
from kbbuilder.english.relative_pronouns import with_relatives
from kbbuilder.own_process import hidden
from kbbuilder.records import Document, Parse, Sentence
from kbbuilder.records.parses import ENGLISH
from kbbuilder.records.tokens import Tokens
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.text.drafts import Draft
from kbbuilder.text.gazetteer import Gazetteer
from kbbuilder.text.headings import names_in_headings
from kbbuilder.text.items import after_lead_in, is_fragment
from kbbuilder.text.language import readable
from kbbuilder.text.linking import link
from kbbuilder.text.lists import leads_in
from kbbuilder.text.pieces import Piece, pieces
from kbbuilder.text.pipeline_meta import is_stock
from kbbuilder.text.tagging.entities import with_own_types
from kbbuilder.text.tagging.tagger import Tagger

if TYPE_CHECKING:
    from kbbuilder.text.pipeline import Pipeline

BATCH_CHARS = 12_000
"""Enough to spread the cost of a call to spaCy, and little enough for its arrays to stay in the processor's cache."""
RECASED_PIECES = 16

_WORD = re.compile(r"\w+")


class _Job(NamedTuple):
    number: int
    """Of its document."""
    piece: Piece


class Analyser:
    """Parses documents and finds their mentions and entities. spaCy is loaded on first use.

    `pipeline` is whatever `spacy.load` takes. `ner` is the folder of a model from `train_ner`. `tagger` is that of one
    from `train_tagger`. Where they disagree, a document's own tags win, then the gazetteer, `ner`, `tagger` and last
    the starter.
    """

    def __init__(
        self,
        settings: TextSettings,
        pipeline: str,
        gazetteer: Sequence[GazetteerEntry] = (),
        ner: Path | None = None,
        tagger: Path | None = None,
    ) -> None:
        self._settings, self._pipeline_name, self._entries, self._ner = settings, pipeline, gazetteer, ner
        self._tagger_folder = tagger

    def __reduce__(self) -> tuple[type["Analyser"], tuple[object, ...]]:
        return Analyser, (self._settings, self._pipeline_name, self._entries, self._ner, self._tagger_folder)

    def analyse(self, documents: Sequence[Document]) -> list[Parse]:
        return [self._linked(draft) for draft in self._read(documents)]

    def sentences(self, documents: Sequence[Document]) -> list[list[Sentence]]:
        """Every sentence of each document, however few its mentions, which are left unresolved."""
        return [draft.sentences for draft in self._read(documents)]

    def tokens(self, documents: Sequence[Document]) -> Iterator[tuple[int, Piece, Tokens]]:
        """Every sentence as spaCy leaves it, with its document's number. The starter is trained on these."""
        return self._parsed([self._draft(document) for document in documents])

    def _draft(self, document: Document) -> Draft:
        return Draft(
            document,
            is_english=self._pipeline.language == ENGLISH,
            find_concepts=self._settings.concepts,
            tagger=self._tagger,
        )

    def _read(self, documents: Sequence[Document]) -> list[Draft]:
        drafts = [self._draft(document) for document in documents]
        for number, piece, tokens in self._parsed(drafts):
            draft = drafts[number]
            lead_ins = tuple(sentence for each in piece.lead_ins for sentence in self._lead_in(draft, each))
            item = 0
            if piece.continues and self._completes(draft, piece.continues, piece, tokens):
                size, piece = len(piece.text), after_lead_in(piece.continues, piece)
                [[tokens]] = self._pipeline.parse([piece])
                item = bisect_left(tokens.starts, len(piece.text) - size)
            draft.add(replace(self._sentence(draft.document, piece, tokens), lead_ins=lead_ins), piece, tokens, item)
        for draft in drafts:
            draft.finish()
        return drafts

    def _completes(self, draft: Draft, lead_in: Piece, item: Piece, tokens: Tokens) -> bool:
        """Whether an item is to be read with its lead-in, which must mention something and be no such item itself."""
        if tokens.ends[-1] - tokens.starts[0] < len(item.text) or not is_fragment(tokens):
            return False
        start, _ = lead_in.source(0, 1)
        if start not in draft.leading:
            [[parsed]] = self._pipeline.parse([lead_in._replace(doubts=())])
            draft.leading[start] = draft.mentions_something(lead_in, parsed)
        if draft.leading[start]:
            draft.leading[item.source(0, 1)[0]] = False
        return draft.leading[start]

    def _parsed(self, drafts: list[Draft]) -> Iterator[tuple[int, Piece, Tokens]]:
        for batch in self._batches(drafts):
            for job, sentences in zip(batch, self._pipeline.parse([job.piece for job in batch]), strict=True):
                yield from ((*job, tokens) for tokens in sentences)

    @cached_property
    def _pipeline(self) -> "Pipeline":
        with hidden("torch") if is_stock(self._pipeline_name) else hidden():
            from kbbuilder.text.pipeline import Pipeline

        has_own_entities = self._ner or self._entries or self._settings.concepts
        return Pipeline(self._pipeline_name, self._ner, needs_entities=not has_own_entities)

    @cached_property
    def _tagger(self) -> Tagger | None:
        return Tagger.load(self._tagger_folder) if self._tagger_folder else None

    @cached_property
    def _gazetteer(self) -> Gazetteer:
        return Gazetteer(self._entries)

    def _linked(self, draft: Draft) -> Parse:
        parse = link(draft.document, draft.sentences, self._settings, draft.leads)
        headings = () if draft.unread else names_in_headings(draft.document.text, draft.sentences, parse)
        parse = replace(parse, unread=tuple(draft.unread), unpaired=(*parse.unpaired, *headings))
        parse = with_relatives(parse) if self._settings.coreference and not draft.document.tags else parse
        return with_own_types(parse, draft.leads.own_types) if draft.leads.own_types else parse

    def _batches(self, drafts: list[Draft]) -> Iterator[list[_Job]]:
        batch, size = list[_Job](), 0
        for number, draft in enumerate(drafts):
            for piece in self._pieces(draft):
                batch.append(_Job(number, piece))
                size += len(piece.text)
                if size >= BATCH_CHARS:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch

    def _pieces(self, draft: Draft) -> Iterator[Piece]:
        document = draft.document
        found = pieces(document, self._gazetteer, self._pipeline.is_common_word)
        if not document.tags:
            kept, draft.unread = readable(document, list(found), self._pipeline.language)
            found = iter(kept)
        if not (document.text.islower() or document.text.isupper()) or document.fully_tagged or self._settings.concepts:
            yield from found
            return
        while batch := list(islice(found, RECASED_PIECES)):
            parses = self._pipeline.parse([piece._replace(text=lowered(piece.text)) for piece in batch])
            for piece, sentences in zip(batch, parses, strict=True):
                yield piece._replace(text=recased(piece.text, sentences, self._pipeline.is_word))

    def _lead_in(self, draft: Draft, piece: Piece) -> list[Sentence]:
        """It is parsed on its own, since it may be a heading, which is not otherwise read."""
        place = piece.source(0, len(piece.text))
        if place not in draft.lead_ins:
            # A heading's capitals would make names of its words.
            (parsed,) = self._pipeline.parse(
                [piece._replace(text=lowered(piece.text)) if _is_heading(piece.text) else piece]
            )
            found = (self._sentence(draft.document, piece, tokens) for tokens in parsed if leads_in(tokens))
            draft.lead_ins[place] = [replace(sentence, text="") for sentence in found]
        return draft.lead_ins[place]

    def _sentence(self, document: Document, piece: Piece, tokens: Tokens) -> Sentence:
        start, end = piece.source(tokens.starts[0], tokens.ends[-1])
        return Sentence(
            start=start,
            end=end,
            text=document.text[start:end],
            words=tuple(tokens.words),
            starts=piece.sources(tokens.starts),
            lemmas=tuple(tokens.lemmas),
            tags=tuple(tokens.tags),
            deps=tuple(tokens.deps),
            heads=tuple(tokens.heads),
            language=self._pipeline.language,
        )


def _is_heading(text: str) -> bool:
    return not any(word.islower() and word not in FUNCTION_WORDS for word in _WORD.findall(text))
