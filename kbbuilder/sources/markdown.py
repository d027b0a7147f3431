"""Markdown as its reader sees it: turned into HTML, whose paragraphs are then read as those of any page are."""

import re
import tomllib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kbbuilder.errors import InputError
from kbbuilder.sources.articles import Article, opening_title, url_in
from kbbuilder.sources.blocks import blocks_of, is_prose, text_of
from kbbuilder.sources.characters import one_line, storable
from kbbuilder.sources.columns import DATE_NAMES
from kbbuilder.sources.dates import date_of_writing, is_day_first, iso_date
from kbbuilder.sources.markup import parse_markup
from kbbuilder.sources.metadata import metadata_from
from kbbuilder.sources.page_breaks import across_pages
from kbbuilder.sources.tables import key

if TYPE_CHECKING:
    from markdown_it.token import Token

MAX_MARKS = 300_000
"""Lines and characters of syntax. Each can become several of the parser's tokens, at 400 bytes a token."""
MAX_NESTING = 200
"""A level of a list counts twice. The parser recurses, and passes over whatever lies deeper."""

_MARKS = re.compile(r"\n+|[*_`~]+|[\[<>|\\&]|(?:(?<!\S)[-+]|\d[.)]) ")
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=\n*(?:#.*\n)*[\w-]+ *[:=])(.*?\n)*?(?:\1|\.\.\.) *(?:\n|$)")
_FIELD = re.compile(r"^([\w-]+) *[:=](.*)", re.MULTILINE)
_MAX_FRONT_MATTER = 20_000
_MODIFIED = ("lastmod", "modified", "updated", "lastmodified", "lastmodifiedat", "lastupdated", "datemodified")
# What the common dialects add to CommonMark.
_DIALECTS = [
    (re.compile(r"^([> ]*+)\[\^[^\]\s]{1,40}\]:[ \t]*", re.MULTILINE), r"\1\n\1"),  # A footnote
    (re.compile(r"\[\^[^\]\s]{1,40}\]"), ""),  # Its mark
    (re.compile(r"\^\[([^\[\]]{1,2000})\](?!\()"), r'<span class="footnote">\1</span>'),
    (re.compile(r"\^([\w,*†-]{1,9})\^"), r"<sup>\1</sup>"),
    (
        re.compile(r"(?<=[-*+.>] )\[(?:[ xX]|![A-Za-z]+)\](?: +|$)| \{#[\w-]+\}$", re.MULTILINE),
        "",
    ),  # Tasks, alerts, ids
    (re.compile(r"\[\[(?:[^\[\]|\n]+\|)?([^\[\]|\n]+)\]\](?!\()"), r"\1"),  # A wiki's link
]
_SWALLOWING_TAGS = ("script", "style", "title", "textarea", "template", "iframe", "select", "svg", "xmp", "plaintext")


def markdown_article(source: str, day_first: bool | None) -> Article:
    fields, own = {}, {}
    if front := _FRONT_MATTER.match(source[:_MAX_FRONT_MATTER]):
        fields = {key(name): one_line(value).strip("\"'") for name, value in _FIELD.findall(front[0])}
        own = _own_fields(front[0])
        source = "\n" * front[0].count("\n") + source[front.end() :]
    html, unread = _as_html(storable(source))
    markup = parse_markup(html)
    blocks = across_pages(blocks_of(markup.body))
    text = text_of(blocks)
    heading = blocks[0].text if blocks and blocks[0].element.tag == "h1" else None
    dates = [next((fields[name] for name in names if name in fields), "") for names in (DATE_NAMES, _MODIFIED)]
    if day_first is None:
        day_first = is_day_first([("front matter", dates[0])])
    date = date_of_writing(*(iso_date(written, day_first) for written in dates))
    title = fields.get("title", "").strip(">|-") or heading or opening_title(text)
    return Article(
        text, title, date, url_in(fields.get("url", "")), unread=unread + markup.unread, metadata=metadata_from(own)
    )


def _own_fields(front_matter: str) -> dict[str, object]:
    """All but the title, the URL and the date. YAML's values stay text, so that the ticker NO is not false."""
    import yaml

    body = front_matter.rstrip()[3:-3].lstrip(" ")
    try:
        parsed = tomllib.loads(body) if front_matter.startswith("+") else yaml.load(body, yaml.BaseLoader)
    except (ValueError, yaml.YAMLError, RecursionError):
        parsed = None
    if not isinstance(parsed, dict):
        parsed = {name: one_line(value).strip("\"'") for name, value in _FIELD.findall(body)}
    keys = set(map(key, parsed))
    used = {"title", "url", next((name for name in DATE_NAMES if name in keys), "")}
    return {name: value for name, value in parsed.items() if key(name) not in used}


def _as_html(source: str) -> tuple[str, tuple[str, ...]]:
    """The HTML, and what the parser passed over."""
    from markdown_it import MarkdownIt

    if any(count >= MAX_MARKS for count, _ in enumerate(_MARKS.finditer(source))):
        raise InputError(f"it has more than the limit of {MAX_MARKS:,} lines and Markdown marks; split it")
    for pattern, replacement in _DIALECTS:
        source = pattern.sub(replacement, source)
    # One of these that is merely mentioned, and so never closed, would take the rest of the file for its content.
    if unclosed := [tag for tag in _SWALLOWING_TAGS if not re.search(f"</{tag}", source, re.IGNORECASE)]:
        source = re.sub(rf"(?<!`)<(?=(?:{'|'.join(unclosed)})\b)", "&lt;", source, flags=re.IGNORECASE)
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
    tokens = parser.parse(source)
    for token in tokens:
        if token.type == "code_block":  # Prose gets indented too, such as a footnote's second paragraph.
            paragraphs = (parser.renderInline(text.strip()) for text in token.content.split("\n\n") if is_prose(text))
            token.type, token.content = "html_block", "".join(f"<p>{text}</p>" for text in paragraphs)
    return parser.renderer.render(tokens, parser.options, {}), _too_deep(tokens)


def _too_deep(tokens: Sequence["Token"]) -> tuple[str, ...]:
    containers = (token for token in tokens if token.type in ("list_item_open", "blockquote_open"))
    line = next((token.map[0] + 1 for token in containers if token.map and token.level + 1 >= MAX_NESTING), None)
    reason = f"its lists and quotations are nested too deeply near line {line}, so some or all of the rest was not read"
    return (reason,) if line else ()
