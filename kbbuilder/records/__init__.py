"""The frozen records that pass between kbbuilder's parts."""

from kbbuilder.records.arcs import Arc, Link, Neighbourhood, arc_between, arcs_of, pair_of, pairs_left_out
from kbbuilder.records.documents import MAX_DOCUMENT_CHARS, Document, Refusal, Tag
from kbbuilder.records.ids import digest, entity_id, name_id
from kbbuilder.records.labels import MIN_SCORE, Label, Via, Vote
from kbbuilder.records.parses import (
    CONCEPT,
    DATE,
    KIND,
    ROLE,
    UNKNOWN,
    VALUES,
    Entity,
    Mention,
    MentionKind,
    Parse,
    Sentence,
)
from kbbuilder.records.user_knowledge import GazetteerEntry, KnownFact, LabelledSentence

__all__ = [
    "CONCEPT",
    "DATE",
    "KIND",
    "MAX_DOCUMENT_CHARS",
    "MIN_SCORE",
    "ROLE",
    "UNKNOWN",
    "VALUES",
    "Arc",
    "Document",
    "Entity",
    "GazetteerEntry",
    "KnownFact",
    "Label",
    "LabelledSentence",
    "Link",
    "Mention",
    "MentionKind",
    "Neighbourhood",
    "Parse",
    "Refusal",
    "Sentence",
    "Tag",
    "Via",
    "Vote",
    "arc_between",
    "arcs_of",
    "digest",
    "entity_id",
    "name_id",
    "pair_of",
    "pairs_left_out",
]
