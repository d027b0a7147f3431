"""A PDF's text layer, with its filled-in form fields. There is no OCR, so scanned pages are named as unread."""

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from kbbuilder.errors import InputError
from kbbuilder.records import MAX_DOCUMENT_CHARS
from kbbuilder.sources.articles import Article
from kbbuilder.sources.characters import one_line
from kbbuilder.sources.files import broken
from kbbuilder.sources.identity import TOO_LONG
from kbbuilder.sources.layout import body_lines, laid_out
from kbbuilder.sources.list_items import BULLET
from kbbuilder.sources.pdf_graphics import annotations, page_graphics, struck_areas
from kbbuilder.sources.pdf_lines import Line, page_lines

MAX_PAGES = 20_000
MAX_LINES = 1_000_000
MAX_PAGE_CHARS = 500_000
MAX_DRAWING_BYTES = 15_000_000
"""For the instructions that draw one page, which pdfium holds in up to fifty times their size."""
MAX_DRAWN_TEXT_BYTES = 2_000_000

_STAMP_CHARS = 100
_SCANNED = "(scanned, or only a picture); run the file through OCR first"
_GARBLED = "(in a font that does not say which letters it draws); run the file through OCR first"
_DAMAGED = "(damaged); get another copy of the file"
_NO_LETTER = re.compile("[\x00-\x1f\ue000-\uf8ff\ufffd]")
_STREAM = re.compile(rb">>\s*stream\r?\n")
_INSTRUCTIONS = re.compile(rb"(?!<\?|%PDF)(?=.*(?:\b(?:q|cm|BT|Tj|re|m|w|gs|g|rg|RG|BDC|BMC)\s|/))[ -~\s]+$", re.S)
"""How a stream that draws a page opens, unlike a font, an image or an attached file."""
_SHOWN_TEXT = re.compile(rb"\([^()]*+\)\s*+Tj|<\w*+>\s*+Tj|\[[^\[\]]*+\]\s*+TJ")
_DOCUMENT_NAME = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|html?|txt|eml|msg)$", re.I)


class _Page(NamedTuple):
    lines: list[Line]
    pictured: float = 0
    """The share of it that is images, or 1 if it has enough outlines to be text that was turned into them."""
    fault: str | None = None


def pdf_article(data: bytes) -> Article:
    import pypdfium2 as pdfium

    _check_drawings(data)
    with broken("a PDF"):
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if "password" in str(error).lower():
                raise InputError("it is encrypted with a password; save a copy without one") from error
            raise
        with closing(document):
            form = document.get_formtype()
            if form == pdfium.raw.FORMTYPE_XFA_FULL:
                raise InputError("it is an XFA form, whose pages only Acrobat can make; print it to a PDF first")
            if form == pdfium.raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
            if len(document) > MAX_PAGES:
                raise InputError(f"it has more than the limit of {MAX_PAGES:,} pages; split it")
            declared = one_line(document.get_metadata_value("Title"))
            names = (document.get_attachment(index).get_name() for index in range(document.count_attachments()))
            attached = [one_line(name) for name in names if _DOCUMENT_NAME.search(name)]
            pages = list(_pages(document))
    lines = body_lines([page.lines for page in pages])
    faults = _faults(pages, lines)
    unread = [f"no text was read from {_named(numbers)} {fault}" for fault, numbers in faults.items()]
    if not lines or len(faults.get(_SCANNED, ())) == len(pages):
        raise InputError(unread[0] if unread else "it has no text layer; run it through OCR first")
    if attached:
        unread.append(
            f"no text was read from its attachments, such as {attached[0]!r}; save them as files of their own"
        )
    return replace(laid_out(lines, declared), unread=tuple(unread))


def _check_drawings(data: bytes) -> None:
    """Refuse a page whose instructions would exhaust memory, before pdfium unpacks them all at once."""
    starts = [found.end() for found in _STREAM.finditer(data)]
    for start, end in pairwise([*starts, len(data)]):
        packed = memoryview(data)[start:end]
        with suppress(zlib.error):
            if not _INSTRUCTIONS.match(zlib.decompressobj().decompress(packed[:1024], 64)):
                continue
            drawing = zlib.decompressobj().decompress(packed, MAX_DRAWING_BYTES + 1)
            text_bytes = sum(found.end() - found.start() for found in _SHOWN_TEXT.finditer(drawing))
            if len(drawing) > MAX_DRAWING_BYTES or text_bytes > MAX_DRAWN_TEXT_BYTES:
                limit = f"{MAX_DRAWING_BYTES / 1e6:g} MB, or {MAX_DRAWN_TEXT_BYTES / 1e6:g} MB of text"
                raise InputError(f"unpacked, one of its pages is larger than the limit of {limit}; leave that page out")


def _pages(document: Any) -> Iterator[_Page]:
    from pypdfium2 import PdfiumError

    characters = lines = 0
    for number in range(1, len(document) + 1):
        try:
            page = _page(document, number)
        except PdfiumError:
            page = _Page([], fault=_DAMAGED)
        characters += sum(len(line.text) for line in page.lines)
        lines += len(page.lines)
        if characters > MAX_DOCUMENT_CHARS:
            raise InputError(TOO_LONG)
        if lines > MAX_LINES:
            raise InputError(f"it has more than the limit of {MAX_LINES:,} lines and cells; split it")
        yield page


def _page(document: Any, number: int) -> _Page:
    from pypdfium2 import raw

    page = document[number - 1]
    struck = list(struck_areas(page))
    written_on = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_INK)
    if [kind for kind, _ in annotations(page) if kind in written_on]:
        # This makes the annotations part of the page, in memory only.
        with closing(page):
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page = document[number - 1]
    with closing(page), closing(page.get_textpage()) as layer:
        if layer.count_chars() > MAX_PAGE_CHARS:
            raise InputError(f"page {number} has more than the limit of {MAX_PAGE_CHARS:,} characters")
        graphics = replace(page_graphics(page), struck=struck)
        lines = page_lines(layer, graphics, number, page.get_bbox())
        pictured = 1 if graphics.outline_segments > 2000 else graphics.image_area / max(math.prod(page.get_size()), 1)
    text = "".join(line.text for line in lines)
    if len(_NO_LETTER.findall(text)) > max(10, len(text) / 4):
        return _Page([line for line in lines if len(_NO_LETTER.findall(line.text)) < 2], fault=_GARBLED)
    return _Page(
        [line for line in lines if not all(map(_NO_LETTER.match, line.text)) or BULLET.match(line.text)], pictured
    )


def _faults(pages: Sequence[_Page], lines: Sequence[Line]) -> dict[str, list[int]]:
    """The numbers of the pages that were not read, by cause. A scan may have a header, a number or a stamp as text."""
    bodies = {number: list(body) for number, body in groupby(lines, lambda line: line.page)}
    faults = defaultdict(list)
    for number, page in enumerate(pages, 1):
        body = [line for line in bodies.get(number, []) if not line.is_within(0.08)]
        is_stamp = sum(len(line.text) for line in body) < _STAMP_CHARS and not any(line.ends_sentence for line in body)
        if page.fault:
            faults[page.fault].append(number)
        elif is_stamp and page.pictured > (0.5 if body else 0.15):
            faults[_SCANNED].append(number)
    return faults


def _named(numbers: Sequence[int]) -> str:
    """
    >>> _named([2]), _named([2, 3, 4, 9])
    ('page 2', 'pages 2-4, 9')
    """
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    more = f" and {sum(map(len, runs[20:]))} more" if len(runs) > 20 else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(ranges[:20])}{more}"
