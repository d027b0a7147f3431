"""What the commands share: their common options, opening the knowledge base, and the exit status."""

import functools
import logging
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import click

from kbbuilder.cli.output import JSON, NoteHandler, note
from kbbuilder.errors import KbError, UsageError
from kbbuilder.own_process import own_the_process
from kbbuilder.records import Refusal

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase

Command = Callable[..., None]

SOME_REFUSED = 3
_FOLDER = "kbbuilder.folder"


def _remember(key: str) -> Callable[[click.Context, click.Parameter, Any], None]:
    """Keep an option's value where it is found whether it came before the command's name or after."""

    def callback(context: click.Context, _: click.Parameter, value: Any) -> None:
        if value:
            context.meta[key] = value

    return callback


kb_option = click.option(
    "--kb",
    metavar="DIR",
    expose_value=False,
    callback=_remember(_FOLDER),
    help="The knowledge base's folder. Default: KBBUILDER_KB, else ./kb.",
)
json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_remember(JSON), help="Print JSON Lines."
)
workers_option = click.option("--workers", type=click.IntRange(1), metavar="N", help="Processes. Default: one a core.")
confidence_option = click.option(
    "--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="From 0 to 1. Default: the config's, 0.7."
)
paths_argument = click.argument("paths", nargs=-1, required=True, metavar="PATH...")
_READ_OPTIONS = {
    "source": click.option("--source", metavar="NAME", help="Join the dated files of one feed under this name."),
    "text_column": click.option("--text-column", metavar="NAME", help="The column or key that holds the text."),
    "id_column": click.option("--id-column", metavar="NAME", help="The column or key that identifies a record."),
    "format": click.option(
        "--format", metavar="FORMAT", help="Read as this format, whatever the suffix: csv, pdf, ..."
    ),
    "encoding": click.option("--encoding", metavar="NAME", help="The text encoding, if it is not found."),
    "day_first": click.option("--day-first/--month-first", default=None, help="How to read dates like 01/02/2024."),
}


def read_options(command: Command) -> Command:
    """Add the options for reading files, and pass them on as `options`."""

    @functools.wraps(command)
    def gather(*args: Any, **values: Any) -> None:
        from kbbuilder.sources import ReadOptions

        options = ReadOptions(**{name: values.pop(name) for name in _READ_OPTIONS})
        command(*args, options=options, **values)

    decorated: Command = gather
    for option in reversed(_READ_OPTIONS.values()):
        decorated = option(decorated)
    return decorated


def with_kb(command: Command, *, needs_graph: bool = False) -> Command:
    """Pass the open knowledge base as the first argument, show progress, and turn errors into an exit status."""

    @kb_option
    @json_option
    @functools.wraps(command)
    def run(workers: int | None = None, ray: str | None = None, **values: Any) -> None:
        own_the_process()
        context = click.get_current_context()
        logger, handler = logging.getLogger("kbbuilder"), NoteHandler()
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        logging.getLogger("neo4j").setLevel(logging.CRITICAL)
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with _opened(context.meta.get(_FOLDER), workers, ray, needs_graph) as kb, _lingering(kb):
                command(kb, **values)
        except BrokenPipeError:
            raise
        except (KbError, OSError) as error:
            note(f"Error: {error}")
            context.exit(2 if isinstance(error, UsageError) else 1)
        finally:
            signal.signal(signal.SIGTERM, previous)
            logger.removeHandler(handler)

    return run


def with_graph(command: Command) -> Command:
    """As `with_kb`, for a short command that is sure to need the graph. Its server starts while modules load."""
    return with_kb(command, needs_graph=True)


@contextmanager
def _opened(folder: str | None, workers: int | None, ray: str | None, needs_graph: bool) -> Iterator["KnowledgeBase"]:
    from kbbuilder.config import kb_folder
    from kbbuilder.runtime.head_start import head_start

    with head_start(kb_folder(folder)) if needs_graph else nullcontext():
        from kbbuilder.api import KnowledgeBase

        with KnowledgeBase(folder, workers=workers, ray=ray) as kb:
            yield kb


@contextmanager
def _lingering(kb: "KnowledgeBase") -> Iterator[None]:
    """A person at a terminal is likely to give another command, unless they have just interrupted this one."""
    try:
        yield
    finally:
        if sys.stderr.isatty() and not isinstance(sys.exception(), KeyboardInterrupt) and kb.linger():
            note("Neo4j stays up for ten idle minutes, for your next command. `kbbuilder db stop` stops it now.")


def finish(refused: Iterable[Refusal]) -> None:
    """Name the inputs that were refused and, if there are any, exit with status 3."""
    refusals = list(refused)
    for refusal in refusals:
        note(f"Refused {refusal}")
    if refusals:
        click.get_current_context().exit(SOME_REFUSED)
