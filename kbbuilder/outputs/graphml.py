"""GraphML: a node for each entity and an edge for each fact. A node comes just before the first edge that needs it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, BinaryIO

from kbbuilder.errors import needing_extra
from kbbuilder.outputs.seen import first_sightings
from kbbuilder.outputs.tables import COLUMNS
from kbbuilder.records.exports import Entry
from kbbuilder.records.passages import legible
from kbbuilder.records.results import EntitySummary

if TYPE_CHECKING:
    import networkx

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TYPES: dict[type, str] = {str: "string", float: "double", int: "int", bool: "boolean"}
_KEYS: dict[str, dict[str, type]] = {
    "node": dict.fromkeys(("label", "name", "type", "aliases", "value", "external_id"), str) | {"documents": int},
    "edge": {"label": str} | {name: kind for name, kind in COLUMNS.items() if not name.startswith(("head", "tail"))},
}


def write_graphml(entries: Iterable[Entry], file: BinaryIO) -> None:
    from lxml import etree

    def element(tag: str, identity: Mapping[str, str], values: Mapping[str, Any]) -> Any:
        made = etree.Element(tag, identity)
        for name, value in values.items():
            text = str(value).lower() if isinstance(value, bool) else legible(str(value))
            etree.SubElement(made, "data", key=f"{tag}_{name}").text = text
        return made

    with first_sightings() as is_new, etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns=_NAMESPACE):
            for tag, keys in _KEYS.items():
                for name, kind in keys.items():
                    key = {"id": f"{tag}_{name}", "for": tag, "attr.name": name, "attr.type": _TYPES[kind]}
                    xml.write("\n", etree.Element("key", key))
            with xml.element("graph", edgedefault="directed"):
                for entry in entries:
                    for entity in (entry.head, entry.tail):
                        if is_new(entity.kb_id):
                            xml.write("\n", element("node", {"id": entity.kb_id}, _node(entity)))
                    ends = {"id": entry.fact.kb_id, "source": entry.head.kb_id, "target": entry.tail.kb_id}
                    xml.write("\n", element("edge", ends, _edge(entry)))


def networkx_graph(entries: Iterable[Entry]) -> "networkx.MultiDiGraph[str]":
    """The same nodes, edges and attributes, in memory."""
    with needing_extra("networkx"):
        import networkx

    graph = networkx.MultiDiGraph()
    for entry in entries:
        graph.add_nodes_from((entity.kb_id, _node(entity)) for entity in (entry.head, entry.tail))
        graph.add_edge(entry.head.kb_id, entry.tail.kb_id, entry.fact.kb_id, **_edge(entry))
    return graph


def _node(entity: EntitySummary) -> dict[str, Any]:
    plain = {name: getattr(entity, name) for name in ("name", "type", "value", "external_id", "documents")}
    return _filled("node", plain | {"label": entity.name, "aliases": " | ".join(entity.aliases) or None})


def _edge(entry: Entry) -> dict[str, Any]:
    """Drawing programs show the label alone, so it says when a fact is not a current one."""
    fact = entry.fact
    label = fact.relation if fact.status == "current" else f"{fact.relation} ({fact.status})"
    return _filled("edge", fact.row() | {"label": label})


def _filled(tag: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: values[name] for name in _KEYS[tag] if values[name] is not None}
