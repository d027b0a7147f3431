"""A text with what its source declares about it, before it has an identity."""

import re
from dataclasses import dataclass, field

from kbbuilder.records import Tag
from kbbuilder.records.documents import Metadata
from kbbuilder.sources.characters import one_line
from kbbuilder.sources.dates import iso_date

_MAX_TITLE_CHARS = 150
_MAX_TITLE_WORDS = 16
_OPENING = re.compile(r"\s*([^\n]*)\n([^\n]*)")
_UNDERLINE = re.compile(r"\s*[=~-]*\s*")
_CLOSED = re.compile(r"[.!?,;:…][\"'”’)\]]*(?:\[\d+\])*$")
_ABBREVIATED_NAME = re.compile(r"(?:[A-Z&][\w&'’-]*,? ){0,4}(?:Inc|Ltd|Co|Corp|Bros|Jr|Sr|(?:[A-Z]\.)+[A-Z])\.")
_URL = re.compile(r"[a-z][a-z0-9+.-]*://\S.*|(?:[\w-]+\.)+[a-z]{2,}/\S*|www\.\S+|(?:urn|doi):\S+", re.IGNORECASE)


@dataclass(frozen=True)
class Article:
    text: str
    title: str | None = None
    date: str | None = None
    url: str | None = None
    pages: tuple[int, ...] = ()
    tags: tuple[Tag, ...] = ()
    fully_tagged: bool = False
    unread: tuple[str, ...] = ()
    """Each part of the source that is not in `text` although a person would read it there, and why."""
    metadata: Metadata = field(default_factory=dict)


def plain_article(text: str) -> Article:
    return Article(text, opening_title(text))


def opening_title(text: str) -> str | None:
    r"""The first line, if it is short, is no sentence and stands apart from what follows.

    >>> opening_title("Tarn_Valley_Railway\n\nThe line opened in 1902.")
    'Tarn Valley Railway'
    >>> opening_title("The line, which opened in 1902, was built by\nIda Brandt and her brother.")
    """
    opening = _OPENING.match(text[: 20 * _MAX_TITLE_CHARS])
    if not opening or not text[opening.end(1) :].strip():
        return None
    first, second = one_line(opening[1]), opening[2].strip()
    if first.startswith(("- ", "> ")):
        return None
    if first.startswith("# "):
        return first[2:] if len(first) <= _MAX_TITLE_CHARS else None
    if " " not in first and "_" in first:
        first = one_line(first.replace("_", " "))
    elif _CLOSED.search(first) and not _ABBREVIATED_NAME.fullmatch(first):
        return None
    apart = _UNDERLINE.fullmatch(second) or (second[0].isupper() and len(second) > 2 * len(first))
    short = len(first) <= _MAX_TITLE_CHARS and first.count(" ") < _MAX_TITLE_WORDS
    is_date = not first.isdigit() and iso_date(first, day_first=True)
    named = any(map(str.isalnum, first)) and not first.endswith((",", ":")) and not is_date and not url_in(first)
    return first if apart and short and named else None


def url_in(value: str) -> str | None:
    """The value if it is an address, so that "n/a" and "-" do not pass for the identity of many records."""
    return value if _URL.fullmatch(value) else None
