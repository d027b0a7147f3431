"""Markdown as its reader sees it: paragraphs, with no syntax, code blocks, images or link targets."""

import re
from collections.abc import Iterator
from html import unescape
from typing import TYPE_CHECKING

from kbbuilder.sources.articles import Article, opening_title, paragraphs_text, url_in
from kbbuilder.sources.characters import one_line, storable
from kbbuilder.sources.columns import DATE_NAMES
from kbbuilder.sources.dates import is_day_first, iso_date
from kbbuilder.sources.tables import key

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=\n*(?:#.*\n)*[\w-]+ *[:=])(.*?\n)*?(?:\1|\.\.\.) *(?:\n|$)")
_FIELD = re.compile(r"^([\w-]+) *[:=](.*)", re.MULTILINE)
_MAX_FRONT_MATTER = 20_000
_NOTE_MARK = re.compile(r"\[\^[\w-]{1,40}\]:?|^\[(?:[ xX]|![A-Z]+)\] |\{#[\w-]+\}$")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]+\|)?([^\[\]|]+)\]\]")
_NOT_TEXT = ("<!--", "<script", "<style", "<pre", "<?")


def markdown_article(source: str, day_first: bool | None) -> Article:
    from markdown_it import MarkdownIt

    fields = {}
    if front := _FRONT_MATTER.match(source[:_MAX_FRONT_MATTER]):
        fields = {key(name): one_line(value).strip("\"'") for name, value in _FIELD.findall(front[0])}
        source = source[front.end() :]
    tokens = MarkdownIt("commonmark", {"maxNesting": 40}).enable(["table", "strikethrough"]).parse(storable(source))
    text = paragraphs_text(paragraph for token in tokens for paragraph in _paragraphs(token))
    heading = paragraphs_text(_paragraphs(tokens[1])) if tokens and tokens[0].tag == "h1" else None
    date = next((fields[name] for name in DATE_NAMES if name in fields), "")
    if day_first is None:
        day_first = is_day_first([("front matter", date)])
    title = fields.get("title", "").strip(">|-") or heading or opening_title(text)
    return Article(text, title, iso_date(date, day_first), url_in(fields.get("url", "")))


def _paragraphs(block: "Token") -> Iterator[str]:
    if block.type == "inline":
        text = "".join(map(_inline_text, block.children or ()))
        yield _WIKI_LINK.sub(r"\1", _NOTE_MARK.sub("", text))
    elif block.type == "html_block" and not block.content.lstrip().lower().startswith(_NOT_TEXT):
        for part in re.split(r"</(?:p|div|li|td|th|h\d|summary)>", block.content):
            yield unescape(re.sub(r"<[^<>]*>", "", part.replace("<br", " <br")))


def _inline_text(token: "Token") -> str:
    if token.type in ("softbreak", "hardbreak") or (token.type == "html_inline" and token.content.startswith("<br")):
        return " "
    return token.content if token.type in ("text", "code_inline") else ""
