"""`KnowledgeBase.graph`: the arcs as a multigraph. docs/multigraph.md has the definitions."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from kbbuilder.config import Config
from kbbuilder.errors import InputError, UsageError, install_advice
from kbbuilder.graph import Database, Transaction, entities, multigraph
from kbbuilder.graph.multigraph import Direction, Reach
from kbbuilder.records.multigraph import GraphArc, Subgraph
from kbbuilder.records.results import EntitySummary
from kbbuilder.usecases.querying.entity_lookup import best_known
from kbbuilder.usecases.querying.fact_lookup import declared

if TYPE_CHECKING:
    from torch_geometric.data import Data

EntityLike = str | EntitySummary
Centre = EntityLike | GraphArc

_PAGE = 10_000


class Multigraph:
    """Reads the graph as it is at each call. An entity is given by its name, its id or its record."""

    def __init__(self, database: Database, config: Config) -> None:
        self._database, self._config = database, config
        self._symmetric = [name for name, relation in config.relations.items() if relation.symmetric]

    # Arcs

    def arcs(self) -> Iterator[GraphArc]:
        """Every arc as it is stored, in the order of their ids."""
        return self._arcs(None)

    def incident(self, entity: EntityLike, relation: str | None = None) -> list[GraphArc]:
        """The arcs that touch an entity, as they are stored. With `relation`, those labelled so in either direction."""
        name = declared(self._config, relation)
        return self._database.read(multigraph.incident, [self._id(entity)], name, self._symmetric)

    def mirror(self, arc: GraphArc | str) -> GraphArc:
        """The same sentence with the arguments swapped. An id stands for the arc as it is stored."""
        if isinstance(arc, GraphArc):
            return arc.mirror()
        if found := self._database.read(multigraph.mirror, arc, self._symmetric):
            return found
        raise InputError(f"there is no arc with the id {arc!r}")

    def relation_graph(self, relation: str) -> list[GraphArc]:
        """The arcs and mirror images labelled `relation`, so each points from the relation's head to its tail."""
        name = declared(self._config, relation)
        return [each for arc in self._arcs(name) for each in (arc, arc.mirror()) if name in each.relations]

    def _arcs(self, relation: str | None) -> Iterator[GraphArc]:
        after = ""
        while page := self._database.read(multigraph.page, after, _PAGE, relation, self._symmetric):
            yield from page
            after = page[-1].kb_id

    # Neighbours: in the graph of one relation, or with none named in that of any.

    def out_neighbours(self, entity: EntityLike, relation: str | None = None) -> list[EntitySummary]:
        """The tails of the entity as a head."""
        return self._database.read(multigraph.neighbours, self._reach(entity, relation, "out"))

    def in_neighbours(self, entity: EntityLike, relation: str | None = None) -> list[EntitySummary]:
        """The heads of the entity as a tail."""
        return self._database.read(multigraph.neighbours, self._reach(entity, relation, "in"))

    def neighbours(
        self, entity: EntityLike, relation: str | None = None, *, unlabelled: bool = False
    ) -> list[EntitySummary]:
        """Out- and in-neighbours together. With `unlabelled`, every entity that it shares an arc with."""
        return self._database.read(multigraph.neighbours, self._reach(entity, relation, "both", unlabelled))

    def out_degree(self, entity: EntityLike, relation: str | None = None) -> int:
        return self._database.read(multigraph.degree, self._reach(entity, relation, "out"))

    def in_degree(self, entity: EntityLike, relation: str | None = None) -> int:
        return self._database.read(multigraph.degree, self._reach(entity, relation, "in"))

    def degree(self, entity: EntityLike, relation: str | None = None, *, unlabelled: bool = False) -> int:
        """The number of distinct neighbours, not of arcs."""
        return self._database.read(multigraph.degree, self._reach(entity, relation, "both", unlabelled))

    def _reach(self, entity: EntityLike, relation: str | None, direction: Direction, unlabelled: bool = False) -> Reach:
        if unlabelled and relation is not None:
            raise UsageError("a relation's graph has no unlabelled arcs; give either `relation` or `unlabelled`")
        return Reach(self._id(entity), declared(self._config, relation), direction, unlabelled, self._symmetric)

    def _id(self, entity: EntityLike) -> str:
        return best_known(self._database, entity).kb_id if isinstance(entity, str) else entity.kb_id

    # Subgraphs

    def neighbourhood(
        self, centre: Centre | Iterable[Centre], k: int = 1, *, fan_out: int | None = None, seed: int = 0
    ) -> Subgraph:
        """The arcs up to `k` steps from some entities or arcs, labelled or not and whichever way they point.

        With `fan_out`, each entity adds at most that many of its arcs that have a sentence. They are chosen by `seed`,
        at a cost that does not depend on how many it has.
        """
        if k < 0 or (fan_out is not None and fan_out < 1):
            raise UsageError(f"k must be 0 or more and fan_out 1 or more, not {k} and {fan_out}")
        centres = [centre] if isinstance(centre, Centre) else list(centre)
        arcs = [arc.mirror() if arc.mirrored else arc for arc in centres if isinstance(arc, GraphArc)]
        named = {self._id(entity) for entity in centres if not isinstance(entity, GraphArc)}
        return self._database.read(self._spread, named | _ends(arcs), arcs, k, fan_out, seed)

    def _spread(
        self, tx: Transaction, centres: set[str], own: list[GraphArc], k: int, fan_out: int | None, seed: int
    ) -> Subgraph:
        arcs = {arc.kb_id: arc for arc in own}
        steps = dict.fromkeys(sorted(centres), 0)
        frontier = list(steps)
        for step in range(1, k + 1):
            if not frontier:
                break
            if fan_out is None:
                found = multigraph.incident(tx, frontier, None, self._symmetric)
            else:
                found = multigraph.sample(tx, frontier, fan_out, seed, self._symmetric)
            arcs.update((arc.kb_id, arc) for arc in found)
            frontier = sorted(_ends(found) - steps.keys())
            steps.update(dict.fromkeys(frontier, step))
        reached = {each.kb_id: each for group in entities.with_prefixes(tx, steps).values() for each in group}
        vertices = tuple(reached[kb_id] for kb_id in sorted(steps) if kb_id in reached)
        return Subgraph(vertices, tuple(arcs[kb_id] for kb_id in sorted(arcs)), steps)

    def to_pyg(self, subgraph: Subgraph | None = None, *, mirrors: bool = True) -> "Data":
        """A subgraph, or else the whole graph, for PyTorch Geometric. With `mirrors`, each arc is two edges."""
        try:
            from kbbuilder.usecases.querying.tensors import as_data
        except ModuleNotFoundError as error:
            raise UsageError(f"to_pyg needs {error.name}; {install_advice('neural')}") from error
        whole = subgraph or Subgraph(tuple(self._database.read(entities.every)), tuple(self.arcs()))
        return as_data(whole, self._config.relations, mirrors)


def _ends(arcs: Iterable[GraphArc]) -> set[str]:
    return {end for arc in arcs for end in (arc.head_id, arc.tail_id)}
