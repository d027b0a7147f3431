"""The phrases that the teacher judges: each name, and each short stretch of a noun phrase or of a compound."""

from collections.abc import Iterator
from typing import NamedTuple

from kbbuilder.english.concepts import EMPTY_MODIFIERS
from kbbuilder.english.lexicon import FUNCTION_WORDS
from kbbuilder.text.tagging.units import Run, Units, is_suffix

MAX_WORDS = 4
_NOMINAL_TAGS = ("NN", "JJ", "FW", "AFX")
_NEVER_TAGS = ("PRP", "W", "DT", "EX", "IN", "RB")
_NOMINAL_DEPS = ("amod", "compound", "nmod", "pobj", "dobj", "nsubj", "nsubjpass")


class Candidate(NamedTuple):
    run: Run
    is_name: bool
    is_whole: bool
    """Its noun phrase goes no further on either side."""
    is_adjective: bool
    is_modifier: bool
    """It only describes a later noun, as "liver" does in "liver failure", and no hyphen follows it."""


def candidates(units: Units) -> Iterator[Candidate]:
    hyphens = [units.tokens.joins(first) for first in units.edges[:-1]]
    nominal = [_is_nominal(units, unit) for unit in range(len(units))]
    goes_on = [*map(max, nominal, hyphens), False]
    for last in filter(nominal.__getitem__, range(len(units))):
        is_adjective = not units.names[last] and units.tokens.tags[units.edges[last]].startswith("JJ")
        words = 0
        for first in range(last, last - 1 if is_adjective else -1, -1):
            if hyphens[first]:
                continue
            if not nominal[first] or (words := words + 1) > MAX_WORDS:
                break
            run = first, last + 1
            if any(map(str.isalpha, units.text(run))):
                is_name = units.name(run) is not None
                is_whole = is_name or not (goes_on[first - 1] or goes_on[last + 1])
                yield Candidate(run, is_name, is_whole, is_adjective, not is_name and _is_modifier(units, run))


def _is_modifier(units: Units, run: Run) -> bool:
    tokens, (first, stop) = units.tokens, units.span(run)
    return tokens.deps[tokens.root(first, stop)] in ("amod", "compound") and not tokens.joins(stop)


def _is_nominal(units: Units, unit: int) -> bool:
    tokens, at, word = units.tokens, units.edges[unit], units.texts[unit]
    if units.names[unit]:
        return True
    if is_suffix(tokens, at) or (tokens.tags[at].startswith(_NEVER_TAGS) and not tokens.joins(at + 1)):
        return False
    in_compound = tokens.joins(at + 1) or tokens.joins(at - 1)
    if not any(map(str.isalpha, word)):
        return in_compound and word.isdigit()
    is_empty = tokens.keys[at] in FUNCTION_WORDS or tokens.keys[at] in EMPTY_MODIFIERS
    if is_empty and not (len(word) > 1 and word.isupper()):
        return False
    return in_compound or tokens.tags[at].startswith(_NOMINAL_TAGS) or tokens.deps[at] in _NOMINAL_DEPS
