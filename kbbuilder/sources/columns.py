"""Which columns of a table hold a document's text, id, URL, title and date. Names are in order of preference."""

import re
from collections import Counter
from typing import NamedTuple

from kbbuilder.errors import InputError
from kbbuilder.sources.options import ReadOptions
from kbbuilder.sources.tables import Table, key

TEXT_NAMES = (
    *("text", "fulltext", "body", "bodytext", "articlebody", "articletext", "content", "contents", "pagecontent"),
    *("article", "story", "document", "transcript", "passage", "paragraph", "abstract", "sentence", "message"),
)
_ID_NAMES = ("id", "docid", "documentid", "articleid", "storyid", "recordid", "uuid", "guid", "uid", "pmid", "doi")
_URL_NAMES = ("url", "articleurl", "canonicalurl", "weburl", "permalink", "link", "uri")
_TITLE_NAMES = ("title", "headline", "articletitle", "heading")
DATE_NAMES = (
    *("published", "publishedat", "publishedon", "publisheddate", "datepublished", "publicationdate", "publishdate"),
    *("pubdate", "date", "datetime", "timestamp", "createdat"),
)
# Fields under these describe the record. Those under others, such as "author.id", describe something else.
_NESTS = ("", "meta", "metadata", "fields", "attributes")
_NESTED = re.compile(rf"^(?:{'|'.join(_NESTS[1:])})\.")
_UNNAMED = re.compile(r"column \d+|Unnamed: \d+")
"""Such as a data frame's row numbers."""
_PROSE_WORDS = 4
_CLEARLY_LONGER = 3


class Columns(NamedTuple):
    text: str
    id: str | None
    url: str | None
    title: str | None
    date: str | None


def wanted_columns(options: ReadOptions) -> tuple[str, ...]:
    """The names by which a header, or a record, is recognised."""
    return (key(options.text_column),) if options.text_column else TEXT_NAMES


def find_columns(table: Table, options: ReadOptions) -> Columns:
    own_id, url, title, date = (
        table.find(nest + name for nest in _NESTS for name in names)
        for names in (_ID_NAMES, _URL_NAMES, _TITLE_NAMES, DATE_NAMES)
    )
    if options.id_column:
        own_id = _chosen(table, options.id_column, "--id-column")
    if options.text_column:
        text = _chosen(table, options.text_column, "--text-column")
    else:
        text = _text_column(table, {own_id, url, title, date})
    return Columns(text, own_id, url, None if title == text else title, date)


def own_columns(table: Table, columns: Columns) -> dict[str, str]:
    """By its key, the name in a document's metadata of each column that has no other use."""
    names = {column: name for column, name in table.columns.items() if column not in columns}
    plain = {column: _NESTED.sub("", name) for column, name in names.items()}
    return {
        column: names[column] if key(name) in names else name
        for column, name in plain.items()
        if not _UNNAMED.fullmatch(name)
    }


def text_in(value: object) -> str:
    """A cell as running text. A list of strings is a list of paragraphs."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n\n".join(value)
    return value if isinstance(value, str) else ""


def _chosen(table: Table, name: str, option: str) -> str:
    if key(name) not in table.columns:
        raise InputError(f"it has no column {name!r}; give {option} one of {table.list_columns()}")
    return key(name)


def _text_column(table: Table, taken: set[str | None]) -> str:
    if "text" in table.columns:
        return "text"
    words: Counter[str] = Counter()
    filled: Counter[str] = Counter()
    for row in table.rows:
        for column, value in row.cells.items():
            if column not in taken and (text := text_in(value).strip()):
                words[column] += text.count(" ") + 1
                filled[column] += 1
    prose = [column for column, count in words.most_common() if count >= _PROSE_WORDS * filled[column]]
    named = [name for name in TEXT_NAMES if name in (prose or table.columns)]
    if named and (not prose or words[named[0]] * _CLEARLY_LONGER > words[prose[0]]):
        return named[0]
    if len(prose) == 1 or (prose and words[prose[0]] >= _CLEARLY_LONGER * words[prose[1]]):
        return prose[0]
    raise InputError(f"no column is clearly the text; give --text-column one of {table.list_columns()}")
