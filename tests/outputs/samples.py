"""Facts of every status, and text that breaks careless writers."""

from collections import Counter

from msgspec.structs import replace

from kbbuilder.records import digest
from kbbuilder.records.exports import Entry
from kbbuilder.records.report import Survey
from kbbuilder.records.results import EntitySummary, Evidence, Fact, Status

HOSTILE = [
    '=HYPERLINK("x","y")',
    "  +1;@SUM(1)\n-2",
    "nul\x00 bell\x07 escape\x1b[2J \x85\u2028 \uffff",
    '"double" \'single\' back\\slash\r\nline\n\\"',
    '"""',
    "]]> <!-- &amp; </data></script><img src=x onerror=alert(1)>",
    "Łódź 𝒜 👩‍🔬 \u202eright to left",
]


def entity(name, type="ORG", **fields):
    return EntitySummary(digest(name), name, type, fields.pop("aliases", ()), 1, **fields)


def stating(head, tail, document="doc", verb="belongs to", **fields):
    sentence = f"{head} {verb} {tail}."
    spans = (10, 10 + len(head)), (9 + len(sentence) - len(tail), 9 + len(sentence))
    return Evidence(document, sentence, *spans, 0.9, 10, **fields)


def fact(head, relation, tail, **fields):
    ids = digest(head, relation, tail), digest(head), digest(tail)
    plain = Fact(head, relation, tail, 0.9, 1, (stating(head, tail),), *ids, "ORG", "ORG", False, False, False, False)
    return replace(plain, **fields)


def entry(head, relation, tail, **fields):
    return Entry(fact(head, relation, tail, **fields), entity(head), entity(tail))


def survey(facts, name="kb", others=(), **fields):
    """`others` are entities without facts."""
    degrees = Counter(end for each in facts for end in (each.head_id, each.tail_id))
    entities = [*map(entity, dict.fromkeys(end for each in facts for end in (each.head, each.tail))), *others]
    status = Status(1, len(entities), 1, len(facts), 0, Counter(each.relation for each in facts), {}, {})
    return Survey(name, status, 0.7, facts, [kb_id for kb_id, _ in degrees.most_common()], entities, degrees, **fields)


PATH = (stating("Cirrus", "Brisk", "first"), stating("Brisk", "Apex", "second"))
STATUSES = {
    "current": entry("Brisk", "owned_by", "Apex"),
    "former": entry("Brisk", "owned_by", "Dune", former=True),
    "inferred": entry("Cirrus", "owned_by", "Apex", inferred=True, support=0, evidence=(), path=PATH),
    "doubtful": entry("Apex", "owned_by", "Dune", believed=False, confidence=0.2),
}
