"""Groups a document's names by spelling, and gives each group one type."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import EITHER, FIRST_NAMES, GROUPS, PERSON, realm
from kbbuilder.english.spelling import core_of, head_of, words_of
from kbbuilder.records import UNKNOWN, Entity
from kbbuilder.text.linking.discourse import Referent, Spot, commonest
from kbbuilder.text.linking.keys import name_key


def group_names(spots: Sequence[Spot], given: Mapping[int, Entity]) -> list[Referent]:
    """One referent for each spelling, or several where the text shows that it has several senses."""
    fixed: dict[str, Referent] = {}
    spellings: dict[str, list[Spot]] = defaultdict(list)
    for spot in spots:
        if entity := given.get(spot.mention.start):
            fixed.setdefault(entity.kb_id, Referent(entity.name, entity.type, firm=True, given=entity)).take(spot)
        else:
            spellings[name_key(spot.form, spot.mention.type if spot.mention.type in GROUPS else UNKNOWN)].append(spot)
    owners: dict[str, set[Referent]] = defaultdict(set)
    for referent in fixed.values():
        for spot in referent.spots:
            owners[name_key(spot.mention.text)].add(referent)
        _describe(referent)
    referents = list(fixed.values())
    for key, group in spellings.items():
        for sense in _senses(group):
            referent = referent_of(sense)
            owner = next(iter(owners[key])) if len(owners[key]) == 1 else None
            if owner and (not referent.firm or realm(referent.type) == realm(owner.type)):
                owner.absorb(referent)
            else:
                referents.append(referent)
    return referents


def referent_of(spots: Sequence[Spot]) -> Referent:
    """The referent of names that are spelt alike."""
    forms = [spot.form for spot in spots]
    name = max(forms, key=lambda form: (len(words_of(form)), not form.isupper(), not form.islower()))
    clue = commonest([spot.clue for spot in spots if spot.clue])
    kind = clue or commonest([spot.mention.type for spot in spots]) or UNKNOWN
    referent = Referent(name, kind, firm=clue is not None, qualifier=spots[0].qualifier)
    for spot in spots:
        referent.take(spot)
    _describe(referent)
    return referent


def gender_of(name: str) -> str | None:
    gender = FIRST_NAMES.get(core_of(name)[0])
    return None if gender == EITHER else gender


def _describe(referent: Referent) -> None:
    words = words_of(referent.name)
    if referent.type == PERSON:
        referent.gender = referent.gender or gender_of(referent.name)
    elif core_of(referent.name)[-1] != words[-1]:
        referent.nouns.add("company")
    elif len(words) > 1:
        referent.nouns.add("club" if "fc" in words else head_of(words))


def _senses(spots: list[Spot]) -> list[list[Spot]]:
    """Split one spelling into Jordan the person and the country, or Paris in France and in Texas."""
    realms = {realm(spot.clue): None for spot in spots if spot.clue}
    if len(spots[0].core) > 1 and not any(spot.core[-1] != words_of(spot.mention.text)[-1] for spot in spots):
        realms = {}
    elif (entry := well_known.look_up(spots[0].form)) and {"country": "person", "city": "thing"}.get(
        entry.rank
    ) in realms:
        realms["place"] = None
    elif list(realms) == ["thing"] and len(spots[0].core) > 1 and spots[0].core[0] in FIRST_NAMES:
        realms["person"] = None
    senses: dict[tuple[str, str | None], list[Spot]] = defaultdict(list)
    qualifier = next((spot.qualifier for spot in spots if spot.qualifier), None)
    if well_known.look_up(spots[0].form) and not spots[0].qualifier:
        qualifier = None
    for spot in spots:
        sense = realm(spot.clue or spot.mention.type)
        sense = sense if sense in realms else next(iter(realms), "")
        if spot.place:
            qualifier = spot.qualifier
        spot.qualifier = qualifier if sense in ("place", "") else None
        senses[sense, spot.qualifier].append(spot)
    return list(senses.values())
