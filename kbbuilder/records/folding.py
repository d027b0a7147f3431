"""Text without case or accents, in which spellings compare equal."""

import re
import unicodedata

ACCENTS = "[\u0300-\u036f]"

_ACCENT = re.compile(ACCENTS)
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "&": " and "})
_MORE_LETTERS = str.maketrans({"þ": "th", "ð": "d", "ħ": "h", "ŧ": "t", "ŋ": "n", "ə": "a"})


def folded(text: str) -> str:
    """Entities' ids are made from this, so what people decided about them relies on its never changing."""
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_LETTERS)


def search_form(text: str) -> str:
    """Also without the letters that only Neo4j's full-text indexes fold.

    >>> search_form("İstanbul Straße Þór")
    'istanbul strasse thor'
    """
    return folded(text).translate(_MORE_LETTERS)
