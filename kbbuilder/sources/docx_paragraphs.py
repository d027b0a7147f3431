"""The paragraphs of one part of a Word document, as they read once its tracked changes are accepted."""

import io
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kbbuilder.errors import InputError
from kbbuilder.records import MAX_DOCUMENT_CHARS
from kbbuilder.sources.characters import one_line
from kbbuilder.sources.docx_package import Element, Event
from kbbuilder.sources.docx_styles import PROPERTY_NAMES, Properties, Styles, property_value
from kbbuilder.sources.identity import TOO_LONG
from kbbuilder.sources.list_items import MARKER, ListLevels
from kbbuilder.sources.page_numbers import ends_sentence, is_unfinished
from kbbuilder.sources.superscripts import written_out
from kbbuilder.sources.table_rows import Cell

_CHARACTERS = {"w:tab": " ", "w:ptab": " ", "w:br": "\n", "w:cr": "\n", "a:br": "\n", "w:noBreakHyphen": "-"}
_UNSEEN = {"w:del", "w:moveFrom", "w:rPrChange", "w:pPrChange", "w:trPrChange", "w:tcPrChange", "w:rt", "Fallback"}
_TABLE_PARTS = {"w:tbl", "w:tr", "w:tblHeader", "w:gridBefore", "w:gridSpan"}
_NOTES = {"w:footnoteReference": "w:footnote", "w:endnoteReference": "w:endnote"}
_PAGE_SIZED = 0.4 * 7_560_000 * 10_692_000
"""Two fifths of an A4 page, in the square of the format's unit."""
_EM = 220
"""Of 11-point text, in twentieths of a point."""


class Paragraph(NamedTuple):
    text: str
    style: str
    level: int | None
    """In a list, from 0."""
    cell: Cell | None


@dataclass
class _OpenParagraph:
    properties: Properties = field(default_factory=dict)
    mark: Properties = field(default_factory=dict)
    run: Properties = field(default_factory=dict)
    indent: int = 0
    joins_next: bool = False
    text: io.StringIO = field(default_factory=io.StringIO)
    ending: str = ""
    raised: str = ""

    def add(self, text: str, is_raised: bool = False) -> None:
        """Word cuts text into runs at any point, so raised text is judged only when it is over."""
        if is_raised and len(self.raised) < 100:
            self.raised += text
            return
        if self.raised:
            kept = written_out(self.raised, self.ending)
            text = (kept or " " * (self.ending[-1:].isalnum() and text[:1].isalnum())) + text
            self.raised = ""
        self.text.write(text)
        self.ending = (self.ending + text[-8:])[-8:]


class ParagraphReader:
    """Reads the parts of one document, and keeps account of what they refer to and of what cannot be read."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._characters = 0
        self._open: list[_OpenParagraph] = []
        self._fields: list[bool] = []
        """For each open field, whether its instruction is still going on."""
        self._cells: list[Cell] = []
        """For each open table, the cell in hand."""
        self._width = 1
        """How many columns that cell spans."""
        self._typed = ListLevels()
        self._is_large = False
        self.notes: set[tuple[str, str]] = set()
        self.diagrams: dict[str, None] = {}
        self.unread: dict[str, None] = {}

    def paragraphs(self, events: Iterable[Event]) -> Iterator[Paragraph]:
        """A text box follows the paragraph that holds it, or the list that this paragraph leads into or is part of."""
        boxed: list[Paragraph] = []
        due = 0
        unended: dict[int, _OpenParagraph] = {}
        for element, text in _accepted(events, self.notes):
            name, depth = element.name, len(self._open)
            if name in ("w:p", "a:p") and text is None:
                earlier = unended.pop(depth, None) or _OpenParagraph()
                self._open.append(_OpenParagraph(text=earlier.text, ending=earlier.ending, raised=earlier.raised))
                continue
            if name in ("w:p", "a:p"):
                ended: _OpenParagraph | None = self._open.pop()
                depth -= 1
                if ended and self._joins_next(ended):
                    unended[depth], ended = ended, None
            elif name in ("w:tc", "w:txbxContent", "w:body", "w:footnote", "w:endnote"):
                ended = unended.pop(depth, None)
            else:
                self._take(element, text)
                continue
            for paragraph in self._finished(ended) if ended else ():
                if depth:
                    boxed.append(paragraph)
                    continue
                if paragraph.level is None:
                    yield from boxed[:due]
                    del boxed[:due]
                yield paragraph
            if not depth:
                due = len(boxed)
            if name == "w:tc" and text is not None and self._cells:
                self._cells[-1] = self._cells[-1]._replace(column=self._cells[-1].column + self._width)
                self._width = 1
        yield from boxed

    def _take(self, element: Element, text: str | None) -> None:
        name, attributes = element.name, element.attributes
        if name in _TABLE_PARTS:
            self._follow_table(element, is_end=text is not None)
        elif text is not None:
            if name in ("w:t", "a:t", "t"):
                self._write(text.replace("\n", " "))
        elif name in ("w:altChunk", "w:subDoc"):
            self.unread["a part in another format or file (altChunk or subdocument); save it again in Word"] = None
        elif not self._open:
            return
        elif name in ("w:r", "r"):
            self._open[-1].run = {}
        elif element.is_in("w:r") and name in _CHARACTERS:
            self._write(_CHARACTERS[name])
        elif name == "a:br":
            self._write("\n")
        elif name == "w:fldChar":
            kind = attributes.get("fldCharType")
            self._fields[len(self._fields) - (kind != "begin") :] = {"begin": [True], "separate": [False]}.get(
                kind or "", []
            )
        elif name in _NOTES:
            if self._visible_run() is not None:
                self.notes.add((_NOTES[name], attributes.get("id", "")))
        elif name in PROPERTY_NAMES or name in ("w:ind", "w:framePr", "w:del", "w:moveFrom"):
            self._format(element, self._open[-1])
        else:
            self._note_object(element)

    def _follow_table(self, element: Element, *, is_end: bool) -> None:
        name, value = element.name, element.attributes.get("val")
        if name == "w:tbl":
            self._cells[len(self._cells) - is_end :] = [] if is_end else [Cell(object(), 0, 0)]
        elif is_end or not self._cells:
            return
        elif name == "w:tr":
            self._cells[-1] = Cell(self._cells[-1].table, self._cells[-1].row + 1, 0)
        elif name == "w:tblHeader":
            self._cells[-1] = self._cells[-1]._replace(is_header=value not in ("0", "false"))
        elif name == "w:gridBefore":
            self._cells[-1] = self._cells[-1]._replace(column=_whole_number(value))
        else:
            self._width = max(_whole_number(value), 1)

    def _format(self, element: Element, paragraph: _OpenParagraph) -> None:
        if element.name in ("w:del", "w:moveFrom"):
            paragraph.joins_next = True
        elif element.name == "w:framePr":
            paragraph.joins_next |= element.attributes.get("dropCap", "none") != "none"
        elif element.name == "w:ind":
            paragraph.indent = _whole_number(element.attributes.get("left") or element.attributes.get("start"))
        elif element.is_in("w:rPr", "w:pPr"):
            paragraph.mark[element.name] = property_value(element)
        elif element.is_in("w:rPr"):
            paragraph.run[element.name] = property_value(element)
        else:
            paragraph.properties[element.name] = property_value(element)

    def _note_object(self, element: Element) -> None:
        name, attributes = element.name, element.attributes
        if name == "relIds":
            self.diagrams[attributes.get("dm", "")] = None
        elif name == "extent":
            is_background = element.parent is not None and element.parent.attributes.get("behindDoc") in ("1", "true")
            area = _whole_number(attributes.get("cx")) * _whole_number(attributes.get("cy"))
            self._is_large = area > _PAGE_SIZED and not is_background
        elif name == "a:blip" and self._is_large:
            self.unread["a picture the size of a page, which may be a scan; run it through OCR first"] = None
        elif name in ("OLEObject", "w:objectEmbed"):
            program = attributes.get("ProgID") or attributes.get("progId") or ""
            if not program.startswith(("Equation", "PBrush", "Paint")):
                self.unread["an embedded file, such as a spreadsheet; save that as a file of its own"] = None

    def _visible_run(self) -> Properties | None:
        run = self._styles.of_run(self._open[-1].run, self._open[-1].properties)
        is_unseen = run["w:vanish"] or run["w:strike"] or run.get("w:dstrike") or any(self._fields[-20:])
        return None if is_unseen else run

    def _write(self, text: str) -> None:
        if not self._open or (run := self._visible_run()) is None:
            return
        self._characters += len(text)
        if self._characters > MAX_DOCUMENT_CHARS:
            raise InputError(TOO_LONG)
        is_raised = run.get("w:vertAlign") == "superscript" or _whole_number(run.get("w:position")) >= 5
        self._open[-1].add(text, is_raised and text != "\n")

    def _joins_next(self, paragraph: _OpenParagraph) -> bool:
        """A deleted or hidden mark ends no paragraph, except the one that Word puts after a run-in heading."""
        if paragraph.joins_next or not (paragraph.ending or paragraph.raised):
            return paragraph.joins_next
        mark = self._styles.of_run(paragraph.mark, paragraph.properties)
        return bool(mark["w:vanish"]) and not mark.get("w:specVanish")

    def _finished(self, paragraph: _OpenParagraph) -> Iterator[Paragraph]:
        paragraph.add("")
        if not (written := paragraph.text.getvalue().strip()):
            return
        self._characters += 2
        properties = self._styles.of_paragraph(paragraph.properties)
        style = properties.get("w:name", "").lower()
        is_heading = style.startswith(("heading", "title")) or properties.get("w:outlineLvl", "9") != "9"
        level = None
        if _whole_number(properties.get("w:numId")) and not is_heading:
            # Each of Word's styles "List Bullet 2" and so on is a list of its own, at level 0.
            by_style = _whole_number(style[-1:]) - 1 if style.startswith("list") else 0
            level = max(_whole_number(properties.get("w:ilvl")), by_style)
        cell = self._cells[-1] if self._cells else None
        for text in _parts(written):
            if level is None and not is_heading and MARKER.match(text):
                yield Paragraph(text, style, self._typed.level(text, paragraph.indent / _EM), cell)
            else:
                self._typed = ListLevels()
                yield Paragraph(text, style, level, cell)


def _parts(written: str) -> Iterator[str]:
    """A paragraph is cut at an empty line and before each typed list item."""
    lines: list[str] = []
    for found in re.finditer(r"^.*$", written, re.MULTILINE):
        line = one_line(found[0])
        if lines and (not line or (MARKER.match(line) and (lines[-1].endswith(":") or MARKER.match(lines[0])))):
            yield _unwrapped(lines)
            lines = []
        if line:
            lines.append(line)
    yield _unwrapped(lines)


def _unwrapped(lines: Sequence[str]) -> str:
    """In a paragraph of sentences, a break after a word in small letters only wraps one."""
    if len(lines) == 1 or not ends_sentence(lines[-1]):
        return "\n".join(lines)
    wraps = (is_unfinished(line) and line[-1].isalpha() and line.split()[-1].islower() for line in lines)
    return "".join(line + (" " if is_wrapped else "\n") for line, is_wrapped in zip(lines, wraps, strict=True)).rstrip()


def _accepted(events: Iterable[Event], notes: Container[tuple[str, str]]) -> Iterator[Event]:
    """Without deletions, former formatting, the second copy of a drawing, and notes that nothing refers to."""
    skipped: Element | None = None
    for event in events:
        element, text = event
        name = element.name
        if skipped:
            if element is skipped:
                skipped = None
                if name == "w:tc":
                    yield event
        elif text is not None:
            yield event
        elif (name == "w:del" and element.is_in("w:trPr")) or name == "w:cellDel":
            skipped = element.parent and element.parent.parent
        elif name in ("w:del", "w:moveFrom") and element.is_in("w:rPr", "w:pPr"):
            yield event
        elif name in _UNSEEN or (name in _NOTES.values() and (name, element.attributes.get("id", "")) not in notes):
            skipped = element
        else:
            yield event


def _whole_number(value: str | None) -> int:
    """0 for anything else, such as a length with its unit."""
    return int(value) if value and value.isdecimal() and len(value) < 12 else 0
