"""What `KnowledgeBase` returns. `msgspec.to_builtins` turns any of these into what `--json` prints."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec

from kbbuilder.records.display import Displayed
from kbbuilder.records.documents import Metadata, Refusal
from kbbuilder.records.passages import Piece, pieces
from kbbuilder.records.qualifiers import Amount, Period, in_words
from kbbuilder.records.runs import Clash, Move, Run
from kbbuilder.records.stored import Span

Origin = Literal["stated", "imported", "inferred"]
FactStatus = Literal["current", "former", "inferred", "doubtful"]


class Evidence(Displayed, msgspec.Struct, frozen=True):
    """A sentence that states a fact. `head`, `tail` and `sentence_start` are offsets in the document's text."""

    document: str
    sentence: str
    head: Span
    tail: Span
    confidence: float
    sentence_start: int
    title: str | None = None
    date: str | None = None
    url: str | None = None
    page: int | None = None
    valid_from: str | None = None
    valid_to: str | None = None
    amount: Amount | None = None
    share: float | None = None
    """These four are what this sentence gives."""
    metadata: Metadata = {}
    """Its document's."""

    def __hash__(self) -> int:
        return hash((self.document, self.sentence, self.head, self.tail))

    def qualifiers(self) -> list[str]:
        """Its dates, amount and share, in words."""
        return in_words((Period(self.valid_from, self.valid_to),), self.amount, self.share)

    def pieces(self) -> list[Piece]:
        """`sentence`, cut at the two mentions. Use this to highlight them: a long sentence is only an excerpt."""
        return pieces(self.sentence, self.sentence_start, self.head, self.tail)

    def _glance(self) -> Mapping[str, object]:
        return {"sentence": self.pieces(), "confidence": self.confidence, "document": self.document, "date": self.date}


class Fact(Displayed, msgspec.Struct, frozen=True):
    head: str
    relation: str
    tail: str
    confidence: float
    support: int
    """How many distinct sentences state it."""
    evidence: tuple[Evidence, ...]
    """Best first."""
    kb_id: str
    head_id: str
    tail_id: str
    head_type: str
    tail_type: str
    former: bool
    conflict: bool
    imported: bool
    inferred: bool
    title: str | None = None
    first_reported: str | None = None
    last_reported: str | None = None
    path: tuple[Evidence, ...] = ()
    """For a fact that follows from two sentences together: those two."""
    believed: bool = True
    """Its confidence reaches the config's `min_confidence`."""
    valid_from: str | None = None
    valid_to: str | None = None
    """Both are those of the latest period, and None unless a sentence gives them."""
    amount: Amount | None = None
    share: float | None = None
    periods: tuple[Period, ...] = ()
    """In order. Empty if nothing is known of when it held."""
    date: str | None = None
    """Its place in a timeline: the date that is its tail, else `valid_from`, else `valid_to`."""
    undated: bool = False
    """No sentence says when it began. With `as_of`, that is judged of the period that is listed for that date."""

    def qualifiers(self) -> list[str]:
        """Its periods, amount and share, in words."""
        return in_words(self.periods, self.amount, self.share)

    @property
    def status(self) -> FactStatus:
        """The first that applies of doubtful (not believed), former and inferred; else current."""
        if not self.believed:
            return "doubtful"
        return "former" if self.former else "inferred" if self.inferred else "current"

    def quotations(self, best: int) -> list[Evidence]:
        """So many of the best sentences that differ, and then any that it takes to show the dates, amount and share."""
        unseen: set[object] = {self.amount, self.share}
        unseen |= {date for each in self.periods for date in (each.valid_from, each.valid_to)}
        shown: dict[str, Evidence] = {}
        for each in self.evidence:
            gives = {each.valid_from, each.valid_to, each.amount, each.share} - {None}
            if len(shown) < best or gives & unseen:
                shown.setdefault(each.sentence, each)
                unseen -= gives
        return list(shown.values())

    def row(self) -> dict[str, Any]:
        """The fact as a row of a table, with its best sentence."""
        best = self.evidence[0] if self.evidence else None
        own = {name: value for name, value in msgspec.structs.asdict(self).items() if not isinstance(value, tuple)}
        return {
            **{name: getattr(self, name) for name in ("head", "relation", "tail", "status", "confidence", "support")},
            **{name: best and getattr(best, name) for name in ("sentence", "document", "url", "page")},
            "inferred_from": " + ".join(f"{step.sentence} ({step.document})" for step in self.path) or None,
            **own,
            "amount": self.amount and self.amount.value,
            "currency": self.amount and self.amount.currency,
            "periods": " ".join(f"{each.valid_from or ''}/{each.valid_to or ''}" for each in self.periods) or None,
            "metadata": msgspec.json.encode(best.metadata).decode() if best and best.metadata else None,
        }

    def _glance(self) -> Mapping[str, object]:
        shown = {name: getattr(self, name) for name in ("head", "relation", "tail", "confidence", "support")}
        sentence = self.evidence[0].pieces() if self.evidence else None
        status = self.status + ", conflict" * self.conflict
        return shown | {"status": status, "qualifiers": self.qualifiers(), "sentence": sentence}

    def __repr__(self) -> str:
        marks = ("" if self.status == "current" else f", {self.status}") + ", conflict" * self.conflict
        return f"Fact({self.head!r}, {self.relation!r}, {self.tail!r}, {self.confidence}{marks})"


class CastVote(msgspec.Struct, frozen=True):
    extractor: str
    version: str
    score: float
    reason: str


class Ground(msgspec.Struct, frozen=True):
    """One reason to believe a fact. For an inferred one, `sentence` is what it was inferred from, not a statement."""

    origin: Origin
    confidence: float
    document: str
    sentence: str | None
    votes: tuple[CastVote, ...]
    verdict: bool
    """A person accepted it."""
    path: tuple[Evidence, ...] = ()
    valid_from: str | None = None
    valid_to: str | None = None
    amount: Amount | None = None
    share: float | None = None


class Explanation(Displayed, msgspec.Struct, frozen=True):
    fact: Fact
    believed: bool
    grounds: tuple[Ground, ...]
    rivals: tuple[Fact, ...]
    endings: tuple[Fact, ...] = ()
    """The facts that show that it has ended: a successor's, or a death."""


class Argument(msgspec.Struct, frozen=True):
    text: str
    start: int
    end: int
    entity: str | None
    """The entity's name, or None for a mention that could not be resolved."""
    entity_id: str | None
    type: str


class FoundMention(Displayed, msgspec.Struct, frozen=True):
    """`text` is the document's text from `start` to `end`. A mention that could not be resolved has no entity."""

    document: str
    text: str
    start: int
    end: int
    type: str
    entity: str | None
    entity_id: str | None


class Prediction(Displayed, msgspec.Struct, frozen=True):
    document: str
    relation: str
    confidence: float
    head: Argument
    tail: Argument
    sentence: str
    former: bool = False
    title: str | None = None
    inferred: bool = False
    valid_from: str | None = None
    valid_to: str | None = None
    amount: Amount | None = None
    share: float | None = None

    def qualifiers(self) -> list[str]:
        """Its dates, amount and share, in words."""
        return in_words((Period(self.valid_from, self.valid_to),), self.amount, self.share)

    def _glance(self) -> Mapping[str, object]:
        head, tail = (each.entity or each.text for each in (self.head, self.tail))
        shown = {name: getattr(self, name) or None for name in ("confidence", "former", "inferred", "sentence")}
        return {"head": head, "relation": self.relation, "tail": tail, "qualifiers": self.qualifiers()} | shown


class EntitySummary(Displayed, msgspec.Struct, frozen=True):
    kb_id: str
    name: str
    type: str
    aliases: tuple[str, ...]
    documents: int
    value: str | None = None
    external_id: str | None = None


class Suggestion(msgspec.Struct, frozen=True):
    """Two entities that may be one, or one that may be two. A merge would be of the first into the second."""

    action: Literal["merge", "split"]
    entities: tuple[EntitySummary, ...]
    score: float
    reason: str


class Status(Displayed, msgspec.Struct, frozen=True):
    documents: int
    entities: int
    arcs: int
    facts: int
    pending: int
    """Documents that `extract` has yet to read, or to read again."""
    relations: Mapping[str, int]
    extractors: Mapping[str, str]
    """The version of each extractor that votes."""
    idle: Mapping[str, str]
    """Why each of the others does not."""
    runs: tuple[Run, ...] = ()
    """The last few, newest first."""
    unfindable: Mapping[str, str] = {}
    """For each declared relation that no sentence can give a fact: why, and what to do."""


class IngestReport(Displayed, msgspec.Struct):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    missing: int = 0
    """Stored documents that their table or folder no longer holds. They are kept."""
    arcs: int = 0
    pairs_left_out: int = 0
    """Pairs of mentions that got no arc because their sentence has too many."""
    refused: list[Refusal] = []
    moved: int = 0
    """Documents whose file has vanished and whose text has turned up in another."""
    moves: list[Move] = []
    missing_names: list[str] = []
    clashes: list[Clash] = []
    """Each of these three lists stops at a hundred."""


class ExtractReport(msgspec.Struct):
    labelled: int = 0
    """Documents."""
    refused: list[Refusal] = []


class BuildReport(Displayed, msgspec.Struct, frozen=True):
    ingest: IngestReport
    extract: ExtractReport
    status: Status
    best: tuple[Fact, ...]
    gained: int = 0
    lost: int = 0
    """Facts, as in `Run`."""


class ImportReport(msgspec.Struct, frozen=True):
    kind: Literal["facts", "labels", "answers", "work"]
    rows: int
    matched: int | None = None
    """For known facts: the rows whose head and tail are both entities in the graph."""
    half_matched: int | None = None
    """The other rows that name an entity: only one, or two that are ambiguous or of the wrong types."""
    decisions: int = 0
    """For exported work: the decisions about entities. `rows` counts its labels."""
