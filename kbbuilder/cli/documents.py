"""The commands that take documents in and out, and label them."""

import signal
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

import click

from kbbuilder.cli import describe
from kbbuilder.cli.options import confidence_option, finish, paths_argument, read_options, with_kb, workers_option
from kbbuilder.cli.output import emit, wants_json
from kbbuilder.cli.unattended import dated, stop_on
from kbbuilder.records import Refusal
from kbbuilder.records.results import Prediction
from kbbuilder.records.runs import Plan
from kbbuilder.runtime.progress import plural

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase
    from kbbuilder.sources import ReadOptions

sync_option = click.option("--sync", is_flag=True, help="Also remove the stored documents that PATH no longer holds.")
extractor_option = click.option("--extractor", metavar="NAME", help="Let only this extractor vote.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would be done, and change nothing.")
ray_option = click.option("--ray", metavar="ADDRESS", help="Parse and label on this Ray cluster: HOST:PORT or auto.")


@click.command()
@paths_argument
@sync_option
@dry_run_option
@workers_option
@ray_option
@dated
@with_kb
@read_options
def build(kb: "KnowledgeBase", paths: tuple[str, ...], options: "ReadOptions", sync: bool, dry_run: bool) -> None:
    """Ingest, extract, and show the best facts.

    PATH is a file, a folder, or - for standard input. Running it again does only what has changed.
    """
    if dry_run:
        return _show(kb.plan(paths, options, sync=sync))
    with stop_on(signal.SIGTERM) as stop:
        report = kb.build(paths, options, sync=sync, stop=stop)
    emit([report], describe.built)
    finish(report.ingest.refused + report.extract.refused)


@click.command()
@paths_argument
@sync_option
@dry_run_option
@workers_option
@ray_option
@dated
@with_kb
@read_options
def ingest(kb: "KnowledgeBase", paths: tuple[str, ...], options: "ReadOptions", sync: bool, dry_run: bool) -> None:
    """Add or update documents, leaving their arcs for `extract`."""
    if dry_run:
        return _show(kb.plan(paths, options, sync=sync))
    with stop_on(signal.SIGTERM) as stop:
        report = kb.ingest(paths, options, sync=sync, stop=stop)
    emit([report], describe.ingested)
    finish(report.refused)


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="ID_OR_PATH...")
@click.option("--forget", is_flag=True, help="Also erase their reviewed sentences, even if they were removed earlier.")
@dry_run_option
@dated
@with_kb
def remove(kb: "KnowledgeBase", targets: tuple[str, ...], forget: bool, dry_run: bool) -> None:
    """Take documents out, with the facts that only they support.

    Name them by id, URL, file, folder or feed. An imported file takes its known facts or labels with it.
    """
    if dry_run:
        return _show(kb.plan_removal(targets, forget=forget), forget=forget)
    removed = kb.remove(targets, forget=forget)
    emit([{"removed": removed}], lambda report: f"Removed {plural(report['removed'], 'document')}")


@click.command("take-over")
@with_kb
def take_over(kb: "KnowledgeBase") -> None:
    """Make another folder's graph follow this folder's settings.

    The next `extract` or `build` labels every document with this folder's config and models, so the facts that only
    the other folder's settings gave will go. That folder is then refused in its turn.
    """
    kb.take_over()
    words = "The graph now follows the settings of {folder}. Run `kbbuilder extract` to bring its facts into line."
    emit([{"folder": kb.folder}], words.format_map)


def _show(plan: Plan, *, forget: bool = False) -> None:
    emit([plan], lambda plan: describe.planned(plan, forget))
    finish(plan.refused)


@click.command()
@extractor_option
@workers_option
@ray_option
@dated
@with_kb
def extract(kb: "KnowledgeBase", extractor: str | None) -> None:
    """Label the pending arcs and update the facts."""
    with stop_on(signal.SIGTERM) as stop:
        report = kb.extract(extractor, stop=stop)
    emit([report], describe.extracted)
    finish(report.refused)


@click.command()
@extractor_option
@click.option("--interval", type=click.FloatRange(0.1), default=5, metavar="SECONDS", help="Between polls. Default: 5.")
@workers_option
@ray_option
@dated
@with_kb
def worker(kb: "KnowledgeBase", extractor: str | None, interval: float) -> None:
    """Extract continuously, until Ctrl-C or SIGTERM."""
    with stop_on(signal.SIGTERM, signal.SIGINT) as stop:
        report = kb.worker(extractor, interval=interval, stop=stop)
    emit([report], describe.extracted)
    finish(report.refused)


@click.command()
@paths_argument
@confidence_option
@click.option("--mentions", is_flag=True, help="Show every mention, with its type and entity, instead of relations.")
@workers_option
@with_kb
@read_options
def predict(
    kb: "KnowledgeBase", paths: tuple[str, ...], options: "ReadOptions", min_confidence: float | None, mentions: bool
) -> None:
    """Show what the extractors find in a text, with no database."""
    refused: list[Refusal] = []
    if mentions:
        emit(kb.predict_mentions(paths, options, on_refusal=refused.append), describe.mention, "Nothing found.")
    else:
        found = kb.predict(paths, options, min_confidence=min_confidence, on_refusal=refused.append)
        emit(found if wants_json() else _once_a_sentence(found), describe.prediction, "Nothing found.")
    finish(refused)


def _once_a_sentence(found: Iterable[Prediction]) -> Iterator[Prediction]:
    """Mentions of one entity, such as "Roe" and "her", each make a prediction. A person needs only the best."""
    for _, own in groupby(found, lambda each: (each.document, each.sentence)):
        ranked = sorted(own, key=lambda each: each.confidence)
        best = {(e.head.entity or e.head.text, e.relation, e.tail.entity or e.tail.text): e for e in ranked}
        yield from reversed(best.values())


COMMANDS = (build, ingest, remove, take_over, extract, worker, predict)
