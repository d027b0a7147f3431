"""The commands that ask about a knowledge base."""

from functools import partial
from typing import TYPE_CHECKING, Any, get_args

import click

from kbbuilder.cli import describe
from kbbuilder.cli.options import Command, confidence_option, with_graph
from kbbuilder.cli.output import emit, note, one_line, wants_json
from kbbuilder.records.results import FactStatus

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase
    from kbbuilder.records.answers import Passage
    from kbbuilder.records.search import FoundSentence


def _by_key(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = {}
    for pair in pairs:
        key, sign, value = pair.partition("=")
        if not (key.strip() and sign):
            raise click.BadParameter(f"{pair!r} is not KEY=VALUE, as in ticker=HAL")
        wanted.setdefault(key.strip(), []).append(value.strip())
    return wanted


_FILTERS = (
    click.option("--relation", metavar="NAME", help="Only this relation."),
    confidence_option,
    click.option("--conflicts", is_flag=True, help="Only facts that have a rival."),
    click.option("--as-of", metavar="DATE", help="Leave out what began later or ended earlier: 2019, 2019-05-31."),
    click.option("--status", type=click.Choice(get_args(FactStatus)), multiple=True, help="Only this status."),
    click.option("--stated", is_flag=True, help="Leave out inferred facts."),
    click.option("--document", metavar="ID_OR_PATH", multiple=True, help="Only what this document or folder gives."),
    click.option(
        "--where", metavar="KEY=VALUE", multiple=True, callback=_by_key, help="Only documents with this metadata."
    ),
    click.option("--limit", type=click.IntRange(0), metavar="N", help="Only the best N facts."),
    click.option(
        "--max-evidence", type=click.IntRange(1), metavar="N", help="With --json, at most this many sentences each."
    ),
)


def _filter_options(command: Command) -> Command:
    for option in reversed(_FILTERS):
        command = option(command)
    return command


def _for_output(filters: dict[str, Any]) -> dict[str, Any]:
    """A person is shown the best sentence, and those that give the dates, the amount and the share."""
    return filters if wants_json() else filters | {"max_evidence": describe.SENTENCES_NEEDED}


@click.command()
@click.option("--entity", metavar="NAME", help="Only facts with this entity, by name or id, at either end.")
@_filter_options
@with_graph
def facts(kb: "KnowledgeBase", **filters: Any) -> None:
    """List facts with their sentences, best first."""
    emit(kb.facts(**_for_output(filters)), partial(describe.fact, mark_undated=bool(filters["as_of"])), "No facts.")


@click.command()
@click.argument("entity")
@_filter_options
@with_graph
def timeline(kb: "KnowledgeBase", entity: str, **filters: Any) -> None:
    """List the facts about an entity in order of date, and then those without one."""
    emit(kb.timeline(entity, **_for_output(filters)), describe.dated_fact, "No facts.")


@click.command()
@click.argument("head", metavar="HEAD_OR_FACT_ID")
@click.argument("relation", required=False)
@click.argument("tail", required=False)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the best N facts.")
@with_graph
def explain(kb: "KnowledgeBase", head: str, relation: str | None, tail: str | None, limit: int | None) -> None:
    """Show why a fact is believed: each sentence, vote and reason.

    Given less than a whole fact, it explains all that fit, those below the threshold too.
    """
    emit(kb.explain(head, relation, tail, limit=limit), describe.explanation)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, metavar="N", help="Of each kind.")
@with_graph
def search(kb: "KnowledgeBase", words: tuple[str, ...], limit: int) -> None:
    """Find the entities and sentences that hold all these words, in any order, case or accents."""
    found = kb.search(" ".join(words), limit)
    emit(found.entities, describe.entity)
    emit(found.sentences, _sentence, "No sentence matches.")


def _sentence(found: "FoundSentence") -> str:
    return f"“{one_line(found.sentence)}”\n      {_place(found)}"


def _place(found: "FoundSentence | Passage") -> str:
    return one_line(", ".join(filter(None, (found.document, f"page {found.page}" if found.page else None, found.date))))


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="QUESTION")
@click.option("--limit", type=click.IntRange(1), default=8, show_default=True, metavar="N", help="Of passages.")
@with_graph
def ask(kb: "KnowledgeBase", words: tuple[str, ...], limit: int) -> None:
    """Answer a question in plain English with facts, and with the passages that bear on it."""
    answer = kb.ask(" ".join(words), limit)
    if wants_json():
        emit([answer], str)
    elif answer.facts or answer.passages:
        emit(answer.facts, describe.fact, "No fact answers that. These passages may help.")
        emit(answer.passages, _passage)
    else:
        note("Nothing in the knowledge base fits that question.")


def _passage(found: "Passage") -> str:
    via = f"; via {one_line(' > '.join(found.via))}" if found.via else ""
    return f"\n“{one_line(found.text)}”\n      {_place(found)}{via}"


@click.command()
@with_graph
def status(kb: "KnowledgeBase") -> None:
    """Show counts, pending work, why any extractor is idle, and the last runs."""
    emit([kb.status()], describe.status)


COMMANDS = (facts, timeline, explain, ask, search, status)
