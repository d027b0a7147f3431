"""The command that serves a knowledge base to an assistant."""

from typing import TYPE_CHECKING

import click

from kbbuilder.cli.options import with_kb

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase


@click.command()
@with_kb
def mcp(kb: "KnowledgeBase") -> None:
    """Let an assistant read the knowledge base, by the Model Context Protocol on standard input and output.

    Its tools are ask, facts, entities, timeline and evidence. It needs the extra `mcp`.
    """
    from kbbuilder.integrations.mcp import serve

    serve(kb)


COMMANDS = (mcp,)
