"""What a user gives to teach kbbuilder: labelled sentences, known facts and their own entities."""

import msgspec


class LabelledSentence(msgspec.Struct, frozen=True):
    """A text with two arguments, as offsets in code points. The head is the relation's first, wherever it stands."""

    text: str
    head: tuple[int, int]
    tail: tuple[int, int]
    relation: str | None
    """None when the text states no relation between the two."""
    holds: bool = True
    """False when this relation was checked and does not hold, which says nothing of any other."""
    head_type: str | None = None
    tail_type: str | None = None
    document: str | None = None
    """Which document the text is from, so that an evaluation keeps a document on one side."""


class KnownFact(msgspec.Struct, frozen=True):
    """A fact that comes with no sentence. Its arguments are names as the user wrote them."""

    head: str
    relation: str
    tail: str


class GazetteerEntry(msgspec.Struct, frozen=True):
    """One of the user's own entities."""

    id: str
    name: str
    type: str
    aliases: tuple[str, ...] = ()
