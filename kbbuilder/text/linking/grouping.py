"""Groups a document's names by spelling, and gives each group one type."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import EITHER, FIRST_NAMES, GROUPS, PERSON, PUBLIC_FORMS, realm
from kbbuilder.english.spelling import core_of, legal_form, words_of
from kbbuilder.records import UNKNOWN, Entity
from kbbuilder.text.linking.discourse import Referent, Spot
from kbbuilder.text.linking.keys import name_key

SURE = 0.8
"""How sure the starter must be of a mention's type for a well-known place to have a second sense."""


def group_names(spots: Sequence[Spot], given: Mapping[int, Entity], taken: Collection[str] = ()) -> list[Referent]:
    """One referent for each spelling, or several where the text shows that it has several senses.

    `taken` are the keys of bare names that the document defines as standing for some other name.
    """
    fixed: dict[str, Referent] = {}
    spellings: dict[str, list[Spot]] = defaultdict(list)
    for spot in spots:
        if entity := given.get(spot.mention.start):
            fixed.setdefault(entity.kb_id, Referent(entity.name, entity.type, given=entity)).take(spot)
        else:
            spellings[name_key(spot.form, spot.mention.type if spot.mention.type in GROUPS else UNKNOWN)].append(spot)
    owners: dict[str, set[Referent]] = defaultdict(set)
    for referent in fixed.values():
        for spot in referent.spots:
            owners[name_key(spot.mention.text)].add(referent)
    referents = list(fixed.values())
    for key, group in spellings.items():
        for sense in _senses(group):
            for referent in _by_legal_form(sense, key in taken):
                owner = next(iter(owners[key])) if len(owners[key]) == 1 and not referent.legal_form else None
                if owner and (not referent.is_surely_typed or realm(referent.type) == realm(owner.type)):
                    owner.absorb(referent)
                else:
                    referents.append(referent)
    return referents


def gender_of(name: str) -> str | None:
    gender = FIRST_NAMES.get(core_of(name)[0])
    return None if gender == EITHER else gender


def _referent(spots: Sequence[Spot], form: str = "") -> Referent:
    name = max(
        (spot.form for spot in spots), key=lambda one: (len(words_of(one)), not one.isupper(), not one.islower())
    )
    referent = Referent(name, qualifier=spots[0].qualifier, legal_form=form)
    for spot in spots:
        referent.take(spot)
    referent.retype()
    if referent.type == PERSON:
        referent.gender = referent.gender or gender_of(name)
    return referent


def _by_legal_form(spots: list[Spot], is_taken: bool) -> Iterator[Referent]:
    """Tarn Inc. and Tarn GmbH are two. The bare name means the likelier parent, as it does in other documents."""
    forms: dict[str, list[Spot]] = defaultdict(list)
    for spot in spots:
        forms[legal_form(spot.form)].append(spot)
    bare = forms.pop("", [])
    if forms and not is_taken:
        bare += forms.pop(max(forms, key=lambda form: (form in PUBLIC_FORMS, len(forms[form]))))
    if bare:
        yield _referent(sorted(bare, key=lambda spot: spot.mention.start))
    yield from (_referent(own, form) for form, own in forms.items())


def _senses(spots: list[Spot]) -> list[list[Spot]]:
    """Split one spelling into Jordan the person and the country, or Paris in France and in Texas.

    Any other name is one thing in one document, however its mentions were typed, unless it is the user who typed them.
    """
    known = well_known.look_up(spots[0].form)
    is_place = known is not None and known.rank != "body"
    realms: dict[str, None] = {}
    if len(spots[0].core) == 1 or any(legal_form(spot.form) for spot in spots):
        sure = (spot for spot in spots if spot.chance(spot.realm) >= (SURE if is_place else 1))
        realms = dict.fromkeys(spot.realm for spot in sure)
    if is_place and realms and any(spot.realm == "place" for spot in spots):
        realms["place"] = None
    senses: dict[tuple[str, str | None], list[Spot]] = defaultdict(list)
    qualifier = spots[0].qualifier if known else next((spot.qualifier for spot in spots if spot.qualifier), None)
    for spot in spots:
        sense = max(realms, key=spot.chance, default="")
        if spot.place:
            qualifier = spot.qualifier
        spot.qualifier = qualifier if sense in ("place", "") else None
        senses[sense, spot.qualifier].append(spot)
    return list(senses.values())
