"""RDF. Every fact is an `rdf:Statement` with its sources in PROV-O, and only a current one is also asserted."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, BinaryIO, NamedTuple
from urllib.parse import quote

from kbbuilder.outputs.seen import first_sightings
from kbbuilder.records import digest
from kbbuilder.records.exports import Entry
from kbbuilder.records.results import EntitySummary, Evidence, Fact

PREFIXES = {
    "kb": "urn:kbbuilder:term:",
    **{
        kind: f"urn:kbbuilder:{kind}:"
        for kind in ("relation", "type", "entity", "fact", "period", "evidence", "document", "metadata")
    },
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "prov": "http://www.w3.org/ns/prov#",
    "dcterms": "http://purl.org/dc/terms/",
}
_DATE_TYPES = {4: "gYear", 7: "gYearMonth", 10: "date"}


class _Name(NamedTuple):
    prefix: str
    local: str


class _Date(NamedTuple):
    iso: str | None


_Description = tuple[_Name, list[tuple[str | _Name, object]]]
"""A subject with its predicates and objects. An object that is None is left out."""


def write_turtle(entries: Iterable[Entry], file: BinaryIO) -> None:
    _write(entries, file, "ttl")


def write_ntriples(entries: Iterable[Entry], file: BinaryIO) -> None:
    _write(entries, file, "nt")


def _write(entries: Iterable[Entry], file: BinaryIO, extension: str) -> None:
    from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

    @lru_cache(maxsize=1024)
    def node(name: str | _Name) -> NamedNode:
        prefix, local = name.split(":") if isinstance(name, str) else name
        return NamedNode(PREFIXES[prefix] + quote(local, safe=""))

    def term(value: Any) -> NamedNode | Literal:
        if isinstance(value, _Name):
            return node(value)
        if not isinstance(value, _Date):
            return Literal(value)
        iso = value.iso or ""
        is_typed = re.fullmatch(r"\d{4}(-\d\d){0,2}", iso)
        return Literal(iso, datatype=node(f"xsd:{_DATE_TYPES[len(iso)]}") if is_typed else None)

    with first_sightings() as is_new:
        triples = (
            Triple(node(subject), node(predicate), term(value))
            for entry in entries
            for subject, properties in _described(entry, is_new)
            for predicate, value in properties
            if value is not None and value != _Date(None)
        )
        serialize(triples, file, RdfFormat.from_extension(extension), prefixes=PREFIXES)


def _described(entry: Entry, is_new: Callable[[str], bool]) -> Iterator[_Description]:
    fact = entry.fact
    head, tail = _Name("entity", fact.head_id), _Name("entity", fact.tail_id)
    yield from (_entity(entity) for entity in (entry.head, entry.tail) if is_new(entity.kb_id))
    if fact.status == "current":
        yield head, [(_Name("relation", fact.relation), tail)]
    stated = {_evidence_name(fact, each): each for each in fact.evidence}
    steps = {_evidence_name(fact, each): each for each in fact.path}
    periods = {_Name("period", digest(fact.kb_id, place)): each for place, each in enumerate(fact.periods)}
    yield (
        _Name("fact", fact.kb_id),
        [
            ("rdf:type", _Name("rdf", "Statement")),
            ("rdf:subject", head),
            ("rdf:predicate", _Name("relation", fact.relation)),
            ("rdf:object", tail),
            *((f"kb:{key}", getattr(fact, key)) for key in ("status", "confidence", "support", "title")),
            *((f"kb:{key}", True) for key in ("former", "inferred", "conflict", "imported") if getattr(fact, key)),
            ("kb:firstReported", _Date(fact.first_reported)),
            ("kb:lastReported", _Date(fact.last_reported)),
            *_qualifiers(fact),
            *(("kb:period", name) for name in periods),
            *(("prov:wasDerivedFrom", name) for name in stated),
            *(("kb:inferredFrom", name) for name in steps),
        ],
    )
    for name, period in periods.items():
        dates = period.valid_from, period.valid_to, period.began_after, period.ended_by
        terms = "kb:validFrom", "kb:validTo", "kb:beganAfter", "kb:endedBy"
        ending = period.ending_fact and _Name("fact", period.ending_fact)
        yield name, [*zip(terms, map(_Date, dates), strict=True), ("kb:endingFact", ending)]
    for name, evidence in (stated | steps).items():
        document = _document(evidence)
        yield name, _quotation(evidence, document[0])
        if is_new(f"document {document[0].local}"):
            yield document
        if evidence.metadata and is_new(f"metadata {document[0].local} {digest(evidence.metadata)}"):
            fields = ((key, own if isinstance(own, list) else [own]) for key, own in evidence.metadata.items())
            yield document[0], [(_Name("metadata", key), value) for key, values in fields for value in values]


def _qualifiers(said: Fact | Evidence) -> list[tuple[str | _Name, object]]:
    return [
        ("kb:validFrom", _Date(said.valid_from)),
        ("kb:validTo", _Date(said.valid_to)),
        ("kb:amount", said.amount and said.amount.value),
        ("kb:currency", said.amount and said.amount.currency),
        ("kb:share", said.share),
    ]


def _entity(entity: EntitySummary) -> _Description:
    return _Name("entity", entity.kb_id), [
        ("rdf:type", _Name("type", entity.type)),
        ("rdfs:label", entity.name),
        *(("skos:altLabel", alias) for alias in entity.aliases),
        ("rdf:value", _Date(entity.value)),
        ("dcterms:identifier", entity.external_id),
    ]


def _evidence_name(fact: Fact, evidence: Evidence) -> _Name:
    place = (evidence.document, evidence.title, evidence.date, evidence.url, evidence.head, evidence.tail)
    return _Name("evidence", digest(fact.kb_id, evidence.sentence, place))


def _quotation(evidence: Evidence, document: _Name) -> list[tuple[str | _Name, object]]:
    return [
        ("rdf:type", _Name("prov", "Entity")),
        ("prov:value", evidence.sentence),
        ("prov:wasQuotedFrom", document),
        ("kb:confidence", evidence.confidence),
        ("kb:sentenceStart", evidence.sentence_start),
        *zip(("kb:headStart", "kb:headEnd", "kb:tailStart", "kb:tailEnd"), evidence.head + evidence.tail, strict=True),
        ("kb:page", evidence.page),
        *_qualifiers(evidence),
    ]


def _document(evidence: Evidence) -> _Description:
    """Two tables can both have a record "17", so a document is named by all that is known of it."""
    return _Name("document", digest(evidence.document, evidence.title, evidence.date, evidence.url)), [
        ("rdf:type", _Name("prov", "Entity")),
        ("dcterms:identifier", evidence.document),
        ("dcterms:title", evidence.title),
        ("dcterms:date", _Date(evidence.date)),
        ("kb:url", evidence.url),
    ]
