"""Moves people's work, their labels and their decisions about entities, from one database to another.

Importing adds to what is there: a line replaces only its own earlier self, or the earlier answer to its question.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from kbbuilder.config import Config
from kbbuilder.errors import UsageError
from kbbuilder.graph import Database, Transaction, decisions, documents, entities, review, verdicts
from kbbuilder.outputs import replacing
from kbbuilder.records import digest
from kbbuilder.records.exported_lines import DecisionLine, LabelLine, Landmark, Written
from kbbuilder.records.review import REVIEW
from kbbuilder.records.stored import Decision, Verdict
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.pool.worker_pool import batched
from kbbuilder.runtime.progress import plural
from kbbuilder.usecases.review.answers import record
from kbbuilder.usecases.transfer.export import writable

log = logging.getLogger(__name__)


def export_work(
    connection: Connection, config: Config, path: Path, *, with_labels: bool, with_decisions: bool
) -> Written:
    if path.suffix.lower() != ".jsonl":
        raise UsageError(f"labels and decisions are written as JSON Lines; end the name of {path.name} with .jsonl")
    target, database = writable(connection, config, path), connection.database()
    labels = [LabelLine(**asdict(each)) for each in database.read(verdicts.every)] if with_labels else []
    decided = [
        DecisionLine(**asdict(each), landmarks=tuple(_landmarks(database, each.documents)))
        for each in (database.read(decisions.every) if with_decisions else ())
    ]
    with replacing(target) as file:
        file.write(msgspec.json.Encoder().encode_lines([*decided, *labels]))
    return Written(str(target), labels=len(labels), decisions=len(decided))


def _landmarks(database: Database, ids: Iterable[str]) -> Iterator[Landmark]:
    for some in batched(sorted(ids), lambda _: 1, 100):
        for parsed in database.read(documents.parses, some):
            document = parsed.document
            yield Landmark(document.kb_id, document.id, len(document.text), digest(document.text))


def import_work(database: Database, labels: Sequence[LabelLine], decided: Sequence[DecisionLine]) -> dict[str, int]:
    """All or nothing. Returns the documents whose labels are now pending, with their lengths."""
    wanted = [landmark for line in decided for landmark in line.landmarks]
    present = database.read(documents.states, [landmark.kb_id for landmark in wanted])
    lengths = {landmark.chars for landmark in wanted if landmark.kb_id not in present}
    by_text: dict[str, list[Landmark]] = defaultdict(list)
    for landmark in _landmarks(database, database.read(review.documents_of_lengths, lengths) if lengths else ()):
        by_text[landmark.text_hash].append(landmark)
    settled = []
    for line in decided:
        moved = {
            each.kb_id: _found(each, by_text[each.text_hash]) for each in line.landmarks if each.kb_id not in present
        }
        if absent := [kb_id for kb_id, found in moved.items() if not found]:
            message = "%s: %s not here. If they come under other paths, import this file again then"
            log.warning(message, line.summary, plural(len(absent), "document") + (" are" if absent[1:] else " is"))
        ids = {new for old in line.documents for new in moved.get(old) or [old]}
        settled.append(replace(msgspec.convert(asdict(line), Decision), documents=tuple(sorted(ids))))
    return database.write(_store, [Verdict(**asdict(line)) for line in labels], settled)


def _found(landmark: Landmark, copies: Sequence[Landmark]) -> list[str]:
    """Of several documents with the text, those whose ids end most like this one's."""

    def likeness(copy: Landmark) -> int:
        parts = zip(*(reversed(re.split(r"[/\\]", each.id)) for each in (copy, landmark)), strict=False)
        return next((place for place, (one, other) in enumerate([*parts, (0, 1)]) if one != other))

    best = max(map(likeness, copies), default=0)
    return [copy.kb_id for copy in copies if likeness(copy) == best]


def _store(tx: Transaction, labels: Sequence[Verdict], decided: Sequence[Decision]) -> dict[str, int]:
    answers: dict[str | None, list[Verdict]] = defaultdict(list)
    for verdict in labels:
        if verdict.source == REVIEW:
            answers[verdict.question].append(verdict)
    pending = verdicts.exchange(tx, (), (each for each in labels if each.source != REVIEW))
    pending |= record(tx, answers.values()).documents
    _decide(tx, decided)
    return pending


def _decide(tx: Transaction, decided: Sequence[Decision]) -> None:
    stored = {each.kb_id: each for each in decisions.every(tx)}
    for decision in decided:
        old = stored.get(decision.kb_id)
        if old == decision:
            continue
        # Two people may have merged the same two entities, each the other way round.
        if decisions.is_circular(tx, decision):
            continue
        if old:
            decisions.revoke(tx, old)
        decisions.record(tx, decision)
        if decision.kind == "rename":
            entities.rename(tx, decision.entity)
