"""Resolves the mentions of one document. The result depends on that document and the settings alone."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from kbbuilder.config import TextSettings
from kbbuilder.english.spelling import words_of
from kbbuilder.records import Document, Entity, Mention, Parse, Sentence
from kbbuilder.text.linking.aliases import join_acronyms, join_adjectives, join_aliases
from kbbuilder.text.linking.clues import read_clues
from kbbuilder.text.linking.common_nouns import mark_common_nouns
from kbbuilder.text.linking.dating import date_entities
from kbbuilder.text.linking.definitions import Definitions, is_common
from kbbuilder.text.linking.discourse import Line, Spot
from kbbuilder.text.linking.grouping import group_names
from kbbuilder.text.linking.keys import name_key
from kbbuilder.text.linking.leads import Leads
from kbbuilder.text.linking.naming import named_entities
from kbbuilder.text.linking.references import References
from kbbuilder.text.linking.short_forms import join_short_forms
from kbbuilder.text.linking.terms import concept_entities, term_entities
from kbbuilder.text.linking.topic import find_topic
from kbbuilder.text.linking.voices import Voices


def link(
    document: Document, sentences: Sequence[Sentence], settings: TextSettings, leads: Leads | None = None
) -> Parse:
    """Give each mention its entity and final type. Sentences with fewer than two mentions are left out."""
    leads = leads or Leads()
    lines = [Line(number, sentence, leads.types) for number, sentence in enumerate(sentences)]
    for spot in reversed([spot for line in lines for spot in line.names]):
        read_clues(spot)
    if settings.coreference:
        _resolve(document, lines, leads)
    else:
        group_names([spot for line in lines for spot in line.names], leads.given)
    named = named_entities(document, lines)
    others = dict([*date_entities(lines, document), *term_entities(lines), *concept_entities(lines)])
    surest = {each.text: chance for each, chance in sorted(leads.certainties.items(), key=lambda item: item[1])}
    distinct: dict[str, Entity] = {}
    kept: list[Sentence] = []
    unpaired: list[Mention] = []
    for line in lines:
        mentions: list[Mention] = []
        certainties = {}
        for spot in _mentioning(line):
            own = _given_entity(spot.mention, leads.given) or others.get(spot)
            referents = (spot.referent.members or [spot.referent]) if spot.referent else []
            found = [own] if own else [named[each] for each in referents if each in named]
            entities = [distinct.setdefault(entity.kb_id, entity) for entity in found]
            mentions += _resolved(spot, entities)
            is_inferred = entities and spot.mention.start not in leads.given
            if not spot.is_label:
                certainties[spot.mention.root] = _certainty(spot, leads, surest) if is_inferred else 1.0
        if len(mentions) > 1:
            kept.append(_weighed(replace(line.sentence, mentions=tuple(mentions)), certainties))
        else:
            unpaired += mentions
    return Parse(tuple(kept), tuple(distinct.values()), unpaired=tuple(unpaired))


def _resolve(document: Document, lines: Sequence[Line], leads: Leads) -> None:
    definitions = Definitions(lines)
    spots = [spot for line in lines for spot in line.spots if spot.mention.start not in leads.given]
    terms = {spot: name for spot in spots if (name := definitions.name_for(spot))}
    terms = {term: name for term, name in terms.items() if name not in terms}
    taken = {key for term, name in terms.items() if (key := name_key(term.form)) != name_key(name.form)}
    names = [spot for line in lines for spot in line.names]
    referents = group_names([spot for spot in names if spot not in terms], leads.given, taken)
    for term, name in terms.items():
        is_whole = term.line.word(term.mention.stop) != "("
        if name.referent and term.mention.kind == "name" and is_whole and not is_common(words_of(term.form)):
            name.referent.take(term)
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
    for referent in referents:
        referent.retype()
    if not document.tags:
        join_adjectives(referents)
        mark_common_nouns(referents, lines)
    for term, name in terms.items():
        term.referent = term.referent or name.referent
    author = definitions.author
    voices = Voices(document, lines, leads, author.referent if author else None)
    References(lines, leads, voices, topic).resolve()


def _mentioning(line: Line) -> list[Spot]:
    """A description is a mention only if it stands for someone. Then the role in "the singer was born" is none."""
    described = [spot for spot in line.spots if spot.mention.kind == "description" and spot.referent]
    described = [spot for spot in described if spot.referent and not spot.referent.vague]
    covered = {token for spot in described for token in range(spot.mention.first, spot.mention.stop)}
    others = (spot for spot in line.spots if spot.mention.kind != "description" and spot.mention.root not in covered)
    return sorted([*described, *others], key=lambda spot: spot.mention.start)


def _resolved(spot: Spot, entities: Sequence[Entity]) -> Iterator[Mention]:
    """An adjective such as "Italian" keeps its own type, although it stands for a country."""
    mention, referent = spot.mention, spot.referent
    own = referent.type if referent and mention.kind == "name" else mention.type
    if not entities:
        yield replace(mention, type=own)
    for number, entity in enumerate(entities, len(entities) > 1):
        yield replace(mention, entity=entity.kb_id, type=own if own == "NORP" else entity.type, member=number)


def _certainty(spot: Spot, leads: Leads, surest: Mapping[str, float]) -> float:
    """A name is as surely cut as the surest mention that is so spelt."""
    mention = spot.mention
    if mention.kind == "name" and mention in leads.certainties:
        return surest[mention.text]
    return spot.certainty if spot.referent else leads.certainties.get(mention, 1.0)


def _weighed(sentence: Sentence, certainties: Mapping[int, float]) -> Sentence:
    scores = (
        replace(score, certainty=round(certainties[score.head] * certainties[score.tail], 3))
        for score in sentence.scores
        if score.head in certainties and score.tail in certainties
    )
    return replace(sentence, scores=tuple(scores))


def _given_entity(mention: Mention, given: Mapping[int, Entity]) -> Entity | None:
    """Names get theirs through their referent. A concept or a role may only start where a given name does."""
    entity = given.get(mention.start)
    if entity and mention.kind in ("concept", "role", "class"):
        return entity if entity.type == mention.type else None
    return entity if mention.kind in ("pronoun", "date") else None
