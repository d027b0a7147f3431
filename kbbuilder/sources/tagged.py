"""Text whose names are already tagged: CoNLL columns and spaCy's DocBin. Tags are passed on as they are written."""

import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from kbbuilder.errors import InputError
from kbbuilder.records import Tag
from kbbuilder.sources.articles import Article
from kbbuilder.sources.characters import lines_of, storable
from kbbuilder.sources.files import MAX_FILE_BYTES, broken, check_size
from kbbuilder.sources.identity import Record
from kbbuilder.sources.tables import check_count

MAX_TOKENS = 1_000_000
"""Of one CoNLL document."""
_DOCSTART = "-DOCSTART-"
_SECTION = re.compile(rf"^[ \t]*{_DOCSTART}(?!\S)", re.MULTILINE)
_OPENING_LINES = 200
_TAG = re.compile(r"O|[BILUES]-\S+|[BI]")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": "“", "''": "”"}
_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]}”’…]+|['’](?:s|re|ve|ll|d|m)|n['’]t", re.IGNORECASE)
_CLINGS_RIGHT = {"(", "[", "{", "“", "‘", "$", "£", "€", "#"}


class _Token(NamedTuple):
    text: str
    tag: str
    """Empty where the source does not know."""
    entity: str | None = None


def is_conll(text: str) -> bool:
    rows = _opening_rows(text)
    tagged = [row for row in rows if 1 < len(row) <= 11 and _TAG.fullmatch(row[-1])]
    return len(tagged) >= max(0.9 * len(rows), 2) and any(row[-1] == "O" for row in tagged)


def conll_content(text: str) -> Article | Iterator[Record]:
    """A record for each -DOCSTART-, or one article if the file has none."""
    check_count(text.count(_DOCSTART), "documents")
    records = _conll_records(text, *_layout(_opening_rows(text)))
    if _SECTION.search(text):
        return records
    only = next(records, Record("", Article("")))
    if only.fault:
        raise InputError(only.fault)
    return only.article


def _conll_records(text: str, word_column: int, tag_column: int) -> Iterator[Record]:
    start, tokens, fault = 1, 0, None
    sentences: list[list[_Token]] = [[]]
    for number, line in enumerate(chain(lines_of(text), [_DOCSTART]), 1):
        row = _fields(line)
        if fault and row[:1] != [_DOCSTART]:
            continue
        if not row:
            sentences += [[]] * bool(sentences[-1])
        elif row[0] == _DOCSTART:
            if tokens and not fault:
                yield Record(f"the document at line {start}", _rebuilt(sentences))
            start, tokens, fault, sentences = number, 0, None, [[]]
        elif len(row) >= word_column + 1 - tag_column and _TAG.fullmatch(row[tag_column]):
            sentences[-1].append(_Token(row[word_column], sys.intern(storable(row[tag_column]))))
            if (tokens := tokens + 1) > MAX_TOKENS:
                fault = f"it has more than the limit of {MAX_TOKENS:,} tokens; part it with {_DOCSTART} lines"
        elif not line.startswith("#"):
            fault = f"line {number} is not a token with a tag such as O or B-ORG: {line.strip()[:60]!r}"
        if fault:
            yield Record(f"the document at line {start}", Article(""), fault=fault)


def docbin_records(data: bytes) -> list[Record]:
    records = []
    with broken("a spaCy DocBin"):
        check_size(len(zlib.decompressobj().decompress(data, MAX_FILE_BYTES + 1)), "unpacked, it")

        from spacy.tokens import DocBin
        from spacy.vocab import Vocab

        for number, doc in enumerate(DocBin().from_bytes(data).get_docs(Vocab()), 1):
            tokens = [
                _Token(token.text, "-".join(filter(None, (token.ent_iob_, token.ent_type_))), token.ent_kb_id_ or None)
                for token in doc
            ]
            if doc.has_unknown_spaces:
                article = _rebuilt([tokens])
            else:
                article = _article(doc.text, tokens, [token.idx for token in doc])
            records.append(Record(f"document {number}", article))
    return records


def _fields(line: str) -> list[str]:
    return [field.strip() for field in re.split("\t" if "\t" in line.strip() else " ", line) if field.strip()]


def _opening_rows(text: str) -> list[list[str]]:
    rows = (_fields(line[:500]) for line in islice(lines_of(text), _OPENING_LINES) if not line.startswith("#"))
    return [row for row in rows if row and row[0] != _DOCSTART]


def _layout(rows: list[list[str]]) -> tuple[int, int]:
    """The column of words, and that of tags counted from the end: the last to name an entity, or else to hold tags."""
    numbered = all(len(row) > 2 and row[0].isdigit() for row in rows)
    tags = {
        column: [row[column] for row in rows if len(row) > -column and _TAG.fullmatch(row[column])]
        for column in range(-1, -5, -1)
    }
    columns = [column for column, found in tags.items() if len(found) * 2 > len(rows)]
    if not columns:
        raise InputError("it has no column of tags such as O and B-ORG")
    # In CoNLL-2003 the column before the entities holds phrases in the same scheme.
    naming = [column for column in columns if set(tags[column]) != {"O"} and {"B-NP", "I-NP"}.isdisjoint(tags[column])]
    return int(numbered), (naming or columns)[0]


def _rebuilt(sentences: Iterable[Sequence[_Token]]) -> Article:
    """Text as a person would write it, a paragraph to a sentence so that the source's boundaries hold."""
    pieces: list[str] = []
    tokens: list[_Token] = []
    starts = []
    length = 0
    for sentence in sentences:
        words = [_ESCAPES.get(token.text, token.text) for token in sentence]
        for index, (token, word, space) in enumerate(zip(sentence, words, _spaces(words), strict=True)):
            before = "\n\n" if pieces and not index else space
            pieces.append(before + word)
            tokens.append(token._replace(text=word))
            starts.append(length + len(before))
            length += len(pieces[-1])
    return _article("".join(pieces), tokens, starts)


def _spaces(words: Sequence[str]) -> Iterator[str]:
    """What goes before each word."""
    open_quotes: set[str] = set()
    joined = True
    before = ""
    for word in words:
        closes = word in open_quotes or (word == "'" and before.endswith("s"))
        opens = word in ('"', "'") and not closes
        yield "" if joined or closes or _CLINGS_LEFT.fullmatch(word) else " "
        open_quotes = open_quotes | {word} if opens else open_quotes - {word}
        joined, before = opens or word in _CLINGS_RIGHT, word


def _article(text: str, tokens: Sequence[_Token], starts: Sequence[int]) -> Article:
    tags = tuple(
        Tag(start, start + len(token.text), token.tag, token.entity)
        for token, start in zip(tokens, starts, strict=True)
        if token.tag
    )
    return Article(text, tags=tags, fully_tagged=len(tags) == len(tokens))
