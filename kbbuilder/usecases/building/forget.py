"""Says what outlives a removed document, and for `remove --forget` erases as much of it as can be erased."""

import logging
import os
import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from msgspec.structs import replace

from kbbuilder.extractors.discovery import saved
from kbbuilder.graph import (
    Database,
    Transaction,
    decisions,
    documents,
    entities,
    fact_verdicts,
    facts,
    forgetting,
    pending,
    verdicts,
)
from kbbuilder.records.review import REVIEW
from kbbuilder.records.stamps import LABELS
from kbbuilder.records.stored import Decision, Verdict
from kbbuilder.records.wording import text_key
from kbbuilder.runtime.models import Models
from kbbuilder.runtime.pool.worker_pool import batched
from kbbuilder.runtime.portable_files import EVALUATION
from kbbuilder.runtime.progress import plural
from kbbuilder.usecases.building.source_index import Withdrawal

log = logging.getLogger(__name__)

_NAMED = 20


class Survivors(NamedTuple):
    dormant: set[Verdict]
    """Their sentences are in no other document."""
    repeated: dict[Verdict, str]
    """With the id of another document that has the sentence."""

    @property
    def sentences(self) -> int:
        return _sentences(self.dormant)


def survivors(database: Database, loss: Withdrawal, names: Collection[str] = ()) -> Survivors:
    """The verdicts that quote the texts of a withdrawal, or of documents that once had these names."""
    quoting = set().union(*loss.verdicts.values(), database.read(forgetting.outliving, names) if names else ())
    keys = {verdict: text_key(verdict.sentence) for verdict in quoting}
    gone = {each.kb_id for each in loss.removed + loss.replaced}
    held = database.read(forgetting.repeated, {*keys.values()}, gone) if keys else {}
    if names and {*keys.values()} - held.keys():
        held = _unlabelled_holders(database, {*keys.values()}, gone) | held
    repeated = {verdict: held[key] for verdict, key in keys.items() if key in held}
    return Survivors(quoting - repeated.keys(), repeated)


def _unlabelled_holders(database: Database, keys: set[str], gone: set[str]) -> dict[str, str]:
    """A document's sentences are indexed only once it is labelled."""
    count = database.read(pending.count, lambda stamp: LABELS not in stamp)
    sizes = database.read(pending.find, lambda stamp: LABELS not in stamp, count)
    return {
        key: parsed.document.id
        for ids in batched(sorted(sizes.keys() - gone), sizes.__getitem__)
        for parsed in database.read(documents.parses, ids)
        for key in keys.intersection(text_key(sentence.text) for sentence in parsed.parse.sentences)
    }


def name_survivors_of_removal(database: Database, loss: Withdrawal) -> None:
    if count := survivors(database, loss).sentences:
        log.warning(
            "Kept %s of what was removed, in verdicts that train models and apply if the text comes back. "
            "To erase them, run the same command with --forget",
            plural(count, "reviewed sentence"),
        )


def name_survivors_of_sync(database: Database, loss: Withdrawal) -> None:
    dormant = survivors(database, loss).dormant
    counts = {each: count for each in loss.removed if (count := _sentences(loss.verdicts.get(each, set()) & dormant))}
    for each in list(counts)[:_NAMED]:
        message = "Kept %s of %s, which was removed. To erase them, run `kbbuilder remove --forget %s`"
        log.warning(message, plural(counts[each], "reviewed sentence"), each.name, each.kb_id)
    if len(counts) > _NAMED:
        message = "Kept the reviewed sentences of %s more. `kbbuilder remove --forget` takes their old paths"
        log.warning(message, plural(len(counts) - _NAMED, "removed document"))


def has_traces(database: Database, names: Collection[str]) -> bool:
    return bool(database.read(forgetting.outliving, names) or database.read(forgetting.redactions, _naming(names)))


def forget(database: Database, models: Models, loss: Withdrawal, names: Collection[str]) -> dict[str, int]:
    """Erase what is left of the documents of a withdrawal, and of those that once had these names.

    Returns the documents whose labels are now pending, with their lengths.
    """
    left = survivors(database, loss, names)
    records = [f"{each.source}: {each.id}" for each in loss.removed]
    touched = database.write(
        _erase, left, _naming(names, [*records, *(each.id for each in loss.removed if each.id == each.source)])
    )
    if left.dormant:
        (models.folder / EVALUATION).unlink(missing_ok=True)  # Its warnings may quote them.
    log.info("Erased %s", plural(left.sentences, "reviewed sentence"))
    for remark in _out_of_reach(database, models, left):
        log.warning("%s", remark)
    return touched


def _erase(tx: Transaction, left: Survivors, names_it: Callable[[str], bool]) -> dict[str, int]:
    answers = {each: document for each, document in left.repeated.items() if each.source == REVIEW}
    touched = verdicts.exchange(
        tx, [*left.dormant, *answers], (replace(each, document=id) for each, id in answers.items())
    )
    forgetting.unmark(tx, left.repeated)
    forgetting.redact_runs(tx, names_it)
    return touched


def _out_of_reach(database: Database, models: Models, left: Survivors) -> list[str]:
    remarks = []
    if left.repeated:
        others = ", ".join(sorted({*left.repeated.values()})[:_NAMED])
        remarks.append(f"Kept {plural(_sentences(left.repeated), 'reviewed sentence')} that {others} also holds")
    if files := sorted({each.source for each in left.dormant} - {REVIEW}):
        remarks.append(f"Importing {', '.join(files)} again would bring erased sentences back")
    if orphans := database.read(_orphaned_decisions):
        remarks.append(
            "These decisions still name entities or documents that are gone. `kbbuilder entity undo ID` erases one: "
            + ", ".join(each.kb_id for each in orphans[:_NAMED])
        )
    if any(models.models_folder.glob("*/*")):
        remarks.append(
            f"Trained models can hold words and phrases of removed text. Delete {models.models_folder} and train again"
        )
    if (models.folder / saved.FILE).exists():
        remarks.append(f"{models.folder / saved.FILE} holds vectors of sampled sentences, until the next `discover`")
    remarks.append(
        "Earlier dumps, exports, reports and review sheets are unchanged, as are patterns and seeds in the config. "
        "Neo4j's own files can hold deleted text until `kbbuilder db compact`"
    )
    return remarks


def _orphaned_decisions(tx: Transaction) -> list[Decision]:
    decided = decisions.every(tx)
    stored = documents.states(tx, [kb_id for each in decided for kb_id in each.documents])
    present = entities.with_prefixes(tx, {each.into or each.entity for each in decided})
    applied = {each.kb_id for each in decided if each.kind == "merge" and decisions.applied_in(tx, each)}
    judged = fact_verdicts.every(tx)
    claimed = {fact.kb_id for fact in facts.read(tx, list(judged.values()), 0)}
    return [
        each
        for each in decided
        if not stored.keys() >= {*each.documents}
        or (each.kind in ("rename", "retype") and not present[each.entity])
        or (each.kind == "merge" and each.kb_id not in applied)
        or (each in judged and judged[each] not in claimed)
    ]


def _naming(names: Collection[str], more: Collection[str] = ()) -> Callable[[str], bool]:
    """Whether a line of the run history is about one of these paths, feeds or records. Its parts end in colons."""
    whole = {*names, *more}
    paths = [re.escape(name) for name in names if name.startswith(os.sep)]
    within = re.compile(rf"(?<![^\s'\"(])(?:{'|'.join(paths)})(?![^\s'\":#,){os.sep}])") if paths else None

    def names_it(line: str) -> bool:
        source, record, *_ = *line.split(": ", 2), ""
        return not whole.isdisjoint((source, record, f"{source}: {record}")) or bool(within and within.search(line))

    return names_it


def _sentences(rulings: Collection[Verdict]) -> int:
    return len({text_key(verdict.sentence) for verdict in rulings})
