"""Countries, regions, cities and bodies that are known without a document: see well_known.toml."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

from kbbuilder.english.name_lexicon import GPE, ORG
from kbbuilder.english.spelling import core_of, is_acronym
from kbbuilder.records.ids import NAME_ID_LENGTH, name_id

Rank = Literal["country", "region", "city", "body"]


class Known(NamedTuple):
    name: str
    rank: Rank
    within: tuple[str, ...] = ()
    """The names of the region and country that hold it."""

    @property
    def type(self) -> str:
        return ORG if self.rank == "body" else GPE


_TABLE = tomllib.loads(files(__package__).joinpath("well_known.toml").read_text(encoding="utf-8"))
_BRITISH = ("England", "Scotland", "Wales", "Northern Ireland")


def _entries(text: str, rank: Rank, *within: str) -> Iterator[tuple[str, Known]]:
    for entry in filter(None, text.split(";")):
        forms = [" ".join(form.split()) for form in entry.split("=")]
        yield from ((form, Known(forms[0], rank, within)) for form in forms)


def _everything() -> Iterator[tuple[str, Known]]:
    yield from _entries(_TABLE["countries"], "country")
    yield from _entries(_TABLE["bodies"], "body")
    yield from _entries(_TABLE["shared"], "city")
    for country, cities in _TABLE["cities"].items():
        yield from _entries(cities, "city", country, *(_BRITISH if country == "United Kingdom" else ()))
    for country, regions in _TABLE["regions"].items():
        for region, cities in regions.items():
            yield from _entries(region.split("=")[0], "region", country)
            yield from _entries(cities, "city", region.split("=")[0], country)


_NAMES = {core_of(form): (is_acronym(form) and form != known.name, known) for form, known in _everything()}
_ABBREVIATED = {
    core_of(form): known
    for country, regions in _TABLE["regions"].items()
    for region in regions
    for form, known in _entries(region, "region", country)
}
_PEOPLES, _PARTIES = (
    dict(" ".join(entry.split()).split("=") for entry in _TABLE[table].split(";")) for table in ("peoples", "parties")
)


def behind(word: str, kind: str = "NORP") -> Known | None:
    """The country or party that an adjective or a people's name stands for. An organisation's can only be a party.

    >>> [behind(word).name for word in ("Dutch", "ITALIANS", "Republicans")]
    ['Netherlands', 'Italy', 'Republican Party']
    """
    for form in (word.title(), word.title().removesuffix("s")):
        if form in _PARTIES:
            return Known(_PARTIES[form], "body")
        if form in _PEOPLES and kind != ORG:
            return Known(_PEOPLES[form], "country")
    return None


def look_up(name: str) -> Known | None:
    """
    >>> look_up("the U.S.").name, look_up("WHO").name, look_up("The Who")
    ('United States', 'World Health Organization', None)
    """
    only_in_capitals, known = _NAMES.get(core_of(name), (False, None))
    return None if only_in_capitals and not is_acronym(name) else known


def other_names(name: str) -> list[str]:
    """
    >>> "USA" in other_names("United States"), other_names("Halden Marine")
    (True, [])
    """
    known = look_up(name)
    return [form for form, each in _everything() if each == known and form != name] if known else []


def rank_of(entity: str, kind: str) -> Rank | None:
    """Of the entity with this id and type, if it is a well-known place.

    >>> rank_of(name_id("united states"), "GPE"), rank_of(name_id("jordan"), "PERSON")
    ('country', None)
    """
    return _ranks().get(entity[:NAME_ID_LENGTH]) if kind in (GPE, "LOC", "NORP") else None


@cache
def _ranks() -> dict[str, Rank]:
    return {name_id(" ".join(core_of(known.name))): known.rank for _, known in _NAMES.values()}


def container(name: str) -> Known | None:
    """The region or country that this names after a town's name and a comma, where "Mass." is one too."""
    known = _ABBREVIATED.get(core_of(name)) or look_up(name)
    return known if known and known.rank in ("region", "country") else None


def qualifier(town: str, around: Known) -> str | None:
    """What tells this town from its namesakes, or None if the bare name is taken to mean it.

    >>> [qualifier("Paris", container(name)) for name in ("France", "Texas")]
    [None, 'Texas']
    """
    known = look_up(town)
    if known is None:
        return around.name if around.rank == "region" else None
    if known.rank == "city":
        return None if around.name in known.within else around.name
    if known.name == "Washington" and around.rank == "region":
        return "D.C." if around.name == "District of Columbia" else around.name
    return None
