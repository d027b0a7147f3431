"""The full-text indexes over entities' names and documents' texts.

A user's text reaches Lucene only between quotes, or as letters and digits, so none of it is an operator.
The indexes fold only the accents of precomposed Latin letters, so the queries spell out the other forms of a word.
The indexes also hold any of the user's own nodes with these labels and properties, which every query passes over.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache

import msgspec

from kbbuilder.graph import entities
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Document
from kbbuilder.records.folding import ACCENTS, search_form
from kbbuilder.records.results import EntitySummary

STOP_WORDS = frozenset(
    """a an and are as at be but by for if in into is it no not of on or such that the their then there these they this
    to was will with""".split()  # noqa: SIM905
)
"""What the indexes leave out."""
MAX_WORDS = 100
"""Lucene takes 1,024 clauses, and a word makes up to ten."""
NEARBY_WORDS = 20
MAX_WORD_CHARS = 40
"""Lucene refuses a very long pattern."""
MIN_PREFIX_CHARS = 3
"""A shorter one starts too many names."""

_LETTERS = re.compile(r"[^\W_]+")
_WORD = re.compile(r"[^\W_](?:[^\s-]*[^\W_])?")
_SPELLABLE = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")


def indexed_words(text: str) -> list[str]:
    """
    >>> indexed_words('the "Acme" OR (O’Neil*) - AT&T')
    ['acme', 'o’neil', 'at&t']
    """
    words = _WORD.findall(unicodedata.normalize("NFC", text).replace("İ", "i").lower())
    return [word for word in words if not STOP_WORDS.issuperset(_LETTERS.findall(word))][:MAX_WORDS]


def called(tx: Transaction, text: str, limit: int) -> list[EntitySummary]:
    """The entities with this whole name, alias, surname or gazetteer id. Only a name like "IT" takes a scan."""
    if not indexed_words(text):
        return entities.search(tx, text, limit, whole=True)
    rows = tx.run("search/called", query=quoted(text), text=text, limit=limit)
    return [msgspec.convert(entity, EntitySummary) for (entity,) in rows]


def names(tx: Transaction, text: str, limit: int) -> list[EntitySummary]:
    """The entities whose names and aliases hold every word, or a word that starts with it. Most mentioned first."""
    forms = [_forms(word, as_prefix=len(word) >= MIN_PREFIX_CHARS) for word in indexed_words(text)]
    clauses = [f"+(name:({each}) aliases:({each}))" for each in forms]
    rows = tx.run("search/names", query=" ".join(clauses), limit=limit) if clauses else []
    return [msgspec.convert(entity, EntitySummary) for (entity,) in rows]


def documents(tx: Transaction, text: str, limit: int) -> list[str]:
    """The ids of the documents that hold every word. Those in which they stand together come first."""
    clauses = " ".join(f"+({_forms(word)})" for word in indexed_words(text))
    query = f"text:({clauses} {quoted(text)}^8 {quoted(text)}~{NEARBY_WORDS}^4)"
    return [kb_id for (kb_id,) in tx.run("search/documents", query=query, limit=limit)] if clauses else []


def texts(tx: Transaction, ids: list[str]) -> list[Document]:
    return [msgspec.convert(document, Document) for (document,) in tx.run("search/texts", ids=ids)]


def _forms(word: str, *, as_prefix: bool = False) -> str:
    """Lucene keeps "Acme's" as one word."""
    forms = dict.fromkeys((word, word + "'s", unicodedata.normalize("NFD", word)))
    plain = search_form(word)
    if len(plain) > MAX_WORD_CHARS or not _SPELLABLE.fullmatch(plain):
        return " ".join(map(quoted, forms))
    letters = "".join(f"[{letter}{_variants().get(letter, '')}]{ACCENTS}*" for letter in plain.replace("’", "'"))
    ending = ".*" if as_prefix else "('s)?"
    return " ".join([*map(quoted, forms), f"/{letters}{ending}/"])


@cache
def _variants() -> dict[str, str]:
    """For a Greek or Cyrillic letter, its accented and final forms."""
    variants: dict[str, str] = defaultdict(str)
    for letter in map(chr, (*range(0x370, 0x500), *range(0x1F00, 0x2000))):
        if letter.islower() and search_form(letter) != letter:
            variants[search_form(letter)] += letter
    return variants


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
