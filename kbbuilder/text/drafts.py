"""A document while it is being read. The starter reads its sentences a few at a time, as spaCy parses them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kbbuilder.english.lexicon import NUMBERS
from kbbuilder.records import DATE, Document, Entity, Mention, Sentence
from kbbuilder.records.parses import Unread
from kbbuilder.records.tokens import Span, Tokens
from kbbuilder.starter.inputs import WINDOW_PIECES, Candidate, Words
from kbbuilder.starter.passage import Passage, Proposal, splitter
from kbbuilder.starter.relating import Relater
from kbbuilder.text.given import Given
from kbbuilder.text.linking import Leads
from kbbuilder.text.mentions import find_mentions
from kbbuilder.text.pieces import Piece
from kbbuilder.text.view import Range

_FORMS = {"pronoun": "reference", "description": "reference", "class": "kind"}
"""The starter's words for the kinds of mention, where they differ."""


class _Waiting(NamedTuple):
    sentence: Sentence
    piece: Piece
    tokens: Tokens
    given: dict[Span, Given]


class Draft:
    def __init__(self, document: Document, *, is_english: bool, find_concepts: bool) -> None:
        self.document = document
        self.sentences: list[Sentence] = []
        self.leads = Leads()
        self.unread: list[Unread] = []
        self.lead_ins: dict[Range, list[Sentence]] = {}
        self._is_english, self._find_concepts = is_english, find_concepts
        self._relater = Relater()
        self._waiting: list[_Waiting] = []
        self._size = 0

    def add(self, sentence: Sentence, piece: Piece, tokens: Tokens) -> None:
        """`sentence` has no mentions yet."""
        size = splitter().size(words_of(tokens))
        if self._size + size > WINDOW_PIECES:
            self._read_waiting()
        self._size += size
        self._waiting.append(_Waiting(sentence, piece, tokens, dict(self._given(piece, tokens))))

    def finish(self) -> None:
        self._read_waiting()
        mentions = [mention for sentence in self.sentences for mention in sentence.mentions]
        for reference, chances in self._relater.links.items():
            self.leads.antecedents[mentions[reference]] = {mentions[at]: chance for at, chance in chances.items()}

    def _given(self, piece: Piece, tokens: Tokens) -> Iterator[tuple[Span, Given]]:
        for mention in piece.given:
            first, stop = tokens.covering(mention.start, mention.end)
            # A tagged corpus may mark amounts too. They are no mentions, unless it gives them an identity.
            is_amount = self.document.fully_tagged and mention.type in NUMBERS - {DATE} and not mention.external_id
            if first < stop and not is_amount:
                yield Span(first, stop, mention.type), mention

    def _read_waiting(self) -> None:
        waiting, self._waiting, self._size = self._waiting, [], 0
        if not (waiting and self._is_english):
            self.sentences += [self._with_mentions(each, None) for each in waiting]
            return
        passage = Passage([words_of(each.tokens, list(each.given)) for each in waiting])
        sentences = [self._with_mentions(each, passage.proposals(at)) for at, each in enumerate(waiting)]
        found = self._relater.relate(passage, [list(map(_candidate, each.mentions)) for each in sentences])
        for sentence, (scores, statuses) in zip(sentences, found, strict=True):
            self.sentences.append(replace(sentence, scores=tuple(scores), statuses=tuple(statuses)))

    def _with_mentions(self, waiting: _Waiting, proposals: Sequence[Proposal] | None) -> Sentence:
        sentence, piece, tokens, given = waiting
        origins = {span[:2]: mention for span, mention in given.items()}
        certainties = {each[:2]: each.certainty for each in proposals or () if each.form != "reference"}
        spans = find_mentions(
            tokens, list(given), proposals, find_names=not self.document.fully_tagged, find_concepts=self._find_concepts
        )
        mentions = []
        for first, stop, type, kind in spans:
            start, end = piece.source(tokens.starts[first], tokens.ends[stop - 1])
            text = tokens.phrase(first, stop)
            mentions.append(mention := Mention(start, end, first, stop, tokens.root(first, stop), text, type, kind))
            if origin := origins.get((first, stop)):
                entity: Entity | None = origin.entity_as(text, type)
                self.leads.given |= {start: entity} if entity else {}
            elif (first, stop) in certainties:
                self.leads.certainties[mention] = certainties[first, stop]
        return replace(sentence, mentions=tuple(mentions))


def words_of(tokens: Tokens, given: Sequence[Span] = ()) -> Words:
    """What the starter is shown. The user's own mentions take the place of spaCy's."""
    glued = [start == end for start, end in zip(tokens.starts, [-1, *tokens.ends], strict=False)]
    entities = [*tokens.chunks, *tokens.learned, *(span[:3] for span in given if span.type)]
    return Words(tokens.words, glued, tokens.tags, tokens.deps, tokens.heads, entities)


def _candidate(mention: Mention) -> Candidate:
    form = "adjective" if mention.type == "NORP" else _FORMS.get(mention.kind, mention.kind)
    return Candidate(mention.first, mention.stop, mention.root, form)
