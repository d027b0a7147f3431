"""Finds the relations that the documents hold. What is kept of a discovery is only ids: all words are read afresh."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from kbbuilder.english.assertion import status_in_document
from kbbuilder.errors import InputError, UsageError
from kbbuilder.extractors.discovery.candidates import Candidate, as_builtin, candidates_of, is_telling, sample_of
from kbbuilder.extractors.discovery.encoding import Encoded, Vectors, encode
from kbbuilder.extractors.discovery.profile import Profile
from kbbuilder.extractors.discovery.saved import Saved
from kbbuilder.extractors.discovery.surroundings import surroundings_of
from kbbuilder.extractors.pretrained import require_neural
from kbbuilder.graph import Database, documents, multigraph
from kbbuilder.records import pair_of
from kbbuilder.records.discovery import SHORT_ID, Cluster, Match, PhrasedArc
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.multigraph import GraphArc
from kbbuilder.records.scores import STATED
from kbbuilder.runtime.pool.worker_pool import WorkerPool, batched
from kbbuilder.runtime.progress import plural
from kbbuilder.usecases.training.training_data import TrainingData

log = logging.getLogger(__name__)

MAX_WORDINGS = 20
_MATCH = 0.5
_BUILTIN_SHARE = 0.4
_DOCUMENTS_AT_ONCE = 50


class Discovery:
    def __init__(self, database: Database, pool: WorkerPool) -> None:
        self.database, self._pool = database, pool
        self.folder, self.config = pool.models.folder, pool.models.config

    def run(self, count: int | None, limit: int | None, examples: int) -> list[Cluster]:
        from kbbuilder.extractors.discovery.clustering import clusters_of
        from kbbuilder.extractors.discovery.space import centred

        if count is not None and count < 1:
            raise UsageError(f"the number of clusters must be 1 or more, not {count}")
        sample = self._sample(by_starter=not count)
        if not sample:
            raise InputError("no sentence in the knowledge base joins two entities by a phrase; add documents first")
        if count and count > len(sample):
            raise UsageError(
                f"{plural(count, 'cluster')} cannot be made of {plural(len(sample), 'arc')}; ask for fewer"
            )
        encoded, vectors = self._embed(sample)
        groups = clusters_of(sample, vectors, centred(encoded.phrase), count, self.config.training.seed)
        saved = Saved.of(sample, vectors, self._uncovered_first(groups, sample))
        saved.save(self.folder)
        return self._clusters(saved, dict(enumerate(sample)), limit, examples)

    def _uncovered_first(
        self, groups: Sequence[tuple[list[int], int]], sample: Sequence[Candidate]
    ) -> list[tuple[list[int], int]]:
        """By the pairs of entities that no declared relation labels. Those that one is the match for come last."""
        stored = {each.arc.kb_id: (each, arc) for each, arc in self.stored([(each, each.inverse) for each in sample])}

        def order(group: tuple[list[int], int]) -> tuple[bool, int]:
            arcs = list(filter(None, (stored.get(sample[row].arc.kb_id) for row in group[0])))
            uncovered = {each.pair for each, arc in arcs if not (arc.relations or arc.inverse_relations)}
            return (True, -len(arcs)) if self.matches(arcs) else (False, -len(uncovered))

        return sorted(groups, key=order)

    def last(self, limit: int | None, examples: int) -> list[Cluster]:
        saved = self.saved()
        members = self.members(saved, (row for rows, _ in saved.clusters[:limit] for row in rows))
        return self._clusters(saved, members, limit, examples)

    def saved(self) -> Saved:
        if saved := Saved.load(self.folder):
            return saved
        raise InputError(f"nothing has been discovered in {self.folder} yet; run `kbbuilder discover`")

    def _sample(self, *, by_starter: bool = True) -> list[Candidate]:
        """Arcs of built-in relations are the commonest, so they have a smaller limit of their own."""
        require_neural("discovery")
        found = candidates_of(TrainingData(self.database, self._pool).sample)
        telling = filter(is_telling, ((by_starter and as_builtin(each)) or each for each in found))
        stated = [each for each in telling if status_in_document(each.arc) in STATED]
        read = sample_of((each for each in stated if each.builtin), _BUILTIN_SHARE)
        taken = {(each.arc.sentence.key, pair_of(*each.pair)) for each in stated if each.builtin}
        return sample_of(each for each in stated if (each.arc.sentence.key, pair_of(*each.pair)) not in taken) + read

    def _embed(self, sample: Sequence[Candidate]) -> tuple[Encoded, Vectors]:
        from kbbuilder.extractors.discovery.space import embed

        log.info("Reading a sample of %s", plural(len(sample), "arc"))
        encoded = encode(self.config.training.encoder_model, sample)
        log.info("Comparing their sentences and neighbourhoods")
        return encoded, embed(sample, encoded, surroundings_of(sample), self.config.training.seed)

    def members(self, saved: Saved, rows: Iterable[int]) -> dict[int, Candidate]:
        """Those of these rows whose arcs are still in the graph, with the same sentences."""
        wanted = {saved.arcs[row]: row for row in rows}
        found = ((wanted[each.arc.kb_id], each) for each in self._read(wanted))
        same = ((row, each) for row, each in found if each.arc.sentence.key == saved.sentences[row])
        read = ((row, as_builtin(each) if row in saved.builtins else each) for row, each in same)
        return {row: each for row, each in read if each and each.builtin == saved.builtins.get(row)}

    def _read(self, ids: Iterable[str]) -> Iterator[Candidate]:
        wanted = set(ids)
        for batch in batched(sorted({kb_id[:ID_LENGTH] for kb_id in wanted}), lambda _: 1, _DOCUMENTS_AT_ONCE):
            for stored in self.database.read(documents.with_arcs, batch):
                yield from candidates_of([arc for arc in stored.arcs if arc.kb_id in wanted])

    def stored(self, readings: Sequence[tuple[Candidate, bool]]) -> list[tuple[Candidate, GraphArc]]:
        """Each with its arc as the graph has it now, names and labels included, or where told so its mirror image."""
        symmetric = [name for name, relation in self.config.relations.items() if relation.symmetric]
        arcs = self.database.read(multigraph.by_id, [each.arc.kb_id for each, _ in readings], symmetric)
        found = ((each, arcs.get(each.arc.kb_id), inverse) for each, inverse in readings)
        return [(each, arc.mirror() if inverse else arc) for each, arc, inverse in found if arc]

    def _clusters(
        self, saved: Saved, members: Mapping[int, Candidate], limit: int | None, examples: int
    ) -> list[Cluster]:
        shown = saved.clusters[:limit]
        log.info("%s in %s", plural(len(saved.clusters), "cluster"), plural(len(saved.arcs), "sampled arc"))
        alive = ([members[row] for row in rows if row in members] for rows, _ in shown)
        return [self._cluster(number, Profile(own), examples) for number, own in enumerate(alive, 1) if own]

    def _cluster(self, number: int, profile: Profile, examples: int) -> Cluster:
        arcs = self.stored([(each, profile.is_inverse(each)) for each in profile.members])
        shown = tuple(_phrased(*each) for each in varied(arcs)[:examples])
        wordings, size = profile.wordings[:MAX_WORDINGS], len(profile.members)
        return Cluster(number, profile.name, profile.head, profile.tail, size, wordings, self.matches(arcs), shown)

    def matches(self, arcs: Sequence[tuple[Candidate, GraphArc]]) -> tuple[Match, ...]:
        counts = Counter((name, False) for _, arc in arcs for name in arc.relations)
        counts.update((name, True) for _, arc in arcs for name in arc.inverse_relations if name not in arc.relations)
        ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        found = (Match(*label, round(count / len(arcs), 2)) for label, count in ranked if count >= _MATCH * len(arcs))
        matches = [match for match in found if match.relation in self.config.relations]
        # The starter may be too unsure of some arcs to give facts, but declaring its relation again would not help.
        builtin = self.config.relations.get(name := next((each.builtin or "" for each, _ in arcs), ""))
        if builtin and builtin.builtin and all(match.relation != name for match in matches):
            matches.append(Match(name, False, round(counts[name, False] / len(arcs), 2)))
        return tuple(matches)

    def similar(self, arc: str, limit: int) -> list[PhrasedArc]:
        saved, kb_id = Saved.load(self.folder), arc.strip()
        sampled = {name: row for row, own in enumerate(saved.arcs) for name in (own, own[-SHORT_ID:])} if saved else {}
        row = sampled.get(kb_id)
        if saved and row is not None and (asked := self.members(saved, [row]).get(row)):
            return self._nearest(asked, row, saved, limit)
        if not (asked := next(self._read([saved.arcs[row] if saved and row is not None else kb_id]), None)):
            raise InputError(
                f"no arc with a sentence has the id {arc!r}; give one that `kbbuilder discover` printed, or a kb_id"
            )
        sample = [asked, *(each for each in self._sample() if each.arc.kb_id != asked.arc.kb_id)]
        return self._nearest(asked, 0, Saved.of(sample, self._embed(sample)[1], []), limit)

    def _nearest(self, asked: Candidate, row: int, saved: Saved, limit: int) -> list[PhrasedArc]:
        vectors = saved.vectors
        cosines = np.minimum(vectors @ vectors[row], 1)
        ranked = [other for other in np.argsort(-cosines, kind="stable").tolist() if other != row]
        found: list[PhrasedArc] = []
        for rows in batched(ranked, lambda _: 1, limit):
            members = self.members(saved, rows)
            likeness = {each.arc.kb_id: round(float(cosines[other]), 3) for other, each in members.items()}
            readings = [(members[other], members[other].inverse != asked.passive) for other in rows if other in members]
            found += [_phrased(each, arc, likeness[arc.kb_id]) for each, arc in self.stored(readings)]
            if len(found) >= limit:
                break
        return found[:limit]


def varied(arcs: Sequence[tuple[Candidate, GraphArc]]) -> list[tuple[Candidate, GraphArc]]:
    """In their own order, but first those that name both entities and share no entity with an earlier one."""
    seen: set[str] = set()
    repeats: dict[str, tuple[int, int]] = {}
    for each, arc in sorted(arcs, key=lambda pair: any(own.kind not in ("name", "date") for own in pair[0].mentions)):
        repeats[arc.kb_id] = len(seen.intersection(each.pair)), len(repeats)
        seen.update(each.pair)
    return sorted(arcs, key=lambda pair: repeats[pair[1].kb_id])


def _phrased(candidate: Candidate, arc: GraphArc, similarity: float | None = None) -> PhrasedArc:
    if candidate.builtin and not candidate.phrase:
        head, tail = (arc.head, arc.tail) if arc.mirrored == candidate.inverse else (arc.tail, arc.head)
        return PhrasedArc(arc, f"{head} {candidate.builtin} {tail}", similarity)
    is_subject_later = candidate.inverse != candidate.passive
    subject, other = (arc.head, arc.tail) if arc.mirrored == is_subject_later else (arc.tail, arc.head)
    return PhrasedArc(arc, f"{subject} {candidate.phrase} {other}", similarity)
