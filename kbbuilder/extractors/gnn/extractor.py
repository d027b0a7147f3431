"""Votes by a GNN that the user has trained."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kbbuilder.errors import IdleError, ModelError, install_advice
from kbbuilder.extractors import pretrained
from kbbuilder.extractors.gnn.description import describe
from kbbuilder.extractors.gnn.subgraph import subgraphs
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.store import current_model
from kbbuilder.records import Arc, Neighbourhood, Vote, digest

if TYPE_CHECKING:
    from kbbuilder.extractors.gnn.model import GnnModel

REVISION = 1


class GnnExtractor:
    name = "gnn"
    reads_neighbours = True

    def __init__(self, context: Context) -> None:
        config, stored = context.config, current_model(context.models, self.name)
        if not stored:
            raise IdleError("you have trained none of your own; run `kbbuilder train`")
        self._folder, self._encoder_model = stored.folder, config.training.encoder_model
        description = describe(stored.folder)
        learnt = sorted(config.relations.keys() & {*description.infers, *description.states})
        self._relations = {name: config.relations[name] for name in learnt}
        meanings = {name: (each.head, each.tail, each.symmetric) for name, each in self._relations.items()}
        self.version = digest(REVISION, [(stored.version, meanings)])

    @cached_property
    def _model(self) -> "GnnModel":
        if not pretrained.has_neural():
            # Falling idle would take its votes, and the facts that rest on them, out of the graph.
            raise ModelError(f"this knowledge base uses the GNN; {install_advice('neural')}")
        from kbbuilder.extractors.gnn.model import GnnModel

        return GnnModel(self._folder, self._relations, self._encoder_model)

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        """The arcs must be those of whole documents."""
        for graph in subgraphs(arcs, around, self._model.accepts) if self._relations else ():
            yield from self._model.vote(graph)
