"""The commands for the local server and Neo4j Browser."""

import sys
import webbrowser
from typing import TYPE_CHECKING

import click

from kbbuilder.cli.options import json_option, kb_option, with_kb
from kbbuilder.cli.output import emit
from kbbuilder.cli.unattended import dated

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase
    from kbbuilder.usecases.querying.browse import BrowserLink


@click.group()
@kb_option
@json_option
def db() -> None:
    """Start, stop, compact, dump or load the knowledge base's own Neo4j.

    Any other command starts it when needed. After a command at a terminal it stays up for ten idle minutes.
    """


@db.command()
@with_kb
def start(kb: "KnowledgeBase") -> None:
    """Start the server and leave it running."""
    address = kb.start_server()
    shown = {"uri": address.uri, "http": address.http, "username": address.username, "password_file": kb.password_file}
    words = "Neo4j is at {uri}, and Browser at {http}\nUser {username}; the password is in {password_file}"
    emit([shown], words.format_map)


@db.command()
@with_kb
def stop(kb: "KnowledgeBase") -> None:
    """Stop the server."""
    emit([{"stopped": kb.stop_server()}], lambda done: "Stopped Neo4j" if done["stopped"] else "Neo4j was not running")


@db.command()
@dated
@with_kb
def compact(kb: "KnowledgeBase") -> None:
    """Rewrite the store, so that no removed text stays in its files. It needs room for a second copy."""
    emit([{"bytes": kb.compact()}], "Compacted the store to {bytes:,} bytes".format_map)


@db.command()
@click.argument("file")
@dated
@with_kb
def dump(kb: "KnowledgeBase", file: str) -> None:
    """Write the graph, verdicts, decisions, config, gazetteer and models to FILE."""
    emit([{"file": file, "bytes": kb.dump(file)}], "Wrote {file} ({bytes:,} bytes)".format_map)


@db.command()
@click.argument("file")
@click.option("--force", is_flag=True, help="Replace the graph, config and models that are there.")
@with_kb
def load(kb: "KnowledgeBase", file: str, force: bool) -> None:
    """Restore a knowledge base from a FILE that `db dump` wrote."""
    kb.load(file, force=force)
    emit([{"file": file, "folder": kb.folder}], "Loaded {file} into {folder}".format_map)


@click.command()
@click.option("--no-open", is_flag=True, help="Only print the link.")
@click.option("--save", metavar="DIR", help="Only write the queries, style and guide there, for another server.")
@with_kb
def browse(kb: "KnowledgeBase", no_open: bool, save: str | None) -> None:
    """Open Neo4j Browser, with a guide to queries that draw and list the facts. The server stays up until `db stop`."""
    if save is not None:
        emit([{"path": path} for path in kb.save_browser_files(save)], "Wrote {path}".format_map)
        return
    link = kb.browse()
    emit([link], _directions)
    if not no_open and sys.stdout.isatty():
        webbrowser.open(link.url)


def _directions(link: "BrowserLink") -> str:
    if link.password_file is None:
        return (
            f"{link.url}\nLog in as {link.username}, then run the query.\n"
            "`kbbuilder browse --save DIR` writes more queries and a style sheet, to drop on Browser's window."
        )
    return (
        f"{link.url}\nLog in as {link.username} with the password in {link.password_file}, then follow the guide.\n"
        "`kbbuilder db stop` stops the server."
    )


COMMANDS = (db, browse)
