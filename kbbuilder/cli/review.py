"""The commands `review`, `confirm` and `reject`."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from kbbuilder.cli import describe
from kbbuilder.cli.options import with_kb
from kbbuilder.cli.output import emit, note, one_line, wants_json
from kbbuilder.cli.terminal import converse
from kbbuilder.errors import UsageError
from kbbuilder.records.review import SHEET_ROWS, Precision
from kbbuilder.records.stored import Decision
from kbbuilder.runtime.progress import plural

if TYPE_CHECKING:
    from kbbuilder.api import KnowledgeBase


@click.command()
@click.argument("file", required=False)
@click.option("--relation", metavar="NAME", help="Ask only about this relation.")
@click.option("--mentions", is_flag=True, help="Ask only whether names have your own entity types.")
@click.option("--audit", is_flag=True, help="Ask about facts drawn at random, to measure precision.")
@click.option("--results", is_flag=True, help="Show what the audit has found so far, and ask nothing.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help=f"At most this many. For a FILE: {SHEET_ROWS}.")
@with_kb
def review(
    kb: "KnowledgeBase",
    file: str | None,
    relation: str | None,
    mentions: bool,
    audit: bool,
    results: bool,
    limit: int | None,
) -> None:
    """Judge sentences, one key for each, starting where an answer teaches most.

    Each answer is saved and changes the facts at once, and `train` learns from it. With FILE, .xlsx or .csv, the
    questions go to a spreadsheet, and `import FILE` brings the answers back.
    """
    if mentions and (file or relation or audit or results):
        raise click.UsageError("--mentions asks in the terminal, and takes no other option than --limit")
    if results:
        if file or limit:
            raise click.UsageError("--results asks nothing, so it takes neither FILE nor --limit")
        _show(kb.audit(relation))
    elif file:
        written = kb.export_questions(file, relation=relation, audit=audit, limit=limit or SHEET_ROWS)
        emit([written] if written.questions else [], lambda _: _sent(written.questions, file), _NOTHING)
    else:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise UsageError(
                "review asks its questions in a terminal, and there is none. `kbbuilder review questions.xlsx` writes "
                "them to a spreadsheet, and `kbbuilder review --results` shows what the audit has found"
            )
        session = None if mentions else kb.review(relation, audit=audit)
        names = None if relation or audit else kb.review_mentions()
        sessions = [each for each in (session, names) if each]
        if any(each.question for each in sessions):
            converse(session, limit, names)
            answered = sum(each.answered for each in sessions)
            emit([{"answered": answered}], lambda _: _saved(answered))
        else:
            note(_NOTHING + " `kbbuilder train` finds names for the types under [entities]." * mentions)
        if audit:
            _show(kb.audit(relation))


fact_argument = click.argument("parts", nargs=-1, required=True, metavar="FACT_ID | HEAD RELATION TAIL")
undo_option = click.option("--undo", is_flag=True, help="Take back the verdict on this fact.")


@click.command()
@fact_argument
@undo_option
@with_kb
def confirm(kb: "KnowledgeBase", parts: tuple[str, ...], undo: bool) -> None:
    """Vouch for a fact, even a doubtful one."""
    _judge(kb.confirm, parts, undo)


@click.command()
@fact_argument
@undo_option
@with_kb
def reject(kb: "KnowledgeBase", parts: tuple[str, ...], undo: bool) -> None:
    """Remove a wrong fact, whichever sentences state it, now or later."""
    _judge(kb.reject, parts, undo)


def _judge(method: Callable[..., Decision], parts: tuple[str, ...], undo: bool) -> None:
    if len(parts) not in (1, 3):
        raise click.UsageError(
            "give a fact's id, or its head, relation and tail, with quotes around a name that has spaces"
        )
    emit([method(*parts, undo=undo)], (lambda undone: f"Undone: {undone.summary}") if undo else describe.decision)


_NOTHING = "Nothing is left to review."


def _sent(questions: int, file: str) -> str:
    return (
        f"Wrote {plural(questions, 'question')} to {file}. Under answer, put yes, no, reverse, none or the right "
        "relation's name. Then `kbbuilder import` it."
    )


def _saved(answers: int) -> str:
    return f"Saved {plural(answers, 'answer')}." + " Run `kbbuilder train` to learn from them." * bool(answers)


def _show(precisions: Sequence[Precision]) -> None:
    if wants_json() or not precisions:
        emit(precisions, str, "There are no facts to audit.")
    else:
        emit([precisions], _table)


def _table(precisions: Sequence[Precision]) -> str:
    width = max(len("relation"), *(len(one_line(each.relation)) for each in precisions))
    lines = [f"{'relation':{width}}  precision  95% interval      right  passed over  unchecked"]
    for each in precisions:
        share, interval = "-", "-"
        if each.precision is not None:
            share, interval = f"{each.precision:.2f}", f"{each.low:.2f} to {each.high:.2f}"
        counts = f"{f'{each.right} of {each.answered}':>9}  {each.passed_over:>11,}  {each.unchecked:>9,}"
        lines.append(f"{one_line(each.relation):{width}}  {share:>9}  {interval:>12}  {counts}")
    return "\n".join(lines)


COMMANDS = (review, confirm, reject)
