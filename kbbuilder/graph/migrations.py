"""The schema, as numbered files in cypher/migrations. Each may run twice, so a migration cut short just runs again."""

import re

from kbbuilder.errors import DatabaseError
from kbbuilder.graph.transaction import CYPHER, ROOT, Transaction

MIGRATIONS = {int(file.name[:4]): file for file in CYPHER.joinpath("migrations").iterdir() if file.name[:4].isdigit()}
FORMAT = max(MIGRATIONS)
OLDEST_SERVER = (5, 23)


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


def check_server(tx: Transaction) -> None:
    version = tx.run("schema/server")[0]["version"]
    if "aura" not in version and tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_SERVER:
        raise DatabaseError(f"the server is Neo4j {version}; kbbuilder needs 5.23 or later")


def apply(tx: Transaction, number: int) -> None:
    script = re.sub(r"(?m)^//.*", "", MIGRATIONS[number].read_text("utf-8"))
    for statement in filter(str.strip, script.split(";")):
        tx.run_text(statement)


def record(tx: Transaction, number: int) -> None:
    tx.run("schema/await_indexes")
    tx.run("schema/set_format", root=ROOT, format=number)
