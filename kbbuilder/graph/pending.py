"""Finds documents by their stamps. There are few distinct stamps, so an idle poll costs the same at any size."""

from collections.abc import Callable, Iterator, Mapping

from kbbuilder.graph.documents import REMOVED, states
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records.stamps import PARSE, Stamp, decode_stamp, encode_stamp

Test = Callable[[Stamp], bool]


def stamps(tx: Transaction) -> Iterator[Stamp]:
    after = ""
    while rows := tx.run("documents/next_stamp", after=after):
        after = rows[0]["stamp"]
        yield decode_stamp(after)


def find(tx: Transaction, is_pending: Test, limit: int) -> dict[str, int]:
    """The length of each pending document, by its `kb_id`."""
    return {
        row["kb_id"]: row["chars"] for row in tx.run("documents/stamped", stamps=_where(tx, is_pending), limit=limit)
    }


def count(tx: Transaction, is_pending: Test) -> int:
    return int(tx.run("documents/count_stamped", stamps=_where(tx, is_pending))[0]["documents"])


def restamp(tx: Transaction, documents: Mapping[str, Stamp]) -> None:
    rows = [{"kb_id": kb_id, "stamp": encode_stamp(stamp)} for kb_id, stamp in documents.items()]
    tx.run("documents/update", documents=rows)


def relink(tx: Transaction, documents: list[str]) -> None:
    """Make everything pending for these documents but their parse."""
    stored = states(tx, documents).items()
    restamp(tx, {kb_id: {PARSE: state.stamp[PARSE]} for kb_id, state in stored if state.version != REMOVED})


def _where(tx: Transaction, test: Test) -> list[str]:
    return [encode_stamp(stamp) for stamp in stamps(tx) if test(stamp)]
