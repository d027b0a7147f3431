"""The labelling that worker processes do. One document that makes an extractor fail costs no other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import msgspec

from kbbuilder.errors import KbError, VoteError
from kbbuilder.extractors.openie import phrases_of
from kbbuilder.facts.qualifiers import qualified
from kbbuilder.facts.verdicts import overrule
from kbbuilder.records import Neighbourhood, Refusal
from kbbuilder.records.stamps import LABELS, Stamp, vote_step
from kbbuilder.records.stored import Ballot, Labelled, StoredDocument, Verdict
from kbbuilder.records.wording import text_key
from kbbuilder.runtime.models import Models


class Job(msgspec.Struct, frozen=True):
    documents: Sequence[StoredDocument]
    wanted: Stamp
    around: Neighbourhood
    verdicts: Sequence[Verdict]


def due_extractors(models: Models, stamp: Stamp, wanted: Stamp) -> list[str]:
    steps = {name: vote_step(name, extractor.reads_neighbours) for name, extractor in models.extractors.items()}
    return [name for name, step in steps.items() if step in wanted and stamp.get(step) != wanted[step]]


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
        singles = (msgspec.structs.replace(job, documents=[document]) for document in job.documents)
        return [result for single in singles for result in label(models, single)]


def _label(models: Models, job: Job) -> list[Labelled | Refusal]:
    due = [due_extractors(models, stored.stamp, job.wanted) for stored in job.documents]
    fresh: dict[str, list[Ballot]] = defaultdict(list)
    for name in models.extractors:
        arcs = [arc for stored, names in zip(job.documents, due, strict=True) if name in names for arc in stored.arcs]
        for ballot in models.vote(name, arcs, job.around) if arcs else ():
            fresh[ballot.vote.arc].append(ballot)
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in job.verdicts:
        verdicts[text_key(verdict.sentence)].append(verdict)
    steps = models.stamp().keys() - {LABELS}

    def earned(stamp: Stamp) -> Stamp:
        return {step: version for step, version in stamp.items() if step in steps} | dict(job.wanted)

    return [
        _conclude(models, stored, set(models.extractors) - set(names), fresh, verdicts, earned(stored.stamp))
        for stored, names in zip(job.documents, due, strict=True)
    ]


def _conclude(
    models: Models,
    stored: StoredDocument,
    standing: set[str],
    fresh: Mapping[str, list[Ballot]],
    verdicts: Mapping[str, list[Verdict]],
    stamp: Stamp,
) -> Labelled:
    """Join the new votes to those of the `standing` extractors, which did not read the document again."""
    relations = models.config.relations
    ballots = {}
    labels = []
    for arc in stored.arcs:
        old = stored.ballots.get(arc.kb_id, ())
        cast = [each for each in old if each.extractor in standing and each.vote.relation in relations]
        cast += fresh.get(arc.kb_id, ())
        if cast:
            cast.sort(key=lambda each: (each.extractor, each.vote.relation, each.vote.inverse, repr(each.vote.via)))
            ballots[arc.kb_id] = cast
        found = models.label(arc, cast)
        rulings = verdicts.get(text_key(arc.sentence.text)) if verdicts else None
        found = overrule(arc, found, rulings, relations) if rulings else found
        labels += [qualified(each, arc, relations[each.relation], stored.dates) for each in found]
        labels += models.labeller.infer(arc, (each.vote for each in cast)) if cast else ()
    return Labelled(stamp, ballots, labels, phrases=phrases_of(stored.arcs))
