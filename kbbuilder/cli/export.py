"""The commands that write a knowledge base to a file."""

from typing import TYPE_CHECKING

import click

from kbbuilder.cli.options import confidence_option, with_kb
from kbbuilder.cli.output import emit, note
from kbbuilder.usecases.progress import plural

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase


@click.command()
@click.argument("file")
@click.option("--relation", "relations", multiple=True, metavar="NAME", help="Only this relation. Can be repeated.")
@confidence_option
@click.option("--max-evidence", type=click.IntRange(1), metavar="N", help="At most this many sentences for each fact.")
@with_kb
def export(
    kb: "KnowledgeBase", file: str, relations: tuple[str, ...], min_confidence: float | None, max_evidence: int | None
) -> None:
    """Write the facts, with their sentences, to a file.

    Its suffix picks the format: .csv, .jsonl, .parquet, .graphml, or RDF as .ttl or .nt.
    """
    done = kb.export(file, relation=relations or None, min_confidence=min_confidence, max_evidence=max_evidence)
    emit([done], lambda done: f"Wrote {plural(done.facts, 'fact')} to {done.path}")
    _note_pending(done.pending)


def _note_pending(documents: int) -> None:
    if documents:
        note(f"Pending: {plural(documents, 'document')}. Run `kbbuilder extract` to bring the facts up to date.")


COMMANDS = (export,)
