"""Reads a bounded sample of the graph to choose questions from. It is the same for the same graph and verdicts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, zip_longest

from kbbuilder.graph import Database, documents, review, verdicts
from kbbuilder.records import Arc
from kbbuilder.records.stored import Ballot, StoredDocument, Verdict
from kbbuilder.records.wording import text_key
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.review.candidates import Candidate, candidates_of

READ_CHARS = 400_000
"""For each of three kinds of document: doubtful, judged and random."""
READ_DOCUMENTS = 2000
MAX_ROUNDS = 5
"""Random documents are read up to this many times over, while they give too few sentences that nobody has judged."""
POOL_ARCS = 4000
"""For each of three kinds of sentence: voted on, judged and other."""
EARLIER_VERDICTS = 5000


class CandidateSample:
    def __init__(self, database: Database, models: Models, relations: Collection[str]) -> None:
        self._database, self._models, self._relations = database, models, relations
        declared = [models.config.relations[name] for name in relations]
        self._fits = cache(lambda one, other: any(r.accepts(one, other) or r.accepts(other, one) for r in declared))
        self._sentences: dict[str, list[Arc]] = {}
        """By `text_key`: the arcs of one copy that the relations could label."""
        self._ballots: dict[str, Sequence[Ballot]] = {}
        self._verdicts: dict[str, set[Verdict]] = defaultdict(set)
        self.documents: dict[str, str] = {}
        """The id that people know each by."""

    def candidates(self) -> Iterator[Candidate]:
        self._read_all()
        keys = sorted(self._sentences)
        judged = [key for key in keys if key in self._verdicts]
        chosen = {*self._first(self._voted(keys)), *self._first(judged)}
        chosen.update(self._first(key for key in keys if key not in chosen and key not in self._verdicts))
        arcs = [arc for key in sorted(chosen) for arc in self._sentences[key]]
        rulings = [verdict for key in chosen for verdict in self._verdicts.get(key, ())]
        return candidates_of(self._models, self._relations, arcs, self._ballots, rulings)

    def _read_all(self) -> None:
        read = self._database.read
        self._read(read(review.doubtful_documents, self._relations, READ_DOCUMENTS))
        earlier = read(verdicts.first, EARLIER_VERDICTS, self._relations)
        self._read(dict(read(verdicts.held, [verdict.sentence for verdict in earlier]).values()))
        after = ""
        for _ in range(MAX_ROUNDS):
            if not (sizes := read(documents.sizes, after, READ_DOCUMENTS)):
                break
            after = self._read(sizes)
            if sum(len(arcs) for key, arcs in self._sentences.items() if key not in self._verdicts) >= POOL_ARCS:
                break

    def _read(self, sizes: Mapping[str, int]) -> str:
        """Read the first of these documents, as far as the limits allow. Returns the last that is now read."""
        ids, chars, last = [], 0, ""
        for last in sizes:
            if last not in self.documents:
                ids.append(last)
                chars += sizes[last]
            if chars >= READ_CHARS or len(ids) == READ_DOCUMENTS:
                break
        batch = sorted(self._database.read(documents.with_arcs, ids), key=lambda stored: stored.document.kb_id)
        for stored in batch:
            self._add(stored)
        for verdict in self._database.read(verdicts.on_documents, batch):
            if verdict.relation is None or verdict.relation in self._relations:
                self._verdicts[text_key(verdict.sentence)].add(verdict)
        return last

    def _add(self, stored: StoredDocument) -> None:
        self.documents[stored.document.kb_id] = stored.document.id
        self._ballots.update(stored.ballots)
        for arc in stored.arcs:
            if self._fits(arc.head.type, arc.tail.type):
                own = self._sentences.setdefault(text_key(arc.sentence.text), [])
                if not own or own[0].sentence is arc.sentence:
                    own.append(arc)

    def _voted(self, keys: Sequence[str]) -> Iterator[str]:
        """The sentences with votes. The relations take turns, each with its unjudged and least certain first."""
        doubts: dict[str, list[tuple[bool, float, str]]] = defaultdict(list)
        for key in keys:
            for vote in (ballot.vote for arc in self._sentences[key] for ballot in self._ballots.get(arc.kb_id, ())):
                if vote.relation in self._relations and not vote.inferred:
                    doubts[vote.relation].append((key in self._verdicts, abs(vote.score - 0.5), key))
        turns = zip_longest(*(dict.fromkeys(key for *_, key in sorted(doubts[name])) for name in sorted(doubts)))
        return iter(dict.fromkeys(filter(None, chain.from_iterable(turns))))

    def _first(self, keys: Iterable[str]) -> list[str]:
        taken, arcs = [], 0
        for key in keys:
            if arcs >= POOL_ARCS:
                break
            taken.append(key)
            arcs += len(self._sentences[key])
        return taken
