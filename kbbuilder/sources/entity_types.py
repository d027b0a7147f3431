"""The names that people give the built-in entity types. Under any other name, no built-in relation takes an entity."""

from collections.abc import Collection

from kbbuilder.sources.tables import key

_USUAL_NAMES = {
    "PERSON": "person per people individual human employee",
    "ORG": "org organization organisation company corporation corp business firm enterprise institution agency "
    "university school bank legalentity ngo nonprofit politicalparty",
    "GPE": "gpe place city town village municipality country nation state province county geo geopoliticalentity",
    "LOC": "loc location region",
    "FAC": "fac facility building",
    "NORP": "norp nationality",
    "PRODUCT": "product brand",
    "EVENT": "event",
    "WORK_OF_ART": "workofart artwork creativework",
    "LAW": "law",
    "LANGUAGE": "language",
    "ROLE": "role occupation profession jobtitle",
    "CONCEPT": "concept",
}
_BUILT_IN = {
    form: kind
    for kind, names in _USUAL_NAMES.items()
    for name in names.split()
    for form in (name, f"{name}s", f"{name}es", f"{name.removesuffix('y')}ies")
}


def built_in_type(name: str, own_types: Collection[str]) -> str:
    """The type that a name stands for. One that the user's relations ask for is their own, and stays.

    >>> [built_in_type(name, {"CITY"}) for name in ("Companies", "Work of art", "City", "Drug")]
    ['ORG', 'WORK_OF_ART', 'City', 'Drug']
    """
    return name if name.upper() in own_types else _BUILT_IN.get(key(name), name)
