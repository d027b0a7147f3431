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
PUBLIC_FORMS = _words("public_forms")
TRADES = _words("trades")
PARTICLES = _words("particles")
CONNECTIVES = _words("connectives")
PAPERWORK = _words("paperwork")
COLUMN_WORDS = _words("column_words")
PARTIES = _words("parties")
DEPARTMENTS = _words("departments")
RELATIVES = _words("relatives")
BELONGINGS = _words("belongings")
SELF_DESCRIPTIONS = _words("self_descriptions")

GENDERS = _inverted("pronouns")
I, WE, IT, THEY = (_words(name) for name in ("first_person", "first_plural", "neuter", "third_plural"))  # noqa: E741

EITHER = "either"
HONORIFICS = _inverted("honorifics")
FIRST_NAMES = _inverted("first_names")
"""These two give "male", "female" or `EITHER`."""

HEADS = _inverted("heads")
NICKNAMES = frozenset((short, name) for name, shorts in _WORDS["nicknames"].items() for short in shorts.split())

KINDS = _inverted("kinds")


def realm(kind: str) -> str:
    """Which of three sorts a type belongs to. One spelling in two realms is two entities."""
    return "person" if kind == PERSON else "place" if kind in PLACES else "thing"
