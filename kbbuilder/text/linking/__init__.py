"""From mentions to entities. Plain records in and out: nothing here needs spaCy."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from kbbuilder.config import TextSettings
from kbbuilder.records import Document, Entity, Parse, Sentence, entity_id


def name_keys(name: str, types: Sequence[str] = ()) -> set[str]:
    return {" ".join(name.casefold().split())}


def likely_duplicates(entities: Iterable[Entity]) -> Iterator[tuple[str, str, float, str]]:
    seen: dict[str, str] = {}
    for entity in entities:
        if (other := seen.setdefault(entity.name.casefold(), entity.kb_id)) != entity.kb_id:
            yield other, entity.kb_id, 0.5, "same name"


def link(
    document: Document, sentences: Sequence[Sentence], settings: TextSettings, given: Mapping[int, Entity] = {}
) -> Parse:
    entities: dict[str, Entity] = {}
    kept = []
    for sentence in sentences:
        mentions = []
        for mention in sentence.mentions:
            if mention.kind != "pronoun":
                (key,) = name_keys(mention.text)
                entity = given.get(mention.start) or Entity(entity_id(key, mention.type), mention.text, mention.type)
                mention = replace(mention, entity=entities.setdefault(entity.kb_id, entity).kb_id)
            mentions.append(mention)
        if len(mentions) > 1:
            kept.append(replace(sentence, mentions=tuple(mentions)))
    return Parse(tuple(kept), tuple(entities.values()))
