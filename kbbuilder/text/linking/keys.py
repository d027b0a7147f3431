"""The ids of entities. A key is the bare name; all that tells namesakes apart goes in the family.

So `name_id(key)` is a prefix of the id of every entity of that name, however it is typed or qualified.
"""

import re
from collections.abc import Sequence

from kbbuilder.english import well_known
from kbbuilder.english.date_values import absolute_date
from kbbuilder.english.name_lexicon import FIRST_NAMES, GROUPS, GUESSES, HEADS, HONORIFICS, PERSON, realm
from kbbuilder.english.spelling import core_of, head_of, singular, words_of
from kbbuilder.records import CONCEPT, DATE, KIND, ROLE, UNKNOWN
from kbbuilder.records.ids import NAME_ID_LENGTH, entity_id

_QUALIFIED = re.compile(r"(.*\S) ?\(([^()]+)\)")
_AMERICAN = re.compile(r"^(?:us|united states) (?!of )(?=(\w.* party$)|\w)")
"""News of the world puts the country before a body's name. It is part of a public body's, and no part of a party's."""
_DETERMINERS = ("a", "an")


def name_key(name: str, kind: str = UNKNOWN) -> str:
    """
    >>> name_key("the U.S."), name_key("Acme Corp."), name_key("Americans", "NORP")
    ('united states', 'acme', 'american')
    >>> name_key("United States Senate"), name_key("U.S. Reform Party")
    ('us senate', 'reform party')
    """
    if kind != PERSON and (entry := well_known.look_up(name)):
        name = entry.name
    key = _AMERICAN.sub(lambda found: "" if found[1] else "us ", " ".join(core_of(name)))
    return key[:-1] if kind in GROUPS and key.endswith("s") and not key.endswith("ss") else key


def term_key(term: str) -> str:
    """The key of a role or a concept.

    >>> term_key("Hidden Markov Models") == term_key("a hidden Markov model")
    True
    """
    *rest, last = words_of(term)
    if rest and rest[0] in _DETERMINERS:
        del rest[0]
    return " ".join([*rest, last[:-1] if re.search("[A-Z]{2}s$", term) else singular(last)])


def family(key: str, kind: str) -> str:
    """Which types share an entity under this key.

    One word can be a person, a place and a company. Several rarely are, and pipelines often mistype them, so they
    name one thing; unless they look like a person's name, which shops and films also bear.

    >>> [family(key, "PERSON") == family(key, "ORG") for key in ("jordan", "tarn yates", "john yates")]
    [False, True, False]
    """
    words = tuple(key.split())
    if len(words) == 1:
        return realm(kind)
    if words and words[0] in FIRST_NAMES and head_of(words) not in HEADS and kind not in (PERSON, UNKNOWN):
        return "thing"
    return "name"


def scoped(sort: str, document: str) -> str:
    """The family of a person whose name, such as a bare "Smith", stands for them in only this document."""
    return f"{sort} in {document}"


def rescoped(entity: str, old: str, new: str) -> str:
    """The id that an entity of a document has once the document's `kb_id` is `new`.

    >>> rescoped(entity_id("smith", scoped("person", "a")), "a", "b") == entity_id("smith", scoped("person", "b"))
    True
    """
    for sort in (family("one", PERSON), family("several words", PERSON)):
        before, after = (entity_id("", scoped(sort, document))[NAME_ID_LENGTH:] for document in (old, new))
        if entity[NAME_ID_LENGTH:] == before:
            return entity[:NAME_ID_LENGTH] + after
    return entity


def split_qualifier(title: str) -> tuple[str, str | None]:
    """
    >>> split_qualifier("Mercury (planet)")
    ('Mercury', 'planet')
    """
    found = _QUALIFIED.fullmatch(title)
    return (found[1], found[2].strip()) if found else (title, None)


def name_keys(name: str, types: Sequence[str] = ()) -> set[str]:
    """The keys under which an entity that a user calls by this name would be stored, namesakes included.

    >>> sorted(name_keys("Paris, Texas", ["GPE"])), name_keys("4 March 2019", ["DATE"])
    (['paris', 'paris texas'], {'2019-03-04'})
    """
    name = " ".join(name.replace("_", " ").split())
    wanted = set(types)
    keys = set()
    if (not wanted or DATE in wanted) and (value := absolute_date(name)):
        keys.add(value)
    if name and (not wanted or wanted - GUESSES - {DATE}):
        keys.add(term_key(name))
    if name and (not wanted or wanted - {DATE, ROLE, CONCEPT, KIND}):
        forms = {name, split_qualifier(name)[0]}
        town, _, rest = name.partition(",")
        if town and rest.strip() and well_known.container(rest.split(",")[0]):
            forms.add(town)
        first, _, rest = name.partition(" ")
        if rest and first.rstrip(".").lower() in HONORIFICS:
            forms.add(rest)
        if known := well_known.behind(name):
            forms.add(known.name)
        if name.islower():
            forms.add(name.upper())
        keys |= {name_key(form, kind) for form in forms for kind in wanted or (UNKNOWN, PERSON, "NORP")}
    return keys
