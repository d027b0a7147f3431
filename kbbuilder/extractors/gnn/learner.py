"""Trains the GNN on known facts and labelled sentences, and trusts it only where held-out documents bear it out."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kbbuilder.errors import IdleError
from kbbuilder.extractors.gnn.calibration import READING, Trial
from kbbuilder.extractors.gnn.description import Description
from kbbuilder.extractors.gnn.subgraph import Subgraph, subgraphs
from kbbuilder.extractors.gnn.targets import Syllabus
from kbbuilder.extractors.learning import Material, Summary
from kbbuilder.extractors.pretrained import identity, require_neural
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.supervised.cases import cases_by_relation
from kbbuilder.records import Arc, digest
from kbbuilder.records.pruning import stored_neighbourhood

MIN_POSITIVES = 200
MIN_DOCUMENTS = 20
MAX_ROWS = 250_000
"""Pairs and readings, of subgraphs with a positive and again of those without. It bounds time and memory."""
BARREN = 2
"""Subgraphs without a positive are read, up to so many for each with one."""
HELD_OUT = 6
"""One document in so many."""
_IMAGINED = 3
_LIKELY = 0.5


def learn(context: Context, material: Material, folder: Path) -> Summary:
    config = context.config
    known = {name: pairs for name, pairs in material.known.items() if name in config.relations}
    _require(sum(map(len, known.values())) + sum(example.holds for example in material.labelled))
    cases = cases_by_relation(material, config.relations)
    syllabus = Syllabus(config.relations, known, cases)
    graphs, positives = _chosen(material, syllabus, config.training.seed)
    _require(positives)
    documents = list(dict.fromkeys(graph.arcs[0].document for graph in graphs))
    if len(documents) < MIN_DOCUMENTS:
        raise IdleError(f"its material must come from {MIN_DOCUMENTS} documents, so that some can be held out")
    require_neural("training the GNN")
    from kbbuilder.extractors.gnn import fitting, model, vectors

    kept_back = set(documents[::HELD_OUT])
    taught, held_out = ([g for g in graphs if (g.arcs[0].document in kept_back) == side] for side in (False, True))
    base, rounds, columns = config.training.encoder_model, config.gnn.rounds, tuple(syllabus.relations)
    network, words, trial = fitting.fit(taught, held_out, syllabus, vectors.reader(base), rounds, config.training.seed)
    calibration = trial.lines()
    likely, is_reading = trial.scores(calibration) >= _LIKELY, trial.kinds == READING
    infers, states = (
        _judge(trial, likely, ~is_reading, columns, known),
        _judge(trial, likely, is_reading, columns, cases),
    )
    if not infers and not states:
        raise IdleError("on held-out documents it was too seldom right to help, so it casts no vote")
    model.save(
        network,
        words,
        Description(base, identity(base), rounds, columns, calibration, tuple(infers), tuple(states)),
        folder,
    )
    lines = [f"{name}: infers facts; {record}" for name, record in infers.items()]
    lines += [f"{name}: labels sentences; {record}" for name, record in states.items()]
    lacking = dict.fromkeys(sorted({*columns} - {*infers, *states}), "too seldom right on held-out documents to help")
    return Summary(sorted({*infers, *states}), lines, lacking)


def _require(positives: int) -> None:
    if positives < MIN_POSITIVES:
        raise IdleError(
            f"it needs {MIN_POSITIVES} labelled statements, or known facts whose entities are at most two sentences"
            f" apart, and has {positives}; load more with `kbbuilder import FILE`"
        )


def _chosen(material: Material, syllabus: Syllabus, seed: int) -> tuple[list[Subgraph], int]:
    """Subgraphs with a positive and some without, in a random order, and how many positives they have."""
    documents: dict[str, dict[str, Arc]] = defaultdict(dict)
    for arc in (*material.arcs, *material.beside, *(each.arc for each in material.labelled)):
        documents[digest(seed, arc.document)][arc.kb_id] = arc
    around = stored_neighbourhood(material.arcs)
    graphs = (
        graph for key in sorted(documents) for graph in subgraphs(documents[key].values(), around, syllabus.infers)
    )
    fruitful: list[Subgraph] = []
    barren: list[Subgraph] = []
    positives, rows = 0, [0, 0]
    for graph in graphs:
        targets = syllabus.targets(graph)
        count = int(targets.answers.sum())
        if targets.weights.any() and rows[count > 0] < MAX_ROWS:
            (fruitful if count else barren).append(graph)
            positives += count
            rows[count > 0] += len(targets.answers)
        if rows[True] >= MAX_ROWS:
            break
    mixed = fruitful + barren[: BARREN * len(fruitful)]
    return sorted(mixed, key=lambda graph: digest(seed, graph.arcs[0].document)), positives


def _judge(
    trial: Trial, likely: NDArray[np.bool_], chosen: NDArray[np.bool_], columns: Sequence[str], taught: Collection[str]
) -> dict[str, str]:
    """The relations on which its likely votes are more often right than wrong, each with its record in words.

    A relation with few votes is judged mostly by the record on all of them.
    """
    cells = likely & trial.answers, trial.weights * (likely & ~trial.answers), trial.answers
    right, wrong, positives = (np.bincount(trial.columns, each * chosen, len(columns)) for each in cells)
    overall = right.sum() / (right.sum() + wrong.sum() + _IMAGINED)
    precisions = (right + _IMAGINED * overall) / (right + wrong + _IMAGINED)
    return {
        name: f"found {right[column]:,.0f} of {positives[column]:,.0f} held out, and {wrong[column]:,.0f} others"
        for column, name in enumerate(columns)
        if name in taught and precisions[column] > _LIKELY
    }
