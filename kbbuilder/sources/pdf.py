"""A PDF's text layer as lines with positions, in the order in which the file draws them. There is no OCR."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from statistics import median
from typing import Any

from kbbuilder.errors import InputError
from kbbuilder.records import MAX_DOCUMENT_CHARS
from kbbuilder.sources.articles import Article
from kbbuilder.sources.characters import one_line
from kbbuilder.sources.files import broken
from kbbuilder.sources.identity import TOO_LONG
from kbbuilder.sources.layout import Line, laid_out

MAX_PAGES = 20_000
# pdfium writes either of two marks for a hyphen that ends a line, and no line break after it.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(rf"[^\s\0{_HYPHENS}][^\r\n{_HYPHENS}]*[{_HYPHENS}]?")


def pdf_article(data: bytes) -> Article:
    import pypdfium2 as pdfium

    pages: list[list[Line]] = []
    scanned = []
    characters = 0
    with broken("a PDF"):
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if "password" in str(error).lower():
                raise InputError("it is encrypted with a password; save a copy without one") from error
            raise
        with closing(document):
            if len(document) > MAX_PAGES:
                raise InputError(f"it has more than the limit of {MAX_PAGES:,} pages; split it")
            declared = one_line(document.get_metadata_value("Title"))
            for number, page in enumerate(document, 1):
                with closing(page), closing(page.get_textpage()) as layer:
                    characters += layer.count_chars()
                    if characters > MAX_DOCUMENT_CHARS:
                        raise InputError(TOO_LONG)
                    pages.append(list(_lines(layer, number, page.get_bbox())))
                    if _is_scan(page, pages[-1]):
                        scanned.append(number)
    article = laid_out(pages, declared)
    if not article.text or len(scanned) == len(pages):
        raise InputError("it is a scanned PDF, or has no text layer; run it through OCR first")
    reason = f"scanned pages were not read (page {', '.join(map(str, scanned))}); run it through OCR first"
    return replace(article, unread=(reason,)) if scanned else article


def _is_scan(page: Any, lines: list[Line]) -> bool:
    """Whether an image fills the page, with no more text than a scanner's stamp."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    if sum(len(line.text) for line in lines) > 40:
        return False
    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    return any((right - left) * (top - bottom) > math.prod(page.get_size()) / 2 for left, bottom, right, top in boxes)


def _lines(layer: Any, page: int, box: tuple[float, float, float, float]) -> Iterator[Line]:
    from pypdfium2 import raw

    # Read one by one, because the page's text as a whole is not indexed as its characters are.
    text = "".join(chr(min(raw.FPDFText_GetUnicode(layer.raw, i), 0x10FFFF)) for i in range(layer.count_chars()))
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    for match in _LINE.finditer(text):
        written = match[0].rstrip()
        inked = [index for index, character in enumerate(written, match.start()) if not character.isspace()]
        sizes, origins = [], []
        for index in (inked[0], inked[-1], inked[len(inked) // 2]):
            raw.FPDFText_GetMatrix(layer.raw, index, matrix)
            raw.FPDFText_GetCharOrigin(layer.raw, index, x, y)
            sizes.append(abs(raw.FPDFText_GetFontSize(layer.raw, index)) * math.hypot(matrix.c, matrix.d))
            origins.append(complex(x.value, y.value))
        # Turn the page until the line runs from left to right.
        direction = complex(matrix.a, matrix.b) or 1
        turn = abs(direction) / direction
        start, end, middle = (origin * turn for origin in origins)
        bottom, top = sorted((complex(*corner) * turn).imag for corner in (box[:2], box[2:]))
        size = median(sizes) or 1
        words = re.sub(f"[{_HYPHENS}\xad]$", "-", written)
        words = one_line(words.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        yield Line(words, page, start.real, end.real + size / 2, top - middle.imag, top - bottom, size)
