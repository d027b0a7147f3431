"""Runs the named queries in cypher/. Users' text reaches Neo4j only as parameters."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import neo4j

from kbbuilder.config import relationship_type
from kbbuilder.records import digest

ROOT = digest("root")
"""The `kb_id` of the one node that holds the format's version and the write lock."""
CYPHER = files("kbbuilder.cypher")
NO_LIMIT = 2**31 - 1


@cache
def query(name: str) -> str:
    """A query whose hints fix its plan is not planned again as the graph grows, which would cost more than it runs."""
    text = CYPHER.joinpath(f"{name}.cypher").read_text("utf-8")
    if "AND PASSES(c)" in text:
        text = text.replace("AND PASSES(c)", f"AND {query('facts/passes')}")
    return f"CYPHER replan=skip\n{text}" if "USING INDEX SEEK" in text else text


class Transaction:
    def __init__(self, managed: neo4j.ManagedTransaction) -> None:
        self._managed = managed
        self.turnover: list[tuple[dict[str, Any], int]] = []
        """The claim of each fact that this published, with 1, or retracted, with -1."""

    def run(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self.run_text(query(name), **parameters)

    def run_for(self, relations: Iterable[str], name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run a query about the facts of some relations, whose types it writes as FACT."""
        types = "|".join(f"`{relationship_type(relation)}`" for relation in relations)
        return self.run_text(query(name).replace("[f:FACT", f"[f:{types}"), **parameters)

    def run_text(self, text: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self._managed.run(text, parameters))
