"""The command line. Results go to standard output, and progress and errors to standard error."""

from importlib.metadata import version

import click

from kbbuilder.cli import discovery, documents, entities, export, mcp, questions, review, serve, server, teaching
from kbbuilder.cli.options import json_option, kb_option


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(version("kbbuilder"), prog_name="kbbuilder")
@kb_option
@json_option
def main() -> None:
    """Turn documents into a knowledge base in Neo4j, with a sentence behind every fact.

    Start with `kbbuilder build PATH`. Exit status: 0 done, 1 failed, 2 wrong usage, 3 done with some inputs refused.
    """


for module in (documents, questions, export, serve, mcp, entities, review, teaching, discovery, server):
    for command in module.COMMANDS:
        main.add_command(command)
