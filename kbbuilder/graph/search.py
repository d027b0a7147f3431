"""The full-text indexes over entities' names and documents' texts.

A user's text reaches Lucene only between quotes, or as a run of letters and digits, so none of it is an operator.
The indexes also hold any of the user's own nodes with these labels and properties, which every query passes over.
"""

import re

import msgspec

from kbbuilder.graph import entities
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Document
from kbbuilder.records.results import EntitySummary

STOP_WORDS = frozenset(
    """a an and are as at be but by for if in into is it no not of on or such that the their then there these they this
    to was will with""".split()  # noqa: SIM905
)
"""What the indexes leave out."""
MAX_WORDS = 100
"""Lucene takes 1,024 clauses, and a word makes up to six."""
NEARBY_WORDS = 20

_LETTERS = re.compile(r"[^\W_]+")
_PREFIX = re.compile(r"[^\W_]{3,40}")
"""A shorter one starts too many names, and Lucene refuses a very long one."""
_WORD = re.compile(r"[^\W_](?:\S*[^\W_])?")


def indexed_words(text: str) -> list[str]:
    """
    >>> indexed_words('the "Acme" OR (O’Neil*) - AT&T')
    ['acme', 'o’neil', 'at&t']
    """
    words = _WORD.findall(text.lower())
    return [word for word in words if not STOP_WORDS.issuperset(_LETTERS.findall(word))][:MAX_WORDS]


def called(tx: Transaction, text: str, limit: int) -> list[EntitySummary]:
    """The entities with this whole name, alias or gazetteer id, in any case. Only a name like "IT" takes a scan."""
    if not indexed_words(text):
        return entities.search(tx, text, limit, whole=True)
    rows = tx.run("search/called", query=_quoted(text), text=text, limit=limit)
    return [msgspec.convert(entity, EntitySummary) for (entity,) in rows]


def names(tx: Transaction, text: str, limit: int) -> list[EntitySummary]:
    """The entities whose names and aliases hold every word, or a word that starts with it. Most mentioned first."""
    clauses = []
    for word in indexed_words(text):
        prefix = f" {word}*" if _PREFIX.fullmatch(word) else ""
        clauses.append(f"+(name:({_forms(word)}{prefix}) aliases:({_forms(word)}{prefix}))")
    rows = tx.run("search/names", query=" ".join(clauses), limit=limit) if clauses else []
    return [msgspec.convert(entity, EntitySummary) for (entity,) in rows]


def documents(tx: Transaction, text: str, limit: int) -> list[str]:
    """The ids of the documents that hold every word. Those in which they stand together come first."""
    clauses = " ".join(f"+({_forms(word)})" for word in indexed_words(text))
    query = f"text:({clauses} {_quoted(text)}^8 {_quoted(text)}~{NEARBY_WORDS}^4)"
    return [kb_id for (kb_id,) in tx.run("search/documents", query=query, limit=limit)] if clauses else []


def texts(tx: Transaction, ids: list[str]) -> list[Document]:
    return [msgspec.convert(document, Document) for (document,) in tx.run("search/texts", ids=ids)]


def _forms(word: str) -> str:
    """Lucene keeps "Acme's" as one word."""
    possessive = word + "'s"
    return f"{_quoted(word)} {_quoted(possessive)}"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
