"""Fine-tunes the encoder on labelled sentences, and on the same likely negatives as the supervised model."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kbbuilder.errors import IdleError
from kbbuilder.extractors.encoder.windows import Pair
from kbbuilder.extractors.learning import Material, Summary
from kbbuilder.extractors.pretrained import require_neural
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.supervised.cases import Case, cases_by_relation
from kbbuilder.records import Sentence

if TYPE_CHECKING:
    from kbbuilder.extractors.encoder.fitting import Drill

MIN_POSITIVES = 200
"""With fewer, the supervised model does better."""
MIN_EACH = 20
WORDS = 750_000
"""Training reads about this many words, within the `EPOCHS`."""
EPOCHS = (3, 8)
BACKGROUND = 0.5
"""Each epoch reads at most this many unlabelled sentences for each labelled one."""


def learn(context: Context, material: Material, folder: Path) -> Summary:
    cases = cases_by_relation(material, context.config.relations)
    counts = {name: len({case.example.arc.kb_id for case in own if case.example.holds}) for name, own in cases.items()}
    cases = {name: own for name, own in cases.items() if counts[name] >= MIN_EACH}
    if (positives := sum(counts[name] for name in cases)) < MIN_POSITIVES:
        raise IdleError(
            f"it needs {MIN_POSITIVES} labelled statements of relations that have {MIN_EACH} each, and has {positives}"
        )
    require_neural("training the encoder")
    from kbbuilder.extractors.encoder.fitting import fit

    drills = list(_drills(cases, {example.arc.sentence.text for example in material.labelled}))
    words = sum(len(drill.sentence.words) * drill.chance for drill in drills)
    epochs = min(max(round(WORDS / words), EPOCHS[0]), EPOCHS[1])
    settings = context.config.training
    fit(settings.encoder_model, drills, list(cases), epochs, settings.seed, folder)
    lacking = {name: f"label at least {MIN_EACH - count} more" for name, count in counts.items() if count < MIN_EACH}
    line = f"fine-tuned {settings.encoder_model} on {positives:,} statements, in {epochs} epochs"
    return Summary(list(cases), [line], lacking)


def _drills(cases: Mapping[str, Sequence[Case]], labelled: set[str]) -> Iterator["Drill"]:
    from kbbuilder.extractors.encoder.fitting import Drill

    known: dict[Sentence, dict[Pair, dict[int, Case]]] = defaultdict(lambda: defaultdict(dict))
    for column, own in enumerate(cases.values()):
        for case in own:
            arc = case.example.arc
            known[arc.sentence][arc.arguments(case.example.inverse)].setdefault(column, case)
    background = sum(sentence.text not in labelled for sentence in known)
    chance = min(1.0, BACKGROUND * (len(known) - background) / max(1, background))
    for sentence, pairs in known.items():
        targets, weights = np.zeros((2, len(pairs), len(cases)), np.float32)
        for row, columns in enumerate(pairs.values()):
            for column, case in columns.items():
                targets[row, column], weights[row, column] = case.example.holds, case.weight
        if sentence.text in labelled:
            yield Drill(sentence, list(pairs), targets, weights)
        else:
            yield Drill(sentence, list(pairs), targets, np.minimum(weights / np.float32(chance), 1), chance)
