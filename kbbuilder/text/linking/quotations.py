"""Where a document gives words from another time, in which "yesterday" does not count from the document's date."""

import re
from collections.abc import Iterator
from functools import cached_property

from kbbuilder.english.lexicon import MONTHS
from kbbuilder.records import Document
from kbbuilder.text.lines import QUOTE_MARKS, blocks
from kbbuilder.text.view import Ranges

MAX_DATELINE_WORDS = 8

_QUOTED = re.compile(
    rf"""(?<![\w.,!?])["“«](?:[^"“”»]|(?<=\s)["“](?=\w))*+
    | (?<!\w)['‘](?=[A-Z])(?:[^'’\n]|(?<=\w)['’](?=\w)|\n(?!\s*\n))*+
    | ^{QUOTE_MARKS}.*""",
    re.VERBOSE | re.MULTILINE,
)
_MAIL = re.compile(r"(?:From|Sent): \S|(?:-+ ?|Begin )(?i:original|forwarded) (?i:message)|.*\d.* wrote:$")
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_WORD = re.compile(r"\w+")


class Quotations:
    def __init__(self, document: Document) -> None:
        self._document = document

    def hold(self, offset: int) -> bool:
        return offset >= self._enclosure or bool(self._marked.touching(offset, offset + 1))

    @cached_property
    def _marked(self) -> Ranges:
        """Between quotation marks, or on lines that start with ">"."""
        return Ranges([found.span() for found in _QUOTED.finditer(self._document.text)])

    @cached_property
    def _enclosure(self) -> int:
        """Where a forwarded mail or a letter of another year starts. Nothing shows where one ends."""
        return next(self._enclosures(), len(self._document.text))

    def _enclosures(self) -> Iterator[int]:
        own_year = (self._document.date or "")[:4]
        for number, block in enumerate(blocks(self._document)):
            for line in block:
                text = line.text[-200:]
                after = self._document.text[line.end : line.end + 20].lstrip()
                if line.quoting or after.startswith(">"):
                    continue
                # The headers that open a document are its own.
                is_mail = _MAIL.match(text) and (number or not text.startswith(("From", "Sent")))
                other_years = set(_YEAR.findall(text.rpartition(". ")[2])) - {own_year}
                if is_mail or (other_years and (text[-1] == ":" or _is_dateline(text))):
                    yield line.end


def _is_dateline(text: str) -> bool:
    """
    >>> [_is_dateline(text) for text in ("London, 4 May 1921", "1944", "Garrow in 1990", "He left in May 1921.")]
    [True, True, False, False]
    """
    words = _WORD.findall(text)
    if len(words) > MAX_DATELINE_WORDS or any(word.islower() and word.isalpha() and len(word) > 3 for word in words):
        return False
    return all(map(str.isdecimal, words)) or not MONTHS.isdisjoint(word.lower() for word in words if word.istitle())
