"""The commands that find relations which nobody has declared."""

from typing import TYPE_CHECKING

import click

from kbbuilder.cli.options import with_kb
from kbbuilder.cli.output import emit, note, one_line, wants_json
from kbbuilder.records.discovery import SHORT_ID, Adoption, Cluster, PhrasedArc
from kbbuilder.runtime.progress import plural

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase

_WORDINGS_SHOWN = 5


@click.command()
@click.option("--clusters", type=click.IntRange(1), metavar="N", help="Put every sampled arc in one of N clusters.")
@click.option("--last", is_flag=True, help="Show the last discovery again, with the same numbers.")
@click.option("--limit", type=click.IntRange(1), default=25, show_default=True, metavar="N", help="Clusters to show.")
@click.option("--examples", type=click.IntRange(0), default=2, show_default=True, metavar="N", help="For each cluster.")
@with_kb
def discover(kb: "KnowledgeBase", clusters: int | None, last: bool, limit: int, examples: int) -> None:
    """Find out what relations the documents hold, with no schema and no labels.

    Clusters a sample of the arcs by their sentences and neighbourhoods, and shows first the largest clusters that
    no declared relation covers. The graph is not changed. Needs the extra `neural`.
    """
    if last and clusters:
        raise click.UsageError("--last shows the clusters as they were made; leave out --clusters, or --last")
    found = (
        kb.last_discovery(limit=limit, examples=examples)
        if last
        else kb.discover(clusters, limit=limit, examples=examples)
    )
    emit(found, _cluster, "No relation recurs in the sample. Add documents, or ask for a number with --clusters.")
    if found and not wants_json():
        more = " `kbbuilder discover --last --limit N` shows more." * (found[-1].number == limit)
        note(
            f"`kbbuilder adopt NUMBER` declares a cluster, and `kbbuilder similar ID` lists arcs like an example.{more}"
        )


@click.command()
@click.argument("number", type=int)
@click.argument("name", required=False)
@click.option("--reverse", is_flag=True, help="Swap the head and the tail.")
@click.option("--extend", is_flag=True, help="Add to the relation NAME, which is already declared.")
@with_kb
def adopt(kb: "KnowledgeBase", number: int, name: str | None, reverse: bool, extend: bool) -> None:
    """Declare a cluster of the last discovery as a relation.

    Writes its types, patterns and seeds to kbbuilder.toml, under NAME or the cluster's own name.
    """
    emit([kb.adopt(number, name, reverse=reverse, extend=extend)], _adoption)


@click.command()
@click.argument("arc", metavar="ARC_ID")
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True, metavar="N")
@with_kb
def similar(kb: "KnowledgeBase", arc: str, limit: int) -> None:
    """List the sampled arcs that are most like this one.

    ARC_ID is one that `discover` printed, or any arc's kb_id. One from outside the sample takes as long as `discover`.
    """
    emit(kb.similar(arc, limit), lambda found: f"{found.similarity:.2f}  {_arc(found)}", "There is no other arc.")


def _types(head: tuple[str, ...], tail: tuple[str, ...]) -> str:
    return " → ".join("|".join(types) or "any" for types in (head, tail))


def _cluster(cluster: Cluster) -> str:
    lines = [
        f"{cluster.number:>4}  {cluster.name}  {_types(cluster.head, cluster.tail)}  ({plural(cluster.size, 'arc')})"
    ]
    phrases = [f"{each.phrase}{' (reversed)' * each.inverse} ×{each.arcs}" for each in cluster.wordings]
    if phrases:
        lines.append(f"      {', '.join(phrases[:_WORDINGS_SHOWN])}{', …' * (len(phrases) > _WORDINGS_SHOWN)}")
    if cluster.matches:
        matches = (
            f"{each.relation}{' reversed' * each.inverse} ({each.share:.0%} of its arcs)" for each in cluster.matches
        )
        lines.append(f"      already declared: {one_line(', '.join(matches))}")
    return "\n".join([*lines, *(f"      {_arc(example)}" for example in cluster.examples), ""])


def _arc(found: PhrasedArc) -> str:
    return (
        f"{found.arc.kb_id[-SHORT_ID:]}  {one_line(found.statement)}\n          “{one_line(found.arc.sentence or '')}”"
    )


def _adoption(adoption: Adoption) -> str:
    if adoption.builtin:
        return f"Switched on the built-in {adoption.relation} in {adoption.config}. Run `kbbuilder extract`."
    verb = "Extended" if adoption.extended else "Declared"
    return "\n".join(
        [
            f"{verb} {adoption.relation} ({_types(adoption.head, adoption.tail)}) in {adoption.config}",
            *(f"    pattern  {pattern}" for pattern in adoption.patterns),
            *(f"    seed     {one_line(head)} → {one_line(tail)}" for head, tail in adoption.seeds),
            "Delete there any that you do not mean. Then run `kbbuilder train` and `kbbuilder extract`.",
        ]
    )


COMMANDS = (discover, adopt, similar)
