"""The commands that ask about a knowledge base."""

from typing import TYPE_CHECKING, Any

import click

from kbbuilder.cli import describe
from kbbuilder.cli.options import confidence_option, with_kb
from kbbuilder.cli.output import emit

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase


@click.command()
@click.option("--relation", metavar="NAME", help="Only this relation.")
@click.option("--entity", metavar="NAME", help="Only facts with this entity, by name or id, at either end.")
@confidence_option
@click.option("--conflicts", is_flag=True, help="Only facts that have a rival.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="At most this many facts.")
@click.option(
    "--max-evidence", type=click.IntRange(1), metavar="N", help="With --json, at most this many sentences each."
)
@with_kb
def facts(kb: "KnowledgeBase", **filters: Any) -> None:
    """List facts with their sentences, best first."""
    emit(kb.facts(**filters), describe.fact, "No facts.")


@click.command()
@click.argument("head", metavar="HEAD_OR_FACT_ID")
@click.argument("relation", required=False)
@click.argument("tail", required=False)
@with_kb
def explain(kb: "KnowledgeBase", head: str, relation: str | None, tail: str | None) -> None:
    """Show why a fact is believed: each sentence, vote and reason.

    Given less than a whole fact, it explains all that fit, those below the threshold too.
    """
    emit(kb.explain(head, relation, tail), describe.explanation)


@click.command()
@with_kb
def status(kb: "KnowledgeBase") -> None:
    """Show counts, pending work, and why any extractor is idle."""
    emit([kb.status()], describe.status)


COMMANDS = (facts, explain, status)
