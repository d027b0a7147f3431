"""The `entity` commands."""

from typing import TYPE_CHECKING

import click

from kbbuilder.cli import describe
from kbbuilder.cli.options import json_option, kb_option, with_kb
from kbbuilder.cli.output import emit

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase

limit_option = click.option("--limit", type=click.IntRange(1), default=20, show_default=True, metavar="N")


@click.group()
@kb_option
@json_option
def entity() -> None:
    """Search, merge, split and rename entities.

    Give an entity by its name or, where several share it, by its id. Decisions survive re-ingestion and can be undone.
    """


@entity.command()
@click.argument("text")
@limit_option
@with_kb
def search(kb: "KnowledgeBase", text: str, limit: int) -> None:
    """Find entities by part of a name or alias."""
    emit(kb.search_entities(text, limit), describe.entity, "No entity matches.")


@entity.command()
@limit_option
@with_kb
def suggest(kb: "KnowledgeBase", limit: int) -> None:
    """List likely duplicates, and people who may be two."""
    emit(kb.suggest_entities(limit), describe.suggestion, "Nothing to suggest.")


@entity.command()
@click.argument("name", metavar="ENTITY")
@click.argument("into")
@with_kb
def merge(kb: "KnowledgeBase", name: str, into: str) -> None:
    """Make ENTITY part of INTO, which keeps its name."""
    emit([kb.merge_entities(name, into)], describe.decision)


@entity.command()
@click.argument("name", metavar="ENTITY")
@click.argument("documents", nargs=-1, required=True, metavar="DOCUMENT...")
@click.option("--name", "new_name", metavar="NAME", help="What to call the new entity.")
@with_kb
def split(kb: "KnowledgeBase", name: str, documents: tuple[str, ...], new_name: str | None) -> None:
    """Make ENTITY's mentions in these documents an entity of their own."""
    emit([kb.split_entity(name, documents, new_name)], describe.decision)


@entity.command()
@click.argument("name", metavar="ENTITY")
@click.argument("new_name", metavar="NAME")
@with_kb
def rename(kb: "KnowledgeBase", name: str, new_name: str) -> None:
    """Give an entity another name. The old one stays as an alias."""
    emit([kb.rename_entity(name, new_name)], describe.decision)


@entity.command()
@with_kb
def decisions(kb: "KnowledgeBase") -> None:
    """List the merges, splits and renames."""
    emit(kb.decisions(), describe.decision, "No decisions.")


@entity.command()
@click.argument("decision", metavar="DECISION_ID")
@with_kb
def undo(kb: "KnowledgeBase", decision: str) -> None:
    """Take a decision back."""
    emit([kb.undo(decision)], lambda undone: f"Undone: {undone.summary}")


COMMANDS = (entity,)
