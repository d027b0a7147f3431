"""The `serve` command."""

import sys
import webbrowser
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from kbbuilder.cli.options import with_kb
from kbbuilder.cli.output import emit, note

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any that is free.")
@click.option("--no-open", is_flag=True, help="Only print the address.")
@with_kb
def serve(kb: "KnowledgeBase", port: int, no_open: bool) -> None:
    """Explore and correct the knowledge base in your browser, until Ctrl-C.

    Only this machine can connect, and only with the whole address that is printed, which is new each time.
    """
    with kb.serve(port) as site, suppress(KeyboardInterrupt):
        emit([{"url": site.url}], "{url}".format_map)
        note("Keep this address to yourself: it can change the knowledge base. Ctrl-C stops the server.")
        if not no_open and sys.stdout.isatty():
            webbrowser.open(site.url)
        site.wait()


COMMANDS = (serve,)
