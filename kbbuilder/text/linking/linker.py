"""Resolves the mentions of one document. The result depends on that document and the settings alone."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from kbbuilder.config import TextSettings
from kbbuilder.english import well_known
from kbbuilder.english.name_lexicon import GPE, PERSON, PLACES
from kbbuilder.english.personal_names import is_ambiguous
from kbbuilder.english.spelling import split_nickname, tidy, words_of
from kbbuilder.records import Document, Entity, Mention, Parse, Sentence, entity_id
from kbbuilder.records.scores import RelationScore
from kbbuilder.text.linking.aliases import join_acronyms, join_aliases, join_plurals
from kbbuilder.text.linking.anaphora import resolve_anaphora
from kbbuilder.text.linking.certainty import Certainty, Leads
from kbbuilder.text.linking.clues import read_clues
from kbbuilder.text.linking.dating import date_entities
from kbbuilder.text.linking.discourse import Line, Referent, Spot
from kbbuilder.text.linking.grouping import group_names
from kbbuilder.text.linking.keys import family, name_key, scoped
from kbbuilder.text.linking.short_forms import join_short_forms
from kbbuilder.text.linking.terms import concept_entities, term_entities
from kbbuilder.text.linking.topic import find_topic

MAX_ALIASES = 20


def link(
    document: Document, sentences: Sequence[Sentence], settings: TextSettings, leads: Leads | None = None
) -> Parse:
    """Give each mention its entity and final type. Sentences with fewer than two mentions are left out."""
    leads = leads or Leads()
    lines = [Line(number, sentence) for number, sentence in enumerate(sentences)]
    topic = _resolve_names(document, lines, settings, leads.given)
    certainty = Certainty(lines, leads)
    for line in lines:
        line.drop_descriptions()
    if settings.coreference:
        resolve_anaphora(lines, topic, certainty)
    entities = dict(_named_entities(document, lines))
    entities.update(date_entities(lines, document))
    entities.update(term_entities(lines))
    entities.update(concept_entities(lines))
    places = {name_key(entity.name): entity for entity in entities.values() if entity.type == GPE}
    distinct: dict[str, Entity] = {}
    kept = []
    for line in lines:
        mentions, certainties = [], {}
        for spot in sorted(line.spots, key=lambda spot: spot.mention.start):
            mention = spot.mention
            if _is_superseded(spot):
                continue
            if country := _country_of(spot, document, places):
                mention = replace(mention, entity=distinct.setdefault(country.kb_id, country).kb_id)
            elif entity := _given_entity(mention, leads.given) or entities.get(spot):
                entity = distinct.setdefault(entity.kb_id, entity)
                mention = replace(mention, entity=entity.kb_id, type=entity.type)
            elif spot.referent and mention.kind == "name":
                mention = replace(mention, type=spot.referent.type)
            mentions.append(mention)
            is_inferred = mention.entity and mention.start not in leads.given
            certainties[mention.root] = certainty.of(spot) if is_inferred else 1.0
        if len(mentions) > 1:
            kept.append(replace(line.sentence, mentions=tuple(mentions), scores=_weighed(line.sentence, certainties)))
    return Parse(tuple(kept), tuple(distinct.values()))


def _weighed(sentence: Sentence, certainties: Mapping[int, float]) -> tuple[RelationScore, ...]:
    return tuple(
        replace(score, certainty=round(certainties[score.head] * certainties[score.tail], 3))
        for score in sentence.scores
        if score.head in certainties and score.tail in certainties
    )


def _resolve_names(
    document: Document, lines: Sequence[Line], settings: TextSettings, given: Mapping[int, Entity]
) -> Referent | None:
    """Returns what the document is about, if that is clear."""
    names = [spot for line in lines for spot in line.names]
    tagged = {tag.start for tag in document.tags if tag.label.partition("-")[2]}
    for spot in reversed(names):
        read_clues(spot)
        if spot.mention.start in tagged:
            spot.clue = spot.mention.type
    referents = group_names(names, given)
    if not settings.coreference:
        return None
    join_aliases(lines)
    # The first word of a name that is wrapped after it looks like a title to whatever read the file.
    opening = document.text[: names[0].mention.end].split() if names else []
    is_wrapped = (
        len(opening) > 1 and opening[0] == document.title and not document.text[: names[0].mention.start].strip()
    )
    topic = find_topic(None if is_wrapped else document.title, lines)
    if topic and not topic.spots:
        referents.append(topic)
    join_acronyms(referents)
    join_short_forms(referents, topic)
    join_plurals(referents)
    return topic


def _country_of(spot: Spot, document: Document, places: Mapping[str, Entity]) -> Entity | None:
    """An adjective such as "Italian" stands for its country, and so does a reference to it. Tags say for themselves."""
    referent = spot.referent
    if not referent or referent.type != "NORP" or referent.given or document.tags:
        return None
    if not (name := well_known.country_of(referent.name)):
        return None
    return places.get(key := name_key(name)) or Entity(entity_id(key, family(key, GPE)), name, GPE)


def _given_entity(mention: Mention, given: Mapping[int, Entity]) -> Entity | None:
    """Names get theirs through their referent. A concept or a role may only start where a given name does."""
    entity = given.get(mention.start)
    if entity and mention.kind in ("concept", "role", "class"):
        return entity if entity.type == mention.type else None
    return entity if mention.kind in ("pronoun", "date") else None


def _is_superseded(spot: Spot) -> bool:
    """In "the singer was born", a role that turned out to describe someone is that person."""
    other = spot.line.covering.get(spot.mention.root)
    return spot.mention.kind == "role" and other is not None and other.mention.kind == "description"


def _named_entities(document: Document, lines: Sequence[Line]) -> Iterator[tuple[Spot, Entity]]:
    spots = [spot for line in lines for spot in line.spots]
    referents = dict.fromkeys(spot.referent for spot in spots if spot.referent and not spot.referent.vague)
    people = {name_key(referent.name, PERSON) for referent in referents if referent.type == PERSON}
    entities = {referent: _entity(referent, document, people) for referent in referents}
    return ((spot, entities[spot.referent]) for spot in spots if spot.referent in entities)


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
    name = tidy(name)
    return Entity(entity_id(key, sort), name, kind, tuple(sorted(forms - {name})[:MAX_ALIASES]))
