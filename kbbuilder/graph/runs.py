"""One `KbRun` node for each run. It has no relationships, and holds hashes in place of anything that a document said.

A fact gained or lost is counted in the transaction that does it. So each change is counted for exactly one run,
however runs overlap or end, and no run has to look at the facts that it left alone.
"""

import sqlite3
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from kbbuilder.graph.transaction import Transaction
from kbbuilder.records.runs import Change, Run

KEPT = 200
"""Runs of each command, so that a busy worker does not push the nightly builds out."""
LISTED = 100
_STAGE = "seconds_"


class Journal:
    """Writes one run's node. It nets the run's changes in a temporary file, so that memory does not grow with them."""

    def __init__(self, kb_id: str, describe: Callable[[], Mapping[str, Any]]) -> None:
        self._kb_id, self._describe = kb_id, describe
        self.is_written = False
        self._locked_seconds = 0.0
        self._net = sqlite3.connect("", check_same_thread=False)
        self._net.execute("CREATE TABLE net (claim PRIMARY KEY, net, confidence, head, relation, tail) WITHOUT ROWID")

    def close(self) -> None:
        self._net.close()

    def count(self, tx: Transaction) -> None:
        """Add what this transaction did to the run's counts. It is forgotten here unless `committed` follows."""
        self._net.rollback()
        gained = lost = 0
        for claim, change in tx.turnover:
            (before,) = self._net.execute("SELECT net FROM net WHERE claim = ?", (claim["kb_id"],)).fetchone() or (0,)
            after = before + change
            gained += max(after, 0) - max(before, 0)
            lost += min(before, 0) - min(after, 0)
            row = (claim["kb_id"], after, claim["confidence"], claim["head"], claim["relation"], claim["tail"])
            self._net.execute("REPLACE INTO net VALUES (?, ?, ?, ?, ?, ?)", row)
        if tx.turnover:
            self.write(tx, gained=gained, lost=lost)

    def committed(self, locked_seconds: float) -> None:
        self._net.commit()
        self._locked_seconds += locked_seconds

    def totals(self) -> tuple[int, int]:
        """The facts gained and lost."""
        gained, lost = self._net.execute("SELECT total(max(net, 0)), total(max(-net, 0)) FROM net").fetchone()
        return int(gained), int(lost)

    def write(self, tx: Transaction, /, *, gained: int = 0, lost: int = 0, **more: Any) -> None:
        self.is_written = True
        properties = {**self._describe(), **more, "locked_seconds": round(self._locked_seconds, 3)}
        properties |= {_STAGE + stage: seconds for stage, seconds in properties.pop("timings").items()}
        tx.run("runs/write", id=self._kb_id, properties=properties, gained=gained, lost=lost)

    def finish(self, tx: Transaction, *, list_lost: bool) -> None:
        self._net.rollback()
        best = f"ORDER BY confidence DESC, claim LIMIT {LISTED}"
        gained = self._net.execute(f"SELECT claim FROM net WHERE net > 0 {best}").fetchall()
        lost = self._net.execute(f"SELECT head, relation, tail FROM net WHERE net < 0 {best}").fetchall() * list_lost
        self.write(
            tx,
            gained_claims=[claim for (claim,) in gained],
            lost_heads=[head for head, _, _ in lost],
            lost_relations=[relation for _, relation, _ in lost],
            lost_tails=[tail for _, _, tail in lost],
        )
        tx.run("runs/prune", command=self._describe()["command"], keep=KEPT)


def latest(
    tx: Transaction,
    limit: int,
    is_alive: Callable[[str, float], bool],
    *,
    command: str | None = None,
    with_facts: bool = False,
) -> list[Run]:
    """Newest first. `is_alive` judges an unfinished run by its process, and the seconds since it last wrote."""
    runs = []
    for node, silence in tx.run("runs/latest", limit=limit, command=command):
        timings = {key.removeprefix(_STAGE): node[key] for key in sorted(node) if key.startswith(_STAGE)}
        if node["outcome"] == "running" and not is_alive(node["process"], silence):
            node["outcome"] = "killed"
        run = msgspec.convert(node | {"timings": timings}, Run)
        runs.append(_with_facts(tx, run, node) if with_facts and (run.gained or run.lost) else run)
    return runs


def _with_facts(tx: Transaction, run: Run, node: Mapping[str, Any]) -> Run:
    ends = zip(*(node.get(f"lost_{part}", ()) for part in ("heads", "relations", "tails")), strict=True)
    [(gained, lost)] = tx.run("runs/changes", gained=node.get("gained_claims", []), lost=list(map(list, ends)))
    return msgspec.structs.replace(
        run, gained_facts=tuple(Change(*fact) for fact in gained), lost_facts=tuple(Change(*fact) for fact in lost)
    )
