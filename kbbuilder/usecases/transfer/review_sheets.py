"""Sends questions out as a spreadsheet, and reads the answers. They are answers like any other, and tied to no file."""

from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from kbbuilder.config import Config, relationship_type
from kbbuilder.errors import InputError, OutputError
from kbbuilder.outputs import replacing
from kbbuilder.outputs.sheets import sheet_writer_for
from kbbuilder.records.exported_lines import Written
from kbbuilder.records.review import Answer, subject_of
from kbbuilder.records.sheet import MAX_CELL, key_of
from kbbuilder.records.stored import Verdict
from kbbuilder.runtime.connection import Connection
from kbbuilder.runtime.pool.worker_pool import WorkerPool
from kbbuilder.sources import kind_of_import, read_answers
from kbbuilder.sources.answers import Answered
from kbbuilder.usecases.review.answers import alternatives, changes, verdicts_of
from kbbuilder.usecases.review.session import start_review
from kbbuilder.usecases.transfer.export import writable


def export_questions(
    connection: Connection, pool: WorkerPool, path: Path, relation: str | None, audit: bool, limit: int
) -> Written:
    write, target = sheet_writer_for(path), writable(connection, pool.models.config, path)
    if target.exists() and target.stat().st_size:
        _check_expendable(connection, pool.models.config, target)
    fitting = (each for each in start_review(connection, pool, relation, audit) if len(key_of(each)) <= MAX_CELL)
    questions = list(islice(fitting, limit))
    if questions:
        with replacing(target) as file:
            write(questions, file)
    return Written(str(target), questions=len(questions))


def _check_expendable(connection: Connection, config: Config, path: Path) -> None:
    """Only a spreadsheet of questions whose every answer is stored may be written over."""
    try:
        is_ours = kind_of_import(path) == "answers"
    except InputError:
        is_ours = False
    if not is_ours:
        raise OutputError(f"{path} exists, and is not a spreadsheet of questions; write to another name")
    try:
        is_stored = not any(connection.database().read(changes, answers_in(path, config)))
    except InputError:
        is_stored = False
    if not is_stored:
        raise OutputError(f"{path} has answers that are not imported; `kbbuilder import` it, or write to another name")


def answers_in(path: Path, config: Config) -> list[list[Verdict]]:
    """The verdicts of each answer, in an order that sorting the rows does not change: the most direct answers last."""
    found: dict[str, tuple[str, list[Verdict]]] = {}
    for row in read_answers(path):
        try:
            said = verdicts_of(row.question, _meant(row, config), config.relations)
            place, earlier = found.setdefault(subject_of(row.question), (row.place, said))
            if [(subject_of(each), each.holds) for each in earlier] != [(subject_of(e), e.holds) for e in said]:
                raise InputError(f"{place} gives another answer to the same question")
            if row.question.audited_fact:
                found[subject_of(row.question)] = place, said
        except InputError as error:
            raise InputError(f"{path}: {row.place}: {error}. Nothing was imported.") from error
    return sorted((found[subject][1] for subject in sorted(found)), key=lambda said: -len(said))


def _meant(row: Answered, config: Config) -> Answer:
    """A relation's name may be spelt in any way, and reads in the only direction that the types allow."""
    typed = row.answer.relation
    if typed is None:
        return row.answer
    name = next((each for each in config.relations if relationship_type(each) == relationship_type(typed)), None)
    if name is None:
        raise InputError(f"{typed!r} is not an answer; write yes, no, reverse, none or a declared relation's name")
    ways = [each for each in alternatives(row.question, config.relations) if each.relation == name]
    return ways[0] if len(ways) == 1 else replace(row.answer, relation=name)
