"""Copies a whole database, the user's own data and schema included, into an empty one. Nobody else may use either.

The copy is made of what queries can reach, so it holds no trace of what was deleted.
"""

from array import array
from collections.abc import Iterable, Iterator
from typing import Any

import neo4j

from kbbuilder.errors import DatabaseError
from kbbuilder.graph.database import Database
from kbbuilder.graph.transaction import query

_FETCHED_ROWS = 200
_BATCH_BYTES = 4_000_000
_VALUE_BYTES = 50
"""About what a property, or an item of a list, costs a transaction besides its text."""


def copy_database(source: Database, target: Database) -> None:
    with source.session(fetch_size=_FETCHED_ROWS) as old, target.session() as new:
        for index in new.run(query("copy/indexes")).data():
            new.run(query("copy/drop_index"), name=index["name"]).consume()
        _copy_graph(old, new)
        _copy_schema(old, new)
        before, after = (each.run(query("copy/counts")).data() for each in (old, new))
    if before != after:
        raise DatabaseError(f"the copy of the graph has {after[0]} where the original has {before[0]}")


def _copy_graph(old: neo4j.Session, new: neo4j.Session) -> None:
    new_ids = array("q")
    for rows in _batches(old.run(query("copy/nodes"))):
        for old_id, new_id in new.run(query("copy/create_nodes"), rows=rows):
            new_ids.extend([-1] * (old_id + 1 - len(new_ids)))
            new_ids[old_id] = new_id
    for rows in _batches(old.run(query("copy/relationships"))):
        moved = [row | {"head": new_ids[row["head"]], "tail": new_ids[row["tail"]]} for row in rows]
        new.run(query("copy/create_relationships"), rows=moved).consume()


def _copy_schema(old: neo4j.Session, new: neo4j.Session) -> None:
    """After the data, because an index is filled much faster at once than row by row."""
    indexes = sorted(old.run(query("copy/indexes")).data(), key=lambda index: index["type"] != "LOOKUP")
    for each in (*indexes, *old.run(query("copy/constraints")).data()):
        new.run(each["statement"]).consume()
    for index in indexes:
        if index["state"] == "ONLINE":
            new.run(query("copy/await_index"), name=index["name"]).consume()


def _batches(records: Iterable[neo4j.Record]) -> Iterator[list[dict[str, Any]]]:
    rows, size = [], 0
    for record in records:
        rows.append(dict(record))
        size += 4 * _VALUE_BYTES + sum(map(_size, record["properties"].values()))
        if size >= _BATCH_BYTES:
            yield rows
            rows, size = [], 0
    if rows:
        yield rows


def _size(value: object) -> int:
    if isinstance(value, list):
        return _VALUE_BYTES + sum(map(_size, value))
    return _VALUE_BYTES + (len(value) if isinstance(value, str | bytes) else 0)
