"""The schema, as numbered files in cypher/migrations. Each may run twice, so a migration cut short just runs again."""

import os
import re

from kbbuilder.errors import DatabaseError
from kbbuilder.graph.keys import as_number
from kbbuilder.graph.packing import PLACE_KEY_CHARS
from kbbuilder.graph.transaction import CYPHER, ROOT, Transaction

MIGRATIONS = {int(file.name[:4]): file for file in CYPHER.joinpath("migrations").iterdir() if file.name[:4].isdigit()}
FORMAT = max(MIGRATIONS)
OLDEST_SERVER = (5, 26)
PLACE_KEYS = 3
"""The format from which documents have a `place_key`."""
_SHORT_KEYS = 5
_ARCS_AT_ONCE = 20_000


def stored_format(tx: Transaction) -> int:
    """The number of the last migration that the database has had."""
    found: int = next((row["format"] for row in tx.run("schema/root", root=ROOT)), 0)
    check_format(found)
    return found


def check_format(found: int) -> None:
    if found > FORMAT:
        raise DatabaseError(
            f"this database was written by a newer kbbuilder (format {found}; this one knows up to {FORMAT}). "
            "Upgrade kbbuilder to open it"
        )


def check_server(agent: str) -> None:
    """`agent` is what the server calls itself, as in "Neo4j/5.26.0". Aura is always current, whatever its number."""
    if "aura" not in agent and tuple(map(int, re.findall(r"\d+", agent.partition("/")[2])[:2])) < OLDEST_SERVER:
        oldest = ".".join(map(str, OLDEST_SERVER))
        raise DatabaseError(f"the server is {agent.replace('/', ' ')}; kbbuilder needs Neo4j {oldest} or later")


def lacking(tx: Transaction) -> list[int]:
    """The migrations that the database has yet to have, in order."""
    found = stored_format(tx)
    return sorted(number for number in MIGRATIONS if number > found)


def apply(tx: Transaction, number: int) -> None:
    script = re.sub(r"(?m)^//.*", "", MIGRATIONS[number].read_text("utf-8"))
    for statement in filter(str.strip, script.split(";")):
        tx.run_text(statement)


def fill_place_keys(tx: Transaction, after: str) -> str | None:
    """For the next documents in the order of their ids. Returns the last of them, or None if there were none."""
    last: str | None = tx.run("schema/fill_place_keys", after=after, top=os.sep, chars=PLACE_KEY_CHARS)[0]["last"]
    return last


def shorten_keys(tx: Transaction, after: str) -> str | None:
    """As `fill_place_keys`, for the next arcs."""
    rows = tx.run("schema/long_keys", after=after, limit=_ARCS_AT_ONCE)
    tx.run("schema/shorten_keys", arcs=[[kb_id, *map(as_number, keys)] for kb_id, keys in rows if keys])
    return str(rows[-1]["kb_id"]) if rows else None


REWRITES = {PLACE_KEYS: fill_place_keys, _SHORT_KEYS: shorten_keys}
"""What follows a migration's file, a transaction at a time."""


def record(tx: Transaction, number: int) -> None:
    tx.run("schema/await_indexes")
    tx.run("schema/set_format", root=ROOT, format=number)
