"""The XML parts of a Word file, as a stream of events.

A tree of the markup would take fifty times its size in memory, so none is built. Names lose their namespace in favour
of its usual prefix, which makes the Strict and the Transitional form of the format look alike.
"""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote
from xml.parsers import expat

from kbbuilder.errors import InputError

MAX_DEPTH = 10_000
MAX_TAGS = 10_000_000
_CHUNK_BYTES = 1 << 16
_PREFIXES = {
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main": "w:",
    "http://purl.oclc.org/ooxml/wordprocessingml/main": "w:",
    "http://schemas.openxmlformats.org/drawingml/2006/main": "a:",
    "http://purl.oclc.org/ooxml/drawingml/main": "a:",
}


class Element(NamedTuple):
    name: str
    attributes: dict[str, str]
    """By their names without a prefix."""
    parent: "Element | None"

    @property
    def value(self) -> str:
        return self.attributes.get("val", "")

    @property
    def is_on(self) -> bool:
        return self.value.lower() not in ("0", "false", "off")

    def is_in(self, *names: str) -> bool:
        """Whether these are the names of its parent, its parent's parent and so on."""
        element = self.parent
        for name in names:
            if element is None or element.name != name:
                return False
            element = element.parent
        return True


class Event(NamedTuple):
    element: Element
    text: str | None
    """None as the element opens. As it closes, the text after its last child."""


class Relationship(NamedTuple):
    kind: str
    part: str


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._members = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}

    def relationships(self, part: str = "") -> dict[str, Relationship]:
        """What a part refers to, by id. The part "" is the package itself."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if listing not in self._members:
            return {}
        found = {}
        for (name, attributes, _), text in self.events(listing):
            if name == "Relationship" and text is None:
                target = posixpath.normpath(
                    posixpath.join("/", folder, unquote(attributes["Target"]).replace("\\", "/"))
                )
                if (member := target.lstrip("/").lower()) in self._members:
                    found[attributes["Id"]] = Relationship(posixpath.basename(attributes["Type"]), member)
        return found

    def events(self, part: str) -> Iterator[Event]:
        self._check_tags(part)
        events: list[Event] = []
        path: list[Element] = []
        texts: list[str] = []

        def start(name: str, attributes: dict[str, str]) -> None:
            if len(path) == MAX_DEPTH:
                raise InputError(f"its XML is nested deeper than the limit of {MAX_DEPTH:,} levels")
            plain = {key.rpartition(" ")[2]: value for key, value in attributes.items()} if attributes else attributes
            path.append(Element(_prefixed(name), plain, path[-1] if path else None))
            events.append(Event(path[-1], None))
            texts.clear()

        def end(_: str) -> None:
            events.append(Event(path.pop(), "".join(texts)))
            texts.clear()

        def refuse_doctype(*_: object) -> None:
            raise ValueError("its XML declares a document type, which the format forbids")

        parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = texts.append, refuse_doctype
        with self._archive.open(self._members[part]) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                parser.Parse(chunk)
                yield from events
                events.clear()
        parser.Parse(b"", True)
        yield from events

    def _check_tags(self, part: str) -> None:
        """Counting takes a second, where reading up to the limit takes a minute."""
        with self._archive.open(self._members[part]) as stream:
            if sum(chunk.count(b"<") for chunk in iter(lambda: stream.read(_CHUNK_BYTES), b"")) > MAX_TAGS:
                raise InputError(f"its XML has more than the limit of {MAX_TAGS:,} tags; split it")


@lru_cache(maxsize=1024)
def _prefixed(name: str) -> str:
    namespace, _, local = name.rpartition(" ")
    return _PREFIXES.get(namespace, "") + local
