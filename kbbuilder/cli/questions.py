"""The commands that ask about a knowledge base."""

from typing import TYPE_CHECKING, Any

import click

from kbbuilder.cli import describe
from kbbuilder.cli.options import confidence_option, with_kb
from kbbuilder.cli.output import emit, one_line, wants_json

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase
    from kbbuilder.records.search import FoundSentence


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
    if not wants_json():
        filters["max_evidence"] = 1
    emit(kb.facts(**filters), describe.fact, "No facts.")


@click.command()
@click.argument("head", metavar="HEAD_OR_FACT_ID")
@click.argument("relation", required=False)
@click.argument("tail", required=False)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the best N facts.")
@with_kb
def explain(kb: "KnowledgeBase", head: str, relation: str | None, tail: str | None, limit: int | None) -> None:
    """Show why a fact is believed: each sentence, vote and reason.

    Given less than a whole fact, it explains all that fit, those below the threshold too.
    """
    emit(kb.explain(head, relation, tail, limit=limit), describe.explanation)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, metavar="N", help="Of each kind.")
@with_kb
def search(kb: "KnowledgeBase", words: tuple[str, ...], limit: int) -> None:
    """Find the entities and sentences that hold all these words, in any order, case or accents."""
    found = kb.search(" ".join(words), limit)
    emit(found.entities, describe.entity)
    emit(found.sentences, _sentence, "No sentence matches.")


def _sentence(found: "FoundSentence") -> str:
    where = ", ".join(filter(None, (found.document, f"page {found.page}" if found.page else None, found.date)))
    return f"“{one_line(found.sentence)}”\n      {one_line(where)}"


@click.command()
@with_kb
def status(kb: "KnowledgeBase") -> None:
    """Show counts, pending work, why any extractor is idle, and the last runs."""
    emit([kb.status()], describe.status)


COMMANDS = (facts, explain, search, status)
