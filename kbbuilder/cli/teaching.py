"""The commands that teach kbbuilder a relation."""

from typing import TYPE_CHECKING

import click

from kbbuilder.cli import describe
from kbbuilder.cli.options import with_kb
from kbbuilder.cli.output import emit

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase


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

    Importing a file again replaces what it gave before, and `remove FILE` takes that out.
    """
    if bool(files) == bool(relationship) or (relation and not relationship):
        raise click.UsageError("give either files, or --relationship with its options")
    if relationship:
        emit([kb.import_relationships(relationship, relation, name_property)], describe.imported)
    emit(map(kb.import_file, files), describe.imported)


COMMANDS = (import_,)
