"""Writes votes, labels, facts and the stamp together, and only if what they were computed from is still current."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from kbbuilder.config import Config
from kbbuilder.graph import evidence, fact_verdicts, forgetting, neighbours, paths, pending, steps, verdicts
from kbbuilder.graph.ballots import encode_ballot
from kbbuilder.graph.documents import states
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Arc, Label, Neighbourhood, pair_of
from kbbuilder.records.stored import Decision, Labelled, StoredDocument, Verdict

Result = tuple[StoredDocument, Labelled]


class Written(NamedTuple):
    documents: int
    """The others of the batch stay pending."""
    stale: dict[str, int]
    """The lengths of the documents that are now pending, because a step that they are shown was refuted or restored."""


def store(tx: Transaction, batch: Sequence[Result], config: Config, rulings: Sequence[Verdict]) -> Written:
    overtaken = verdicts.overtaken(tx, [stored for stored, _ in batch], rulings)
    batch = _still_current(tx, [result for result in batch if result[0].document.kb_id not in overtaken])
    verdicts.index(tx, (stored for stored, _ in batch))
    if rulings:
        forgetting.unmark(tx, rulings)
    arcs = {arc.kb_id: arc for stored, _ in batch for arc in stored.arcs}
    batch = _judged(tx, batch, arcs, config)
    rows = [
        evidence.from_label(label, arcs[label.arc], stored.document, config)
        for stored, labelled in batch
        for label in labelled.labels
        if not (label.via and labelled.refuted & {label.arc, label.via.arc})
    ]
    gone, come = evidence.replace(tx, [stored.document.kb_id for stored, _ in batch], paths.with_steps(tx, rows))
    relabelled = {row["arc"] for row in gone + come}
    tx.run("arcs/label", arcs=[row for result in batch for row in _changed_arcs(*result, relabelled, config)])
    pending.restamp(tx, {stored.document.kb_id: labelled.stamp for stored, labelled in batch})
    turned = {arc: arc in new.refuted for old, new in batch for arc in old.refuted ^ new.refuted}
    return Written(len(batch), _refute(tx, turned, arcs) if turned else {})


def _judged(tx: Transaction, batch: Sequence[Result], arcs: Mapping[str, Arc], config: Config) -> Sequence[Result]:
    """The results once people's verdicts on facts apply. They are read here, so that none can come too late."""
    claims = {each: evidence.claim_for(each, arcs[each.arc], config) for _, own in batch for each in own.labels}
    if not (decided := fact_verdicts.on_claims(tx, claims.values())):
        return batch
    results = []
    for stored, labelled in batch:
        labels = [_under(decided.get(claims[each], ()), each, arcs[each.arc], config) for each in labelled.labels]
        rejected = {
            new.arc for old, new in zip(labelled.labels, labels, strict=True) if old.leads and not new.confidence
        }
        results.append((stored, replace(labelled, labels=labels, refuted=labelled.refuted | rejected)))
    return results


def _under(decided: Sequence[Decision], label: Label, arc: Arc, config: Config) -> Label:
    """A rejection stands. A confirmation makes no evidence of a doubtful sentence that the person was not shown."""
    if any(each.kind == "reject" for each in decided):
        return replace(label, confidence=0.0, verdict=True)
    counts = label.inferred or round(label.confidence, 4) >= config.min_confidence
    if any(counts or each.sentence == arc.sentence.key for each in decided):
        return replace(label, confidence=1.0, verdict=True)
    return label


def _refute(tx: Transaction, turned: Mapping[str, bool], arcs: Mapping[str, Arc]) -> dict[str, int]:
    with steps.watching(tx, [], (entity for arc in turned for entity in arcs[arc].pair)) as stale:
        tx.run("arcs/refute", arcs=[[arc, is_refuted or None] for arc, is_refuted in turned.items()])
    paths.drop_through(tx, [arc for arc, is_refuted in turned.items() if is_refuted])
    neighbours.unsettle(
        tx, {entity for arc, is_refuted in turned.items() if not is_refuted for entity in arcs[arc].pair}
    )
    return stale


def _still_current(tx: Transaction, batch: Sequence[Result]) -> list[Result]:
    current = states(tx, [stored.document.kb_id for stored, _ in batch])
    pairs = [arc.pair for stored, labelled in batch if labelled.around for arc in stored.arcs]
    around = neighbours.sample(tx, pairs) if pairs else Neighbourhood()
    samples = steps.sample(tx, {entity for _, labelled in batch for entity in labelled.steps})
    return [
        (stored, labelled)
        for stored, labelled in batch
        if (state := current.get(stored.document.kb_id))
        and (state.revision, state.stamp) == (stored.revision, stored.stamp)
        and (labelled.around is None or _same_around(stored, labelled.around, around))
        and all(samples[entity] == shown for entity, shown in labelled.steps.items())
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
