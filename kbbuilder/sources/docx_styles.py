"""The formatting of a Word document that changes what its text says: hidden, struck out, raised, or in a list."""

from collections.abc import Iterable
from functools import cache

from kbbuilder.errors import InputError
from kbbuilder.sources.docx_package import Element, Event

Properties = dict[str, str]
"""By the names of their elements. A switch that is off has the value ""."""

MAX_STYLES = 100_000
_SWITCHES = ("w:vanish", "w:specVanish", "w:strike", "w:dstrike")
_VALUES = (
    "w:vertAlign",
    "w:position",
    "w:rStyle",
    "w:pStyle",
    "w:numId",
    "w:ilvl",
    "w:outlineLvl",
    "w:basedOn",
    "w:name",
)
PROPERTY_NAMES = frozenset(_SWITCHES + _VALUES)
_LONGEST_INHERITANCE = 100


def property_value(element: Element) -> str:
    return "on" * element.is_on if element.name in _SWITCHES else element.value


class Styles:
    def __init__(self, events: Iterable[Event]) -> None:
        self._own: dict[str, Properties] = {}
        self._defaults: Properties = {}
        self._usual = ""
        self._inherited = cache(self._inherit)
        current = self._defaults
        for element, text in events:
            if text is not None:
                continue
            if element.name == "w:style":
                attributes = element.attributes
                current = self._own[attributes.get("styleId", "")] = {}
                if attributes.get("type") == "paragraph" and attributes.get("default") in ("1", "true", "on"):
                    self._usual = attributes.get("styleId", "")
                if len(self._own) > MAX_STYLES:
                    raise InputError(f"it has more than the limit of {MAX_STYLES:,} styles")
            elif element.name in PROPERTY_NAMES and not element.is_in("w:rPr", "w:rPrChange"):
                current[element.name] = property_value(element)

    def of_paragraph(self, direct: Properties) -> Properties:
        style = direct.get("w:pStyle", "")
        return self._inherited(style if style in self._own else self._usual) | direct

    def of_run(self, direct: Properties, paragraph: Properties) -> Properties:
        """A switch that is on in both the paragraph's and the run's style is off (ECMA-376, part 1, 17.7.3)."""
        outer, inner = self.of_paragraph(paragraph), self._inherited(direct.get("w:rStyle", ""))
        merged = self._defaults | outer | inner
        for toggle in ("w:vanish", "w:strike"):
            merged[toggle] = self._defaults.get(toggle) or "on" * (outer.get(toggle, "") != inner.get(toggle, ""))
        return merged | direct

    def _inherit(self, style: str) -> Properties:
        merged: Properties = {}
        for _ in range(_LONGEST_INHERITANCE):
            if not style or style not in self._own:
                break
            merged = self._own[style] | merged
            style = self._own[style].get("w:basedOn", "")
        return merged
