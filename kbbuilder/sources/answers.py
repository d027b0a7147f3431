"""A row of a review spreadsheet as an answer. The question is read from its key, which the other cells must fit."""

import re
from typing import NamedTuple

from kbbuilder.errors import InputError
from kbbuilder.records.review import Answer, Question
from kbbuilder.records.sheet import question_of, shown
from kbbuilder.sources.tables import Row, Table

_ANSWERS = {
    **dict.fromkeys(("yes", "y", "accept", "a", "true", "1"), Answer("accept")),
    **dict.fromkeys(("no", "n", "reject", "false", "0"), Answer("reject")),
    **dict.fromkeys(("reverse", "reversed"), Answer("reverse")),
    "none": Answer("none"),
}
_NO_ANSWER = ("", "skip", "s", "?")
_REVERSED = re.compile(r"reversed?\s+(.+)|(.+?),?\s+reversed?", re.IGNORECASE)


class Answered(NamedTuple):
    place: str
    question: Question
    answer: Answer
    """A relation in it is spelt as it was typed."""


def is_sheet(table: Table) -> bool:
    return len({"answer", "claim", "key"} & table.columns.keys()) >= 2


def answered(table: Table, row: Row) -> Answered | None:
    written = row.string("answer").rstrip(".!")
    if written.lower() in _NO_ANSWER:
        return None
    question = question_of(row.string("key"))
    for column, text in shown(question).items():
        if column != "document" and column in table.columns and not _is_still(text, row.string(column)):
            raise InputError(
                f"its {column} is not that of its key, {text[:80]!r}. "
                "Change only the answer, and when you sort, sort all the columns together"
            )
    if answer := _ANSWERS.get(written.lower()):
        return Answered(row.place, question, answer)
    backwards = _REVERSED.fullmatch(written)
    name = (backwards[1] or backwards[2]) if backwards else written
    return Answered(row.place, question, Answer("relabel", name, bool(backwards)))


def _is_still(written: str, found: str) -> bool:
    """Whether a cell has the same words in the same order. Only ASCII is sure to survive every encoding.

    >>> _is_still("[Łódź] born_in [Ola]", "[?ód?] born_in [Ola]"), _is_still("[Al] knows [Bo]", "[Bo] knows [Al]")
    (True, False)
    """
    place = 0
    for word in re.findall("[A-Za-z0-9]+", written):
        place = found.find(word, place)
        if place < 0:
            return False
        place += len(word)
    return True
