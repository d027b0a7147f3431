"""Bytes to text, and text that a database can store. Users match our offsets, so nothing else is normalised."""

import codecs
import math
import re
from collections.abc import Iterator

from kbbuilder.errors import InputError

COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
"""What text that was copied from a terminal has around its words."""
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
_OTHER_ENCODING = "if it is text, name its encoding with --encoding"
_CHARSET = re.compile(rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)""", re.IGNORECASE)
_CHARSET_WITHIN = 65_536
# A character of UTF-8, unless Windows-1252 reads it as a letter before punctuation, as in "CAFÉ”".
_NO_PUNCTUATION = rb"(?![\x85\x8a\x8e\x91-\x97\x99\x9a\x9e\xa0\xab\xad\xae\xb0\xb2-\xb4\xb7\xb9\xbb])[\x80-\xbf]"
_UTF8 = re.compile(
    rb"(?<![A-Z])[\xc2-\xc5][\x80-\xbf]|[\xc2-\xdf]%b|[\xe0-\xf4](?:%b[\x80-\xbf]|[\x80-\xbf]%b)"
    % (3 * (_NO_PUNCTUATION,))
)
_MAX_BYTES_PER_UTF8 = 20
"""Of those past ASCII. With more, the file is Windows-1252 and a few of its words were garbled before it was saved."""


def decode(data: bytes, encoding: str | None = None, *, declared: str | None = None) -> str:
    r"""The text of a file, with LF line ends. The encoding that a file declares takes the place of Windows-1252.

    >>> decode("Café\r\n".encode("cp1252")), decode("Café".encode("utf-16"))
    ('Café\n', 'Café')
    """
    from charset_normalizer import from_bytes

    # The library's statistics misjudge short texts. These arguments switch them off, and leave the choice to
    # a byte-order mark and to which encodings the bytes are valid in.
    named = codecs.lookup(encoding).name.removesuffix("-sig") if encoding else None
    match = from_bytes(
        data,
        cp_isolation=[named] if named else ["utf_8", "utf_16", "utf_32", declared or "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        language_threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if (match is None or (match.encoding == "cp1252" and not named)) and named in (None, "utf-8"):
        _refuse_damaged_utf8(data, is_known=bool(named))
    if match is None:
        tried = encoding or f"UTF-8, UTF-16 or {declared or 'Windows-1252'}"
        raise InputError(f"it is not valid {tried}; {_OTHER_ENCODING}")
    text = str(match).removeprefix("\ufeff")
    opening = text[:4096].rstrip("\0")
    if len(_CONTROL.findall(opening)) > 2 + len(opening) // 10:
        raise InputError(f"it holds binary data; {_OTHER_ENCODING}")
    return with_line_feeds(text)


def declared_charset(page: bytes) -> str | None:
    """The codec that browsers use for the charset that a page names. None for Unicode, which needs no naming.

    >>> declared_charset(b'<meta charset="latin1">'), declared_charset(b'<meta charset="utf-8">')
    ('cp1252', None)
    """
    import webencodings

    label = _CHARSET.search(page[:_CHARSET_WITHIN])
    encoding = label and webencodings.lookup(label[1].decode())
    return encoding.codec_info.name if encoding and not encoding.name.startswith(("utf", "x-user", "repl")) else None


def _refuse_damaged_utf8(data: bytes, *, is_known: bool) -> None:
    """One stray byte makes a file invalid as UTF-8, and any other reading would garble all its accents."""
    past_ascii = len(data.translate(None, bytes(range(128))))
    is_text = b"\0" not in data[:4096]
    if is_known or (is_text and _MAX_BYTES_PER_UTF8 * sum(1 for _ in _UTF8.finditer(data)) > past_ascii):
        try:
            data.decode()
        except UnicodeDecodeError as error:
            line = 1 + (data.count(b"\n", 0, error.start) or data.count(b"\r", 0, error.start))
            raise InputError(
                f"line {line} has a byte that is not UTF-8 (0x{data[error.start]:02X}); correct it or, "
                "if the whole file is in another encoding, name that with --encoding"
            ) from None


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def storable(text: str) -> str:
    r"""Replace NUL and lone surrogates, one for one.

    >>> storable("a\0b\ud800")
    'a b�'
    """
    return _SURROGATE.sub("\ufffd", text.replace("\0", " "))


def one_line(text: str) -> str:
    return " ".join(COLOUR_CODE.sub("", storable(text)).split())


def lines_of(text: str) -> Iterator[str]:
    """Lines with their ends, one at a time. Unlike `str.splitlines`, U+2028 and form feeds end none."""
    return (match[0] for match in _LINE.finditer(text))
