"""People's verdicts on sentences. They are tied to no document, so ingestion never touches them."""

from collections.abc import Iterable

import msgspec

from kbbuilder.graph.transaction import ROOT, Transaction
from kbbuilder.records import digest
from kbbuilder.records.stored import Verdict


def replace_source(tx: Transaction, source: str, verdicts: Iterable[Verdict]) -> None:
    """Make these the verdicts from this source. If that changes any, every document's labels are pending."""
    rows = {
        verdict.kb_id: msgspec.to_builtins(verdict) | {"kb_id": verdict.kb_id, "sentence_key": _key(verdict.sentence)}
        for verdict in verdicts
    }
    tx.run("material/delete_verdicts", source=source)
    tx.run("material/create_verdicts", rows=list(rows.values()))
    stored = every(tx)
    tx.run("material/set_verdicts_version", root=ROOT, version=digest(msgspec.to_builtins(stored)) if stored else None)


def version(tx: Transaction) -> str | None:
    """A hash of all the verdicts, or None if there are none."""
    found: str | None = tx.run("schema/root", root=ROOT)[0]["verdicts"]
    return found


def every(tx: Transaction) -> list[Verdict]:
    return [msgspec.convert(row, Verdict) for (row,) in tx.run("material/verdicts")]


def on_sentences(tx: Transaction, sentences: Iterable[str]) -> list[Verdict]:
    keys = list({_key(sentence) for sentence in sentences})
    return [msgspec.convert(row, Verdict) for (row,) in tx.run("material/verdicts_on", sentence_keys=keys)]


def _key(sentence: str) -> str:
    return digest(sentence.strip())
