"""A subgraph as PyTorch Geometric's `Data`. Importing this imports torch."""

from collections.abc import Iterable

import torch
from torch_geometric.data import Data

from kbbuilder.records.multigraph import Subgraph


def as_data(subgraph: Subgraph, declared: Iterable[str], mirrors: bool) -> Data:
    """With N entities, E edges, T entity types and R relations:

    x [N, T]             one-hot types; `types` gives each type's column
    edge_index [2, E]    the stored arcs, then with `mirrors` their mirror images in the same order
    edge_label [E, R]    1 where the relation reads along the edge; `relations` gives each relation's column
    edge_mirrored [E], edge_imported [E], and the lists entity_id [N], name [N], arc_id [E], sentence [E]

    `types` and `relations` are dicts because PyG takes any list as long as N or E for one to slice with the graph.
    An arc is left out if a writer removed, or had yet to add, one of its entities when they were read.
    """
    rows = {entity.kb_id: row for row, entity in enumerate(subgraph.entities)}
    edges = [arc for arc in subgraph.arcs if arc.head_id in rows and arc.tail_id in rows]
    edges += [arc.mirror() for arc in edges] if mirrors else []
    types = _columns(entity.type for entity in subgraph.entities)
    relations = _columns([*declared, *(name for edge in edges for name in edge.relations)])
    ends = [[rows[edge.head_id] for edge in edges], [rows[edge.tail_id] for edge in edges]]
    return Data(
        x=_marked([[entity.type] for entity in subgraph.entities], types),
        edge_index=torch.tensor(ends, dtype=torch.long),
        edge_label=_marked([edge.relations for edge in edges], relations),
        edge_mirrored=torch.tensor([edge.mirrored for edge in edges], dtype=torch.bool),
        edge_imported=torch.tensor([edge.imported for edge in edges], dtype=torch.bool),
        entity_id=list(rows),
        name=[entity.name for entity in subgraph.entities],
        arc_id=[edge.kb_id for edge in edges],
        sentence=[edge.sentence or "" for edge in edges],
        types=types,
        relations=relations,
        num_nodes=len(rows),
    )


def _columns(names: Iterable[str]) -> dict[str, int]:
    return {name: column for column, name in enumerate(sorted(set(names)))}


def _marked(rows: list[Iterable[str]], columns: dict[str, int]) -> torch.Tensor:
    marks = torch.zeros(len(rows), len(columns))
    cells = [row * len(columns) + columns[name] for row, names in enumerate(rows) for name in names]
    marks.view(-1)[torch.tensor(cells, dtype=torch.long)] = 1
    return marks
