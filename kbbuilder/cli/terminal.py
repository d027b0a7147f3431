"""Review at the keyboard. It draws on standard error, and users' text reaches the terminal only through `_plain`."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from kbbuilder.cli.output import printable
from kbbuilder.errors import InputError
from kbbuilder.records.display import chance
from kbbuilder.records.review import Answer, Choice, Question

if TYPE_CHECKING:
    from kbbuilder.usecases.review.session import Review

_CHOICES: dict[str, Choice] = {"y": "accept", "n": "reject", "r": "reverse"}
_DONE = {"accept": "Accepted", "reject": "Rejected", "reverse": "Reversed", "none": "Rejected every relation"}
_KEYS = "y accept   n reject   r reverse   l relabel   s skip   u undo   q quit"
_COLOURS = {"head": "cyan", "tail": "yellow"}
_MENU = "123456789"
_MAX_WIDTH = 100


def converse(review: "Review", limit: int | None) -> None:
    """Ask until q, Ctrl-C or Ctrl-D. After the last question there is still time to undo."""
    with suppress(KeyboardInterrupt, EOFError):
        while True:
            question = review.question if limit is None or review.answered < limit else None
            if question:
                _show(question, review.answered + 1)
            else:
                _say("\nThat was the last.\n" + _legend("u undo   q quit"))
            while not (outcome := _act(review, question, key := _key())):
                if key in ("q", "") or (not question and key == "\r"):
                    return
            _say(click.style(outcome, bold=True))


def _key() -> str:
    """The empty string once the terminal has gone."""
    return (click.getchar() or "").lower()


def _act(review: "Review", question: Question | None, key: str) -> str | None:
    """What was done, if the key means anything."""
    if key == "u":
        return "Undone" if review.undo() else "There is nothing to undo"
    if question is None:
        return None
    if key == "s":
        review.skip()
        return "Skipped"
    if key == "l":
        answer = _pick(question, review.alternatives())
    elif key in _CHOICES:
        answer = Answer(_CHOICES[key])
    else:
        return None
    if answer is None:
        return "Not relabelled"
    try:
        review.answer(answer.choice, answer.relation, reverse=answer.reverse)
    except InputError as error:
        return _plain(f"Not saved: {error}")
    return _DONE.get(answer.choice) or _plain(f"Relabelled as {answer.relation}")


def _pick(question: Question, choices: Sequence[Answer]) -> Answer | None:
    start = 0
    while True:
        page = dict(zip(_MENU, choices[start:], strict=False))
        for key, each in page.items():
            _say(f"  {click.style(key, bold=True)}  {_claim(question, each.relation or '', each.reverse)}")
        _say(f"  {click.style('0', bold=True)}  no relation at all")
        _say(_legend("m more   " * (len(choices) > len(_MENU)) + "Esc back"))
        if (key := _key()) != "m":
            return Answer("none") if key == "0" else page.get(key)
        start = start + len(_MENU) if start + len(_MENU) < len(choices) else 0


def _show(question: Question, number: int) -> None:
    belief = f", confidence {chance(question.confidence)}" if question.confidence else ""
    _say("\n" + click.style(f"{number}. {_plain(question.document)}{belief}", dim=True))
    _say(_wrapped("".join(_marked(text, role) for text, role in question.pieces())))
    _say(f"\n    {_claim(question, question.relation, False)} ?\n\n{_legend(_KEYS)}")


def _claim(question: Question, relation: str, reverse: bool) -> str:
    ends = list(map(_marked, question.ends, ("head", "tail")))
    head, tail = ends[::-1] if reverse else ends
    return f"{head}  {click.style(_plain(relation), bold=True)}  {tail}"


def _marked(text: str, role: str | None) -> str:
    """The brackets are for a terminal, or a reader, that does not tell the colours apart."""
    return click.style(f"[{_plain(text)}]", fg=_COLOURS[role], bold=True) if role else _plain(text)


def _plain(text: str) -> str:
    return printable(re.sub(r"\s+", " ", text))


def _wrapped(styled: str) -> str:
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH)
    lines, used = [""], 0
    for word in filter(None, styled.split(" ")):
        size = len(click.unstyle(word)) + 1
        if used and used + size > width:
            lines.append("")
            used = 0
        lines[-1] += word + " "
        used += size
    return "\n".join(line.rstrip() for line in lines)


def _legend(keys: str) -> str:
    parts = (part.partition(" ") for part in keys.split("   "))
    return "   ".join(f"{click.style(key, bold=True)} {meaning}" for key, _, meaning in parts)


def _say(text: str) -> None:
    click.echo(text, err=True)
