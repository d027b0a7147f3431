"""Recognises files that kbbuilder wrote. They quote documents, and would keep facts alive after those had gone.

A table is known by its columns, because they outlast a spreadsheet, `jq` and a data frame, and no added mark does.
"""

import json
import re
from collections.abc import Iterable
from contextlib import suppress

from kbbuilder.errors import InputError
from kbbuilder.records.exported_lines import WORK_TAG
from kbbuilder.sources.tables import key

# Any one set of columns is enough, so that a table is still known after a person has deleted some. No set may fit a
# public data set, which often has a sentence, a head, a relation and a tail.
_COLUMNS = {
    "an export of facts": (
        "relation confidence support sentence",
        "relation confidence support evidence",
        "head relation tail status confidence sentence document",
        "kb_id head_id tail_id",
        "sentence inferred_from",
        "sentence sentence_start confidence document",
    ),
    "a review sheet": ("claim sentence relation key", "claim sentence answer key", "claim sentence answer relation"),
    "an export of labels or decisions": (f"{WORK_TAG} sentence head tail", f"{WORK_TAG} kb_id kind"),
    "the output of a command": (
        "document relation confidence head tail sentence former",
        "document relation confidence sentence head.entity_id",
        "document text start end type entity entity_id",
        "document sentence start end title date url page",
        "kb_id name type aliases documents",
        "believed grounds rivals",
        "ingest extract status best",
        "arc statement similarity",
        "wordings matches examples",
    ),
}
_SIGNATURES = [(frozenset(map(key, names.split())), kind) for kind, sets in _COLUMNS.items() for names in sets]
_PRINTED = re.compile(r"^[01]\.\d\d  \S.*  \S+  \S.*\n(?: {6}.*\n){0,3}? {6,8}“.*”$", re.MULTILINE)
_FOUND = re.compile(r"(?:[0-9a-f]{20,} .* \(\w+, [\d,]+ documents?\).*\n)+“")
_GENERATOR = re.compile(r"<meta (?=[^>]*name=.?generator)[^>]*content=.?kbbuilder\b")
_GRAPH = re.compile(r"(?:@prefix .*\n)*(?:@prefix \w+: )?<urn:kbbuilder:")
_FIRST_OBJECT = re.compile(r"\s*(?:\[\s*)?(?=\{)")
_OPENING_CHARS = 4_000
_MAX_RECORD_CHARS = 2_000_000


class OwnOutput(InputError):
    def __init__(self, kind: str) -> None:
        super().__init__(
            f"it is {kind} that kbbuilder wrote, so it is not read as documents: the sentences that it quotes would "
            "keep facts alive after their documents had gone. Answers, labels and facts are loaded with `import`"
        )
        self.kind = kind


def refuse_own_table(names: Iterable[str]) -> None:
    keys = set(map(key, names))
    for signature, kind in _SIGNATURES:
        if signature <= keys:
            raise OwnOutput(kind)


def refuse_own_text(text: str) -> None:
    """Judge a text by how it opens, whatever its suffix: output can be redirected to any name."""
    opening = text[:_OPENING_CHARS].lstrip()
    if opening.startswith("<") and _GENERATOR.search(opening.partition("<body")[0]):
        raise OwnOutput("a report")
    if _GRAPH.match(opening):
        raise OwnOutput("an export of facts")
    # Notes that quote some output start with words of their own.
    is_ours = re.match(r"[01]\.\d\d  |Documents: [\d,]+ added|(?:[\d-]{4,10}|undated)\n[01]\.\d\d  ", opening)
    if (is_ours and _PRINTED.search(opening)) or _FOUND.match(opening):
        raise OwnOutput("the output of a command")
    if first := _FIRST_OBJECT.match(text):
        with suppress(ValueError, RecursionError):
            refuse_own_table(json.JSONDecoder().raw_decode(text[first.end() : _MAX_RECORD_CHARS])[0])
    else:
        refuse_own_table(re.split(r"[,;\t|]", opening.partition("\n")[0]))
