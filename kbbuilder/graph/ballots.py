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
    against: bool = False


def encode_ballot(ballot: Ballot) -> str:
    vote = ballot.vote
    how = vote.inverse, vote.inferred, vote.reason, vote.via, vote.against
    return msgspec.json.encode(_Stored(ballot.extractor, vote.relation, vote.score, ballot.version, *how)).decode()


def decode_ballot(arc: str, text: str) -> Ballot:
    own = msgspec.json.decode(text, type=_Stored)
    vote = Vote(arc, own.relation, own.inverse, own.score, own.reason, own.inferred, own.via, own.against)
    return Ballot(own.extractor, own.version, vote)
