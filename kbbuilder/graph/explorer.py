"""What `serve` reads. Each answer is one page, found through an index, so it costs the same on any graph and any hub.

A page is asked for by the key of the last item before it, and "" asks for the first.
"""

import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

import msgspec

from kbbuilder.errors import InputError
from kbbuilder.graph import facts, packing
from kbbuilder.graph.arcs import start_of_sentence
from kbbuilder.graph.documents import REMOVED
from kbbuilder.graph.facts import Chosen
from kbbuilder.graph.keys import RANKS, arc_key
from kbbuilder.graph.neighbours import decode_mentions
from kbbuilder.graph.transaction import Transaction, query
from kbbuilder.records import Document, Parse
from kbbuilder.records.explorer import Claim, Heading, Remark
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.results import Evidence, Fact
from kbbuilder.records.review import REVIEW
from kbbuilder.records.stored import Decision, Verdict

Side = Literal["head", "tail"]
Rank = tuple[float, int, str]
"""A claim's confidence, support and id."""
TOP: Rank = (2.0, 0, "")


class Scope(NamedTuple):
    """The claims with an entity on one side or, with no entity, all of them."""

    entity: str | None = None
    side: Side = "head"
    believed: bool = True


def sample(tx: Transaction, after: str, limit: int) -> list[Claim]:
    return [Claim(*row) for row in tx.run("explorer/sample", after=after, limit=limit)]


def share_before(kb_id: str) -> float:
    """How much of all hashes comes before this one.

    >>> share_before("40000000000000ff")
    0.25
    """
    return max(int(kb_id[:12], 16), 1) / 16**12


def sizes(tx: Transaction, limit: int) -> list[int]:
    """The numbers of documents and of entities. From `limit` up they are estimates."""
    [row] = tx.run("explorer/first_ids", limit=limit)
    return [count if count < limit else max(limit, round(count / share_before(last))) for count, last in row]


def counts(tx: Transaction, scope: Scope, relations: Collection[str], limit: int) -> dict[str, int]:
    """For each relation that has claims, their number up to `limit`."""
    rows = tx.run_text(_scoped("explorer/count", scope), **scope._asdict(), relations=list(relations), limit=limit)
    return {row["relation"]: row["claims"] for row in rows}


def ranked(tx: Transaction, scope: Scope, relations: Collection[str], after: Rank, limit: int) -> dict[str, list[Rank]]:
    """Each relation's next claims, best first."""
    place = dict(zip(("confidence", "support", "id"), after, strict=True))
    text = _scoped("explorer/ranked", scope)
    rows = tx.run_text(text, **scope._asdict(), **place, relations=list(relations), limit=limit)
    return {row["relation"]: [tuple(rank) for rank in row["ranks"]] for row in rows}


def _scoped(name: str, scope: Scope) -> str:
    """Three indexes rank claims, and differ only in their first key: the head, the tail or none."""
    if scope.entity:
        return query(name).replace("head", scope.side)
    return re.sub(r"head: \$entity, |(?<=\()head, |c\.head DESC, ", "", query(name))


def statements(tx: Transaction, fact: str, after: str, limit: int) -> dict[str, list[str]]:
    """By the key of each next sentence, the id of its evidence for the fact, if that counts towards its support."""
    rows = tx.run("explorer/statements", id=fact, after=after, limit=limit)
    return {row["sentence"]: row["evidence"] for row in rows}


def quoted(
    tx: Transaction, ids: list[str], limit: int, among: Chosen = None
) -> tuple[list[Fact], dict[tuple[str, str], str]]:
    """Facts with the evidence `among`, or else with the little that decides their confidence, dates and amount.

    With them comes each document's `kb_id`, by the id of a fact and the id that its evidence gives the document.
    """
    rows = tx.run("explorer/sources", ids=ids, among=among, id_length=ID_LENGTH)
    chosen: dict[str, list[str]] = {kb_id: [] for kb_id in ids}
    for fact, evidence, *_ in rows:
        chosen[fact].append(evidence)
    return facts.read(tx, ids, limit, among=chosen), {(fact, name): kb_id for fact, _, name, kb_id in rows}


def on_arcs(tx: Transaction, arcs: list[str]) -> list[tuple[str, str]]:
    """The ids of an arc and of a believed fact that it gives."""
    return [tuple(row) for row in tx.run("explorer/on_arcs", arcs=arcs, id_length=ID_LENGTH)]


def remarks(tx: Transaction, entity: str, after: str, limit: int) -> tuple[list[Remark], str | None]:
    """From the entity's next `limit` arcs, those that have no label; and the key to go on from, if any."""
    if after.strip("0123456789abcdef"):
        raise InputError(f"{after!r} is no place in an entity's sentences")
    keys = {"from": arc_key(entity, rank=after), "to": arc_key(entity) + RANKS}
    rows = tx.run("explorer/remarks", entity=entity, **keys, after=after, limit=limit, id_length=ID_LENGTH)
    labelled = {row["arc"]["sentence"] for row in rows if row["arc"]["relations"] or row["arc"]["inverse_relations"]}
    found = []
    for _, first, first_name, second_name, arc, document in rows:
        words = None
        if arc["phrase"]:
            words = first_name, arc["phrase"], second_name
        elif arc["inverse_phrase"]:
            words = second_name, arc["inverse_phrase"], first_name
        if arc["relations"] or arc["inverse_relations"] or (arc["sentence"] in labelled and not words):
            continue
        own, other = (arc["head"], arc["tail"]) if first == entity else (arc["tail"], arc["head"])
        start, (_, types) = start_of_sentence(arc), decode_mentions(arc["mentions"])
        where = {key: document[key] for key in ("title", "date", "url")}
        evidence = Evidence(document["id"], arc["sentence"], tuple(own), tuple(other), 0, start, **where)
        found.append(Remark(evidence, document["kb_id"], words, types))
    return found, rows[-1]["rank"] if len(rows) == limit else None


def documents(tx: Transaction, after: str, limit: int) -> list[Heading]:
    return _headings(tx.run("explorer/documents", after=after, limit=limit, removed=REMOVED))


def headings(tx: Transaction, ids: Iterable[str]) -> list[Heading]:
    return _headings(tx.run("explorer/headings", ids=list(ids), removed=REMOVED))


def mentioning(tx: Transaction, entity: str, skip: int, limit: int) -> list[Heading]:
    return _headings(tx.run("explorer/mentioning", entity=entity, skip=skip, limit=limit))


def _headings(rows: Iterable[Iterable[object]]) -> list[Heading]:
    return [msgspec.convert(row, Heading) for (row,) in rows]


def linked_parse(tx: Transaction, kb_id: str) -> tuple[Document, Parse] | None:
    """A whole document and its parse, with people's decisions applied. This alone costs as much as it is long."""
    for (node,) in tx.run("documents/read", ids=[kb_id]):
        if "parse" in node:
            parsed, moves = packing.unpack(node), packing.moves(node)
            parse = packing.relinked(parsed.parse, moves, packing.types(node))
            lone = (
                msgspec.structs.replace(each, entity=moves.get(each.entity or "", each.entity))
                for each in parse.unpaired
            )
            return parsed.document, msgspec.structs.replace(parse, unpaired=tuple(lone))
    return None


def decisions(tx: Transaction, after: str, limit: int) -> list[Decision]:
    return [msgspec.convert(row, Decision) for (row,) in tx.run("explorer/decisions", after=after, limit=limit)]


def answers(tx: Transaction, first: str, limit: int) -> list[Verdict]:
    """The verdicts that were given in review, from the id `first` on."""
    rows = tx.run("explorer/answers", first=first, limit=limit, source=REVIEW)
    return [msgspec.convert(row, Verdict) for (row,) in rows]
