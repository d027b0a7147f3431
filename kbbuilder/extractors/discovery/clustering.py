"""Groups arcs by their vectors, and then makes each group fit to be one relation.

K-means must put every arc somewhere, and to it "is the son of" and "is the father of" are the same. So a group is
cut into cores, whose arcs agree with one leading arc in wording and in direction. Arcs in which the starter reads a
built-in relation need none of this: they are grouped by that relation, however they are worded.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from kbbuilder.extractors.discovery.candidates import Candidate
from kbbuilder.extractors.discovery.encoding import Vectors
from kbbuilder.extractors.patterns.descriptions import IS
from kbbuilder.extractors.patterns.structure import structure_of
from kbbuilder.records import DATE

MIN_PAIRS = 3
"""A cluster that is not asked for by number has this many pairs of entities, and as many sentences."""
_SMALL_SAMPLE = 1000
"""Among fewer arcs than this, little recurs, and one pair less will do."""
_ALIKE = 0.6
"""The cosine from which two phrases may mean the same."""
_NEARLY_BEST = 0.9
_SMALLEST_MEAN = 8


class Group(NamedTuple):
    rows: list[int]
    """The most typical first."""
    core: int
    """How many of the first rows agree in wording and direction."""


class _Form(NamedTuple):
    """What fixes the direction of an arc's wording."""

    link: str
    """How the head is joined to the phrase: as the subject, the object, or what a noun describes."""
    noun: str
    person: int
    """1 if only the head is a person, and -1 if only the tail is."""
    dated: bool


def partition(vectors: Vectors, count: int, seed: int) -> NDArray[np.int32]:
    """Each arc's group, from 0 to `count`."""
    labels: NDArray[np.int32] = KMeans(count, n_init=min(10, 1 + 160 // count), random_state=seed).fit_predict(vectors)
    return labels


def clusters_of(
    candidates: Sequence[Candidate], vectors: Vectors, phrases: Vectors, count: int | None, seed: int
) -> list[Group]:
    """The largest first. With a `count`, every arc is in one of that many. `phrases` are vectors of unit length."""
    forms = [_form(each) for each in candidates]
    found = []
    if count:
        for rows in _grouped(list(range(len(vectors))), partition(vectors, count, seed), vectors):
            core = next(_cores(rows, candidates, forms, phrases))
            found.append(Group([*dict.fromkeys(core + rows)], len(core)))
        return _largest_first(found)
    joined: dict[object, list[int]] = defaultdict(list)
    for row, each in enumerate(candidates):
        joined[each.builtin].append(row)
    unread = joined.pop(None, [])
    for rows in _grouped(unread, _natural_partition(vectors[unread], seed), vectors):
        for core in _cores(rows, candidates, forms, phrases):
            [(sense, _)] = Counter(_sense(candidates[row], forms[row]) for row in core).most_common(1)
            joined[sense] += core
    for rows in joined.values():
        pairs, sentences = {candidates[row].pair for row in rows}, {candidates[row].arc.sentence.key for row in rows}
        if min(len(pairs), len(sentences)) >= MIN_PAIRS - (len(candidates) < _SMALL_SAMPLE):
            found.append(Group(_typical_first(rows, vectors), len(rows)))
    return _largest_first(found)


def _grouped(rows: list[int], labels: NDArray[np.int32], vectors: Vectors) -> Iterator[list[int]]:
    return (_typical_first([rows[at] for at in np.flatnonzero(labels == each)], vectors) for each in np.unique(labels))


def _largest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (-len(group.rows), min(group.rows)))


def _natural_partition(vectors: Vectors, seed: int) -> NDArray[np.int32]:
    """Into the fewest groups, by powers of two, whose silhouette is nearly the best."""
    counts = [2**power for power in range(1, (len(vectors) // _SMALLEST_MEAN).bit_length())]
    tried = [partition(vectors, count, seed) for count in counts]
    scores = [silhouette_score(vectors, labels) for labels in tried]
    good = (labels for labels, score in zip(tried, scores, strict=True) if score >= _NEARLY_BEST * max(scores))
    return next(good, np.zeros(len(vectors), np.int32))


def _typical_first(rows: list[int], vectors: Vectors) -> list[int]:
    own = vectors[rows]
    return [rows[place] for place in np.argsort(-own @ own.mean(axis=0), kind="stable")]


def _cores(
    rows: list[int], candidates: Sequence[Candidate], forms: Sequence[_Form], phrases: Vectors
) -> Iterator[list[int]]:
    """Each starts with its leader: of the arcs that are left, the one with the most phrases like its own."""
    likeness = np.maximum(phrases[rows] @ phrases[rows].T - _ALIKE, 0).round(4)
    left = np.ones(len(rows), np.bool_)
    support = likeness.sum(axis=1, dtype=np.float64)
    while left.any():
        lead = int(np.where(left, support.round(3), -1).argmax())
        leader, form = candidates[rows[lead]], forms[rows[lead]]
        pairs = {candidates[row].pair for row in rows if candidates[row].phrase == leader.phrase}
        confirmed = {candidates[row].gist for row in rows if candidates[row].pair in pairs}
        opposed = {candidates[row].gist for row in rows if candidates[row].pair[::-1] in pairs} - confirmed
        core = [lead]
        for place in np.flatnonzero(left).tolist():
            other, own = candidates[rows[place]], forms[rows[place]]
            is_alike = likeness[lead, place] > 0 or other.phrase == leader.phrase
            is_aligned = _same_direction(form, own) or (other.gist in confirmed and other.gist != leader.gist)
            if place != lead and is_alike and is_aligned and own.dated == form.dated and other.gist not in opposed:
                core.append(place)
        left[core] = False
        support -= likeness[:, core].sum(axis=1, dtype=np.float64)
        yield [rows[place] for place in core]


def _form(candidate: Candidate) -> _Form:
    head, tail = candidate.mentions
    link, _, node = next(iter(candidate.route), ("", False, -1))
    noun = structure_of(candidate.arc.sentence).keys.get(node, ("",))[0] if link == IS else ""
    return _Form(link, noun, (head.type == "PERSON") - (tail.type == "PERSON"), tail.type == DATE)


def _sense(candidate: Candidate, form: _Form) -> object:
    """The same for one key word and link, in any voice or tense. K-means may have put its arcs in several groups."""
    link = next((label for label, _, _ in candidate.route[-1:]), "")
    return candidate.key_word, link, form.link == "obj", form.dated


def _same_direction(one: _Form, other: _Form) -> bool:
    """Where the types do not settle it, two verbs' subjects play the same part, but two nouns may be converses."""
    sides = one.person * other.person
    return one.link == other.link and (sides > 0 if sides else one.noun == other.noun)
