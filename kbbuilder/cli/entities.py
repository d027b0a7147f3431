"""The `entity` commands."""

import sys
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from kbbuilder.cli import describe
from kbbuilder.cli.options import json_option, kb_option, with_graph, with_kb
from kbbuilder.cli.output import emit

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase

limit_option = click.option("--limit", type=click.IntRange(1), default=20, show_default=True, metavar="N")


@click.group()
@kb_option
@json_option
def entity() -> None:
    """Search, merge, split, rename and retype entities.

    Give an entity by its name or, where several share it, by its id. Decisions survive re-ingestion and can be undone.
    """


@entity.command()
@click.argument("text")
@limit_option
@with_graph
def search(kb: "KnowledgeBase", text: str, limit: int) -> None:
    """Find entities by part of a name or alias."""
    emit(kb.search_entities(text, limit), describe.entity, "No entity matches.")


@entity.command()
@limit_option
@click.option("--min-score", type=click.FloatRange(0, 1), default=0, metavar="P", help="Only those that reach it.")
@click.option("--accept", is_flag=True, help="Make the merges that would be listed.")
@with_graph
def suggest(kb: "KnowledgeBase", limit: int, min_score: float, accept: bool) -> None:
    """List likely duplicates, and people who may be two.

    With --min-score and no --limit, all that reach the score are taken.
    """
    is_default = click.get_current_context().get_parameter_source("limit") is ParameterSource.DEFAULT
    found = kb.suggest_entities(sys.maxsize if min_score and is_default else limit, min_score=min_score)
    if accept:
        return emit(kb.accept_suggestions(found), describe.decision, "Nothing to merge.")
    emit(found, describe.suggestion, "Nothing to suggest.")


@entity.command()
@click.argument("name", metavar="[ENTITY", required=False)
@click.argument("into", metavar="INTO]", required=False)
@click.option("--file", metavar="FILE", help="Columns `entity` and `into`, or lines of `entity suggest --json`.")
@with_kb
def merge(kb: "KnowledgeBase", name: str | None, into: str | None, file: str | None) -> None:
    """Make ENTITY part of INTO, which keeps its name. With --file, make all of its merges or none."""
    if file is not None and name is None:
        emit(kb.merge_all(file), describe.decision, "Nothing to merge.")
    elif file is None and name is not None and into is not None:
        emit([kb.merge_entities(name, into)], describe.decision)
    else:
        raise click.UsageError("give either ENTITY and INTO, or --file")


@entity.command()
@click.argument("name", metavar="ENTITY")
@click.argument("documents", nargs=-1, required=True, metavar="DOCUMENT...")
@click.option("--name", "new_name", metavar="NAME", help="What to call the new entity.")
@with_graph
def split(kb: "KnowledgeBase", name: str, documents: tuple[str, ...], new_name: str | None) -> None:
    """Make ENTITY's mentions in these documents an entity of their own."""
    emit([kb.split_entity(name, documents, new_name)], describe.decision)


@entity.command()
@click.argument("name", metavar="ENTITY")
@click.argument("new_name", metavar="NAME")
@with_graph
def rename(kb: "KnowledgeBase", name: str, new_name: str) -> None:
    """Give an entity another name. The old one stays as an alias."""
    emit([kb.rename_entity(name, new_name)], describe.decision)


@entity.command()
@click.argument("name", metavar="ENTITY")
@click.argument("kind", metavar="TYPE")
@with_graph
def retype(kb: "KnowledgeBase", name: str, kind: str) -> None:
    """Give an entity another type, such as ORG, PERSON or GPE. Its facts follow."""
    emit([kb.retype_entity(name, kind)], describe.decision)


@entity.command()
@with_graph
def decisions(kb: "KnowledgeBase") -> None:
    """List the merges, splits, renames and retypes, and the facts confirmed and rejected."""
    emit(kb.decisions(), describe.decision, "No decisions.")


@entity.command()
@click.argument("decision", metavar="DECISION_ID")
@with_graph
def undo(kb: "KnowledgeBase", decision: str) -> None:
    """Take a decision back."""
    emit([kb.undo(decision)], lambda undone: f"Undone: {undone.summary}")


COMMANDS = (entity,)
