"""Writes votes, labels, facts and the stamp together, and only if what they were computed from is still current."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from kbbuilder.config import Config
from kbbuilder.graph import evidence, forgetting, neighbours, paths, pending, verdicts
from kbbuilder.graph.ballots import encode_ballot
from kbbuilder.graph.documents import states
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Neighbourhood, pair_of
from kbbuilder.records.stored import Labelled, StoredDocument, Verdict

Result = tuple[StoredDocument, Labelled]


def store(tx: Transaction, batch: Sequence[Result], config: Config, rulings: Sequence[Verdict]) -> int:
    """Returns how many of the documents were written. The others stay pending."""
    overtaken = verdicts.overtaken(tx, [stored for stored, _ in batch], rulings)
    batch = _still_current(tx, [result for result in batch if result[0].document.kb_id not in overtaken])
    verdicts.index(tx, (stored for stored, _ in batch))
    if rulings:
        forgetting.unmark(tx, rulings)
    rows = []
    for stored, labelled in batch:
        arcs = {arc.kb_id: arc for arc in stored.arcs}
        rows += [evidence.from_label(label, arcs[label.arc], stored.document, config) for label in labelled.labels]
    gone, come = evidence.replace(tx, [stored.document.kb_id for stored, _ in batch], paths.with_steps(tx, rows))
    relabelled = {row["arc"] for row in gone + come}
    tx.run("arcs/label", arcs=[row for result in batch for row in _changed_arcs(*result, relabelled, config)])
    pending.restamp(tx, {stored.document.kb_id: labelled.stamp for stored, labelled in batch})
    return len(batch)


def _still_current(tx: Transaction, batch: Sequence[Result]) -> list[Result]:
    current = states(tx, [stored.document.kb_id for stored, _ in batch])
    pairs = [arc.pair for stored, labelled in batch if labelled.around for arc in stored.arcs]
    around = neighbours.sample(tx, pairs) if pairs else Neighbourhood()
    return [
        (stored, labelled)
        for stored, labelled in batch
        if (state := current.get(stored.document.kb_id))
        and (state.revision, state.stamp) == (stored.revision, stored.stamp)
        and (labelled.around is None or _same_around(stored, labelled.around, around))
    ]


def _same_around(stored: StoredDocument, then: Neighbourhood, now: Neighbourhood) -> bool:
    pairs = {pair_of(*arc.pair) for arc in stored.arcs}
    entities = {entity for pair in pairs for entity in pair}
    return all(then.parallel[pair] == now.parallel[pair] for pair in pairs) and all(
        then.incident[entity] == now.incident[entity] for entity in entities
    )


def _changed_arcs(
    stored: StoredDocument, labelled: Labelled, relabelled: set[str], config: Config
) -> list[dict[str, Any]]:
    believed: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for label in labelled.labels:
        if not label.inferred and round(label.confidence, 4) >= config.min_confidence:
            believed[label.arc, label.inverse].append(label.relation)
    worded = {(arc, phrase.inverse): phrase.text for arc, phrase in labelled.phrases.items()}
    return [
        {
            "kb_id": arc.kb_id,
            "votes": [encode_ballot(ballot) for ballot in labelled.ballots.get(arc.kb_id, ())] or None,
            "relations": sorted(believed[arc.kb_id, False]) or None,
            "inverse_relations": sorted(believed[arc.kb_id, True]) or None,
            "phrase": worded.get((arc.kb_id, False)),
            "inverse_phrase": worded.get((arc.kb_id, True)),
        }
        for arc in stored.arcs
        if arc.kb_id in relabelled
        or stored.ballots.get(arc.kb_id) != labelled.ballots.get(arc.kb_id)
        or stored.phrases.get(arc.kb_id) != labelled.phrases.get(arc.kb_id)
    ]
