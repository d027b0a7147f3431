"""The word lists of words.toml, in the shapes in which they are looked up."""

import tomllib
from importlib.resources import files

from kbbuilder.records import UNKNOWN

PERSON = "PERSON"
ORG = "ORG"
GPE = "GPE"
PLACES = frozenset({GPE, "LOC", "FAC"})
GROUPS = frozenset({"NORP", "LANGUAGE"})
GUESSES = PLACES | GROUPS | {PERSON, ORG, UNKNOWN, "PRODUCT", "WORK_OF_ART", "EVENT", "LAW"}
"""The types that a general pipeline confuses. Any other comes from the user's own model, and is believed."""

_WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


def _words(name: str) -> frozenset[str]:
    return frozenset(_WORDS[name].split())


def _inverted(table: str) -> dict[str, str]:
    return {word: label for label, words in _WORDS[table].items() for word in words.split()}


LEGAL_FORMS = _words("legal_forms")
TRADES = _words("trades")
PARTICLES = _words("particles")
CONNECTIVES = _words("connectives")
PAPERWORK = _words("paperwork")
SPEECH = _words("speech")
RELATIVES = _words("relatives")

EITHER = "either"
HONORIFICS = _inverted("honorifics")
PEOPLE = _inverted("people")
FIRST_NAMES = _inverted("first_names")
"""These three give "male", "female" or `EITHER`."""

HEADS = _inverted("heads")
NICKNAMES = frozenset((short, name) for name, shorts in _WORDS["nicknames"].items() for short in shorts.split())

_KINDS = [(kind, line.split()) for kind, lines in _WORDS["kinds"].items() for line in lines]
KINDS = {noun: kind for kind, nouns in _KINDS for noun in nouns}
SYNONYMS = {noun: frozenset(other for _, nouns in _KINDS if noun in nouns for other in nouns) for noun in KINDS}


def realm(kind: str) -> str:
    """Which of three sorts a type belongs to. One spelling in two realms is two entities."""
    return "person" if kind == PERSON else "place" if kind in PLACES else "thing"
