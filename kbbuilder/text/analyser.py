"""From documents to parses.

A document is read as passages, a passage is cut into segments, and segments of any documents are parsed together in
batches of bounded size. So memory depends on the size of the result alone, and a parse on its own document alone.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from kbbuilder.config import TextSettings
from kbbuilder.records import DATE, Document, Entity, Mention, Parse, Sentence
from kbbuilder.records.parses import Unread
from kbbuilder.records.user_knowledge import GazetteerEntry
from kbbuilder.text.casing import lowered, recased
from kbbuilder.text.gazetteer import Gazetteer
from kbbuilder.text.given import Given
from kbbuilder.text.language import readable
from kbbuilder.text.lexicon import FUNCTION_WORDS
from kbbuilder.text.linking import link
from kbbuilder.text.lists import leads_in
from kbbuilder.text.mentions import find_mentions
from kbbuilder.text.names import NUMBERS, opens_with_firm
from kbbuilder.text.pieces import Piece, pieces
from kbbuilder.text.relatives import with_relatives
from kbbuilder.text.tokens import Span, Tokens
from kbbuilder.text.view import Range

if TYPE_CHECKING:
    from kbbuilder.text.pipeline import Pipeline

BATCH_CHARS = 12_000
"""Enough to spread the cost of a call to spaCy, and little enough for its arrays to stay in the processor's cache."""
RECASED_PIECES = 16

_WORD = re.compile(r"\w+")
_INNER_CAPITAL = re.compile(r"[a-z,]\s([A-Z]\w+)")


@dataclass
class _Draft:
    """What has been read of a document so far."""

    document: Document
    sentences: list[Sentence] = field(default_factory=list)
    given: dict[int, Entity] = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)
    lead_ins: dict[Range, list[Sentence]] = field(default_factory=dict)

    @cached_property
    def always_capitalised(self) -> set[str]:
        """The words that have a capital in the middle of a sentence, and never go without."""
        words = set(_WORD.findall(self.document.text))
        return {word for word in _INNER_CAPITAL.findall(self.document.text) if word.lower() not in words}


class _Job(NamedTuple):
    draft: _Draft
    piece: Piece


class Analyser:
    """Parses documents and finds their mentions and entities. spaCy is loaded on first use.

    `pipeline` is whatever `spacy.load` takes. `ner` is the folder of a model from `train_ner`. Where they disagree, a
    document's own tags win over the gazetteer, that over `ner`, and that over the pipeline.
    """

    def __init__(
        self, settings: TextSettings, pipeline: str, gazetteer: Sequence[GazetteerEntry] = (), ner: Path | None = None
    ) -> None:
        self._settings, self._pipeline_name, self._entries, self._ner = settings, pipeline, gazetteer, ner

    def __reduce__(self) -> tuple[type["Analyser"], tuple[object, ...]]:
        return Analyser, (self._settings, self._pipeline_name, self._entries, self._ner)

    def analyse(self, documents: Sequence[Document]) -> list[Parse]:
        return [self._linked(draft) for draft in self._read(documents)]

    def sentences(self, documents: Sequence[Document]) -> list[list[Sentence]]:
        """Every sentence of each document, however few its mentions, which are left unresolved."""
        return [draft.sentences for draft in self._read(documents)]

    def _read(self, documents: Sequence[Document]) -> list[_Draft]:
        drafts = [_Draft(document) for document in documents]
        for batch in self._batches(drafts):
            for (draft, piece), sentences in zip(
                batch, self._pipeline.parse([job.piece for job in batch]), strict=True
            ):
                for tokens in sentences:
                    self._add(draft, piece, tokens)
        return drafts

    @cached_property
    def _pipeline(self) -> "Pipeline":
        from kbbuilder.text.pipeline import Pipeline

        has_own_entities = self._ner or self._entries or self._settings.concepts
        return Pipeline(self._pipeline_name, self._ner, needs_entities=not has_own_entities)

    @cached_property
    def _gazetteer(self) -> Gazetteer:
        return Gazetteer(self._entries)

    def _linked(self, draft: _Draft) -> Parse:
        parse = replace(link(draft.document, draft.sentences, self._settings, draft.given), unread=tuple(draft.unread))
        return with_relatives(parse) if self._settings.coreference and not draft.document.tags else parse

    def _batches(self, drafts: list[_Draft]) -> Iterator[list[_Job]]:
        batch, size = list[_Job](), 0
        for draft in drafts:
            for piece in self._pieces(draft):
                batch.append(_Job(draft, piece))
                size += len(piece.text)
                if size >= BATCH_CHARS:
                    yield batch
                    batch, size = [], 0
        if batch:
            yield batch

    def _pieces(self, draft: _Draft) -> Iterator[Piece]:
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

    def _add(self, draft: _Draft, piece: Piece, tokens: Tokens) -> None:
        document = draft.document
        if tokens.tags[0] in ("NN", "NNS") and (tokens.words[0] in draft.always_capitalised or opens_with_firm(tokens)):
            tokens.tags[0], tokens.lemmas[0] = "NNP", tokens.words[0].lower()
        given: dict[Span, Given] = {}
        for mention in piece.given:
            first, stop = tokens.covering(mention.start, mention.end)
            # A tagged corpus may mark amounts too. They are no mentions, unless it gives them an identity.
            is_amount = document.fully_tagged and mention.type in NUMBERS - {DATE} and not mention.external_id
            if first < stop and not is_amount:
                given[Span(first, stop, mention.type)] = mention
        origins = {(span.first, span.stop): mention for span, mention in given.items()}
        spans = find_mentions(
            tokens, list(given), find_names=not document.fully_tagged, find_concepts=self._settings.concepts
        )
        mentions = []
        for first, stop, kind, mention_kind in spans:
            start, end = piece.source(tokens.starts[first], tokens.ends[stop - 1])
            text = tokens.phrase(first, stop)
            mentions.append(Mention(start, end, first, stop, tokens.root(first, stop), text, kind, mention_kind))
            if (origin := origins.get((first, stop))) and (entity := origin.entity_as(text, kind)):
                draft.given[start] = entity
        lead_ins = tuple(sentence for each in piece.lead_ins for sentence in self._lead_in(draft, each))
        draft.sentences.append(
            replace(self._sentence(document, piece, tokens), mentions=tuple(mentions), lead_ins=lead_ins)
        )

    def _lead_in(self, draft: _Draft, piece: Piece) -> list[Sentence]:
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
