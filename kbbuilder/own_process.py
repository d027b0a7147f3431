"""What a command or a worker may do to its interpreter, and a library in someone else's program may not."""

import atexit
import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Hider(threading.local):
    """Refuses to import some packages, in the thread that names them."""

    packages: tuple[str, ...] = ()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self.packages:
            raise ModuleNotFoundError(f"{name} is hidden", name=name)


_hider = _Hider()


def own_the_process() -> None:
    """By default, a quarter of the labelling and most of the time to exit go on looking for cycles."""
    if _hider not in sys.meta_path:
        gc.set_threshold(50_000, 10, 10)
        atexit.register(_skip_last_collection)
        sys.meta_path.insert(0, _hider)


def _skip_last_collection() -> None:
    if "torch" not in sys.modules:  # Its extensions report whatever is left as a leak.
        gc.freeze()


@contextmanager
def hidden(*packages: str) -> Iterator[None]:
    """For importing a library that loads these whenever they are installed. Others can still import them afterwards."""
    before, _hider.packages = _hider.packages, packages
    try:
        yield
    finally:
        _hider.packages = before
