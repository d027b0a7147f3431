"""Identifiers. Each is a hash of what it names, so that no two runs can disagree about one."""

import hashlib
import json

ID_LENGTH = 24
NAME_ID_LENGTH = 20
ARC_ID_LENGTH = 40
"""An arc's id starts with its document's, and the id of evidence with its arc's."""

_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest(*parts: object, length: int = ID_LENGTH) -> str:
    """Hash JSON-like values.

    >>> digest("a", "b") == digest("ab")
    False
    """
    return hashlib.sha256(_encode(parts).encode()).hexdigest()[:length]


def name_id(key: str) -> str:
    """The prefix that the ids of all entities with this normalised name share, whatever their type."""
    return digest("name", key, length=NAME_ID_LENGTH)


def entity_id(key: str, family: str) -> str:
    """An entity's id, from its normalised name and its family of types.

    A name that a user gives without a type, in a seed or a known fact, is looked up by the prefix.

    >>> entity_id("jordan", "person").startswith(name_id("jordan"))
    True
    """
    return name_id(key) + digest("family", family, length=6)


def claim_id(head: str, relation: str, tail: str) -> str:
    """The id of a claim and of its fact, from those of its entities. A symmetric relation's come sorted."""
    return digest("fact", head, relation, tail)
