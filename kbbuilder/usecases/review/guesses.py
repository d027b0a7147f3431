"""A first guess at the chance that a candidate holds, before any answer."""

import re
from collections.abc import Sequence

import numpy as np

from kbbuilder.config import Relation
from kbbuilder.extractors.patterns.structure import structure_of
from kbbuilder.extractors.readings import MAX_GAP
from kbbuilder.records import Arc
from kbbuilder.usecases.review.candidates import Candidate, remoteness
from kbbuilder.usecases.review.forecast import Floats

NEAR = 0.3
NAMED = 0.25
UNVOTED = 0.2
"""What is left of a guess from the wording when extractors that know the relation pass a candidate over."""
_SUREST = 0.9
_STEM = 4
_SLOTS = re.compile(r"\{[^}]*\}")
_WORDS = re.compile(r"[^\W_]{3,}")
_EMPTY_WORDS = {"are", "for", "from", "has", "have", "the", "was", "were", "with"}


def guesses(name: str, relation: Relation, candidates: Sequence[Candidate]) -> Floats:
    """The extractors' confidence, or else how close the mentions are and whether the relation's own words join them."""
    words = _WORDS.findall(_SLOTS.sub(" ", " ".join([name, *relation.templates])).lower())
    stems = {word[:_STEM] for word in words if word not in _EMPTY_WORDS}
    by_wording = np.array([NEAR / remoteness(each.arc)[0] + NAMED * _uses(each.arc, stems) for each in candidates])
    by_votes = np.array([each.confidence or 0.0 for each in candidates])
    share = UNVOTED if relation.builtin or relation.patterns or by_votes.any() else 1
    return np.asarray(np.maximum(by_votes * _SUREST, by_wording * share))


def _uses(arc: Arc, stems: set[str]) -> bool:
    sentence = arc.sentence
    tokens = [node for _, _, node in structure_of(sentence).route(arc.head, arc.tail) or ()][:-1]
    if arc.tail.first - arc.head.stop <= MAX_GAP:
        tokens += range(arc.head.stop, arc.tail.first)
    return any(stems & {sentence.words[token][:_STEM].lower(), sentence.lemmas[token][:_STEM]} for token in tokens)
