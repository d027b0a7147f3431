"""Progress as whole log lines, which suit a terminal and a scheduled job's log alike."""

import logging
import time

log = logging.getLogger(__name__)


class Progress:
    """Reports often at first, and then no more than once a minute."""

    def __init__(self, verb: str, documents: int, chars: int) -> None:
        self._verb, self._documents, self._chars = verb, documents, chars
        self._done = self._done_chars = 0
        self._started = self._reported = time.monotonic()

    def advance(self, documents: int, chars: int) -> None:
        self._done += documents
        self._done_chars += chars
        now = time.monotonic()
        elapsed = now - self._started
        if self._done >= self._documents:
            log.info("%s %s in %.0f s", self._verb, plural(self._done, "document"), elapsed)
        elif now - self._reported >= min(60, max(3, elapsed / 10)):
            self._reported = now
            share = self._done_chars / max(1, self._chars)
            log.info("%s", f"{self._verb} {self._done:,} of {self._documents:,} documents, {share:.0%} of the text")


def plural(count: int, noun: str) -> str:
    """
    >>> plural(1, "arc"), plural(1200, "entity")
    ('1 arc', '1,200 entities')
    """
    return f"{count:,} {noun if count == 1 else noun[:-1] + 'ies' if noun.endswith('y') else noun + 's'}"
