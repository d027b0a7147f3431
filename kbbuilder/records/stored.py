"""What is read from the graph to be worked on, and what is written back."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Literal

import msgspec

from kbbuilder.records.arcs import Arc, Neighbourhood, pair_of
from kbbuilder.records.documents import Document
from kbbuilder.records.ids import digest
from kbbuilder.records.labels import Label, Phrase, Vote
from kbbuilder.records.parses import Parse
from kbbuilder.records.stamps import Stamp
from kbbuilder.records.steps import Step

Span = tuple[int, int]


class Parsed(msgspec.Struct, frozen=True):
    """A document and its parse, before people's decisions about entities are applied."""

    document: Document
    parse: Parse
    analysis_version: str


class Ballot(msgspec.Struct, frozen=True):
    """A vote as an arc keeps it."""

    extractor: str
    version: str
    vote: Vote


class StoredDocument(msgspec.Struct, frozen=True):
    """A document's arcs as they stood at one moment. A result is written only if `revision` and `stamp` still hold."""

    document: Document
    revision: str
    stamp: Stamp
    arcs: Sequence[Arc]
    """One for every pair of mentions, whether or not the graph stores it."""
    ballots: Mapping[str, Sequence[Ballot]]
    """By arc id."""
    phrases: Mapping[str, Phrase] = {}
    dates: Mapping[str, str] = {}
    """The value of each date entity."""
    refuted: frozenset[str] = frozenset()
    """The arcs whose leading label a person has rejected."""
    plausible: frozenset[str] = frozenset()
    """The arcs that ingestion stored."""
    added: frozenset[str] = frozenset()
    """Those that labelling did."""
    joining: frozenset[str] = frozenset()
    """The entities at which its steps meet those of other documents."""

    @property
    def sampled_pairs(self) -> set[tuple[str, str]]:
        """Those whose neighbourhood it is shown. When that changes, its readers are found by their plausible arcs."""
        return {pair_of(*arc.pair) for arc in self.arcs if arc.kb_id in self.plausible}

    def share_of(self, around: Neighbourhood) -> Neighbourhood:
        """What it is shown of a batch's neighbourhood. Its other pairs and entities have empty samples."""
        sampled, every = self.sampled_pairs, {pair_of(*arc.pair) for arc in self.arcs}
        entities = {*chain(*sampled)}
        return Neighbourhood(
            {entity: around.incident[entity] if entity in entities else () for entity in chain(*every)},
            {pair: around.parallel[pair] if pair in sampled else () for pair in every},
        )


class Labelled(msgspec.Struct, frozen=True):
    """All the votes and labels of a stored document, and the stamp that they earn it."""

    stamp: Stamp
    ballots: Mapping[str, Sequence[Ballot]]
    labels: Sequence[Label]
    around: Neighbourhood | None = None
    """The neighbourhood that the new votes depend on, if any does."""
    phrases: Mapping[str, Phrase] = {}
    """By arc id."""
    steps: Mapping[str, Sequence[Step]] = {}
    """The samples that the starter GNN was shown."""
    refuted: frozenset[str] = frozenset()
    added: frozenset[str] = frozenset()
    """The arcs to store beside the plausible ones. All the above are on one or the other."""
    faint: Sequence[Label] = ()
    """Labels too weak to store, unless a verdict on their fact changes them."""


class Verdict(msgspec.Struct, frozen=True):
    """A person's word on two spans of a sentence. It trains models, and outranks them wherever the sentence occurs."""

    sentence: str
    head: Span
    tail: Span
    """Offsets in `sentence`. The head is the relation's first argument, wherever it stands."""
    relation: str | None = None
    """None says that no relation in `among` holds."""
    holds: bool = True
    among: tuple[str, ...] = ()
    """The relations that the person was choosing from."""
    head_type: str | None = None
    tail_type: str | None = None
    document: str | None = None
    source: str = ""
    question: str | None = None
    """For an answer in review: what was asked. A newer answer to it replaces this."""
    audited_fact: str | None = None
    audited_models: str | None = None
    """If the question was drawn at random: the fact, and the version of the models and settings that believed it."""

    @property
    def kb_id(self) -> str:
        return digest("verdict", self.source, self.sentence, self.head, self.tail, self.relation, self.holds)


def decision_id(kind: str, entity: str) -> str:
    """An entity has at most one merge, one rename and one retype."""
    return digest(kind, entity)


class Decision(msgspec.Struct, frozen=True):
    """A person's word on an entity or a fact. It is kept, and applied again, whatever happens to the documents."""

    kb_id: str
    kind: Literal["merge", "split", "rename", "retype", "confirm", "reject"]
    entity: str
    summary: str
    into: str | None = None
    """The entity that takes its mentions: all of them for a merge, those in `documents` for a split.

    For a verdict on a fact, its tail."""
    documents: tuple[str, ...] = ()
    name: str | None = None
    type: str | None = None
    """What its mentions are read as from now on: after a retype, or a merge into another sort of thing."""
    relation: str | None = None
    """That of the fact, if this confirms or rejects one."""
    symmetric: bool | None = None
    sentence: str | None = None
    """The key of the sentence that a confirmed fact was shown with."""
