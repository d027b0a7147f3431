"""Writes votes, labels, facts and the stamp together, and only if what they were computed from is still current."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from kbbuilder.config import Config
from kbbuilder.graph import arcs, claims, evidence, fact_verdicts, forgetting, neighbours, paths, steps, verdicts
from kbbuilder.graph.ballots import encode_ballot
from kbbuilder.graph.documents import states
from kbbuilder.graph.history import Row
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Arc, Label, Neighbourhood, digest
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.stamps import encode_stamp
from kbbuilder.records.stored import Decision, Labelled, StoredDocument, Verdict


class Draft(NamedTuple):
    """A document's labels as they are written if no verdict on a fact bears on them. It is made outside the lock."""

    stored: StoredDocument
    labelled: Labelled
    arcs: Mapping[str, Arc]
    evidence: Sequence[Row]
    """For each label."""
    claims: Sequence[str]
    """For each label, and then for each faint one."""
    arc_rows: Mapping[str, dict[str, Any]]
    """For each arc that has something to show."""
    sentence_keys: set[str]


class Written(NamedTuple):
    documents: int
    """The others of the batch stay pending."""
    stale: dict[str, int]
    """The lengths of the documents that are now pending, because a step that they are shown was refuted or restored."""


def draft(stored: StoredDocument, labelled: Labelled, config: Config) -> Draft:
    by_id = {arc.kb_id: arc for arc in stored.arcs}
    rows = [evidence.from_label(label, by_id[label.arc], stored.document, config) for label in labelled.labels]
    claimed = [
        *map(claims.claim_of, rows),
        *(evidence.claim_for(one, by_id[one.arc], config) for one in labelled.faint),
    ]
    return Draft(stored, labelled, by_id, rows, claimed, _arc_rows(labelled, config), verdicts.keys_of(stored))


def store(tx: Transaction, batch: Sequence[Draft], config: Config, rulings: Sequence[Verdict]) -> Written:
    overtaken = verdicts.overtaken(tx, [each.stored for each in batch], rulings)
    batch = _still_current(tx, [each for each in batch if each.stored.document.kb_id not in overtaken])
    verdicts.index(tx, {each.stored.document.kb_id: each.sentence_keys for each in batch})
    if rulings:
        forgetting.unmark(tx, rulings)
    # Verdicts on facts are read here, so that none can come too late.
    if decided := fact_verdicts.on_claims(tx, (claim for each in batch for claim in each.claims)):
        batch = [_judged(each, decided, config) for each in batch]
    known = {kb_id: arc for each in batch for kb_id, arc in each.arcs.items()}
    arcs.create(
        tx,
        [arcs.row_of(old.document.id, known[arc]) for old, new, *_ in batch for arc in sorted(new.added - old.added)],
    )
    rows = [
        row
        for each in batch
        for label, row in zip(each.labelled.labels, each.evidence, strict=True)
        if not (label.via and each.labelled.refuted & {label.arc, label.via.arc})
    ]
    gone, come = evidence.replace(tx, [each.stored.document.kb_id for each in batch], paths.unbroken(tx, rows, known))
    arcs.delete(tx, [arc for old, new, *_ in batch for arc in old.added - new.added])
    relabelled = {claims.arc_of(row) for row in gone + come}
    tx.run("arcs/label", arcs=[row for each in batch for row in _changed(each, relabelled)])
    tx.run("documents/update", documents=[_document_row(old, new) for old, new, *_ in batch])
    turned = {arc: arc in new.refuted for old, new, *_ in batch for arc in old.refuted ^ new.refuted}
    return Written(len(batch), _refute(tx, turned, known) if turned else {})


def _document_row(stored: StoredDocument, labelled: Labelled) -> dict[str, Any]:
    """The revision names the added arcs too, so that a result which rests on others is known to be stale."""
    return {
        "kb_id": stored.document.kb_id,
        "stamp": encode_stamp(labelled.stamp),
        "arcs": len(stored.plausible) + len(labelled.added),
        "revision": stored.revision[:ID_LENGTH] + (digest(sorted(labelled.added), length=12) if labelled.added else ""),
    }


def _judged(drafted: Draft, decided: Mapping[str, Sequence[Decision]], config: Config) -> Draft:
    """The draft once people's verdicts on these claims apply."""
    old = drafted.labelled
    judged = [
        _under(decided.get(claim, ()), label, drafted.arcs[label.arc], config)
        for label, claim in zip([*old.labels, *old.faint], drafted.claims, strict=True)
    ]
    labels = [label for place, label in enumerate(judged) if place < len(old.labels) or label.verdict]
    if labels == old.labels:
        return drafted
    rejected = {label.arc for label in labels if label.leads and not label.confidence}
    return draft(drafted.stored, replace(old, labels=labels, faint=(), refuted=old.refuted | rejected), config)


def _under(decided: Sequence[Decision], label: Label, arc: Arc, config: Config) -> Label:
    """A rejection stands. A confirmation makes no evidence of a doubtful sentence that the person was not shown."""
    if any(each.kind == "reject" for each in decided):
        return replace(label, confidence=0.0, verdict=True)
    counts = label.inferred or round(label.confidence, 4) >= config.min_confidence
    if any(counts or each.sentence == arc.sentence.key for each in decided):
        return replace(label, confidence=1.0, verdict=True)
    return label


def _refute(tx: Transaction, turned: Mapping[str, bool], known: Mapping[str, Arc]) -> dict[str, int]:
    with steps.watching(tx, [], (entity for arc in turned for entity in known[arc].pair)) as stale:
        tx.run("arcs/refute", arcs=[[arc, is_refuted or None] for arc, is_refuted in turned.items()])
    paths.drop_through(tx, [arc for arc, is_refuted in turned.items() if is_refuted])
    neighbours.unsettle(
        tx, {entity for arc, is_refuted in turned.items() if not is_refuted for entity in known[arc].pair}
    )
    return stale


def _still_current(tx: Transaction, batch: Sequence[Draft]) -> list[Draft]:
    current = states(tx, [each.stored.document.kb_id for each in batch])
    pairs = [pair for each in batch if each.labelled.around for pair in each.stored.sampled_pairs]
    around = neighbours.sample(tx, pairs) if pairs else Neighbourhood()
    samples = steps.sample(tx, {entity for each in batch for entity in each.labelled.steps})

    def is_current(stored: StoredDocument, labelled: Labelled) -> bool:
        state = current.get(stored.document.kb_id)
        return (
            state is not None
            and (state.revision, state.stamp) == (stored.revision, stored.stamp)
            and (labelled.around is None or stored.share_of(labelled.around) == stored.share_of(around))
            and all(samples[entity] == shown for entity, shown in labelled.steps.items())
        )

    return [each for each in batch if is_current(each.stored, each.labelled)]


def _arc_rows(labelled: Labelled, config: Config) -> dict[str, dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = defaultdict(dict)
    for arc, ballots in labelled.ballots.items():
        rows[arc]["votes"] = list(map(encode_ballot, ballots))
    for arc, phrase in labelled.phrases.items():
        rows[arc]["inverse_phrase" if phrase.inverse else "phrase"] = phrase.text
    for label in labelled.labels:
        if not label.inferred and round(label.confidence, 4) >= config.min_confidence:
            insort(
                rows[label.arc].setdefault("inverse_relations" if label.inverse else "relations", []), label.relation
            )
    return dict(rows)


def _changed(drafted: Draft, relabelled: set[str]) -> Iterator[dict[str, Any]]:
    old, new = drafted.stored, drafted.labelled
    for arc in (*old.plausible, *new.added):
        if (
            arc in relabelled
            or old.ballots.get(arc) != new.ballots.get(arc)
            or old.phrases.get(arc) != new.phrases.get(arc)
        ):
            yield {"kb_id": arc, **drafted.arc_rows.get(arc, {})}
