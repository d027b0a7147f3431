"""What `KnowledgeBase.graph` returns."""

from collections.abc import Mapping

import msgspec

from kbbuilder.records.display import Displayed
from kbbuilder.records.results import EntitySummary
from kbbuilder.records.stored import Span


class GraphArc(Displayed, msgspec.Struct, frozen=True):
    """An arc, or its mirror image. `head` and `tail` are entity names, and the spans are offsets in the document."""

    kb_id: str
    """An arc and its mirror image share it."""
    head: str
    tail: str
    head_id: str
    tail_id: str
    relations: tuple[str, ...]
    """The believed labels that read from head to tail."""
    inverse_relations: tuple[str, ...]
    """Those that read from tail to head. A symmetric relation is in both."""
    document: str
    sentence: str | None
    head_span: Span | None
    tail_span: Span | None
    imported: bool
    """It stands for a known fact, and has no sentence."""
    mirrored: bool

    def mirror(self) -> "GraphArc":
        return msgspec.structs.replace(
            self,
            head=self.tail,
            tail=self.head,
            head_id=self.tail_id,
            tail_id=self.head_id,
            relations=self.inverse_relations,
            inverse_relations=self.relations,
            head_span=self.tail_span,
            tail_span=self.head_span,
            mirrored=not self.mirrored,
        )


class Subgraph(Displayed, msgspec.Struct, frozen=True):
    """Some arcs as they are stored, and their entities. Both are in the order of their ids."""

    entities: tuple[EntitySummary, ...]
    arcs: tuple[GraphArc, ...]
    steps: Mapping[str, int] = {}
    """In a neighbourhood, by entity id: how many of these arcs lie between it and the centre."""
