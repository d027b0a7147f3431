"""What a passage says of its mentions: the relations of each pair, and what each reference stands for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from kbbuilder.records.arcs import index_pairs
from kbbuilder.records.scores import STATUSES, PairStatus, RelationScore, Spans, Statuses
from kbbuilder.starter import network
from kbbuilder.starter.inputs import ANTECEDENTS, Antecedents, Candidate, mention_inputs, pair_inputs, starts_of
from kbbuilder.starter.long_lists import spread_over_lists
from kbbuilder.starter.outputs import ANTECEDENT_FORMS, ANY_RELATION, QUALIFIERS, RELATIONS
from kbbuilder.starter.passage import Floats, Passage

MIN_CHANCE = 0.02
"""Lower scores are not kept."""
MAX_CELLS = 400_000
"""Pairs times words, in one call: it bounds the memory for an endless sentence."""
MAX_QUALIFIER_WORDS = 12
_TAILS_ONLY = ("date", "role", "kind")

Pair = tuple[int, int]


class Findings(NamedTuple):
    """Of one sentence."""

    scores: list[RelationScore]
    statuses: list[PairStatus]


class Relater:
    """Is given the passages of one document, in order."""

    def __init__(self) -> None:
        self._antecedents = Antecedents()
        self._vectors: dict[int, Floats] = {}
        self._mentions = 0
        self.links: dict[int, dict[int, float]] = {}
        """For each reference, the chance of each antecedent. Both are numbered among the document's candidates."""

    def relate(self, passage: Passage, candidates: Sequence[Sequence[Candidate]]) -> list[Findings]:
        """`candidates` are each sentence's mentions, in reading order."""
        words, weights, forms = mention_inputs(passage.sentences, candidates)
        [vectors] = network.run("mentions", states=passage.states, words=words, weights=weights, forms=forms)
        self._link(passage, candidates, vectors)
        starts = starts_of(map(len, candidates))
        return [_findings(passage, at, own, vectors[starts[at] : starts[at + 1]]) for at, own in enumerate(candidates)]

    def _link(self, passage: Passage, candidates: Sequence[Sequence[Candidate]], vectors: Floats) -> None:
        own = zip(passage.sentences, candidates, strict=True)
        asked = [question for sentence, mentions in own for question in self._antecedents.add(sentence, mentions)]
        forms = (each.form for mentions in candidates for each in mentions)
        for vector, form in zip(vectors, forms, strict=True):
            if form in ANTECEDENT_FORMS:
                self._vectors[self._mentions] = vector
            self._mentions += 1
        if asked:
            rows = {number: row for row, number in enumerate(self._vectors)}
            [logits] = network.run(
                "references",
                mentions=np.array(list(self._vectors.values())),
                links=np.array([(rows[reference], rows[each]) for reference, choices, _ in asked for each in choices]),
                link_shapes=np.concatenate([shapes for _, _, shapes in asked]),
            )
            for (reference, choices, _), start in zip(asked, starts_of(len(each[1]) for each in asked), strict=False):
                chances = softmax(np.append(logits[start : start + len(choices)], 0)).tolist()
                self.links[reference] = {each: p for each, p in zip(choices, chances, strict=False) if p > 0.005}
        self._vectors = dict(list(self._vectors.items())[-ANTECEDENTS:])


def _findings(passage: Passage, sentence: int, candidates: Sequence[Candidate], vectors: Floats) -> Findings:
    words, states = passage.sentences[sentence], passage.states[passage.starts[sentence] : passage.starts[sentence + 1]]
    asked = np.array(list(_asked(candidates)), np.int64)
    roots = np.array([each.root for each in candidates], np.int64)
    can_be_head = np.array([each.form not in _TAILS_ONLY for each in candidates])
    scores: list[RelationScore] = []
    statuses: dict[Pair, list[Floats]] = defaultdict(list)
    qualifiers: dict[Pair, Spans] = {}
    has_figures = "CD" in words.tags or any(each.form == "date" for each in candidates)
    step = max(1, MAX_CELLS // len(states))
    for pairs in (asked[start : start + step] for start in range(0, len(asked), step)):
        regions, shapes = pair_inputs(words, candidates, pairs)
        hidden, logits, status = network.run(
            "pairs", states=states, mentions=vectors, pairs=pairs, regions=regions, shapes=shapes
        )
        for (one, other), own in zip(np.sort(roots[pairs]).tolist(), status, strict=True):
            statuses[one, other].append(own)
        chances = expit(logits) * can_be_head[pairs[:, :1]]
        is_scored = chances >= MIN_CHANCE
        # A user's relation may join two names that no built-in one does.
        is_open = has_figures & ~is_scored.any(axis=1) & can_be_head[pairs].all(axis=1) & (pairs[:, 0] < pairs[:, 1])
        rows, columns = np.nonzero(np.column_stack([is_scored, is_open]))
        if not len(rows):
            continue
        own_logits, ends = network.run(
            "details", states=states, hidden=hidden[rows], status=status[rows], regions=regions[rows], asked=columns
        )
        details = zip(roots[pairs[rows]].tolist(), softmax(own_logits, axis=1).tolist(), _spans(ends), strict=True)
        for row, column, ((head, tail), own, spans) in zip(rows, columns, details, strict=True):
            if column == ANY_RELATION:
                qualifiers[head, tail] = tuple(each for each in spans if each[0] != "title")
            else:
                chance, stances = round(float(chances[row, column]), 4), Statuses(*(round(each, 3) for each in own))
                scores.append(RelationScore(head, tail, RELATIONS[column], chance, stances, spans))
    return Findings(spread_over_lists(scores, words, candidates), list(_statuses(statuses, qualifiers)))


def _statuses(logits: Mapping[Pair, Sequence[Floats]], qualifiers: Mapping[Pair, Spans]) -> Iterator[PairStatus]:
    """Of the pairs that are more than plainly asserted. Each was asked one way round or both."""
    if not logits:
        return
    chances = softmax(np.array([(own[0], own[-1]) for own in logits.values()]).mean(axis=1), axis=1)
    for pair, own in zip(logits, chances.tolist(), strict=True):
        status = STATUSES[0] if own[0] > 0.5 else Statuses(*own).likeliest
        if status != STATUSES[0] or qualifiers.get(pair):
            yield PairStatus(*pair, status, qualifiers.get(pair, ()))


def _asked(candidates: Sequence[Candidate]) -> Iterator[tuple[int, int]]:
    """Both ways round, unless one can only be a tail. Two such are asked once, for their status."""
    # Unresolved references make no arcs, so the mentions that do may be paired further afield than all of them are.
    named = [at for at, each in enumerate(candidates) if each.form != "reference"]
    among_named = ((named[first], named[second]) for first, second in index_pairs(len(named)))
    for first, second in sorted({*index_pairs(len(candidates)), *among_named}):
        one, other = candidates[first], candidates[second]
        if one.stop > other.first or one.form == other.form == "date":
            continue
        if other.form not in _TAILS_ONLY:
            yield second, first
        if one.form not in _TAILS_ONLY or other.form in _TAILS_ONLY:
            yield first, second


def _spans(ends: Floats) -> Iterator[Spans]:
    """For each row, the range of words that each qualifier's two pointers give. Their place 0 means none."""
    for firsts, lasts in zip(ends[:, ::2].argmax(axis=2).tolist(), ends[:, 1::2], strict=True):
        yield tuple(
            (name, first - 1, first + int(own[first : first + MAX_QUALIFIER_WORDS].argmax()))
            for name, first, own in zip(QUALIFIERS, firsts, lasts, strict=True)
            if first
        )
