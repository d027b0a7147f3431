"""Bytes to text, and text that a database can store. Users match our offsets, so nothing else is normalised."""

import codecs
import math
import re
from collections.abc import Iterator

from kbbuilder.errors import InputError

_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
_OTHER_ENCODING = "if it is text, name its encoding with --encoding"


def decode(data: bytes, encoding: str | None = None) -> str:
    r"""The text of a file, with LF line ends.

    >>> decode("Café\r\n".encode("cp1252")), decode("Café".encode("utf-16"))
    ('Café\n', 'Café')
    """
    from charset_normalizer import from_bytes

    # The library's statistics misjudge short texts. These arguments switch them off, and leave the choice to
    # a byte-order mark and to which encodings the bytes are valid in.
    named = codecs.lookup(encoding).name.removesuffix("-sig") if encoding else None
    match = from_bytes(
        data,
        cp_isolation=[named] if named else ["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        language_threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(f"it is not valid {encoding or 'UTF-8, UTF-16 or Windows-1252'}; {_OTHER_ENCODING}")
    text = str(match).removeprefix("\ufeff")
    opening = text[:4096].rstrip("\0")
    if len(_CONTROL.findall(opening)) > 2 + len(opening) // 10:
        raise InputError(f"it holds binary data; {_OTHER_ENCODING}")
    return with_line_feeds(text)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def storable(text: str) -> str:
    r"""Replace NUL and lone surrogates, one for one.

    >>> storable("a\0b\ud800")
    'a b�'
    """
    return _SURROGATE.sub("\ufffd", text.replace("\0", " "))


def one_line(text: str) -> str:
    return " ".join(storable(text).split())


def lines_of(text: str) -> Iterator[str]:
    """Lines with their ends, one at a time. Unlike `str.splitlines`, U+2028 and form feeds end none."""
    return (match[0] for match in _LINE.finditer(text))
