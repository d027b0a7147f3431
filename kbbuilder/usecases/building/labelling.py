"""The labelling that worker processes do. One document that makes an extractor fail costs no other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from kbbuilder.english.qualifiers import qualified
from kbbuilder.errors import KbError, VoteError
from kbbuilder.extractors.starter_gnn import STARTER_GNN
from kbbuilder.facts.inference import worth_keeping
from kbbuilder.facts.verdicts import is_rejected, overrule
from kbbuilder.records import Arc, Label, Neighbourhood, Refusal
from kbbuilder.records.stamps import INFERENCE, Stamp, vote_step, without
from kbbuilder.records.steps import Step
from kbbuilder.records.stored import Ballot, Labelled, StoredDocument, Verdict
from kbbuilder.records.wording import text_key
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.building.keeping import to_store

_STARTER_STEP = vote_step("starter", False)


class Job(msgspec.Struct, frozen=True):
    documents: Sequence[StoredDocument]
    wanted: Stamp
    around: Neighbourhood
    verdicts: Sequence[Verdict]
    steps: Mapping[str, Mapping[str, Sequence[Step]]] = {}
    """For each document that the starter GNN reads, the samples that it is shown."""


def infers(models: Models, stamp: Stamp, wanted: Stamp) -> bool:
    """The starter GNN reads a document whenever that is labelled, once the starter has voted."""
    return bool(models.starter_gnn) and _STARTER_STEP in {**stamp, **wanted}


def due_extractors(models: Models, stamp: Stamp, wanted: Stamp) -> list[str]:
    """The starter runs no model, and so votes again each time. Its votes alone are then no reason to store an arc."""
    steps = {name: vote_step(name, extractor.reads_neighbours) for name, extractor in models.extractors.items()}
    stale = {step for step, version in wanted.items() if stamp.get(step) != version} | ({_STARTER_STEP} & {*stamp})
    return [name for name, step in steps.items() if step in stale]


def label(models: Models, job: Job) -> list[Labelled | Refusal]:
    """One result for each of the job's documents."""
    try:
        return _label(models, job)
    except Exception as error:
        if isinstance(error, KbError) and not isinstance(error, VoteError):
            raise
        if len(job.documents) == 1:
            reason = str(error) if isinstance(error, VoteError) else f"an extractor failed on it: {error!r}"
            return [Refusal.of(job.documents[0].document, reason)]
        singles = (replace(job, documents=[document]) for document in job.documents)
        return [result for single in singles for result in label(models, single)]


def _label(models: Models, job: Job) -> list[Labelled | Refusal]:
    due = [due_extractors(models, stored.stamp, job.wanted) for stored in job.documents]
    fresh: dict[str, list[Ballot]] = defaultdict(list)
    for name in models.extractors:
        unread = [stored for stored, names in zip(job.documents, due, strict=True) if name in names and stored.arcs]
        for ballot in _votes(models, name, unread, job.around):
            fresh[ballot.vote.arc].append(ballot)
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in job.verdicts:
        verdicts[text_key(verdict.sentence)].append(verdict)
    whole = models.stamp()
    results: list[Labelled | Refusal] = []
    for stored, names in zip(job.documents, due, strict=True):
        steps = job.steps.get(stored.document.kb_id)
        earned = {step: version for step, version in stored.stamp.items() if step in whole} | dict(job.wanted)
        stamp = without(earned, INFERENCE) if steps is None else {**earned, INFERENCE: whole[INFERENCE]}
        standing = set(models.extractors) - set(names)
        cast = {arc.kb_id: _standing(models, stored, arc, standing) + fresh.get(arc.kb_id, []) for arc in stored.arcs}
        found = conclude(models, stored.arcs, cast, stored.dates, steps, verdicts)
        labelled = Labelled(stamp, found.ballots, found.labels, steps=steps or {}, refuted=found.refuted)
        results.append(to_store(stored, labelled, models.config))
    return results


def _votes(models: Models, name: str, documents: Sequence[StoredDocument], around: Neighbourhood) -> Iterator[Ballot]:
    if models.extractors[name].reads_neighbours:
        for stored in documents:
            yield from models.vote(name, stored.arcs, stored.share_of(around))
    elif documents:
        yield from models.vote(name, [arc for stored in documents for arc in stored.arcs], Neighbourhood())


def _standing(models: Models, stored: StoredDocument, arc: Arc, extractors: set[str]) -> list[Ballot]:
    """The votes of the extractors that did not read the document again."""
    old = stored.ballots.get(arc.kb_id, ())
    return [each for each in old if each.extractor in extractors and each.vote.relation in models.config.relations]


class Conclusion(NamedTuple):
    ballots: dict[str, list[Ballot]]
    labels: list[Label]
    refuted: frozenset[str]


def conclude(
    models: Models,
    arcs: Sequence[Arc],
    cast: Mapping[str, Sequence[Ballot]],
    dates: Mapping[str, str],
    steps: Mapping[str, Sequence[Step]] | None,
    verdicts: Mapping[str, Sequence[Verdict]],
) -> Conclusion:
    """One document's labels, from the extractors' ballots by arc. With `steps`, the starter GNN adds its own."""
    relations = models.config.relations
    ballots = defaultdict(list, {arc: list(own) for arc, own in cast.items() if own})
    if steps is not None and (gnn := models.starter_gnn):
        for vote in gnn.vote(arcs, Neighbourhood(steps=steps, dates=dates)):
            ballots[vote.arc].append(Ballot(STARTER_GNN, gnn.version, replace(vote, score=round(vote.score, 4))))
    labels, refuted = [], set()
    for arc in arcs:
        own = ballots.get(arc.kb_id, [])
        own.sort(key=lambda each: (each.extractor, each.vote.relation, each.vote.inverse, repr(each.vote.via)))
        found = _with_leader(models.label(arc, own), own)
        inferred = models.labeller.infer(arc, (each.vote for each in own)) if own else []
        if rulings := verdicts and verdicts.get(text_key(arc.sentence.text)):
            inferred = [each for each in inferred if not is_rejected(each, arc, rulings, relations)]
            had_leader, found = any(each.leads for each in found), overrule(arc, found, rulings, relations)
            if had_leader and not any(each.leads for each in found):
                refuted.add(arc.kb_id)
        labels += [qualified(each, arc, relations[each.relation], dates) for each in found] + inferred
    kept = list(worth_keeping(labels, {arc.kb_id: arc for arc in arcs}, models.config))
    return Conclusion(_without_idle_inferences(ballots, kept), kept, frozenset(refuted))


def _with_leader(labels: list[Label], ballots: Sequence[Ballot]) -> list[Label]:
    """No other vote has a say in which it is. The GNN's would depend on what that changes, and might never settle."""
    best = max((each.vote for each in ballots if each.extractor == "starter"), key=lambda v: v.score, default=None)
    key = best and (best.relation, best.inverse)
    return [replace(each, leads=True) if (each.relation, each.inverse) == key else each for each in labels]


def _without_idle_inferences(ballots: Mapping[str, list[Ballot]], labels: Sequence[Label]) -> dict[str, list[Ballot]]:
    """The starter GNN votes anew each time, so a vote of its own that gave no label need not be stored."""
    used = {(each.arc, each.relation, each.via) for each in labels}
    kept = {
        arc: [each for each in own if each.extractor != STARTER_GNN or (arc, each.vote.relation, each.vote.via) in used]
        for arc, own in ballots.items()
    }
    return {arc: own for arc, own in kept.items() if own}
