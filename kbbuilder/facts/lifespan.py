"""Two years in brackets after a name are a life only if they are far enough apart. Else they are a term of office."""

import re

from kbbuilder.facts.statement import Statement
from kbbuilder.records import DATE

LIFE_EVENTS = ("born_on", "died_on")

_SHORTEST_LIFE = 18
_LONGEST_LIFE = 115
_BRACKET = re.compile(r"\([^()]{0,200}\)")
_YEAR = re.compile(r"\b\d{3,4}\b")
_SAID_OUTRIGHT = re.compile(r"\b(?:born|died|b\.|d\.)")
_OFFICE = re.compile(r"\b(?:r\.|fl\.|reign|ruled|served|office|term|m\.|married)")


def is_no_lifespan(statement: Statement) -> bool:
    date = max(statement.arguments, key=lambda mention: mention.type == DATE).start - statement.sentence.start
    for bracket in _BRACKET.finditer(statement.sentence.text):
        if bracket.start() < date < bracket.end() and not _SAID_OUTRIGHT.search(bracket[0]):
            years = [int(year) for year in _YEAR.findall(bracket[0])]
            plausible = len(years) < 2 or _SHORTEST_LIFE <= max(years) - min(years) <= _LONGEST_LIFE
            return not plausible or bool(_OFFICE.search(bracket[0]))
    return False
