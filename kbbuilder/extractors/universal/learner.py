"""Trains the factors, calibrates them on pairs that they have not seen, and finds each relation's closest patterns.

Sampled negatives make a ranking and not a probability. So the pairs are dealt into folds, one factorisation is trained
without each, and their scores for the fold left out are fitted to the table. The model is their mean.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from kbbuilder.errors import IdleError, install_advice
from kbbuilder.extractors.distant.instances import Instance, Pair
from kbbuilder.extractors.distant.survey import Survey, survey
from kbbuilder.extractors.learning import Material, Summary
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.universal.matrix import FOLDS, Matrix
from kbbuilder.extractors.universal.model import Factors, Patterns, hashes_of
from kbbuilder.extractors.universal.pairs import pattern_of, row_of
from kbbuilder.records import MIN_SCORE, Neighbourhood
from kbbuilder.records.pruning import stored_neighbourhood

MIN_PAIRS = 6
_CLOSE = 0.5
_MAX_PROBES = 8
_SHOWN = 5


def learn(context: Context, material: Material, folder: Path) -> Summary:
    if not find_spec("torch"):
        raise IdleError(f"it trains with PyTorch; {install_advice('neural')}")
    instances, surveys, lacking = survey(context, material, MIN_PAIRS)
    from kbbuilder.extractors.universal.factorise import factorise

    table = Matrix(instances, surveys, stored_neighbourhood(material.arcs))
    seed = context.config.training.seed
    held_out = np.zeros((table.pairs.shape[0], len(surveys)))
    parts = []
    for fold in range(FOLDS):
        columns = [table.column(found, without=fold) for found in surveys.values()]
        embeddings, relations = factorise(table.pairs, columns, table.patterns, (seed, fold))
        held_out[table.folds == fold] = np.einsum("pd,rd->pr", table.pairs[table.folds == fold] @ embeddings, relations)
        parts.append((embeddings, relations / FOLDS))
    embeddings, relations = (np.hstack(each) for each in zip(*parts, strict=True))
    fitted = (table.calibration(found, held_out[:, place]) for place, found in enumerate(surveys.values()))
    slopes, biases = np.array(list(fitted), np.float32).T
    hashes, order = np.unique(hashes_of(table.features), return_index=True)
    known = dict.fromkeys(surveys, Patterns(frozenset(), frozenset()))
    factors = Factors(known, hashes, embeddings[order].astype(np.float16), relations * slopes[:, None], biases)
    lines = []
    for place, (name, found) in enumerate(surveys.items()):
        closeness = _closeness(factors, place, found)
        known[name] = _patterns(found, closeness)
        lines.append(_describe(name, closeness, known[name]))
    factors.save(folder)
    return Summary(list(surveys), lines, lacking)


def _closeness(factors: Factors, column: int, found: Survey) -> dict[str, float]:
    """For each pattern of several pairs, one of them listed: the relation's mean score for such a sentence alone."""
    users: dict[str, dict[Pair, Instance]] = defaultdict(dict)
    for bag in (*found.listed.values(), *found.presumed.values(), *found.unknown.values(), found.misleading):
        for instance in bag:
            users[pattern_of(instance)].setdefault(instance.pair, instance)
    closeness = {}
    for pattern, own in users.items():
        if pattern and len(own) > 1 and not found.table.isdisjoint(own):
            probes = sorted(own.values(), key=lambda each: each.arc.rank)[:_MAX_PROBES]
            closeness[pattern] = float(
                factors.score([row_of(each, Neighbourhood()) for each in probes])[:, column].mean()
            )
    return closeness


def _patterns(found: Survey, closeness: Mapping[str, float]) -> Patterns:
    """A close pattern states the relation if it accounts for listed pairs that no surer sentence does."""
    accounts: Counter[str] = Counter()
    for bag in (*found.listed.values(), *found.presumed.values()):
        accounts.update({pattern_of(each) for each in found.explaining(bag)})
    doubts = Counter(map(pattern_of, found.misleading))
    doubts.subtract(
        pattern_of(each)
        for bags in (found.listed, found.presumed, found.unknown)
        for bag in bags.values()
        for each in bag
    )
    misleading = frozenset(pattern for pattern, count in doubts.items() if pattern and count > 0)
    stating = (pattern for pattern, score in closeness.items() if score >= _CLOSE and accounts[pattern] > 1)
    return Patterns(frozenset(stating) - misleading, misleading)


def _describe(name: str, closeness: Mapping[str, float], known: Patterns) -> str:
    near = (pattern for pattern, score in closeness.items() if score >= MIN_SCORE)
    closest = sorted(near, key=lambda pattern: (-round(closeness[pattern], 2), pattern))[:_SHOWN]
    shown = (
        f"{each} ({closeness[each]:.2f}, {'states' if each in known.stating else 'suggests'} it)" for each in closest
    )
    return (
        f"{name} is closest to: {'; '.join(shown)}"
        if closest
        else f"{name}: no pattern is close to it; add known facts"
    )
