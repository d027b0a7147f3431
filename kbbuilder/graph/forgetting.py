"""Finds and erases what outlives a document: verdicts, which quote its sentences, and its name in the run history.

When a document goes, the verdicts on its sentences are marked with hashes of its names. So it can still be forgotten
later by any name that could have removed it. The marks go when the sentence is labelled again.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

import msgspec

from kbbuilder.graph import documents, verdicts
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import digest
from kbbuilder.records.review import REVIEW
from kbbuilder.records.stored import Verdict
from kbbuilder.records.wording import text_key

ERASED = "(erased by remove --forget)"


def quoting(tx: Transaction, ids: list[str]) -> dict[str, set[Verdict]]:
    """For each of these documents: the verdicts on its sentences, and the answers about its earlier versions."""
    if verdicts.version(tx) is None:
        return {}
    stored = documents.parses(tx, ids)
    on_sentence, about = defaultdict(set), defaultdict(set)
    for verdict in verdicts.on_sentences(tx, (each.text for parsed in stored for each in parsed.parse.sentences)):
        on_sentence[text_key(verdict.sentence)].add(verdict)
    for verdict in verdicts.answers_about(tx, [parsed.document.id for parsed in stored]):
        about[verdict.document].add(verdict)
    found = {
        parsed.document.kb_id: about[parsed.document.id].union(
            *(on_sentence.get(text_key(each.text), ()) for each in parsed.parse.sentences)
        )
        for parsed in stored
    }
    return {kb_id: own for kb_id, own in found.items() if own}


def quoting_texts(tx: Transaction, texts: list[str]) -> set[Verdict]:
    """The verdicts whose sentences stand in texts that have no parse, as the rival texts of a URL have none."""
    if not texts or verdicts.version(tx) is None:
        return set()
    return {msgspec.convert(row, Verdict) for (row,) in tx.run("forgetting/quoting_texts", texts=texts)}


def mark(tx: Transaction, names: Mapping[Verdict, Collection[str]]) -> None:
    rows = [{"kb_id": verdict.kb_id, "marks": _marks(own)} for verdict, own in names.items()]
    tx.run("forgetting/mark", rows=rows)


def unmark(tx: Transaction, rulings: Iterable[Verdict]) -> None:
    tx.run("forgetting/unmark", ids=[verdict.kb_id for verdict in rulings])


def outliving(tx: Transaction, names: Collection[str]) -> set[Verdict]:
    """The verdicts on the sentences of documents that had one of these names, or lay under it."""
    folders = [name.rstrip(os.sep) + os.sep for name in names if name.startswith(os.sep)]
    prefixes = [*folders, *(f"{name}#" for name in names)]
    rows = tx.run("forgetting/outliving", marks=_marks(names), names=list(names), prefixes=prefixes, review=REVIEW)
    return {msgspec.convert(row, Verdict) for (row,) in rows}


def repeated(tx: Transaction, keys: Iterable[str], gone: Iterable[str]) -> dict[str, str]:
    """By `text_key`, for each sentence that a labelled document holds which is not `gone`: the id of one."""
    return {row["key"]: row["id"] for row in tx.run("review/held", keys=sorted(keys), gone=list(gone))}


def redactions(tx: Transaction, names_it: Callable[[str], bool]) -> list[dict[str, object]]:
    """The runs that name something, as they would be without it."""
    rows = []
    for run in tx.run("forgetting/runs"):
        redacted = {
            "kb_id": run["kb_id"],
            "places": [place for place in run["places"] if not names_it(place)],
            "refusals": [ERASED if names_it(refusal) else refusal for refusal in run["refusals"]],
            "error": ERASED if run["error"] and names_it(run["error"]) else run["error"],
        }
        if redacted != run.data():
            rows.append(redacted)
    return rows


def redact_runs(tx: Transaction, names_it: Callable[[str], bool]) -> None:
    tx.run("forgetting/redact_runs", rows=redactions(tx, names_it))


def _marks(names: Iterable[str]) -> list[str]:
    return sorted({digest("outlived", name, length=16) for name in names})
