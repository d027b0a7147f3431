"""The queries of ingestion, labelling and polling cost the same in a graph of any size."""

import re

import neo4j
import pytest

from kbbuilder.graph.transaction import CYPHER, query

HINTED = [
    f"{folder.name}/{file.name.removesuffix('.cypher')}"
    for folder in CYPHER.iterdir()
    if folder.is_dir() and folder.name != "__pycache__"
    for file in folder.iterdir()
    if "USING INDEX SEEK" in file.read_text("utf-8")
]
ORDERED_BY_INDEX = {"arcs/sample_incident", "arcs/sample_parallel", "documents/next_stamp", "documents/sizes"}


def operators(plan):
    yield plan["operatorType"].split("@")[0]
    for child in plan.get("children", ()):
        yield from operators(child)


@pytest.mark.slow
def test_hinted_queries_scan_nothing_even_when_planned_for_an_empty_graph(kb, server):
    kb.status()
    wrong = {}
    with neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver:
        for name in HINTED:
            plan = driver.execute_query(query(name).replace("\n", " EXPLAIN\n", 1)).summary.plan
            # A partial one orders only the rows that tie in the index.
            slow = "Scan|^Sort|^Top" if name in ORDERED_BY_INDEX else "Scan"
            if found := [operator for operator in operators(plan) if re.search(slow, operator)]:
                wrong[name] = found
    assert set(HINTED) > ORDERED_BY_INDEX
    assert wrong == {}
