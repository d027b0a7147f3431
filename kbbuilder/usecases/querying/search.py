"""Full-text search. The index finds documents, and their sentences are then cut as they are for the parser."""

import re
from collections.abc import Iterator
from itertools import islice

from kbbuilder.errors import UsageError
from kbbuilder.graph import Database, Transaction, search
from kbbuilder.records.folding import search_form
from kbbuilder.records.results import EntitySummary
from kbbuilder.records.search import FoundSentence, SearchResult
from kbbuilder.text.gazetteer import Gazetteer
from kbbuilder.text.pieces import pieces
from kbbuilder.usecases.querying.entity_lookup import answering_to

SPARE_DOCUMENTS = 200
"""How many more documents than sentences wanted are read, since one can hold all the words in no one sentence."""
_PAGE = 10


def search_text(database: Database, text: str, limit: int) -> SearchResult:
    if not text.strip() or len(text.split()) > search.MAX_WORDS or limit < 1:
        raise UsageError(f"search takes from 1 to {search.MAX_WORDS} words, and a limit of 1 or more")
    entities = database.read(_entities, text, limit)
    if not (entities or search.indexed_words(text)):
        raise UsageError(f"{text!r} has no word to search for: punctuation and words such as 'the' are not indexed")
    return SearchResult(entities, tuple(islice(_sentences(database, text, limit), limit)))


def _entities(tx: Transaction, text: str, limit: int) -> tuple[EntitySummary, ...]:
    found = answering_to(tx, text) + search.names(tx, text, limit)
    return tuple(dict.fromkeys(found))[:limit]


def _sentences(database: Database, text: str, limit: int) -> Iterator[FoundSentence]:
    """Those that hold every word, by their documents' rank. Within one, those with the words in a row come first."""
    wanted, phrase = [_spaced(word) for word in text.split() if any(map(str.isalnum, word))], _spaced(text)
    ids = database.read(search.documents, text, limit + SPARE_DOCUMENTS)
    seen = set()
    for first in range(0, len(ids), _PAGE):
        for document in database.read(search.texts, ids[first : first + _PAGE]):
            cut = ((_spaced(piece.text), piece) for piece in pieces(document, Gazetteer(())))
            hits = [(words, piece) for words, piece in cut if all(word in words for word in wanted)]
            for words, piece in sorted(hits, key=lambda hit: phrase not in hit[0]):
                if words not in seen:
                    seen.add(words)
                    start, end = piece.source(0, len(piece.text))
                    where = document.title, document.date, document.url, document.page_at(start)
                    yield FoundSentence(document.id, document.text[start:end], start, end, *where)


def _spaced(text: str) -> str:
    """
    >>> _spaced("Tromsø’s 3.5-km (A)"), _spaced("--")
    (' tromso s 3 5 km a ', ' ')
    """
    return re.sub(r"[\W_]+", " ", f" {search_form(text)} ")
