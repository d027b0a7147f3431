"""An arc keeps its votes as a list of JSON objects, since a Neo4j property cannot hold a map."""

import msgspec

from kbbuilder.records import Via, Vote
from kbbuilder.records.stored import Ballot


class _Stored(msgspec.Struct, omit_defaults=True):
    extractor: str
    relation: str
    score: float
    version: str
    inverse: bool = False
    inferred: bool = False
    reason: str = ""
    via: Via | None = None


def encode_ballot(ballot: Ballot) -> str:
    vote = ballot.vote
    stored = _Stored(
        ballot.extractor, vote.relation, vote.score, ballot.version, vote.inverse, vote.inferred, vote.reason, vote.via
    )
    return msgspec.json.encode(stored).decode()


def decode_ballot(arc: str, text: str) -> Ballot:
    stored = msgspec.json.decode(text, type=_Stored)
    vote = Vote(arc, stored.relation, stored.inverse, stored.score, stored.reason, stored.inferred, stored.via)
    return Ballot(stored.extractor, stored.version, vote)
