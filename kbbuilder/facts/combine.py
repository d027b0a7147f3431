"""One confidence from the votes that an arc has for one relation in one direction.

Untrained, the scores are taken at their word and pooled. Training replaces that, relation by relation, with weights
measured on held-out labels or, where there are too few, with an estimate of what each model's silence means.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import msgspec

from kbbuilder.config import Config
from kbbuilder.errors import ModelError
from kbbuilder.records import MIN_SCORE, Vote, digest

WEIGHTS_FILE = "weights.json"
_AGREEMENT = 0.4
"""How much of its score a vote adds beside a stronger one. Extractors read the same words, so they are not
independent witnesses."""
_SUREST = 0.999

Scores = Mapping[str, float]
"""By extractor. One that abstains is absent."""


class Weights(msgspec.Struct, frozen=True):
    """How to read the votes on one relation."""

    declaration: str
    """The weights hold only while the relation is declared as it was."""
    extractors: tuple[str, ...] = ()
    measured: tuple[float, ...] = ()
    """One for each of the `terms` of `extractors`."""
    recalls: Mapping[str, float] = {}
    """Where nothing was measured: the share of the others' finds that each model confirms."""
    unheard: tuple[str, ...] = ()
    """The extractors whose votes on sentences do not count."""

    def confidence(self, scores: Scores) -> float:
        if not self.measured:
            return _discounted(scores, self.recalls)
        odds = sum(weight * term for weight, term in zip(self.measured, terms(scores, self.extractors), strict=True))
        # People label more positives than a corpus holds, so labels may not lift votes above independent witnesses.
        return min(_expit(odds), 1 - math.prod(1 - score for score in scores.values()))


class Combiner:
    def __init__(self, config: Config, folder: Path | None) -> None:
        """`folder` is that of the trained weights, if there are any."""
        stored = _load(folder / WEIGHTS_FILE) if folder and (folder / WEIGHTS_FILE).exists() else {}
        self._weights = {name: each for name, each in stored.items() if each.declaration == declaration(config, name)}
        self._threshold = config.min_confidence
        self.version = digest(msgspec.to_builtins(self._weights))

    def combine(self, relation: str, votes: Mapping[str, Vote]) -> tuple[float, bool]:
        """The confidence, and whether it is only inferred. A belief about the pair never makes a sentence evidence."""
        weights = self._weights.get(relation)
        stated = without(stated_scores(votes), weights.unheard) if weights else stated_scores(votes)
        confidence = weights.confidence(stated) if weights and stated else pooled(stated.values())
        inferred = pooled(vote.score for vote in votes.values() if vote.inferred)
        return (inferred, True) if confidence < min(inferred, self._threshold) else (confidence, False)


def stated_scores(votes: Mapping[str, Vote]) -> Scores:
    return {extractor: vote.score for extractor, vote in votes.items() if not vote.inferred}


def without(scores: Scores, extractors: Collection[str]) -> Scores:
    return {extractor: score for extractor, score in scores.items() if extractor not in extractors}


def pooled(scores: Iterable[float]) -> float:
    """One vote alone keeps its score.

    >>> pooled([0.75]), round(pooled([0.8, 0.8]), 3)
    (0.75, 0.864)
    """
    best, *others = sorted(scores, reverse=True) or [0.0]
    return 1 - (1 - best) * math.prod(1 - _AGREEMENT * score for score in others)


def terms(scores: Scores, extractors: Iterable[str]) -> list[float]:
    """A constant, the pooled log-odds, and for each extractor its score and its log-odds above an abstention's."""
    row = [1.0, _logit(pooled(scores.values()))]
    for extractor in extractors:
        score = scores.get(extractor, 0.0)
        row += [score, _logit(score) - _logit(MIN_SCORE)]
    return row


def declaration(config: Config, name: str) -> str:
    """A hash of what decides, short of training, which extractors vote on a relation and how."""
    relation = config.relations.get(name)
    keys = {"head", "tail", "symmetric", "patterns", "templates", "seeds", "examples"}
    return digest(relation and relation.model_dump(include=keys), bool(config.builtin_relations), length=12)


def _discounted(scores: Scores, recalls: Mapping[str, float]) -> float:
    """A model that finds a share r of what is true misses with likelihood 1 - r, which scales the odds.

    Its misses are not independent of the others' doubts, so only the square root counts.
    """
    confidence = pooled(scores.values())
    best = max(scores.values())
    silences = (recall * max(0.0, 1 - 2 * scores.get(name, 0.0) / best) for name, recall in recalls.items())
    odds = confidence * math.prod(math.sqrt(1 - silence) for silence in silences)
    return odds / (odds + 1 - confidence)


def _logit(score: float) -> float:
    score = min(max(score, MIN_SCORE), _SUREST)
    return math.log(score / (1 - score))


def _expit(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2


def _load(file: Path) -> dict[str, Weights]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, Weights])
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(f"cannot read {file}: {error}. Delete {file.parents[1]} and run `kbbuilder train`") from error
