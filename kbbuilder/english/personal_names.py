"""How a person's name is shortened."""

import re
from functools import lru_cache
from typing import NamedTuple

from kbbuilder.english.name_lexicon import HONORIFICS, NICKNAMES, PARTICLES
from kbbuilder.english.spelling import split_nickname, words_of

_GENERATION = re.compile(r"jr|sr|junior|senior|x{0,2}(?:ix|iv|v?i{1,3}|v)|x{1,2}")
_INITIALS = re.compile(r"\b([A-Z])\.(?=[A-Z])")


class PersonalName(NamedTuple):
    words: tuple[str, ...]
    nickname: tuple[str, ...]
    generation: str
    """Jr., or a monarch's number."""
    seat: tuple[str, ...]
    """What follows "of" or a comma, which is no surname."""


@lru_cache(maxsize=16384)
def personal_name(name: str) -> PersonalName:
    """
    >>> personal_name("King Olaf II of Norway")
    PersonalName(words=('olaf',), nickname=(), generation='ii', seat=('norway',))
    """
    name, nickname = split_nickname(name)
    own, *seat = re.split(r",(?! ?[JS]r\b)| of | the ", _INITIALS.sub(r"\1. ", name), maxsplit=1)
    words = list(words_of(own))
    while len(words) > 1 and words[0] in HONORIFICS:
        del words[0]
    generation = words.pop() if len(words) > 1 and _GENERATION.fullmatch(words[-1]) else ""
    return PersonalName(
        tuple(words), words_of(nickname) if nickname else (), generation, words_of(seat[0]) if seat else ()
    )


def is_ambiguous(name: str, gender: str | None) -> bool:
    """Whether too many people bear a name for it to mean one of them outside its document.

    >>> [is_ambiguous(name, "male") for name in ("Smith", "Peter II", "Peter II of Savoy", "Louis XIV")]
    [True, True, False, False]
    """
    parts = personal_name(name)
    is_common_king = parts.generation in ("i", "ii", "iii", "iv", "v") and gender != "female"
    return len(words_of(name)) == 1 or (len(parts.words) == 1 and not parts.seat and is_common_king)


def shortens(short: PersonalName, full: PersonalName) -> bool:
    """Whether someone with the full name could be called by the short one.

    >>> full = personal_name("William Henry Oakes")
    >>> [shortens(personal_name(name), full) for name in ("Oakes", "Bill Oakes", "W. H. Oakes", "Mary Oakes")]
    [True, True, True, False]
    """
    if short.seat and short.seat != full.seat:
        return False
    if short.generation and short.generation != full.generation:
        return False
    if len(short.words) == 1:
        word = short.words[0]
        return len(word) > 1 and word not in PARTICLES and word in (*full.words, *full.nickname)
    if full.generation in ("jr", "sr") and not short.generation and short.words[0] not in PARTICLES:
        return False
    if short.words[-1] not in full.words[1:]:
        return False
    spellings = [full.words, (*full.nickname, *full.words[1:]), (*full.words[:-1], *full.nickname, full.words[-1])]
    return any(_in_order(short.words, words) for words in spellings)


def _in_order(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    remaining = iter(full)
    return all(any(_same_given_name(word, other) for other in remaining) for word in short)


def _same_given_name(short: str, full: str) -> bool:
    if short == full or (short, full) in NICKNAMES:
        return True
    # An initial, or a clipped form such as Chris; but Alexandra is not Alexander, nor Paul Paula.
    return full.startswith(short) and (len(short) == 1 or (len(short) >= 3 and len(full) - len(short) >= 3))
