"""Joins the explorer's page to what it reads and what it changes."""

import secrets
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from kbbuilder.errors import InputError
from kbbuilder.outputs.report import render_live_page
from kbbuilder.outputs.report.views import View
from kbbuilder.records.answers import Answer
from kbbuilder.records.display import shortened
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.serving.corrections import Corrections, Done
from kbbuilder.usecases.serving.decided import Decided
from kbbuilder.usecases.serving.follow_up import FollowUp
from kbbuilder.usecases.serving.overview import overview_page
from kbbuilder.usecases.serving.pages import Pages
from kbbuilder.usecases.serving.questions import Questions
from kbbuilder.usecases.serving.reader import Reader
from kbbuilder.usecases.serving.web import Site, application

UNDOABLE = 100
"""So many of the last changes can be undone exactly. Any decision can be taken back at any time."""


def serve(connection: Connection, models: Callable[[], Models], ask: Callable[[str], Answer], port: int) -> Site:
    """`models` gives those of the folder as it is now."""
    database = connection.database()
    pages, reader, follow_up = Pages(database, models, ask), Reader(database, models), FollowUp(database, models)
    corrections, decided = Corrections(models, reader, follow_up), Decided(database)
    questions = Questions(connection, models, follow_up)
    reversals: dict[str, Callable[[], Done]] = {}

    def undoable(correct: Callable[..., Done]) -> Callable[..., View]:
        @wraps(correct)
        def change(**fields: Any) -> View:
            done, key = correct(**fields), secrets.token_hex(8)
            reversals[key] = done.reverse
            for old in list(reversals)[:-UNDOABLE]:
                reversals.pop(old, None)
            return told(done.summary, done) | {"undo": key}

        return change

    def undo(change: str) -> View:
        if not (reverse := reversals.pop(change, None)):
            raise InputError("that was undone already, or is too long ago; look under Changes")
        return told("Undone", reverse())

    def told(summary: str, done: Done) -> View:
        return {"summary": shortened(summary), "entity": done.entity, "working": follow_up.is_working}

    def state() -> View:
        own = {"working": follow_up.is_working, "pending": follow_up.is_anything_pending()}
        return pages.choices() | own | {"failure": own["pending"] and follow_up.failure}

    def overview() -> View:
        return database.read(overview_page, models().config.relations)

    reads = {
        **_by_name(pages.entity, pages.entities, pages.timeline, pages.remarks, pages.documents, pages.ask),
        **_by_name(pages.fact, pages.facts, pages.sentences, pages.conflicts, reader.document, reader.relations),
        **_by_name(state, overview, decided.decisions, decided.judged, decided.answers),
    }
    changes = _by_name(undo, questions.review)
    for name in ("judge", "label", "withdraw", "merge", "split", "rename", "retype", "revoke"):
        changes[name] = undoable(getattr(corrections, name))
    page, policy = render_live_page(models().folder.name)
    return Site(partial(application, page=page, policy=policy, reads=reads, changes=changes), port, follow_up.close)


def _by_name(*handlers: Callable[..., object]) -> dict[str, Callable[..., object]]:
    return {handler.__name__: handler for handler in handlers}
