"""Role nouns: occupations and posts, with the words that say which kind ("film director", "prime minister")."""

import re
from collections.abc import Iterator

from kbbuilder.english.lexicon import ROLES
from kbbuilder.records import ROLE
from kbbuilder.records.tokens import Span, Tokens
from kbbuilder.records.wording import word_set

MAX_MODIFIERS = 4

QUALIFIERS = word_set(
    """chief executive vice deputy prime managing general senior associate assistant operating financial technical
    technology marketing medical creative artistic musical political civil electrical mechanical chemical nuclear
    theoretical molecular graphic visual social foreign interior finance defence defense head co information
    operations scientific literary naval military classical structural industrial legal administrative founding"""
)
"""Words that are part of a role's name, unlike "former" or "famous"."""
_WITH_ENDING = re.compile(
    r"(?:attorney|secretary|director|governor)(?: -)? general|(?:secretary|minister) of state|\w+ (?:- in -|in) chief"
)
_THINGS_TOO = word_set("chair driver printer player speaker host pilot editor planner runner conductor tutor")


def roles(tokens: Tokens, free: list[bool]) -> Iterator[Span]:
    """The roles among the `free` tokens, last first."""
    limit = len(tokens)
    for index in range(len(tokens) - 1, -1, -1):
        if index < limit and free[index] and _is_role(tokens, index):
            stop = _stop(tokens, index)
            if stop > limit or not all(free[index:stop]):
                stop = index + 1
            limit = _start(tokens, index, free)
            yield Span(limit, stop, ROLE, "role")


def _stop(tokens: Tokens, noun: int) -> int:
    for size in (2, 3, 5):
        if _WITH_ENDING.fullmatch(" ".join(tokens.keys[noun : noun + size])):
            return noun + size
    return noun + 1


def _is_role(tokens: Tokens, index: int) -> bool:
    noun = tokens.lemmas[index].rpartition("-")[2]
    if noun == "chief" and tokens.key(index - 1 - tokens.joins(index - 1)) == "in":
        return False
    if noun not in ROLES:
        return False
    if _stop(tokens, index) > index + 1:
        return True
    if not tokens.tags[index].startswith("NN"):
        return False
    head = tokens.heads[index]
    if tokens.deps[index] in ("compound", "amod") and tokens.words[head].islower() and tokens.lemmas[head] not in ROLES:
        return False
    return (
        noun not in _THINGS_TOO
        or tokens.deps[index] != "dobj"
        or tokens.is_capital(index)
        or tokens.is_capital(index + 1)
    )


def _start(tokens: Tokens, noun: int, free: list[bool]) -> int:
    first = noun
    while noun - first < MAX_MODIFIERS:
        before = first - 1 - tokens.joins(first - 1)
        if before < 0 or not all(free[before:first]):
            break
        key = tokens.keys[before]
        compound = tokens.tags[before] in ("NN", "NNS", "NNP") and tokens.deps[before] == "compound"
        if key not in QUALIFIERS and (not compound or key in ROLES):
            break
        first = before
    return first
