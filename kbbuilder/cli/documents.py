"""The commands that take documents in and out, and label them."""

import signal
import threading
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

import click

from kbbuilder.cli import describe
from kbbuilder.cli.options import confidence_option, finish, paths_argument, read_options, with_kb, workers_option
from kbbuilder.cli.output import emit, wants_json
from kbbuilder.records import Refusal
from kbbuilder.records.results import Prediction
from kbbuilder.usecases.progress import plural

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase
    from kbbuilder.sources import ReadOptions

sync_option = click.option("--sync", is_flag=True, help="Also remove the stored documents that PATH no longer holds.")
extractor_option = click.option("--extractor", metavar="NAME", help="Let only this extractor vote.")


@click.command()
@paths_argument
@sync_option
@workers_option
@with_kb
@read_options
def build(kb: "KnowledgeBase", paths: tuple[str, ...], options: "ReadOptions", sync: bool) -> None:
    """Ingest, extract, and show the best facts.

    PATH is a file, a folder, or - for standard input. Running it again does only what has changed.
    """
    report = kb.build(paths, options, sync=sync)
    emit([report], describe.built)
    finish(report.ingest.refused + report.extract.refused)


@click.command()
@paths_argument
@sync_option
@workers_option
@with_kb
@read_options
def ingest(kb: "KnowledgeBase", paths: tuple[str, ...], options: "ReadOptions", sync: bool) -> None:
    """Add or update documents, leaving their arcs for `extract`."""
    report = kb.ingest(paths, options, sync=sync)
    emit([report], describe.ingested)
    finish(report.refused)


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="ID_OR_PATH...")
@with_kb
def remove(kb: "KnowledgeBase", targets: tuple[str, ...]) -> None:
    """Take documents out, with the facts that only they support.

    Name them by id, URL, file, folder or feed. An imported file takes its known facts or labels with it.
    """
    emit([{"removed": kb.remove(targets)}], lambda report: f"Removed {plural(report['removed'], 'document')}")


@click.command()
@extractor_option
@workers_option
@with_kb
def extract(kb: "KnowledgeBase", extractor: str | None) -> None:
    """Label the pending arcs and update the facts."""
    report = kb.extract(extractor)
    emit([report], describe.extracted)
    finish(report.refused)


@click.command()
@extractor_option
@click.option("--interval", type=click.FloatRange(0.1), default=5, metavar="SECONDS", help="Between polls. Default: 5.")
@workers_option
@with_kb
def worker(kb: "KnowledgeBase", extractor: str | None, interval: float) -> None:
    """Extract continuously, until Ctrl-C or SIGTERM."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    report = kb.worker(extractor, interval=interval, stop=stop)
    emit([report], describe.extracted)
    finish(report.refused)


@click.command()
@paths_argument
@confidence_option
@workers_option
@with_kb
@read_options
def predict(kb: "KnowledgeBase", paths: tuple[str, ...], options: "ReadOptions", min_confidence: float | None) -> None:
    """Show what the extractors find in a text, with no database."""
    refused: list[Refusal] = []
    found = kb.predict(paths, options, min_confidence=min_confidence, on_refusal=refused.append)
    emit(found if wants_json() else _once_a_sentence(found), describe.prediction, "Nothing found.")
    finish(refused)


def _once_a_sentence(found: Iterable[Prediction]) -> Iterator[Prediction]:
    """Mentions of one entity, such as "Roe" and "her", each make a prediction. A person needs only the best."""
    for _, own in groupby(found, lambda each: (each.document, each.sentence)):
        ranked = sorted(own, key=lambda each: each.confidence)
        best = {(e.head.entity or e.head.text, e.relation, e.tail.entity or e.tail.text): e for e in ranked}
        yield from reversed(best.values())


COMMANDS = (build, ingest, remove, extract, worker, predict)
