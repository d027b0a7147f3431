"""Votes by the user's GNN and, where it is switched on, by the shipped one on the other built-in relations."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING
from zlib import crc32

from kbbuilder.config import Relation
from kbbuilder.errors import IdleError, ModelError, install_advice
from kbbuilder.extractors import pretrained
from kbbuilder.extractors.gnn.description import WEIGHTS_FILE, describe
from kbbuilder.extractors.gnn.subgraph import subgraphs
from kbbuilder.extractors.protocol import Context
from kbbuilder.extractors.store import current_model
from kbbuilder.records import Arc, Neighbourhood, Vote, digest

if TYPE_CHECKING:
    from kbbuilder.extractors.gnn.model import GnnModel

SHIPPED = files(__package__)
REVISION = 1


class GnnExtractor:
    name = "gnn"
    reads_neighbours = True

    def __init__(self, context: Context) -> None:
        config, stored = context.config, current_model(context.models, self.name)
        folders: list[Traversable] = [stored.folder] if stored else []
        folders += [SHIPPED] * (config.gnn.starter and any(each.builtin for each in config.relations.values()))
        if not folders:
            raise IdleError("it has no model; run `kbbuilder train`, or set starter = true under [gnn]")
        self._shares: list[tuple[Traversable, dict[str, Relation]]] = []
        versions = []
        free = dict(config.relations)
        for folder in folders:
            description = describe(folder)
            learnt = sorted(free.keys() & {*description.infers, *description.states})
            own = {name: free[name] for name in learnt if folder is not SHIPPED or free[name].builtin}
            free = {name: relation for name, relation in free.items() if name not in description.infers}
            self._shares += [(folder, own)] * bool(own)
            weights = crc32((folder / WEIGHTS_FILE).read_bytes()) if folder is SHIPPED else stored and stored.version
            meanings = {name: (each.head, each.tail, each.symmetric) for name, each in own.items()}
            versions.append((weights, meanings))
        self._encoder_model = config.training.encoder_model
        self.version = digest(REVISION, versions)

    @cached_property
    def _models(self) -> list["GnnModel"]:
        if not pretrained.has_neural():
            # Falling idle would take its votes, and the facts that rest on them, out of the graph.
            raise ModelError(f"this knowledge base uses the GNN; {install_advice('neural')}")
        from kbbuilder.extractors.gnn.model import GnnModel

        return [GnnModel(*share, self._encoder_model) for share in self._shares]

    def vote(self, arcs: Sequence[Arc], around: Neighbourhood) -> Iterator[Vote]:
        """The arcs must be those of whole documents."""
        for model in self._models:
            for graph in subgraphs(arcs, around, model.accepts):
                yield from model.vote(graph)
