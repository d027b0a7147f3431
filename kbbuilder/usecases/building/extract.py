"""Does whatever the documents' stamps say is pending: parsing again, linking again, voting, labelling.

Any number of these may run beside each other and beside ingestion. A result that went stale is dropped, and its
document is still pending at the next pass.
"""

import logging
import random
from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec.structs import replace

from kbbuilder.errors import UsageError
from kbbuilder.graph import Database, arcs, documents, heirs, ingestion, labelling, neighbours, pending, steps, verdicts
from kbbuilder.records import Document, Neighbourhood, Refusal
from kbbuilder.records.results import ExtractReport
from kbbuilder.records.stamps import ARCS, INFERENCE, PARSE, Stamp, extractors_in, lacks
from kbbuilder.records.stored import Labelled, Parsed, StoredDocument
from kbbuilder.runtime.ownership import claim_graph
from kbbuilder.runtime.pool.worker_pool import BATCH_DOCUMENTS, WorkerPool, batched, one_by_one
from kbbuilder.runtime.pool.workers import ModelsChangedError
from kbbuilder.runtime.progress import Progress, plural
from kbbuilder.runtime.run_log import Recording
from kbbuilder.usecases.building.known_facts import link_known_facts
from kbbuilder.usecases.building.labelling import Job, due_extractors, infers, label
from kbbuilder.usecases.building.parsing import left_unread, parse, unchecked_facts
from kbbuilder.usecases.building.remove import tidy

log = logging.getLogger(__name__)

PASS_SIZE = 100_000


class Extraction:
    def __init__(self, database: Database, pool: WorkerPool, extractor: str | None = None) -> None:
        """With `extractor`, only that one votes."""
        self._database, self._pool = database, pool
        self._only = None if extractor is None else {extractor}
        self._set_aside: dict[str, tuple[str, Refusal]] = {}
        """The documents that failed, each with the version that did."""
        self._partly_done: dict[Refusal, None] = {}
        """What was left out of work that is otherwise done, and so is not pending."""
        self._labelled = 0
        self._recording: Recording | None = None
        models = pool.models
        if extractor is not None and extractor in models.idle:
            log.warning("%s is idle: %s", extractor, models.idle[extractor])
        elif extractor is not None and extractor not in models.extractors:
            known = ", ".join(sorted([*models.extractors, *models.idle]))
            raise UsageError(f"there is no extractor called {extractor!r}; the extractors are {known}")

    def reconnect(self, database: Database) -> None:
        self._database = database

    def run(self, recording: Recording) -> ExtractReport:
        """Work until nothing is pending."""
        self._recording = recording
        with recording.stage("extract"):
            while self._one_pass():
                pass
            link_known_facts(self._database, self._pool.models)
            tidy(self._database)
        return self.report()

    def prepare(self) -> None:
        """Bring the parses and the arcs up to date, without voting."""
        self._pool.refresh()
        claim_graph(self._database, self._pool.models)
        while self._prepare():
            pass

    def report(self) -> ExtractReport:
        return ExtractReport(
            self._labelled, [*(refusal for _, refusal in self._set_aside.values()), *self._partly_done]
        )

    def _one_pass(self) -> bool:
        before = self._pool.models
        self._pool.refresh()
        if self._pool.models is not before:
            self._set_aside.clear()
        if self._set_aside:
            now = {kb_id: s.version for kb_id, s in self._database.read(documents.states, [*self._set_aside]).items()}
            self._set_aside = {kb_id: each for kb_id, each in self._set_aside.items() if now.get(kb_id) == each[0]}
        claim_graph(self._database, self._pool.models)
        try:
            return self._prepare() or self._label()
        except ModelsChangedError:
            if self._pool.models.is_current():
                raise
            return True

    def _prepare(self) -> bool:
        arcs.complete(self._database)
        return self._reparse() or self._relink() or self._move_decisions()

    def _pending(self, test: Callable[[Stamp], bool]) -> dict[str, int]:
        """Shuffled, so that two workers seldom take up the same document."""
        found = self._database.read(pending.find, test, PASS_SIZE + len(self._set_aside))
        ids = [kb_id for kb_id in found if kb_id not in self._set_aside]
        if ids and self._recording:
            self._recording.begin()
        random.Random().shuffle(ids)
        return {kb_id: found[kb_id] for kb_id in ids}

    def _batches(self, sizes: Mapping[str, int]) -> Iterator[list[str]]:
        return self._pool.until_stopped(batched(sizes, sizes.__getitem__))

    def _reparse(self) -> bool:
        version = self._pool.models.analysis_version
        sizes = self._pending(lambda stamp: stamp[PARSE] != version)
        if sizes:
            log.info("The pipeline or the entity settings changed: parsing %s again", plural(len(sizes), "document"))
        progress = Progress("Parsed", len(sizes), sum(sizes.values()))

        def stale(ids: list[str]) -> list[Document]:
            return [
                old.document for old in self._database.read(documents.parses, ids) if old.analysis_version != version
            ]

        for batch, results in self._pool.map(parse, map(stale, self._batches(sizes)), sum(sizes.values()), one_by_one):
            self._put_aside(batch, results)
            self._note(left_unread(self._pool.models, results))
            drafts = [ingestion.draft(result) for result in results if isinstance(result, Parsed)]
            self._database.write(ingestion.refresh, drafts)
            progress.advance(len(batch), sum(len(document.text) for document in batch))
        return bool(sizes)

    def _move_decisions(self) -> bool:
        if not self._database.read(heirs.are_counted):
            return False
        for decision in self._database.write(heirs.inherit):
            advice = "Its mentions now belong to another entity. Decide again if that needs it too"
            log.warning("The decision %s, to %s, was not carried over. %s", decision.kb_id, decision.summary, advice)
        return True

    def _relink(self) -> bool:
        sizes = self._pending(lambda stamp: ARCS not in stamp)
        for ids in self._batches(sizes):
            self._database.write(ingestion.relink, ids)
        return bool(sizes)

    def relabel(self, sizes: Mapping[str, int]) -> None:
        """Label just these documents, given with their lengths, from the votes that they have and the verdicts."""
        claim_graph(self._database, self._pool.models)
        self.finish(sizes, vote=False)

    def finish(self, sizes: Mapping[str, int], *, vote: bool = True) -> None:
        """Have just these documents voted on and labelled. Their parses and arcs must be up to date."""
        chosen = dict(sizes)
        while chosen and self._label(chosen, vote=vote):
            pass

    def _label(self, chosen: dict[str, int] | None = None, *, vote: bool = False) -> bool:
        """The documents whose inferences go stale are added to the `chosen`."""
        models = self._pool.models
        wanted = models.stamp(self._only if chosen is None or vote else ())
        ready = {step: wanted[step] for step in (PARSE, ARCS)}

        def is_due(stamp: Stamp) -> bool:
            is_stale = INFERENCE not in stamp and infers(models, stamp, wanted)
            return (is_stale or lacks(stamp, wanted)) and not lacks(stamp, ready)

        def job(ids: list[str]) -> Job:
            stored = self._database.read(documents.with_arcs, ids)
            if len(stored) < len(ids):
                self._database.write(ingestion.mend, sorted({*ids} - {each.document.kb_id for each in stored}))
            stored = [each for each in stored if is_due(each.stamp)]
            pairs = [pair for each in stored if self._reads_neighbours(each, wanted) for pair in each.sampled_pairs]
            read = (each for each in stored if infers(models, each.stamp, wanted))
            shown = {each.document.kb_id: each.joining for each in read}
            samples = self._database.read(steps.sample, set().union(*shown.values()))
            return Job(
                stored,
                wanted,
                self._database.read(neighbours.sample, pairs) if pairs else Neighbourhood(),
                self._database.read(verdicts.on_documents, stored),
                {kb_id: {entity: samples[entity] for entity in own} for kb_id, own in shown.items()},
            )

        if chosen is None:
            sizes = self._pending(is_due)
        else:
            states = self._database.read(documents.states, [kb_id for kb_id in chosen if kb_id not in self._set_aside])
            sizes = {kb_id: chosen[kb_id] for kb_id, state in states.items() if is_due(state.stamp)}
        if sizes:
            self._name_departed_plugins()
            self._note(unchecked_facts(models))
        progress = Progress("Labelled", len(sizes), sum(sizes.values()))
        jobs = map(job, self._batches(sizes))
        for done, results in self._pool.map(label, jobs, sum(sizes.values()), _single_jobs):
            self._put_aside((stored.document for stored in done.documents), results)
            batch = [
                (stored, replace(result, around=done.around) if self._reads_neighbours(stored, wanted) else result)
                for stored, result in zip(done.documents, results, strict=True)
                if isinstance(result, Labelled)
            ]
            drafts = [labelling.draft(*each, models.config) for each in batch]
            written, stale = self._database.write(labelling.store, drafts, models.config, done.verdicts)
            if chosen is not None:
                chosen |= stale
            self._labelled += written
            if self._recording:
                self._recording.extracted.labelled += written
            if chosen is None or len(sizes) > BATCH_DOCUMENTS:
                progress.advance(len(results), sum(len(stored.document.text) for stored in done.documents))
        return bool(sizes)

    def _name_departed_plugins(self) -> None:
        voted = self._database.read(lambda tx: {name for stamp in pending.stamps(tx) for name in extractors_in(stamp)})
        for name in sorted(voted.difference(self._pool.models.extractors, self._pool.models.idle)):
            log.warning("The plug-in %r is not installed, so its votes go. Installing it brings them back", name)

    def _reads_neighbours(self, stored: StoredDocument, wanted: Stamp) -> bool:
        models = self._pool.models
        names = due_extractors(models, stored.stamp, wanted) if stored.arcs else ()
        return any(models.extractors[name].reads_neighbours for name in names)

    def _note(self, refusals: Iterable[Refusal]) -> None:
        for refusal in refusals:
            if self._recording and refusal not in self._partly_done:
                self._recording.extracted.refused.append(refusal)
            self._partly_done[refusal] = None

    def _put_aside(self, batch: Iterable[Document], results: Iterable[object]) -> None:
        for document, result in zip(batch, results, strict=True):
            if isinstance(result, Refusal):
                log.warning("Set aside %s", result)
                self._set_aside[document.kb_id] = (document.version, result)
                if self._recording:
                    self._recording.extracted.refused.append(result)


def _single_jobs(job: Job) -> Iterator[tuple[Document, Job]]:
    return ((stored.document, replace(job, documents=[stored])) for stored in job.documents)
