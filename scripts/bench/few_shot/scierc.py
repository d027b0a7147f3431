"""SciERC's USED-FOR from templates alone, or from ten examples. The training abstracts are unlabelled text.

The score is the best F1 over thresholds, for the baseline too; "shipped" figures are at the default confidence.
"""

import random
from collections.abc import Sequence
from pathlib import Path

from datasets.scierc import Abstract, load, score_pairs
from few_shot import exact
from few_shot.teaching import DRAWS, EXAMPLES, Found, Marked, means, pupil_with

from kbbuilder.config import Config, Relation

NAME = "used_for"
SETTINGS = {"hypothetical": True}
"""The data counts "can be used for"."""
TEMPLATES = ["{head} is used for {tail}."]
"""Chosen on the training abstracts."""


def template(folder: Path, abstracts: Sequence[Abstract]) -> dict[str, object]:
    measured = [each.document for each in abstracts]
    with pupil_with([each.document for each in load(folder / "train.json")], concepts=True) as pupil:
        found = pupil.learn_and_read({NAME: {**SETTINGS, "templates": TEMPLATES}}, measured)
    patterns = {
        (each.index("{tail}") < each.index("{head}"), each.split("}")[1].split("{")[0].strip()): 1.0
        for each in TEMPLATES
    }
    baseline = exact.matches({NAME: Relation()}, {NAME: patterns}, exact.instances(measured, concepts=True))
    return means([figures_of(abstracts, found, baseline)])


def bootstrap(folder: Path, abstracts: Sequence[Abstract]) -> dict[str, object]:
    training = load(folder / "train.json")
    unlabelled, measured = [each.document for each in training], [each.document for each in abstracts]
    corpus, texts = (exact.instances(documents, concepts=True) for documents in (unlabelled, measured))
    marked = [Marked(each.document, *pair) for each in training for pair in each.used_for]
    runs = []
    with pupil_with(unlabelled, concepts=True) as pupil:
        for draw in range(DRAWS):
            examples = random.Random(draw).sample([each for each in marked if each.can_be_written], EXAMPLES)
            found = pupil.learn_and_read({NAME: {**SETTINGS, "examples": [*map(str, examples)]}}, measured)
            patterns = exact.bootstrapped(Relation(), examples, corpus)
            runs.append(figures_of(abstracts, found, exact.matches({NAME: Relation()}, {NAME: patterns}, texts)))
    return means(runs)


def figures_of(abstracts: Sequence[Abstract], found: Found, baseline: Found) -> dict[str, float]:
    def at(found: Found, threshold: float) -> dict[str, float]:
        pairs = {id: [(head, tail) for _, head, tail, score in own if score >= threshold] for id, own in found.items()}
        return score_pairs(abstracts, pairs)

    def best(found: Found) -> dict[str, float]:
        return max((at(found, step / 50) for step in range(1, 50)), key=lambda result: result["f1"])

    top = best(found)
    shipped = {f"shipped_{name}": figure for name, figure in at(found, Config().min_confidence).items()}
    return {"score": top.pop("f1"), "baseline": best(baseline)["f1"], **top, **shipped}
