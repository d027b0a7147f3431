"""Fits one model of sentences for each relation that has known facts. A sentence may state several."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.sparse import csr_matrix, vstack
from scipy.special import expit

from kbbuilder.extractors.bags import SURE, Bag, Floats, fit_tuned, matrix_of
from kbbuilder.extractors.distant.extractor import save
from kbbuilder.extractors.distant.instances import BACKGROUND, CLASS_WORD, Instance, vocabulary
from kbbuilder.extractors.distant.survey import Survey, survey
from kbbuilder.extractors.distant.wordings import pairs_by_wording
from kbbuilder.extractors.learning import Material, Summary
from kbbuilder.extractors.linear import LinearModel
from kbbuilder.extractors.pair_vectors import MentionPair
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.quoting import learnt_lines, plainest, quoted
from kbbuilder.extractors.refinement import Lesson, refine
from kbbuilder.extractors.starter_view import FEATURE
from kbbuilder.records import digest, pair_of

MIN_PAIRS = 3
_MAX_FEATURES = 200_000
_REACH = {CLASS_WORD: 3.0, " type ": 2.0, BACKGROUND: 1.3}
"""How far a kind of feature's weight is expected to stray from zero, beside the others' 1."""
_BLANKS = 200
_BLANKS_WEIGHT = 6.0
_EXEMPLARS_WEIGHT = 10.0
_SHOWN = 3


def learn(context: Context, material: Material, folder: Path) -> Summary:
    instances, surveys, lacking = survey(context, material, MIN_PAIRS)
    rows = {instance: instance.row() for instance in instances}
    columns = vocabulary(instances, rows.values(), _MAX_FEATURES)
    reach = {each: next((value for kind, value in _REACH.items() if kind in each), 1.0) for each in columns}

    def encode(found: Sequence[Sequence[str]]) -> csr_matrix:
        return matrix_of(({feature: reach.get(feature, 0) for feature in row} for row in found), columns)

    matrix = encode(list(rows.values()))
    places = {instance: place for place, instance in enumerate(instances)}
    weights, biases = [], []
    lines: list[str] = []
    lessons = {}
    for name, found in surveys.items():
        blanks = _blanks(found, rows)
        bags = _bags(found, places)
        made_up = [
            Bag([len(rows) + place], False, weight=_BLANKS_WEIGHT / len(blanks), group=digest(place))
            for place in range(len(blanks))
        ]
        own, bias, held_out = fit_tuned(vstack([matrix, encode(blanks)], format="csr"), bags + made_up)
        lessons[name] = Lesson(bags, held_out)
        weights.append(own * np.array(list(reach.values())))
        biases.append(bias)
        scores = dict(zip(instances, expit(matrix @ own + bias), strict=True))
        lines += _describe(name, found, scores, context.config.min_confidence)
    save(_linear(list(surveys), list(columns), np.array(weights).T, biases), folder)
    refine([each.mentions for each in instances], lessons, folder)
    return Summary(list(surveys), lines, lacking)


def _bags(found: Survey, places: Mapping[Instance, int]) -> list[Bag]:
    def bag_of(own: Sequence[Instance], listed: bool, coverage: float = SURE, weight: float = 1.0) -> Bag:
        return Bag([places[each] for each in own], listed, min(coverage, SURE), weight, digest(pair_of(*own[0].pair)))

    listed = [found.explaining(bag) for bag in found.listed.values()]
    exemplars = [each for bag in listed for each in bag if each in found.anchors or each.wording in found.telling]
    return [
        *(bag_of(bag, True, found.coverage) for bag in listed),
        *(bag_of(bag, True) for bag in found.presumed.values()),
        *(bag_of(bag, False, found.coverage) for bag in found.unknown.values()),
        *(bag_of(bag, False) for bag in found.refuted.values()),
        *(bag_of([each], False) for each in found.misleading),
        # The likelihood is flat near certainty, so a few bags alone would not lift even a perfect wording far.
        *(bag_of([each], True, weight=min(1, _EXEMPLARS_WEIGHT / len(exemplars))) for each in exemplars),
    ]


def _blanks(found: Survey, rows: Mapping[Instance, Sequence[str]]) -> list[list[str]]:
    """Sentences of listed pairs without their content words, as negatives.

    They stand for the wordings that a small corpus lacks, which would otherwise be believed for their types and
    syntax alone. Their weight is fixed, so a large corpus outvotes them.
    """
    worded = [instance for bag in found.listed.values() for instance in bag if instance.links]
    blanks = []
    for instance in sorted(worded, key=lambda each: each.arc.rank)[:_BLANKS]:
        words = instance.content_words()
        own = (feature for feature in rows[instance] if not feature.startswith(FEATURE))
        blanks.append([feature for feature in own if words.isdisjoint(feature.split()[1:])])
    return blanks


def _linear(relations: list[str], features: list[str], weights: Floats, biases: list[float]) -> LinearModel:
    checksums = np.array([crc32(feature.encode(errors="replace")) for feature in features], np.uint32)
    hashes, places = np.unique(checksums, return_inverse=True)
    merged = np.zeros((len(hashes), len(relations)), np.float32)
    np.add.at(merged, places, weights)
    return LinearModel(tuple(relations), hashes, merged, np.array(biases, np.float32)).pruned(0.001)


def _describe(name: str, found: Survey, scores: Mapping[Instance, float], threshold: float) -> Iterator[str]:
    share = f", about {found.coverage:.0%} of the pairs that the documents state" if found.telling else ""
    yield f"{name}: {len(found.listed)} known pairs share a sentence{share}"
    listed = [instance for bag in found.listed.values() for instance in bag if scores[instance] >= threshold]
    # The table's own sentences may be known by heart, so a wording is learnt only if it is believed of others too.
    others = [each for bags in (found.presumed, found.unknown) for bag in bags.values() for each in bag]
    tried, believed = pairs_by_wording(others), pairs_by_wording(each for each in others if scores[each] >= threshold)
    learnt = _recurring(each for each in listed if 2 * believed[each.wording] >= tried[each.wording])
    yield from learnt_lines(name, learnt)
    if not learnt:
        yield f"{name}: no wording for certain; add known facts, documents or labels"
    for own in _recurring(instance for instance in found.misleading if instance.pair in found.table)[:_SHOWN]:
        yield f"{name}: goes with, but is not stated by, {quoted(plainest(own))}"


def _recurring(instances: Iterable[Instance]) -> list[list[MentionPair]]:
    """For each wording that several pairs have, the commonest first: a sentence of each pair."""
    found: dict[str, dict[tuple[str, str], MentionPair]] = defaultdict(dict)
    for each in instances:
        found[each.wording].setdefault(pair_of(*each.pair), each.mentions)
    ranked = sorted(found, key=lambda wording: (-len(found[wording]), wording))
    return [list(found[wording].values()) for wording in ranked if wording and len(found[wording]) > 1]
