"""Makes entities of a document's referents: their ids, names and aliases."""

from collections.abc import Sequence

from msgspec.structs import replace

from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import ORG, PERSON, PLACES
from kbbuilder.english.personal_names import is_ambiguous
from kbbuilder.english.spelling import split_nickname, tidy, words_of
from kbbuilder.records import Document, Entity, entity_id
from kbbuilder.text.linking.discourse import Line, Referent
from kbbuilder.text.linking.keys import family, name_key, scoped

MAX_ALIASES = 20


def named_entities(document: Document, lines: Sequence[Line]) -> dict[Referent, Entity]:
    meant = (spot.referent for line in lines for spot in line.spots if spot.referent)
    referents = dict.fromkeys(referent for referent in meant if not referent.vague and not referent.members)
    people = {name_key(referent.name, PERSON) for referent in referents if referent.type == PERSON}
    entities = {referent: _entity(referent, document, people) for referent in referents}
    by_id = {entity.kb_id: entity for entity in entities.values()}
    for referent in referents:
        # Tags say for themselves what an adjective is.
        is_adjective = referent.type in ("NORP", ORG) and not referent.given and not document.tags
        if referent.stands_for in entities:
            entities[referent] = entities[referent.stands_for]
        elif is_adjective and (known := well_known.behind(referent.name, referent.type)):
            kb_id = entity_id(key := name_key(known.name), family(key, known.type))
            entities[referent] = by_id.get(kb_id) or Entity(kb_id, known.name, known.type)
    return entities


def _entity(referent: Referent, document: Document, people: set[str]) -> Entity:
    forms = {tidy(spot.mention.text) for spot in referent.spots}
    if referent.given:
        aliases = forms.union(referent.given.aliases) - {referent.given.name}
        return replace(referent.given, aliases=tuple(sorted(aliases)[:MAX_ALIASES]))
    kind, name = referent.type, referent.name
    key = name_key(name, kind)
    sort = family(key, kind)
    if kind == PERSON:
        name = split_nickname(name)[0]
        if is_ambiguous(name, referent.gender) and not referent.titled:
            sort = scoped(sort, document.kb_id)
    else:
        if entry := well_known.look_up(name):
            name = entry.name
        if sort == "name" and key in people:
            sort = "thing"
    if referent.qualifier:
        sort = " ".join(("namesake", *words_of(referent.qualifier)))
        name = f"{name}, {referent.qualifier}" if kind in PLACES else f"{name} ({referent.qualifier})"
    elif referent.legal_form:
        sort = f"namesake {referent.legal_form}"
    name = tidy(name)
    return Entity(entity_id(key, sort), name, kind, tuple(sorted(forms - {name})[:MAX_ALIASES]))
