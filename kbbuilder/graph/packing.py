"""A document as the properties of its node. The parse is compressed MessagePack, without the text that it indexes."""

import zlib
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from kbbuilder.records import Document, Mention, Parse, Tag, digest
from kbbuilder.records.documents import Metadata
from kbbuilder.records.stamps import PARSE, decode_stamp
from kbbuilder.records.stored import Parsed

PLACE_KEY_CHARS = 1000
"""At four bytes each, these fit in the 8 kB that an indexed string may have."""


def source_key(source: str) -> str:
    return digest("source", source)


def pack(parsed: Parsed) -> dict[str, Any]:
    document, parse = parsed.document, parsed.parse
    return {
        "id": document.id,
        "title": document.title,
        "url": document.url,
        "date": document.date,
        "text": document.text,
        "chars": len(document.text),
        "version": document.version,
        "pages": list(document.pages) or None,
        "tags": compress(document.tags) if document.tags else None,
        "fully_tagged": document.fully_tagged or None,
        "partly_unread": bool(parse.unread) or None,
        "parse": compress(replace(parse, sentences=tuple(replace(each, text="") for each in parse.sentences))),
    }


def unpack(node: Mapping[str, Any]) -> Parsed:
    text = node["text"]
    document = Document(
        node["kb_id"],
        node["id"],
        node["source"],
        text,
        title=node.get("title"),
        date=node.get("date"),
        url=node.get("url"),
        pages=tuple(node.get("pages", ())),
        tags=msgspec.msgpack.decode(zlib.decompress(node["tags"]), type=tuple[Tag, ...]) if "tags" in node else (),
        fully_tagged=node.get("fully_tagged", False),
    )
    parse = msgspec.msgpack.decode(zlib.decompress(node["parse"]), type=Parse)
    sentences = tuple(replace(each, text=text[each.start : each.end]) for each in parse.sentences)
    return Parsed(document, replace(parse, sentences=sentences), decode_stamp(node["stamp"])[PARSE])


def entries(metadata: Metadata) -> list[str]:
    """Neo4j stores no maps, so this is the form in which Cypher finds metadata.

    >>> entries({"ticker": ["HAL", "VOL"], "audited": True})
    ['ticker=HAL', 'ticker=VOL', 'audited=true']
    """
    return [
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, own in metadata.items()
        for value in (own if isinstance(own, list | tuple | set) else [own])
    ]


def moves(node: Mapping[str, Any]) -> dict[str, str]:
    """Where people's decisions have moved the document's entities."""
    return dict(move.split() for move in node.get("relinked", ()))


def types(node: Mapping[str, Any]) -> dict[str, str]:
    """The types that people's decisions give the document's entities."""
    return dict(entry.split(" ", 1) for entry in node.get("retyped", ()))


def relinked(parse: Parse, moves: Mapping[str, str], types: Mapping[str, str]) -> Parse:
    """The parse with its mentions of some entities moved to others, or given another type."""
    if not (moves or types):
        return parse
    read_as = {entity.kb_id: entity.type for entity in parse.entities}

    def decided(mention: Mention) -> Mention:
        entity = mention.entity or ""
        is_adjective = mention.type == "NORP" != read_as.get(entity)  # "Italian" stays one, whatever Italy is.
        kind = mention.type if is_adjective else types.get(entity, mention.type)
        return replace(mention, entity=moves.get(entity, mention.entity), type=kind)

    sentences = (replace(each, mentions=tuple(map(decided, each.mentions))) for each in parse.sentences)
    return replace(parse, sentences=tuple(sentences))


def compress(record: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(record))
