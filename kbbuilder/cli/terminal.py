"""Review at the keyboard. It draws on standard error, and users' text reaches the terminal only through `_plain`."""

import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar, cast

import click

from kbbuilder.cli.output import printable
from kbbuilder.errors import InputError
from kbbuilder.records.display import chance
from kbbuilder.records.review import Answer, Choice, MentionQuestion, Question

if TYPE_CHECKING:
    from kbbuilder.usecases.review.mentions import MentionReview
    from kbbuilder.usecases.review.session import Review

T = TypeVar("T")

_CHOICES: dict[str, Choice] = {"y": "accept", "n": "reject", "r": "reverse"}
_DONE = {"accept": "Accepted", "reject": "Rejected", "reverse": "Reversed", "none": "Rejected every relation"}
_KEYS = "y accept   n reject   r reverse   l relabel   s skip   u undo   q quit"
_MENTION_KEYS = _KEYS.replace("r reverse   ", "")
_MENTIONS_EVERY = 3
_COLOURS = {"head": "cyan", "tail": "yellow"}
_MENU = "123456789"
_MAX_WIDTH = 100


def converse(review: "Review | None", limit: int | None, mentions: "MentionReview | None" = None) -> None:
    """Ask until q, Ctrl-C or Ctrl-D. After the last question there is still time to undo."""
    sessions = [each for each in (review, mentions) if each]
    steps: list[Review | MentionReview] = []
    with suppress(KeyboardInterrupt, EOFError):
        while True:
            answered = sum(each.answered for each in sessions)
            in_turn = sessions[::-1] if len(steps) % _MENTIONS_EVERY == _MENTIONS_EVERY - 1 else sessions
            session = next((each for each in in_turn if (limit is None or answered < limit) and each.question), None)
            if question := session.question if session else None:
                _show(question, answered + 1)
            else:
                _say("\nThat was the last.\n" + _legend("u undo   q quit"))
            while not (outcome := _act(session, steps, key := _key())):
                if key in ("q", "") or (not question and key == "\r"):
                    return
            _say(click.style(outcome, bold=True))


def _key() -> str:
    """The empty string once the terminal has gone."""
    return (click.getchar() or "").lower()


def _act(session: "Review | MentionReview | None", steps: "list[Review | MentionReview]", key: str) -> str | None:
    """What was done, if the key means anything. `steps` has the session of each answer and skip so far."""
    if key == "u":
        return "Undone" if steps and steps.pop().undo() else "There is nothing to undo"
    if session is None:
        return None
    answered, question = session.answered, session.question
    if key == "s":
        session.skip()
        steps.append(session)
        return "Skipped"
    try:
        if isinstance(question, MentionQuestion):
            outcome = _judge_mention(cast("MentionReview", session), question, key)
        else:
            outcome = _judge_relation(cast("Review", session), question, key) if question else None
    except InputError as error:
        return _plain(f"Not saved: {error}")
    steps += [session] * (session.answered - answered)
    return outcome


def _judge_relation(review: "Review", question: Question, key: str) -> str | None:
    if key == "l":
        choices = {_claim(question, each.relation or "", each.reverse): each for each in review.alternatives()}
        answer = _pick(choices, "no relation at all", Answer("none"))
    elif key in _CHOICES:
        answer = Answer(_CHOICES[key])
    else:
        return None
    if answer is None:
        return "Not relabelled"
    review.answer(answer.choice, answer.relation, reverse=answer.reverse)
    return _DONE.get(answer.choice) or _plain(f"Relabelled as {answer.relation}")


def _judge_mention(review: "MentionReview", question: MentionQuestion, key: str) -> str | None:
    if key not in ("y", "n", "l"):
        return None
    others = {_plain(each): each for each in review.types if each != question.type}
    kind = _pick(others, "none of them", "") if key == "l" else ""
    if kind is None:
        return "Not relabelled"
    review.answer("relabel" if kind else "accept" if key == "y" else "reject", kind or None)
    return _plain(f"Relabelled as {kind}") if kind else _DONE["accept" if key == "y" else "reject"]


def _pick(choices: Mapping[str, T], last_line: str, last: T) -> T | None:
    """One of the choices, which are by the line that shows each. None is for going back."""
    start = 0
    while True:
        page = dict(zip(_MENU, list(choices)[start:], strict=False))
        for key, line in (page | {"0": last_line}).items():
            _say(f"  {click.style(key, bold=True)}  {line}")
        _say(_legend("m more   " * (len(choices) > len(_MENU)) + "Esc back"))
        if (key := _key()) != "m":
            return choices[page[key]] if key in page else last if key == "0" else None
        start = start + len(_MENU) if start + len(_MENU) < len(choices) else 0


def _show(question: Question | MentionQuestion, number: int) -> None:
    belief = f", confidence {chance(question.confidence)}" if question.confidence else ""
    _say("\n" + click.style(f"{number}. {_plain(question.document)}{belief}", dim=True))
    _say(_wrapped("".join(_marked(text, role) for text, role in question.pieces())))
    if isinstance(question, MentionQuestion):
        claim, keys = f"{_marked(question.name, 'head')}  is a  {click.style(question.type, bold=True)}", _MENTION_KEYS
    else:
        claim, keys = _claim(question, question.relation, False), _KEYS
    _say(f"\n    {claim} ?\n\n{_legend(keys)}")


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
