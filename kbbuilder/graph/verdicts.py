"""People's verdicts on sentences. They are tied to no document, so ingestion never touches them.

A document is indexed by its sentences when it is labelled. So whichever one a new verdict bears on is either found by
that index and made pending, or is pending already.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from operator import xor

import msgspec

from kbbuilder.graph import pending
from kbbuilder.graph.documents import states
from kbbuilder.graph.transaction import ROOT, Transaction
from kbbuilder.records import digest
from kbbuilder.records.review import REVIEW
from kbbuilder.records.stamps import LABELS
from kbbuilder.records.stored import StoredDocument, Verdict
from kbbuilder.records.wording import text_key

_KEYS_PER_SEARCH = 500


def exchange(tx: Transaction, gone: Iterable[Verdict], come: Iterable[Verdict]) -> dict[str, int]:
    """Delete some verdicts and store others. Returns the length of each document whose labels are now pending."""
    new = {verdict.kb_id: verdict for verdict in come}
    old = _verdicts(tx.run("material/delete_verdicts", ids=list({*new, *(verdict.kb_id for verdict in gone)})))
    changed = {*old} ^ {*new.values()}
    _create(tx, new.values(), _fingerprint(version(tx), changed))
    keys = sorted({text_key(verdict.sentence) for verdict in changed})
    searches = [" ".join(keys[start : start + _KEYS_PER_SEARCH]) for start in range(0, len(keys), _KEYS_PER_SEARCH)]
    holders = {row["kb_id"]: row["chars"] for row in tx.run("review/holders", searches=searches)} if keys else {}
    stamps = {kb_id: state.stamp for kb_id, state in states(tx, list(holders)).items()}
    pending.restamp(tx, {kb_id: {s: v for s, v in stamp.items() if s != LABELS} for kb_id, stamp in stamps.items()})
    return holders


def replace_source(tx: Transaction, source: str, verdicts: Iterable[Verdict]) -> dict[str, int]:
    """Make these the verdicts from this source. Returns what `exchange` does."""
    old = set(_verdicts(tx.run("material/verdicts_from", source=source)))
    new = set({verdict.kb_id: verdict for verdict in verdicts}.values())
    return exchange(tx, old - new, new - old)


def _create(tx: Transaction, verdicts: Iterable[Verdict], fingerprint: str) -> None:
    rows = [
        msgspec.to_builtins(verdict) | {"kb_id": verdict.kb_id, "sentence_key": text_key(verdict.sentence)}
        for verdict in verdicts
    ]
    tx.run("material/create_verdicts", rows=rows)
    tx.run("material/set_verdicts_version", root=ROOT, version=fingerprint)


def _fingerprint(before: str | None, changed: Iterable[Verdict]) -> str:
    """The exclusive or of the verdicts' hashes, which one more or less changes without the others being read."""
    hashes = (int(digest(msgspec.to_builtins(verdict)), 16) for verdict in changed)
    return f"{reduce(xor, hashes, int(before or '0', 16)):x}"


def version(tx: Transaction) -> str | None:
    """A hash of all the verdicts, or None if there are none."""
    found: str | None = tx.run("schema/root", root=ROOT)[0]["verdicts"]
    return found


def every(tx: Transaction) -> list[Verdict]:
    return _verdicts(tx.run("material/verdicts"))


def first(tx: Transaction, limit: int, relations: Collection[str]) -> list[Verdict]:
    """Those on these relations, among the first by id."""
    return _verdicts(tx.run("review/first_verdicts", limit=limit, relations=list(relations)))


def audited(tx: Transaction, models: str) -> list[Verdict]:
    return _verdicts(tx.run("review/audited", models=models))


def answers_about(tx: Transaction, ids: list[str]) -> list[Verdict]:
    """The verdicts that were given in review on the documents that people know by these ids."""
    return _verdicts(tx.run("review/answers_about", documents=ids, review=REVIEW))


def on_sentences(tx: Transaction, sentences: Iterable[str]) -> list[Verdict]:
    if version(tx) is None:
        return []
    return _verdicts(tx.run("material/verdicts_on", sentence_keys=list(set(map(text_key, sentences)))))


def on_documents(tx: Transaction, documents: Iterable[StoredDocument]) -> list[Verdict]:
    return on_sentences(tx, (arc.sentence.text for stored in documents for arc in stored.arcs))


def overtaken(tx: Transaction, documents: Sequence[StoredDocument], read: Iterable[Verdict]) -> set[str]:
    """The documents on whose sentences the verdicts are no longer those that were `read`."""
    changed = {text_key(verdict.sentence) for verdict in {*read} ^ {*on_documents(tx, documents)}}
    return {stored.document.kb_id for stored in documents if changed and not changed.isdisjoint(keys_of(stored))}


def index(tx: Transaction, keys: Mapping[str, Collection[str]]) -> None:
    """Index documents by the `keys_of` their sentences."""
    rows = [{"kb_id": kb_id, "keys": " ".join(sorted(own)) or None} for kb_id, own in keys.items()]
    tx.run("review/index_sentences", documents=rows)


def held(tx: Transaction, sentences: Iterable[str]) -> dict[str, tuple[str, int]]:
    """By `text_key`, for each sentence that some labelled document holds: one such document, and its length."""
    keys = sorted(set(map(text_key, sentences)))
    rows = tx.run("review/held", keys=keys, gone=[]) if keys else []
    return {row["key"]: (row["kb_id"], row["chars"]) for row in rows}


def keys_of(stored: StoredDocument) -> set[str]:
    return set(map(text_key, {arc.sentence.text for arc in stored.arcs}))


def _verdicts(rows: Iterable[Sequence[object]]) -> list[Verdict]:
    return [msgspec.convert(row, Verdict) for (row,) in rows]
