"""The commands for the local server and Neo4j Browser."""

import sys
import webbrowser
from typing import TYPE_CHECKING

import click

from kbbuilder.cli.options import json_option, kb_option, with_kb
from kbbuilder.cli.output import emit

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase
    from kbbuilder.usecases.browse import BrowserLink


@click.group()
@kb_option
@json_option
def db() -> None:
    """Start or stop the knowledge base's own Neo4j.

    Any other command starts it when needed and stops it again. Keeping it running saves each of them a few seconds.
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


@click.command()
@click.option("--no-open", is_flag=True, help="Only print the link.")
@with_kb
def browse(kb: "KnowledgeBase", no_open: bool) -> None:
    """Open Neo4j Browser on the best facts. The server stays up until `db stop`."""
    link = kb.browse()
    emit([link], _directions)
    if not no_open and sys.stdout.isatty():
        webbrowser.open(link.url)


def _directions(link: "BrowserLink") -> str:
    if link.password_file is None:
        return f"{link.url}\nLog in as {link.username}, then run the query."
    return (
        f"{link.url}\nLog in as {link.username} with the password in {link.password_file}, then run the query.\n"
        "`kbbuilder db stop` stops the server."
    )


COMMANDS = (db, browse)
