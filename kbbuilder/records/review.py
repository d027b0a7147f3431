"""What a person is asked, and what comes of the answers."""

from typing import Literal

import msgspec

from kbbuilder.records.arcs import MAX_EXCERPT, Arc
from kbbuilder.records.ids import digest
from kbbuilder.records.passages import Piece
from kbbuilder.records.stored import Span, Verdict
from kbbuilder.records.wording import in_letters, text_key

Choice = Literal["accept", "reject", "reverse", "relabel", "none"]

SHEET_ROWS = 100
REVIEW = "kbbuilder:review"
"""The source of every answer, whether it came from the terminal, a spreadsheet or a program."""


class Question(msgspec.Struct, frozen=True, omit_defaults=True):
    """Does the sentence state this relation from `head` to `tail`, which are offsets in it?"""

    sentence: str
    head: Span
    tail: Span
    relation: str
    head_type: str
    tail_type: str
    document: str
    head_entity: str | None = None
    tail_entity: str | None = None
    """The names of the entities that the mentions stand for."""
    confidence: float | None = None
    """That of the extractors. None if they say nothing, and in an audit, where it would sway the answer."""
    audited_fact: str | None = None
    audited_models: str | None = None
    """In an audit: the fact that was drawn, and the version of the models and settings that believed it."""

    @classmethod
    def about(cls, arc: Arc, relation: str, inverse: bool, document: str) -> "Question":
        origin, (head, tail) = arc.sentence.start, arc.arguments(inverse)
        spans = [(mention.start - origin, mention.end - origin) for mention in (head, tail)]
        return cls(arc.sentence.text, spans[0], spans[1], relation, head.type, tail.type, document)

    @property
    def head_text(self) -> str:
        return self.sentence[slice(*self.head)]

    @property
    def tail_text(self) -> str:
        return self.sentence[slice(*self.tail)]

    @property
    def ends(self) -> list[str]:
        """The head and the tail as a claim shows them. A person must see whom "she" was taken for."""
        ends = (self.head_text, self.head_entity), (self.tail_text, self.tail_entity)
        return [text if not name or name.casefold() == text.casefold() else f"{text} = {name}" for text, name in ends]

    def pieces(self) -> list[Piece]:
        """The sentence cut at both mentions. Of a very long stretch, only what is near a mention is kept."""
        first, second = Piece(self.head_text, "head"), Piece(self.tail_text, "tail")
        if self.tail < self.head:
            first, second = second, first
        (start, end), (next_start, next_end) = sorted((self.head, self.tail))
        before, between, after = self.sentence[:start], self.sentence[end:next_start], self.sentence[next_end:]
        reach = MAX_EXCERPT // 2
        if len(before) > MAX_EXCERPT:
            before = f"… {before[-reach:]}"
        if len(between) > MAX_EXCERPT:
            between = f"{between[:reach]} … {between[-reach:]}"
        if len(after) > MAX_EXCERPT:
            after = f"{after[:reach]} …"
        return [Piece(before, None), first, Piece(between, None), second, Piece(after, None)]


class MentionQuestion(msgspec.Struct, frozen=True):
    """Is `name` of this type? `span` is where the sentence mentions it."""

    sentence: str
    span: Span
    name: str
    type: str
    document: str
    confidence: float

    def pieces(self) -> list[Piece]:
        """The sentence cut at the mention. Of a very long one, only what is near is kept."""
        (start, end), reach = self.span, MAX_EXCERPT // 2
        before = "… " * (start > reach) + self.sentence[max(0, start - reach) : start]
        after = self.sentence[end : end + reach] + " …" * (len(self.sentence) > end + reach)
        return [Piece(before, None), Piece(self.sentence[start:end], "head"), Piece(after, None)]


class Answer(msgspec.Struct, frozen=True):
    """To relabel is to reject the question's relation and accept `relation`, with `reverse` from tail to head.

    The choice "none" rejects every relation that the two mentions could have.
    """

    choice: Choice
    relation: str | None = None
    reverse: bool = False


class Precision(msgspec.Struct, frozen=True):
    """What an audit says of the facts of one relation that nobody has checked."""

    relation: str
    precision: float | None
    low: float
    high: float
    """Wilson's 95% interval."""
    right: int
    answered: int
    passed_over: int
    """Facts that fall in the sample and have no answer, being skipped or new. They are asked next."""
    unchecked: int
    """Facts that are left to draw."""


def are_spans(sentence: str, *spans: Span) -> bool:
    return all(0 <= start < end <= len(sentence) for start, end in spans)


def subject_of(said: Question | Verdict) -> str:
    """The same for all that is asked or said about one relation and direction of two spans, in any copy."""
    spans = (in_letters(said.sentence, span) for span in (said.head, said.tail))
    return digest(text_key(said.sentence), *spans, said.relation)
