"""Votes for the sentences that match, or resemble, the patterns that bootstrapping found."""

from collections.abc import Sequence
from functools import cached_property

import msgspec

from kbbuilder.errors import IdleError, ModelError
from kbbuilder.extractors.bootstrap.corpus import Occurrence
from kbbuilder.extractors.bootstrap.model import MODEL_FILE, RelationModel
from kbbuilder.extractors.features import FEATURES_VERSION
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.readings import Poll, readings_of
from kbbuilder.extractors.store import current_model
from kbbuilder.records import Arc, Neighbourhood, Vote, digest


class BootstrapExtractor:
    name = "bootstrap"
    reads_neighbours = False

    def __init__(self, context: Context) -> None:
        self._relations = {name: each for name, each in context.config.relations.items() if each.seeds or each.examples}
        if not self._relations:
            raise IdleError('no relation has seeds or examples; add a few, as in seeds = [["Foxconn", "Apple"]]')
        stored = current_model(context.models, self.name)
        if stored is None:
            raise IdleError("it has yet to learn from the seeds and examples; run `kbbuilder train`")
        self._file = stored.folder / MODEL_FILE
        types = {name: (each.head, each.tail, each.symmetric) for name, each in self._relations.items()}
        self.version = digest(stored.version, FEATURES_VERSION, types)

    @cached_property
    def _models(self) -> dict[str, RelationModel]:
        try:
            models = msgspec.json.decode(self._file.read_bytes(), type=dict[str, RelationModel])
        except (OSError, msgspec.DecodeError) as error:
            raise ModelError(f"cannot read {self._file}: {error}. Run `kbbuilder train`") from error
        return {name: model for name, model in models.items() if name in self._relations}

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> list[Vote]:
        poll = Poll({name: self._relations[name] for name in self._models})
        for reading in readings_of(arcs, poll.allowed):
            occurrence = Occurrence.of(reading)
            for name in poll.allowed(reading.head.type, reading.tail.type):
                poll.cast(reading, name, *self._models[name].judge(occurrence))
        return poll.votes
