"""Records as the explorer's script takes them. Sentences are cut at their mentions here, so it counts no offsets."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from kbbuilder.records.display import chance, shortened
from kbbuilder.records.passages import Piece, legible
from kbbuilder.records.results import EntitySummary, Evidence, Fact
from kbbuilder.records.review import Question

View = dict[str, Any]

MAX_ALIASES = 40
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f]{1,790}", re.IGNORECASE)


def in_words(relation: str) -> str:
    return relation.replace("_", " ")


def named(kb_id: str, name: str, kind: str) -> View:
    return {"id": kb_id, "name": shortened(name), "type": shortened(kind)}


def entity(summary: EntitySummary) -> View:
    aliases = [shortened(alias) for alias in summary.aliases[:MAX_ALIASES]]
    return named(summary.kb_id, summary.name, summary.type) | {"aliases": aliases, "documents": summary.documents}


def source(
    document: str, title: str | None, date: str | None, url: str | None, kb_id: str | None, page: int | None = None
) -> View:
    """Where some text is from. With `kb_id`, the document can be opened."""
    address = url if url and _WEB_ADDRESS.fullmatch(url) else None
    title = title and shortened(title)
    return _given(id=kb_id, name=shortened(document), title=title, date=date, url=address, page=page)


def pieces(cut: Iterable[Piece]) -> list[tuple[str, str | None]]:
    return [(legible(text), role) for text, role in cut]


def quotation(evidence: Evidence, document: str | None = None) -> View:
    return {
        "pieces": pieces(evidence.pieces()),
        "head": evidence.head,
        "tail": evidence.tail,
        "source": source(evidence.document, evidence.title, evidence.date, evidence.url, document, evidence.page),
    }


def fact(
    found: Fact, quoted: int, documents: Mapping[tuple[str, str], str] | None = None, verdict: bool | None = None
) -> View:
    """With its best `quoted` sentences, of which a list shows the `first` few.

    `documents` has a document's `kb_id`, by the fact's id and the id that its evidence gives the document.
    """
    first = found.quotations(1) or found.path
    shown = [*first, *(each for each in found.quotations(quoted) if each not in first)]
    return {
        "id": found.kb_id,
        "head": named(found.head_id, found.head, found.head_type),
        "relation": found.relation,
        "tail": named(found.tail_id, found.tail, found.tail_type),
        "confidence": chance(found.confidence),
        "support": found.support,
        "qualifiers": [shortened(words) for words in filter(None, (found.title, *found.qualifiers()))],
        "quotations": [quotation(each, (documents or {}).get((found.kb_id, each.document))) for each in shown],
        "first": len(first),
        **_given(date=found.date, reported=found.first_reported, confirmed=verdict, rejected=verdict is False),
        **_given(former=found.former, inferred=found.inferred, conflict=found.conflict, imported=found.imported),
        **_given(doubtful=not found.believed and verdict is not False),
    }


def question(asked: Question) -> View:
    return {"pieces": pieces(asked.pieces()), "ends": [*map(shortened, asked.ends)], "relation": asked.relation}


def page(items: list[View], following: str | None) -> View:
    """Part of a list, with the key that asks for the next part."""
    return {"items": items, "next": following}


def _given(**fields: object) -> View:
    return {name: value for name, value in fields.items() if value}
