"""Gives the tagger's mentions their entities.

A politician is linked as the person that the starter took them for, so that "Smith" and "she" still find them, and
takes the user's type afterwards. A term such as "renal failure" is one entity for its singular in lower case.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from kbbuilder.english.spelling import tidy
from kbbuilder.records import Entity, Mention, Parse, entity_id
from kbbuilder.text.linking.keys import family, term_key


def term_entity(name: str, kind: str) -> Entity:
    key = term_key(name)
    return Entity(entity_id(key, family(key, kind)), tidy(name), kind)


def with_own_types(parse: Parse, types: Mapping[int, str]) -> Parse:
    """An entity takes the type that most of its names have in `types`, which is by the offset at which each starts."""
    votes: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    for mention in parse.mentions:
        if mention.kind == "name" and mention.type != "NORP":
            votes[mention.entity][types.get(mention.start)] += 1
    chosen = {}
    for entity in parse.entities:
        own = votes[entity.kb_id]
        kind = max(filter(None, own), key=own.__getitem__, default=None)
        if kind and 2 * own[None] <= own.total() and entity.external_id is None:
            chosen[entity.kb_id] = kind

    def retyped(mention: Mention) -> Mention:
        kind = chosen.get(mention.entity) if mention.entity else types.get(mention.start)
        return replace(mention, type=kind) if kind and mention.type != "NORP" else mention

    return replace(
        parse,
        sentences=tuple(replace(each, mentions=tuple(map(retyped, each.mentions))) for each in parse.sentences),
        entities=tuple(replace(each, type=chosen.get(each.kb_id, each.type)) for each in parse.entities),
        unpaired=tuple(map(retyped, parse.unpaired)),
    )
