"""A Word document's body, then its diagrams, footnotes and endnotes. Headers, footers and comments are left out."""

from collections.abc import Iterator, Sequence

from kbbuilder.errors import InputError
from kbbuilder.sources.articles import Article, opening_title
from kbbuilder.sources.characters import one_line
from kbbuilder.sources.docx_package import Event, Package, Relationship
from kbbuilder.sources.docx_paragraphs import Paragraph, ParagraphReader
from kbbuilder.sources.docx_styles import Styles
from kbbuilder.sources.files import MAX_MARKUP_BYTES, broken, check_office_file
from kbbuilder.sources.list_items import list_item
from kbbuilder.sources.page_numbers import PAGE_NUMBER, ends_sentence, is_unfinished, old_page_breaks
from kbbuilder.sources.table_rows import with_headers

_TITLE_WITHIN = 10
_MARKUP_PER_TEXT = 4  # Word spends far more markup on a paragraph than a web page does.


def docx_article(data: bytes) -> Article:
    with broken("a DOCX file"):
        check_office_file(data, _MARKUP_PER_TEXT * MAX_MARKUP_BYTES)
        package = Package(data)
        roots = package.relationships()
        main = next((part for kind, part in roots.values() if kind == "officeDocument"), None)
        if main is None or next(package.events(main)).element.name != "w:document":
            raise ValueError("it holds no Word document")
        related = package.relationships(main)
        reader = ParagraphReader(Styles(_events(package, related, "styles")))
        paragraphs = list(_without_page_breaks(list(reader.paragraphs(package.events(main)))))
        for part in dict.fromkeys(related[id].part for id in reader.diagrams if id in related):
            paragraphs += reader.paragraphs(package.events(part))
        for kind in ("footnotes", "endnotes"):
            paragraphs += reader.paragraphs(_events(package, related, kind))
        properties = _events(package, roots, "core-properties")
        declared = one_line(next((text for element, text in properties if text and element.name == "title"), ""))
    unread = tuple(f"no text was read from {what}" for what in reader.unread)
    if unread and not paragraphs:
        raise InputError(unread[0])
    shown = with_headers([(paragraph.text, paragraph.cell) for paragraph in paragraphs])
    text = "\n\n".join(
        text if (level := paragraphs[at].level) is None else list_item(text, level) for at, text in shown
    )
    styled = [paragraph.text for paragraph in paragraphs[:_TITLE_WITHIN] if paragraph.style == "title"]
    styled += [paragraph.text for paragraph in paragraphs[:1] if paragraph.style == "heading 1"]
    # The title among a file's properties is often that of the template or file that it was copied from.
    title = one_line(styled[0]) if styled else opening_title(text) or (declared in text and declared) or None
    return Article(text, title, unread=unread)


def _events(package: Package, related: dict[str, Relationship], kind: str) -> Iterator[Event]:
    """Of the part of this kind, if there is one."""
    part = next((each.part for each in related.values() if each.kind == kind), None)
    return package.events(part) if part else iter(())


def _without_page_breaks(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    """A document made from a printed one has its page numbers and headers as paragraphs, even inside sentences."""
    old = old_page_breaks(["" if paragraph.cell else paragraph.text for paragraph in paragraphs])
    parts: list[Paragraph] = []
    is_cut = False
    for index, paragraph in enumerate(paragraphs):
        is_open = bool(parts) and not parts[-1].cell and not paragraph.cell and is_unfinished(parts[-1].text)
        is_open = is_open and not parts[-1].style.startswith(("heading", "title"))
        if index in old or (
            is_open and PAGE_NUMBER.fullmatch(paragraph.text) and _is_prose(paragraphs[index + 1 : index + 2])
        ):
            is_cut = True
            continue
        if parts and not (is_cut and is_open and paragraph.level is None and not paragraph.style.startswith("heading")):
            yield _joined(parts)
            parts = []
        parts.append(paragraph)
        is_cut = False
    if parts:
        yield _joined(parts)


def _is_prose(following: Sequence[Paragraph]) -> bool:
    return any(ends_sentence(each.text) or is_unfinished(each.text) for each in following)


def _joined(parts: Sequence[Paragraph]) -> Paragraph:
    if len(parts) == 1:
        return parts[0]
    return parts[0]._replace(
        text="".join(part.text + ("\n" if part.text[-1] == "-" else " ") for part in parts).rstrip()
    )
