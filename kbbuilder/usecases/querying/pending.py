"""How much work the graph's stamps show to be waiting."""

from kbbuilder.graph import Database, known_facts, pending
from kbbuilder.records import digest
from kbbuilder.records.stamps import lacks
from kbbuilder.runtime.models import Models


def count_pending(database: Database, models: Models) -> int:
    wanted = models.stamp()
    waiting = database.read(pending.count, lambda stamp: lacks(stamp, wanted))
    return waiting or int(known_facts_are_stale(database, models))


def known_facts_are_stale(database: Database, models: Models) -> bool:
    return database.read(known_facts.stamp) not in (None, known_facts_stamp(models))


def known_facts_stamp(models: Models) -> str:
    return digest(models.meanings, models.analysis_version)
