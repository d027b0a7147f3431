"""The paragraphs of an HTML tree, without footnote marks, each knowing whether it is a list item or a quotation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kbbuilder.sources.characters import one_line
from kbbuilder.sources.list_items import MARKER, list_item
from kbbuilder.sources.markup import BLOCKS, HEADINGS
from kbbuilder.sources.page_numbers import ends_sentence
from kbbuilder.sources.superscripts import written_out
from kbbuilder.sources.table_rows import Cell, with_headers

_MAX_QUOTE_MARKS = 12
_MAX_SPAN = 100
_NOTE_NAME = re.compile(
    r"(?:^|[ _-])(?:(?:sd)?(?:foot|end|side|margin)-?notes?\d*|(?:fn|ftn|edn)[:-]?\d+)(?:$| )", re.I
)
_ONE_MARK = r"(?:\d{1,3}|[a-z]|[ivx]{1,5}|[*†‡§¶#]{1,3})"
_MARK = re.compile(
    rf"(?:\[[^\[\]]{{1,30}}\]|\({_ONE_MARK}\)|{_ONE_MARK}\)?)(?:[,;–\s-]*(?:\[\w+\]|\(\w+\)|\d++))*+,?|,"
)
_BACK_LINK = re.compile(r"(?:[↩↑⤴^#¶][\ufe0e\ufe0f]?\s*\d*)")
_NOT_IN_PROSE = re.compile(r"[{}=<>|\\_`]|\w\(")


@dataclass(slots=True)
class Block:
    text: str
    element: Any
    """The nearest block-level element around it."""
    place: tuple[Any, str]
    """Where its longest stretch of text is: an element, and "text" or "tail"."""
    list_level: int = 0
    quote_level: int = 0
    is_note: bool = False
    linked: int = 0
    """How many of its first characters are links to other pages."""
    after_page_break: bool = False
    cell: Cell | None = None

    @property
    def is_heading(self) -> bool:
        return self.element.tag in HEADINGS

    @property
    def is_link(self) -> bool:
        return self.linked >= len(self.text)

    def marked(self) -> str:
        """The text as Markdown would mark it, which is how later steps know quotations and list items."""
        quote = "> " * min(self.quote_level, _MAX_QUOTE_MARKS)
        text = list_item(self.text, self.list_level - 1) if self.list_level else self.text
        return quote + text.replace("\n", f"\n{quote}")


def text_of(blocks: Sequence[Block]) -> str:
    shown = with_headers([(block.text, block.cell) for block in blocks])
    return "\n\n".join(replace(blocks[at], text=text).marked() for at, text in shown)


def is_label(text: str) -> bool:
    """Whether a line has the capitals of a name or a heading. Only its short words may lack them."""
    return not any(len(word) > 3 and word[0].islower() for word in text[-300:].split())


def is_prose(preformatted: str) -> bool:
    """Whether text that is set as code is sentences instead, such as a letter or an indented paragraph."""
    return len(_NOT_IN_PROSE.findall(preformatted)) * 200 < len(preformatted) and bool(
        re.search(r"[^\W\d]\s+\S+\s+\S*\w[.!?][\"”’)*]*(?:\s|$)", preformatted[:5000])
    )


def is_note(element: Any) -> bool:
    """Whether an element is a footnote or a group of them, by the names that publishing programs give those."""
    return bool(element.attrib and _NOTE_NAME.search(" ".join(element.get(key, "") for key in ("class", "id", "role"))))


def blocks_of(body: Any) -> list[Block]:
    for element in list(body.iter("pre")):
        if element.find("code") is not None or not is_prose(element.text_content()):
            element.clear(keep_tail=True)
    # A note that is written inside its sentence would cut it.
    for element in [each for each in body.iter("span") if is_note(each) and len(each.text_content().split()) > 2]:
        element.drop_tree()
        element.tag, element.tail = "div", None
        body.append(element)
    return list(_Walk(body).blocks())


def _cells(table: Any) -> Iterator[tuple[Any, Cell]]:
    """Each `td` and `th`, with its place in the grid."""
    taken: dict[int, int] = {}
    """For each column, the first row that no cell from above reaches into."""
    for number, row in enumerate(table.xpath("tr | */tr")):
        column = 0
        for element in row.iterchildren("td", "th"):
            while taken.get(column, 0) > number:
                column += 1
            rows, columns = (_span(element.get(name, "")) for name in ("rowspan", "colspan"))
            yield element, Cell(table, number, column, element.tag == "th" or row.getparent().tag == "thead", rows)
            if rows > 1:
                taken |= dict.fromkeys(range(column, min(column + columns, _MAX_SPAN)), number + rows)
            column += columns


def _span(value: str) -> int:
    return min(max(int(value[:4]), 1), _MAX_SPAN) if value.isdecimal() else 1


@dataclass(frozen=True, slots=True)
class _Context:
    element: Any
    list_level: int = 0
    quote_level: int = 0
    is_note: bool = False
    is_preformatted: bool = False
    cell: Cell | None = None

    def inside(self, element: Any, cell: Cell | None) -> "_Context":
        note = self.is_note or is_note(element)
        return _Context(
            element,
            0 if note else self.list_level + (element.tag == "li"),
            self.quote_level + (element.tag == "blockquote"),
            note,
            self.is_preformatted or element.tag == "pre",
            cell or self.cell,
        )


class _Walk:
    def __init__(self, body: Any) -> None:
        self._body = body
        self._contexts = [_Context(body)]
        self._cells = {element: cell for table in body.iter("table") for element, cell in _cells(table)}
        self._pieces: list[str] = []
        """Of the block in hand, with NUL for a line break."""
        self._place, self._longest = (body, "text"), 0
        self._open_links = 0
        self._linked: int | None = None
        """How many pieces came before the first that is not in a link."""
        self._after_page_break = False

    def blocks(self) -> Iterator[Block]:
        from lxml.etree import iterwalk

        walk = iterwalk(self._body, events=("start", "end"))
        for event, element in walk:
            tag = element.tag
            if tag in BLOCKS or element is self._body:
                yield from self._finish()
            if tag == "a" and not element.get("href", "#").startswith("#"):
                self._open_links += 1 if event == "start" else -1
            if event == "end":
                if tag in BLOCKS:
                    self._contexts.pop()
                self._add(element, "tail")
            elif tag in ("sup", "a") and (instead := _instead_of(element, "".join(self._pieces[-2:]))) is not None:
                self._pieces.append(instead)
                walk.skip_subtree()
            else:
                if tag in BLOCKS:
                    self._contexts.append(self._contexts[-1].inside(element, self._cells.get(element)))
                    self._after_page_break |= tag == "hr"
                elif tag == "br":
                    self._pieces.append("\0")
                self._add(element, "text")

    def _add(self, element: Any, part: str) -> None:
        if text := getattr(element, part):
            size = len(text.strip())
            if size > self._longest:
                self._place, self._longest = (element, part), size
            if size and not self._open_links and self._linked is None:
                self._linked = len(self._pieces)
            self._pieces.append(text.replace("\n", "\0") if self._contexts[-1].is_preformatted else text)

    def _finish(self) -> Iterator[Block]:
        if self._longest:
            context = self._contexts[-1]
            linked = len(one_line("".join(self._pieces[: self._linked])))
            written = "".join(self._pieces)
            for text in [one_line(written)] if context.element.tag in HEADINGS else _paragraphs(written):
                setting = context.list_level, context.quote_level, context.is_note
                yield Block(text, context.element, self._place, *setting, linked, self._after_page_break, context.cell)
                linked, self._after_page_break = max(linked - len(text) - 1, 0), False
        self._pieces, self._longest, self._linked = [], 0, None


def _instead_of(element: Any, before: str) -> str | None:
    """Nothing for a footnote mark, and what any other superscript stands for. None for an ordinary link."""
    is_link = element.tag == "a"
    if is_link and "#" not in element.get("href", ""):
        return None
    text = one_line(element.text_content())
    if is_link:
        # "See section 2" has a space before its link.
        stands_apart = before[-1:].isspace() and text.isalnum() and "note" not in element.get("role", "")
        is_word = text.isalpha() and not before.strip()
        return (
            "" if _BACK_LINK.fullmatch(text) or (_MARK.fullmatch(text) and not stands_apart and not is_word) else None
        )
    if element.find(".//a") is not None or "reference" in element.get("class", ""):
        return ""
    if _MARK.fullmatch(text) and not text.isalnum():
        return ""
    return written_out(element.text_content(), before)


def _paragraphs(written: str) -> Iterator[str]:
    """Cuts a block at its line breaks, apart from those that merely wrap a sentence."""
    if "\0" not in written:
        yield one_line(written)
        return
    for run in re.split(r"\0\s*\0", written):
        lines = [line for line in map(one_line, run.split("\0")) if line]
        is_punctuated = any(map(ends_sentence, lines))
        parts = lines[:1]
        for line in lines[1:]:
            parts += _joint(parts, line, is_punctuated), line
        yield from filter(None, "".join(parts).split("\n\n"))


def _joint(parts: list[str], following: str, is_punctuated: bool) -> str:
    """A space inside a sentence, and a blank line after a name or heading that stands alone.

    Where only the words can tell, the line break stays, and is judged later as in plain text.
    """
    line, is_wrapped = parts[-1], len(parts) > 1 and parts[-2] == " "
    words = line.split()
    if ends_sentence(line) or MARKER.match(following):
        return "\n"
    if line[-1] in ",&(" or (is_punctuated and (following[0].islower() or words[-1].islower())):
        return " "
    return "\n\n" if len(words) > 1 and is_label(line) and not is_wrapped and not following[0].islower() else "\n"
