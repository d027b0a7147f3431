"""The commands that write a knowledge base to a file."""

from typing import TYPE_CHECKING

import click

from kbbuilder.cli.options import confidence_option, with_kb, workers_option
from kbbuilder.cli.output import emit, note
from kbbuilder.runtime.progress import plural

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase


@click.command()
@click.argument("file")
@click.option("--relation", "relations", multiple=True, metavar="NAME", help="Only this relation. Can be repeated.")
@confidence_option
@click.option("--max-evidence", type=click.IntRange(1), metavar="N", help="At most this many sentences for each fact.")
@click.option("--labels", is_flag=True, help="Write answers and labelled sentences instead, as .jsonl, for `import`.")
@click.option("--decisions", is_flag=True, help="Write decisions about entities instead, as .jsonl, for `import`.")
@with_kb
def export(
    kb: "KnowledgeBase",
    file: str,
    relations: tuple[str, ...],
    min_confidence: float | None,
    max_evidence: int | None,
    labels: bool,
    decisions: bool,
) -> None:
    """Write the facts, with their sentences, to a file.

    Its suffix picks the format: .csv, .jsonl, .parquet, .graphml, or RDF as .ttl or .nt.
    """
    if labels or decisions:
        if relations or min_confidence is not None or max_evidence:
            raise click.UsageError("--labels and --decisions write all there are, and take no filter")
        work = (kb.export_work if labels and decisions else kb.export_labels if labels else kb.export_decisions)(file)
        counts = [plural(work.labels, "label")] * labels + [plural(work.decisions, "decision")] * decisions
        emit([work], lambda work: f"Wrote {' and '.join(counts)} to {work.path}")
        return
    done = kb.export(file, relation=relations or None, min_confidence=min_confidence, max_evidence=max_evidence)
    emit([done], lambda done: f"Wrote {plural(done.facts, 'fact')} to {done.path}")
    _note_pending(done.pending)


@click.command()
@click.argument("file", default="report.html")
@workers_option
@with_kb
def report(kb: "KnowledgeBase", file: str) -> None:
    """Write a report as one HTML file that needs no network, by default report.html.

    It has a graph of the main entities with their sentences, facts per relation, precision and calibration where there
    are labels, conflicts, and refused inputs.
    """
    done = kb.report(file)
    emit([done], lambda done: f"Wrote {done.path}")
    _note_pending(done.pending)


def _note_pending(documents: int) -> None:
    if documents:
        note(f"Pending: {plural(documents, 'document')}. Run `kbbuilder extract` to bring the facts up to date.")


COMMANDS = (report, export)
