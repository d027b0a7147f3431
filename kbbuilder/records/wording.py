"""Copies of a sentence that differ only in case, spacing or punctuation are one sentence to a verdict.

So a place in a sentence is counted in letters and digits, which is the same in every copy.
"""

import re
from functools import lru_cache

from kbbuilder.records.ids import digest

_NOT_LETTERS = re.compile(r"[\W_]+")


@lru_cache(maxsize=256)
def text_key(text: str) -> str:
    r"""
    >>> text_key("“Acme”  buys\nBorex.") == text_key('"ACME" buys Borex')
    True
    """
    return digest(_NOT_LETTERS.sub("", text).casefold(), length=16)


def in_letters(text: str, span: tuple[int, int]) -> tuple[int, int]:
    """
    >>> in_letters("“Acme” buys Borex.", (12, 17))
    (8, 13)
    """
    before, inside = (len(_NOT_LETTERS.sub("", part)) for part in (text[: span[0]], text[slice(*span)]))
    return before, before + inside


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
