"""What keeps a document in the graph: the sources that give it, and the paths by which their files were reached.

Several sources can give one URL different texts. The document is then the text of the source that sorts last, whichever
was read first, and its node keeps the rival texts so that it can fall back on one without reading any file.
"""

import json
import os
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from kbbuilder.graph import documents, migrations, packing
from kbbuilder.graph.documents import REMOVED, Reference
from kbbuilder.graph.transaction import Transaction
from kbbuilder.records import Document
from kbbuilder.records.documents import Metadata


class Holder(NamedTuple):
    source: str
    route: str
    """The path by which the file was reached. It differs from `source` only if it leads through a symbolic link."""


Holders = Mapping[Holder, str]
"""With the version of the document that each gives."""
Versions = Mapping[str, Document]
Described = Mapping[str, Metadata]
"""The metadata that each source gives, if it gives any. The document has that of the source that sorts last."""
_Rivals = dict[str, tuple[list[str], Document]]
"""By version: the sources that give it, and the document."""


class Holding(NamedTuple):
    holders: Holders
    version: str
    """The one that is parsed."""
    rivals: Versions
    lacks_routes: bool
    """Format 2 stored it, and did not say how its files were reached."""
    is_partly_unread: bool
    metadata: Described


def chosen(holders: Holders) -> str:
    """The version that the document has."""
    return holders[max(holders)]


def read(tx: Transaction, ids: list[str]) -> dict[str, Holding]:
    found = {}
    for (node,) in tx.run("documents/holdings", ids=ids):
        if node["version"] != REMOVED:
            rivals = msgspec.msgpack.decode(zlib.decompress(node["rivals"]), type=_Rivals) if node["rivals"] else {}
            gives = {source: version for version, (sources, _) in rivals.items() for source in sources}
            holders = {holder: gives.get(holder.source, node["version"]) for holder in _holders(node)}
            texts = {version: document for version, (_, document) in rivals.items()}
            lacks_routes = node["links"] is None and _has_files(holders)
            metadata = json.loads(node["other_metadata"] or "{}")
            metadata |= {node["source"]: json.loads(node["metadata_json"])} if node["metadata_json"] else {}
            is_partly_unread = bool(node["partly_unread"])
            found[node["kb_id"]] = Holding(holders, node["version"], texts, lacks_routes, is_partly_unread, metadata)
    return found


def versions(tx: Transaction, holdings: Mapping[str, Holding]) -> dict[str, Versions]:
    """Every text that each of these documents has."""
    stored = {parsed.document.kb_id: parsed.document for parsed in documents.parses(tx, list(holdings))}
    return {kb_id: {**holdings[kb_id].rivals, holdings[kb_id].version: each} for kb_id, each in stored.items()}


def near(tx: Transaction, place: str) -> list[Reference]:
    """One reference for each holder of the documents that may have one in this file, folder or feed.

    Those that a feed alone holds are not among them.
    """
    path = Path(place) if Path(place).is_absolute() else Path(os.sep)
    below = place.rstrip(os.sep) + os.sep
    is_indexed = migrations.stored_format(tx) >= migrations.PLACE_KEYS
    rows = tx.run(
        "documents/near" if is_indexed else "documents/near_in_format_2",
        below=below[: packing.PLACE_KEY_CHARS],
        around=[str(each)[: packing.PLACE_KEY_CHARS] for each in (path, *path.parents)],
    )
    return [
        Reference(node["kb_id"], node["id"], source, node["url"], route if node["also_in"] or node["links"] else None)
        for (node,) in rows
        for source, route in _holders(node)
    ]


def described(holders: Holders, stored: Holding | None, given: Described) -> Described:
    """What these holders give, now that some sources have been read again."""
    known = {**(stored.metadata if stored else {}), **given}
    return {source: known[source] for source in sorted({holder.source for holder in holders}) if known.get(source)}


def pack(holders: Holders, texts: Versions, metadata: Described) -> dict[str, Any]:
    *others, own = sorted({holder.source for holder in holders})
    linked = {holder.source for holder in holders if holder.route != holder.source}
    rivals: _Rivals = {
        version: (
            sorted({holder.source for holder in holders if holders[holder] == version}),
            msgspec.structs.replace(texts[version], source="", metadata={}),
        )
        for version in sorted({*holders.values()} - {chosen(holders)})
    }
    links = [json.dumps(holder) for holder in sorted(holders) if holder.source in linked]
    other_metadata = {source: each for source, each in metadata.items() if source != own}
    return {
        "metadata": packing.entries(metadata.get(own, {})) or None,
        "metadata_json": json.dumps(metadata[own], ensure_ascii=False) if own in metadata else None,
        "other_metadata": json.dumps(other_metadata) if other_metadata else None,
        "source": own,
        "source_key": packing.source_key(own),
        "place_key": _place_key(holders),
        "also_in": others or None,
        "links": links if _has_files(holders) else None,
        "rivals": packing.compress(rivals) if rivals else None,
    }


def _place_key(holders: Holders) -> str | None:
    """The nearest file or folder that has all the holders. With a link or a feed among them, the root."""
    if all(source == route and Path(source).is_absolute() for source, route in holders):
        return os.path.commonpath([holder.source for holder in holders])[: packing.PLACE_KEY_CHARS]
    return os.sep if len(holders) > 1 or _has_files(holders) else None


def _holders(node: Mapping[str, Any]) -> Iterator[Holder]:
    links = [Holder(*json.loads(link)) for link in node["links"] or ()]
    yield from links
    direct = {node["source"], *(node["also_in"] or ())} - {link.source for link in links}
    yield from (Holder(source, source) for source in sorted(direct))


def _has_files(holders: Holders) -> bool:
    return any(Path(holder.source).is_absolute() for holder in holders)
