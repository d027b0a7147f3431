"""What a scheduled command needs: a dated log, and a clean stop on SIGTERM."""

import functools
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from kbbuilder.cli.options import Command
from kbbuilder.cli.output import DATED

GRACE_SECONDS = 30


def dated(command: Command) -> Command:
    """With no terminal, each line on standard error starts with the time."""

    @functools.wraps(command)
    def run(*args: Any, **values: Any) -> None:
        click.get_current_context().meta[DATED] = not sys.stderr.isatty()
        command(*args, **values)

    return run


@contextmanager
def stop_on(*signals: signal.Signals) -> Iterator[threading.Event]:
    """The first signal asks for a stop after the step in hand. A second, or the end of the grace, interrupts it."""
    stop = threading.Event()
    grace = threading.Timer(GRACE_SECONDS, os.kill, (os.getpid(), signals[0]))

    def ask(*_: object) -> None:
        for number in signals:
            signal.signal(number, signal.default_int_handler)
        grace.start()
        # A handler that set the event itself would deadlock whenever it had interrupted a wait on it.
        threading.Thread(target=stop.set).start()

    previous = {number: signal.signal(number, ask) for number in signals}
    try:
        yield stop
    finally:
        grace.cancel()
        for number, handler in previous.items():
            signal.signal(number, handler)
