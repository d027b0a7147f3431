"""Models trained without some of the labels, in a scratch folder, and their votes on those labels."""

import shutil
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from kbbuilder.extractors.folds import Fold, folds
from kbbuilder.extractors.learning import Example, Material, Pairs
from kbbuilder.extractors.methods import SLOW, Kind
from kbbuilder.extractors.store import current_model
from kbbuilder.records import Arc, Vote, digest, pair_of
from kbbuilder.records.arcs import Neighbourhood
from kbbuilder.records.pruning import stored_neighbourhood
from kbbuilder.runtime.models import Models
from kbbuilder.usecases.training.training_data import DataSource

FOLDS = 4
VOTE_BATCH = 5000

Votes = dict[str, dict[str, list[Vote]]]
"""By arc id, then by extractor."""


class Withheld:
    """Material without the labels, examples, seeds and known facts that share a document or a pair with a fold."""

    def __init__(self, source: DataSource, fold: Fold) -> None:
        self._source, self._fold = source, fold

    @property
    def sketch(self) -> tuple[str, ...]:
        return self._source.sketch

    def material(self, kinds: Collection[Kind]) -> Material:
        material, allows = self._source.material(kinds), self._fold.allows
        return replace(
            material,
            labelled=[example for example in material.labelled if allows(example.arc)],
            beside=list(filter(allows, material.beside)),
            examples=[example for example in material.examples if allows(example.arc)],
            struck=[example for example in material.struck if allows(example.arc)],
            seeds=self._others(material.seeds),
            negative_seeds=self._others(material.negative_seeds),
            known=self._others(material.known),
        )

    def withholds(self, kind: Kind) -> bool:
        return bool(self._source.fingerprint(kind)) and self.material([kind]) != self._source.material([kind])

    def fingerprint(self, kind: Kind) -> str | None:
        """As it was if nothing of this kind is withheld, so that a model which is up to date need not be trained."""
        whole = self._source.fingerprint(kind)
        return digest(whole, sorted(self._fold.documents)) if self.withholds(kind) else whole

    def _others(self, pairs: Pairs) -> Pairs:
        kept = {name: {pair for pair in own if pair_of(*pair) not in self._fold.pairs} for name, own in pairs.items()}
        return {name: own for name, own in kept.items() if own}


def folds_for(models: Models, labelled: Sequence[Example], enough: int) -> Iterator[Fold]:
    """Where a slow model is in use, only the first."""
    every = folds(labelled, FOLDS, enough, models.config.training.seed)
    return islice(every, 1) if any(current_model(models.models_folder, name) for name in SLOW) else every


@contextmanager
def scratch_copy(models: Models) -> Iterator[Models]:
    """Copies of the models, to be trained again at will."""
    with TemporaryDirectory(prefix="kbbuilder-") as scratch:
        models_folder = Path(scratch, "models")
        shutil.copytree(models.models_folder, models_folder, ignore=shutil.ignore_patterns(".*"))
        yield Models(models.folder, models.config, models_folder)


def reloaded(models: Models) -> Models:
    """The same config with the models as they now are."""
    return Models(models.folder, models.config, models.models_folder)


def votes_on(models: Models, arcs: Iterable[Arc]) -> Votes:
    """The arcs are each other's whole neighbourhood."""
    ordered: Sequence[Arc] = sorted(arcs, key=lambda arc: (arc.document, arc.sentence.text, arc.kb_id))
    neighbourly = any(extractor.reads_neighbours for extractor in models.extractors.values())
    around = stored_neighbourhood(ordered) if neighbourly else Neighbourhood()
    votes: Votes = defaultdict(dict)
    for start in range(0, len(ordered), VOTE_BATCH):
        for name in models.extractors:
            for ballot in models.vote(name, ordered[start : start + VOTE_BATCH], around):
                votes[ballot.vote.arc].setdefault(name, []).append(ballot.vote)
    return dict(votes)
