"""A child process, for work that may crash the interpreter. It imports only what its work needs."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any, TypeVar

import loky

from kbbuilder.errors import InputError
from kbbuilder.own_process import own_the_process

R = TypeVar("R")

CRASHED = "it crashed the process that read it, or made it run out of memory"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_NICENESS = 5
"""Neo4j and the parent go first, since other jobs wait while they write."""


class DiedError(Exception):
    """A process ended in the middle of its work, as from a segfault or for lack of memory."""


class GoneError(DiedError):
    """It had ended before it was given the work."""


class Process:
    """Starts at the first call. Once it has died or been closed, it takes no more."""

    def __init__(self) -> None:
        # Unlike multiprocessing, loky does not run the user's script again in each process.
        self._executor = loky.ProcessPoolExecutor(1, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD)

    def call(self, function: Callable[..., R], *arguments: Any) -> R:
        try:
            future = self._executor.submit(function, *arguments)
        except BrokenExecutor as error:
            raise GoneError from error
        try:
            result: R = future.result()
        except BrokenExecutor as error:
            raise DiedError from error
        return result

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)


class CrashGuard:
    """Runs a file reader's native code in a child process, so that a file which crashes it is only refused."""

    def __init__(self) -> None:
        self._process: Process | None = None

    def __call__(self, reader: Callable[[bytes], R], data: bytes) -> R:
        for _ in range(2):
            self._process = self._process or Process()
            try:
                return self._process.call(reader, data)
            except DiedError:
                self.close()
        raise InputError(CRASHED)

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()


def _follow(parent: int) -> None:
    """Leave Ctrl-C and SIGTERM, which may be sent to the whole group, to the parent. Die with it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    own_the_process()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    threading.Thread(target=watch, daemon=True).start()
