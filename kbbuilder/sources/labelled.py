"""A row as a labelled sentence. Its arguments are marked in the text, given as offsets, or given as strings."""

import re
from itertools import islice, product

from kbbuilder.errors import InputError
from kbbuilder.records import LabelledSentence
from kbbuilder.sources.characters import lines_of, storable
from kbbuilder.sources.tables import Row, Table

TEXT = ("sentence", "text", "passage", "example")
_HEADS = ("head", "subject", "subj", "e1", "entity1", "arg1", "h", "source", "from")
_TAILS = ("tail", "object", "obj", "e2", "entity2", "arg2", "t", "target", "to")
_NAMED = ("", "text", "name", "entity")
HEAD = tuple(name + part for name in _HEADS for part in _NAMED)
TAIL = tuple(name + part for name in _TAILS for part in _NAMED)
RELATION = ("relation", "relationtype", "relationship", "predicate", "rel", "property", "label", "type")
_HOLDS = ("holds", "correct", "verdict")
_DOCUMENT = ("document", "documentid", "docid", "doc")

_NO_RELATION = {"", "other", "none", "na", "n/a", "null", "no_relation", "no relation", "no-relation"}
_YES = ("true", "yes", "y", "1", "1.0")
_NO = ("false", "no", "n", "0", "0.0")
_MAX_OCCURRENCES = 100
_MARK = re.compile(r"<(/?)e([12])>", re.IGNORECASE)
_DIRECTED = re.compile(r"(.*)\(\s*e([12])\s*,\s*e[12]\s*\)")
_OFFSETS = re.compile(r"[\[(]?\s*(\d{1,9})\s*[,:;-]\s*(\d{1,9})\s*[\])]?")
_SEMEVAL_LINE = re.compile(r'\d+\s+"(.*<e[12]>.*)"\s*')

Span = tuple[int, int]


def is_semeval(text: str) -> bool:
    return bool(_SEMEVAL_LINE.fullmatch(text.lstrip()[:2000].partition("\n")[0]))


def semeval_table(text: str) -> Table:
    """SemEval-2010 Task 8: a numbered sentence in quotation marks, its relation on the next line, and a comment."""
    rows: list[Row] = []
    for number, line in enumerate(lines_of(text), 1):
        if not line.strip() or line.startswith("Comment"):
            continue
        if numbered := re.fullmatch(r'\d+\s+"(.*)"', line.strip()):
            rows.append(Row(f"line {number}", {"sentence": numbered[1]}, "no relation follows the sentence"))
        elif rows and (last := rows[-1]).fault and last.cells:
            rows[-1] = Row(last.place, last.cells | {"relation": line})
        else:
            rows.append(Row(f"line {number}", {}, "it should be a number and a sentence in quotation marks"))
    return Table({"sentence": "sentence", "relation": "relation"}, rows)


def labelled_sentence(table: Table, row: Row) -> LabelledSentence:
    written = row.cells.get(table.find(TEXT) or "")
    if not isinstance(written, str) or not written.strip():
        raise InputError("it has no sentence")
    text = storable(written).replace("\r", " ")
    if _MARK.search(text):
        text, head, tail = _unmarked(text)
    else:
        pairs = product(_places(table, row, text, _HEADS), _places(table, row, text, _TAILS))
        head, tail = min(pairs, key=lambda pair: (_gap(*pair) < 0, _gap(*pair)))
    if _gap(head, tail) < 0:
        raise InputError(f"the head {text[slice(*head)]!r} and the tail {text[slice(*tail)]!r} overlap")
    head_type, tail_type = (row.string(_column(table, names, "type")) or None for names in (_HEADS, _TAILS))
    relation = row.string(table.find(RELATION))
    if directed := _DIRECTED.fullmatch(relation):
        relation = directed[1].strip()
        if directed[2] == "2":
            head, tail, head_type, tail_type = tail, head, tail_type, head_type
    if relation.lower() in (*_YES, *_NO):
        raise InputError(f"the relation {relation!r} is a verdict; put its name there, and the verdict under 'holds'")
    name = None if relation.lower() in _NO_RELATION else relation
    document = row.string(table.find(_DOCUMENT)) or None
    return LabelledSentence(text, head, tail, name, _holds(table, row), head_type, tail_type, document)


def _holds(table: Table, row: Row) -> bool:
    # Beside a column of relations, one called "label" says whether each is right.
    is_verdict = table.find(RELATION) != "label" and row.string("label").lower() in (*_YES, *_NO)
    verdict = (row.string(table.find(_HOLDS)) or row.string("label" if is_verdict else None)).lower()
    if verdict and verdict not in (*_YES, *_NO):
        raise InputError(f"'holds' is {verdict!r}; write true or false")
    return verdict not in _NO


def _unmarked(marked: str) -> tuple[str, Span, Span]:
    offsets: dict[str, int] = {}
    removed = 0
    marks = list(_MARK.finditer(marked))
    for mark in marks:
        offsets[mark[1] + mark[2]] = mark.start() - removed
        removed += len(mark[0])
    if len(marks) != 4 or len(offsets) != 4:
        raise InputError("the sentence needs one <e1>...</e1> and one <e2>...</e2>")
    text = _MARK.sub("", marked)
    return text, _checked(text, offsets["1"], offsets["/1"]), _checked(text, offsets["2"], offsets["/2"])


def _places(table: Table, row: Row, text: str, names: tuple[str, ...]) -> list[Span]:
    """Where an argument may be: at its offsets, or wherever its string stands as whole words."""
    string = row.string(_column(table, names, *_NAMED))
    given = row.cells.get(_column(table, names, "span", "pos", "offsets") or _column(table, names, "") or "")
    start, end = (row.string(_column(table, names, part)).removesuffix(".0") for part in ("start", "end"))
    offsets = _OFFSETS.fullmatch(f"{start},{end}" if start or end else str(given).strip())
    if (start or end or isinstance(given, list)) and not offsets:
        raise InputError(f"the {names[0]}'s offsets are not two whole numbers, a start and an end")
    is_own_offsets = bool(offsets and _OFFSETS.fullmatch(string))
    if string and (not offsets or (is_own_offsets and string in text and not start)):
        words = r"(?<!\w)" + r"\s+".join(map(re.escape, string.split())) + r"(?!\w)"
        for flags in (re.NOFLAG, re.IGNORECASE):
            if found := [match.span() for match in islice(re.finditer(words, text, flags), _MAX_OCCURRENCES)]:
                return found
        raise InputError(f"the {names[0]} {string!r} is not in the sentence")
    if not offsets:
        raise InputError(f"it has no {names[0]}; give its text or offsets in a column {names[0]!r}, or mark both")
    span = _checked(text, int(offsets[1]), int(offsets[2]))
    if string and not is_own_offsets and text[slice(*span)].casefold().split() != string.casefold().split():
        raise InputError(f"the {names[0]}'s offsets point at {text[slice(*span)]!r}, not at {string!r}")
    return [span]


def _column(table: Table, names: tuple[str, ...], *parts: str) -> str | None:
    return table.find(name + part for name in names for part in parts)


def _checked(text: str, start: int, end: int) -> Span:
    argument = text[start:end]
    if end > len(text) or not argument.strip():
        raise InputError(f"the offsets {start}-{end} mark no words in a sentence of {len(text)} characters")
    return end - len(argument.lstrip()), start + len(argument.rstrip())


def _gap(one: Span, other: Span) -> int:
    return max(one[0], other[0]) - min(one[1], other[1])
