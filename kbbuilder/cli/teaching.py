"""The commands that teach kbbuilder entity types and relations."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click
from msgspec.structs import asdict

from kbbuilder.cli import describe
from kbbuilder.cli.options import confidence_option, with_kb, workers_option
from kbbuilder.cli.output import JSON, emit, note, one_line
from kbbuilder.records.teaching import Assumptions, Outcome, Score, TrainReport
from kbbuilder.runtime.progress import plural

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase


@click.command()
@with_kb
def init(kb: "KnowledgeBase") -> None:
    """Write a kbbuilder.toml that explains every setting."""
    emit([{"config": kb.init()}], lambda written: f"Wrote {written['config']}. Declare your own relations there.")


@click.command("import")
@click.argument("files", nargs=-1, metavar="FILE...")
@click.option("--relationship", metavar="TYPE", help="Take the database's own relationships of this type, not a file.")
@click.option("--relation", metavar="NAME", help="The relation that they stand for. Default: the one named like TYPE.")
@click.option("--name-property", default="name", metavar="KEY", help="What names their nodes. Default: name.")
@with_kb
def import_(
    kb: "KnowledgeBase", files: tuple[str, ...], relationship: str | None, relation: str | None, name_property: str
) -> None:
    """Load known facts or labelled sentences to train on.

    Importing a file again replaces what it gave before, and `remove FILE` takes that out. It also takes the answers
    in a spreadsheet from `review`, and a file from `export --labels` or `--decisions`; those add to what is there.
    """
    if bool(files) == bool(relationship) or (relation and not relationship):
        raise click.UsageError("give either files, or --relationship with its options")
    if relationship:
        emit([kb.import_relationships(relationship, relation, name_property)], describe.imported)
    emit(map(kb.import_file, files), describe.imported)


@click.command()
@click.option("--if-stale", is_flag=True, help="Train only what its material or the documents have changed for.")
@click.option("--extractor", "extractors", multiple=True, metavar="NAME", help="Train only this one. Can be repeated.")
@workers_option
@with_kb
def train(kb: "KnowledgeBase", if_stale: bool, extractors: tuple[str, ...]) -> None:
    """Learn your entity types and relations.

    Types are learnt from descriptions and names, and relations from templates, seeds, examples, labelled sentences and
    known facts. Says which models the material allowed, and what to add for the others. Run `extract` afterwards.
    """
    report = kb.train(if_stale=if_stale, extractors=extractors or None)
    emit([report], _trained)
    if not report.ok:
        click.get_current_context().exit(1)


def _trained(report: TrainReport) -> str:
    lines = [line for outcome in sorted(report.models, key=lambda each: not each.version) for line in _outcome(outcome)]
    lines += [f"Warning: {one_line(warning)}" for warning in report.warnings]
    if report.untaught:
        lines.append(
            f"Nothing can find {', '.join(report.untaught)} yet. Give it patterns, or one of the things named above."
        )
    if any(outcome.state in ("trained", "retired") for outcome in report.models):
        lines.append("Run `kbbuilder extract` to bring the facts up to date.")
    return "\n".join(lines)


def _outcome(outcome: Outcome) -> list[str]:
    if not outcome.version:
        return [f"{outcome.name}: {outcome.state}: {one_line(' '.join(outcome.lines))}"]
    relations = f" for {', '.join(outcome.relations)}" if outcome.relations else ""
    details = [*outcome.lines, *(f"not {relation}: {advice}" for relation, advice in outcome.lacking.items())]
    headline = f"{outcome.name}: {outcome.state}{relations}, version {outcome.version}"
    return [headline, *(f"    {one_line(line)}" for line in details)]


@click.command()
@click.argument("file", required=False)
@confidence_option
@workers_option
@with_kb
def evaluate(kb: "KnowledgeBase", file: str | None, min_confidence: float | None) -> None:
    """Measure precision, recall and F1 for each relation and extractor.

    With FILE, the models in use are judged on its labelled sentences. Without, copies of them are trained on part of
    the imported labels and judged on the rest, with no document or pair of entities on both sides.

    Labels or none, it also says how well 1-adjacency, one-to-one and biclique hold for each relation in the graph.
    """
    evaluation = kb.evaluate(file, min_confidence=min_confidence)
    if evaluation.scores:
        sentences = plural(evaluation.sentences, "sentence")
        note(f"Measured on {sentences}, at confidence {evaluation.threshold:g} and above")
    for warning in evaluation.warnings:
        note(f"Warning: {one_line(warning)}")
    if click.get_current_context().meta.get(JSON):
        *lines, last = [asdict(score) for score in evaluation.scores] or [{}]
        emit([*lines, last | {"assumptions": evaluation.assumptions}], str)
    else:
        tables = [_table(evaluation.scores)] if evaluation.scores else []
        tables += [_assumptions(evaluation.assumptions)] if evaluation.assumptions else []
        emit([tables], "\n\n".join)


def _assumptions(found: Sequence[Assumptions]) -> str:
    rows = [("relation", "facts", "1-adjacency", "one-to-one", "biclique")]
    for each in found:
        adjacency = "-" if each.adjacency is None else f"{each.adjacency:.2f} of {each.with_parallel_arcs:>3}"
        shares = f"{each.one_to_one:.2f}", f"{each.biclique:.3f}"
        rows.append((one_line(each.relation), f"{each.facts:,}", adjacency, *shares))
    return "How well the modelling assumptions hold in the graph, from 0 to 1:\n" + _aligned(rows, 1)


def _table(scores: Sequence[Score]) -> str:
    several = len({score.relation for score in scores} - {None}) > 1
    rows = [("relation", "extractor", "precision", "recall", "F1", "labels", "found")]
    for score in sorted(scores, key=lambda score: (score.relation is None, score.relation or "")):
        if score.relation or several:
            shares = f"{score.precision:.2f}" if score.found else "-", f"{score.recall:.2f}", f"{score.f1:.2f}"
            name = one_line(score.relation or "(all)")
            rows.append((name, score.extractor, *shares, f"{score.gold:,}", f"{score.found:,}"))
    return _aligned(rows, 2)


def _aligned(rows: Sequence[Sequence[str]], words: int) -> str:
    """The first `words` columns hold words, and the rest numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(widths[place]) if place < words else cell.rjust(widths[place]) for place, cell in enumerate(row)
        )
        for row in rows
    )


COMMANDS = (init, import_, train, evaluate)
