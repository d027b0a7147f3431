"""HTML as a tree of what a reader sees, without scripts and without hidden or struck-out text.

libxml2 drops the rest of a page in silence once its own tree is too deep, and old pages that never close `<font>` get
there. So the tree is built here from the parser's events, and what lies too deep is flattened instead.
"""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from kbbuilder.errors import InputError
from kbbuilder.sources.characters import COLOUR_CODE, one_line, storable

MAX_TAGS = 1_000_000
MAX_OPEN_TAGS = 20_000
"""The parser searches the open tags for every end tag, so its time grows with their number."""

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
BLOCKS = {
    *HEADINGS,
    "form",
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "nav", "blockquote", "pre", "address"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "caption", "figure", "figcaption", "hr"),
}
_INLINE = {"a", "br", "button", "code", "sup", "time", "b", "strong", "i", "em", "thead", "tbody", "tfoot"}
_SAME_AS = {"summary": "p", "legend": "p", "menu": "ul", "dir": "ul"} | dict.fromkeys(
    ("center", "details", "fieldset", "hgroup"), "div"
)
_UNSEEN = {
    *("script", "style", "title", "template", "noscript", "noframes", "iframe", "svg", "select", "textarea"),
    *("del", "rt", "rp", "xml"),
}
_KEPT_ATTRIBUTES = (
    "class",
    "id",
    "role",
    "aria-hidden",
    "href",
    "itemprop",
    "datetime",
    "pubdate",
    "rowspan",
    "colspan",
)
# Tags that mean little give way first, so that lists and quotations keep their meaning under many open ones.
_DEPTHS = {"span": 60, "b": 60, "strong": 60, "i": 60, "em": 60, "div": 100}
_MAX_DEPTH = 220

_CONTROLS = re.compile(COLOUR_CODE.pattern + "|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through")
_STRIKE_TAG = re.compile(r"(</?)s(?:trike)?(?=[\s>])", re.IGNORECASE)
"""The parser would end these at a paragraph inside them, which it does not do to `del`."""
_HIDDEN = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)")
_RAISED = re.compile(r"vertical-align\s*:\s*super")
_PAGE_BREAK = re.compile(r"break-(before|after)\s*:\s*(?:always|page|left|right)")
_SELECTOR = re.compile(r"(\w*)(?:([.#][\w-]+))?")
_UNSEEN_NAMES = {
    *("line-through", "text-decoration-line-through", "strikethrough", "strikeout"),
    *("pagenum", "pageno", "doc-pagebreak"),
}


class Markup(NamedTuple):
    body: Any
    """An lxml element. A page break is an `hr`."""
    title: str
    declarations: list[dict[str, str]]
    """The attributes of each `meta` and `link`, and of whatever else gives an `itemprop` its `content`."""
    linked_data: str
    unread: tuple[str, ...]


def parse_markup(source: str) -> Markup:
    from lxml.etree import HTMLParser

    if source.count("<") > MAX_TAGS:
        raise InputError(f"it has more than the limit of {MAX_TAGS:,} tags; split it")
    builder = _Builder(_style_rules(source))
    parser = HTMLParser(target=builder, encoding="utf-8", huge_tree=True)
    unread: tuple[str, ...] = ()
    try:
        parser.feed(_STRIKE_TAG.sub(r"\1del", storable(source)).encode())
        parser.close()
    except _TooDeep:
        last = one_line(builder.last_text)[-60:]
        unread = (f"the text after {last!r} was not read, because over {MAX_OPEN_TAGS:,} tags are left open there",)
    return Markup(builder.body(), one_line(builder.title), builder.declarations, "".join(builder.linked_data), unread)


def _style_rules(source: str) -> dict[tuple[str, str], str]:
    """The rules of the page's own style sheets that strike out or raise text, by tag and by ".class" or "#id"."""
    rules: dict[tuple[str, str], str] = defaultdict(str)
    for sheet in re.finditer(r"<style\b[^<>]*>([^<]*(?:<!--[^<]*)?)", source, re.IGNORECASE):
        for rule in re.sub(r"/\*[^*]*\*/|<!--", "", sheet[1]).split("}"):
            selectors, _, style = rule.rpartition("{")
            if found := _STRUCK.search(style.lower()) or _RAISED.search(style.lower()):
                for selector in selectors.split(","):
                    if (simple := _SELECTOR.fullmatch(selector.strip())) and simple[0]:
                        rules[simple[1].lower(), simple[2] or ""] = found[0]
    return dict(rules)


class _TooDeep(Exception):
    pass


class _Open(NamedTuple):
    tag: str | None
    """None if it has no element in the tree."""
    ends_with: str | None = None
    """An empty element that stands for its end."""


class _Builder:
    """A target for lxml's parser."""

    def __init__(self, rules: dict[tuple[str, str], str]) -> None:
        from lxml.etree import TreeBuilder
        from lxml.html import HTMLParser

        self.title = self.last_text = ""
        self.declarations: list[dict[str, str]] = []
        self.linked_data: list[str] = []
        self._rules = rules
        self._tree = TreeBuilder(parser=HTMLParser())
        self._tree.start("html", {})
        self._tree.start("body", {})
        self._open: list[_Open] = []
        self._depth = 0
        self._unseen = 0
        """How many tags are open inside the outermost one that is not seen, counting that one."""
        self._unseen_kind = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) + self._unseen >= MAX_OPEN_TAGS:
            raise _TooDeep
        if tag in ("meta", "link") or ("itemprop" in attributes and "content" in attributes):
            self.declarations.append(dict(attributes))
        style = self._style(tag, attributes) if attributes or self._rules else ""
        if self._unseen or _is_unseen(tag, attributes, style):
            if not self._unseen or tag == "script":
                self._unseen_kind = attributes.get("type", "").lower() if tag == "script" else tag
            self._unseen += 1
            return
        breaks = _PAGE_BREAK.findall(style)
        if "before" in breaks:
            self._add_empty("hr")
        ends_with = "hr" if "after" in breaks else None
        name = _SAME_AS.get(tag) or (tag if tag in BLOCKS or tag in _INLINE else "span")
        if name not in BLOCKS and _RAISED.search(style):
            name = "sup"
        kept = {key: _CONTROLS.sub(" ", attributes[key] or "") for key in _KEPT_ATTRIBUTES if key in attributes}
        if tag in ("html", "head", "body") or (name == "span" and not kept):
            self._open.append(_Open(None, ends_with))
        elif self._depth < _DEPTHS.get(name, _MAX_DEPTH) or name in ("br", "hr"):
            self._tree.start(name, kept)
            self._depth += 1
            self._open.append(_Open(name, ends_with))
        else:
            if name in BLOCKS:
                self._add_empty("p")
            self._open.append(_Open(None, ends_with or ("p" if name in BLOCKS else None)))

    def end(self, _: str) -> None:
        if self._unseen:
            self._unseen -= 1
            self._unseen_kind = ""
        elif self._open:
            tag, ends_with = self._open.pop()
            if tag:
                self._tree.end(tag)
                self._depth -= 1
            if ends_with:
                self._add_empty(ends_with)

    def data(self, text: str) -> None:
        if not self._unseen:
            self._tree.data(_CONTROLS.sub(" ", text))
            self.last_text = text if text.strip() else self.last_text
        elif self._unseen_kind == "title":
            self.title += text
        elif self._unseen_kind == "application/ld+json":
            self.linked_data.append(text)

    def close(self) -> None:
        """The parser requires it. `body` finishes the tree, because it is needed after an error too."""

    def body(self) -> Any:
        while self._open:
            self.end("")
        body = self._tree.end("body")
        self._tree.end("html")
        return body

    def _add_empty(self, tag: str) -> None:
        self._tree.start(tag, {})
        self._tree.end(tag)

    def _style(self, tag: str, attributes: dict[str, str]) -> str:
        style = (attributes.get("style") or "").lower()
        if not self._rules:
            return style
        names = ["", f"#{attributes.get('id')}", *(f".{name}" for name in (attributes.get("class") or "").split())]
        return ";".join([style, *(self._rules.get((owner, name), "") for owner in ("", tag) for name in names)])


def _is_unseen(tag: str, attributes: dict[str, str], style: str) -> bool:
    if tag in _UNSEEN:
        return True
    if not (attributes or style) or tag in ("html", "body"):  # Scripts show a page that starts hidden.
        return False
    if "hidden" in attributes and (attributes["hidden"] or "").lower() != "until-found":
        return True
    names = f"{attributes.get('class')} {attributes.get('role')}".split()
    return bool(_STRUCK.search(style) or _HIDDEN.search(style)) or not _UNSEEN_NAMES.isdisjoint(names)
