"""A parsed passage with what is to be learnt from it. Whatever its source did not check is masked, not false."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kbbuilder.config import ServerSettings, TextSettings
from kbbuilder.english.date_grammar import bare_dates, dates
from kbbuilder.english.roles import roles
from kbbuilder.records import Document
from kbbuilder.records.tokens import Tokens
from kbbuilder.server import spacy_pipeline
from kbbuilder.starter.inputs import Candidate, Words
from kbbuilder.starter.outputs import RELATIONS
from kbbuilder.text import Analyser
from kbbuilder.text.drafts import words_of
from kbbuilder.text.mentions import pronouns

Span = tuple[int, int]
MASKED = -1.0
COLUMNS = {relation: at for at, relation in enumerate(RELATIONS)}


class Gold(NamedTuple):
    """What is known of a mention beyond its words."""

    entities: frozenset[int] = frozenset()
    type: str = ""
    fine_type: str = ""


@dataclass
class PairLabel:
    relations: NDArray[np.float32]
    """The target for each relation, or `MASKED`."""
    statuses: dict[str, str] = field(default_factory=dict)
    """By relation. `other` is one that the starter does not know."""
    qualifiers: dict[str, dict[str, Span]] = field(default_factory=dict)
    """By relation, if they were checked: ranges of words."""


@dataclass
class Line:
    """A sentence."""

    tokens: Tokens
    offsets: list[Span]
    """Of each word, in the passage."""
    mentions: dict[Candidate, Gold] = field(default_factory=dict)
    pairs: dict[tuple[Candidate, Candidate], PairLabel] = field(default_factory=dict)

    @property
    def words(self) -> Words:
        return words_of(self.tokens)

    def covering(self, span: Span) -> Span | None:
        """The range of words that overlap these offsets."""
        inside = [at for at, (start, end) in enumerate(self.offsets) if start < span[1] and span[0] < end]
        return (inside[0], inside[-1] + 1) if inside else None

    def candidate(self, first: int, stop: int, form: str) -> Candidate:
        return Candidate(first, stop, self.tokens.root(first, stop), form)

    def overlapping(self, first: int, stop: int) -> list[Candidate]:
        return [each for each in self.mentions if each.first < stop and first < each.stop]

    def add_if_free(self, spans: Iterable[Sequence[int]], form: str) -> None:
        for first, stop, *_ in spans:
            if not self.overlapping(first, stop):
                self.mentions[self.candidate(first, stop, form)] = Gold()

    def add_dates(self) -> None:
        self.add_if_free([*dates(self.tokens), *bare_dates(self.tokens)], "date")

    def add_pronouns_and_roles(self) -> None:
        self.add_if_free(pronouns(self.tokens), "reference")
        free = [not self.overlapping(at, at + 1) for at in range(len(self.tokens))]
        self.add_if_free(roles(self.tokens, free), "role")

    def distance(self, pair: tuple[Candidate, Candidate]) -> tuple[int, int]:
        """Steps in the dependency tree, then words."""
        one, other = ({*self._lineage(each.root)} for each in pair)
        return len(one ^ other), abs(pair[0].root - pair[1].root)

    def _lineage(self, word: int) -> Iterator[int]:
        yield word
        while word != (word := self.tokens.heads[word]):
            yield word


@dataclass
class Example:
    source: str
    lines: list[Line]
    has_every_mention: bool = False
    """Whether its names and references were all labelled, so that the tagger and the linker can learn from it."""


@cache
def default_analyser() -> Analyser:
    settings = TextSettings()
    return Analyser(settings, spacy_pipeline(settings.pipeline, ServerSettings()))


def parsed(texts: Sequence[str]) -> list[list[Line]]:
    """The sentences of each text, as the product reads them."""
    lines: list[list[Line]] = [[] for _ in texts]
    for number, piece, tokens in default_analyser().tokens([Document.of_text(text) for text in texts]):
        lines[number].append(Line(tokens, list(map(piece.source, tokens.starts, tokens.ends))))
    return lines


def targets(checked: Iterable[str] = RELATIONS) -> NDArray[np.float32]:
    """False for the relations that were checked, and masked for the rest."""
    row = np.full(len(RELATIONS), MASKED, np.float32)
    row[[COLUMNS[relation] for relation in checked]] = 0
    return row


def are_asked(head: Candidate, tail: Candidate) -> bool:
    """Whether the product would put this pair to the network."""
    return head.form not in ("date", "role", "kind") and (head.stop <= tail.first or tail.stop <= head.first)
