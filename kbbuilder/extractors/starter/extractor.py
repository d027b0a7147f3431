"""Votes by the shipped models: a linear one, whose features include the built-in patterns' matches, and an encoder.

The encoder is the slower by far, so it reads only the sentences that leave the linear model in doubt.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import compress, groupby
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from kbbuilder.config import builtin_relations
from kbbuilder.errors import IdleError
from kbbuilder.extractors.encoder.extractor import REASON
from kbbuilder.extractors.encoder.model import NETWORK_FILE, EncoderModel
from kbbuilder.extractors.features import FEATURES_VERSION
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.patterns.compiling import compile_rules
from kbbuilder.extractors.patterns.extractor import MATCHING_VERSION
from kbbuilder.extractors.patterns.matcher import Matcher
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.starter.candidates import CandidateFinder
from kbbuilder.records import MIN_SCORE, Arc, Document, Neighbourhood, Parse, Vote, digest
from kbbuilder.records.arcs import mention_pairs

SHIPPED = files(__package__)
WEIGHTS = SHIPPED / "weights.npz"
DOUBT = (0.1, 0.7)
"""The encoder reads a sentence if the linear model has a score between these."""
GATE = 0.03
"""It is then asked about the pairs that have at least this."""
ENCODER_SHARE = 0.7
FAR = 0.07
"""Stands for the linear score of a pair too far apart to have one. Such a pair alone gets no sentence read."""


def candidate_finder(labels: Sequence[str], analyse: Callable[[Sequence[Document]], list[Parse]]) -> CandidateFinder:
    """Uses the relations as they are shipped, whatever the user adds to them: the weights were learnt so."""
    relations = builtin_relations()
    matcher = Matcher(relations, compile_rules(relations, analyse))
    return CandidateFinder({name: relations[name] for name in labels}, matcher)


class StarterExtractor:
    name = "starter"
    reads_neighbours = False

    def __init__(self, context: Context) -> None:
        if not context.config.builtin_relations:
            raise IdleError("it knows only the built-in relations; set builtin_relations = true to use them")
        self._context = context
        shipped = {name: relation.model_dump() for name, relation in builtin_relations().items()}
        versions = FEATURES_VERSION, MATCHING_VERSION, context.analysis_version
        self.version = digest(*versions, shipped, DOUBT, GATE, ENCODER_SHARE, FAR, _checksums())

    @cached_property
    def _model(self) -> LinearModel:
        with WEIGHTS.open("rb") as file:
            return LinearModel.load(file)

    @cached_property
    def _finder(self) -> CandidateFinder:
        return candidate_finder(self._model.labels, self._context.analyse)

    @cached_property
    def _encoder(self) -> EncoderModel:
        return EncoderModel(SHIPPED)

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        candidates = self._finder.find(_with_the_rest(arcs)) if arcs else []
        labels = self._model.labels
        linear = self._model.score([candidate.features for candidate in candidates])
        for row, candidate in enumerate(candidates):
            fitting = _among(labels, frozenset(names for _, _, names in candidate.arcs))
            linear[row] = fitting * (linear[row] if candidate.features else FAR)
        likely = (linear.max(axis=1) >= GATE).tolist()
        for sentence, group in groupby(compress(range(len(candidates)), likely), lambda row: candidates[row].sentence):
            rows = list(group)
            scores, near = linear[rows], np.array([bool(candidates[row].features) for row in rows])
            if ((scores[near] >= DOUBT[0]) & (scores[near] <= DOUBT[1])).any():
                logits = self._encoder.logits(sentence, [candidates[row].pair for row in rows])
                scores = _blend(scores, logits) * (near[:, None] | np.isfinite(logits))
            else:
                scores[~near] = 0
            for place, column in zip(*(scores >= MIN_SCORE).nonzero(), strict=True):
                candidate, name, score = candidates[rows[place]], labels[column], float(scores[place, column])
                reason = self._model.reason(candidate.features, name) or REASON
                for arc, inverse, allowed in candidate.arcs:
                    if arc.kb_id and name in allowed:
                        yield Vote(arc.kb_id, name, inverse, round(score, 4), reason)


def _with_the_rest(arcs: Sequence[Arc]) -> Iterator[Arc]:
    """Adds their sentences' other pairs, with no id. Whether the encoder reads one must not depend on the batch."""
    for sentence, own in groupby(arcs, key=lambda arc: arc.sentence):
        given = {(arc.head, arc.tail): arc for arc in own}
        yield from given.values()
        yield from (
            Arc("", "", sentence, *pair) for pair in mention_pairs(sentence, unresolved=True) if pair not in given
        )


@cache
def _checksums() -> list[int]:
    return [crc32(file.read_bytes()) for file in (WEIGHTS, SHIPPED / NETWORK_FILE)]


@cache
def _among(labels: tuple[str, ...], allowed: frozenset[tuple[str, ...]]) -> NDArray[np.bool_]:
    return np.array([any(label in names for names in allowed) for label in labels])


def _blend(linear: NDArray[np.float64], encoder: NDArray[np.float64]) -> NDArray[np.float64]:
    """A mean of log-odds, in which the encoder counts less the more the linear model has found.

    It finds wordings that the linear model has never seen, but is worse at telling who did what in those that it has.
    """
    odds = logit(linear.clip(1e-9, 1 - 1e-9))
    return np.asarray(expit(odds + ENCODER_SHARE * (1 - linear) ** 2 * np.nan_to_num(encoder - odds)) * (linear > 0))
