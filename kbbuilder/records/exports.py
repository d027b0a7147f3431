"""What an export is written from, and what it returns."""

from typing import Any

import msgspec

from kbbuilder.records.results import EntitySummary, Fact


class Entry(msgspec.Struct, frozen=True):
    """A fact with its two entities."""

    fact: Fact
    head: EntitySummary
    tail: EntitySummary

    def row(self) -> dict[str, Any]:
        """The fact's row, and what other tools can join its entities by."""
        return self.fact.row() | {
            "head_value": self.head.value,
            "tail_value": self.tail.value,
            "head_external_id": self.head.external_id,
            "tail_external_id": self.tail.external_id,
        }


class Shape(msgspec.Struct, frozen=True):
    """The types of entity that a relation's facts join, and the names in one of them."""

    heads: list[str]
    tails: list[str]
    head: str
    tail: str


class ExportReport(msgspec.Struct, frozen=True):
    path: str
    facts: int
    pending: int
    """Documents that `extract` has yet to read, so that their facts are missing or out of date."""
