"""The body of a Word document with its tracked changes accepted. Headers, footers, notes and comments are left out."""

import io
from typing import Any

from kbbuilder.sources.articles import Article, opening_title, paragraphs_text
from kbbuilder.sources.characters import one_line
from kbbuilder.sources.files import MAX_MARKUP_BYTES, broken, check_office_file

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_CHARACTERS = {f"{_W}tab": " ", f"{_W}ptab": " ", f"{_W}br": " ", f"{_W}cr": " ", f"{_W}noBreakHyphen": "-"}
_TITLE_WITHIN = 10
_MARKUP_PER_TEXT = 4  # Word spends far more markup on a paragraph than a web page does.


def docx_article(data: bytes) -> Article:
    import docx

    with broken("a DOCX file"):
        check_office_file(data, _MARKUP_PER_TEXT * MAX_MARKUP_BYTES)
        document = docx.Document(io.BytesIO(data))
        body = document.element.body
        for unseen in list(body.iter(_FALLBACK, f"{_W}del", f"{_W}moveFrom")):
            unseen.clear()
        paragraphs = [(paragraph.style, text) for paragraph in body.iter(f"{_W}p") if (text := _text(paragraph))]
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        opening = [(styles.get(style), text) for style, text in paragraphs[:_TITLE_WITHIN]]
        declared = one_line(document.core_properties.title)
    text = paragraphs_text(text for _, text in paragraphs)
    styled = [text for style, text in opening if style == "title"]
    styled += [text for style, text in opening[:1] if style == "heading 1"]
    # The title among a file's properties is often that of the template or file that it was copied from.
    return Article(text, styled[0] if styled else opening_title(text) or (declared in text and declared) or None)


def _text(paragraph: Any) -> str:
    """A paragraph's own runs: those of a text box anchored in it belong to the box's paragraphs."""
    runs = (run for run in paragraph.iter(f"{_W}r") if next(run.iterancestors(f"{_W}p")) is paragraph)
    parts = (part for run in runs if run.find(f"{_W}rPr/{_W}vanish") is None for part in run)
    return one_line(
        "".join(part.text or "" if part.tag == f"{_W}t" else _CHARACTERS.get(part.tag, "") for part in parts)
    )
