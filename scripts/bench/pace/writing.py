"""Writing entities and arcs, beside neo4j-graphrag's `Neo4jWriter`: one server, the same rows, the same indexes.

The peer keeps one relationship for a pair, so both get one arc of each pair. It is given the very properties that ours
stored. Each first writes a little, to warm the server.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import neo4j
from pace.timing import parsed_sample, seconds

from kbbuilder.config import ServerSettings
from kbbuilder.graph import Database, Login, Transaction, arcs, entities
from kbbuilder.records import Entity
from kbbuilder.runtime.models import Models
from kbbuilder.server import Address, LocalServer, local

SAMPLE_CHARS = 700_000
BATCH = 5000


@contextmanager
def server_with_apoc(folder: Path) -> Iterator[Address]:
    """The peer writes through procedures that kbbuilder's own settings leave out."""

    def plan(conf: str, **rest: Any) -> dict[str, Any]:
        return {"conf": conf.replace("allowlist=", "allowlist=apoc.create.*,apoc.merge.*,"), **rest}

    server = LocalServer(folder / "neo4j", ServerSettings())
    try:
        with patch.object(local, "Plan", plan):
            yield server.start()
    finally:
        server.stop()


def ours(database: Database, named: dict[str, Entity], rows: Sequence[arcs.Row]) -> None:
    def nodes(tx: Transaction, ids: list[str]) -> None:
        entities.retally(tx, {kb_id: Counter(entities.forms_of([(named[kb_id], False)])) for kb_id in ids})

    ids = sorted({entity for arc in rows for entity in (arc.head, arc.tail)})
    for start in range(0, len(ids), BATCH):
        database.write(nodes, ids[start : start + BATCH])
    for start in range(0, len(rows), BATCH):
        database.write(arcs.exchange, [], rows[start : start + BATCH])


def taken_out(driver: neo4j.Driver, expected: int) -> Any:
    """What is stored, as the peer's input. The database is left empty."""
    from neo4j_graphrag.components.types import Neo4jGraph, Neo4jNode, Neo4jRelationship

    nodes = driver.execute_query("MATCH (e:Entity) RETURN properties(e)").records
    edges = driver.execute_query("MATCH (h)-[a:ARC]->(t) RETURN h.kb_id, t.kb_id, properties(a)").records
    if len(edges) != expected:
        raise SystemExit(f"{len(edges)} arcs were stored of {expected}")
    with driver.session() as session:
        session.run("MATCH ()-[a:ARC]->() CALL (a) { DELETE a } IN TRANSACTIONS OF 10000 ROWS").consume()
        session.run("MATCH (e:Entity) DELETE e").consume()
    return Neo4jGraph(
        nodes=[Neo4jNode(id=own["kb_id"], label="Entity", properties=own) for (own,) in nodes],
        relationships=[
            Neo4jRelationship(start_node_id=h, end_node_id=t, type="ARC", properties=a) for h, t, a in edges
        ],
    )


def write(text: Path) -> dict[str, float]:
    from neo4j_graphrag.components.kg_writer import Neo4jWriter

    with TemporaryDirectory() as folder:
        sample = parsed_sample(text, Models(Path(folder)), SAMPLE_CHARS)
        named = {entity.kb_id: entity for each in sample for entity in each.parse.entities}
        rows = list({(arc.head, arc.tail): arc for each in sample for arc in arcs.derived(each, {}, {})}.values())
        with (
            server_with_apoc(Path(folder)) as address,
            closing(Database(Login(address.uri, address.username, address.password))) as database,
            neo4j.GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver,
        ):
            writer = Neo4jWriter(driver, batch_size=BATCH)
            for part in (rows[:BATCH], rows[BATCH:]):
                own = seconds(lambda: ours(database, named, part))  # noqa: B023
                graph = taken_out(driver, len(part))
                theirs = seconds(lambda: asyncio.run(writer.run(graph)))  # noqa: B023
                taken_out(driver, len(part))
    rates = {"arcs_per_second": round(len(part) / own), "peer": round(len(part) / theirs)}
    return {"score": round(theirs / own, 2), **rates, "arcs": len(part)}
