"""A document while it is being read. The starter reads its sentences a few at a time, as spaCy parses them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kbbuilder.english.lexicon import NUMBERS
from kbbuilder.records import DATE, VALUES, Document, Entity, Mention, Sentence
from kbbuilder.records.parses import Unread
from kbbuilder.records.tokens import Chunk, Span, Tokens
from kbbuilder.starter.inputs import WINDOW_PIECES, Candidate, Words
from kbbuilder.starter.outputs import form_of
from kbbuilder.starter.passage import Floats, Passage, Proposal, splitter
from kbbuilder.starter.relating import Relater
from kbbuilder.text.given import Given
from kbbuilder.text.items import Reading, as_one_sentence
from kbbuilder.text.linking import Leads
from kbbuilder.text.mentions import find_mentions
from kbbuilder.text.pieces import Piece
from kbbuilder.text.tagging.entities import term_entity
from kbbuilder.text.tagging.tagger import DocumentTagger, Tagger
from kbbuilder.text.tagging.units import Units
from kbbuilder.text.view import Range, Ranges


class _Waiting(NamedTuple):
    sentence: Sentence
    piece: Piece
    tokens: Tokens
    given: dict[Span, Given]


class Draft:
    def __init__(self, document: Document, *, is_english: bool, find_concepts: bool, tagger: Tagger | None) -> None:
        self.document = document
        self.sentences: list[Sentence] = []
        self.leads = Leads()
        self.unread: list[Unread] = []
        self.lead_ins: dict[Range, list[Sentence]] = {}
        self.leading: dict[int, bool] = {}
        """By where a lead-in starts: whether the items of its list are read with it."""
        self._lists: dict[int, list[Reading]] = defaultdict(list)
        self._is_english, self._find_concepts = is_english, find_concepts
        self._relater = Relater()
        self._tagger = DocumentTagger(tagger) if tagger and not document.fully_tagged else None
        self._waiting: list[_Waiting] = []
        self._size = 0

    def add(self, sentence: Sentence, piece: Piece, tokens: Tokens, item: int = 0) -> None:
        """`sentence` has no mentions yet. If it is a lead-in and one of its items, `item` is that one's first token."""
        size = splitter().size(words_of(tokens))
        if item or self._size + size > WINDOW_PIECES:
            self._read_waiting()
        self._size += size
        self._waiting.append(_Waiting(sentence, piece, tokens, dict(self._given(piece, tokens))))
        if item:
            self._read_waiting()
            self._lists[sentence.start].append(Reading(self.sentences[-1], item))

    def mentions_something(self, piece: Piece, tokens: Tokens) -> bool:
        """Whether these words have a mention that a fact could be about."""
        given = [span for span, _ in self._given(piece, tokens)]
        passage = Passage([words_of(tokens, given)]) if self._is_english else None
        proposals = passage.proposals(0) if passage else None
        if passage and self._tagger and self._tagger.tag(Units(tokens, passage.states, proposals or ())):
            return True
        spans = find_mentions(tokens, given, proposals, find_names=True, find_concepts=self._find_concepts)
        return any(span.type not in VALUES for span in spans)

    def finish(self) -> None:
        self._read_waiting()
        mentions = [mention for sentence in self.sentences for mention in sentence.mentions]
        for reference, chances in self._relater.links.items():
            # A lead-in is read again with each item, and only the first time does it follow what it refers to.
            self.leads.antecedents.setdefault(mentions[reference], {mentions[at]: p for at, p in chances.items()})
        if self._lists:
            self._join_lists()

    def _join_lists(self) -> None:
        """Each list takes the place of its readings, and of its lead-in."""
        firsts = [readings[0] for readings in self._lists.values()]
        lead_ins = Ranges(sorted((sentence.start, sentence.starts[item - 1] + 1) for sentence, item in firsts))
        others = [each for each in self.sentences if each.start not in self._lists]
        others = [each for each in others if not lead_ins.touching(each.start, each.end)]
        lists = [as_one_sentence(readings, self.document.text) for readings in self._lists.values()]
        self.sentences = sorted(others + lists, key=lambda sentence: sentence.start)
        self.leads.move_to(mention for sentence in self.sentences for mention in sentence.mentions)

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
            self.sentences += [self._with_mentions(each, None, {}) for each in waiting]
            return
        passage = Passage([words_of(each.tokens, list(each.given)) for each in waiting])
        sentences = []
        for at, each in enumerate(waiting):
            proposals = passage.proposals(at)
            sentences.append(self._with_mentions(each, proposals, self._tag(each, passage.states_of(at), proposals)))
        found = self._relater.relate(passage, [list(map(_candidate, each.mentions)) for each in sentences])
        for sentence, (scores, statuses) in zip(sentences, found, strict=True):
            self.sentences.append(replace(sentence, scores=tuple(scores), statuses=tuple(statuses)))

    def _tag(self, waiting: _Waiting, states: Floats, proposals: Sequence[Proposal]) -> dict[Chunk, Entity]:
        """Find the user's own types. Terms are added to the tokens' `learned`, and returned with their entities."""
        if not self._tagger:
            return {}
        tokens, terms = waiting.tokens, {}
        units, typed = Units(tokens, states, proposals), {span.first for span in waiting.given if span.type}
        for found in self._tagger.tag(units):
            first, stop = units.span(found.run)
            name, supertype = units.name(found.run), self._tagger.tagger.types[found.type].supertype
            if not (name and name in proposals and supertype in name.types):
                has_idle_capital = first == 0 and tokens.words[0].istitle() and not tokens.tags[0].startswith("NNP")
                spelling = found.name[0].lower() + found.name[1:] if has_idle_capital and not name else found.name
                terms[Chunk(first, stop, found.type)] = term_entity(spelling, found.type)
            elif first not in typed:
                self.leads.own_types[waiting.piece.sources([tokens.starts[first]])[0]] = found.type
        tokens.learned = [*tokens.learned, *terms]
        return terms

    def _with_mentions(
        self, waiting: _Waiting, proposals: Sequence[Proposal] | None, terms: Mapping[Chunk, Entity]
    ) -> Sentence:
        sentence, piece, tokens, given = waiting
        origins = {span[:2]: mention for span, mention in given.items()}
        proposed = {each[:2]: each for each in proposals or () if each.form != "reference"}
        spans = find_mentions(
            tokens, list(given), proposals, find_names=not self.document.fully_tagged, find_concepts=self._find_concepts
        )
        mentions = []
        for first, stop, type, kind in spans:
            start, end = piece.source(tokens.starts[first], tokens.ends[stop - 1])
            text = tokens.phrase(first, stop)
            mentions.append(mention := Mention(start, end, first, stop, tokens.root(first, stop), text, type, kind))
            origin = origins.get((first, stop))
            if entity := (origin and origin.entity_as(text, type)) or terms.get(Chunk(first, stop, type)):
                self.leads.given[start] = entity
            elif not origin and (proposal := proposed.get((first, stop))):
                self.leads.certainties[mention] = proposal.certainty
                if proposal.form == "name" and proposal.type == type:
                    self.leads.types[mention] = proposal.types
        return replace(sentence, mentions=tuple(mentions))


def words_of(tokens: Tokens, given: Sequence[Span] = ()) -> Words:
    """What the starter is shown. The user's own mentions take the place of spaCy's."""
    glued = [start == end for start, end in zip(tokens.starts, [-1, *tokens.ends], strict=False)]
    entities = [*tokens.chunks, *tokens.learned, *(span[:3] for span in given if span.type)]
    return Words(tokens.words, glued, tokens.tags, tokens.deps, tokens.heads, entities)


def _candidate(mention: Mention) -> Candidate:
    return Candidate(mention.first, mention.stop, mention.root, form_of(mention.kind, mention.type))
