"""The relations, statuses and qualifiers of a passage's pairs of mentions.

The pairs of all its sentences are asked about together, and each is shown only the words of its own sentence.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kbbuilder.records.arcs import MAX_CLIQUE, index_pairs
from kbbuilder.records.scores import STATUSES, PairStatus, RelationScore, Spans, Statuses
from kbbuilder.starter import network
from kbbuilder.starter.chances import expit, softmax
from kbbuilder.starter.inputs import Candidate, Ints, Words, as_one, pair_inputs, starts_of
from kbbuilder.starter.long_lists import spread_over_lists
from kbbuilder.starter.outputs import ANY_RELATION, QUALIFIERS, RELATIONS
from kbbuilder.starter.passage import Floats, Passage

MIN_CHANCE = 0.02
"""Lower scores are not kept."""
MAX_CELLS = 400_000
"""Pairs times words, in one call: it bounds the memory for an endless sentence."""
MAX_QUALIFIER_WORDS = 12
_MIN_LOGIT = np.log(MIN_CHANCE / (1 - MIN_CHANCE))
_TAILS_ONLY = ("date", "role", "kind")


class Findings(NamedTuple):
    """Of one sentence."""

    scores: list[RelationScore]
    statuses: list[PairStatus]


def read_pairs(passage: Passage, candidates: Sequence[Sequence[Candidate]], vectors: Floats) -> list[Findings]:
    """`candidates` are each sentence's mentions, and `vectors` has a row for each of them."""
    starts = zip(starts_of(map(len, candidates)), candidates, strict=False)
    asked = np.array([start + end for start, own in starts for pair in _asked(own) for end in pair]).reshape(-1, 2)
    if not len(asked):
        return [Findings([], []) for _ in candidates]
    reader, step = _Reader(passage, candidates, vectors), max(1, MAX_CELLS // len(passage.states))
    logits = [reader.score(asked[start : start + step]) for start in range(0, len(asked), step)]
    scores = map(spread_over_lists, reader.scores, passage.sentences, candidates)
    return list(map(Findings, scores, reader.statuses(asked, np.concatenate(logits))))


class _Reader:
    """Words and mentions are numbered through the passage, until they are written into a sentence's findings."""

    def __init__(self, passage: Passage, candidates: Sequence[Sequence[Candidate]], vectors: Floats) -> None:
        self.scores: list[list[RelationScore]] = [[] for _ in candidates]
        self._states, self._starts, self._vectors = passage.states, passage.starts, vectors
        self._words, self._mentions = as_one(passage.sentences, candidates)
        self._sentence_of = np.arange(len(candidates)).repeat([len(each.words) for each in passage.sentences])
        self._roots = np.array([each.root for each in self._mentions])
        self._can_be_head = np.array([each.form not in _TAILS_ONLY for each in self._mentions])
        self._has_figures = np.array(list(map(_has_figures, passage.sentences, candidates)))
        self._qualifiers: dict[tuple[int, int], Spans] = {}

    def score(self, pairs: Ints) -> Floats:
        """Adds to `scores`, and returns the logits of each pair's own status."""
        heads, tails = pairs.T
        sentences = self._sentence_of[self._roots[heads]]
        regions, shapes = pair_inputs(self._words, self._mentions, pairs)
        regions *= self._sentence_of == sentences[:, None]
        hidden, logits, status = network.run(
            "pairs", states=self._states, mentions=self._vectors, pairs=pairs, regions=regions, shapes=shapes
        )
        is_scored = (logits >= _MIN_LOGIT) & self._can_be_head[heads, None]
        # A user's relation may join two names that no built-in one does.
        is_open = self._has_figures[sentences] & ~is_scored.any(axis=1) & self._can_be_head[pairs].all(axis=1)
        rows, columns = np.nonzero(np.column_stack([is_scored, is_open & (heads < tails)]))
        if len(rows):
            details = {"hidden": hidden[rows], "status": status[rows], "regions": regions[rows], "asked": columns}
            chances = expit(logits[rows, np.minimum(columns, ANY_RELATION - 1)])
            self._keep(pairs[rows], columns, chances, *network.run("details", states=self._states, **details))
        return status

    def _keep(self, pairs: Ints, columns: Ints, chances: Floats, statuses: Floats, ends: Floats) -> None:
        roots, firsts = self._roots[pairs], ends[:, ::2].argmax(axis=2)
        rows = np.flatnonzero((columns != ANY_RELATION) | firsts.any(axis=1))
        found = (
            *(roots, self._sentence_of[roots[:, 0]], columns, firsts),
            *(chances.astype(float).round(4), softmax(statuses).astype(float).round(3)),
        )
        for row, (head, tail), sentence, column, own_firsts, chance, stances in zip(
            rows.tolist(), *(each[rows].tolist() for each in found), strict=True
        ):
            start = self._starts[sentence]
            spans = _spans(own_firsts, ends[row, 1::2], start) if any(own_firsts) else ()
            if column == ANY_RELATION:
                self._qualifiers[head, tail] = tuple(each for each in spans if each[0] != "title")
            else:
                score = RelationScore(head - start, tail - start, RELATIONS[column], chance, Statuses(*stances), spans)
                self.scores[sentence].append(score)

    def statuses(self, pairs: Ints, logits: Floats) -> list[list[PairStatus]]:
        """Of each sentence's pairs that are more than plainly asserted. Each was asked one way round or both."""
        keys = list(zip(*np.sort(self._roots[pairs]).T.tolist(), strict=True))
        lasts = {key: row for row, key in enumerate(keys)}
        firsts = dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))
        chances = softmax((logits[[firsts[key] for key in lasts]] + logits[list(lasts.values())]) / 2)
        found: list[list[PairStatus]] = [[] for _ in self.scores]
        for (first, second), own in zip(lasts, chances.tolist(), strict=True):
            status = STATUSES[0] if own[0] > 0.5 else Statuses(*own).likeliest
            if (spans := self._qualifiers.get((first, second), ())) or status != STATUSES[0]:
                start = self._starts[sentence := self._sentence_of[first]]
                found[sentence].append(PairStatus(first - start, second - start, status, spans))
        return found


def _has_figures(sentence: Words, candidates: Sequence[Candidate]) -> bool:
    return "CD" in sentence.tags or any(each.form == "date" for each in candidates)


def _asked(candidates: Sequence[Candidate]) -> Iterator[tuple[int, int]]:
    """Both ways round, unless one can only be a tail. Two such are asked once, for their status."""
    # Unresolved references make no arcs, so the mentions that do may be paired further afield than all of them are.
    named = [at for at, each in enumerate(candidates) if each.form != "reference"]
    among_named = ((named[first], named[second]) for first, second in index_pairs(len(named)))
    paired = index_pairs(len(candidates))
    for first, second in paired if len(candidates) <= MAX_CLIQUE else sorted({*paired, *among_named}):
        one, other = candidates[first], candidates[second]
        if one.stop > other.first or one.form == other.form == "date":
            continue
        if other.form not in _TAILS_ONLY:
            yield second, first
        if one.form not in _TAILS_ONLY or other.form in _TAILS_ONLY:
            yield first, second


def _spans(firsts: Sequence[int], lasts: Floats, start: int) -> Spans:
    """The range that each qualifier's two pointers give in the sentence at `start`. Their place 0 means none."""
    return tuple(
        (name, first - 1 - start, first - start + int(own[first : first + MAX_QUALIFIER_WORDS].argmax()))
        for name, first, own in zip(QUALIFIERS, firsts, lasts, strict=True)
        if first
    )
