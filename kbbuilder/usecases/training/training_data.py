"""Gathers what a knowledge base has to learn from. Each kind is read when first wanted, and has a cheap fingerprint."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import Protocol

from kbbuilder.extractors.learning import Example, Material, Pairs
from kbbuilder.extractors.methods import Kind
from kbbuilder.graph import Database, Transaction, decisions, documents, known_facts, search, training, verdicts
from kbbuilder.records import Arc, digest
from kbbuilder.records.ids import ID_LENGTH
from kbbuilder.records.results import EntitySummary
from kbbuilder.runtime.pool.worker_pool import WorkerPool, batched
from kbbuilder.runtime.progress import plural
from kbbuilder.usecases.building.known_facts import PAGE, match, pages
from kbbuilder.usecases.querying.entity_lookup import lookup, pair_for
from kbbuilder.usecases.training.examples import Examples, examples_from, verdict_of

log = logging.getLogger(__name__)

SAMPLE_CHARS = 8_000_000
SAMPLE_ARCS = 150_000
ARCS_PER_SEED = 100
ARCS_PER_KNOWN_PAIR = 24
MAX_KNOWN_PAIRS = 5_000
"""For each relation, the sentences of this many known pairs are sought out."""
SKETCH = 256
READ_CHARS = 500_000


class DataSource(Protocol):
    """What learners are taught from: `TrainingData`, whole or with some of its material withheld."""

    @property
    def sketch(self) -> tuple[str, ...]: ...

    def material(self, kinds: Collection[Kind]) -> Material: ...

    def fingerprint(self, kind: Kind) -> str | None: ...


class TrainingData:
    """The material in one graph and config, as it stands when first read."""

    def __init__(self, database: Database, pool: WorkerPool) -> None:
        self._database, self._pool = database, pool
        self._relations = pool.models.config.relations
        self._fingerprints: dict[Kind, str | None] = {}
        self.warnings: list[str] = []

    def material(self, kinds: Collection[Kind]) -> Material:
        """Only the kinds asked for, so that a model does not depend on what else is trained beside it."""
        labelled = self._labelled if "labels" in kinds else Examples()
        examples = self._examples if "examples" in kinds else Examples()
        seeds, negative_seeds = self._seeds if "seeds" in kinds else ({}, {})
        arcs = [
            *(self.sample if "corpus" in kinds else ()),
            *(self._arcs_of_seeds if {"corpus", "seeds"} <= {*kinds} else ()),
            *(self._arcs_of_known if {"corpus", "known"} <= {*kinds} else ()),
        ]
        distinct = {arc.kb_id: arc for arc in arcs}.values()
        return Material(
            arcs=sorted(distinct, key=lambda arc: (arc.document, arc.head.start, arc.tail.start, arc.kb_id)),
            labelled=list(labelled.judged),
            beside=list(labelled.beside),
            examples=[example for example in examples.judged if example.holds],
            struck=list(self._struck) if "negative_examples" in kinds else [],
            seeds=seeds,
            negative_seeds=negative_seeds,
            known=self._known if "known" in kinds else {},
        )

    def fingerprint(self, kind: Kind) -> str | None:
        """Changes when this kind of material does, and is None if there is none. The corpus has a `sketch` instead."""
        if kind not in self._fingerprints:
            content = self._content(kind)
            self._fingerprints[kind] = digest(content) if content else None
        return self._fingerprints[kind]

    def _content(self, kind: Kind) -> object:
        relations = self._relations.items()
        match kind:
            case "labels":
                return self._database.read(verdicts.version)
            case "known" if self._database.read(known_facts.stamp):
                ids = [row.kb_id for rows in pages(self._database) for row in rows if row.relation in self._relations]
                return ids and [ids, self._decisions]
            case "seeds" if given := {name: (r.seeds, r.negative_seeds) for name, r in relations if r.seeds}:
                found = [{name: sorted(pairs) for name, pairs in each.items()} for each in self._seeds]
                return given, found, self._decisions
            case "examples" | "negative_examples" | "templates":
                return {name: getattr(relation, kind) for name, relation in relations if getattr(relation, kind)}
        return None

    @cached_property
    def _decisions(self) -> list[str]:
        return sorted(decision.kb_id for decision in self._database.read(decisions.every))

    @cached_property
    def sketch(self) -> tuple[str, ...]:
        """Hashes of the first documents by id: two corpora share as much of these as they do of their documents."""
        states = self._database.read(documents.states, list(self._database.read(documents.sizes, "", SKETCH)))
        return tuple(digest(kb_id, states[kb_id].version, length=8) for kb_id in sorted(states))

    @cached_property
    def _labelled(self) -> Examples:
        stored = self._database.read(verdicts.every)
        if stored:
            log.info("Reading %s", plural(len(stored), "labelled sentence"))
        return self._checked(examples_from(self._pool, stored), "labelled sentence")

    @cached_property
    def _examples(self) -> Examples:
        marked = [verdict_of(text, name) for name, relation in self._relations.items() for text in relation.examples]
        return self._checked(examples_from(self._pool, marked), "example")

    @cached_property
    def _struck(self) -> list[Example]:
        relations = self._relations.items()
        marked = [verdict_of(text, name) for name, relation in relations for text in relation.negative_examples]
        # They are placed as examples are, so that their mentions get the relation's types.
        placed = self._checked(examples_from(self._pool, marked), "negative example").judged
        return [replace(each, holds=False) for each in placed if each.holds]

    def _checked(self, examples: Examples, noun: str) -> Examples:
        if examples.lost:
            self.warnings.append(lost_warning(examples, noun))
        return examples

    @cached_property
    def _seeds(self) -> tuple[Pairs, Pairs]:
        return self._resolve("seeds"), self._resolve("negative_seeds")

    def _resolve(self, key: str) -> Pairs:
        pairs: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for name, relation in self._relations.items():
            seeds = getattr(relation, key)
            found = self._database.read(_named, set(chain(*seeds))) if seeds else {}
            for head, tail in seeds:
                if pair := pair_for(relation, found[head], found[tail]):
                    pairs[name].add(pair)
                    continue
                if missing := [each for each in (head, tail) if not found[each]]:
                    why = f"no entity is called {missing[0]!r}; `kbbuilder entity search` shows the names"
                else:
                    types = (" or ".join(sorted({entity.type for entity in found[each]})) for each in (head, tail))
                    why = "they are {} and {}, which makes no single pair of the relation's types".format(*types)
                self.warnings.append(f"relations.{name}.{key}: left out [{head!r}, {tail!r}]: {why}")
        return dict(pairs)

    @cached_property
    def _known(self) -> Pairs:
        pairs: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for rows in pages(self._database):
            for row, pair in self._database.read(match, rows, self._pool.models.config).items():
                if pair:
                    pairs[row.relation].add(pair)
        return dict(sorted(pairs.items()))

    @cached_property
    def sample(self) -> Sequence[Arc]:
        """The arcs of the first documents by id, which are a random choice."""
        return list(islice(self._read(self._first_documents()), SAMPLE_ARCS))

    def _first_documents(self) -> Iterator[list[str]]:
        after, chars = "", 0
        while sizes := self._database.read(documents.sizes, after, PAGE):
            for ids in batched(sizes, sizes.__getitem__, READ_CHARS):
                yield ids
                after, chars = ids[-1], chars + sum(sizes[kb_id] for kb_id in ids)
                if chars >= SAMPLE_CHARS:
                    return

    @cached_property
    def _arcs_of_seeds(self) -> Sequence[Arc]:
        return self._around([pair for each in self._seeds for pair in chain(*each.values())], ARCS_PER_SEED)

    @cached_property
    def _arcs_of_known(self) -> Sequence[Arc]:
        chosen = (sorted(pairs, key=digest)[:MAX_KNOWN_PAIRS] for pairs in self._known.values())
        return self._around(list(chain(*chosen)), ARCS_PER_KNOWN_PAIR)

    def _around(self, pairs: Sequence[tuple[str, str]], limit: int) -> list[Arc]:
        """Every arc of the sentences that mention these pairs."""
        wanted: set[str] = set()
        for start in range(0, len(pairs), PAGE):
            wanted.update(self._database.read(training.arcs_of_pairs, pairs[start : start + PAGE], limit))
        wanted.difference_update(arc.kb_id for arc in self.sample)
        found: list[Arc] = []
        for ids in batched(sorted({kb_id[:ID_LENGTH] for kb_id in wanted}), lambda _: 1, 50):
            arcs = list(self._read([ids]))
            sentences = {(arc.document, arc.sentence.start) for arc in arcs if arc.kb_id in wanted}
            found += [arc for arc in arcs if (arc.document, arc.sentence.start) in sentences]
            if len(found) >= SAMPLE_ARCS:
                break
        return found

    def _read(self, batches: Iterable[list[str]]) -> Iterator[Arc]:
        for ids in batches:
            for stored in sorted(self._database.read(documents.with_arcs, ids), key=lambda each: each.document.kb_id):
                yield from stored.arcs


def _named(tx: Transaction, names: Iterable[str]) -> dict[str, list[EntitySummary]]:
    """The entities that go by each name or, if none does, that have it as an alias."""
    return {name: found or search.called(tx, name, 50) for name, found in lookup(tx, names).items()}


def lost_warning(examples: Examples, noun: str) -> str:
    first = min(verdict.sentence for verdict in examples.lost)
    return (
        f"left out {plural(len(examples.lost), noun)} whose arguments are not two parts of a sentence: {first[:120]!r}"
    )
